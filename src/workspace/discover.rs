//! Finds the instruction files of a project.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;

use super::walk;
use crate::config::Project;
use crate::lint::layout::{Audience, Layout, MARKERS};

pub struct Discovery {
    /// By real path, so that a file with a symlink to it is here once.
    pub files: HashMap<PathBuf, Audience>,
    /// Directories that could not be listed, with the reason.
    pub unreadable: Vec<(PathBuf, String)>,
    pub exclude: Patterns,
    pub surroundings: Surroundings,
}

/// What else the search passed.
#[derive(Default)]
pub struct Surroundings {
    pub files: Vec<PathBuf>,
    /// Each symlink, with its real target.
    pub links: Vec<(PathBuf, PathBuf)>,
    pub passed_over: Vec<PathBuf>,
}

/// Searches each of `tops` that an earlier one did not reach.
pub fn discover(project: &Project, tops: &[&Path]) -> Result<Discovery> {
    let include =
        Patterns::new(&project.root, &project.config.include).context("bad `include` pattern")?;
    let exclude =
        Patterns::new(&project.root, &project.config.exclude).context("bad `exclude` pattern")?;
    let mut tree = walk::walk(tops, project);
    let layout = Layout::new(
        &project.root,
        tree.files.iter().chain(&markers_above(&project.root, tops)),
    );

    let consider = |known_as: &Path, real: &Path| {
        let audience = if include.matches(known_as) {
            Some(Audience::Agent)
        } else {
            layout.audience(known_as)
        };
        audience
            .filter(|_| !exclude.matches(known_as) && !exclude.matches(real))
            .map(|audience| (real.to_owned(), audience))
    };
    let mut files: HashMap<_, _> = tree
        .files
        .par_iter()
        .filter_map(|file| consider(file, file))
        .collect();
    for (link, target) in &tree.links {
        let itself = (!target.is_dir()).then(|| consider(link, target)).flatten();
        for (real, audience) in tree
            .files_below(target)
            .filter_map(|(file, below)| consider(&link.join(below), file))
            .chain(itself)
        {
            let entry = files.entry(real).or_insert(audience);
            *entry = audience.max(*entry);
        }
    }
    tree.files.retain(|file| !files.contains_key(file));
    tree.files.shrink_to_fit();
    Ok(Discovery {
        files,
        unreadable: tree.unreadable,
        exclude,
        surroundings: Surroundings {
            files: tree.files,
            links: tree.links,
            passed_over: tree.passed_over,
        },
    })
}

/// A search that starts inside a skill or a plugin does not pass the file that marks it.
fn markers_above(root: &Path, tops: &[&Path]) -> Vec<PathBuf> {
    let above = tops.iter().flat_map(|top| {
        top.ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(root))
    });
    above
        .flat_map(|folder| MARKERS.map(|marker| folder.join(marker)))
        .filter(|marker| marker.is_file())
        .collect()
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
