//! How a block tells its reader where the files are that it leaves.

use super::scene::{Path, Scene};
use crate::lint::fix::Edit;
use crate::lint::fix::block::{call, conduct};
use crate::text;

/// Only the block can fill in the blanks of a name, so the variable that holds it is printed once it is set.
pub fn print_the_carrier(scene: &Scene, wanted: &[&Path]) -> Option<Edit> {
    let (block, [path]) = (&scene.block, wanted) else {
        return None;
    };
    let [(mention, _)] = &path.mentions[..] else {
        return None;
    };
    let carrier = scene.carriers_of(path).next()?;
    let (_, command) = block.holder(mention.start)?;
    let line =
        text::line_start(block.code, mention.start)..text::line_end(block.code, mention.start);
    let is_all_of_its_line =
        block.unquoted(&line).trim() == format!("{carrier}={}", block.unquoted(mention));
    let is_plain = is_all_of_its_line && command.stands_alone() && conduct::ignores_statuses(block);
    if !is_plain || !constant_name(scene, path).is_empty() {
        return None;
    }
    let printing = echo(scene, &format!("${carrier}"));
    block.line_below(mention.start, &printing, &scene.page.facts.source)
}

pub fn echo(scene: &Scene, path: &str) -> String {
    let channel = if call::is_parsed(&scene.block, scene.page.source) {
        " >&2"
    } else {
        ""
    };
    format!("echo \"{path}\"{channel}")
}

/// With its slash, or nothing if the name could differ where it is used.
pub fn constant_name(scene: &Scene, path: &Path) -> String {
    let below = path.mentions[0].1.below(scene.page);
    let is_plain = below
        .chars()
        .all(|c| c.is_alphanumeric() || "/._-".contains(c))
        && path
            .touches
            .iter()
            .all(|touch| touch.access.name == *path.name());
    if is_plain { below } else { String::new() }
}
