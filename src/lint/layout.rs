//! Where each agent host keeps its instructions. Names match whatever their case.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// Mostly one-off steps for people, which agents follow too.
    Readme,
    Agent,
}

impl Audience {
    /// A file that the user names is an agent file, unless it is a README.
    pub fn of_named(file: &Path) -> Self {
        if is_readme(&lowercase_name(file)) {
            Self::Readme
        } else {
            Self::Agent
        }
    }
}

const FILE_NAMES: &[&str] = &[
    "claude.md",
    "claude.local.md",
    "agents.md",
    "agents.override.md",
    "agent.md",
    "gemini.md",
    "copilot.md",
    "copilot-instructions.md",
    "conventions.md",
    "skill.md",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
    ".roorules",
    ".roomodes",
    ".goosehints",
    "opencode.json",
    "opencode.jsonc",
];

/// Folders whose files, at any depth, are instructions if their names end in one of these ways.
const FOLDERS: &[(&str, &[&str])] = &[
    ("/.claude/rules/", &[".md"]),
    ("/.claude/commands/", &[".md"]),
    ("/.claude/agents/", &[".md"]),
    ("/.codex/prompts/", &[".md"]),
    ("/.codex/agents/", &[".toml", ".md"]),
    ("/.gemini/commands/", &[".toml"]),
    ("/.gemini/agents/", &[".md"]),
    ("/.cursor/rules/", &[".mdc"]),
    ("/.cursor/commands/", &[".md"]),
    ("/.cursor/agents/", &[".md"]),
    ("/.github/instructions/", &[".instructions.md"]),
    ("/.github/prompts/", &[".prompt.md"]),
    ("/.github/agents/", &[".md"]),
    ("/.opencode/commands/", &[".md"]),
    ("/.opencode/command/", &[".md"]),
    ("/.opencode/agents/", &[".md"]),
    ("/.opencode/agent/", &[".md"]),
    ("/.windsurf/rules/", &[".md"]),
    ("/.windsurf/workflows/", &[".md"]),
    ("/.devin/rules/", &[".md"]),
    ("/.clinerules/", &[".md", ".txt"]),
    ("/.roo/rules/", &[".md", ".txt"]),
    ("/.roo/rules-", &[".md", ".txt"]),
    ("/.roo/commands/", &[".md"]),
    ("/.kiro/steering/", &[".md"]),
    ("/.gptme/lessons/", &[".md"]),
];

/// The files that make a folder a skill or a plugin.
pub const MARKERS: [&str; 2] = ["SKILL.md", ".claude-plugin/plugin.json"];

pub struct Layout {
    /// Folders in which all Markdown is instructions: skills, plugins' commands and agents, lessons.
    markdown_folders: HashSet<PathBuf>,
}

impl Layout {
    /// Of the `files`, only those in `MARKERS` and `gptme.toml` matter.
    pub fn new<'f>(root: &Path, files: impl IntoIterator<Item = &'f PathBuf>) -> Self {
        let mut markdown_folders = HashSet::from([root.join("lessons")]);
        for file in files {
            let Some(folder) = file.parent() else {
                continue;
            };
            match lowercase_name(file).as_str() {
                "skill.md" => markdown_folders.extend([folder.to_owned()]),
                "gptme.toml" => markdown_folders.extend([folder.join("lessons")]),
                "plugin.json" if folder.ends_with(".claude-plugin") => {
                    markdown_folders
                        .extend(["commands", "agents"].map(|name| folder.with_file_name(name)));
                }
                _ => {}
            }
        }
        Self { markdown_folders }
    }

    pub fn audience(&self, file: &Path) -> Option<Audience> {
        let name = lowercase_name(file);
        if is_readme(&name) {
            return Some(Audience::Readme);
        }
        let in_host_folder = || {
            let path = file.to_string_lossy().to_ascii_lowercase();
            (FOLDERS.iter()).any(|(folder, endings)| {
                endings.iter().any(|ending| name.ends_with(ending)) && path.contains(folder)
            })
        };
        let is_agent_file = FILE_NAMES.contains(&name.as_str())
            || name.starts_with(".roorules-")
            || is_markdown(&name)
                && file
                    .ancestors()
                    .skip(1)
                    .any(|folder| self.markdown_folders.contains(folder))
            || in_host_folder();
        is_agent_file.then_some(Audience::Agent)
    }
}

/// By its name alone, so that an edit to source code costs no search of the project.
pub fn may_be_instructions(file: &Path) -> bool {
    let name = lowercase_name(file);
    is_markdown(&name)
        || name.rfind('.').is_none_or(|dot| {
            dot == 0 || [".mdc", ".txt", ".toml", ".json", ".jsonc"].contains(&&name[dot..])
        })
}

/// Any file can be named, included or imported, and is then read as Markdown. But it may be a script.
pub fn is_prose(file: &Path, text: &str) -> bool {
    let name = lowercase_name(file);
    // `SKILL.md.tmpl` is a template for Markdown, where `render.md.py` is not.
    let name = [".tmpl", ".template", ".j2", ".in"]
        .iter()
        .find_map(|ending| name.strip_suffix(ending))
        .unwrap_or(&name);
    let is_by_a_host = Layout {
        markdown_folders: HashSet::new(),
    }
    .audience(file)
    .is_some();
    let holds_prompts = [".mdc", ".toml", ".json", ".jsonc"]
        .iter()
        .any(|ending| name.ends_with(ending));
    (is_markdown(name) || holds_prompts || is_by_a_host && !starts_as_data(text))
        && !text.starts_with("#!")
}

/// Rule files with no extension may be written in JSON or YAML.
fn starts_as_data(text: &str) -> bool {
    let first = text
        .lines()
        .find(|line| !line.trim().is_empty() && !line.starts_with('#'))
        .unwrap_or_default();
    first.starts_with('{')
        || first
            .split_once(':')
            .is_some_and(|(key, _)| !key.contains(' '))
}

pub fn is_read_by_gemini(file: &Path) -> bool {
    let path = file.to_string_lossy().to_ascii_lowercase();
    path.ends_with("/gemini.md") || path.contains("/.gemini/") || path.contains("/.agents/skills/")
}

fn lowercase_name(file: &Path) -> String {
    file.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}

fn is_markdown(name: &str) -> bool {
    [".md", ".mdx", ".markdown"]
        .iter()
        .any(|ending| name.ends_with(ending))
}

fn is_readme(name: &str) -> bool {
    name.strip_prefix("readme").is_some_and(|rest| {
        matches!(rest, "" | ".txt") || rest.starts_with(['.', '_', '-']) && is_markdown(rest)
    })
}
