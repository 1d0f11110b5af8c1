//! Shell variables, remembered from one step of a file to the next as a reader remembers them.

use std::collections::{HashMap, VecDeque};

use crate::catalog::commands::Private;
use crate::lint::extract::derivation;
use crate::lint::name::{hole, meaning, spelling, temp};
use crate::text::{self, Span, words};

/// Longer values are cut, so that `A=$A$A`, repeated, costs nothing.
const MAX_VALUE: usize = 1024;

/// It is always set, so what a script falls back on without it never applies.
const HOME: &str = "${HOME}";

/// A path is printed soon after it is made, or never.
const MAX_RECENT: usize = 32;

/// What a word or a command yields.
#[derive(Clone, Debug, Default)]
pub struct Value {
    pub text: String,
    /// The commands whose output went into it.
    pub feeds: String,
    pub holds: Option<Private>,
}

impl Value {
    pub fn push(&mut self, text: &str) {
        push_bounded(&mut self.text, text);
    }

    /// Takes on where `other` came from, but not its text.
    pub fn derive_from(&mut self, other: &Self) {
        self.fed_by(&other.feeds);
        self.holds = self.holds.or(other.holds);
    }

    pub fn is_shortened(&self) -> bool {
        derivation::shortens(&format!("{} {}", self.text, self.feeds))
    }

    pub fn fed_by(&mut self, command: &str) {
        if !command.is_empty() && !self.feeds.is_empty() {
            push_bounded(&mut self.feeds, " | ");
        }
        push_bounded(&mut self.feeds, command);
    }
}

fn push_bounded(target: &mut String, text: &str) {
    target.push_str(text::head(text, MAX_VALUE.saturating_sub(target.len())));
}

#[derive(Clone, Default)]
pub struct Variable {
    pub value: Value,
    pub set_at: Span,
    pub step: usize,
    /// It holds a per-run path that the reader has not been shown.
    pub unseen: bool,
    /// A port that it may hold, where its text does not say which.
    pub port: Option<u16>,
}

#[derive(Default)]
pub struct Variables {
    by_name: HashMap<String, Variable>,
    /// The latest that were unseen when they were set.
    recent: VecDeque<String>,
    /// There a name says little, so a variable is shown as the command that set it.
    pub in_script: bool,
    /// The call is about to run, as `exact` says.
    pub is_exact: bool,
}

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Variable> {
        self.by_name.get(name)
    }

    pub fn set(&mut self, name: &str, variable: Variable) {
        if variable.unseen {
            self.recent.push_front(name.to_owned());
            self.recent.truncate(MAX_RECENT);
        }
        self.by_name.insert(name.to_owned(), variable);
    }

    /// What a variable is taken to hold, given that the assignment may be in a branch. `None` if what it holds now.
    pub fn after_assigning(&self, name: &str, new: Value) -> Option<Value> {
        if self.is_exact {
            return Some(new);
        }
        let held = self.get(name).map_or("", |variable| &variable.value.text);
        // An option may replace a default, but need not be given.
        let is_an_option = is_an_argument(&new.text) && temp::root(held).is_some();
        if is_an_option || held == HOME && temp::root(&new.text).is_some() {
            return None;
        }
        let is_in_a_word = |c: char| words::is_identifier_char(c) || c == '-';
        let is_a_word = !new.text.is_empty() && new.text.chars().all(is_in_a_word);
        let is_a_fallback = self.in_script && is_a_word && held.starts_with('$');
        if is_a_fallback && hole::is_given_to_each_hook(held) {
            return None;
        }
        Some(if is_a_fallback {
            Value {
                text: format!("${{{name}:-{}}}", new.text),
                ..new
            }
        } else {
            new
        })
    }

    /// Notes that the reader sees `text`, and so knows every path in it, or under one in it.
    pub fn show(&mut self, text: &str) {
        if !is_private_name(text) {
            return;
        }
        for name in &self.recent {
            let Some(variable) = self
                .by_name
                .get_mut(name)
                .filter(|variable| variable.unseen)
            else {
                continue;
            };
            let root =
                spelling::components(&variable.value.text).find(|part| is_private_name(part));
            variable.unseen = !root.is_some_and(|root| text.contains(root));
        }
    }

    /// The text of `$name` or `${name…}`. What is not known stays as it was written.
    pub fn expand(&self, expansion: &str) -> String {
        if self.is_exact {
            return self.expand_exactly(expansion);
        }
        let (name, operator) = split(expansion);
        if name == "HOME" && operator.starts_with(":-") && self.get(name).is_none() {
            return HOME.to_owned();
        }
        let fallback = [":-", ":=", "-"]
            .iter()
            .find_map(|prefix| operator.strip_prefix(prefix));
        // `${out-dir:-x}` is meant as a placeholder with a default.
        let fallback = fallback.map(|text| {
            text.split_once(":-")
                .filter(|(name, _)| !name.contains('$'))
                .map_or(text, |(_, default)| default)
        });
        let known = self
            .get(name)
            .map(|variable| variable.value.text.as_str())
            .filter(|value| !value.is_empty());
        match (known, fallback) {
            (Some(value), _)
                if self.in_script
                    && value.starts_with('$')
                    && is_an_argument(value)
                    && !value.contains('/') =>
            {
                format!("${name}")
            }
            (Some(value), Some(_))
                if self.in_script
                    && may_be_empty(value)
                    && hole::is_an_id_with_a_fallback(expansion) =>
            {
                expansion.to_owned()
            }
            (Some(value), _) if self.in_script && says_more_than(value, expansion) => {
                value.to_owned()
            }
            // `$PR` says more than the command that set it, unless that command makes it unique.
            (Some(value), _) if value.starts_with("$(") && !is_private_name(value) => {
                format!("${name}")
            }
            (Some(value), _)
                if operator.is_empty() || operator.starts_with(':') || is_private_name(value) =>
            {
                value.to_owned()
            }
            (Some(value), _) if operator == "%/" && temp::root(value).is_some() => {
                value.trim_end_matches('/').to_owned()
            }
            // A fix could not follow it, and scripts get none.
            (Some(value), _)
                if self.in_script
                    && let Some(rest) = without_ending(value, operator) =>
            {
                rest.to_owned()
            }
            _ if temp::root(expansion).is_some() => expansion.to_owned(),
            (_, Some(fallback)) if fallback.contains('/') => {
                self.resolve(fallback.trim_matches('"'))
            }
            _ => expansion.to_owned(),
        }
    }

    /// `text` with its variables expanded.
    pub fn resolve(&self, text: &str) -> String {
        let mut resolved = Value::default();
        let mut rest = text;
        while let Some(at) = rest.find('$') {
            let length = hole::length(&rest[at..]).unwrap_or(1);
            resolved.push(&rest[..at]);
            resolved.push(&self.expand(&rest[at..at + length]));
            rest = &rest[at + length..];
        }
        resolved.push(rest);
        resolved.text
    }
}

/// What `${file%.json}` leaves of a temp path.
fn without_ending<'v>(path: &'v str, operator: &str) -> Option<&'v str> {
    let ending = operator
        .strip_prefix('%')
        .filter(|_| temp::root(path).is_some())?;
    path.strip_suffix(ending)
}

/// It comes from a command that reads it, and does not make it up.
fn may_be_empty(value: &str) -> bool {
    value.starts_with("$(") && !is_private_name(value) && !meaning::is_digest(value)
}

fn says_more_than(value: &str, expansion: &str) -> bool {
    value.starts_with("$(")
        && (hole::best_key(value) > hole::best_key(expansion) || meaning::is_digest(value))
}

/// `$2`, `${1#--out=}` or `$OPTARG`.
fn is_an_argument(value: &str) -> bool {
    let name = split(value).0;
    name == "OPTARG" || name.parse::<u8>().is_ok()
}

/// Whether only the shell that made the value can know it.
pub fn is_private_name(value: &str) -> bool {
    let is_made_up = |part: &str| {
        part == "$$" || part.starts_with("$(") && hole::is_per_run(part) || part.contains("RANDOM")
    };
    hole::all(value).into_iter().any(is_made_up)
}

/// The name in an expansion, and the operator after it.
pub fn split(expansion: &str) -> (&str, &str) {
    let inner = expansion
        .strip_prefix("${")
        .map(|inner| inner.strip_suffix('}').unwrap_or(inner));
    let inner = inner.unwrap_or(expansion.strip_prefix('$').unwrap_or_default());
    inner.split_at(words::leading_identifier(inner).len())
}
