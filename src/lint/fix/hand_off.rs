//! A path that one file writes and another reads changes in all of them, or in none.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Withheld;
use super::choice::Choice;
use super::file_plan::FilePlan;
use super::neighbours::Neighbours;
use crate::lint::index::Index;

/// Numbers each hand-off, or withholds all its fixes.
pub fn settle(index: &Index, plans: &mut [FilePlan], neighbours: &Neighbours) {
    let mut task_of = HashMap::new();
    for (plan, planned) in plans.iter().enumerate() {
        for (task, details) in planned.tasks.iter().enumerate() {
            task_of.extend(
                details
                    .families()
                    .iter()
                    .map(|family| ((planned.file(), family.clone()), (plan, task))),
            );
        }
    }
    let mut families: Vec<_> = task_of
        .keys()
        .map(|(_, family)| family.clone())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    families.retain(|family| neighbours.hand_off(family).is_some());

    let mut seen = HashSet::new();
    for (number, first) in families.into_iter().enumerate() {
        let (mut members, mut obstacle) = (BTreeSet::new(), None);
        // A pattern in one file can tie several hand-offs together.
        let mut pending = vec![first];
        while let Some(family) = pending.pop() {
            let files = neighbours
                .hand_off(&family)
                .filter(|_| seen.insert(family.clone()));
            for file in files.into_iter().flatten() {
                let shown = || index.shown(&index.files[file].path);
                let Some(&(plan, task)) = task_of.get(&(Some(file), family.clone())) else {
                    obstacle.get_or_insert_with(|| Withheld::PartnerNotFixed(shown()));
                    continue;
                };
                if let Choice::Withheld(reason) = &plans[plan].tasks[task].choice {
                    obstacle.get_or_insert_with(|| {
                        Withheld::PartnerStays(shown(), Box::new(reason.clone()))
                    });
                }
                if members.insert((plan, task)) {
                    pending.extend(plans[plan].tasks[task].families().iter().cloned());
                }
            }
        }
        for (plan, task) in members {
            match (&mut plans[plan].tasks[task].choice, &obstacle) {
                (Choice::Placeholder { hand_off, .. }, None) => *hand_off = Some(number),
                (choice @ Choice::Placeholder { .. }, Some(obstacle)) => {
                    *choice = Choice::Withheld(obstacle.clone())
                }
                _ => {}
            }
        }
    }
}
