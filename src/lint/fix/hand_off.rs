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
    let in_order: BTreeSet<_> = task_of
        .keys()
        .filter_map(|(file, family)| Some(((*file)?, family.clone())))
        .collect();
    let hand_offs = in_order
        .into_iter()
        .filter(|(file, family)| neighbours.hand_off(*file, family).is_some());

    let mut seen = HashSet::new();
    for (number, first) in hand_offs.enumerate() {
        let (mut members, mut obstacle) = (BTreeSet::new(), None);
        // A pattern in one file can tie several hand-offs together.
        let mut pending = vec![first];
        while let Some((start, family)) = pending.pop() {
            if seen.contains(&(start, family.clone())) {
                continue;
            }
            for file in neighbours.hand_off(start, &family).into_iter().flatten() {
                seen.insert((file, family.clone()));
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
                    pending.extend(
                        plans[plan].tasks[task]
                            .families()
                            .iter()
                            .map(|family| (file, family.clone())),
                    );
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
