//! Whether the facts of a file could give a finding in a default run.

use std::collections::HashSet;

use crate::catalog::Catalog;
use crate::catalog::commands::{Effect, program_name};
use crate::catalog::pattern::Match;
use crate::lint::access::{Access, Facts, Invocation, path};

/// Also drops the commands that no rule looks at.
pub fn could_report(facts: &mut Facts, catalog: &Catalog) -> bool {
    facts.commands.retain(|command| is_watched(command, catalog));
    facts.commands.shrink_to_fit();
    facts.accesses.shrink_to_fit();
    let deleted: HashSet<_> = facts
        .accesses
        .iter()
        .filter(|access| access.effect == Effect::Delete)
        .map(|access| &access.path)
        .collect();
    let matters = |Access { path: name, effect, .. }: &Access| match effect {
        Effect::Name => false,
        _ if path::temp_root(name).is_some() || path::is_lock(name) => true,
        Effect::Overwrite => {
            let is_outside = name.starts_with('~') && !path::is_setting(name) || name.starts_with("../");
            is_outside
                || path::is_scratch(name)
                || name.to_ascii_lowercase().contains("scratchpad")
                || deleted.contains(name)
        }
        effect => *effect == Effect::PickNewest,
    };
    !(facts.commands.is_empty() && facts.carried.is_empty() && facts.derivations.is_empty())
        || facts.accesses.iter().any(matters)
}

fn is_watched(command: &Invocation, catalog: &Catalog) -> bool {
    let is_named = |name: &String| {
        let (mut words, mut operands) = (name.split_whitespace(), command.operands());
        words.next().map(program_name) == Some(&command.program)
            && words.all(|word| operands.next() == Some(word))
    };
    let could_match = |found: &Match| {
        let has_keyword = found
            .keyword
            .as_ref()
            .is_none_or(|keyword| command.line().contains(keyword) || command.feeds.contains(keyword));
        has_keyword && (found.fed_by.is_none() || !command.feeds.is_empty())
    };
    match command.program.as_str() {
        "mktemp" | "chmod" | "umask" => true,
        "mkdir" if command.arguments.iter().any(|word| word.value == "-m") => true,
        _ => catalog
            .rules()
            .filter(|rule| !rule.strict)
            .flat_map(|rule| &rule.matches)
            .any(|found| found.command.iter().any(is_named) && could_match(found)),
    }
}
