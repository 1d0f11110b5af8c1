//! What a heading, a lead-in or a comment says about what it introduces, by its own words.

use super::{Mood, clause, open_order, scene};
use crate::catalog::cues::{self, Cue, Hit};
use crate::catalog::vocabulary::NAMES;
use crate::lint::extract::grammar::{self, word_after};
use crate::lint::name::meaning;
use crate::lint::syntax::markdown::{Block, Body, CODE};
use crate::text::{self, words};

/// A longer text is a sentence about something, not a label for what follows.
const LABEL_WORDS: usize = 6;
/// "It prints a line like this:" announces output, where "It prints nothing if the lock is stale, so clear that:" does not.
const MAX_WORDS_TO_SAMPLE: usize = 6;
const CHARACTERS_PER_WORD: usize = 3;
const LONGEST_OPENING_LABEL: usize = 48;

/// What one block says about those that it introduces.
#[derive(Clone, Copy, Default)]
pub struct Label {
    pub mood: Option<Mood>,
    pub set_up: bool,
    pub says_run: bool,
    pub is_an_order: bool,
    pub says_follow: bool,
    pub says_place: bool,
    pub open_order: Option<Cue>,
    pub says_gloss: bool,
    pub says_symptom: bool,
    pub describes: bool,
    pub start: usize,
}

impl Label {
    /// `text` is the block's, with its code masked.
    pub fn of(block: &Block, text: &str) -> Self {
        let last = clause::sentences(text, false)
            .pop()
            .map_or("", |range| &text[range]);
        let hits = cues::find(last);
        let says = |cue| hits.iter().any(|hit| hit.cue == cue);
        Self {
            mood: mood_of_label(last, &hits)
                .filter(|mood| *mood != Mood::Mention || !is_a_title(block, last, &hits))
                .or_else(|| opening_label(text))
                .or_else(|| lead_in_mood(last, &hits))
                .or_else(|| heads_a_record(block, text).then_some(Mood::Mention))
                .or_else(|| heads_exhibits(block, text).then_some(Mood::Mention)),
            set_up: says(Cue::SetUp),
            says_run: says(Cue::Execute),
            is_an_order: is_an_order(last, &hits),
            start: block.range.start,
            says_place: says(Cue::Place) && !says(Cue::Narrate),
            open_order: open_order::of(last, &hits),
            says_gloss: says(Cue::Gloss),
            says_symptom: says(Cue::Symptom),
            describes: says(Cue::Narrate) || says(Cue::Sample),
            says_follow: says(Cue::Follow),
        }
    }
}

/// "Incident of 2031-03-09", as opposed to "Workaround (added 2031-03-10)".
fn heads_a_record(block: &Block, text: &str) -> bool {
    let opening = text.split([':', '(', '—']).next().unwrap_or(text);
    matches!(block.body, Body::Heading)
        && meaning::is_an_instance(text)
        && words::any_in(opening, &NAMES.events)
}

/// The head of a column of mistakes or messages.
fn heads_exhibits(cell: &Block, text: &str) -> bool {
    let head = text.trim_matches([' ', '*']);
    cell.column.is_some()
        && NAMES
            .exhibits
            .iter()
            .any(|word| word.eq_ignore_ascii_case(head))
}

/// "Check the trace", as opposed to "Check passed" and "See the following:".
fn is_an_order(label: &str, hits: &[Hit]) -> bool {
    let starts_an_object =
        |word: &str| matches!(word, "for" | "if" | "whether") || cues::has(word, Cue::Object);
    let orders = |index: usize| {
        matches!(hits[index].cue, Cue::Direct | Cue::Read | Cue::Delete)
            && grammar::is_imperative(label, hits, index)
            && starts_an_object(word_after(label, &hits[index]))
    };
    !points_ahead(label, hits) && (0..hits.len()).any(orders)
}

/// "Podcast transcript", atop a document, says what that is about.
fn is_a_title(block: &Block, text: &str, hits: &[Hit]) -> bool {
    let is_qualified = |hit: &Hit| {
        let qualifier = words::of(&text[..hit.range.start]).last();
        word_count(&text[hit.range.clone()]) == 1
            && qualifier.is_some_and(|word| !cues::has(word, Cue::Neutral))
    };
    let mut samples = hits.iter().filter(|hit| hit.cue == Cue::Sample);
    matches!(block.body, Body::Heading) && block.heading.is_none() && samples.all(is_qualified)
}

/// The mood that a short label, such as a heading or a comment, gives to what it labels.
pub fn label_mood(text: &str) -> Option<Mood> {
    if words::of(text).nth(LABEL_WORDS).is_some() {
        opening_label(text)
    } else {
        mood_of_label(text, &cues::find(text))
    }
}

/// Roughly, in scripts that are written without spaces.
fn word_count(text: &str) -> usize {
    let unspaced = text
        .chars()
        .filter(|&c| cues::is_unspaced(c) && c.is_alphabetic());
    words::of(text)
        .count()
        .max(unspaced.count() / CHARACTERS_PER_WORD)
}

fn mood_of_label(text: &str, hits: &[Hit]) -> Option<Mood> {
    let is_the_old_way = text.trim_start_matches(['*', ' ']).starts_with("Before (")
        && (text.contains("broken") || hits.iter().any(|hit| hit.cue == Cue::Bad));
    if is_the_old_way {
        return Some(Mood::Dont);
    }
    let length = word_count(text);
    if length > LABEL_WORDS {
        return opening_label(text).or_else(|| label_mood(without_aside(text)?));
    }
    let others = |hit: &Hit| length.saturating_sub(word_count(&text[hit.range.clone()]));
    for hit in hits {
        match hit.cue {
            Cue::Condition => return None,
            Cue::Bad if is_its_point(text, hit, hits) => return Some(Mood::Dont),
            Cue::Forbid if tells_of_trouble(text, hit) => return None,
            // "Never do this" labels what follows; "Never skip the tests" does not.
            Cue::Forbid | Cue::Condemn
                if others(hit) < 2 && !is_complete(text, hit, hits)
                    || text[hit.range.end..].starts_with(':')
                    || points_ahead(text, hits) =>
            {
                return Some(Mood::Dont);
            }
            Cue::Reject if others(hit) == 0 => return Some(Mood::Dont),
            Cue::Good | Cue::Contrast => return Some(Mood::Do),
            Cue::Sample if is_its_point(text, hit, hits) => return Some(Mood::Mention),
            Cue::Elsewhere | Cue::Machine if scene::is_elsewhere(text, hits) => {
                return Some(Mood::Elsewhere);
            }
            _ => {}
        }
    }
    None
}

/// "Forbidden commands (however long the reason):" without its brackets.
fn without_aside(label: &str) -> Option<&str> {
    let closed = label
        .trim_end_matches([':', '*', ' ', '\n'])
        .strip_suffix(')')?;
    Some(closed.split_once(" (")?.0)
}

/// "Bad examples" and "Push (unsafe)" judge what follows. "Find bad links" and "Unsafe code audit" do not.
fn is_its_point(label: &str, cue: &Hit, hits: &[Hit]) -> bool {
    if !label[cue.range.clone()].contains(|c: char| c.is_ascii_alphabetic()) {
        return true;
    }
    let is_a_break = |c: char| ":：—–(),.!".contains(c);
    let start = label.len()
        - label[cue.range.end..]
            .trim_start_matches(char::is_alphabetic)
            .len();
    let end = start
        + label[start..]
            .find(is_a_break)
            .or(label[start..].find(" - "))
            .unwrap_or(label.len() - start);
    let cue_at = |word: &str, is: fn(Cue) -> bool| {
        let at = word.as_ptr().addr() - label.as_ptr().addr();
        hits.iter()
            .any(|hit| is(hit.cue) && hit.range.start <= at && at < hit.range.end)
    };
    // What it is said of ends at the first preposition: "Unsafe patterns in scripts".
    let words = words::of(&label[start..end])
        .filter(|word| word.contains(char::is_alphabetic))
        .enumerate();
    let mut subject = words
        .take_while(|&(index, word)| index == 0 || !cue_at(word, |cue| cue == Cue::Filler))
        .peekable();
    let is_an_order = hits[0].cue.is_verb()
        && hits[0].range.end < cue.range.start
        && !label[..cue.range.start].contains(is_a_break);
    let is_damning = hits
        .iter()
        .any(|hit| hit.cue == Cue::Damning && hit.range == cue.range);
    subject.peek().is_none()
        || !is_an_order && (is_damning || subject.all(|(_, word)| cue_at(word, Cue::is_neutral)))
}

/// "The server won't start" tells of trouble, where "Cannot use" and "It will not start:" forbid.
fn tells_of_trouble(label: &str, forbidding: &Hit) -> bool {
    cues::has(&label[forbidding.range.clone()], Cue::Unable)
        && words::any_in(word_after(label, forbidding), &NAMES.workings)
        && !clause::ends_in_colon(label)
}

/// "Never skip." is a rule of its own, where "Never:" and "Do not run." are about what follows.
fn is_complete(label: &str, forbidding: &Hit, hits: &[Hit]) -> bool {
    let rest = label[forbidding.range.end..].trim_end_matches(['*', ' ', '\n']);
    let is_a_verb = |hit: &Hit| hit.cue.is_verb() && hit.range.start >= forbidding.range.end;
    rest.ends_with(['.', '!', '。'])
        && rest.contains(char::is_alphabetic)
        && !hits.iter().any(is_a_verb)
}

/// "Like this:" points to the next block, but "like `/tmp/x`:" to its own example.
fn points_ahead(text: &str, hits: &[Hit]) -> bool {
    let points = |hit: &Hit| {
        let is_of_the_surroundings = !clause::ends_in_colon(text)
            && words::any_in(word_after(text, hit), &NAMES.surroundings);
        hit.cue == Cue::Pointer && !text[hit.range.end..].contains(CODE) && !is_of_the_surroundings
    };
    hits.iter().any(points)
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

/// "Save answers" and "read the answers", as opposed to "it answers".
fn is_an_object(sentence: &str, word: &Hit, hits: &[Hit]) -> bool {
    let is_a_verb_too = grammar::is_third_person(&sentence[word.range.clone()]);
    let takes_it = |verb: &Hit| verb.cue == Cue::Write && verb.range.end + 1 == word.range.start;
    is_a_verb_too && sentence[..word.range.start].ends_with(" the ") || hits.iter().any(takes_it)
}

/// The mood that a whole sentence gives to the block after it.
fn lead_in_mood(sentence: &str, hits: &[Hit]) -> Option<Mood> {
    let last = clause::clauses(sentence).pop()?;
    let in_last = |cue| {
        hits.iter()
            .any(|hit| hit.cue == cue && last.range.contains(&hit.range.start))
    };
    let words_after = |hit: &Hit| word_count(&sentence[hit.range.end..]);
    let ends_it = |hit: &Hit| words_after(hit) == 0 && !sentence[hit.range.end..].contains(CODE);
    let is_forbidden = |verb: &Hit| {
        let before = sentence[..verb.range.start]
            .trim_end()
            .trim_end_matches(" to");
        hits.iter().any(|hit| {
            hit.cue == Cue::Forbid
                && hit.range.end == before.len()
                && !tells_of_trouble(sentence, hit)
        })
    };
    let leaves_its_object = hits
        .iter()
        .any(|hit| hit.cue.is_verb() && ends_it(hit) && is_forbidden(hit));
    let announces_output = hits.iter().any(|hit| {
        hit.cue == Cue::Sample
            && !is_an_object(sentence, hit, hits)
            && last.range.contains(&hit.range.start)
            && words_after(hit) <= MAX_WORDS_TO_SAMPLE
    });
    let is_only_a_condition = hits
        .first()
        .is_some_and(|hit| hit.cue == Cue::Condition && hit.range.start == 0)
        && !sentence.contains(',');
    let has_a_colon = clause::ends_in_colon(sentence);
    let leads_on = has_a_colon || sentence.trim_end().ends_with(" like");
    let is_finished = sentence
        .trim_end_matches(['*', ' ', '\n'])
        .ends_with(['.', '!']);
    let points_to_it = in_last(Cue::Pointer) && points_ahead(sentence, hits);
    let forbids_it = last.mood == Mood::Dont && (points_to_it || leaves_its_object && !is_finished);
    if forbids_it || has_a_colon && lists_what_to_spot(sentence, hits) {
        Some(Mood::Dont)
    } else if announces_output && leads_on && !is_only_a_condition && !in_last(Cue::Execute) {
        Some(Mood::Mention)
    } else {
        scene::is_elsewhere(sentence, hits).then_some(Mood::Elsewhere)
    }
}

/// "Flag any of these:", as opposed to "Look for them with this:".
fn lists_what_to_spot(sentence: &str, hits: &[Hit]) -> bool {
    let opens_it = |hit: &Hit| {
        hit.cue == Cue::Spot && words::of(&sentence[..hit.range.start]).next().is_none()
    };
    let has_a_list_for_object = [" of these", " patterns", " anything like:"]
        .iter()
        .any(|object| sentence.contains(object));
    hits.iter().any(opens_it)
        && has_a_list_for_object
        && hits.iter().all(|hit| hit.cue != Cue::Execute)
}
