//! All the paths of a block move into one directory, which the block makes.

use std::ops::Range;

use super::leftovers::is_wanted_afterwards;
use super::naming::{Naming, Topic};
use super::printing::{constant_name, echo, print_the_carrier};
use super::scene::{Path, Scene, Touch};
use super::{Change, cleanup};
use crate::catalog::commands::Effect;
use crate::catalog::programs::PROGRAMS;
use crate::lint::fix::block::conduct;
use crate::lint::fix::{Edit, Risk, quoted, require};
use crate::lint::name::spelling;
use crate::lint::syntax::shell::order::{Command, Joint};
use crate::lint::syntax::shell::shape::Quoting;
use crate::text::words;

/// Where and how the directory comes to be.
struct Directory {
    variable: String,
    /// What the new lines take the place of, which may be nothing.
    replaces: Range<usize>,
    /// The block's one path is a directory, and this takes its place.
    is_the_path: bool,
    /// The block has the variable already, and its uses lack a guard.
    is_the_carrier: bool,
    is_in_a_list: bool,
}

pub fn change(scene: &Scene, naming: &Naming) -> Result<Change, Risk> {
    let topic = Topic::of_paths(scene);
    // A program may heed `BUILD_DIR`, if that happens to be exported.
    let variable = naming.variable(scene, &topic, ["dir", "TMP"]);
    let directory = match in_place_of_the_path(scene, &variable) {
        Some(directory) => directory,
        None => above_the_paths(scene, variable)?,
    };
    let guarded = format!("${{{}:?}}", directory.variable);
    let mut change = if directory.is_the_path {
        Change::default()
    } else {
        cleanup::change(scene, &guarded)
    };
    let wanted: Vec<_> = (scene.paths.iter())
        .filter(|path| is_wanted_afterwards(scene, path))
        .collect();
    (change.directories, change.prints_its_place) = (1, !wanted.is_empty());
    let printed = print_the_carrier(scene, &wanted).filter(|_| !directory.is_the_path);
    let to_print = if printed.is_some() { &[][..] } else { &wanted };
    let making = naming.directory(&topic);
    change
        .edits
        .push(preamble(scene, &directory, &making, to_print));
    change.edits.extend(printed);
    change.programs.push("mktemp");

    let allusions = scene.mentions().flat_map(|(_, mention)| &mention.allusions);
    let allusions = allusions.filter(|allusion| !allusion.is_general);
    change
        .edits
        .extend(allusions.map(|allusion| allusion.edit(&format!("${}", directory.variable))));

    let replaced: Vec<_> = change.edits.iter().map(|edit| edit.span).collect();
    for (range, mention) in scene.mentions() {
        if replaced
            .iter()
            .any(|span| span.contains(mention.span.start))
        {
            continue;
        }
        let below = mention.below(scene.page);
        let below = if directory.is_the_path {
            below_the_top(&below)
        } else {
            &below
        };
        let text = match scene.block.shape.quoting(range.start) {
            Quoting::Bare => quoted(&guarded, below, "\""),
            Quoting::Expanding => format!("{guarded}{below}"),
            Quoting::Comment => format!("${}{below}", directory.variable),
            // With a fallback, neither a printed path nor a removed one need be the new one.
            Quoting::Literal
                if is_a_fallback(scene, range.start) && wanted.is_empty() && !cleans_up(scene) =>
            {
                format!("{guarded}{below}")
            }
            Quoting::Literal => return Err(Risk::NotExpanded),
        };
        change.edits.push(Edit {
            span: mention.span,
            text,
        });
    }
    Ok(change)
}

/// `"${OUT:-/tmp/a}"`.
fn is_a_fallback(scene: &Scene, at: usize) -> bool {
    let before = scene.block.code[..at].strip_suffix(":-");
    let opening = before.and_then(|before| {
        before
            .trim_end_matches(words::is_identifier_char)
            .strip_suffix("${")
    });
    opening.is_some_and(|opening| scene.block.shape.quoting(opening.len()) == Quoting::Expanding)
}

fn cleans_up(scene: &Scene) -> bool {
    (scene.paths.iter()).any(|path| cleanup::is_removed(scene, path))
}

fn below_the_top(below: &str) -> &str {
    let top = spelling::components(&below[1..]).next().unwrap_or_default();
    &below[1 + top.len()..]
}

fn above_the_paths(scene: &Scene, variable: String) -> Result<Directory, Risk> {
    let mentions = scene.mentions().map(|(range, _)| range.start);
    let in_code = mentions.filter(|at| scene.block.shape.quoting(*at) != Quoting::Comment);
    let first = in_code.min().ok_or(Risk::NotPlain)?;
    let last = scene
        .mentions()
        .map(|(range, _)| range.start)
        .chain(scene.touches().map(|touch| touch.at))
        .max();
    // A clean-up may need the variable after the branch.
    let is_free = conduct::ignores_statuses(&scene.block) && !cleans_up(scene);
    let in_branch = scene
        .block
        .shape
        .line_in_branch(&(first..last.unwrap_or(first)))
        .filter(|_| is_free);
    let line = in_branch.map_or_else(|| conduct::place_for_a_line(&scene.block, first), Ok)?;
    require(
        scene
            .block
            .commands
            .iter()
            .any(|command| command.range.start >= line),
        Risk::NotPlain,
    )?;
    Ok(Directory {
        variable,
        replaces: line..line,
        is_the_path: false,
        is_the_carrier: false,
        is_in_a_list: false,
    })
}

/// The commands that name the directory, empty it and make it give way to `mktemp`.
fn in_place_of_the_path(scene: &Scene, variable: &str) -> Option<Directory> {
    let (block, [path]) = (&scene.block, &scene.paths[..]) else {
        return None;
    };
    let made = path
        .uses()
        .find(|touch| touch.access.effect != Effect::Delete)?;
    let is_constant = |touch: &Touch| touch.access.name.top() == made.access.name.top();
    let is_one_directory = made.access.name.is_in_temp()
        && !made.access.name.is_pattern()
        && scene
            .command(made)
            .is_some_and(|command| !command.in_loop && !command.in_function)
        && path.touches.iter().all(is_constant)
        && path.group.families.len() == 1
        && !path.touches.iter().any(|touch| {
            is_mounted(scene, touch)
                || is_taken_whole(scene, touch)
                || is_handed_over_by_name(touch)
        })
        && (scene.makes_a_directory(made)
            || path
                .touches
                .iter()
                .all(|touch| touch.access.name.is_nested())
                && !path.group.is_a_series());
    if !is_one_directory {
        return None;
    }

    let set_up = set_up(scene, path);
    let end = set_up.last().map_or(0, |last| last.range.end);
    let undoes_it = |touch: &Touch| {
        let insists = scene.program(touch) == "mkdir"
            && !block
                .text(&scene.command(touch).expect("it has a program").range)
                .contains(" -p");
        !touch.access.name.is_nested() && (touch.access.effect == Effect::Delete || insists)
    };
    if path
        .uses()
        .find(|touch| touch.at > end)
        .is_none_or(undoes_it)
    {
        return None;
    }
    let Some((first, last)) = set_up.first().zip(set_up.last()) else {
        let directory = above_the_paths(scene, variable.to_owned()).ok()?;
        return Some(Directory {
            is_the_path: true,
            ..directory
        });
    };
    let carrier = first
        .assignments
        .first()
        .map(|assignment| words::leading_identifier(block.text(assignment)));
    conduct::is_unobserved(block, first.range.start).then(|| Directory {
        variable: carrier.unwrap_or(variable).to_owned(),
        replaces: first.range.start..end,
        is_the_path: true,
        is_the_carrier: carrier.is_some(),
        is_in_a_list: last.after == Joint::And,
    })
}

/// A copy or an archive of it would have the name and the mode that `mktemp` gave it.
fn is_taken_whole(scene: &Scene, touch: &Touch) -> bool {
    let is_a_source = !touch.access.effect.writes() || scene.program(touch) == "mv";
    let ends_in_a_slash = scene.page.text(touch.access.span).ends_with('/');
    PROGRAMS.carrying.contains(&scene.program(touch))
        && is_a_source
        && !touch.access.name.is_nested()
        && !ends_in_a_slash
}

/// It is named for what it holds, and the program that is given it may go by that name.
fn is_handed_over_by_name(Touch { access, .. }: &Touch) -> bool {
    access.name.is_all_a_hole() && matches!(access.effect, Effect::Use | Effect::Read)
}

/// A container may run as another user, who could not enter the private directory itself.
fn is_mounted(scene: &Scene, touch: &Touch) -> bool {
    let mounts = |word: &String| {
        word.contains("source=")
            || word.contains("src=")
            || word.contains(":/") && !word.contains("://")
    };
    scene.arguments(touch).iter().any(mounts)
}

/// The first commands that touch the path, so long as each is only about the path itself and follows the last.
fn set_up<'s>(scene: &'s Scene, path: &Path) -> Vec<&'s Command> {
    let block = &scene.block;
    let mut commands: Vec<&Command> = Vec::new();
    for touch in &path.touches {
        let Some(command) = scene.command(touch) else {
            break;
        };
        let operands = block
            .arguments(command)
            .into_iter()
            .filter(|word| !word.starts_with('-'));
        let is_only_that = match (&command.assignments[..], scene.program(touch).as_str()) {
            ([assignment], "") => commands.is_empty() && !block.text(assignment).contains('$'),
            ([], "rm" | "mkdir") => operands.count() == 1 && command.redirects.is_empty(),
            _ => false,
        };
        let follows = match commands.last() {
            Some(last) => block.code[last.range.end..command.range.start]
                .trim_matches([' ', '\n', '&', ';'])
                .is_empty(),
            None => command.before == Joint::Sequence,
        };
        let goes_on = matches!(command.after, Joint::Sequence | Joint::And);
        if !(is_only_that && follows && goes_on)
            || command.is_nested
            || touch.access.name.is_nested()
        {
            break;
        }
        commands.push(command);
    }
    commands
}

fn preamble(scene: &Scene, directory: &Directory, making: &str, wanted: &[&Path]) -> Edit {
    let Directory {
        variable, replaces, ..
    } = directory;
    let guard = if directory.is_the_carrier && !directory.is_in_a_list {
        " || exit 1"
    } else {
        ""
    };
    let mut commands = vec![format!("{variable}={making}{guard}")];
    if let [first, others @ ..] = wanted {
        let below = if others.is_empty() && !directory.is_the_path {
            constant_name(scene, first)
        } else {
            String::new()
        };
        commands.push(echo(scene, &format!("${{{variable}:?}}{below}")));
    }
    let line_break = scene.line_break(replaces.start);
    let mut text = commands.join(if directory.is_in_a_list {
        " && "
    } else {
        &line_break
    });
    text.extend(replaces.is_empty().then_some(line_break));
    scene.replace(replaces, text)
}
