//! How a file writes what its reader has to fill in.

use std::collections::HashSet;
use std::ops::Range;

use memchr::{memchr2_iter, memmem};

use crate::lint::name::hole;
use crate::text::{self, Span, words};

/// HTML tags that are never closed.
const VOID_TAGS: [&str; 2] = ["br", "hr"];
const LONGEST_NAME: usize = 40;
/// `<N>` and `<PR>` are in capitals whatever the convention.
const LONGEST_INITIALS: usize = 2;
/// Of the places that change, this many have a say, each with this much of its line.
const MAX_PLACES: usize = 20;
const ON_ITS_LINE: usize = 300;

#[derive(Clone, PartialEq, Eq)]
pub enum Spelling {
    Placeholder(String),
    /// Stops the shell while it is not set.
    Variable(String),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Convention {
    CapitalsInBrackets,
    CapitalsInBraces,
    Braces,
    CapitalsInAngles,
    Angles,
}

impl Spelling {
    pub fn variable(name: &str) -> Self {
        Self::Variable(in_capitals(name))
    }

    pub fn shown(&self) -> String {
        match self {
            Self::Placeholder(text) => text.clone(),
            Self::Variable(name) => format!("${name}"),
        }
    }

    pub fn in_shell(&self) -> String {
        match self {
            Self::Placeholder(text) => text.clone(),
            Self::Variable(name) => format!("${{{name}:?}}"),
        }
    }

    pub fn is_free_in(&self, text: &str) -> bool {
        match self {
            Self::Placeholder(placeholder) => !text.contains(placeholder),
            Self::Variable(name) => words::occurrences(text, name).next().is_none(),
        }
    }
}

impl Convention {
    pub const ALL: [Self; 5] = [
        Self::Angles,
        Self::CapitalsInAngles,
        Self::Braces,
        Self::CapitalsInBraces,
        Self::CapitalsInBrackets,
    ];

    /// The one that most placeholders follow on the lines that change, or else in the whole text.
    pub fn of(text: &str, changes: impl Iterator<Item = Span>) -> Self {
        let closed: HashSet<_> = memmem::find_iter(text.as_bytes(), "</")
            .map(|at| words::leading_identifier(&text[at + 2..]))
            .collect();
        let convention = |at: usize| {
            let opener = &text[at..=at];
            let hole = text::head(&text[at..], LONGEST_NAME);
            let name = &hole[1..hole::length(hole)? - 1];
            let is_a_name = name.starts_with(char::is_alphabetic)
                && name
                    .chars()
                    .all(|c| words::is_identifier_char(c) || c == '-' || c == ' ' && opener == "<");
            let is_a_tag = opener == "<"
                && (VOID_TAGS.contains(&name) || closed.contains(words::leading_identifier(name)));
            // A variable, a template of the host's, or a type.
            let is_syntax = text[..at].ends_with(['$', '{', '%'])
                || opener == "<" && text[..at].ends_with(char::is_alphabetic);
            (is_a_name && !is_a_tag && !is_syntax).then(|| {
                let may_be_small =
                    name.contains(char::is_lowercase) || name.len() <= LONGEST_INITIALS;
                match (opener, may_be_small) {
                    ("<", true) => Self::Angles,
                    ("<", false) => Self::CapitalsInAngles,
                    (_, true) => Self::Braces,
                    (_, false) => Self::CapitalsInBraces,
                }
            })
        };
        let within = |part: Range<usize>| {
            let openers = memchr2_iter(b'<', b'{', text[part.clone()].as_bytes());
            openers.filter_map(move |at| convention(part.start + at))
        };
        let beside = |change: Span| {
            let before = text::line_before(text, change.start, ON_ITS_LINE);
            let after = text::head(&text[change.end..], ON_ITS_LINE).lines().next();
            let line = change.start - before.len()..change.end + after.map_or(0, str::len);
            within(line).chain(in_brackets(&text[change.range()]))
        };
        commonest(changes.take(MAX_PLACES).flat_map(beside))
            .or_else(|| commonest(within(0..text.len())))
            .unwrap_or(Self::Angles)
    }

    pub fn spell(self, name: &str) -> Spelling {
        Spelling::Placeholder(match self {
            Self::Angles => format!("<{name}>"),
            Self::CapitalsInAngles => format!("<{}>", in_capitals(name)),
            Self::CapitalsInBrackets => format!("[{}]", in_capitals(name)),
            Self::Braces => format!("{{{name}}}"),
            Self::CapitalsInBraces => format!("{{{}}}", in_capitals(name)),
        })
    }
}

fn commonest(all: impl Iterator<Item = Convention>) -> Option<Convention> {
    let mut all: Vec<_> = all.collect();
    all.sort_unstable();
    let alike = all.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
    alike.map(|same| same[0])
}

/// Anywhere but in a path, `[NAME]` more often means that something may be left out.
fn in_brackets(path: &str) -> Option<Convention> {
    let is_one = |hole: &&str| hole.starts_with('[') && !hole.contains(char::is_lowercase);
    hole::all(path)
        .iter()
        .any(is_one)
        .then_some(Convention::CapitalsInBrackets)
}

fn in_capitals(name: &str) -> String {
    name.to_ascii_uppercase().replace('-', "_")
}
