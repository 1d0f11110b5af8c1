//! Which rules run in a file, and at which level.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::{Paths, Project};
use crate::catalog::rule::{Level, Rule};

pub type Settings = BTreeMap<Spanned<String>, RuleSetting>;

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RuleSetting {
    Off,
    Note,
    Warning,
    Error,
}

/// Levels for some files. A later table wins over an earlier one.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Override {
    /// The files, as `.gitignore` patterns.
    #[schemars(with = "Vec<String>")]
    paths: Paths,
    /// A level, or `off`, for each rule.
    #[schemars(with = "BTreeMap<String, RuleSetting>")]
    pub(super) rules: Settings,
}

/// What the command line says. It wins over the config.
#[derive(Default)]
pub struct Chosen {
    only: Vec<String>,
    left_out: Vec<String>,
}

/// How a rule stands in one file.
#[derive(Clone, Copy)]
pub enum Standing {
    Off,
    /// A note under `--strict`.
    Strict,
    On(Level),
}

impl From<RuleSetting> for Standing {
    fn from(setting: RuleSetting) -> Self {
        match setting {
            RuleSetting::Off => Self::Off,
            RuleSetting::Note => Self::On(Level::Note),
            RuleSetting::Warning => Self::On(Level::Warning),
            RuleSetting::Error => Self::On(Level::Error),
        }
    }
}

impl Project {
    /// With none in `only`, all rules but those `left_out` run.
    pub fn choose_rules(&mut self, only: Vec<String>, left_out: Vec<String>) -> Result<()> {
        only.iter()
            .chain(&left_out)
            .try_for_each(|id| self.catalog.known_rule(id).map(drop))?;
        self.chosen = Chosen { only, left_out };
        Ok(())
    }

    pub fn is_chosen(&self, rule: &str) -> bool {
        let Chosen { only, left_out } = &self.chosen;
        let is_it = |id: &String| id == rule;
        !left_out.iter().any(is_it) && (only.is_empty() || only.iter().any(is_it))
    }

    pub fn standing(&self, rule: &Rule, file: &Path) -> Standing {
        if !self.is_chosen(&rule.id) {
            return Standing::Off;
        }
        let here = self
            .config
            .overrides
            .iter()
            .rev()
            .filter(|table| table.paths.matches(&self.root, file));
        let setting =
            |settings: &Settings| settings.get(rule.id.as_str()).copied().map(Standing::from);
        if let Some(standing) = here.map(|table| &table.rules).find_map(setting) {
            return standing;
        }
        let is_asked_for = !self.chosen.only.is_empty();
        match setting(&self.config.rules) {
            Some(Standing::Off) if is_asked_for => {
                Standing::On(if rule.strict { Level::Note } else { rule.level })
            }
            Some(standing) => standing,
            None if rule.strict && is_asked_for => Standing::On(Level::Note),
            None if rule.strict => Standing::Strict,
            None => Standing::On(rule.level),
        }
    }

    /// Whether some file may get a finding that a default run does not look for.
    pub fn reports_strict_rules(&self) -> bool {
        let is_turned_on = |id: &str| {
            let mut settings = self
                .config
                .settings()
                .filter_map(|settings| settings.get(id));
            settings.any(|setting| !matches!(setting, RuleSetting::Off))
                || self.chosen.only.iter().any(|only| only == id)
        };
        self.config.strict
            || self
                .catalog
                .rules()
                .any(|rule| rule.strict && is_turned_on(&rule.id))
    }
}
