//! The main folders, each with its size and language. The more code one holds, the further it is opened.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::inventory::{File, Inventory};
use crate::text;

const MOST_LINES: usize = 28;
/// All of these come before any part of one.
const MOST_AT_THE_TOP: usize = 12;
/// Of all the project's weight. A smaller part of a folder is no main part.
const LEAST_SHARE: f64 = 0.01;
/// A larger file is a table more likely than a part of the design.
const LARGEST_WEIGHED: u64 = 100 << 10;

#[rustfmt::skip]
const CODE: [(&str, &str); 26] = [
    ("Rust", "rs"), ("Python", "py pyi pyx"), ("JavaScript", "js jsx mjs cjs"), ("TypeScript", "ts tsx mts cts"),
    ("Go", "go"), ("Java", "java"), ("Kotlin", "kt kts"), ("Scala", "scala"), ("C", "c h"),
    ("C++", "cc cpp cxx hh hpp hxx"), ("C#", "cs"), ("Swift", "swift"), ("Objective-C", "m mm"), ("Ruby", "rb"),
    ("PHP", "php"), ("Shell", "sh bash zsh"), ("PowerShell", "ps1"), ("Lua", "lua"), ("Elixir", "ex exs"),
    ("Haskell", "hs"), ("OCaml", "ml mli"), ("Dart", "dart"), ("Zig", "zig"), ("Vue", "vue"), ("Svelte", "svelte"),
    ("Terraform", "tf"),
];
#[rustfmt::skip]
const OTHER_TEXT: [(&str, &str); 8] = [
    ("Markdown", "md mdx"), ("reStructuredText", "rst"), ("HTML", "html"), ("CSS", "css scss"), ("SQL", "sql"),
    ("JSON", "json"), ("YAML", "yml yaml"), ("TOML", "toml"),
];

/// A file, as far as the layout cares.
struct Weighed<'i> {
    file: &'i File,
    language: Option<&'static str>,
    is_code: bool,
    weight: f64,
}

/// A folder with all below it, or one file.
struct Part<'p> {
    path: PathBuf,
    files: &'p [Weighed<'p>],
    weight: f64,
}

/// The most wanted first, and none before the folder that it is in.
pub fn lines(inventory: &Inventory) -> Vec<String> {
    let files: Vec<_> = inventory.files.iter().map(Weighed::new).collect();
    let root = Part::new(PathBuf::new(), &files);
    let is_main = |part: &Part| part.weight > root.weight * LEAST_SHARE;
    let by_weight = |parts: &mut Vec<Part>| parts.sort_by(|a, b| b.weight.total_cmp(&a.weight));

    let mut shown: Vec<_> = root.parts().filter(Part::is_folder).collect();
    let mut next: Vec<_> = root
        .telling_parts()
        .filter(|part| !part.is_folder())
        .collect();
    by_weight(&mut shown);
    shown.truncate(MOST_AT_THE_TOP);
    next.extend(shown.iter().flat_map(Part::telling_parts));
    next.retain(is_main);
    while shown.len() < MOST_LINES && !next.is_empty() {
        by_weight(&mut next);
        let part = next.remove(0);
        next.extend(part.telling_parts().filter(is_main));
        shown.push(part);
    }
    shown.iter().map(Part::line).collect()
}

impl<'i> Weighed<'i> {
    fn new(file: &'i File) -> Self {
        let extension = file.name().rsplit_once('.').unwrap_or_default().1;
        let among = |languages: &[(&'static str, &str)]| {
            let found =
                (languages.iter()).find(|(_, all)| all.split(' ').any(|it| it == extension));
            found.map(|(name, _)| *name)
        };
        let code = among(&CODE);
        let factor = match (code, file.is_test) {
            (Some(_), false) => 1.0,
            (Some(_), true) => 0.2,
            (None, _) => 0.02,
        };
        Self {
            file,
            language: code.or_else(|| among(&OTHER_TEXT)),
            is_code: code.is_some(),
            weight: file.size.min(LARGEST_WEIGHED) as f64 * factor,
        }
    }
}

impl<'p> Part<'p> {
    fn new(path: PathBuf, files: &'p [Weighed<'p>]) -> Self {
        let weight = files.iter().map(|file| file.weight).sum();
        Self {
            path,
            files,
            weight,
        }
    }

    fn is_folder(&self) -> bool {
        self.path != self.files[0].file.path
    }

    /// What is directly in it. A folder that holds only a folder goes by the name of that one.
    fn parts(&self) -> impl Iterator<Item = Self> + use<'p> {
        let depth = self.path.iter().count();
        let name = move |file: &Weighed<'p>| file.file.path.iter().nth(depth);
        let groups = self.files.chunk_by(move |a, b| name(a) == name(b));
        groups
            .filter(move |files| name(&files[0]).is_some())
            .map(move |files| {
                let (first, last) = (files[0].file, files[files.len() - 1].file);
                let path = if first.depth() == depth {
                    first.path.clone()
                } else {
                    common_folder(first.folder(), last.folder())
                };
                Self::new(path, files)
            })
    }

    /// Those that hold code which is no test. A folder with one file says all that the file would.
    fn telling_parts(&self) -> impl Iterator<Item = Self> + use<'p> {
        let is_one_of_many = self.files.len() > 1;
        let has_code = |part: &Self| part.files.iter().any(|it| it.is_code && !it.file.is_test);
        self.parts()
            .filter(move |part| is_one_of_many && has_code(part))
    }

    fn line(&self) -> String {
        let size = size(self.files.iter().map(|it| it.file.size).sum());
        let path = text::slashed(&self.path);
        let line = if self.is_folder() {
            format!("{path}/  {}, {size}", text::count(self.files.len(), "file"))
        } else {
            format!("{path}  {size}")
        };
        match self.language() {
            Some(language) if self.is_folder() => format!("{line}, {language}"),
            _ => line,
        }
    }

    /// Code counts for more than data, of which there is always more.
    fn language(&self) -> Option<&'static str> {
        let mut bytes = BTreeMap::new();
        for Weighed {
            file,
            language,
            is_code,
            ..
        } in self.files
        {
            if let Some(language) = language {
                *bytes.entry(*language).or_insert(0) += file.size * if *is_code { 4 } else { 1 };
            }
        }
        bytes
            .into_iter()
            .max_by_key(|(_, bytes)| *bytes)
            .map(|(language, _)| language)
    }
}

fn common_folder(one: &Path, other: &Path) -> PathBuf {
    let shared = one.iter().zip(other).take_while(|(a, b)| a == b);
    shared.map(|(name, _)| name).collect()
}

fn size(bytes: u64) -> String {
    match bytes.div_ceil(1000) {
        kilobytes @ ..1000 => format!("{kilobytes} kB"),
        kilobytes => format!("{:.1} MB", kilobytes as f64 / 1000.0),
    }
}
