//! Whether a label or a sentence puts its steps on another machine. To name one is not always enough: what fails
//! in CI is looked into here.

use crate::catalog::cues::{self, Cue, Hit};
use crate::catalog::vocabulary::NAMES;
use crate::text::{self, words};

const LONGEST_LEAD: usize = 200;

pub fn is_elsewhere(text: &str, hits: &[Hit]) -> bool {
    let sets_the_scene = |hit: &Hit| hit.cue == Cue::Elsewhere && !is_only_a_topic(text, hit);
    // Not "locally and in CI".
    hits.iter().any(sets_the_scene) && hits.iter().all(|hit| hit.cue != Cue::Here)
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
        "dockerfile" => is_looked_at(lead),
        _ => false,
    };
    is_topic || lead.ends_with("not ")
}

/// "Check the", or "Build it from the".
fn is_looked_at(lead: &str) -> bool {
    let verb = lead
        .strip_suffix(" the ")
        .and_then(|rest| words::of(rest).last());
    verb.is_some_and(|verb| verb == "from" || cues::has(verb, Cue::Read))
}
