//! `racy-lock`: testing for a lock file, and creating it in a second step.

use std::collections::HashMap;

use super::{Fault, Model};
use crate::catalog::commands::Effect;
use crate::lint::access::path;
use crate::lint::resource::Use;

pub fn check<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let mut faults = Vec::new();
    // Not through resources: the race is the same under a directory that is not known.
    for (file, checked) in model.files.iter().enumerate() {
        let mut tested = HashMap::new();
        for access in checked.facts.accesses.iter().filter(|access| path::is_lock_file(&access.path)) {
            let used = Use { file, access };
            match access.effect {
                Effect::Probe | Effect::Read => drop(tested.entry(&access.path).or_insert(used)),
                Effect::Lock => drop(tested.remove(&access.path)),
                effect if effect.writes() && effect != Effect::Append && !access.is_copy => {
                    let fault = |test: Use| Fault {
                        related: vec![(&test).into()],
                        ..Fault::new("racy-lock", &access.path, (&used).into())
                    };
                    faults.extend(tested.remove(&access.path).map(fault));
                }
                _ => {}
            }
        }
    }
    faults
}
