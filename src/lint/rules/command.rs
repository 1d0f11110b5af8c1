//! The rules that only match a command: all that they know is in their TOML.

use std::collections::HashMap;

use super::{Fault, Model};
use crate::catalog::commands::program_name;
use crate::catalog::pattern::Match;
use crate::lint::access::Invocation;
use crate::lint::resource::{Key, name};

pub fn check<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let mut by_program: HashMap<_, Vec<_>> = HashMap::new();
    for rule in model.catalog.rules() {
        for pattern in &rule.matches {
            for command in &pattern.command {
                let mut words = command.split_whitespace();
                let program = program_name(words.next().unwrap_or_default());
                by_program.entry(program).or_default().push((rule, pattern, words));
            }
        }
    }
    let mut faults = Vec::new();
    for (file, command) in model.commands() {
        let is_set_up = model.files[file].steps[command.step].stance.set_up;
        for (rule, pattern, subcommand) in by_program.get(command.program.as_str()).into_iter().flatten() {
            let mut operands = command.operands();
            let applies = subcommand.clone().all(|word| operands.next() == Some(word))
                && !(is_set_up && pattern.except_set_up);
            if let Some(resource) = applies.then(|| resource(pattern, command)).flatten() {
                let fault =
                    Fault::of_command(&rule.id, &resource, file, command.span).detail(&command.program);
                faults.push(Fault { variant: pattern.variant.as_deref(), ..fault });
            }
        }
    }
    faults
}

/// What the command shares, if it matches.
fn resource(pattern: &Match, command: &Invocation) -> Option<String> {
    let line = command.line();
    if pattern
        .unless
        .as_ref()
        .is_some_and(|unless| unless.regex().is_match(&(command.exported.clone() + &line)))
    {
        return None;
    }
    let mut shared = line.as_str();
    if let Some(fed_by) = &pattern.fed_by {
        shared = fed_by.regex().find(&command.feeds)?.as_str().trim();
    }
    if let Some(with) = &pattern.with
        && let Some(named) = with.regex().captures(&line)?.name("name")
    {
        shared = Some(named.as_str()).filter(|named| is_constant(named))?;
    }
    pattern.resource.clone().or_else(|| (name::key(shared) <= Key::Weak).then(|| shared.to_owned()))
}

/// A regex may cut `$(date +%s)` or `<the name>` short, so any opening counts as a variable.
fn is_constant(named: &str) -> bool {
    name::key(named) == Key::Constant
        && !named.contains(['$', '<', '{', '[', '`', '…'])
        && !named.contains("...")
}
