//! How a file writes what its reader has to fill in.

use std::collections::HashSet;

use memchr::{memchr2_iter, memmem};

use crate::lint::name::hole;
use crate::text::{self, words};

/// HTML tags that are never closed.
const VOID_TAGS: [&str; 2] = ["br", "hr"];
const LONGEST_NAME: usize = 40;

#[derive(Clone, PartialEq, Eq)]
pub enum Spelling {
    Placeholder(String),
    /// Stops the shell while it is not set.
    Variable(String),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Convention {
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
    /// The one that most of the text's placeholders follow.
    pub fn of(text: &str) -> Self {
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
                match (opener, name.contains(char::is_lowercase)) {
                    ("<", true) => Self::Angles,
                    ("<", false) => Self::CapitalsInAngles,
                    (_, true) => Self::Braces,
                    (_, false) => Self::CapitalsInBraces,
                }
            })
        };
        let mut all: Vec<_> = memchr2_iter(b'<', b'{', text.as_bytes())
            .filter_map(convention)
            .collect();
        all.sort_unstable();
        let commonest = all.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
        commonest.map_or(Self::Angles, |same| same[0])
    }

    pub fn spell(self, name: &str) -> Spelling {
        Spelling::Placeholder(match self {
            Self::Angles => format!("<{name}>"),
            Self::CapitalsInAngles => format!("<{}>", in_capitals(name)),
            Self::Braces => format!("{{{name}}}"),
            Self::CapitalsInBraces => format!("{{{}}}", in_capitals(name)),
        })
    }
}

fn in_capitals(name: &str) -> String {
    name.to_ascii_uppercase().replace('-', "_")
}
