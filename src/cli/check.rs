//! `promptlint check`.

use std::collections::BTreeSet;
use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{ConfigOption, FAILURE, print, tell};
use crate::catalog::rule::Level;
use crate::lint::finding;
use crate::lint::index::Index;
use crate::lint::report::{Format, Report};
use crate::text::{count, inert};
use crate::workspace::apply::Changes;
use crate::workspace::baseline::Baseline;
use crate::workspace::{Request, Workspace};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("fixing").multiple(true).conflicts_with_all(["files", "write_baseline"]))]
pub struct Arguments {
    /// Files or directories to check, or `-` for standard input [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with 1 for findings of this level or above
    #[arg(long, value_enum, value_name = "LEVEL", default_value_t)]
    fail_on: Level,
    /// Apply the safe fixes, and report what remains
    #[arg(long, group = "fixing")]
    fix: bool,
    /// Print the fixes as a patch, and write nothing
    #[arg(long, group = "fixing")]
    diff: bool,
    /// With --fix or --diff: add the fixes that need a review
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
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
    /// Parse every block, to test that the shortcuts change no finding
    #[arg(long, hide = true)]
    no_shortcuts: bool,
    #[command(flatten)]
    config: ConfigOption,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    crate::catalog::load_ahead();
    let mut project = arguments.config.project()?;
    project.config.strict |= arguments.strict;
    let request = Request {
        paths: arguments.paths.clone(),
        force_exclude: arguments.force_exclude,
        stdin_name: arguments.stdin_filename.clone(),
        every_block: arguments.no_shortcuts,
    };
    let reads_stdin = arguments.paths.iter().any(|path| path.as_os_str() == "-");
    ensure!(
        !(reads_stdin && (arguments.fix || arguments.diff)),
        "standard input cannot be fixed; `--format json` gives the edits"
    );

    let mut workspace = Workspace::load(&project, &request)?;
    let baseline = arguments.baseline.as_deref();
    if arguments.fix && !arguments.diff {
        let touched = with_report(&workspace, baseline, |report| {
            apply_fixes(report, arguments)
        })?;
        touched.iter().for_each(|path| workspace.refresh(path));
    }
    let code = if arguments.files {
        list_files(&workspace.index)?
    } else if let Some(path) = &arguments.write_baseline {
        write_baseline(&workspace.index, path)?
    } else {
        with_report(&workspace, baseline, |report| show(report, arguments))?
    };
    let code = tell_problems(&workspace.index).unwrap_or(code);
    // The process is about to end, which frees it faster.
    std::mem::forget(workspace);
    Ok(code)
}

fn list_files(index: &Index) -> Result<u8> {
    print(|out| {
        index
            .selected()
            .try_for_each(|file| writeln!(out, "{}", inert(&index.shown(&file.path))))
    })?;
    Ok(0)
}

fn write_baseline(index: &Index, path: &Path) -> Result<u8> {
    let findings = finding::find(index);
    Baseline::write(path, index, &findings)?;
    tell(&format!(
        "recorded {} in {}",
        count(findings.len(), "finding"),
        path.display()
    ));
    Ok(0)
}

pub fn with_report<T>(
    workspace: &Workspace,
    baseline: Option<&Path>,
    act: impl FnOnce(&Report) -> Result<T>,
) -> Result<T> {
    let mut findings = finding::find(&workspace.index);
    let accepted =
        Baseline::in_force(workspace.index.project, baseline)?.subtract_from(&mut findings);
    act(&Report::new(
        &workspace.index,
        &findings,
        accepted,
        workspace,
    ))
}

/// Returns the files that may have changed.
fn apply_fixes(report: &Report, arguments: &Arguments) -> Result<BTreeSet<PathBuf>> {
    let mut changes = Changes::new(
        report.index,
        report.findings,
        report.repairs(),
        arguments.unsafe_fixes,
    );
    let (findings, files) = changes.write()?;
    tell_refusals(report.index, &changes);
    if files > 0 {
        tell(&format!(
            "fixed {} in {}",
            count(findings, "finding"),
            count(files, "file")
        ));
    }
    Ok(changes.files())
}

fn show(report: &Report, arguments: &Arguments) -> Result<u8> {
    let is_terminal = io::stdout().is_terminal();
    if arguments.diff {
        let mut changes = Changes::new(
            report.index,
            report.findings,
            report.repairs(),
            arguments.unsafe_fixes,
        );
        let patch = changes.patch();
        tell_refusals(report.index, &changes);
        // A patch has to keep its bytes, unless it is only there to be looked at.
        print(|out| {
            if is_terminal {
                patch
                    .lines()
                    .try_for_each(|line| writeln!(out, "{}", inert(line)))
            } else {
                out.write_all(patch.as_bytes())
            }
        })?;
    } else {
        let colour = is_terminal && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        print(|out| report.write(arguments.format, colour, out))?;
    }
    Ok(report
        .findings
        .iter()
        .any(|finding| finding.level >= arguments.fail_on)
        .into())
}

fn tell_refusals(index: &Index, changes: &Changes) {
    for refusal in &changes.refusals {
        tell(&inert(&format!(
            "{} was left alone: {}",
            index.shown(&refusal.path),
            refusal.message
        )));
    }
}

/// Says what could not be checked, and returns the exit code if anything could not.
pub fn tell_problems(index: &Index) -> Option<u8> {
    for warning in &index.warnings {
        tell(&inert(&format!(
            "warning: {}: {}",
            index.shown(&warning.path),
            warning.message
        )));
    }
    for problem in &index.problems {
        tell(&inert(&format!(
            "error: {}: {}",
            index.shown(&problem.path),
            problem.message
        )));
    }
    if index.problems.is_empty() && index.selected().next().is_none() {
        tell("found no instruction file to check");
    }
    (!index.problems.is_empty()).then_some(FAILURE)
}
