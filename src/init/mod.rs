//! `init`: the files that a project starts with, and the settings of agent hosts.

mod codex;
pub mod host;
mod settings;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::config::{self, Project};
use crate::{git, platform};

const CONFIG: &str = include_str!("promptlint.toml");
const MEMORY: &str = "# Project memory\n\nWhat every agent should know before it starts. Put the most important first.\n";
const DECISIONS: &str = "# Decisions\n\nWhat was decided, and why. Add new entries at the end.\n";

/// Makes a plain directory a repository. Returns whether it had to.
pub fn repository(project: &Project) -> Result<bool> {
    let is_plain = project.repository()?.is_none();
    if is_plain {
        platform::privately(|| git::run(&project.root, &["init", "--quiet"]))?;
    }
    Ok(is_plain)
}

/// Writes the files that are absent, and returns them.
pub fn files(project: &Project) -> Result<Vec<PathBuf>> {
    let notes = &project.config.snapshot;
    let mut written = Vec::new();
    for (name, content) in [
        (Path::new(config::FILE_NAME), CONFIG),
        (&notes.memory, MEMORY),
        (&notes.decisions, DECISIONS),
    ] {
        let path = project.root.join(name);
        if path.symlink_metadata().is_err() {
            platform::privately(|| create(&path, content))
                .with_context(|| format!("cannot write {}", path.display()))?;
            written.push(path);
        }
    }
    Ok(written)
}

fn create(path: &Path, content: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::create_new(path)?.write_all(content.as_bytes())
}
