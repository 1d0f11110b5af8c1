//! Whether a block is one shell call. A variable is gone by the next.

use std::ops::Range;

use super::Block;
use crate::catalog::programs::CALLS;
use crate::lint::syntax::shell::has_shebang;
use crate::text::{self, words};

/// How far prose is taken to speak of a block.
const LEAD_IN: usize = 600;
const FOLLOW_UP: usize = 300;
const MAX_WORDS_FOR_A_STEP: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Calls {
    One,
    /// It reads as one, but that cannot be shown.
    Doubtful,
    Several,
}

pub fn file_splits_calls(source: &str) -> bool {
    CALLS.in_the_file.are_in(source)
}

/// `lives` has, for each path, the range from its first use to its last.
pub fn count(
    block: &Block,
    lives: &[Range<usize>],
    source: &str,
    file_splits_calls: bool,
) -> Calls {
    if has_shebang(block.code) {
        return Calls::One;
    }
    let comments = || block.shape.outermost_comments();
    let in_a_life =
        || comments().filter(|comment| lives.iter().any(|life| life.contains(&comment.start)));
    let [lead_in, follow_up] = surroundings(block, source);
    let last_words = lead_in.trim_end().rsplit("\n\n").next().unwrap_or_default();
    let remarks = || {
        [lead_in, follow_up]
            .into_iter()
            .chain(comments().map(|comment| block.text(comment)))
    };
    if follows_a_file(block) || in_a_life().any(|comment| stands_for_a_step(block.text(comment))) {
        return Calls::Several;
    }
    if CALLS.single.are_in(last_words) {
        return Calls::Doubtful;
    }
    let has_statements = block.shape.end_of_statement(0) < block.code.trim_end().len();
    if remarks().any(|remark| {
        CALLS.nearby.are_in(remark) || has_statements && CALLS.detached.are_in(remark)
    }) {
        return Calls::Several;
    }
    let is_hinted = file_splits_calls
        || CALLS.hints.are_in(last_words)
        || in_a_life().any(|comment| CALLS.in_a_comment.are_in(block.text(comment)));
    if is_hinted && !counts_on_one_shell(block) {
        return Calls::Several;
    }
    // The signs of a second call are known in English only.
    let may_split = |comment: &Range<usize>| {
        let words = block.text(comment);
        CALLS.doubtful.are_in(words) || words.contains(|c: char| c.is_alphabetic() && !c.is_ascii())
    };
    if is_hinted || in_a_life().any(may_split) || remarks().any(|remark| CALLS.hints.are_in(remark))
    {
        Calls::Doubtful
    } else {
        Calls::One
    }
}

/// One of its statements uses a variable that an earlier one has set, or waits for it.
fn counts_on_one_shell(block: &Block) -> bool {
    let is_used_later = |assignment: &Range<usize>| {
        let name = words::leading_identifier(block.text(assignment));
        let later = &block.code[block.shape.end_of_statement(assignment.start)..];
        words::variables(later).any(|(_, used)| used == name)
    };
    let mut outermost = block.commands.iter().filter(|command| !command.is_nested);
    outermost
        .any(|command| block.runs(command, "wait") || command.assignments.iter().any(is_used_later))
}

/// The text around the block counts on there being a file.
pub fn speaks_of_a_file(block: &Block, source: &str) -> bool {
    let comments = block
        .shape
        .outermost_comments()
        .map(|comment| block.text(comment));
    surroundings(block, source)
        .into_iter()
        .chain(comments)
        .any(|remark| CALLS.about_a_file.are_in(remark))
}

/// A program takes in what the block prints.
pub fn is_parsed(block: &Block, source: &str) -> bool {
    has_shebang(block.code)
        || surroundings(block, source)
            .iter()
            .any(|prose| CALLS.parsed.are_in(prose))
}

/// The prose before the block, and after it.
fn surroundings<'s>(block: &Block, source: &'s str) -> [&'s str; 2] {
    let whole = block.step.text.whole_span();
    let fence = text::line_start(
        source,
        text::line_start(source, whole.start).saturating_sub(1),
    );
    let lead_in = text::tail(&source[..fence], LEAD_IN).rsplit("```").next();
    let after = text::head(&source[text::line_end(source, whole.end)..], FOLLOW_UP);
    let follow_up = after
        .split("```")
        .next()
        .and_then(|prose| prose.split("\n#").next());
    [lead_in, follow_up].map(Option::unwrap_or_default)
}

/// A block is often a list of things to run, each under a comment of its own. Those are its parts, if no file
/// goes from one to another.
pub fn parts(block: &Block, lives: &[Range<usize>]) -> Vec<Range<usize>> {
    let is_heading = |comment: &&Range<usize>| {
        let line = text::line_start(block.code, comment.start);
        block.code[line..comment.start].trim().is_empty()
    };
    let is_crossed = |heading: &usize| lives.iter().any(|life| life.contains(heading));
    let mut starts: Vec<_> = block
        .shape
        .outermost_comments()
        .filter(is_heading)
        .map(|comment| comment.start)
        .collect();
    let is_a_script = has_shebang(block.code) || block.code.trim_start().starts_with("set -e");
    if is_a_script || counts_on_one_shell(block) || starts.iter().any(is_crossed) {
        starts.clear();
    }
    let ends = starts.iter().copied().chain([block.code.len()]);
    [0].into_iter()
        .chain(starts.iter().copied())
        .zip(ends)
        .map(|(start, end)| start..end)
        .collect()
}

/// `# the clean-up goes here`, or `# ... make the change ...`.
fn stands_for_a_step(comment: &str) -> bool {
    let said = comment.trim_start_matches(['#', ' ']).trim_end();
    let is_brief = words::of(said).nth(MAX_WORDS_FOR_A_STEP).is_none();
    said.ends_with(" here") && is_brief || said.starts_with("...") && said.ends_with("...")
}

/// Nobody follows a file that has been written to its end.
fn follows_a_file(block: &Block) -> bool {
    let follows = |argument: &String| argument.starts_with('-') && argument.contains(['f', 'F']);
    let mut tails = block
        .commands
        .iter()
        .filter(|command| block.runs(command, "tail"));
    tails.any(|tail| block.arguments(tail).iter().any(follows))
}
