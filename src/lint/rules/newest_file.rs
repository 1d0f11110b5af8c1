//! `newest-file`: taking "the latest" from a directory that other runs write to.

use super::{Fault, Model};
use crate::catalog::commands::Effect;
use crate::lint::resource::{Key, Scope, name};

pub fn check<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    (model.resources.iter())
        .filter(|resource| matches!(resource.scope, Scope::Temp | Scope::Home))
        .flat_map(|resource| &resource.uses)
        .filter(|used| used.access.effect == Effect::PickNewest && name::key(&used.access.path) <= Key::Weak)
        .map(|used| Fault::new("newest-file", &used.access.path, used.into()))
        .collect()
}
