//! `promptlint state`.

use std::path::PathBuf;

use anyhow::Result;

use super::check::tell_problems;
use super::{ConfigOption, print};
use crate::lint::project::{Project, Request};
use crate::lint::report::state::{self as view, Format};
use crate::lint::{finding, resource, state};

#[derive(clap::Args)]
pub struct Arguments {
    /// Show only what these files or directories touch [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    config: ConfigOption,
}

pub fn run(arguments: Arguments) -> Result<u8> {
    let workspace = arguments.config.workspace()?;
    let project = Project::load(
        &workspace,
        &Request { paths: arguments.paths, every_block: true, ..Request::default() },
    )?;
    let resources = resource::join(&project.files);
    let findings = finding::find(&project, &resources);
    print(|out| view::write(&project, &state::map(&project, &resources, &findings), arguments.format, out))?;
    Ok(tell_problems(&project).unwrap_or(0))
}
