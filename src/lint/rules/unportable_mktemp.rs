//! `unportable-mktemp`: a template that GNU, macOS and BusyBox do not all make unique.

use std::cell::LazyCell;

use super::{Check, Fault, Model, Trigger};
use crate::catalog::Catalog;
use crate::lint::extract::{FileFacts, Invocation};
use crate::lint::name::{hole, spelling};
use crate::text::words::has_short_flag;

pub(super) const CHECK: Check = Check { triggers, faults };

fn triggers(_: &Catalog) -> Vec<Trigger> {
    vec![Trigger::command("mktemp", &[])]
}

fn faults<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let mut faults = Vec::new();
    for (file, facts) in model.files.iter().enumerate() {
        let is_for_macos = LazyCell::new(|| asks_for_macos(facts));
        let mut previous = None;
        for call in (facts.commands.iter()).filter(|command| command.program == "mktemp") {
            let first = previous.replace(call);
            let is_for_macos =
                || *is_for_macos || first.is_some_and(|first| falls_back(facts, first, call));
            faults.extend(fault(file, call, is_for_macos));
        }
    }
    faults
}

/// In `mktemp -d || mktemp -d -t name`, only an old macOS comes to the second call.
fn falls_back(facts: &FileFacts, first: &Invocation, second: &Invocation) -> bool {
    let between = facts.source.text.get(first.span.end..second.span.start);
    between
        .is_some_and(|between| between.trim_end().ends_with("||") && !between.contains(['\n', ';']))
}

/// Its author has tried it on the systems that it tells apart, and the others refuse a bad `-t` loudly.
fn asks_for_macos(facts: &FileFacts) -> bool {
    let is_named = |system| facts.source.text.contains(system);
    facts.language.is_script() && ["Darwin", "darwin*"].into_iter().any(is_named)
}

fn fault<'p>(
    file: usize,
    command: &Invocation,
    is_for_macos: impl Fn() -> bool,
) -> Option<Fault<'p>> {
    let fault = |resource, span| Fault::of_command("unportable-mktemp", resource, file, span);
    let arguments = || command.arguments.iter().map(|word| word.value.as_str());
    if arguments().any(|word| word == "--dry-run" || has_short_flag(word, 'u')) {
        return Some(fault("mktemp -u", command.span).variant("dry-run"));
    }
    // macOS adds a random ending of its own to what follows `-t`.
    let is_a_prefix = arguments().any(|word| has_short_flag(word, 't'));
    if is_a_prefix && is_for_macos() {
        return None;
    }
    let (template, before) = command.arguments.split_last()?;
    let is_flag_value = before.last().is_some_and(|flag| {
        flag.value == "--suffix" || flag.value.starts_with('-') && flag.value.ends_with('p')
    });
    let name = spelling::file_name(&template.value);
    if template.value.starts_with('-') || is_flag_value || name.ends_with("XXX") {
        None
    } else if name.contains("XXX") && is_a_prefix {
        Some(fault(&template.value, template.span).variant("prefix"))
    } else if name.contains("XXX") {
        Some(fault(&template.value, template.span))
    } else {
        // A name that ends in a variable may get its Xs from there.
        let ends_unknown = name == "..."
            || hole::all(name)
                .last()
                .is_some_and(|part| name.ends_with(part));
        let variant = if is_a_prefix { "bare-prefix" } else { "no-xs" };
        (!ends_unknown).then(|| fault(&template.value, template.span).variant(variant))
    }
}
