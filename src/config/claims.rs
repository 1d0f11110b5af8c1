//! The `[claims]` table.

use std::path::{Component, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The namespace of a path that no other covers.
pub const ARTIFACT: &str = "artifact";
/// The namespace of `--key` names.
pub const NAMED: &str = "key";

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClaimsConfig {
    /// How long a finished claim stays finished under the default policy, such as "10m".
    #[serde(with = "humantime_serde")]
    #[schemars(with = "String")]
    pub freshness: Duration,
    /// A SQLite file, from the main worktree, or a `postgres://` URL.
    pub store: Option<String>,
    /// Scopes the claims in a PostgreSQL store, which requires it.
    pub project: Option<String>,
    /// More living documents for `claim audit`, as `.gitignore` patterns.
    pub living: Vec<String>,
    pub namespace: Vec<Namespace>,
}

impl Default for ClaimsConfig {
    fn default() -> Self {
        Self {
            freshness: Duration::from_mins(10),
            store: None,
            project: None,
            living: Vec::new(),
            namespace: Vec::new(),
        }
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Namespace {
    pub name: String,
    /// The directory that it covers, from the project root.
    pub prefix: PathBuf,
    #[serde(default)]
    pub policy: Policy,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema, Serialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum Policy {
    /// Can be claimed again once `freshness` has passed.
    #[default]
    Default,
    /// Stays finished until it is reopened.
    Once,
}

impl ClaimsConfig {
    /// Refuses whatever could give two files one key.
    pub fn validate(&self) -> Result<()> {
        for (index, Namespace { name, prefix, .. }) in self.namespace.iter().enumerate() {
            let earlier = &self.namespace[..index];
            let is_plain = !name.is_empty()
                && name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_.".contains(c));
            ensure!(
                is_plain,
                "the namespace name `{name}` may hold only letters, digits, `-`, `_` and `.`"
            );
            ensure!(
                name != ARTIFACT && name != NAMED,
                "the namespace name `{name}` is reserved"
            );
            ensure!(
                earlier.iter().all(|other| other.name != *name),
                "two namespaces are named `{name}`"
            );
            ensure!(
                earlier.iter().all(|other| other.prefix != *prefix),
                "two namespaces have the prefix `{}`",
                prefix.display()
            );
            let is_inside = prefix
                .components()
                .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
            ensure!(
                is_inside,
                "the prefix of the namespace `{name}` must be a path from the project root, without `..`"
            );
        }
        Ok(())
    }
}
