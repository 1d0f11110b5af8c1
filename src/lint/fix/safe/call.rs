//! Which part of a block is one shell call. A variable is gone by the next.

use std::ops::Range;

use super::block::Block;
use crate::catalog::programs::CALLS;
use crate::lint::fix::{Risk, require};
use crate::lint::syntax::shell::has_shebang;
use crate::text;

/// How far prose is taken to speak of a block.
const LEAD_IN: usize = 600;
const FOLLOW_UP: usize = 300;

/// The part around `at`. A script is one whole. Other blocks are often lists of things to run, each under
/// a comment of its own.
pub fn part_at(block: &Block, at: usize) -> Range<usize> {
    let is_script = has_shebang(block.code) || block.code.trim_start().starts_with("set -e");
    let is_heading = |comment: &&Range<usize>| {
        let line = text::line_start(block.code, comment.start);
        let follows_a_gap = block.code[..line]
            .lines()
            .next_back()
            .is_some_and(|above| above.trim().is_empty());
        // The signs of a second call are known in English only.
        let is_foreign = block
            .text(comment)
            .contains(|c: char| c.is_alphabetic() && !c.is_ascii());
        !is_script
            && block.code[line..comment.start].trim().is_empty()
            && (follows_a_gap || is_foreign)
    };
    let headings = || {
        block
            .shape
            .outermost_comments()
            .filter(is_heading)
            .map(|comment| comment.start)
    };
    let start = headings()
        .take_while(|&start| start <= at)
        .last()
        .unwrap_or(0);
    start
        ..headings()
            .find(|&start| start > at)
            .unwrap_or(block.code.len())
}

pub fn file_splits_calls(source: &str) -> bool {
    CALLS.in_the_file.are_in(source)
}

/// Nothing in or around the part says that its lines are run apart.
pub fn check_is_one(block: &Block, part: &Range<usize>, source: &str) -> Result<(), Risk> {
    if has_shebang(block.code) {
        return Ok(());
    }
    let whole = block.step.text.whole_span();
    let fence = text::line_start(
        source,
        text::line_start(source, whole.start).saturating_sub(1),
    );
    let lead_in = text::tail(&source[..fence], LEAD_IN)
        .rsplit("```")
        .next()
        .unwrap_or_default();
    let after = text::head(&source[text::line_end(source, whole.end)..], FOLLOW_UP);
    let follow_up = after
        .split("```")
        .next()
        .and_then(|prose| prose.split("\n#").next())
        .unwrap_or_default();
    require(
        !CALLS.nearby.are_in(lead_in) && !CALLS.nearby.are_in(follow_up),
        Risk::SeveralCalls,
    )?;

    let commands = || {
        block
            .commands
            .iter()
            .filter(|command| part.contains(&command.range.start))
    };
    let last_start = commands()
        .filter(|command| !command.is_nested)
        .map(|command| command.range.start)
        .max();
    let first_line_end = commands()
        .next()
        .map_or(0, |first| text::line_end(block.code, first.range.start));
    if last_start.is_none_or(|start| start < first_line_end) {
        return Ok(());
    }
    let splits = |comment: &Range<usize>| {
        let words = block.text(comment);
        CALLS.nearby.are_in(words)
            || CALLS.in_a_comment.are_in(words)
                && comment.start > commands().next().map_or(0, |first| first.range.start)
    };
    let comments = block
        .shape
        .outermost_comments()
        .filter(|comment| part.contains(&comment.start));
    require(!comments.into_iter().any(splits), Risk::SeveralCalls)?;
    // Nobody follows a file that has been written to its end.
    let follows = |argument: &String| argument.starts_with('-') && argument.contains(['f', 'F']);
    let is_follower = |command| {
        block.program(command).as_deref() == Some("tail")
            && block.arguments(command).iter().any(follows)
    };
    require(!commands().any(is_follower), Risk::SeveralCalls)
}
