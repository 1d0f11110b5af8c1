//! A quick look around each literal that the search finds, to see whether it is really a sign.

use std::collections::BTreeMap;
use std::ops::Range;

use memchr::memmem;

use super::sign::{Command, Sign};
use crate::lint::access::{derivation, path};
use crate::text::words;

/// How far from a literal the rest of its command or word is looked for.
const REACH: usize = 600;

/// Each name that is followed up costs a search of the file, so beyond this many it is simply parsed.
const MAX_NAMES: usize = 64;

pub struct Reader<'t> {
    text: &'t str,
    lower: &'t str,
    found: Vec<usize>,
    shortenings: Vec<usize>,
    locks: Vec<usize>,
    /// Each operand of a command that deletes, with the place of the last such command.
    deleted: BTreeMap<&'t str, usize>,
    /// The variables that are given a per-run value which is not a path, each with where.
    unique: BTreeMap<&'t str, Vec<usize>>,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str, lower: &'t str) -> Self {
        Self {
            text,
            lower,
            found: Vec::new(),
            shortenings: Vec::new(),
            locks: Vec::new(),
            deleted: BTreeMap::new(),
            unique: BTreeMap::new(),
        }
    }

    pub fn look_at(&mut self, literal: Range<usize>, sign: &Sign) {
        let (before, after) = (&self.lower[..literal.start], &self.lower[literal.end..]);
        let in_word = |c: char| c.is_ascii_alphanumeric();
        let is_word = !before.ends_with(in_word) && !after.starts_with(in_word);
        let is_value = || before.trim_end_matches(['"', '\'']).ends_with('=');
        let is_sign = match sign {
            Sign::Always => true,
            Sign::Command(command) => self.may_run(&literal, command),
            Sign::Deletion(command) => {
                if self.may_run(&literal, command) {
                    self.note_operands(&literal, command);
                }
                false
            }
            Sign::Mode if self.lower[literal.clone()] == *"mkdir" => {
                self.lower[self.command_line(&literal)].contains(" -m")
            }
            Sign::Mode => {
                let mode = after.split_whitespace().next().unwrap_or_default();
                !after.starts_with('(') && mode != "+x" && !mode.ends_with("00")
            }
            Sign::Scratchpad => {
                is_value()
                    || !is_word
                    || after.starts_with(['/', '_', '-', '>', '}', '"'])
                    || near(after).contains(">/")
            }
            Sign::Picker => {
                is_word
                    && after.trim_start().starts_with('-')
                    && sorts_by_time(&self.lower[self.command_line(&literal)])
            }
            Sign::Home if self.lower[literal.clone()] == *"=~" => after.starts_with(['\n', ';']),
            Sign::Home => {
                let below = after.trim_start_matches(['"', '/']);
                let has_name =
                    before.len() + 2 == literal.end || below.len() < after.trim_start_matches('"').len();
                if has_name && path::length(near(below)) > 0 {
                    !path::is_setting(&format!("~/{}", &below[..path::length(near(below))]))
                } else {
                    is_value()
                }
            }
            Sign::Parent if self.lower[literal.clone()] == *"=.." => !after.starts_with('.'),
            Sign::Parent => {
                let name = &after[..path::length(near(after))];
                !before.ends_with("](")
                    && !before.ends_with("../")
                    && !before.ends_with('.')
                    && !before.ends_with("href=\"")
                    && name.contains(['.', '$'])
                    && !name.trim_end_matches('/').contains('/')
            }
            Sign::ScratchWord => {
                let is_file = |word: Range<usize>| {
                    !self.text[word.end..].starts_with('(')
                        && self.text[word].split('/').any(path::is_scratch)
                };
                is_word && (is_value() || is_file(self.word_around(&literal)))
            }
            Sign::LockWord
                if before.ends_with(in_word)
                    && !self.text[literal.start..].starts_with(char::is_uppercase) =>
            {
                false
            }
            Sign::LockWord => {
                let word = &self.text[self.word_around(&literal)];
                self.locks.extend(word.split('/').any(derivation::names_a_lock).then_some(literal.start));
                is_word && (path::is_lock_file(word) || is_value())
            }
            Sign::Shortening => {
                self.shortenings.extend(
                    (is_word || self.lower[literal.clone()].contains(|c| !in_word(c)))
                        .then_some(literal.start),
                );
                false
            }
            Sign::Unique => self.may_name_a_path(&literal),
            Sign::Substitution => {
                let rest = near(&self.text[literal.start..]);
                let is_per_run = || {
                    path::variable_part(rest).map_or_else(
                        || path::is_per_run(&rest.replace('\n', " ")),
                        |length| path::is_per_run(&rest[..length]),
                    )
                };
                self.assigned_variable(&literal).is_some() && is_per_run() && self.may_name_a_path(&literal)
            }
        };
        self.found.extend(is_sign.then_some(literal.start));
    }

    pub fn finish(mut self) -> Option<Vec<usize>> {
        self.join_locks_and_shortenings();
        for (variable, assignments) in std::mem::take(&mut self.unique) {
            let is_passed_on = |at: usize| {
                self.text[..at].trim_end_matches('{').ends_with('$')
                    && self.assigned_variable(&(at..at)).is_some()
            };
            if memmem::find_iter(self.text.as_bytes(), variable).any(is_passed_on) {
                self.found.extend(assignments);
            }
        }
        if self.deleted.len() > MAX_NAMES {
            return None;
        }
        // A relative name that is written and later deleted is working data, whatever it is called.
        for (operand, deleted_at) in std::mem::take(&mut self.deleted) {
            let variable = words::leading_identifier(operand.trim_start_matches(['$', '{']));
            if operand.starts_with('$') {
                self.found.extend(self.relative_values(variable, 3));
                continue;
            }
            let places: Vec<_> = self.places_of(operand).collect();
            if places.first().is_some_and(|&first| first < deleted_at) {
                self.found.extend(places);
            }
        }
        Some(self.found)
    }

    /// A shortened path matters near the name of a lock, or where a variable may bring it to one.
    fn join_locks_and_shortenings(&mut self) {
        if self.shortenings.is_empty() {
            return;
        }
        self.locks.sort_unstable();
        let is_near_a_lock = |&&at: &&usize| {
            self.locks
                .get(self.locks.partition_point(|lock| lock + 4 * REACH < at))
                .is_some_and(|&lock| lock < at + 4 * REACH)
        };
        let takes_a_variable = |&&at: &&usize| self.text[self.command_line(&(at..at))].contains('$');
        let signs: Vec<_> = self
            .shortenings
            .iter()
            .filter(is_near_a_lock)
            .chain(self.locks.iter().filter(takes_a_variable))
            .collect();
        self.found.extend(signs);
    }

    /// Where `variable` is given a relative path, perhaps through others, and where that path is spelled out.
    fn relative_values(&self, variable: &str, hops: usize) -> Vec<usize> {
        let mut places = Vec::new();
        for at in memmem::find_iter(self.text.as_bytes(), &format!("{variable}=")).take(8) {
            let value = near(&self.text[at + variable.len() + 1..]).trim_start_matches(['"', '\'']);
            let value = &value[..path::length(value)];
            match value
                .strip_prefix('$')
                .map(|inner| words::leading_identifier(inner.trim_start_matches('{')))
            {
                Some(inner) if hops > 0 && !inner.is_empty() && inner != variable => {
                    places.extend(self.relative_values(inner, hops - 1))
                }
                None if !value.is_empty() && !value.starts_with(['/', '~']) => {
                    places.extend(self.places_of(value.trim_start_matches("./")))
                }
                _ => {}
            }
        }
        places
    }

    fn places_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = usize> + 'a {
        memmem::find_iter(self.text.as_bytes(), name).filter(|&at| {
            path::can_start(self.text, self.text[..at].trim_end_matches("./").len())
                && path::length(near(&self.text[at + name.len()..])) <= 1
        })
    }

    /// A per-run value can get lost only as part of a path that is kept in a variable.
    fn may_name_a_path(&mut self, literal: &Range<usize>) -> bool {
        let Some(variable) = self.assigned_variable(literal) else { return false };
        if self.text[self.command_line(literal)].contains('/') || self.unique.len() == MAX_NAMES {
            return true;
        }
        self.unique.entry(variable).or_default().push(literal.start);
        false
    }

    /// The variable whose value `literal` is part of.
    fn assigned_variable(&self, literal: &Range<usize>) -> Option<&'t str> {
        let before = &self.text[self.command_line(literal).start..literal.start];
        let is_unfinished = |value: &str| {
            !value.contains(' ')
                || value.matches('(').count() > value.matches(')').count()
                || value.starts_with('"') && value.matches('"').count() % 2 == 1
        };
        let targets = before
            .rmatch_indices('=')
            .take(4)
            .filter(|&(at, _)| is_unfinished(&before[at + 1..]))
            .map(|(at, _)| &before[..at]);
        targets
            .map(|target| &target[target.trim_end_matches(words::is_identifier_char).len()..])
            .find(|name| !name.is_empty())
    }

    fn may_run(&self, literal: &Range<usize>, command: &Command) -> bool {
        let joins = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
        let is_keyword = command.keyword.as_deref() == Some(&self.lower[literal.clone()]);
        let is_part =
            self.lower[..literal.start].ends_with(joins) || self.lower[literal.end..].starts_with(joins);
        let written = &self.text[literal.clone()];
        // "Kill" starts a sentence, but `KILL` and `Stop-Process` may be commands on Windows.
        let is_title = written.chars().skip(1).all(char::is_lowercase) && !command.name.contains(written);
        let is_longer_flag = is_keyword && literal.len() > 2 && self.lower[literal.end..].starts_with('-');
        if is_longer_flag || !is_keyword && (is_part || is_title) {
            return false;
        }
        let range = self.command_line(literal);
        let line = &self.lower[range.clone()];
        // A part of the command may be kept in a variable.
        let is_assigned = is_keyword && self.lower[range.start..literal.start].contains('=');
        let has_keyword =
            command.keyword.as_ref().is_none_or(|keyword| line.contains(keyword) || line.contains('$'));
        is_assigned
            || has_keyword && command.words.iter().all(|word| words::occurrences(line, word).next().is_some())
    }

    fn note_operands(&mut self, literal: &Range<usize>, command: &Command) {
        let arguments = &self.text[literal.end..self.command_line(literal).end];
        let arguments = arguments.split(['`', ';', '|', '&', '#', '(', ',']).next().unwrap_or_default();
        for operand in arguments.split_whitespace().map(|word| {
            word.trim_matches(['"', '\'']).trim_start_matches("./").trim_end_matches([')', '.', ',', '/'])
        }) {
            let is_relative = operand.starts_with(|c: char| c.is_alphanumeric() || "._$".contains(c));
            if is_relative
                && !operand.contains(['*', '>'])
                && !command.words.iter().any(|word| word == operand)
            {
                self.deleted.insert(operand, literal.start);
            }
        }
    }

    /// The line, with those that a backslash, a pipe or an open code span joins to it.
    fn command_line(&self, literal: &Range<usize>) -> Range<usize> {
        let text = self.text;
        let (first, last) = (
            text.ceil_char_boundary(literal.start.saturating_sub(REACH)),
            text.floor_char_boundary(literal.end + REACH),
        );
        let start_of = |at: usize| {
            memchr::memrchr(b'\n', &text.as_bytes()[first..at]).map_or(first, |newline| first + newline + 1)
        };
        let end_of = |at: usize| {
            memchr::memchr(b'\n', &text.as_bytes()[at..last]).map_or(last, |newline| at + newline)
        };
        let runs_on = |line: &str| {
            line.trim_end().ends_with(['\\', '|']) && !line.starts_with('|')
                || line.bytes().filter(|&byte| byte == b'`').count() % 2 == 1 && !line.contains("```")
        };
        let (mut start, mut end) = (start_of(literal.start), end_of(literal.end));
        while start > first && runs_on(&text[start_of(start - 1)..start - 1]) {
            start = start_of(start - 1);
        }
        while end < last && runs_on(&text[start..end]) {
            end = end_of(end + 1);
        }
        start..end
    }

    fn word_around(&self, literal: &Range<usize>) -> Range<usize> {
        let is_inside = |byte: &&u8| byte.is_ascii_alphanumeric() || b"._-/${}@+".contains(byte);
        let bytes = self.text.as_bytes();
        let start =
            literal.start - bytes[..literal.start].iter().rev().take(REACH).take_while(is_inside).count();
        let end = literal.end + bytes[literal.end..].iter().take(REACH).take_while(is_inside).count();
        start..start + self.text[start..end].trim_end_matches('.').len()
    }
}

fn sorts_by_time(line: &str) -> bool {
    let mut after_ls =
        line.split(|c: char| c.is_whitespace() || "(`/".contains(c)).skip_while(|word| *word != "ls");
    after_ls.any(|word| word.starts_with('-') && word.contains('t'))
        || line.contains("%t@")
        || line.contains("--sort=time")
}

fn near(text: &str) -> &str {
    crate::text::head(text, REACH)
}
