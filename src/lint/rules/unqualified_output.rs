//! `unqualified-output`: working data under a constant name in the home directory, above the
//! checkout, in a shared scratchpad, or in the checkout itself.

use std::collections::HashMap;

use super::{Check, Fault, Hit, Model, Site, Trigger, read_back};
use crate::catalog::Catalog;
use crate::catalog::commands::Effect;
use crate::catalog::cues::{self, Cue};
use crate::catalog::hosts::HOSTS;
use crate::catalog::programs::PURPOSES;
use crate::catalog::vocabulary::{ARGUMENTS, NAMES};
use crate::lint::extract::{HOME_CALLS, Language};
use crate::lint::index::{Resource, Use};
use crate::lint::name::{Key, Name, Scope, meaning};
use crate::lint::weigh::Confidence;
use crate::text::{self, words};

pub(super) const CHECK: Check = Check { triggers, faults };

const RULE: &str = "unqualified-output";
/// A file says where to work before it has used that word so often.
const MAX_WORKTREES: usize = 20;
const IN_THE_CHECKOUT: &str = "all agents in the checkout";

fn triggers(catalog: &Catalog) -> Vec<Trigger> {
    let mut triggers = vec![
        Trigger::on(["PLUGIN_DATA"]),
        Trigger::on(["scratchpad"])
            .when(|hit| hit.is_a_value() || hit.rest_of_line().contains('/')),
        Trigger::on(["~/", "$HOME", "${HOME}"]).when(may_lead_to_home_data),
        Trigger::on(HOME_CALLS),
        Trigger::on(["../"])
            .when(|hit| hit.is_a_value() || may_name(hit, may_be_beside_the_checkout)),
        Trigger::on(["=~\n", "=~;", "=..\n", "=..;"]).when(|hit| !hit.literal.ends_with(' ')),
        read_back::trigger(),
        Trigger::on(NAMES.scratch.iter().chain(&NAMES.messages))
            .when(|hit| hit.is_word() && (hit.is_a_value() || may_name(hit, is_working_data))),
    ];
    let (table, flags) = (
        catalog.commands(),
        ARGUMENTS.output_flags.iter().map(|word| format!("-{word}")),
    );
    let writers = table
        .with_effect(Effect::Overwrite)
        .filter_map(|name| name.split(' ').next_back());
    let writers: Vec<_> = writers
        .map(|word| format!("{word} "))
        .chain(flags)
        .chain([">".into()])
        .collect();
    // In the checkout, any name is working data if it is written and later deleted.
    let deleters = table
        .with_effect(Effect::Delete)
        .map(|name| Trigger::command(name, &[]));
    triggers.extend(deleters.map(|trigger| trigger.for_names(is_constant_in_checkout, &writers)));
    triggers.push(
        Trigger::on(&writers)
            .for_names(is_stray, &writers)
            .strict(true),
    );
    triggers
}

fn may_lead_to_home_data(hit: &Hit) -> bool {
    let is_hidden = hit.after.trim_start_matches('/').starts_with('.');
    let is_telling = || {
        words::any_in(
            hit.rest_of_line().split(' ').next().unwrap_or_default(),
            &NAMES.of_one_run,
        )
    };
    (!is_hidden || is_telling())
        && (hit.is_a_value() || may_name(hit, may_be_home_data) || may_name(hit, is_of_one_run))
}

/// With a plain file name in place of any variables, as those may be known.
fn may_name(hit: &Hit, test: fn(&Name) -> bool) -> bool {
    let with_values = |name: &Name| {
        let variables = name
            .holes()
            .filter(|hole| hole.starts_with('$') && !hole.contains(hit.literal));
        Name::parse(&variables.fold(name.to_string(), |text, hole| {
            text.replacen(hole, "a.txt", 1)
        }))
    };
    hit.name()
        .is_some_and(|name| test(&name) || name.key() > Key::Constant && test(&with_values(&name)))
}

fn faults<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let resources = model
        .resources
        .iter()
        .filter(|resource| is_constant(resource.name));
    let mut faults: Vec<_> = resources
        .flat_map(|resource| resource.by_file().filter_map(|uses| fault(resource, uses)))
        .filter(|fault| !model.genres[fault.site.file].is_an_installer)
        .collect();
    let mut isolations = HashMap::new();
    for fault in faults
        .iter_mut()
        .filter(|fault| fault.detail == IN_THE_CHECKOUT)
    {
        let Site { file, span, .. } = fault.site;
        let isolation = (isolations.entry(file))
            .or_insert_with(|| start_of_isolation(&model.files[file].source.text));
        // The run's subagents may still share it.
        if isolation.is_some_and(|at| at < span.start) {
            fault.confidence = Confidence::Low;
        }
    }
    faults
}

/// Where the text says that each run has a worktree to itself.
fn start_of_isolation(text: &str) -> Option<usize> {
    let says_so = |&at: &usize| {
        let line = &text[text::line_start(text, at)..at + "worktree".len()];
        let sentence = line.rsplit(". ").next().unwrap_or(line);
        let qualifies =
            |hit: &cues::Hit| matches!(hit.cue, Cue::Forbid | Cue::Reject | Cue::Condition);
        PURPOSES.own_worktree.are_in(sentence) && !cues::find(sentence).iter().any(qualifies)
    };
    words::occurrences(text, "worktree")
        .take(MAX_WORKTREES)
        .find(says_so)
}

fn fault<'p>(resource: &Resource<'p>, uses: &[Use]) -> Option<Fault<'p>> {
    let name = resource.name;
    let is_written = |used: &Use| used.access.effect == Effect::Overwrite && !used.access.is_set_up;
    let Some(written) = uses.iter().position(is_written) else {
        return is_composed_by_the_reader(resource, uses)
            .then(|| Fault::of_uses(RULE, name, uses).detail(IN_THE_CHECKOUT));
    };
    let later = |wanted: fn(Effect) -> bool| {
        uses[written..]
            .iter()
            .any(|used| wanted(used.access.effect))
    };
    let (is_read, is_deleted) = (
        later(Effect::reads),
        later(|effect| effect == Effect::Delete),
    );
    let shared_by = match resource.scope {
        Scope::Scratchpad => "all agents of the session",
        _ if uses[written].access.is_copy => return None,
        // What a sentence says to store in a plugin's log is added to it.
        Scope::Home
            if uses[written].access.in_prose
                && is_plugin_data(name)
                && name.as_str().ends_with(".log") =>
        {
            return None;
        }
        // Such as `.env`: a setting.
        Scope::Home if is_plugin_data(name) && name.file_name().rfind('.') == Some(0) => {
            return None;
        }
        // A script that writes settings is an installer, and one that writes a plugin's data keeps state.
        Scope::Home
            if uses[written].access.in_script
                && !is_of_one_run(name)
                && (name.is_setting() || is_plugin_data(name)) =>
        {
            return None;
        }
        // A daemon's pid file, or a program.
        Scope::Home if uses[written].access.in_script && name.is_a_rendezvous() => return None,
        Scope::Home if Language::ends_like_a_script(name.as_str()) && !is_working_data(name) => {
            return None;
        }
        Scope::Home if is_working_data(name) || is_of_one_run(name) => "all of the user's runs",
        Scope::Home
            if may_be_home_data(name) && (is_loose(name) || is_read || is_plugin_data(name)) =>
        {
            "all of the user's runs"
        }
        Scope::AboveCheckout if name.is_scratch() || is_loose(name) && !is_a_document(name) => {
            "all sibling worktrees"
        }
        // What a script keeps in a folder of its own, and removes when it is done, is its state.
        Scope::Checkout
            if uses[written].access.in_script && name.is_nested() && !name.is_scratch() =>
        {
            return None;
        }
        // `echo "" > loop.log` only empties what another program keeps.
        Scope::Checkout
            if uses[written].access.is_plain
                && name.as_str().ends_with(".log")
                && !name.is_scratch()
                && !later(|effect| matches!(effect, Effect::Append | Effect::Delete)) =>
        {
            return None;
        }
        Scope::Checkout
            if is_deleted
                || is_working_data(name) && is_read
                || read_back::is_taken_up(name, uses) =>
        {
            IN_THE_CHECKOUT
        }
        Scope::Checkout if is_stray(name) => {
            return Some(Fault::of_uses(RULE, name, uses).variant("unread"));
        }
        _ => return None,
    };
    Some(Fault::of_uses(RULE, name, uses).detail(shared_by))
}

/// `--body-file pr-body.md` needs no step that writes it.
fn is_composed_by_the_reader(resource: &Resource, uses: &[Use]) -> bool {
    let (name, path) = (resource.name, resource.name.as_str());
    let is_handed_over =
        |used: &Use| used.access.effect == Effect::Consume && !used.access.in_script;
    // `body.md` may only say what the flag takes, and what lies in a folder may be the project's own.
    let is_a_draft = name.is_scratch() && path == name.file_name() && path.contains(['-', '_']);
    resource.scope == Scope::Checkout
        && (is_a_draft || is_in_a_scratch_folder(name))
        && (path.ends_with(".md") || path.ends_with(".txt"))
        && !path.contains("template")
        && uses.iter().any(is_handed_over)
}

fn is_working_data(name: &Name) -> bool {
    let is_a_fixture = || {
        name.as_str()
            .split('/')
            .any(|folder| HOSTS.fixture_folders.contains(folder))
    };
    name.is_scratch() && !is_a_fixture() || is_in_a_scratch_folder(name)
}

fn is_in_a_scratch_folder(name: &Name) -> bool {
    let is_for_scratch = |folder: &str| {
        NAMES
            .scratch
            .iter()
            .any(|word| word == folder.trim_start_matches('.'))
    };
    name.as_str().rsplit('/').skip(1).any(is_for_scratch) && !meaning::is_an_instance(name.as_str())
}

fn is_constant(name: &Name) -> bool {
    name.key() == Key::Constant && !name.is_pattern()
}

fn is_constant_in_checkout(name: &Name) -> bool {
    name.scope() == Some(Scope::Checkout) && is_constant(name)
}

fn may_be_home_data(name: &Name) -> bool {
    name.scope() == Some(Scope::Home) && is_constant(name) && !name.is_setting()
}

fn may_be_beside_the_checkout(name: &Name) -> bool {
    name.scope() == Some(Scope::AboveCheckout) && is_loose(name)
}

/// A file directly in `~` or `..`.
fn is_loose(name: &Name) -> bool {
    name.as_str().matches('/').count() == 1
        && name.file_name().contains('.')
        && !is_plugin_data(name)
}

/// A file at the top of the checkout that is not one of the project's own.
fn is_stray(name: &Name) -> bool {
    let text = name.as_str().to_ascii_lowercase();
    let is_a_deliverable = || NAMES.deliverables.iter().any(|own| text.starts_with(own));
    let is_a_file_name = text
        .rsplit_once('.')
        .is_some_and(|(_, ending)| ending.starts_with(char::is_alphabetic))
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "._-+".contains(c));
    is_constant_in_checkout(name) && is_a_file_name && !is_a_deliverable()
}

/// From a folder of the project, `../NOTES.md` is the project's own.
fn is_a_document(name: &Name) -> bool {
    name.file_name().ends_with(".md") && name.file_name().starts_with(char::is_uppercase)
}

fn is_of_one_run(name: &Name) -> bool {
    let is_a_prompt = || {
        name.as_str()
            .split('/')
            .any(|folder| HOSTS.plugin_folders.contains(folder))
    };
    name.file_name().contains('.')
        && words::any_in(name.file_name(), &NAMES.of_one_run)
        && !is_a_prompt()
}

fn is_plugin_data(name: &Name) -> bool {
    name.scope() == Some(Scope::Home) && !name.as_str().starts_with('~')
}
