//! Where the guard has to be more exact than a finding does: what a copy into a folder is called, that a move takes
//! its source away, and how far a delete reaches.

use std::path::Path;

use super::{Step, Surroundings};
use crate::catalog::commands::Effect;
use crate::lint::extract::{FileFacts, Invocation, Word};
use crate::lint::name::{Name, spelling};

pub(super) fn steps(facts: &FileFacts, surroundings: &Surroundings) -> Vec<Step> {
    let made: Vec<_> = (facts.accesses.iter())
        .filter(|access| access.effect == Effect::MakeDirectory)
        .map(|access| &access.name)
        .collect();
    let is_a_folder = |name: &Name| {
        made.contains(&name) || surroundings.path(name).as_deref().is_some_and(Path::is_dir)
    };

    let (mut steps, mut spoken_for) = (Vec::new(), Vec::new());
    for command in &facts.commands {
        if let Some(own) = of_program(command, &is_a_folder) {
            steps.extend(own);
            spoken_for.extend(command.arguments.iter().map(|word| word.span));
        }
    }
    // A word can hold a command of its own, as in `rm "$(cat /tmp/list)"`, which only reads.
    let is_spoken_for = |at: usize| spoken_for.iter().any(|span| span.contains(at));
    let others = (facts.accesses.iter())
        .filter(|access| access.effect.reads() || !is_spoken_for(access.span.start));
    steps.extend(others.map(|access| Step {
        name: access.name.clone(),
        effect: access.effect,
        is_deep: access.effect == Effect::Delete,
        at: access.span.start,
    }));
    // What a program puts in a folder is not known.
    steps.retain(|step| {
        !matches!(step.effect, Effect::Overwrite | Effect::Edit) || !is_a_folder(&step.name)
    });
    steps.sort_by_key(|step| step.at);
    steps
}

/// All that the command changes by its words, if it is one of these programs.
fn of_program(command: &Invocation, is_a_folder: &dyn Fn(&Name) -> bool) -> Option<Vec<Step>> {
    let operands: Vec<_> = command
        .arguments
        .iter()
        .filter(|word| word.is_operand)
        .collect();
    let has = |letters: &str, long: &str| has_flag(command, letters, long);
    let each = |words: &[&Word], effect, is_deep| {
        // In a loop or under a test, a pattern may stand for only some of its files.
        let is_sure = |word: &&&Word| !command.is_conditional || !spelling::is_pattern(&word.value);
        let step = |word: &&Word| Step {
            name: command.locate(&word.value),
            effect,
            is_deep,
            at: word.span.start,
        };
        words.iter().filter(is_sure).map(step).collect::<Vec<_>>()
    };
    let is_here = !has("C", "--git-dir");
    Some(match (&*command.program, &operands[..]) {
        ("rmdir", _) => Vec::new(),
        ("rm" | "unlink", files) => each(files, Effect::Delete, has("rR", "--recursive")),
        ("cp" | "mv" | "ln", _) if has("n", "--no-clobber") => Vec::new(),
        ("ln", _) if !has("f", "--force") => Vec::new(),
        (program @ ("cp" | "mv" | "install"), [sources @ .., target])
            if !has("td", "--target-directory") =>
        {
            let moved = if program == "mv" { sources } else { &[] };
            let mut steps = each(moved, Effect::Delete, true);
            steps.extend(copies(command, sources, target, is_a_folder));
            steps
        }
        ("find", _) => swept(command).into_iter().collect(),
        ("sed" | "gsed" | "perl", files) if has("i", "--in-place") => {
            let script = usize::from(!has("ef", "--expression"));
            let files = files
                .iter()
                .copied()
                .filter(|word| !word.value.is_empty())
                .skip(script);
            each(&files.collect::<Vec<_>>(), Effect::Edit, false)
        }
        ("git", [verb, files @ ..]) if is_here => match &*verb.value {
            "rm" if !has("n", "--cached") => each(files, Effect::Delete, has("r", "")),
            "mv" => each(files.split_last()?.1, Effect::Delete, true),
            "restore" if !has("S", "--staged") => each(files, Effect::Edit, false),
            "checkout" if has("", "--") => each(files, Effect::Edit, false),
            _ => return None,
        },
        _ => return None,
    })
}

fn has_flag(command: &Invocation, letters: &str, long: &str) -> bool {
    let mut flags = command.arguments.iter().filter(|word| !word.is_operand);
    flags.any(|word| match word.value.strip_prefix('-') {
        Some(rest) if rest.starts_with('-') => word.value.split('=').next() == Some(long),
        Some(cluster) => (cluster.chars().take_while(char::is_ascii_alphanumeric))
            .any(|letter| letters.contains(letter)),
        None => false,
    })
}

fn copies(
    command: &Invocation,
    sources: &[&Word],
    target: &Word,
    is_a_folder: &dyn Fn(&Name) -> bool,
) -> Vec<Step> {
    let place = command.locate(&target.value);
    let names = if sources.len() > 1 || target.value.ends_with('/') || is_a_folder(&place) {
        let named = sources
            .iter()
            .map(|source| spelling::file_name(source.value.trim_end_matches('/')));
        let single = named.filter(|name| !spelling::is_pattern(name));
        single
            .map(|name| Name::parse(&format!("{place}/{name}")))
            .collect()
    } else {
        vec![place]
    };
    let step = |name| Step {
        name,
        effect: Effect::Overwrite,
        is_deep: false,
        at: target.span.start,
    };
    names.into_iter().map(step).collect()
}

/// What `find` deletes at the top of its folder, if it chooses by name alone.
fn swept(command: &Invocation) -> Option<Step> {
    let words: Vec<_> = command
        .arguments
        .iter()
        .map(|word| word.value.as_str())
        .collect();
    let (folder, mut rest) = words.split_first()?;
    let mut pattern = "*";
    loop {
        rest = match rest {
            ["-name", name, rest @ ..] if pattern == "*" => {
                pattern = name;
                rest
            }
            ["-type", "f", rest @ ..] | ["-maxdepth" | "-mindepth", "1", rest @ ..] => rest,
            ["-delete"] | ["-exec", "rm", ..] => break,
            _ => return None,
        };
    }
    Some(Step {
        name: command.locate(&format!("{folder}/{pattern}")),
        effect: Effect::Delete,
        is_deep: pattern == "*" && !words.contains(&"-maxdepth"),
        at: command.span.start,
    })
}
