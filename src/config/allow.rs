//! The `[[allow]]` tables.

use std::path::Path;

use anyhow::ensure;
use globset::{Glob, GlobMatcher};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::Paths;

#[derive(Debug, Deserialize)]
#[serde(try_from = "Written")]
pub struct Allow {
    resource: GlobMatcher,
    pub(super) rules: Option<Vec<Spanned<String>>>,
    paths: Option<Paths>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Allow")]
pub struct Written {
    /// A glob for the resource, as reports name it.
    resource: String,
    /// Why it is shared on purpose.
    reason: String,
    /// Only for these rules.
    #[schemars(with = "Option<Vec<String>>")]
    rules: Option<Vec<Spanned<String>>>,
    /// Only in these files, as `.gitignore` patterns.
    #[schemars(with = "Option<Vec<String>>")]
    paths: Option<Paths>,
}

impl TryFrom<Written> for Allow {
    type Error = anyhow::Error;

    fn try_from(written: Written) -> anyhow::Result<Self> {
        let Written {
            resource,
            reason,
            rules,
            paths,
        } = written;
        ensure!(
            !reason.trim().is_empty(),
            "give the reason why `{resource}` is shared on purpose"
        );
        Ok(Self {
            resource: Glob::new(&resource)?.compile_matcher(),
            rules,
            paths,
        })
    }
}

impl Allow {
    /// A directory stands for the files in it, so `/tmp/cache/*` covers `/tmp/cache`.
    pub(super) fn covers(&self, rule: &str, resource: &str, root: &Path, file: &Path) -> bool {
        let is_its_rule = |ids: &Vec<Spanned<String>>| ids.iter().any(|id| id.get_ref() == rule);
        self.rules.as_ref().is_none_or(is_its_rule)
            && self
                .paths
                .as_ref()
                .is_none_or(|paths| paths.matches(root, file))
            && (self.resource.is_match(resource) || self.resource.is_match(format!("{resource}/")))
    }
}
