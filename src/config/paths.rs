//! The files that a table of the config applies to.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

/// Patterns as in a `.gitignore` at the project root.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Paths(Gitignore);

impl TryFrom<Vec<String>> for Paths {
    type Error = ignore::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, Self::Error> {
        let mut builder = GitignoreBuilder::new("");
        builder.allow_unclosed_class(false);
        for pattern in &patterns {
            builder.add_line(None, pattern)?;
        }
        Ok(Self(builder.build()?))
    }
}

impl Paths {
    pub fn matches(&self, root: &Path, file: &Path) -> bool {
        let is_listed = |below| self.0.matched_path_or_any_parents(below, false).is_ignore();
        !self.0.is_empty() && file.strip_prefix(root).is_ok_and(is_listed)
    }
}
