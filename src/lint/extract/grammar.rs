//! Tells the verbs that direct the reader from the other words of a sentence, by where they stand.

use super::indirect;
use crate::catalog::cues::{self, Cue, Hit};
use crate::text::words;

const MAX_WORDS_OF_A_LOOP: usize = 2;
const INFLECTIONS: [&str; 4] = ["s", "ed", "ing", "ly"];

/// The cues of a sentence, with each order that is put as a statement marked as the order that it is.
pub fn cues(text: &str) -> Vec<Hit> {
    let mut hits = cues::find(text);
    for index in 0..hits.len() {
        if let Some(order) = indirect::order(text, &hits[..index], &hits[index]) {
            hits[index] = order;
        }
    }
    let things: Vec<_> = (0..hits.len())
        .filter(|&index| is_a_thing(text, &hits, index))
        .map(|index| hits[index].range.start)
        .collect();
    hits.retain(|hit| things.binary_search(&hit.range.start).is_err());
    hits
}

/// "Flags" in "write flags to X", and "runs" in "between test runs.", where they are no verbs.
fn is_a_thing(text: &str, hits: &[Hit], index: usize) -> bool {
    hits[index].cue == Cue::Plural
        && (is_what_is_written(text, hits, index) || ends_a_phrase_of_time(text, &hits[index]))
}

fn ends_a_phrase_of_time(text: &str, word: &Hit) -> bool {
    let mut before = text[..word.range.start].split_whitespace().rev().take(2);
    before.any(|word| matches!(word, "between" | "across"))
        && !text[word.range.end..]
            .trim_start()
            .starts_with(|c: char| c.is_alphabetic() || c == '`')
}

fn is_what_is_written(text: &str, hits: &[Hit], index: usize) -> bool {
    let word = &hits[index];
    let mut earlier = hits[..index]
        .iter()
        .rev()
        .take_while(|hit| hit.range.end + 1 >= word.range.start);
    earlier.any(|verb| verb.cue == Cue::Write)
        && [" to ", " in ", " into "]
            .iter()
            .any(|way| text[word.range.end..].starts_with(way))
}

/// The verbs that direct the reader, in order. One that no table lists shows itself by its object: "sketch the plan".
pub fn orders(text: &str, hits: &[Hit]) -> Vec<Hit> {
    let order = |(index, hit): (usize, &Hit)| match hit.cue {
        Cue::Object => unlisted_verb(text, hit),
        cue => (cue.is_verb() && is_imperative(text, hits, index)).then(|| hit.clone()),
    };
    hits.iter().enumerate().filter_map(order).collect()
}

fn unlisted_verb(text: &str, object: &Hit) -> Option<Hit> {
    let before = text[..object.range.start].strip_suffix(' ')?;
    let verb = words::trailing_identifier(before);
    let start = before.len() - verb.len();
    let lead = before[..start].trim_end_matches([' ', '\n', '*']);
    let opens_a_clause = lead.is_empty()
        || lead.ends_with([',', ':', ';'])
        || lead.ends_with(" then")
        || lead.ends_with("ly") && !lead.contains(' ');
    let is_a_bare_word = verb.len() > 2
        && verb.chars().all(char::is_alphabetic)
        && !INFLECTIONS.iter().any(|ending| verb.ends_with(ending));
    (opens_a_clause && is_a_bare_word && cues::find(verb).is_empty()).then_some(Hit {
        cue: Cue::Direct,
        range: start..before.len(),
        is_english: true,
    })
}

/// "One worker reached for" or "Recovered with", with no colon that would present what follows.
pub fn tells_a_story(opening: &str) -> bool {
    let has_a_subject = starts_with_a_subject(opening) && words::of(opening).any(is_in_the_past);
    (has_a_subject || starts_with_a_deed(opening)) && !opening.contains([':', '→', '—'])
}

/// "Recovered with", as opposed to "Unstaged edits" and "Blocked by a lock, run".
fn starts_with_a_deed(opening: &str) -> bool {
    let mut words = words::of(opening);
    let ends_the_verb = |word| cues::has(word, Cue::Filler) || cues::has(word, Cue::NoOrder);
    words.next().is_some_and(is_in_the_past)
        && words.next().is_some_and(ends_the_verb)
        && !opening.contains([',', ';'])
}

/// "`split` carries the edits over", with its code masked.
pub fn tells_what_code_does(opening: &str) -> bool {
    let after_code = opening.trim_start_matches([' ', '*']).strip_prefix('`');
    let verb =
        after_code.map(|rest| words::leading_identifier(rest.trim_start_matches(['`', ' '])));
    verb.is_some_and(is_third_person) && !opening.contains([':', ';', '→', ','])
}

/// "Once matched", after its subject.
pub fn tells_what_it_once_did(rest: &str) -> bool {
    let verb = rest.strip_prefix("once ").map(words::leading_identifier);
    verb.is_some_and(|verb| is_in_the_past(verb) || cues::has(verb, Cue::Predicate))
}

pub fn is_third_person(word: &str) -> bool {
    word.len() > 3 && word.ends_with('s') && !word.ends_with("ss")
}

/// "The tool leaves it in", or "Labels: saved to".
pub fn is_a_statement(opening: &str) -> bool {
    starts_with_a_subject(opening) || words::of(opening).any(is_in_the_past)
}

/// "Running" in "Running X on a shared host will end it", where "Running X:" would present it.
pub fn is_a_deed_as_subject(opening: &str, rest: &str) -> bool {
    let has_a_vowel = |stem: &str| {
        stem.to_ascii_lowercase()
            .contains(['a', 'e', 'i', 'o', 'u'])
    };
    opening.strip_suffix("ing").is_some_and(has_a_vowel)
        && words::of(opening).count() == 1
        && cues::has(
            rest.split([',', ':']).next().unwrap_or(rest),
            Cue::Predicate,
        )
}

fn starts_with_a_subject(opening: &str) -> bool {
    (words::of(opening).next()).is_some_and(|first| cues::has(first, Cue::Subject))
}

pub fn is_in_the_past(word: &str) -> bool {
    word.ends_with("ed") && !word.ends_with("eed")
}

/// Whether the verb at `hits[index]` directs the reader. English spells an order like a noun or a
/// statement, so there it must open its clause: "then save it", but not "the dev build".
pub fn is_imperative(text: &str, hits: &[Hit], index: usize) -> bool {
    let verb = &hits[index];
    if !verb.is_english {
        return true;
    }
    let before = text[..verb.range.start].trim_end_matches([' ', '\n', '*']);
    // "Saving to X" is what a program says while it works.
    let spelling = &text[verb.range.clone()];
    if before.is_empty() && spelling.ends_with("ing") && !spelling.contains(' ') {
        return false;
    }
    let mut previous = hits[..index]
        .iter()
        .rev()
        .take_while(|hit| hit.range.end >= before.len());
    let leads_to_it = |hit: &Hit| {
        matches!(hit.cue, Cue::Leader | Cue::Contrast | Cue::Actor) && hit.range.end == before.len()
    };
    let is_a_whole_phrase = matches!(verb.cue, Cue::Write | Cue::Read) && spelling.contains(' ')
        || spelling.contains(" be ");
    let opens = !before.ends_with(|c: char| c.is_ascii_alphabetic() || c == '`')
        || before.ends_with("ly")
        || is_a_whole_phrase
        || lacks_only_its_comma(text, hits) && has_object(hits, index)
        || ends_a_loop(before) && text[verb.range.end..].starts_with(" `")
        || previous.any(leads_to_it);
    let mut next = hits[index..]
        .iter()
        .take_while(|hit| hit.range.start <= verb.range.end + 1);
    opens && !next.any(|hit| hit.cue == Cue::Narrate && hit.range.start > verb.range.end)
}

/// "When done write it to X".
fn lacks_only_its_comma(text: &str, hits: &[Hit]) -> bool {
    hits[0].cue == Cue::Condition && hits[0].range.start <= "**".len() && !text.contains(',')
}

/// "For every card", with no comma.
fn ends_a_loop(before: &str) -> bool {
    let mut words = words::of(before);
    let mut next_is = |any: &[&str]| {
        words
            .next()
            .is_some_and(|word| any.iter().any(|one| word.eq_ignore_ascii_case(one)))
    };
    next_is(&["for"])
        && next_is(&["each", "every"])
        && words.next().is_some()
        && words.nth(MAX_WORDS_OF_A_LOOP - 1).is_none()
}

/// Whether "it", "the" or the like comes straight after the verb at `hits[index]`.
fn has_object(hits: &[Hit], index: usize) -> bool {
    let next = hits[index].range.end + 1;
    hits[index..]
        .iter()
        .take_while(|hit| hit.range.start <= next)
        .any(|hit| hit.cue == Cue::Object && hit.range.start == next)
}

pub fn word_after<'t>(text: &'t str, hit: &Hit) -> &'t str {
    words::of(&text[hit.range.end..]).next().unwrap_or_default()
}
