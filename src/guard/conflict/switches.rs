//! Killing by name, and flipping a switch that is one for the whole user. Whether another session suffers cannot be
//! seen, so these only get a note.

use anyhow::Result;

use crate::guard::Visit;
use crate::guard::ledger::Transaction;
use crate::guard::ledger::collisions::{Collision, Kind};
use crate::guard::plan::Plan;
use crate::lint::rules::shared_by;

const RULES: [(&str, Kind); 2] = [
    ("kill-by-name", Kind::Kill),
    ("global-switch", Kind::Switch),
];

/// Each with its program. The rest of a command is not for the record.
pub fn flipped(visit: &Visit, plan: &Plan) -> Vec<(Kind, String)> {
    let mut flipped = Vec::new();
    for command in plan
        .commands()
        .iter()
        .filter(|command| !plan.is_locked(command))
    {
        for (id, kind) in RULES {
            let shared = visit
                .project
                .catalog
                .rule(id)
                .and_then(|rule| shared_by(rule, command));
            if shared.is_some_and(|shared| !visit.allows(&[id], &shared)) {
                flipped.push((kind, command.program.clone()));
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
