//! `promptlint why`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{ConfigOption, print};
use crate::lint::{finding, why};
use crate::platform::path::Real;
use crate::text::{self, Span, inert};
use crate::workspace::{self, Request, Workspace};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "FILE[:LINE]")]
    place: String,
    #[command(flatten)]
    config: ConfigOption,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let mut project = arguments.config.project()?;
    project.config.strict = true;
    let (named, line) = split(&arguments.place);
    let path = project
        .cwd
        .join(named)
        .real()
        .with_context(|| format!("cannot read {named}"))?;
    ensure!(path.is_file(), "{named} is not a file");

    let request = |force_exclude| Request {
        paths: vec![PathBuf::from(named)],
        force_exclude,
        ..Request::default()
    };
    let mut workspace = Workspace::load(&project, &request(true))?;
    let is_found = workspace.index.selected().next().is_some();
    if !is_found {
        workspace = Workspace::load(&project, &request(false))?;
    }
    workspace.read_whole(&path);
    let index = &workspace.index;
    let Some(file) = index.find(&path) else {
        bail!(
            "{named}: {}",
            index
                .problems
                .first()
                .map_or("it cannot be checked", |problem| &problem.message)
        );
    };

    let mut said = vec![match is_found {
        true => format!("{named} {}.", why::file(index, &index.files[file])),
        false => format!(
            "{named} is read only if you name it: {}.",
            workspace::why_unread(&project, &path)?
        ),
    }];
    if let Some(line) = line {
        let source = &index.files[file].facts.source.text;
        let (start, text) = text::lines(source)
            .nth(line.wrapping_sub(1))
            .with_context(|| format!("{named} has no line {line}"))?;
        said.push(format!("{line} | {text}"));
        let span = Span {
            start,
            end: start + text.len(),
        };
        said.extend(
            why::line(index, file, span, &finding::find(index))
                .iter()
                .map(|fact| format!("  {fact}")),
        );
    }
    print(|out| {
        said.iter()
            .try_for_each(|line| writeln!(out, "{}", inert(line)))
    })?;
    Ok(0)
}

/// A column after the line, as reports give it, is dropped.
fn split(place: &str) -> (&str, Option<usize>) {
    let numbered = |place| {
        str::rsplit_once(place, ':').and_then(|(file, number)| Some((file, number.parse().ok()?)))
    };
    match numbered(place).filter(|_| !Path::new(place).exists()) {
        Some((file, line)) => {
            numbered(file).map_or((file, Some(line)), |(file, line)| (file, Some(line)))
        }
        None => (place, None),
    }
}
