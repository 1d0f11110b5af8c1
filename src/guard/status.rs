//! What the ledger says, gathered for a person.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::conflict::claims;
use super::ledger::Ledger;
use super::ledger::collisions::Record;
use super::ledger::holdings::{Held, Push};
use super::ledger::runs::{Run, RunId};
use crate::platform;

#[derive(Default)]
pub struct Status {
    pub runs: Vec<Holder>,
    /// The oldest first.
    pub collisions: Vec<Record>,
}

/// A live run, with what it holds.
pub struct Holder {
    pub run: Run,
    pub names: Vec<Held>,
    pub stashes: Vec<Push>,
    /// Their keys.
    pub claims: Vec<String>,
}

pub fn read(ledger: &mut Ledger, config: Option<&Path>) -> Result<Status> {
    let (runs, collisions) = ledger.transact(|ledger| {
        ledger.check()?;
        let mut runs = Vec::new();
        for run in ledger.live_runs()? {
            let session = &run.id.session;
            let is_its = |owner: &RunId| {
                ledger
                    .heir(owner)
                    .is_ok_and(|heir| heir.is_some_and(|heir| heir.id == run.id))
            };
            let (mut names, mut stashes, mut ties) = (
                ledger.names_of(session)?,
                ledger.pushes_of(session)?,
                ledger.ties_of(session)?,
            );
            names.retain(|name| is_its(&name.owner) && ledger.is_in_use(name));
            stashes.retain(|push| is_its(&push.owner) && push.entry.is_some());
            ties.retain(|tie| is_its(&tie.owner));
            runs.push((run, names, stashes, ties));
        }
        Ok((runs, ledger.collisions()?))
    })?;
    // A claim store that cannot be read is for `claim` to report.
    let keys = |tie| {
        claims::under(&tie, config)
            .unwrap_or_default()
            .into_iter()
            .map(|claim| claim.key)
    };
    let runs = runs.into_iter().map(|(run, names, stashes, ties)| Holder {
        run,
        names,
        stashes,
        claims: ties.into_iter().flat_map(keys).collect(),
    });
    Ok(Status {
        runs: runs.collect(),
        collisions,
    })
}

/// Frees the name, or all in the folder, and returns them.
pub fn free(ledger: &mut Ledger, path: &Path) -> Result<Vec<PathBuf>> {
    let real = platform::path::resolve(&std::path::absolute(path)?)?;
    ledger.transact(|ledger| {
        let names = ledger.names_from(&real)?.into_iter();
        names
            .map(|name| ledger.free_name(&name.path).map(|()| name.path))
            .collect()
    })
}
