//! Whether a label or a sentence puts its steps on another machine. To name one is not enough: what fails in CI
//! is looked into here.

use crate::catalog::cues::{Cue, Hit};
use crate::catalog::vocabulary::NAMES;
use crate::text::{self, words};

const LONGEST_LEAD: usize = 200;
const RELATIVES: [&str; 3] = ["what", "that", "which"];

pub fn is_elsewhere(text: &str, hits: &[Hit]) -> bool {
    let sets_the_scene = |hit: &Hit| match hit.cue {
        Cue::Elsewhere => !is_where_something_else_is(text, hit, hits),
        Cue::RemoteScript => is_where_they_go(lead(text, hit)),
        _ => false,
    };
    hits.iter().any(sets_the_scene) && !is_also_here(hits)
}

/// "Locally and in CI".
pub fn is_also_here(hits: &[Hit]) -> bool {
    hits.iter().any(|hit| hit.cue == Cue::Here)
}

/// The words before it, since the last punctuation.
fn lead<'t>(text: &'t str, hit: &Hit) -> &'t str {
    let before = text::tail(&text[..hit.range.start], LONGEST_LEAD);
    let mut parts = before.rsplit([',', ':', ';', '(', ')', '—']);
    parts.next().unwrap_or(before)
}

fn is_where_something_else_is(text: &str, place: &Hit, hits: &[Hit]) -> bool {
    let (lead, spelling) = (lead(text, place), text[place.range.clone()].to_lowercase());
    let is_an_order = spelling.starts_with("ssh");
    if !place.is_english || is_an_order {
        return false;
    }
    let within = place.range.start - lead.len()..place.range.start;
    let is_a_condition_on_a_thing = |hit: &Hit| {
        hit.cue == Cue::Condition
            && within.contains(&hit.range.start)
            && !is_about_the_reader(&text[hit.range.end..within.end])
    };
    let is_of_trouble = words::any_in(lead, &NAMES.troubles) && !spelling.starts_with("inside");
    lead.ends_with("not ")
        || is_of_trouble
        || words::of(lead).any(|word| RELATIVES.contains(&word))
        || hits.iter().any(is_a_condition_on_a_thing)
}

/// What follows "if" or "when": "you are", "running it", or nothing.
fn is_about_the_reader(condition: &str) -> bool {
    (words::of(condition).next())
        .is_none_or(|first| matches!(first, "you" | "run" | "already") || first.ends_with("ing"))
}

/// "Add it to the", before "Dockerfile".
fn is_where_they_go(lead: &str) -> bool {
    let is_an_article = |word: &&str| matches!(*word, "the" | "a" | "your");
    let preposition = lead
        .split_whitespace()
        .rev()
        .find(|word| !is_an_article(word));
    preposition.is_some_and(|word| {
        ["in", "to"]
            .iter()
            .any(|known| word.eq_ignore_ascii_case(known))
    })
}
