//! `unportable-mktemp`: a template that GNU, macOS and BusyBox do not all make unique.

use super::{Check, Fault, Model, Trigger};
use crate::catalog::Catalog;
use crate::lint::extract::Invocation;
use crate::lint::name::{hole, spelling};

pub(super) const CHECK: Check = Check { triggers, faults };

fn triggers(_: &Catalog) -> Vec<Trigger> {
    vec![Trigger::command("mktemp", &[])]
}

fn faults<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let calls = model
        .commands()
        .filter(|(_, command)| command.program == "mktemp");
    calls
        .filter_map(|(file, command)| fault(file, command))
        .collect()
}

fn fault<'p>(file: usize, command: &Invocation) -> Option<Fault<'p>> {
    let fault = |resource, span| Fault::of_command("unportable-mktemp", resource, file, span);
    let is_dry_run = |flag: &str| {
        flag == "--dry-run"
            || flag.starts_with('-') && !flag.starts_with("--") && flag.contains('u')
    };
    if command
        .arguments
        .iter()
        .any(|argument| is_dry_run(&argument.value))
    {
        return Some(fault("mktemp -u", command.span).variant("dry-run"));
    }
    let (template, before) = command.arguments.split_last()?;
    let is_flag_value = before.last().is_some_and(|flag| {
        flag.value == "--suffix" || flag.value.starts_with('-') && flag.value.ends_with('p')
    });
    let name = spelling::file_name(&template.value);
    if template.value.starts_with('-') || is_flag_value || name.ends_with("XXX") {
        None
    } else if name.contains("XXX") {
        Some(fault(&template.value, template.span))
    } else {
        // A name that ends in a variable may get its Xs from there.
        let ends_unknown = name == "..."
            || hole::all(name)
                .last()
                .is_some_and(|part| name.ends_with(part));
        (!ends_unknown).then(|| fault(&template.value, template.span).variant("no-xs"))
    }
}
