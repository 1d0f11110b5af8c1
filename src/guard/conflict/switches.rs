//! Killing by name, and flipping a switch that is one for the whole user. Whether another session suffers cannot be
//! seen, so these only get a note.

use std::cell::LazyCell;

use anyhow::Result;

use crate::catalog::rule;
use crate::guard::Visit;
use crate::guard::ledger::Transaction;
use crate::guard::ledger::collisions::{Collision, Kind};
use crate::guard::plan::Plan;
use crate::lint::rules::shared_by;

/// Each with its program. The rest of a command is not for the record.
pub fn flipped(visit: &Visit, plan: &Plan) -> Vec<(Kind, String)> {
    let rules = LazyCell::new(|| {
        [
            (rule::kill_by_name(), Kind::Kill),
            (rule::global_switch(), Kind::Switch),
        ]
    });
    let mut flipped = Vec::new();
    for command in plan
        .commands()
        .iter()
        .filter(|command| !plan.is_locked(command))
    {
        for (rule, kind) in &*rules {
            if shared_by(rule, command).is_some_and(|shared| !visit.allows(&[&rule.id], &shared)) {
                flipped.push((*kind, command.program.clone()));
            }
        }
    }
    flipped
}

pub fn conflicts(
    visit: &Visit,
    ledger: &Transaction,
    flipped: &[(Kind, String)],
) -> Result<Vec<Collision>> {
    let mut found = Vec::new();
    for (kind, program) in flipped {
        found.extend(ledger.a_live_stranger_to(&visit.run.id)?.map(|stranger| {
            let since = stranger.started_at;
            Collision::with(stranger, *kind, program, since)
        }));
    }
    Ok(found)
}
