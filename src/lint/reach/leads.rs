//! Finds where a text names a script or a document that nothing has led to, so that only those blocks are read
//! for their links.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use aho_corasick::{AhoCorasick, MatchKind};
use foldhash::{HashMap, HashSet};

use crate::lint::layout::{is_markdown, may_be_a_script};
use crate::lint::syntax::Language;
use crate::text::paths::{has_name, is_within};
use crate::text::{self, words};

const LONGEST_NAME: usize = 255;
const LONGEST_IMPORT: usize = 1000;
const PYTHON_MODULE: &str = " -m ";

pub struct Leads<'a> {
    by_name: HashMap<&'a str, Vec<&'a Path>>,
    /// For the endings of those names, and for the whole of one that has none.
    search: AhoCorasick,
    /// The names under which they may be imported.
    modules: HashSet<&'a str>,
}

impl<'a> Leads<'a> {
    pub fn new(files: impl Iterator<Item = &'a PathBuf>) -> Self {
        let (mut by_name, mut needles) = (HashMap::<_, Vec<_>>::default(), BTreeSet::new());
        for file in files {
            let Some(name) = file.file_name().and_then(|name| name.to_str()) else {
                continue;
            };
            if is_markdown(name) || may_be_a_script(file) {
                by_name.entry(name).or_default().push(file.as_path());
                needles.insert(
                    name.rfind('.')
                        .map_or_else(|| format!("/{name}"), |dot| name[dot..].to_owned()),
                );
            }
        }
        if needles.contains(".py") {
            needles.insert(PYTHON_MODULE.to_owned());
        }
        let search = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(needles);
        let modules = by_name
            .values()
            .flatten()
            .filter_map(|file| module(file))
            .collect();
        Self {
            by_name,
            search: search.expect("names are short"),
            modules,
        }
    }

    pub fn named(&self, name: &str) -> &[&'a Path] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// An import may run over several lines, so any of the words after its start may be the module.
    pub fn first_import(&self, program: &str) -> Option<usize> {
        let starts = ["import", "from", "require"]
            .into_iter()
            .flat_map(|word| words::occurrences(program, word));
        let names_one = |&at: &usize| {
            let rest = text::head(&program[at..], LONGEST_IMPORT);
            let line = &rest[..text::line_end(rest, 0)];
            let statement = if line.ends_with('(') {
                rest.split(')').next().unwrap_or(rest)
            } else {
                line
            };
            statement
                .split(|c| !words::is_identifier_char(c) && c != '-')
                .any(|word| self.modules.contains(word))
        };
        starts.into_iter().find(names_one)
    }

    /// Documents have common names, so one counts only in the folder that is written, or near `from`.
    fn may_be_meant(&self, name: &str, before: &str, from: &Path) -> bool {
        let folder = before
            .strip_suffix('/')
            .map(|above| &above[above.trim_end_matches(is_in_a_name).len()..]);
        let is_placed = |parent: &Path| {
            folder.is_some_and(|folder| !folder.is_empty() && has_name(parent, folder))
                || is_within(from, parent)
        };
        self.named(name)
            .iter()
            .any(|file| !is_markdown(name) || file.parent().is_some_and(is_placed))
    }

    pub fn find(&self, text: &str, from: &Path) -> Vec<usize> {
        let is_a_lead = |found: &aho_corasick::Match| {
            let before = text::tail(&text[..found.end()], LONGEST_NAME);
            let outside = before.trim_end_matches(is_in_a_name);
            let name = &before[outside.len()..];
            let varies = outside.ends_with(['$', '}', '*']) && !is_markdown(name);
            match &text[found.range()] {
                PYTHON_MODULE => outside
                    .trim_end_matches(PYTHON_MODULE)
                    .trim_end_matches(['3', '"'])
                    .ends_with("python"),
                _ => {
                    !text[found.end()..].starts_with(words::is_identifier_char)
                        && (varies || self.may_be_meant(name, outside, from))
                }
            }
        };
        self.search
            .find_iter(text)
            .filter(is_a_lead)
            .map(|found| found.start())
            .collect()
    }
}

fn module(file: &Path) -> Option<&str> {
    let Some(Language::Program(_)) = Language::by_ending(file) else {
        return None;
    };
    match file.file_name()?.to_str()?.split('.').next()? {
        "index" | "__init__" | "__main__" => file.parent()?.file_name()?.to_str(),
        stem => Some(stem),
    }
}

fn is_in_a_name(c: char) -> bool {
    c.is_alphanumeric() || "._-+".contains(c)
}
