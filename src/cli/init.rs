//! `promptlint init`.

use anyhow::Result;

use super::{ConfigOption, print_path, tell};
use crate::config::Project;
use crate::init::{self, host::Host};

#[derive(clap::Args)]
pub struct Arguments {
    /// Instead, add the guard's hooks and the skill to this host's project settings
    #[arg(long, value_enum)]
    host: Vec<Host>,
    #[command(flatten)]
    config: ConfigOption,
}

pub fn run(arguments: &Arguments) -> Result<u8> {
    let project = arguments.config.project()?;
    if arguments.host.is_empty() {
        return files(&project);
    }
    arguments
        .host
        .iter()
        .try_for_each(|host| set_up(&project, *host))
        .map(|()| 0)
}

fn set_up(project: &Project, host: Host) -> Result<()> {
    let report = host.set_up(project)?;
    for (path, change) in &report.changes {
        tell(change);
        print_path(path)?;
    }
    if report.changes.is_empty() {
        tell("nothing to change: the hooks and the skill are there");
    }
    report.advice.iter().for_each(|advice| tell(advice));
    Ok(())
}

fn files(project: &Project) -> Result<u8> {
    if init::repository(project)? {
        tell("this was a plain directory, so `git init` was run");
    }
    let written = init::files(project)?;
    if written.is_empty() {
        tell("nothing to write: the files are all there");
    }
    written.iter().try_for_each(|path| print_path(path))?;
    Ok(0)
}
