//! The rules that only match a command: all that they know is in their TOML.

use super::{Check, Fault, Model, Trigger};
use crate::catalog::Catalog;
use crate::catalog::pattern::Match;
use crate::catalog::rule::Rule;
use crate::catalog::vocabulary::NAMES;
use crate::lint::extract::Invocation;
use crate::lint::name::{Key, hole};
use crate::text::words;

pub(super) const CHECK: Check = Check { triggers, faults };

fn matches(catalog: &Catalog) -> impl Iterator<Item = (&Rule, &Match)> {
    catalog
        .rules()
        .flat_map(|rule| rule.matches.iter().map(move |pattern| (rule, pattern)))
}

fn triggers(catalog: &Catalog) -> Vec<Trigger> {
    let mut triggers = Vec::new();
    for (rule, pattern) in matches(catalog) {
        let is_strict = rule.strict
            || pattern
                .variant
                .as_ref()
                .is_some_and(|name| rule.variants[name].strict);
        let trigger =
            |name: &String| Trigger::command(name, pattern.keyword.any_of()).strict(is_strict);
        triggers.extend(pattern.command.iter().map(trigger));
    }
    triggers
}

fn faults<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let mut faults = Vec::new();
    for (file, command) in model.commands() {
        let is_excepted =
            |pattern: &Match| pattern.except_set_up && model.genres[file].is_an_installer;
        for (rule, pattern) in matches(model.catalog)
            .filter(|(_, pattern)| applies(pattern, command) && !is_excepted(pattern))
        {
            let Some(resource) = resource(pattern, command) else {
                continue;
            };
            let fault =
                Fault::of_command(&rule.id, &resource, file, command.span).detail(&command.program);
            faults.push(Fault {
                variant: pattern.variant.as_deref(),
                ..fault
            });
        }
    }
    faults
}

/// What the command shares with all of the user's runs, if the rule is about it.
pub fn shared_by(rule: &Rule, command: &Invocation) -> Option<String> {
    let mut patterns = rule
        .matches
        .iter()
        .filter(|pattern| pattern.variant.is_none());
    patterns.find_map(|pattern| applies(pattern, command).then(|| resource(pattern, command))?)
}

fn applies(pattern: &Match, command: &Invocation) -> bool {
    pattern.command.iter().any(|name| command.runs(name))
        && !(command.is_set_up && pattern.except_set_up)
        && !(command.in_new_repository && pattern.except_new_repository)
}

/// What the command shares, if it matches.
fn resource(pattern: &Match, command: &Invocation) -> Option<String> {
    let line = command.line();
    let mut shared = line.as_str();
    if let Some(fed_by) = &pattern.fed_by {
        shared = fed_by
            .regex()
            .find(Some(&command.feeds).filter(|feeds| !feeds.is_empty())?)?
            .as_str()
            .trim();
    }
    if let Some(with) = &pattern.with
        && let Some(named) = with
            .regex()
            .captures(&without_spaces_in_holes(&line))?
            .name("name")
    {
        shared = Some(&line[named.range()]).filter(|named| is_shared(named))?;
    }
    if let Some(unless) = &pattern.unless
        && unless.regex().is_match(&(command.exported.clone() + &line))
    {
        return None;
    }
    pattern
        .resource
        .clone()
        .or_else(|| (hole::best_key(shared) <= Key::Weak).then(|| shared.to_owned()))
}

/// So that `\S+` takes all of `$(date +%s)` or `<the name>`.
fn without_spaces_in_holes(line: &str) -> String {
    let spaced = hole::all(line)
        .into_iter()
        .filter(|hole| hole.contains(' '));
    spaced.fold(line.to_owned(), |line, hole| {
        line.replace(hole, &hole.replace(' ', "_"))
    })
}

/// A variable may hold anything, so a name with one counts only if it has a constant part and says what varies.
fn is_shared(name: &str) -> bool {
    let name = name
        .trim_start_matches("$HOME")
        .trim_start_matches("${HOME}");
    let holes = hole::all(name);
    let constant = holes
        .iter()
        .fold(name.to_owned(), |rest, hole| rest.replace(hole, ""));
    let is_weak = |hole: &&str| {
        let label = name
            .split(hole)
            .next()
            .and_then(|before| words::of(before).last());
        let is_a_number = label.is_some_and(|label| words::any_in(label, &NAMES.numbered));
        hole::key(hole) == Key::Weak && (is_a_number || words::any_in(hole, &NAMES.weak_keys))
    };
    let is_cut_short =
        constant.contains(['$', '<', '{', '[', '`', '…']) || constant.contains("...");
    !is_cut_short
        && holes.iter().all(is_weak)
        && (holes.is_empty() || constant.contains(char::is_alphabetic))
}
