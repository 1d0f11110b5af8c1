//! The map of a project's shared mutable state: each resource, and which files do what to it.

use std::collections::{BTreeMap, BTreeSet};

use super::finding::{Finding, Site};
use super::index::{self, Index};
use super::name::{Key, Scope};
use crate::catalog::commands::Effect;
use crate::catalog::rule::Reach;

pub struct Shared<'p> {
    pub name: &'p str,
    pub reach: Reach,
    pub is_constant: bool,
    /// The first site of each role in each file.
    pub users: BTreeMap<(Role, usize), Site>,
    /// The rules that report it.
    pub rules: BTreeSet<&'p str>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Writes,
    Reads,
    Deletes,
}

impl Shared<'_> {
    pub fn sites(&self, role: Role) -> impl Iterator<Item = Site> {
        self.users
            .range((role, 0)..=(role, usize::MAX))
            .map(|(_, site)| *site)
    }

    pub fn has_several_writers(&self) -> bool {
        self.sites(Role::Writes).nth(1).is_some()
    }

    /// Some file reads what only other files write.
    pub fn is_hand_off(&self) -> bool {
        let only_reads = |site: Site| !self.users.contains_key(&(Role::Writes, site.file));
        self.sites(Role::Writes).next().is_some() && self.sites(Role::Reads).any(only_reads)
    }

    fn add(&mut self, site: Site) {
        let role = match site.effect {
            Some(Effect::Name) => return,
            Some(Effect::Delete) => Role::Deletes,
            Some(effect) if effect.reads() => Role::Reads,
            _ => Role::Writes,
        };
        self.users.entry((role, site.file)).or_insert(site);
    }
}

/// What the selected files touch, the most widely shared first.
pub fn map<'p>(index: &'p Index, findings: &'p [Finding]) -> Vec<Shared<'p>> {
    let new = |name, reach, is_constant| Shared {
        name,
        reach,
        is_constant,
        users: BTreeMap::new(),
        rules: BTreeSet::new(),
    };
    let mut map = BTreeMap::new();
    for resource in index::join(&index.facts())
        .iter()
        .filter(|resource| resource.name.key() < Key::PerRun)
    {
        let shared = map.entry(resource.name.as_str()).or_insert(new(
            resource.name.as_str(),
            reach(resource.scope),
            resource.name.key() == Key::Constant,
        ));
        resource
            .uses
            .iter()
            .for_each(|used| shared.add(used.into()));
    }
    for finding in findings {
        // What a command shares has no path, so only its rule knows of it.
        if finding.site.effect.is_none() && !finding.rule.matches.is_empty() {
            map.entry(&finding.resource)
                .or_insert(new(&finding.resource, finding.rule.scope, true))
                .add(finding.site);
        }
        if let Some(shared) = map.get_mut(finding.resource.as_str()) {
            shared.rules.insert(&finding.rule.id);
        }
    }
    let matters = |shared: &Shared| {
        let is_changed = shared.users.keys().any(|(role, _)| *role != Role::Reads);
        // Most files of the checkout are simply the project's own.
        let is_state = is_changed && (shared.reach != Reach::Checkout || shared.is_hand_off());
        (is_state || !shared.rules.is_empty())
            && shared
                .users
                .keys()
                .any(|&(_, file)| index.files[file].selected)
    };
    let mut map: Vec<_> = map.into_values().filter(matters).collect();
    map.sort_by_key(|shared| shared.reach);
    map
}

fn reach(scope: Scope) -> Reach {
    match scope {
        Scope::Temp => Reach::Machine,
        Scope::Home => Reach::User,
        Scope::AboveCheckout => Reach::Repository,
        Scope::Scratchpad => Reach::Session,
        Scope::Checkout => Reach::Checkout,
    }
}
