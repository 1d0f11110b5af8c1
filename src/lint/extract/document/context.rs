//! The stance that a block takes from what surrounds it: its lead-in, list, tags and headings.

use std::collections::HashMap;
use std::iter::successors;
use std::ops::Range;

use super::{Mood, Stance, clause};
use crate::catalog::cues::{self, Cue, Hit};
use crate::lint::syntax::markdown::{Block, Body, Outline};
use crate::text::{self, words};

/// A longer text is a sentence about something, not a label for what follows.
const LABEL_WORDS: usize = 6;
const LONGEST_OPENING_LABEL: usize = 48;

/// What one block says about those that it introduces.
#[derive(Clone, Copy, Default)]
struct Label {
    mood: Option<Mood>,
    set_up: bool,
    says_run: bool,
    says_follow: bool,
}

pub struct Context<'o> {
    outline: &'o Outline<'o>,
    outer: Stance,
    labels: HashMap<usize, Label>,
    labelled_tags: Vec<(Range<usize>, Mood)>,
}

impl<'o> Context<'o> {
    pub fn new(outline: &'o Outline, outer: Stance) -> Self {
        let labelled_tags = (outline.tagged.iter())
            .filter_map(|(range, name)| {
                Some((range.clone(), label_mood(&name.replace(['-', '_'], " "))?))
            })
            .collect();
        Self {
            outline,
            outer,
            labels: HashMap::new(),
            labelled_tags,
        }
    }

    /// The nearest label decides, so "Good:" holds under the heading "Anti-patterns".
    pub fn stance(&mut self, block: &Block) -> Stance {
        let blocks = &self.outline.blocks;
        let lead = block
            .lead
            .filter(|&lead| matches!(block.body, Body::Code { .. }) || self.ends_in_colon(lead));
        let intros = successors(block.intro, |&intro| blocks[intro].intro);
        let near: Vec<_> = lead
            .into_iter()
            .chain(intros)
            .map(|index| self.label(index))
            .collect();
        let headings: Vec<_> = successors(block.heading, |&heading| blocks[heading].heading)
            .map(|index| self.label(index))
            .collect();
        let tag = self
            .labelled_tags
            .iter()
            .find(|(range, _)| range.contains(&block.range.start));
        let mood = (near.iter().find_map(|label| label.mood))
            .or(tag.map(|&(_, mood)| mood))
            .or(headings.iter().find_map(|label| label.mood))
            .filter(|_| self.outer.mood == Mood::Do)
            .unwrap_or(self.outer.mood);
        Stance {
            mood,
            set_up: self.outer.set_up || near.iter().chain(&headings).any(|label| label.set_up),
            is_listed_to_run: near.iter().any(|label| label.says_run),
            is_listed_to_follow: near.iter().any(|label| label.says_follow),
        }
    }

    pub fn tells_to_run(&mut self, block: &Block) -> bool {
        block.lead.is_some_and(|lead| self.label(lead).says_run)
    }

    fn ends_in_colon(&self, index: usize) -> bool {
        clause::ends_in_colon(&self.outline.text[self.outline.blocks[index].range.clone()])
    }

    fn label(&mut self, index: usize) -> Label {
        *self.labels.entry(index).or_insert_with(|| {
            let text = self.outline.prose(&self.outline.blocks[index]).masked;
            let last = clause::sentences(&text, false)
                .pop()
                .map_or("", |range| &text[range]);
            let hits = cues::find(last);
            Label {
                mood: mood_of_label(last, &hits)
                    .or_else(|| opening_label(&text))
                    .or_else(|| lead_in_mood(last, &hits)),
                set_up: hits.iter().any(|hit| hit.cue == Cue::SetUp),
                says_run: hits.iter().any(|hit| hit.cue == Cue::Execute),
                says_follow: hits.iter().any(|hit| hit.cue == Cue::Follow),
            }
        })
    }
}

/// The mood that a short label, such as a heading or a comment, gives to what it labels.
pub fn label_mood(text: &str) -> Option<Mood> {
    if words::of(text).nth(LABEL_WORDS).is_some() {
        opening_label(text)
    } else {
        mood_of_label(text, &cues::find(text))
    }
}

fn mood_of_label(text: &str, hits: &[Hit]) -> Option<Mood> {
    let length = words::of(text).count();
    if length > LABEL_WORDS {
        return opening_label(text);
    }
    let others = |hit: &Hit| length.saturating_sub(words::of(&text[hit.range.clone()]).count());
    for hit in hits {
        match hit.cue {
            Cue::Condition => return None,
            Cue::Bad => return Some(Mood::Dont),
            // "Never do this" labels what follows; "Never skip the tests" does not.
            Cue::Forbid | Cue::Condemn
                if others(hit) < 2
                    || text[hit.range.end..].starts_with(':')
                    || hits.iter().any(|hit| hit.cue == Cue::Pointer) =>
            {
                return Some(Mood::Dont);
            }
            Cue::Reject if others(hit) == 0 => return Some(Mood::Dont),
            Cue::Good | Cue::Contrast => return Some(Mood::Do),
            Cue::Sample => return Some(Mood::Mention),
            Cue::Elsewhere => return Some(Mood::Elsewhere),
            _ => {}
        }
    }
    None
}

/// The mood of a label that opens a longer text: "❌ Wrong: two runs get one file".
pub fn opening_label(text: &str) -> Option<Mood> {
    let opening = text::head(text, LONGEST_OPENING_LABEL);
    // Such a label is a symbol, or is set apart by punctuation.
    if opening.is_ascii() && !opening.contains([':', '-', '(', '.']) {
        return None;
    }
    let hit = cues::find(opening)
        .into_iter()
        .find(|hit| matches!(hit.cue, Cue::Bad | Cue::Good))?;
    let is_symbol = words::of(&opening[hit.range.clone()]).next().is_none();
    let rest = opening[hit.range.end..]
        .trim_start_matches(|c: char| c.is_alphabetic())
        .trim_start_matches(['*', ' ']);
    let stands_apart = is_symbol || rest.starts_with([':', '：', '—', '-', '(', '.']);
    (words::of(&opening[..hit.range.start]).next().is_none() && stands_apart).then_some(
        if hit.cue == Cue::Bad {
            Mood::Dont
        } else {
            Mood::Do
        },
    )
}

/// The mood that a whole sentence gives to the block after it.
fn lead_in_mood(sentence: &str, hits: &[Hit]) -> Option<Mood> {
    let last = clause::clauses(sentence).pop()?;
    let in_last = |cue| {
        hits.iter()
            .any(|hit| hit.cue == cue && last.range.contains(&hit.range.start))
    };
    if last.mood == Mood::Dont && in_last(Cue::Pointer) {
        Some(Mood::Dont)
    } else if in_last(Cue::Sample) && clause::ends_in_colon(sentence) && !in_last(Cue::Execute) {
        Some(Mood::Mention)
    } else {
        hits.iter()
            .any(|hit| hit.cue == Cue::Elsewhere)
            .then_some(Mood::Elsewhere)
    }
}
