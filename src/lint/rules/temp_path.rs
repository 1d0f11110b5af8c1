//! `fixed-temp-path` and `weak-key`: a name in a temp directory that two runs can both arrive at.

use super::{Check, Fault, Model, Site, Trigger, cross_reference, scripts};
use crate::catalog::Catalog;
use crate::catalog::commands::{Effect, Private};
use crate::catalog::vocabulary::NAMES;
use crate::lint::index::{Resource, Use};
use crate::lint::name::{Key, Scope, temp};
use crate::text::words;

pub(super) const CHECK: Check = Check { triggers, faults };

pub fn triggers(_: &Catalog) -> Vec<Trigger> {
    vec![Trigger::on(&*temp::SPELLINGS)]
}

fn faults<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    model
        .resources
        .iter()
        .filter(|resource| is_contended(resource))
        .flat_map(|resource| in_each_file(model, resource))
        .collect()
}

/// An input that nothing produces is not shared state, and a lock is shared on purpose.
fn is_contended(resource: &Resource) -> bool {
    let is_pattern = resource.name.is_pattern();
    resource.scope == Scope::Temp
        && resource.name.key() < Key::PerRun
        && !resource.has(|effect| effect == Effect::Lock)
        && !(scripts::are_its_only_users(resource) && scripts::mean_to_share(resource))
        && resource.has(|effect| match effect {
            Effect::Delete | Effect::Consume => !is_pattern,
            _ => effect.may_write() && !(is_pattern && resource.name.key() == Key::Constant),
        })
}

fn in_each_file<'p>(model: &Model<'p>, resource: &Resource<'p>) -> Vec<Fault<'p>> {
    let acts_on_it = |uses: &&[Use]| uses.iter().any(|used| used.access.effect != Effect::Name);
    let mut faults: Vec<_> = resource
        .by_file()
        .filter(acts_on_it)
        .map(|uses| fault(resource, uses))
        .collect();
    for fault in &mut faults {
        fault
            .related
            .extend(where_its_folder_is_named(model, resource, fault.site.file));
    }
    cross_reference(&mut faults);
    faults
}

/// That is the place to mend, if the name is built on a variable.
fn where_its_folder_is_named(model: &Model, resource: &Resource, file: usize) -> Option<Site> {
    let mut above = resource
        .name
        .ancestors_and_self()
        .filter(|above| *above != resource.name.as_str());
    above.find_map(|above| {
        let folder = model
            .resources
            .binary_search_by_key(&above, |other| other.name.as_str())
            .ok()?;
        let uses = &model.resources[folder].uses;
        let first = uses.get(uses.partition_point(|used| used.file < file))?;
        (first.file == file && first.access.effect == Effect::Name && first.access.in_script)
            .then(|| first.into())
    })
}

fn fault<'p>(resource: &Resource<'p>, uses: &[Use]) -> Fault<'p> {
    if resource.name.key() != Key::Constant {
        let key = resource.name.holes().collect::<Vec<_>>().join(", ");
        let fault = Fault::of_uses("weak-key", resource.name, uses).detail(key);
        return if resource.name.key() == Key::Session {
            fault.variant("session")
        } else {
            fault
        };
    }
    let fault = Fault::of_uses("fixed-temp-path", resource.name, uses);
    let effect = fault.site.effect.unwrap_or(Effect::Name);
    if words::any_in(resource.name.file_name(), &NAMES.rendezvous) {
        fault.variant("rendezvous")
    } else if uses.iter().any(is_context_dump) {
        fault.variant("context")
    } else if effect.reads() {
        fault.variant("read")
    } else if effect == Effect::Delete {
        fault.variant("delete")
    } else {
        fault
    }
}

pub fn is_context_dump(used: &Use) -> bool {
    used.access.holds == Some(Private::Context)
        || used.access.effect.may_write()
            && words::any_in(used.access.name.file_name(), &NAMES.context)
}
