//! `promptlint check`.

use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;

use super::{ConfigOption, FAILURE, print, tell};
use crate::catalog::rule::Level;
use crate::lint::finding;
use crate::lint::project::{Project, Request};
use crate::lint::report::{Format, Report};
use crate::text::inert;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files or directories to check, or `-` for standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with 1 for findings of this level or above
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t)]
    fail_on: Level,
    /// List the files that would be checked
    #[arg(long)]
    files: bool,
    /// Pass over named files that discovery would not find, or that the config excludes
    #[arg(long)]
    force_exclude: bool,
    /// The name to check standard input under
    #[arg(long, value_name = "PATH")]
    stdin_filename: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigOption,
}

pub fn run(arguments: Arguments) -> Result<u8> {
    let workspace = arguments.config.workspace()?;
    let request = Request {
        paths: arguments.paths,
        force_exclude: arguments.force_exclude,
        stdin_name: arguments.stdin_filename,
    };
    let project = Project::load(&workspace, &request)?;

    let mut fails = false;
    if arguments.files {
        print(|out| {
            project.selected().try_for_each(|file| writeln!(out, "{}", inert(&project.shown(&file.path))))
        })?;
    } else {
        let findings = finding::find(&project);
        fails = findings.iter().any(|finding| finding.level >= arguments.fail_on);
        let colour =
            io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        print(|out| Report { project: &project, findings: &findings }.write(arguments.format, colour, out))?;
    }
    Ok(tell_problems(&project).unwrap_or(u8::from(fails)))
}

/// Says what could not be checked, and returns the exit code if anything could not.
pub fn tell_problems(project: &Project) -> Option<u8> {
    for problem in &project.problems {
        tell(&inert(&format!("error: {}: {}", project.shown(&problem.path), problem.message)));
    }
    if project.problems.is_empty() && project.selected().next().is_none() {
        tell("found no instruction file to check");
    }
    (!project.problems.is_empty()).then_some(FAILURE)
}
