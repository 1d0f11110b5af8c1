//! `promptlint.toml`, and the project that it configures.

mod allow;
pub mod claims;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io, mem};

use anyhow::{Context, Result, anyhow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::catalog::Catalog;
use crate::catalog::commands::CommandSpec;
use crate::catalog::rule::{Level, Rule};
use crate::git::Repository;
use crate::text;

pub const FILE_NAME: &str = "promptlint.toml";

/// The settings of promptlint. All are optional.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "promptlint.toml")]
pub struct Config {
    /// More files to check as agent files, as `.gitignore` patterns.
    pub include: Vec<String>,
    /// Files to leave out, as `.gitignore` patterns.
    pub exclude: Vec<String>,
    /// A level, or `off`, for each rule.
    #[schemars(with = "BTreeMap<String, RuleSetting>")]
    pub rules: BTreeMap<Spanned<String>, RuleSetting>,
    /// Always check as with `--strict`.
    pub strict: bool,
    /// Check the scripts and settings that agents and their hosts run.
    pub scripts: Scripts,
    /// A file of accepted findings, from the project root.
    pub baseline: Option<PathBuf>,
    /// What is shared on purpose.
    #[schemars(with = "Vec<allow::Written>")]
    pub allow: Vec<allow::Allow>,
    /// The project's own command rules.
    rule: Vec<Rule>,
    /// What the project's own tools do with their arguments.
    command: Vec<CommandSpec>,
    pub fix: FixConfig,
    pub snapshot: SnapshotConfig,
    pub claims: claims::ClaimsConfig,
}

#[derive(Debug, Deserialize, JsonSchema, Serialize)]
#[schemars(inline)]
pub struct Scripts(pub bool);

impl Default for Scripts {
    fn default() -> Self {
        Self(true)
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FixConfig {
    pub style: FixStyle,
}

/// The command that an unsafe fix tells the reader to run.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum FixStyle {
    #[default]
    Promptlint,
    /// For teams whose agents lack promptlint.
    Mktemp,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SnapshotConfig {
    /// The project's memory, from the project root.
    pub memory: PathBuf,
    /// The project's decisions, from the project root.
    pub decisions: PathBuf,
}

impl Default for SnapshotConfig {
    fn default() -> Self {
        Self {
            memory: ".agents/memory.md".into(),
            decisions: ".agents/decisions.md".into(),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RuleSetting {
    Off,
    Note,
    Warning,
    Error,
}

impl RuleSetting {
    pub fn level(self) -> Option<Level> {
        match self {
            Self::Off => None,
            Self::Note => Some(Level::Note),
            Self::Warning => Some(Level::Warning),
            Self::Error => Some(Level::Error),
        }
    }
}

/// Where a command runs, and with which settings.
#[derive(Default)]
pub struct Project {
    pub cwd: PathBuf,
    /// The git top level, else the working directory.
    pub root: PathBuf,
    /// `None` in a plain directory. Linting goes on without git, so its failure is kept for the commands that need it.
    repository: Option<Result<Repository>>,
    pub config: Config,
    pub catalog: Catalog,
}

impl Project {
    pub fn open(config_path: Option<&Path>) -> Result<Self> {
        Self::open_in(working_directory()?, config_path)
    }

    pub fn open_in(cwd: PathBuf, config_path: Option<&Path>) -> Result<Self> {
        let repository = Repository::containing(&cwd).transpose();
        let root = repository
            .iter()
            .flatten()
            .next()
            .map_or(&cwd, |repository| &repository.worktree)
            .clone();
        let path = config_path.map_or_else(|| root.join(FILE_NAME), Path::to_owned);
        let (config, catalog) = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && config_path.is_none() => {
                Default::default()
            }
            Err(error) => {
                return Err(error).with_context(|| format!("cannot read {}", path.display()));
            }
            Ok(bytes) => parse(&text::decode(&bytes))
                .with_context(|| format!("bad config in {}", path.display()))?,
        };
        Ok(Self {
            cwd,
            root,
            repository,
            config,
            catalog,
        })
    }

    /// `None` in a plain directory.
    pub fn repository(&self) -> Result<Option<&Repository>> {
        self.repository
            .as_ref()
            .map(Result::as_ref)
            .transpose()
            .map_err(|error| anyhow!("{error:#}"))
    }

    pub fn in_git(&self) -> bool {
        matches!(self.repository, Some(Ok(_)))
    }
}

pub fn working_directory() -> Result<PathBuf> {
    env::current_dir().context("cannot find the working directory")
}

fn parse(text: &str) -> Result<(Config, Catalog)> {
    let mut config: Config =
        toml::from_str(text).map_err(|error| anyhow!(without_passwords(&error.to_string())))?;
    config.claims.validate()?;
    let catalog = Catalog::new(mem::take(&mut config.rule), mem::take(&mut config.command))?;
    match config
        .rules
        .keys()
        .find(|id| catalog.rule(id.get_ref()).is_none())
    {
        Some(id) => {
            let line = text[..id.span().start].matches('\n').count() + 1;
            Err(anyhow!(
                "line {line}: there is no rule `{id}`; `promptlint rules` lists them"
            ))
        }
        None => Ok((config, catalog)),
    }
}

/// A syntax error quotes its line, which may be the URL of the claim store.
fn without_passwords(message: &str) -> String {
    let password =
        regex::Regex::new(r"(://[^:/\s]*:).*(@)|(password=)[^&\s]*").expect("the pattern is valid");
    password.replace_all(message, "$1$3***$2").into_owned()
}
