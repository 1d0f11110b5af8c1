//! The `[[match]]` tables of a rule that needs no analysis, only a command to look for.

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Match {
    /// Programs, each with any subcommand: `"git stash"`.
    pub command: Vec<String>,
    /// A regex that the command line must hold. Its group `name`, if it has one, is the resource,
    /// and must be constant.
    #[schemars(with = "Option<String>")]
    pub with: Option<Pattern>,
    /// A regex that the command line must not hold.
    #[schemars(with = "Option<String>")]
    pub unless: Option<Pattern>,
    /// A regex for the commands whose output it is given. The text that matches is the resource.
    #[schemars(with = "Option<String>")]
    pub fed_by: Option<Pattern>,
    /// What is shared, if that is neither of the above nor the command line itself.
    pub resource: Option<String>,
    /// Text that every matching command line holds, or a list of which it holds one. It only saves time: lines
    /// without it are not parsed.
    #[serde(default)]
    pub keyword: Keyword,
    /// It is fine as a step of one-time set-up.
    #[serde(default)]
    pub except_set_up: bool,
    /// It is fine in a repository that the same call has made.
    #[serde(default)]
    pub except_new_repository: bool,
    /// Which of the rule's wordings applies.
    pub variant: Option<String>,
}

impl Match {
    pub fn validate(&self) -> Result<()> {
        let is_named =
            !self.command.is_empty() && self.command.iter().all(|name| !name.trim().is_empty());
        ensure!(is_named, "a match needs a `command`");
        [&self.with, &self.unless, &self.fed_by]
            .into_iter()
            .flatten()
            .try_for_each(Pattern::validate)
    }
}

/// An order that is given in words. Its regexes see one clause, in small letters.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Phrase {
    /// The clause holds one of these.
    pub keywords: Vec<String>,
    /// A regex that it must hold. Its group `name`, if it has one, is what is marked.
    #[schemars(with = "String")]
    with: Pattern,
    /// A regex that it must not hold.
    #[schemars(with = "Option<String>")]
    unless: Option<Pattern>,
    /// What is shared, if that is not what is marked.
    pub resource: Option<String>,
}

impl Phrase {
    pub fn validate(&self) -> Result<()> {
        ensure!(
            !self.keywords.is_empty() && self.keywords.iter().all(|word| !word.is_empty()),
            "a phrase needs `keywords`"
        );
        [&self.with]
            .into_iter()
            .chain(&self.unless)
            .try_for_each(Pattern::validate)
    }

    pub fn find(&self, clause: &str) -> Option<Range<usize>> {
        self.keywords
            .iter()
            .find(|keyword| clause.contains(*keyword))?;
        let found = self.with.regex().captures(clause)?;
        let is_excepted = self
            .unless
            .as_ref()
            .is_some_and(|unless| unless.regex().is_match(clause));
        Some(found.name("name").or(found.get(0))?.range())
            .filter(|range| !is_excepted && !range.is_empty())
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
pub enum Keyword {
    One(String),
    AnyOf(Vec<String>),
}

impl Keyword {
    pub fn any_of(&self) -> &[String] {
        match self {
            Self::One(keyword) => std::slice::from_ref(keyword),
            Self::AnyOf(keywords) => keywords,
        }
    }
}

impl Default for Keyword {
    fn default() -> Self {
        Self::AnyOf(Vec::new())
    }
}

/// A regex that is compiled only if its command turns up.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    source: String,
    compiled: OnceLock<Regex>,
}

impl Pattern {
    fn validate(&self) -> Result<()> {
        Regex::new(&self.source)
            .map(drop)
            .with_context(|| format!("bad regex `{}`", self.source))
    }

    pub fn regex(&self) -> &Regex {
        self.compiled
            .get_or_init(|| Regex::new(&self.source).expect("the rule was validated"))
    }
}

impl From<String> for Pattern {
    fn from(source: String) -> Self {
        Self {
            source,
            compiled: OnceLock::new(),
        }
    }
}
