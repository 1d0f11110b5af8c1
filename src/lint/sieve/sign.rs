//! The literals that a finding depends on, and a quick look at whether one is really such a sign.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::catalog::Catalog;
use crate::catalog::commands::program_name;
use crate::catalog::cues::{self, Cue};
use crate::catalog::vocabulary::{ARGUMENTS, NAMES};
use crate::lint::access::{derivation, path};
use crate::text::words::is_identifier_char;

/// How far from a sign the rest of its command or word can be.
const REACH: usize = 400;

/// A file that deletes more names than this is simply read whole.
const MAX_DELETED: usize = 64;

#[derive(Clone)]
pub enum Sign {
    Always,
    /// A program, with the subcommand that has to follow it.
    Command(Vec<String>),
    /// The same for a command that deletes, which makes any write of its operands matter.
    Deletion(Vec<String>),
    Mode,
    /// `head` or `tail`, which may pick the newest file.
    Picker,
    Home,
    Parent,
    ScratchWord,
    LockWord,
    /// It matters only in a file that speaks of a lock.
    Shortening,
    Substitution,
}

pub fn all(catalog: &Catalog) -> Vec<(String, Sign)> {
    let mut signs = Vec::new();
    let mut add = |literals: &mut dyn Iterator<Item = &str>, sign: Sign| {
        signs.extend(literals.map(|literal| (literal.to_owned(), sign.clone())))
    };
    let newest: Vec<_> = cues::words(Cue::Newest).collect();
    add(&mut path::temp_spellings().iter().chain(&newest).map(String::as_str), Sign::Always);
    add(
        &mut [
            "mktemp",
            "uuidgen",
            "promptlint s",
            "scratchpad",
            "umask",
            "$$",
            "$random",
            "${random",
            "=~",
            "=..",
        ]
        .into_iter(),
        Sign::Always,
    );
    add(&mut ["chmod", "mkdir"].into_iter(), Sign::Mode);
    add(&mut ["head", "tail"].into_iter(), Sign::Picker);
    add(&mut ["~/", "$home", "${home}"].into_iter(), Sign::Home);
    add(&mut ["../"].into_iter(), Sign::Parent);
    add(&mut ["$("].into_iter(), Sign::Substitution);
    add(&mut NAMES.scratch.iter().chain(&NAMES.messages).map(String::as_str), Sign::ScratchWord);
    add(&mut NAMES.locks.iter().map(String::as_str), Sign::LockWord);
    add(
        &mut ARGUMENTS
            .shortening_calls
            .iter()
            .chain(&ARGUMENTS.shortening_words)
            .map(String::as_str)
            .chain(["##*/"]),
        Sign::Shortening,
    );

    let rules = catalog.rules().filter(|rule| !rule.strict);
    let matches = rules.flat_map(|rule| {
        rule.matches
            .iter()
            .filter(|found| !found.variant.as_ref().is_some_and(|name| rule.variants[name].strict))
    });
    let command = |name: &str, sign: fn(Vec<String>) -> Sign| {
        let mut words = name.split_whitespace();
        (
            program_name(words.next().unwrap_or_default()).to_owned(),
            sign(words.map(str::to_ascii_lowercase).collect()),
        )
    };
    signs.extend(matches.flat_map(|found| &found.command).map(|name| command(name, Sign::Command)));
    signs.extend(catalog.commands().deleting().map(|name| command(name, Sign::Deletion)));
    signs.push(command("find -delete", Sign::Deletion));
    signs
}

pub struct Reader<'t> {
    text: &'t str,
    lower: &'t str,
    found: Vec<usize>,
    shortenings: Vec<usize>,
    speaks_of_a_lock: bool,
    deleted: BTreeSet<&'t str>,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str, lower: &'t str) -> Self {
        Self {
            text,
            lower,
            found: Vec::new(),
            shortenings: Vec::new(),
            speaks_of_a_lock: false,
            deleted: BTreeSet::new(),
        }
    }

    pub fn look_at(&mut self, literal: Range<usize>, sign: &Sign) {
        let (before, after) = (&self.lower[..literal.start], &self.lower[literal.end..]);
        let is_word = !before.ends_with(|c: char| c.is_ascii_alphanumeric())
            && !after.starts_with(|c: char| c.is_ascii_alphanumeric());
        let is_sign = match sign {
            Sign::Always => true,
            Sign::Command(subcommand) => is_word && self.runs(literal.end, subcommand),
            Sign::Deletion(subcommand) => {
                let deletes = is_word && self.runs(literal.end, subcommand);
                if deletes {
                    self.note_operands(literal.end);
                }
                deletes
            }
            Sign::Mode if self.lower[literal.clone()] == *"mkdir" => self.runs(literal.end, &["-m".into()]),
            Sign::Mode => !after.starts_with(" +x "),
            Sign::Picker => {
                let earlier = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..];
                is_word
                    && after.trim_start().starts_with('-')
                    && ["ls", "%t@", "--sort=time"].iter().any(|lister| earlier.contains(lister))
            }
            // What lies in a dot directory is a setting, unless its name is a sign of its own.
            Sign::Home => !after.trim_start_matches(['"', '/']).starts_with('.') || after.starts_with("./"),
            Sign::Parent => {
                let name = &after[..path::length(near(after))];
                !before.ends_with("](") && name.contains(['.', '$']) && !name.contains('/') || name.is_empty()
            }
            Sign::ScratchWord => {
                is_word
                    && (before.trim_end_matches(['"', '\'']).ends_with('=')
                        || path::components(self.word_around(&literal)).into_iter().any(path::is_scratch))
            }
            Sign::LockWord => {
                let word = self.word_around(&literal);
                self.speaks_of_a_lock |= word.split('/').any(derivation::names_a_lock);
                is_word && word.split('/').any(path::is_lock) && !word.chars().all(char::is_alphanumeric)
            }
            Sign::Shortening => {
                self.shortenings.push(literal.start);
                false
            }
            Sign::Substitution => {
                let rest = near(&self.text[literal.start..]).replace('\n', " ");
                path::variable_part(&rest).is_none_or(|length| path::is_per_run(&rest[..length]))
            }
        };
        self.found.extend(is_sign.then_some(literal.start));
    }

    pub fn finish(mut self) -> Option<Vec<usize>> {
        if self.speaks_of_a_lock {
            self.found.append(&mut self.shortenings);
        }
        if self.deleted.len() > MAX_DELETED {
            return None;
        }
        for name in self.deleted {
            self.found.extend(memchr::memmem::find_iter(self.text.as_bytes(), name));
        }
        Some(self.found)
    }

    /// Whether the words of `subcommand` follow on the line, or on those that continue or wrap it.
    fn runs(&self, from: usize, subcommand: &[String]) -> bool {
        let arguments = self.arguments(self.lower, from);
        let mut words = arguments.split(|c: char| !is_identifier_char(c) && c != '-');
        arguments.starts_with([' ', '\t', '\n', '"', '\'', '`', ')', ';'])
            && subcommand.iter().all(|wanted| words.any(|word| word == wanted))
            || arguments.is_empty()
    }

    fn arguments(&self, text: &'t str, from: usize) -> &'t str {
        let rest = near(&text[from..]);
        let mut ends = rest.match_indices('\n').map(|(at, _)| at).filter(|&at| !rest[..at].ends_with('\\'));
        let opened = text[text.floor_char_boundary(from.saturating_sub(REACH))..from]
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .contains('`');
        let is_in_code_span = |&end: &usize| opened && !rest[..end].contains('`');
        &rest[..ends.find(|end| !is_in_code_span(end)).unwrap_or(rest.len())]
    }

    /// A relative name that is written and then deleted is working data, whatever it is called.
    fn note_operands(&mut self, from: usize) {
        let arguments =
            self.arguments(self.text, from).split(['`', ';', '|', '&', '#']).next().unwrap_or_default();
        for operand in
            arguments.split_whitespace().map(|word| word.trim_matches(['"', '\'', ')', '.', ',', '/']))
        {
            let name = path::file_name(operand).trim_start_matches(['$', '{']).trim_end_matches('}');
            if !operand.starts_with(['-', '~']) && !operand.contains(['*', '>']) && !name.is_empty() {
                self.deleted.insert(name);
            }
        }
    }

    fn word_around(&self, literal: &Range<usize>) -> &'t str {
        let is_edge = |c: char| !c.is_ascii_alphanumeric() && !"._-/${}@+".contains(c);
        let before =
            &self.text[self.text.ceil_char_boundary(literal.start.saturating_sub(REACH))..literal.start];
        let start = literal.start - before.rsplit(is_edge).next().unwrap_or_default().len();
        self.text[start
            ..literal.end + near(&self.text[literal.end..]).split(is_edge).next().unwrap_or_default().len()]
            .trim_end_matches('.')
    }
}

fn near(text: &str) -> &str {
    &text[..text.floor_char_boundary(REACH)]
}
