//! The rules that only match a command: all that they know is in their TOML.

use super::{Check, Fault, Model, Trigger};
use crate::catalog::Catalog;
use crate::catalog::pattern::Match;
use crate::catalog::rule::Rule;
use crate::lint::extract::Invocation;
use crate::lint::name::{Key, hole};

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
        for (rule, pattern) in
            matches(model.catalog).filter(|(_, pattern)| applies(pattern, command))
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

fn applies(pattern: &Match, command: &Invocation) -> bool {
    pattern.command.iter().any(|name| command.runs(name))
        && !(command.is_set_up && pattern.except_set_up)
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
        && let Some(named) = with.regex().captures(&line)?.name("name")
    {
        shared = Some(named.as_str()).filter(|named| is_constant(named))?;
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

/// A regex may cut `$(date +%s)` or `<the name>` short, so any opening counts as a variable.
fn is_constant(named: &str) -> bool {
    hole::all(named).is_empty()
        && !named.contains(['$', '<', '{', '[', '`', '…'])
        && !named.contains("...")
}
