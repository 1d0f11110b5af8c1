//! `promptlint check`.

use std::collections::BTreeSet;
use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{ConfigOption, FAILURE, print, tell};
use crate::catalog::rule::Level;
use crate::config::{FILE_NAME, Project};
use crate::lint::finding;
use crate::lint::fix::ignore;
use crate::lint::index::Index;
use crate::lint::report::{Format, Report, Style};
use crate::platform::path::Real;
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
    /// Write an ignore comment with this reason for each finding
    #[arg(long, value_name = "REASON", value_parser = reason, conflicts_with_all = ["fixing", "files", "write_baseline", "statistics"])]
    add_ignore: Option<String>,
    /// Run only these rules
    #[arg(long, value_name = "RULE,…", value_delimiter = ',')]
    select: Vec<String>,
    /// Leave out these rules
    #[arg(long, value_name = "RULE,…", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Leave out these files too, as a `.gitignore` pattern from the project root
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Print a line for each rule, with its count and how many can be fixed
    #[arg(long, conflicts_with_all = ["diff", "files", "write_baseline"])]
    statistics: bool,
    /// Exit with 0 even if there are findings
    #[arg(long)]
    exit_zero: bool,
    /// Print the findings and errors, and nothing else
    #[arg(long, short)]
    quiet: bool,
    /// Also report, as notes, what is real but often accepted
    #[arg(long)]
    strict: bool,
    /// Report only the findings that FILE does not hold
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Report also what the config's baseline holds
    #[arg(long, conflicts_with = "baseline")]
    no_baseline: bool,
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

fn reason(text: &str) -> Result<String> {
    ensure!(
        !text.trim().is_empty(),
        "give the reason why the findings are accepted"
    );
    ensure!(
        !text.contains(char::is_control) && !text.contains("-->"),
        "it has to fit in a comment: one line, with no `-->`"
    );
    Ok(text.trim().to_owned())
}

impl Arguments {
    fn project(&self) -> Result<Project> {
        let mut project = self.config.project()?;
        project.choose_rules(self.select.clone(), self.ignore.clone())?;
        project.config.strict |= self.strict;
        project.config.exclude.extend_from_slice(&self.exclude);
        project.config.baseline.take_if(|_| self.no_baseline);
        Ok(project)
    }

    fn check_can_be_done(&self) -> Result<()> {
        let reads_stdin = self.paths.iter().any(|path| path.as_os_str() == "-");
        ensure!(
            !(reads_stdin && (self.fix || self.diff || self.add_ignore.is_some())),
            "standard input cannot be fixed; `--format json` gives the edits"
        );
        ensure!(
            !self.statistics
                || matches!(self.format, Format::Full | Format::Concise | Format::Json),
            "`--statistics` prints text or JSON"
        );
        Ok(())
    }

    fn notify(&self, message: &str) {
        if !self.quiet {
            tell(message);
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    crate::catalog::load_ahead();
    arguments.check_can_be_done()?;
    let project = arguments.project()?;
    let request = Request {
        paths: arguments.paths.clone(),
        force_exclude: arguments.force_exclude,
        stdin_name: arguments.stdin_filename.clone(),
        every_block: arguments.no_shortcuts,
    };
    let mut workspace = Workspace::load(&project, &request)?;
    let baseline = arguments.baseline.as_deref();
    if arguments.fix && !arguments.diff || arguments.add_ignore.is_some() {
        let touched = with_report(&workspace, baseline, |report| {
            change_files(report, arguments)
        })?;
        touched.iter().for_each(|path| workspace.refresh(path));
    }
    let code = if arguments.files {
        list_files(&workspace.index)?
    } else if let Some(path) = &arguments.write_baseline {
        write_baseline(&workspace.index, path, arguments)?
    } else {
        let fails = with_report(&workspace, baseline, |report| show(report, arguments))?;
        u8::from(fails && !arguments.exit_zero)
    };
    let code = tell_problems(&workspace.index, arguments.quiet).unwrap_or(code);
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

fn write_baseline(index: &Index, path: &Path, arguments: &Arguments) -> Result<u8> {
    let (findings, project) = (finding::find(index), index.project);
    let is_the_root = |named: &Path| {
        project
            .cwd
            .join(named)
            .real()
            .is_ok_and(|real| real == project.root)
    };
    let is_whole = match &arguments.paths[..] {
        [] => project.cwd == project.root,
        named => named.iter().any(|named| is_the_root(named)),
    };
    Baseline::write(path, index, &findings, is_whole)?;
    arguments.notify(&format!(
        "recorded {} in {}",
        count(findings.len(), "finding"),
        path.display()
    ));
    if project.config.baseline.is_none() && !arguments.no_baseline {
        let setting = toml::Value::from(index.rooted(&project.cwd.join(path)));
        arguments.notify(&format!(
            "to use it in every check, put `baseline = {setting}` at the top of {FILE_NAME}"
        ));
    }
    Ok(0)
}

pub fn with_report<T>(
    workspace: &Workspace,
    baseline: Option<&Path>,
    act: impl FnOnce(&Report) -> Result<T>,
) -> Result<T> {
    let mut findings = finding::find(&workspace.index);
    let accepted = Baseline::in_force(workspace.index.project, baseline)?
        .subtract_from(&workspace.index, &mut findings);
    act(&Report::new(
        &workspace.index,
        &findings,
        accepted,
        workspace,
    ))
}

/// Returns the files that may have changed.
fn change_files(report: &Report, arguments: &Arguments) -> Result<BTreeSet<PathBuf>> {
    let (index, findings) = (report.index, report.findings);
    let comments = arguments
        .add_ignore
        .as_ref()
        .map(|reason| ignore::plan(index, findings, reason));
    let (repairs, done) = match &comments {
        Some(comments) => (&comments[..], "ignored"),
        None => (report.repairs(), "fixed"),
    };
    let mut changes = Changes::new(index, findings, repairs, arguments.unsafe_fixes);
    let (changed, files) = changes.write()?;
    tell_refusals(index, &changes);
    if files > 0 {
        arguments.notify(&format!(
            "{done} {} in {}",
            count(changed, "finding"),
            count(files, "file")
        ));
    }
    if comments.is_some() && changed < findings.len() {
        let rest = count(findings.len() - changed, "finding");
        arguments.notify(&format!(
            "no comment can stand at {rest}; use `[[allow]]` or a baseline"
        ));
    }
    Ok(changes.files())
}

/// Returns whether the check fails.
fn show(report: &Report, arguments: &Arguments) -> Result<bool> {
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
        let style = Style {
            format: arguments.format,
            colour,
            only_counts: arguments.statistics,
            is_quiet: arguments.quiet,
        };
        print(|out| report.write(style, out))?;
    }
    Ok(report
        .findings
        .iter()
        .any(|finding| finding.level >= arguments.fail_on))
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
pub fn tell_problems(index: &Index, is_quiet: bool) -> Option<u8> {
    for warning in index.warnings.iter().filter(|_| !is_quiet) {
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
    if !is_quiet && index.problems.is_empty() && index.selected().next().is_none() {
        tell("found no instruction file to check");
    }
    (!index.problems.is_empty()).then_some(FAILURE)
}
