//! `promptlint hook`: checks the files that an agent has just edited.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::check::with_report;
use super::{ConfigOption, print, tell};
use crate::config::{self, Project};
use crate::git::Repository;
use crate::lint::report::agent;
use crate::text;
use crate::workspace::{Request, Workspace};

/// What Claude Code, Gemini CLI and Codex all send after a tool call.
#[derive(Deserialize)]
struct Event {
    hook_event_name: Option<String>,
    cwd: Option<PathBuf>,
    #[serde(default)]
    tool_input: Value,
}

/// Any other exit code would show as an error, or replace the result of the agent's edit.
pub fn run(config: &ConfigOption) -> u8 {
    if let Ok(Err(error)) = std::panic::catch_unwind(|| respond(config)) {
        tell(&format!("error: {error:#}"));
    }
    0
}

fn respond(config: &ConfigOption) -> Result<()> {
    let event: Event = serde_json::from_reader(io::stdin().lock())
        .context("standard input is not a hook's JSON")?;
    let cwd = event.cwd.map_or_else(config::working_directory, Ok)?;
    let cwd = cwd.canonicalize().unwrap_or(cwd);

    // The session may have started elsewhere than in the worktree that it edits.
    let mut by_project: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    for path in edited_paths(&event.tool_input)
        .into_iter()
        .map(|path| cwd.join(path))
        .filter(|path| path.is_file())
    {
        let folder = path.parent().unwrap_or(&cwd).canonicalize()?;
        let worktree = Repository::containing(&folder)
            .ok()
            .flatten()
            .map(|repository| repository.worktree);
        let root = worktree.unwrap_or(if folder.starts_with(&cwd) {
            cwd.clone()
        } else {
            folder
        });
        by_project.entry(root).or_default().push(path);
    }

    let mut context = String::new();
    for (root, paths) in by_project {
        let project = Project::open_in(root, config.config.as_deref())?;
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
    if context.is_empty() {
        return Ok(());
    }
    let name = event.hook_event_name.as_deref().unwrap_or("PostToolUse");
    print(|out| {
        text::write_json(
            &json!({ "hookSpecificOutput": { "hookEventName": name, "additionalContext": context } }),
            out,
        )
    })
}

/// Codex names no file: it gives the patch that it applied.
fn edited_paths(input: &Value) -> Vec<&Path> {
    let command = &input["command"];
    let patch = command
        .as_array()
        .map_or(std::slice::from_ref(command), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str);
    let patched = patch.flat_map(str::lines).filter_map(|line| {
        ["*** Add File: ", "*** Update File: ", "*** Move to: "]
            .iter()
            .find_map(|header| line.strip_prefix(header))
    });
    input["file_path"]
        .as_str()
        .into_iter()
        .chain(patched)
        .map(Path::new)
        .collect()
}
