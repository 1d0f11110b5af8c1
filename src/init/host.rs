//! The guard's hooks and the skill, in a host's project settings.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};

use super::codex;
use super::settings::{self, Hook};
use crate::config::Project;
use crate::platform::replace::Draft;

const SKILL: &str = include_str!("../../skills/promptlint/SKILL.md");

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Host {
    /// Claude Code
    Claude,
    Codex,
    /// Gemini CLI
    Gemini,
}

#[derive(Default)]
pub struct Report {
    /// Each file, and what was done to it.
    pub changes: Vec<(PathBuf, String)>,
    /// What is left for the user.
    pub advice: Vec<String>,
}

impl Host {
    pub fn set_up(self, project: &Project) -> Result<Report> {
        let (settings, skills) = match self {
            Self::Claude => (".claude/settings.json", ".claude/skills"),
            Self::Codex => (".codex/hooks.json", ".agents/skills"),
            Self::Gemini => (".gemini/settings.json", ".agents/skills"),
        };
        let mut report = Report::default();
        let path = project.root.join(settings);
        let old = read(&path)?.unwrap_or_default();
        let (new, events) = settings::with_hooks(&old, &self.hooks())
            .with_context(|| format!("{} is left as it is", path.display()))?;
        if !events.is_empty() {
            report.write(
                path,
                &new,
                format!("added hooks for {} to {settings}", events.join(", ")),
            )?;
        }

        let skill = format!("{skills}/promptlint/SKILL.md");
        match read(&project.root.join(&skill))? {
            None => report.write(
                project.root.join(&skill),
                SKILL,
                format!("added the skill as {skill}"),
            )?,
            Some(own) if own.lines().eq(SKILL.lines()) => {}
            Some(_) => report.advice.push(format!(
                "{skill} differs from this version's, and is kept; remove it to get that one"
            )),
        }
        if self == Self::Codex {
            codex::open_the_claim_store(project, &mut report)?;
        }
        Ok(report)
    }

    fn hooks(self) -> Vec<Hook> {
        const CLAUDE_CHANGES: &str = "Bash|Write|Edit|MultiEdit|NotebookEdit";
        const GEMINI_TOOLS: &str = "run_shell_command|write_file|replace|read_file";
        let events: &[(&str, &str)] = match self {
            Self::Claude => &[
                ("PreToolUse", "Bash|Write|Edit|MultiEdit|NotebookEdit|Read"),
                ("PostToolUse", CLAUDE_CHANGES),
                ("PostToolUseFailure", CLAUDE_CHANGES),
                ("SubagentStart", ""),
                ("SubagentStop", ""),
            ],
            Self::Codex => &[
                ("PreToolUse", "Bash|apply_patch"),
                ("PostToolUse", "Bash|apply_patch"),
                ("SubagentStart", ""),
                ("SubagentStop", ""),
            ],
            Self::Gemini => &[("BeforeTool", GEMINI_TOOLS), ("AfterTool", GEMINI_TOOLS)],
        };
        // Codex allows the end of a session three seconds at most, and Gemini CLI counts in milliseconds.
        let unit = if self == Self::Gemini { 1000 } else { 1 };
        let all = events
            .iter()
            .chain(&[("SessionStart", ""), ("SessionEnd", "")]);
        all.map(|&(event, tools)| Hook {
            event,
            tools,
            timeout: unit * if event == "SessionEnd" { 3 } else { 30 },
        })
        .collect()
    }
}

impl Report {
    pub(super) fn write(&mut self, path: PathBuf, content: &str, change: String) -> Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| Draft::new(&path, content.as_bytes())?.put_in_place())
            .with_context(|| format!("cannot write {}", path.display()))?;
        self.changes.push((path, change));
        Ok(())
    }
}

/// `None` if it is absent. It is to be written back, so it is not decoded loosely.
pub(super) fn read(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        text => text
            .map(Some)
            .with_context(|| format!("cannot read {}, so it is left as it is", path.display())),
    }
}
