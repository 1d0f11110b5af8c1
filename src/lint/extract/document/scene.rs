//! Whether a label or a sentence puts its steps on another machine. To name one is not always enough: what fails
//! in CI is looked into here.

use crate::catalog::cues::{self, Cue, Hit};
use crate::catalog::vocabulary::NAMES;
use crate::text::{self, words};

const LONGEST_LEAD: usize = 200;
/// "The production".
const MAX_QUALIFIERS: usize = 2;

pub fn is_elsewhere(text: &str, hits: &[Hit]) -> bool {
    let sets_the_scene = |hit: &Hit| match hit.cue {
        Cue::Elsewhere => !is_only_a_topic(text, hit),
        Cue::Machine => is_where_it_runs(text, hit),
        _ => false,
    };
    // Not "locally and in CI".
    hits.iter().any(sets_the_scene) && hits.iter().all(|hit| hit.cue != Cue::Here)
}

/// "On the target:" and "run it in the production pod", but not "On the target branch" or "On the dev server".
fn is_where_it_runs(text: &str, machine: &Hit) -> bool {
    let lead = text::tail(&text[..machine.range.start], LONGEST_LEAD).to_ascii_lowercase();
    let lead: Vec<_> = words::of(&lead).collect();
    let Some(preposition) = lead
        .iter()
        .rposition(|word| matches!(*word, "on" | "in" | "inside"))
    else {
        return false;
    };
    let (before, qualifiers) = (&lead[..preposition], &lead[preposition + 1..]);
    let is_about_running = matches!(
        before,
        [] | [.., "run" | "runs"] | [.., "run", "it" | "this" | "these"]
    );
    let noun = &text[machine.range.clone()];
    let is_a_machine = (lead[preposition] == "on" || words::any_in(noun, &NAMES.enclosures))
        && (matches!(qualifiers, ["the" | "that" | "each", ..]) || noun.starts_with("that "));
    let is_local = qualifiers
        .iter()
        .any(|word| words::any_in(word, &NAMES.local_machines));
    let ends_the_phrase = !text[machine.range.end..]
        .trim_start_matches(' ')
        .starts_with(char::is_alphanumeric);
    is_about_running
        && is_a_machine
        && qualifiers.len() <= MAX_QUALIFIERS
        && !is_local
        && ends_the_phrase
}

fn is_only_a_topic(text: &str, place: &Hit) -> bool {
    let before = text::tail(&text[..place.range.start], LONGEST_LEAD);
    let lead = before
        .rsplit([',', ':', ';', '(', ')', '—'])
        .next()
        .unwrap_or(before);
    let is_topic = match &*text[place.range.clone()].to_ascii_lowercase() {
        "in ci" => words::any_in(lead, &NAMES.troubles),
        "on the remote" => words::any_in(lead, &NAMES.refs),
        "dockerfile" => is_worked_on(lead),
        _ => false,
    };
    is_topic || lead.ends_with("not ")
}

/// "Check the", "After changing a", or "Build it from the".
fn is_worked_on(lead: &str) -> bool {
    let verb = (lead.strip_suffix(" the ").or(lead.strip_suffix(" a ")))
        .and_then(|rest| words::of(rest).last());
    let is_over = lead.trim_start().starts_with("After ");
    verb.is_some_and(|verb| is_over || verb == "from" || cues::has(verb, Cue::Read))
}
