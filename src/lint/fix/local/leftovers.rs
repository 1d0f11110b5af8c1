//! What becomes of the files that a block leaves behind: whether anybody needs them.

use std::ops::Range;

use super::cleanup;
use super::scene::{Named, Path, Scene, Touch};
use crate::catalog::commands::Effect;
use crate::catalog::programs::PROGRAMS;
use crate::lint::fix::purpose;
use crate::text::words;

/// The block leaves it there, has not shown all of it, and does not say where it is.
pub fn is_wanted_afterwards(scene: &Scene, path: &Path) -> bool {
    !cleanup::is_removed(scene, path) && !is_shown(scene, path) && is_of_later_use(scene, path)
}

fn is_shown(scene: &Scene, path: &Path) -> bool {
    let has_its_variable = |word: &str| {
        let carries_it = |(_, used)| scene.carriers_of(path).any(|carrier| carrier == used);
        !word.contains("$(") && words::variables(word).any(carries_it)
    };
    let is_here = |word: &Range<usize>| {
        path.mentions
            .iter()
            .any(|(range, _)| word.contains(&range.start))
            || path.touches.iter().any(|touch| word.contains(&touch.at))
            || has_its_variable(scene.block.text(word))
    };
    scene.block.commands.iter().any(|command| {
        let prints = scene.block.runs(command, "echo") || scene.block.runs(command, "printf");
        prints && !command.is_captured && command.words.iter().any(is_here)
    })
}

fn is_of_later_use(scene: &Scene, path: &Path) -> bool {
    let is_written = path.uses().any(|touch| touch.access.effect.writes());

    let is_spent = |touch: &Touch| {
        let is_a_glance = PROGRAMS.glancing.contains(&scene.program(touch))
            && !goes_into_a_variable(scene, touch);
        // A program that is not known may as well be writing it.
        let is_read =
            touch.access.effect.reads() || touch.access.effect == Effect::Use && is_written;
        is_read && !is_a_glance
    };
    let block = &scene.block;
    let waits_for_all = (block.commands.iter())
        .any(|command| block.runs(command, "wait") && command.words.len() == 1);
    let stays_in_use = |touch: &Touch| {
        touch.access.is_of_a_daemon && !waits_for_all
            || touch.access.name.is_nested()
            || scene.makes_a_directory(touch)
            || [".", "source"].contains(&scene.program(touch).as_str())
    };
    let last_write = path.uses().rfind(|touch| touch.access.effect.writes());
    let made_at = last_write
        .or(path.uses().next())
        .map_or(0, |touch| touch.at);
    let last = path.uses().next_back().filter(|last| is_spent(last));
    let is_taken_in = last.is_some_and(|last| goes_into_a_variable(scene, last));
    let is_a_download =
        (path.uses().next()).is_some_and(|first| scene.page.follows_a_directory_flag(first.access));
    let is_read_whole =
        last.is_some_and(|last| last.access.name.is_pattern()) || is_taken_in && is_a_download;
    path.named == Named::Below
        || path.named == Named::OnlyAbove && !is_taken_in
        || purpose::is_cleaned_up_in_words(scene.page, path.group)
        || path.uses().any(stays_in_use) && !is_read_whole
        || !path.uses().filter(|touch| touch.at > made_at).any(is_spent)
}

fn goes_into_a_variable(scene: &Scene, touch: &Touch) -> bool {
    (scene.command(touch)).is_some_and(|command| command.is_nested && command.is_captured)
}
