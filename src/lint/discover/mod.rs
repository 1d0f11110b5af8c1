//! Finds the instruction files of a project.

pub mod imports;
mod layout;
mod walk;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::config::Workspace;
use layout::Layout;
pub use layout::{Audience, is_read_by_gemini};

pub struct Discovery {
    /// By real path, so that a file with a symlink to it is here once.
    pub files: BTreeMap<PathBuf, Audience>,
    /// Directories that could not be listed, with the reason.
    pub unreadable: Vec<(PathBuf, String)>,
    pub exclude: Patterns,
    pub surroundings: Surroundings,
}

/// All that the search passed, instructions or not.
#[derive(Default)]
pub struct Surroundings {
    pub files: Vec<PathBuf>,
    /// Each symlink, with its real target.
    pub links: Vec<(PathBuf, PathBuf)>,
}

/// Searches each of `tops` that an earlier one did not reach.
pub fn discover(workspace: &Workspace, tops: &[&Path]) -> Result<Discovery> {
    let include =
        Patterns::new(&workspace.root, &workspace.config.include).context("bad `include` pattern")?;
    let exclude =
        Patterns::new(&workspace.root, &workspace.config.exclude).context("bad `exclude` pattern")?;
    let tree = walk::walk(tops, workspace);
    let layout = Layout::new(&workspace.root, &tree.files, tops);

    let mut files = BTreeMap::new();
    let mut consider = |known_as: &Path, real: &Path| {
        let audience =
            if include.matches(known_as) { Some(Audience::Agent) } else { layout.audience(known_as) };
        if let Some(audience) = audience.filter(|_| !exclude.matches(known_as) && !exclude.matches(real)) {
            let entry = files.entry(real.to_owned()).or_insert(audience);
            *entry = audience.max(*entry);
        }
    };
    tree.files.iter().for_each(|file| consider(file, file));
    for (link, target) in &tree.links {
        if !target.is_dir() {
            consider(link, target);
        }
        for (file, below) in tree.files_below(target) {
            consider(&link.join(below), file);
        }
    }
    Ok(Discovery {
        files,
        unreadable: tree.unreadable,
        exclude,
        surroundings: Surroundings { files: tree.files, links: tree.links },
    })
}

/// Patterns as in a `.gitignore` at the project root.
pub struct Patterns(Gitignore);

impl Patterns {
    fn new(root: &Path, patterns: &[String]) -> Result<Self> {
        let mut builder = GitignoreBuilder::new(root);
        builder.allow_unclosed_class(false);
        for pattern in patterns {
            builder.add_line(None, pattern)?;
        }
        Ok(Self(builder.build()?))
    }

    pub fn matches(&self, file: &Path) -> bool {
        !self.0.is_empty()
            && file.starts_with(self.0.path())
            && self.0.matched_path_or_any_parents(file, false).is_ignore()
    }
}
