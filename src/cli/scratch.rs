//! `promptlint scratch` and `prune`.

use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::{FAILURE, print_path, tell};
use crate::config;
use crate::git::Repository;
use crate::guard::{fault, ledger::Ledger};
use crate::scratch::{self, base::Base, prune};

#[derive(clap::Args)]
pub struct ScratchArguments {
    /// A word to start the directory's name with
    #[arg(long)]
    label: Option<String>,
    /// Who gets a directory of their own
    #[arg(long, value_enum, default_value_t = Per::Run)]
    per: Per,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Per {
    /// A new directory for every call
    Run,
    /// One directory for all calls from this worktree
    Worktree,
}

#[derive(clap::Args)]
pub struct PruneArguments {
    /// How long since it was last printed or written in
    #[arg(long, value_name = "DURATION", default_value = "7d", value_parser = humantime::parse_duration)]
    older_than: Duration,
}

pub fn scratch(arguments: &ScratchArguments) -> Result<u8> {
    let label = arguments.label.as_deref();
    print_path(&match arguments.per {
        Per::Run => scratch::per_run(label)?,
        Per::Worktree => {
            let cwd = config::working_directory()?;
            scratch::per_worktree(
                &Repository::containing(&cwd)?.map_or(cwd, |repository| repository.worktree),
                label,
            )?
        }
    })?;
    Ok(0)
}

pub fn prune(arguments: &PruneArguments) -> Result<u8> {
    let mut code = 0;
    for stale in prune::stale(&Base::existing()?, arguments.older_than)? {
        match stale.remove() {
            Ok(true) => print_path(&stale.path)?,
            Ok(false) => {}
            Err(error) => {
                tell(&format!("error: {error:#}"));
                code = FAILURE;
            }
        }
    }
    trim_the_guards_records(arguments.older_than)?;
    Ok(code)
}

fn trim_the_guards_records(age: Duration) -> Result<()> {
    let Some(cutoff) = SystemTime::now().checked_sub(age) else {
        return Ok(());
    };
    if Ledger::exists()? {
        // Each run's own limit then says whether it is live.
        Ledger::open(Duration::MAX)?.trim(cutoff)?;
        fault::forget_if_before(cutoff)?;
    }
    Ok(())
}
