//! A quick look around a literal that the search has found.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use memchr::{memchr_iter, memmem, memrchr_iter};

use super::variables::Variables;
use crate::catalog::cues::{self, Cue};
use crate::lint::name::{Name, spelling};
use crate::text::{self, words};

/// How far from a literal the rest of its line, or of its paragraph, is looked for.
const LINE_REACH: usize = 600;
const PARAGRAPH_REACH: usize = 4000;
const ADDITIONS: [&str; 4] = [".append(", ".extend(", ".push(", " += "];

/// A file's text, which remembers what it was searched for.
pub struct Text<'t> {
    pub all: &'t str,
    holds: RefCell<foldhash::HashMap<String, bool>>,
    variables: OnceCell<Variables<'t>>,
}

impl<'t> Text<'t> {
    pub fn new(all: &'t str) -> Self {
        Self {
            all,
            holds: RefCell::default(),
            variables: OnceCell::new(),
        }
    }

    pub fn variables(&self) -> &Variables<'t> {
        self.variables.get_or_init(|| Variables::of(self.all))
    }

    /// Of each variable that one of the places goes into.
    pub fn uses_of_values(&self, places: Vec<usize>) -> Vec<usize> {
        if places.is_empty() {
            places
        } else {
            self.variables().carry_forward(places)
        }
    }

    pub fn into_variables(self) -> Variables<'t> {
        self.variables
            .into_inner()
            .unwrap_or_else(|| Variables::of(self.all))
    }
}

pub struct Hit<'a, 't> {
    text: &'a Text<'t>,
    pub before: &'t str,
    pub literal: &'t str,
    pub after: &'t str,
}

impl<'a, 't> Hit<'a, 't> {
    pub(super) fn new(text: &'a Text<'t>, range: Range<usize>) -> Self {
        let all = text.all;
        Self {
            text,
            before: &all[..range.start],
            literal: &all[range.clone()],
            after: &all[range.end..],
        }
    }

    /// As in `pr_body`, and unlike in `somebody`.
    pub fn is_word(&self) -> bool {
        self.starts_a_word() && !self.after.starts_with(|c: char| c.is_ascii_alphanumeric())
    }

    pub fn starts_a_word(&self) -> bool {
        !self.before.ends_with(|c: char| c.is_ascii_alphanumeric())
    }

    /// It starts the value of a variable.
    pub fn is_assigned(&self) -> bool {
        let before = self.before.trim_end_matches(['"', '\'']);
        if let Some(head) = before.strip_suffix(" in ") {
            return head
                .trim_end_matches(words::is_identifier_char)
                .ends_with("for ");
        }
        let Some(target) = before.strip_suffix('=') else {
            return false;
        };
        let before_name = target.trim_end_matches(words::is_identifier_char);
        before_name.len() < target.len() && !before_name.ends_with(['-', '?', '&'])
    }

    /// It is all the value of a variable that is used, so the rest of what matters may be elsewhere.
    pub fn is_a_value(&self) -> bool {
        let ends_here =
            || spelling::length(self.after.strip_prefix('/').unwrap_or(self.after)) == 0;
        self.is_assigned() && ends_here() && self.text.variables().is_used_at(self.before.len())
    }

    pub fn file_holds(&self, part: &str) -> bool {
        let mut known = self.text.holds.borrow_mut();
        let search = || memmem::find(self.text.all.as_bytes(), part.as_bytes()).is_some();
        known
            .get(part)
            .copied()
            .unwrap_or_else(|| *known.entry(part.to_owned()).or_insert_with(search))
    }

    /// This and the next go on through lines that end in a backslash.
    pub fn line_before(&self) -> &'t str {
        let near = text::tail(self.before, LINE_REACH);
        let mut ends = memrchr_iter(b'\n', near.as_bytes());
        &near[ends
            .find(|&at| !near[..at].ends_with('\\'))
            .map_or(0, |at| at + 1)..]
    }

    pub fn rest_of_line(&self) -> &'t str {
        let near = text::head(self.after, LINE_REACH);
        let mut ends = memchr_iter(b'\n', near.as_bytes());
        &near[..ends
            .find(|&at| !near[..at].ends_with('\\'))
            .unwrap_or(near.len())]
    }

    pub fn line_has_variables(&self) -> bool {
        self.line_before().contains('$') || self.rest_of_line().contains('$')
    }

    /// The text on both sides of it.
    pub fn surroundings(&self) -> &'t str {
        self.with(
            text::tail(self.before, PARAGRAPH_REACH),
            text::head(self.after, PARAGRAPH_REACH),
        )
    }

    /// From the start of the literal.
    pub fn onward(&self) -> &'t str {
        text::head(&self.text.all[self.before.len()..], LINE_REACH)
    }

    /// The run of letters and digits that it is in.
    pub fn word(&self) -> &'t str {
        let in_word = |c: char| c.is_ascii_alphanumeric();
        let (before, after) = (
            text::tail(self.before, LINE_REACH),
            text::head(self.after, LINE_REACH),
        );
        let end = after.len() - after.trim_start_matches(in_word).len();
        self.with(
            &before[before.trim_end_matches(in_word).len()..],
            &after[..end],
        )
    }

    /// The path that it is a part of, unless that is a plain word, a call or the target of a link.
    pub fn name(&self) -> Option<Name> {
        let is_inside = |c: char| {
            c.is_alphanumeric()
                || matches!(c, '.' | '_' | '-' | '/' | '$' | '{' | '}' | '@' | '+' | '~')
        };
        let before = text::tail(self.before, LINE_REACH);
        let (outside, lead) = before.split_at(before.trim_end_matches(is_inside).len());
        let after = self
            .after
            .strip_prefix('"')
            .filter(|rest| rest.starts_with('/'))
            .unwrap_or(self.after);
        let (rest, beyond) = after.split_at(spelling::length(after));
        let parts = [lead.trim_start_matches(['@', '-', '{']), self.literal, rest];
        let is_plain = parts.iter().all(|part| !part.contains(['.', '/', '$']));
        (!is_plain && !beyond.starts_with('(') && !outside.ends_with("]("))
            .then(|| Name::parse(&parts.concat()))
    }

    /// "Kill" starts a sentence, but `KILL` and `Stop-Process` may be commands on Windows.
    pub(super) fn may_be_a_word_of(&self, command: &str) -> bool {
        let joins = |c: char| words::is_identifier_char(c) || c == '-';
        let word = self.literal.trim_end();
        if self.before.ends_with(joins) {
            return false;
        }
        let is_title = || word.chars().skip(1).all(char::is_lowercase) && !command.contains(word);
        let after = &self.text.all[self.before.len() + word.len()..];
        let is_a_subcommand = command.split(' ').skip(1).any(|other| other == word);
        let is_in_a_path =
            after.starts_with('/') || is_a_subcommand && self.before.ends_with(['/', '.']);
        !after.starts_with(joins) && !is_in_a_path && !is_title()
    }

    /// All of `words`, and one of any `keywords`, are in its paragraph or may be in a variable that it uses.
    pub(super) fn is_near(&self, words: &[String], keywords: &[String]) -> bool {
        if words.is_empty() && keywords.is_empty() {
            return true;
        }
        let paragraph = self.paragraph();
        let is_a_value = |word: &str| {
            ["=", "=\"", "='"]
                .iter()
                .any(|start| self.file_holds(&format!("{start}{word}")))
        };
        // A program may have begun the list of a command's words anywhere above.
        let is_added = || ADDITIONS.iter().any(|it| self.line_before().contains(it));
        let has_word = |word: &String| {
            words::occurrences(paragraph, word).next().is_some()
                || self.line_has_variables() && is_a_value(word)
                || is_added() && self.file_holds(word)
        };
        let has_keyword = |part: &String| {
            paragraph.contains(part) || self.line_has_variables() && self.file_holds(part)
        };
        words.iter().all(has_word) && (keywords.is_empty() || keywords.iter().any(has_keyword))
    }

    /// A literal that is a redirect has to come straight before its word, and any other in its command.
    pub(super) fn comes_after(&self, literals: &[String]) -> bool {
        let line = self.line_before();
        let command = line.rsplit('`').next().unwrap_or(line);
        let command = command.rsplit("&&").next().unwrap_or(command);
        let before_word = command.trim_end_matches(|c: char| !c.is_whitespace() && c != '>');
        literals.iter().any(|literal| match literal.as_str() {
            ">" => before_word.trim_end_matches([' ', '|', '=']).ends_with('>'),
            _ => command
                .to_ascii_lowercase()
                .contains(&literal.to_ascii_lowercase()),
        })
    }

    /// The words after it, as far as its command goes.
    pub(super) fn operands(&self) -> impl Iterator<Item = &'t str> + use<'t> {
        let (line, mut in_quotes) = (self.rest_of_line(), false);
        let ends_it = |c: char| {
            in_quotes ^= c == '"';
            c == '`' || !in_quotes && ";|&#(".contains(c)
        };
        let arguments = line.split(ends_it).next().unwrap_or_default();
        let words = arguments.split(|c: char| c.is_whitespace() || "=>@".contains(c));
        let is_prose = |word: &str| {
            word.bytes().all(|c| c.is_ascii_alphabetic()) && cues::has(word, Cue::Filler)
        };
        words
            .map(|word| word.trim_end_matches([')', '.', ',', '/', '"', '\'']))
            .filter(|word| word.contains(char::is_alphabetic) && !word.starts_with('-'))
            .take_while(move |word| !is_prose(word))
    }

    pub fn paragraph(&self) -> &'t str {
        let (before, after) = (
            text::tail(self.before, PARAGRAPH_REACH),
            text::head(self.after, PARAGRAPH_REACH),
        );
        let start = memrchr_iter(b'\n', before.as_bytes()).find(|&at| before[..at].ends_with('\n'));
        let end = memchr_iter(b'\n', after.as_bytes()).find(|&at| after[at..].starts_with("\n\n"));
        self.with(
            &before[start.unwrap_or(0)..],
            &after[..end.unwrap_or(after.len())],
        )
    }

    /// The literal, with an end of what comes before it and a start of what comes after.
    fn with(&self, before: &str, after: &str) -> &'t str {
        let start = self.before.len();
        &self.text.all[start - before.len()..start + self.literal.len() + after.len()]
    }
}
