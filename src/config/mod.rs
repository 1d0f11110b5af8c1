//! `promptlint.toml`, and the project that it configures.

mod allow;
pub mod claims;
pub mod guard;
mod levels;
mod paths;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io, mem};

use anyhow::{Context, Result, anyhow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::Catalog;
use crate::catalog::commands::CommandSpec;
use crate::catalog::rule::Rule;
use crate::git::Repository;
use crate::text;
pub use levels::Standing;
use levels::{Chosen, Override, RuleSetting, Settings};
pub use paths::Paths;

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
    rules: Settings,
    /// Other levels for some files.
    #[serde(rename = "override")]
    overrides: Vec<Override>,
    /// Always check as with `--strict`.
    pub strict: bool,
    /// Check the scripts and settings that agents and their hosts run.
    pub scripts: Scripts,
    /// A file of accepted findings, from the project root.
    pub baseline: Option<PathBuf>,
    /// What is shared on purpose.
    #[schemars(with = "Vec<allow::Written>")]
    allow: Vec<allow::Allow>,
    /// The project's own command rules.
    rule: Vec<Rule>,
    /// What the project's own tools do with their arguments.
    command: Vec<CommandSpec>,
    pub fix: FixConfig,
    pub snapshot: SnapshotConfig,
    pub claims: claims::ClaimsConfig,
    pub guard: guard::GuardConfig,
}

impl Config {
    fn settings(&self) -> impl Iterator<Item = &Settings> {
        [&self.rules]
            .into_iter()
            .chain(self.overrides.iter().map(|table| &table.rules))
    }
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
    /// Unless it is set, what is published for others gets `mktemp`, and the rest `promptlint`.
    pub style: Option<FixStyle>,
}

/// The command that fixes and advice tell the reader to run.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum FixStyle {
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
    chosen: Chosen,
}

impl Project {
    pub fn open(config_path: Option<&Path>) -> Result<Self> {
        Self::open_in(working_directory()?, config_path)
    }

    pub fn open_in(cwd: PathBuf, config_path: Option<&Path>) -> Result<Self> {
        let repository = Repository::containing(&cwd).transpose();
        Self::of(cwd, repository, config_path)
    }

    /// Without starting git.
    pub fn open_quickly(cwd: PathBuf, config_path: Option<&Path>) -> Result<Self> {
        let repository = Repository::nearest_to(&cwd).map(Ok);
        Self::of(cwd, repository, config_path)
    }

    fn of(
        cwd: PathBuf,
        repository: Option<Result<Repository>>,
        config_path: Option<&Path>,
    ) -> Result<Self> {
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
            chosen: Chosen::default(),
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

    pub fn allows(&self, rule: &str, resource: &str, file: &Path) -> bool {
        self.config
            .allow
            .iter()
            .any(|allow| allow.covers(rule, resource, &self.root, file))
    }

    pub fn in_git(&self) -> bool {
        matches!(self.repository, Some(Ok(_)))
    }
}

pub fn working_directory() -> Result<PathBuf> {
    env::current_dir()
        .map(crate::platform::path::settled)
        .context("cannot find the working directory")
}

fn parse(text: &str) -> Result<(Config, Catalog)> {
    let mut config: Config =
        toml::from_str(text).map_err(|error| anyhow!(without_passwords(&error.to_string())))?;
    config.claims.validate()?;
    let catalog = Catalog::new(mem::take(&mut config.rule), mem::take(&mut config.command))?;
    let allowed = config
        .allow
        .iter()
        .flat_map(|allow| allow.rules.iter().flatten());
    for id in config.settings().flat_map(Settings::keys).chain(allowed) {
        let line = || format!("line {}", text[..id.span().start].matches('\n').count() + 1);
        catalog.known_rule(id.get_ref()).with_context(line)?;
    }
    Ok((config, catalog))
}

/// A syntax error quotes its line, which may be the URL of the claim store.
fn without_passwords(message: &str) -> String {
    let password =
        regex::Regex::new(r"(://[^:/\s]*:).*(@)|(password=)[^&\s]*").expect("the pattern is valid");
    password.replace_all(message, "$1$3***$2").into_owned()
}
