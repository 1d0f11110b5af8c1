//! `promptlint check`.

use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;

use super::{ConfigOption, FAILURE, print, tell};
use crate::catalog::rule::Level;
use crate::lint::baseline::Baseline;
use crate::lint::project::{Project, Request};
use crate::lint::report::{Format, Report};
use crate::lint::{finding, resource};
use crate::text::{count, inert};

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
    /// Also report, as notes, what is real but often accepted
    #[arg(long)]
    strict: bool,
    /// Report only the findings that FILE does not hold
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Record the findings in FILE, and exit with 0
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "files"])]
    write_baseline: Option<PathBuf>,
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

pub fn run(arguments: &Arguments) -> Result<u8> {
    let mut workspace = arguments.config.workspace()?;
    workspace.config.strict |= arguments.strict;
    let request = Request {
        paths: arguments.paths.clone(),
        force_exclude: arguments.force_exclude,
        stdin_name: arguments.stdin_filename.clone(),
    };
    let project = Project::load(&workspace, &request)?;
    let code = if arguments.files { list_files(&project)? } else { check(&project, arguments)? };
    Ok(tell_problems(&project).unwrap_or(code))
}

fn list_files(project: &Project) -> Result<u8> {
    print(|out| {
        project.selected().try_for_each(|file| writeln!(out, "{}", inert(&project.shown(&file.path))))
    })?;
    Ok(0)
}

fn check(project: &Project, arguments: &Arguments) -> Result<u8> {
    let resources = resource::join(&project.files);
    let mut findings = finding::find(project, &resources);
    if let Some(path) = &arguments.write_baseline {
        Baseline::write(path, project, &findings)?;
        tell(&format!("recorded {} in {}", count(findings.len(), "finding"), path.display()));
        return Ok(0);
    }
    let baseline = Baseline::in_force(project.workspace, arguments.baseline.as_deref())?;
    let accepted = baseline.subtract_from(&mut findings);

    let colour = io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    print(|out| Report { project, findings: &findings, accepted }.write(arguments.format, colour, out))?;
    Ok(findings.iter().any(|finding| finding.level >= arguments.fail_on).into())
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
