//! The scripts that a text puts at its reader's disposal with no order to run them: "Smoke test: `tools/smoke.sh`".

use std::path::Path;

use super::document::{Mood, Stance};
use super::{Language, grammar};
use crate::catalog::hosts::HOSTS;
use crate::catalog::vocabulary::NAMES;
use crate::lint::layout::is_an_installer;
use crate::lint::name::spelling;
use crate::text::{self, words};

/// How much of the text on either side has a say.
const NEARBY: usize = 200;
const MARKUP: [char; 6] = [' ', '\n', '`', '*', '[', '('];
/// Before a script, these make it a place to look, or one of a row that the first speaks for.
const POINTERS: [&str; 10] = [
    "in", "into", "from", "of", "to", "at", "see", "like", "and", "or",
];

/// `at` is where the path starts in `source`, or the command that runs it.
pub fn is_offered(path: &str, source: &str, at: usize, stance: &Stance) -> bool {
    let is_only_shown =
        stance.is_in_a_code_block || stance.mood != Mood::Do && stance.label.is_some();
    is_a_tool(path)
        && !is_only_shown
        && stance.goes_on_from.is_none()
        && !is_only_referred_to(text::tail(&source[..at], NEARBY))
        && !is_anothers(source, at)
}

/// As opposed to a module of the project, and to what is run once.
fn is_a_tool(path: &str) -> bool {
    let is_a_program = matches!(
        Language::by_ending(path.as_ref()),
        Some(Language::Program(_))
    );
    let is_among_tools =
        spelling::components(path).any(|folder| HOSTS.tool_folders.contains(folder));
    (!is_a_program || is_among_tools) && !is_an_installer(Path::new(path))
}

/// "It is defined in", or "The release job calls".
fn is_only_referred_to(before: &str) -> bool {
    let paragraph = before.rsplit("\n\n").next().unwrap_or(before);
    let last = words::trailing_identifier(paragraph.trim_end_matches(MARKUP));
    POINTERS.iter().any(|word| word.eq_ignore_ascii_case(last)) || grammar::is_third_person(last)
}

/// Its line says that CI or a timer runs it, or that nothing does.
fn is_anothers(source: &str, at: usize) -> bool {
    let after = text::head(&source[at..], NEARBY).lines().next();
    let line = [
        text::line_before(source, at, NEARBY),
        after.unwrap_or_default(),
    ];
    line.iter()
        .any(|part| words::any_in(part, &NAMES.other_runners))
}
