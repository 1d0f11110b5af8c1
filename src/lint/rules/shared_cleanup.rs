//! `shared-cleanup`: deleting by pattern where other runs keep their files.

use super::{Check, Fault, Model, temp_path};
use crate::catalog::commands::Effect;
use crate::lint::name::{Key, Name};

pub(super) const CHECK: Check = Check {
    triggers: temp_path::triggers,
    faults,
};

fn faults<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let covers_other_runs =
        |name: &Name| name.is_in_temp() && name.is_pattern() && name.key() <= Key::Weak;
    (model.resources.iter())
        .filter(|resource| covers_other_runs(resource.name))
        .flat_map(|resource| &resource.uses)
        .filter(|used| used.access.effect == Effect::Delete)
        .map(|used| Fault::of_use("shared-cleanup", used))
        .collect()
}
