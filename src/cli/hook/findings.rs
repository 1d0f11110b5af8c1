//! The findings in the files that an agent has just edited.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cli::check::with_report;
use crate::config::Project;
use crate::git::Repository;
use crate::guard::event::Event;
use crate::lint::report::agent;
use crate::platform::path::Real;
use crate::workspace::{Request, Workspace};

pub fn after(event: &Event, config: Option<&Path>) -> Result<String> {
    let cwd = &event.cwd;
    // The session may have started elsewhere than in the worktree that it edits.
    let mut by_project: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    for path in event.edited().into_iter().filter(|path| path.is_file()) {
        let folder = path.parent().unwrap_or(cwd).real()?;
        let worktree = Repository::containing(&folder)
            .ok()
            .flatten()
            .map(|repository| repository.worktree);
        let root = worktree.unwrap_or(if folder.starts_with(cwd) {
            cwd.clone()
        } else {
            folder
        });
        by_project.entry(root).or_default().push(path);
    }

    let mut context = String::new();
    for (root, paths) in by_project {
        let project = Project::open_in(root, config)?;
        let workspace = Workspace::load(
            &project,
            &Request {
                paths,
                force_exclude: true,
                ..Request::default()
            },
        )?;
        context.extend(with_report(&workspace, None, |report| {
            Ok((!report.findings.is_empty()).then(|| agent::text(report)))
        })?);
    }
    Ok(context)
}
