//! A rule as its TOML file describes it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

pub static BUILT_IN: LazyLock<Vec<Rule>> =
    LazyLock::new(|| include!(concat!(env!("OUT_DIR"), "/rules.rs")).into_iter().map(super::parse).collect());

#[derive(
    Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum,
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
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Files {
    #[default]
    Agent,
    /// Agent files and READMEs.
    Both,
}

/// In its texts, `{resource}` is the shared thing, `{name}` its last component, and `{detail}`
/// whatever else the rule found out.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    #[serde(default)]
    pub level: Level,
    #[serde(default)]
    pub files: Files,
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
}

/// A form of the fault that needs other words.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub message: Option<String>,
    pub witness: Option<Vec<String>>,
    pub remedy: Option<String>,
}
