//! Joins the accesses of all steps and files into resources: one for each shared name.

pub mod name;

use std::collections::{BTreeMap, HashMap, HashSet};

use super::access::{Access, path};
use super::project::File;
use crate::catalog::commands::Effect;
pub use name::{Key, Scope};

pub struct Resource<'p> {
    pub name: &'p str,
    pub scope: Scope,
    pub key: Key,
    /// By file, and within a file in the order of its text.
    pub uses: Vec<Use<'p>>,
}

#[derive(Clone, Copy)]
pub struct Use<'p> {
    /// An index into the project's files.
    pub file: usize,
    pub access: &'p Access,
}

impl<'p> Resource<'p> {
    pub fn by_file(&self) -> impl Iterator<Item = &[Use<'p>]> {
        self.uses.chunk_by(|a, b| a.file == b.file)
    }

    pub fn has(&self, effect: impl Fn(Effect) -> bool) -> bool {
        self.uses.iter().any(|used| effect(used.access.effect))
    }
}

/// The resources of a project, by name. What lies in a temp directory that the text makes counts
/// as that directory.
pub fn join(files: &[File]) -> Vec<Resource<'_>> {
    let uses: Vec<_> = (files.iter().enumerate())
        .flat_map(|(file, checked)| checked.facts.accesses.iter().map(move |access| Use { file, access }))
        .filter_map(|used| Some((used, name::scope(&used.access.path)?)))
        .collect();

    // For each temp path that is changed: whether `mkdir` is all that is done to it.
    let mut changed: HashMap<&str, bool> = HashMap::new();
    for (Use { access, .. }, _) in uses.iter().filter(|(_, scope)| *scope == Scope::Temp) {
        if access.effect.may_write() || matches!(access.effect, Effect::Delete | Effect::Consume) {
            let only_made = matches!(access.effect, Effect::MakeDirectory | Effect::Consume);
            *changed.entry(&access.path).or_insert(true) &= only_made;
        }
    }

    // A directory that is set up as a private root is meant to hold many runs' names.
    let is_private_root =
        |used: &Use| used.access.effect == Effect::MakeDirectory && used.access.private_mode;
    for (root, _) in uses.iter().filter(|(used, _)| is_private_root(used)) {
        changed.remove(root.access.path.as_str());
    }

    let mut resources = BTreeMap::new();
    let mut parents_of_keyed = HashSet::new();
    for (used, scope) in uses {
        let full = used.access.path.as_str();
        let is_sweep = used.access.effect == Effect::Delete && path::is_pattern(full);
        let owner = name::ancestors_and_self(full).filter(|_| !is_sweep).find(|&ancestor| {
            match changed.get(ancestor) {
                Some(true) if name::key(ancestor) < name::key(full) => {
                    parents_of_keyed.insert(ancestor);
                    false
                }
                Some(_) => name::key(full) != Key::PerRun,
                None => false,
            }
        });
        let name = owner.unwrap_or(full);
        let resource = || Resource { name, scope, key: name::key(name), uses: Vec::new() };
        resources.entry(name).or_insert_with(resource).uses.push(used);
    }

    // A directory that only holds other names is not itself contended.
    resources.retain(|name, resource| {
        let is_content = |used: &Use| used.access.path != *name && used.access.effect.may_write();
        !(parents_of_keyed.contains(name) || resource.uses.iter().any(is_private_root))
            || resource.uses.iter().any(is_content)
    });
    resources.into_values().collect()
}
