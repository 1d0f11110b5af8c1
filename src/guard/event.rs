//! What Claude Code, Codex, Gemini CLI and their likes send to a hook, in one shape.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::ledger::runs::RunId;
use crate::catalog::commands::Effect;
use crate::config;
use crate::platform::path::Real;

pub struct Event {
    /// As the host calls it.
    pub name: String,
    /// `None` for one that the guard has no use for.
    pub moment: Option<Moment>,
    pub run: Option<RunId>,
    /// Where the tool runs. It is real, if it exists.
    pub cwd: PathBuf,
    pub tool: Tool,
    /// What the tool gave back.
    pub response: Value,
    /// As Gemini CLI does with a note before a call.
    pub drops_early_notes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Start,
    /// The user has begun a new session in the place of another.
    Cleared,
    Before,
    After,
    SubagentEnd,
    SessionEnd,
}

pub enum Tool {
    Shell(String),
    /// Empty for a tool that is not known.
    Files(Vec<(Effect, PathBuf)>),
}

#[derive(Deserialize)]
struct Sent {
    hook_event_name: Option<String>,
    session_id: Option<String>,
    agent_id: Option<String>,
    source: Option<String>,
    cwd: Option<PathBuf>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    tool_response: Option<Value>,
    /// Where Claude Code has the output of a command that failed.
    error: Option<Value>,
    tool_target_is_remote: Option<bool>,
}

impl Event {
    pub fn parse(json: &str) -> Result<Self> {
        let sent: Sent =
            serde_json::from_str(json).context("standard input is not a hook's JSON")?;
        let name = sent
            .hook_event_name
            .unwrap_or_else(|| "PostToolUse".to_owned());
        let input = &sent.tool_input;
        let below = ["dir_path", "workdir", "working_directory"]
            .iter()
            .find_map(|key| input[key].as_str());
        let cwd = sent
            .cwd
            .map_or_else(config::working_directory, Ok)?
            .join(below.unwrap_or_default());
        let cwd: PathBuf = cwd.components().collect();
        let run = |session| RunId {
            session,
            agent: sent.agent_id.unwrap_or_default(),
        };
        Ok(Self {
            moment: moment(&name, sent.source.as_deref()),
            run: sent.session_id.filter(|id| !id.is_empty()).map(run),
            cwd: cwd.real().unwrap_or(cwd),
            tool: match sent.tool_target_is_remote {
                Some(true) => Tool::Files(Vec::new()),
                _ => tool(sent.tool_name.as_deref(), input),
            },
            response: sent.tool_response.or(sent.error).unwrap_or_default(),
            drops_early_notes: name == "BeforeTool",
            name,
        })
    }

    /// The files that the call has left with new content, as far as it names them.
    pub fn edited(&self) -> Vec<PathBuf> {
        let files = match &self.tool {
            Tool::Shell(command) => &patched(command),
            Tool::Files(files) => files,
        };
        let changed = files.iter().filter(|(effect, _)| effect.may_write());
        changed.map(|(_, path)| self.cwd.join(path)).collect()
    }
}

fn moment(name: &str, source: Option<&str>) -> Option<Moment> {
    Some(match name {
        "SessionStart" if source == Some("clear") => Moment::Cleared,
        "SessionStart" | "SubagentStart" => Moment::Start,
        "PreToolUse" | "BeforeTool" => Moment::Before,
        "PostToolUse" | "PostToolUseFailure" | "AfterTool" => Moment::After,
        "SubagentStop" => Moment::SubagentEnd,
        "SessionEnd" => Moment::SessionEnd,
        _ => return None,
    })
}

fn tool(name: Option<&str>, input: &Value) -> Tool {
    let command = match &input["command"] {
        Value::Array(words) => words
            .iter()
            .filter_map(Value::as_str)
            .collect::<Vec<_>>()
            .join("\n"),
        command => command.as_str().unwrap_or_default().to_owned(),
    };
    let effect = match name {
        Some("Bash" | "Shell" | "run_shell_command") if input["command"].is_string() => {
            return Tool::Shell(command);
        }
        Some("Read" | "read_file") => Effect::Read,
        Some("Write" | "write_file") => Effect::Overwrite,
        Some("Edit" | "MultiEdit" | "NotebookEdit" | "replace") => Effect::Edit,
        // It gets findings, but nothing is denied on its account.
        _ => Effect::Use,
    };
    let named = ["file_path", "notebook_path", "path"]
        .iter()
        .find_map(|key| input[key].as_str());
    let named = named.map(|path| (effect, path.into()));
    Tool::Files(named.into_iter().chain(patched(&command)).collect())
}

/// Codex names no file: it gives a patch. A header may be indented, except among the lines of a change.
fn patched(patch: &str) -> Vec<(Effect, PathBuf)> {
    let mut files: Vec<(Effect, PathBuf)> = Vec::new();
    let mut is_in_a_change = false;
    for line in patch.lines() {
        let line = if is_in_a_change {
            line
        } else {
            line.trim_start()
        };
        let header = line
            .strip_prefix("*** ")
            .and_then(|header| header.split_once(": "));
        let Some((verb, path)) = header else {
            is_in_a_change |= line.starts_with("@@");
            continue;
        };
        let effect = match (verb, files.last_mut()) {
            ("Add File", _) => Effect::Overwrite,
            ("Update File", _) => Effect::Edit,
            ("Delete File", _) => Effect::Delete,
            ("Move to", Some((moved, _))) => {
                *moved = Effect::Delete;
                Effect::Overwrite
            }
            _ => continue,
        };
        is_in_a_change = false;
        files.push((effect, path.trim().into()));
    }
    files
}
