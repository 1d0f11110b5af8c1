//! `shared-cleanup`: deleting by pattern where other runs keep their files.

use super::{Fault, Model};
use crate::catalog::commands::Effect;
use crate::lint::access::path;
use crate::lint::resource::{Key, Scope};

pub fn check<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    (model.resources.iter())
        .filter(|resource| {
            resource.scope == Scope::Temp && resource.key <= Key::Weak && path::is_pattern(resource.name)
        })
        .flat_map(|resource| &resource.uses)
        .filter(|used| used.access.effect == Effect::Delete)
        .map(|used| Fault::new("shared-cleanup", &used.access.path, used.into()))
        .collect()
}
