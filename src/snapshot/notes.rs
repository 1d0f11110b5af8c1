//! The project's memory and decisions. A cloned repository chooses these files, by a setting or a link, and
//! must not be able to put the user's secrets on the page.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::tree::in_project;
use crate::config::Project;
use crate::git::{self, Repository};
use crate::text;

/// The memory and the decisions. A file that is absent is empty.
pub fn read(project: &Project) -> Result<[String; 2]> {
    let settings = &project.config.snapshot;
    Ok([
        note(project, &settings.memory)?,
        note(project, &settings.decisions)?,
    ])
}

fn note(project: &Project, name: &Path) -> Result<String> {
    let path = project.root.join(name);
    if !path.is_file() {
        return Ok(String::new());
    }
    let target = in_project(project, &path)?;
    let refusal = |reason| {
        format!(
            "will not print {}: it leads to {}, which {reason}",
            name.display(),
            target.display()
        )
    };
    let (real, repository) = (project.root.join(&target), project.repository()?);
    let is_gits = target.iter().any(|part| part.eq_ignore_ascii_case(".git"))
        || repository.is_some_and(|repository| is_in_git_directory(repository, &real));
    ensure!(!is_gits, refusal("is git's own"));
    ensure!(
        is_markdown(&target)
            || repository.map_or(Ok(false), |repository| is_tracked(repository, &target))?,
        refusal("is neither tracked nor Markdown")
    );
    Ok(
        text::decode(&fs::read(&real).with_context(|| format!("cannot read {}", path.display()))?)
            .into_owned(),
    )
}

/// A bare repository can hold its worktrees, and then all of them are in it.
fn is_in_git_directory(repository: &Repository, path: &Path) -> bool {
    path.starts_with(&repository.common_dir)
        && repository.common_dir.starts_with(&repository.worktree)
}

fn is_markdown(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["md", "markdown", "mdc", "mdx"]
        .iter()
        .any(|markdown| extension.eq_ignore_ascii_case(markdown))
}

fn is_tracked(repository: &Repository, path: &Path) -> Result<bool> {
    let listed = repository.git(&[
        "--literal-pathspecs",
        "ls-files",
        "-z",
        "--",
        &path.to_string_lossy(),
    ])?;
    Ok(git::records(&listed).any(|record| record == path.as_os_str().as_encoded_bytes()))
}
