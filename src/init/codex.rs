//! Lets claims be taken in Codex's sandbox, which keeps `.git` read-only.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::host::{Report, read};
use crate::claim::store::{Location, sandbox};
use crate::config::Project;
use crate::git::Repository;
use crate::platform;

const CONFIG: &str = ".codex/config.toml";

/// The setting holds a path of this machine, so it goes only into a file that git is told to ignore.
pub fn open_the_claim_store(project: &Project, report: &mut Report) -> Result<()> {
    if !report.changes.is_empty() {
        report.advice.push(
            "Codex runs the hooks once you trust the project, and then them, with `/hooks`"
                .to_owned(),
        );
    }
    let Some(repository) = project.repository()? else {
        return Ok(());
    };
    let location = Location::of(project)?;
    let Some(folder) = location.file().and_then(Path::parent) else {
        return Ok(());
    };
    // The sandbox can open only a folder that exists.
    platform::privately(|| fs::create_dir_all(folder))
        .with_context(|| format!("cannot create {}", folder.display()))?;

    let (path, setting) = (project.root.join(CONFIG), sandbox::codex_setting(folder));
    let old = read(&path)?;
    let parsed = old
        .as_deref()
        .unwrap_or_default()
        .parse::<toml::Table>()
        .ok();
    let sandbox = parsed
        .as_ref()
        .and_then(|config| config.get("sandbox_workspace_write"));
    let roots = sandbox.and_then(|sandbox| sandbox.get("writable_roots")?.as_array());
    if roots
        .into_iter()
        .flatten()
        .any(|root| root.as_str().is_some_and(|root| folder.starts_with(root)))
    {
        return Ok(());
    }
    let is_tracked = !repository.git(&["ls-files", "--", CONFIG])?.is_empty();
    let is_ignored = repository.git(&["check-ignore", "--quiet", CONFIG]).is_ok();
    let is_private = !is_tracked && !path.is_symlink() && (old.is_none() || is_ignored);
    if !is_private || parsed.is_none() || sandbox.is_some() {
        report.advice.push(format!(
            "{CONFIG} is left as it is. For claims to work in the sandbox, Codex needs this setting, with any roots that \
             you have already. It holds a path of this machine, so put it at the top of your own ~/.codex/config.toml:\n{setting}"
        ));
        return Ok(());
    }
    if !is_ignored {
        ignore(repository, report)?;
    }
    let (old, comment) = (
        old.unwrap_or_default(),
        "# Lets `promptlint claim` write its store. The path is this machine's.",
    );
    let new = format!(
        "{comment}\n{setting}\n{}",
        old.trim_start_matches('\u{feff}')
    );
    report.write(
        path,
        &new,
        format!("let the sandbox write the claim store, in {CONFIG}"),
    )
}

fn ignore(repository: &Repository, report: &mut Report) -> Result<()> {
    let path = repository.common_dir.join("info/exclude");
    let old = read(&path)?.unwrap_or_default();
    let gap = if old.is_empty() || old.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    report.write(
        path,
        &format!("{old}{gap}/{CONFIG}\n"),
        format!("told git to ignore {CONFIG} in this clone"),
    )
}
