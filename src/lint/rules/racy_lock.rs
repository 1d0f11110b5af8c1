//! `racy-lock`: testing for a lock file, and creating it in a second step.

use std::collections::HashMap;

use super::{Check, Fault, Hit, Model, Site, Trigger};
use crate::catalog::Catalog;
use crate::catalog::commands::Effect;
use crate::catalog::vocabulary::NAMES;
use crate::lint::index::Use;
use crate::lint::name::{Key, Name, hole};

pub(super) const CHECK: Check = Check { triggers, faults };

/// A test that is further from the creation than this is a part of some other task.
const MAX_BYTES_APART: usize = 1500;

fn triggers(_: &Catalog) -> Vec<Trigger> {
    vec![Trigger::on(&NAMES.locks).when(may_name_a_lock_file)]
}

fn may_name_a_lock_file(hit: &Hit) -> bool {
    hit.is_word() && (hit.is_a_value() || hit.name().is_some_and(|name| is_lock_file(&name)))
}

/// "lock" and "lock-free" are too common to be taken for files.
fn is_lock_file(name: &Name) -> bool {
    name.is_lock() && name.as_str().contains(['.', '/', '$'])
}

fn is_one_sessions(lock: &Name) -> bool {
    hole::best_key(lock.file_name()) > Key::Weak
}

fn faults<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let (mut faults, mut tested) = (Vec::new(), HashMap::new());
    // Not through resources: the race is the same under a directory that is not known.
    for (file, access) in model
        .each(|facts| &facts.accesses)
        .filter(|(_, access)| is_lock_file(&access.name) && !is_one_sessions(&access.name))
    {
        let (used, lock) = (Use { file, access }, (file, &access.name));
        if tested.get(&lock).is_some_and(|test: &Site| {
            test.span.start.abs_diff(access.span.start) > MAX_BYTES_APART
        }) {
            tested.remove(&lock);
        }
        match access.effect {
            // A sentence that says to read it is about a record, such as a package manager's.
            Effect::Read if access.in_prose => {}
            Effect::Probe | Effect::Read => drop(tested.entry(lock).or_insert(Site::from(&used))),
            Effect::Lock => drop(tested.remove(&lock)),
            Effect::Create | Effect::MakeDirectory | Effect::Overwrite
                if !access.is_copy && !access.name.is_pattern() =>
            {
                let fault = |test| Fault {
                    related: vec![test],
                    ..Fault::of_use("racy-lock", &used)
                };
                faults.extend(tested.remove(&lock).map(fault));
            }
            _ => {}
        }
    }
    faults
}
