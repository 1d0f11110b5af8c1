//! Names a new variable for what it holds, in the style of its block.

use foldhash::HashSet;

use super::scene::{Path, Scene};
use crate::catalog::vocabulary::NAMES;
use crate::lint::finding::wording::pastable_name;
use crate::lint::name::{Name, hole};
use crate::text::words;

const MAX_WORDS: usize = 3;

/// What one file says about names.
pub struct Naming<'p> {
    taken: HashSet<&'p str>,
    is_in_capitals: bool,
    /// It has a variable of its own that is called `TMPDIR`, whose directory may be gone.
    sets_tmpdir: bool,
}

/// What the paths of a block are about.
pub struct Topic(Vec<String>);

impl<'p> Naming<'p> {
    pub fn of(source: &'p str) -> Self {
        // Every new name has an underscore.
        let (mut taken, mut end) = (HashSet::default(), 0);
        while let Some(at) = memchr::memchr(b'_', &source.as_bytes()[end..]) {
            let start = end + at - words::trailing_identifier(&source[..end + at]).len();
            end = start + words::leading_identifier(&source[start..]).len();
            taken.insert(&source[start..end]);
        }
        Self {
            taken,
            is_in_capitals: is_in_capitals(source).unwrap_or(false),
            sets_tmpdir: words::occurrences(source, "TMPDIR=$(mktemp")
                .next()
                .is_some(),
        }
    }

    /// The call that makes a directory for the topic.
    pub fn directory(&self, Topic(words): &Topic) -> String {
        let name = words.join("-");
        if self.sets_tmpdir {
            format!("$(mktemp -d /tmp/{name}.XXXXXX)")
        } else {
            format!("$(mktemp -d \"${{TMPDIR:-/tmp}}/{name}.XXXXXX\")")
        }
    }

    /// With the ending that is in the block's case.
    pub fn variable(
        &self,
        scene: &Scene,
        Topic(words): &Topic,
        [small, capital]: [&str; 2],
    ) -> String {
        let stem = match &words[..] {
            // Not `build_workdir_dir`.
            [others @ .., last] if !others.is_empty() && last.ends_with(small) => others.join("_"),
            all => all.join("_"),
        };
        let name = if is_in_capitals(scene.block.code).unwrap_or(self.is_in_capitals) {
            format!("{}_{capital}", stem.to_ascii_uppercase())
        } else {
            format!("{stem}_{small}")
        };
        let numbered = (2..).map(|number| format!("{name}{number}"));
        let mut names = [name.clone()].into_iter().chain(numbered);
        names
            .find(|name| !self.taken.contains(name.as_str()))
            .expect("the names never end")
    }
}

impl Topic {
    /// A name that is all blanks goes by the variable that holds it.
    pub fn of_paths(scene: &Scene) -> Self {
        let telling = |path: &Path| {
            let has_words = hole::starred(path.name().below_root()).contains(char::is_alphabetic);
            let carrier = scene.carriers_of(path).next().filter(|_| !has_words);
            carrier.map_or_else(|| path.name().clone(), Name::parse)
        };
        Self::of(scene.paths.iter().map(telling).collect::<Vec<_>>().iter())
    }

    /// The words that all the names start with, or else one that most of them have.
    pub fn of<'n>(names: impl Iterator<Item = &'n Name>) -> Self {
        let all: Vec<_> = names.map(telling_words).collect();
        let is_common = |(position, word): &(usize, &String)| {
            all.iter().all(|words| words.get(*position) == Some(word))
        };
        let start = all[0]
            .iter()
            .enumerate()
            .take_while(is_common)
            .map(|(_, word)| word);
        let mut words: Vec<_> = start.take(MAX_WORDS).cloned().collect();
        if words.is_empty() {
            let count = |word: &&String| all.iter().filter(|words| words.contains(word)).count();
            let commonest = all
                .iter()
                .flatten()
                .rev()
                .max_by_key(count)
                .filter(|word| 2 * count(word) > all.len());
            words.push(commonest.map_or("work", String::as_str).to_owned());
        }
        Self(words)
    }
}

fn telling_words(name: &Name) -> Vec<String> {
    let name = pastable_name(name.top().unwrap_or(name.file_name())).to_ascii_lowercase();
    let stem = name
        .split('.')
        .find(|part| !part.is_empty())
        .unwrap_or_default();
    let is_telling = |word: &&str| {
        word.is_ascii()
            && word.starts_with(char::is_alphabetic)
            && !words::any_in(word, &NAMES.scratch)
    };
    words::of(stem)
        .filter(is_telling)
        .map(String::from)
        .collect()
}

/// As most of the variables are that the text sets. `None` if it sets none.
fn is_in_capitals(text: &str) -> Option<bool> {
    let set = |line: &str| {
        let line = line.trim_start_matches([' ', '\t', '>']);
        let name = words::leading_identifier(line);
        let is_set = name.contains(char::is_alphabetic) && line[name.len()..].starts_with('=');
        is_set.then(|| !name.contains(char::is_lowercase))
    };
    let (capitals, small): (Vec<bool>, Vec<bool>) = text
        .lines()
        .filter_map(set)
        .partition(|is_in_capitals| *is_in_capitals);
    (capitals.len() + small.len() > 0).then_some(capitals.len() > small.len())
}
