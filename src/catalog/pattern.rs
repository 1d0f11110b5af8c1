//! The `[[match]]` tables of a rule that needs no analysis, only a command to look for.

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
    /// Which of the rule's wordings applies.
    pub variant: Option<String>,
}

impl Match {
    pub fn validate(&self) -> Result<()> {
        let is_named =
            !self.command.is_empty() && self.command.iter().all(|name| !name.trim().is_empty());
        ensure!(is_named, "a match needs a `command`");
        for Pattern { source, .. } in [&self.with, &self.unless, &self.fed_by]
            .into_iter()
            .flatten()
        {
            Regex::new(source).with_context(|| format!("bad regex `{source}`"))?;
        }
        Ok(())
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
