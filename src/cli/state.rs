//! `promptlint state`.

use std::path::PathBuf;

use anyhow::Result;

use super::check::tell_problems;
use super::{ConfigOption, print};
use crate::lint::report::state::{self as view, Format};
use crate::lint::{finding, state};
use crate::workspace::{Request, Workspace};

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
    let project = arguments.config.project()?;
    let request = Request {
        paths: arguments.paths,
        every_block: true,
        ..Request::default()
    };
    let index = Workspace::load(&project, &request)?.index;
    let findings = finding::find(&index);
    print(|out| {
        view::write(
            &index,
            &state::map(&index, &findings),
            arguments.format,
            out,
        )
    })?;
    Ok(tell_problems(&index, false).unwrap_or(0))
}
