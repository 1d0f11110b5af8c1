//! What scripts share on purpose. Their authors had a whole language to hand, so less is taken for a mistake.

use std::collections::HashSet;

use crate::catalog::commands::Effect;
use crate::catalog::vocabulary::NAMES;
use crate::lint::extract::Access;
use crate::lint::index::{Resource, Use};
use crate::lint::name::{Key, meaning};
use crate::text::words;

pub fn mean_to_share(resource: &Resource) -> bool {
    if !resource.uses.iter().all(|used| used.access.in_script) {
        return false;
    }
    only_writes_harmlessly(resource)
        || is_a_log_of_records(resource)
        || resource.uses.iter().all(is_a_meeting_point)
        || is_well_keyed(resource)
        || is_a_marker_or_cache(resource)
        || is_any_entry(resource)
}

/// One script only tests whether it is there.
pub fn only_look_for(uses: &[Use]) -> bool {
    let looks = |access: &Access| matches!(access.effect, Effect::Name | Effect::Probe);
    uses.iter()
        .all(|used| used.access.in_script && looks(used.access))
}

/// In `join(tmpdir, entry)`, the caller or a listing has chosen all of the name.
fn is_any_entry(resource: &Resource) -> bool {
    resource.name.below_root().starts_with('{') && resource.name.is_all_a_hole()
}

/// Making a directory harms nobody, unless some run also removes it.
fn only_writes_harmlessly(resource: &Resource) -> bool {
    let accesses = || resource.uses.iter().map(|used| used.access);
    let deleted: HashSet<_> = accesses()
        .filter(|access| access.effect == Effect::Delete)
        .map(|access| &access.name)
        .collect();
    let holds_others = accesses().any(|access| access.name != *resource.name);
    let is_only_a_parent = |access: &Access| {
        let is_handed_over =
            access.effect == Effect::Use && access.name == *resource.name && holds_others;
        let stays = access.name.key() == Key::Constant && !deleted.contains(&access.name);
        (access.effect == Effect::MakeDirectory || is_handed_over) && stays
    };
    let is_added_to = resource.has(|effect| effect == Effect::Append);
    let mut writes = resource
        .uses
        .iter()
        .filter(|used| used.access.effect.may_write())
        .peekable();
    writes.peek().is_some()
        && writes.all(|used| is_harmless(used, is_added_to) || is_only_a_parent(used.access))
}

/// A log that is only added to, or what belongs to a daemon.
fn is_harmless(used: &Use, is_added_to: bool) -> bool {
    let is_a_log = words::any_in(used.access.name.below_root(), &NAMES.logs);
    let replaces_nothing = matches!(
        used.access.effect,
        Effect::Append | Effect::Use | Effect::Create
    );
    is_a_meeting_point(used)
        || is_a_log && (is_added_to && replaces_nothing || used.access.is_of_a_daemon)
}

/// What is read back is a run's results.
fn is_a_log_of_records(resource: &Resource) -> bool {
    let only_adds = |used: &Use| matches!(used.access.effect, Effect::Append | Effect::Name);
    resource.name.as_str().ends_with(".jsonl") && resource.uses.iter().all(only_adds)
}

fn is_a_meeting_point(used: &Use) -> bool {
    used.access.name.is_a_rendezvous()
}

/// A cache or a marker may be keyed by all that it depends on.
fn is_well_keyed(resource: &Resource) -> bool {
    let is_opaque = |hole: &str| {
        let is_the_user = hole.starts_with("$(id ");
        (words::any_in(&words::split_humps(hole), &NAMES.opaque_keys) || is_from_the_caller(hole))
            && !hole.contains(":-")
            && !is_the_user
    };
    let is_its_own_process =
        |hole: &str| hole.contains("$$") || hole.to_ascii_lowercase().contains("pid");
    match resource.name.key() {
        Key::Weak => resource
            .name
            .holes()
            .any(|hole| is_opaque(hole) || meaning::is_digest(hole)),
        Key::Session => resource.name.holes().any(is_its_own_process),
        Key::Constant | Key::PerRun => false,
    }
}

/// `$1` or `argv[2]`: the caller chooses it.
fn is_from_the_caller(hole: &str) -> bool {
    let is_positional = |rest: &str| rest.trim_start_matches('{').starts_with(char::is_numeric);
    hole.split('$').skip(1).any(is_positional)
        || hole.contains(char::is_numeric) && words::any_in(hole, &NAMES.options)
}

/// Its author chose the key. With a fallback for a session's id, though, it is not the key that was meant.
fn is_a_marker_or_cache(resource: &Resource) -> bool {
    let name = resource.name;
    let is_only_touched = resource.has(|effect| effect == Effect::Create)
        && !resource.has(|effect| {
            effect.may_write() && !matches!(effect, Effect::Create | Effect::MakeDirectory)
        });
    let is_called_a_cache =
        name.as_str().contains("cache") || resource.uses.iter().any(|used| used.access.is_a_cache);
    let is_a_cache = is_called_a_cache && !name.is_secret();
    let falls_back = name
        .holes()
        .any(|hole| hole.contains(":-") && !hole.contains("USER"));
    let is_a_marker = is_only_touched && resource.has(|effect| effect == Effect::Probe);
    let is_consulted = resource.has(|effect| matches!(effect, Effect::Probe | Effect::Read));
    name.key() == Key::Weak && !falls_back && (is_a_marker || is_a_cache && is_consulted)
}
