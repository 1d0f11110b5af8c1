//! The scripts that a text puts at its reader's disposal with no order to run them: "Smoke test: `tools/smoke.sh`".

use std::path::Path;

use super::document::{Mood, Stance};
use super::{Language, grammar};
use crate::catalog::cues::{self, Cue};
use crate::catalog::hosts::HOSTS;
use crate::catalog::vocabulary::NAMES;
use crate::lint::layout::is_an_installer;
use crate::lint::name::{hole, spelling};
use crate::text::{self, words};

/// How much of the text on either side has a say, and how far above it a heading is looked for.
const NEARBY: usize = 200;
const IN_ITS_SECTION: usize = 2000;
const MARKUP: [char; 6] = [' ', '\n', '`', '*', '[', '('];
/// What parts one sentence, item or row from the next.
const BREAKS: [&str; 7] = [". ", ".\n", "。", "\n\n", "\n- ", "\n* ", "\n|"];

/// `at` is where the path starts in `source`, or the command that runs it.
pub fn is_offered(path: &str, source: &str, at: usize, stance: &Stance) -> bool {
    let is_an_example =
        stance.is_in_a_code_block || stance.mood != Mood::Do && stance.label.is_some();
    if !is_a_tool(path) || is_an_example || stance.goes_on_from.is_some() {
        return false;
    }
    let above = text::tail(&source[..at], IN_ITS_SECTION);
    let (before, after) = passage(text::tail(above, NEARBY), text::head(&source[at..], NEARBY));
    let lead = before.trim_end_matches(MARKUP);
    // `bin/ci` is named for what it does.
    let after = after.replacen(spelling::file_name(path), "", 1);
    let mut remarks = [before, &after].into_iter().chain(labels(above));
    !is_only_referred_to(lead) && !remarks.any(keeps_it_from_the_reader)
}

/// As opposed to a module of the project, and to what is run once.
fn is_a_tool(path: &str) -> bool {
    let is_a_program = matches!(
        Language::by_ending(path.as_ref()),
        Some(Language::Program(_))
    );
    let mut folders = spelling::components(path)
        .filter(|name| !name.starts_with(['.', '~']) && hole::length(name).is_none());
    let is_among_tools = folders
        .next()
        .is_some_and(|top| HOSTS.tool_folders.contains(top));
    (!is_a_program || is_among_tools) && !is_an_installer(Path::new(path))
}

/// The end of one text and the start of the other, as far as they are one sentence, item or row.
fn passage<'t>(before: &'t str, after: &'t str) -> (&'t str, &'t str) {
    let start = BREAKS.iter().filter_map(|it| before.rfind(it)).max();
    let end = BREAKS.iter().filter_map(|it| after.find(it)).min();
    (
        &before[start.unwrap_or(0)..],
        &after[..end.unwrap_or(after.len())],
    )
}

/// The nearest heading, and the lines below that which lead into something.
fn labels(above: &str) -> impl Iterator<Item = &str> {
    let section = &above[above.rfind("\n#").unwrap_or(0)..];
    section
        .lines()
        .filter(|line| line.starts_with('#') || line.ends_with(':'))
}

/// "It is defined in", "The release job calls", "The jobs run", or "We replaced".
fn is_only_referred_to(lead: &str) -> bool {
    let subject = lead.strip_suffix(" run").or(lead.strip_suffix(" use"));
    let last = words::trailing_identifier(subject.unwrap_or(lead));
    words::any_in(last, &NAMES.references)
        || grammar::is_third_person(last)
        || words::of(lead).take(2).any(grammar::is_in_the_past)
}

/// It forbids something, or says that CI or a timer does the running.
fn keeps_it_from_the_reader(remark: &str) -> bool {
    let rules_out = |hit: &cues::Hit| {
        matches!(
            hit.cue,
            Cue::Forbid | Cue::Condemn | Cue::Bad | Cue::Elsewhere
        )
    };
    words::any_in(remark, &NAMES.other_runners) || cues::find(remark).iter().any(rules_out)
}
