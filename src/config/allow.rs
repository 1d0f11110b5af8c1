//! The `[[allow]]` tables.

use anyhow::ensure;
use globset::{Glob, GlobMatcher};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[serde(try_from = "Written")]
pub struct Allow(GlobMatcher);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Allow")]
pub struct Written {
    /// A glob for the resource, as reports name it.
    resource: String,
    /// Why it is shared on purpose.
    reason: String,
}

impl TryFrom<Written> for Allow {
    type Error = anyhow::Error;

    fn try_from(Written { resource, reason }: Written) -> anyhow::Result<Self> {
        ensure!(
            !reason.trim().is_empty(),
            "give the reason why `{resource}` is shared on purpose"
        );
        Ok(Self(Glob::new(&resource)?.compile_matcher()))
    }
}

impl Allow {
    /// A directory stands for the files in it, so `/tmp/cache/*` covers `/tmp/cache`.
    pub fn covers(&self, resource: &str) -> bool {
        self.0.is_match(resource) || self.0.is_match(format!("{resource}/"))
    }
}
