//! An order that a label breaks off, and that each path below it completes: "Otherwise write to:", "Files to read".

use super::clause::ends_in_colon;
use crate::catalog::cues::{self, Cue, Hit};
use crate::lint::extract::grammar::{self, word_after};
use crate::text::words;

/// The kind of its verb.
pub fn of(label: &str, hits: &[Hit]) -> Option<Cue> {
    let verb = grammar::orders(label, hits).pop()?;
    (breaks_off(label, &verb) && awaits_paths(label, &verb) && is_meant(label, &verb))
        .then_some(verb.cue)
}

fn breaks_off(label: &str, verb: &Hit) -> bool {
    let lead = &label[..verb.range.start];
    let is_led_to = lead.ends_with(" to ") || lead.ends_with(" must ");
    ends_in_colon(label) || is_led_to && verb.range.end == label.trim_end().len()
}

/// Not "Cache directories:", nor "Update the settings:".
fn awaits_paths(label: &str, verb: &Hit) -> bool {
    let (next, mut rest) = (word_after(label, verb), words::of(&label[verb.range.end..]));
    let has_an_object = cues::has(next, Cue::Object) || cues::has(next, Cue::Pointer);
    let is_a_preposition = |word| cues::has(word, Cue::Destination) && cues::has(word, Cue::Filler);
    match verb.cue {
        // "Output:" is a noun.
        _ if next.is_empty() => !cues::has(&label[verb.range.clone()], Cue::Place),
        Cue::Write => has_an_object || rest.last().is_some_and(is_a_preposition),
        _ => has_an_object && rest.any(|word| word == "files"),
    }
}

/// Not "See:", "You may write to:" or "The sandbox lets you write to:".
fn is_meant(label: &str, verb: &Hit) -> bool {
    let lead = &label[..verb.range.start];
    !cues::has(&label[verb.range.clone()], Cue::Glance)
        && !grammar::is_a_statement(lead)
        && words::of(lead).all(|word| word != "may")
}
