//! Joins the accesses of all steps and files into resources: one for each shared name.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::catalog::commands::Effect;
use crate::lint::extract::{Access, FileFacts};
use crate::lint::name::{Key, Name, Scope};

pub struct Resource<'p> {
    pub name: &'p Name,
    pub scope: Scope,
    /// By file, and within a file in the order of its text.
    pub uses: Vec<Use<'p>>,
    /// Below it are other names that are used.
    pub holds_others: bool,
}

#[derive(Clone, Copy)]
pub struct Use<'p> {
    /// Its place among the files.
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

    /// In "write it to `/tmp/probe-*.js`", the star is a placeholder.
    pub fn is_left_to_the_reader(&self) -> bool {
        let is_told = |used: &Use| used.access.in_prose && used.access.effect == Effect::Overwrite;
        self.name.is_pattern()
            && !self.name.file_name().starts_with('*')
            && self.uses.iter().any(is_told)
    }
}

/// A temp path that is changed, and so stands for what lies in it.
struct Owner<'p> {
    name: &'p Name,
    /// It is made, or handed to a program, but never written as a file or deleted.
    is_only_made: bool,
}

/// By name. What lies in a temp directory that the text makes counts as that directory.
pub fn join<'p>(files: &[&'p FileFacts]) -> Vec<Resource<'p>> {
    let owners = owners(files.iter().flat_map(|facts| &facts.accesses));
    let (mut resources, mut parents_of_keyed) = (BTreeMap::new(), HashSet::new());
    for (file, facts) in files.iter().enumerate() {
        for access @ Access { name: full, .. } in &facts.accesses {
            let Some(scope) = full.scope() else { continue };
            let is_sweep = access.effect == Effect::Delete && full.is_pattern();
            let mut name = full;
            for owner in full
                .ancestors_and_self()
                .filter(|_| !is_sweep)
                .filter_map(|above| owners.get(above))
            {
                if owner.is_only_made && owner.name.key() < full.key() {
                    parents_of_keyed.insert(owner.name);
                } else if full.key() != Key::PerRun {
                    name = owner.name;
                    break;
                }
            }
            let resource = resources.entry(name.as_str()).or_insert(Resource {
                name,
                scope,
                uses: Vec::new(),
                holds_others: false,
            });
            resource.uses.push(Use { file, access });
        }
    }

    let used = files
        .iter()
        .flat_map(|facts| &facts.accesses)
        .filter(|access| access.name.key() > Key::Weak || access.effect != Effect::Name);
    for above in used.flat_map(|access| {
        access
            .name
            .ancestors_and_self()
            .filter(|above| *above != access.name.as_str())
    }) {
        resources
            .get_mut(above)
            .into_iter()
            .for_each(|parent| parent.holds_others = true);
    }

    // A directory that only holds other names is not itself contended.
    let only_holds_others = |Resource { name, uses, .. }: &Resource| {
        let is_content = |used: &Use| used.access.name != **name && used.access.effect.may_write();
        let is_a_parent =
            parents_of_keyed.contains(name) || uses.iter().any(|used| is_private_root(used.access));
        is_a_parent && !uses.iter().any(is_content)
    };
    resources
        .into_values()
        .filter(|resource| !only_holds_others(resource))
        .collect()
}

fn owners<'p>(accesses: impl Iterator<Item = &'p Access>) -> HashMap<&'p str, Owner<'p>> {
    let (mut owners, mut private_roots) = (HashMap::new(), HashSet::new());
    for access @ Access { name, effect, .. } in accesses.filter(|access| access.name.is_in_temp()) {
        private_roots.extend(is_private_root(access).then_some(name));
        if effect.may_write() || effect.takes_over() || *effect == Effect::Delete {
            let owner = owners.entry(name.as_str()).or_insert(Owner {
                name,
                is_only_made: true,
            });
            owner.is_only_made &=
                effect.takes_over() || matches!(effect, Effect::MakeDirectory | Effect::Use);
        }
    }
    owners.retain(|_, owner| !private_roots.contains(owner.name));
    owners
}

/// A directory that is set up as a private root is meant to hold many runs' names.
fn is_private_root(access: &Access) -> bool {
    access.effect == Effect::MakeDirectory && access.private_mode
}
