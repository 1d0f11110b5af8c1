//! A rule as its TOML file describes it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pattern::{Match, Phrase};

pub static BUILT_IN: LazyLock<Vec<Rule>> = LazyLock::new(|| built_in!("rules"));

/// These two are for the guard, which has no time to load the others.
pub fn kill_by_name() -> Rule {
    built_in!("kill-by-name")
}

pub fn global_switch() -> Rule {
    built_in!("global-switch")
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    Deserialize,
    JsonSchema,
    Serialize,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Note,
    #[default]
    Warning,
    Error,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// The files that a rule applies to by default.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Files {
    #[default]
    Agent,
    /// Agent files and READMEs.
    Both,
}

/// How widely something is shared.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Reach {
    #[default]
    Machine,
    User,
    Repository,
    Session,
    Checkout,
}

impl Reach {
    pub fn name(self) -> &'static str {
        match self {
            Self::Machine => "machine",
            Self::User => "user",
            Self::Repository => "repository",
            Self::Session => "session",
            Self::Checkout => "checkout",
        }
    }
}

/// In its texts, `{resource}` is the shared thing, `{name}` its last component, and `{detail}`
/// whatever else the rule found out.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    #[serde(default)]
    pub level: Level,
    #[serde(default)]
    pub files: Files,
    /// Only `--strict` reports it, unless the config gives it a level.
    #[serde(default)]
    pub strict: bool,
    /// Who shares what a `match` finds.
    #[serde(default)]
    pub scope: Reach,
    #[serde(default)]
    pub summary: String,
    #[serde(default)]
    pub why: String,
    pub message: String,
    /// The order of events in which one run harms another.
    #[serde(default)]
    pub witness: Vec<String>,
    #[serde(default)]
    pub remedy: String,
    /// Markdown that the rule reports.
    #[serde(default)]
    pub bad: Vec<String>,
    /// Markdown that no rule reports.
    #[serde(default)]
    pub good: Vec<String>,
    #[serde(default, rename = "variant")]
    pub variants: BTreeMap<String, Variant>,
    #[serde(default, rename = "match")]
    pub matches: Vec<Match>,
    #[serde(default, rename = "phrase")]
    pub phrases: Vec<Phrase>,
}

impl Rule {
    pub fn validate(&self) -> Result<()> {
        let is_plain = self
            .id
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
        ensure!(
            is_plain && !self.id.is_empty(),
            "an id may hold only letters, digits, `-` and `_`"
        );
        for name in self
            .matches
            .iter()
            .filter_map(|found| found.variant.as_ref())
        {
            ensure!(
                self.variants.contains_key(name),
                "it has no variant `{name}`"
            );
        }
        self.phrases.iter().try_for_each(Phrase::validate)?;
        self.matches.iter().try_for_each(Match::validate)
    }
}

/// A form of the fault that needs other words.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    /// Only `--strict` reports it, as a note.
    #[serde(default)]
    pub strict: bool,
    pub message: Option<String>,
    pub witness: Option<Vec<String>>,
    pub remedy: Option<String>,
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_built_in_rules_are_valid() {
        for rule in super::BUILT_IN.iter() {
            assert_eq!(
                rule.validate()
                    .map_err(|error| format!("{}: {error:#}", rule.id)),
                Ok(())
            );
        }
    }
}
