//! `promptlint snapshot`.

use std::path::PathBuf;

use anyhow::Result;

use super::{ConfigOption, print, print_path, tell};
use crate::snapshot::{self, Request, Snapshot};

#[derive(clap::Args)]
pub struct Arguments {
    /// The most that the page may take, at four bytes to a token
    #[arg(long, value_name = "TOKENS", default_value_t = 4000)]
    budget: usize,
    /// Rank the symbols of this file or directory, and those that it uses, first
    #[arg(long, value_name = "PATH")]
    focus: Vec<PathBuf>,
    /// Write the page to a private file, and print its path
    #[arg(long)]
    file: bool,
    /// Write the page here, and print the path
    #[arg(long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Exit with 1 unless FILE describes this worktree as it is now
    #[arg(long, value_name = "FILE", conflicts_with_all = ["budget", "focus", "file", "output"])]
    verify: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigOption,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let project = arguments.config.project()?;
    if let Some(file) = &arguments.verify {
        let staleness = snapshot::staleness(&project, file)?;
        tell(&format!(
            "{}: {}",
            file.display(),
            staleness.unwrap_or("it describes this worktree as it is now")
        ));
        return Ok(u8::from(staleness.is_some()));
    }
    if project.repository()?.is_none() {
        tell(snapshot::NO_GIT);
    }
    let output = arguments.output.as_ref().map(|path| project.cwd.join(path));
    let request = Request {
        tokens: arguments.budget,
        focus: &arguments.focus,
        output: output.as_deref(),
    };
    let snapshot = Snapshot::take(&project, &request)?;
    if arguments.file || output.is_some() {
        print_path(&snapshot.save(request.output)?)?;
    } else {
        print(|out| out.write_all(snapshot.page.as_bytes()))?;
    }
    Ok(0)
}
