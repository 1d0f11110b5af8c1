//! The parts of a name that are filled in later: variables, substitutions and placeholders.

use std::ops::Range;

use super::Key;
use crate::catalog::vocabulary::NAMES;
use crate::text::words;

/// What a hole can start with, unless it is a bare word.
pub(super) const OPENERS: [u8; 5] = *b"$<{[%";

/// A bracket that is open for longer is taken to be a stray one.
const LONGEST: usize = 400;

/// The length of the variable, substitution or placeholder that `text` starts with.
pub fn length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'$', b'{', ..] => Some(1 + bracketed(&text[1..], '{', '}')?),
        [b'$', b'(', ..] => Some(1 + bracketed(&text[1..], '(', ')')?),
        [b'$', b'$' | b'!' | b'@', ..] => Some(2),
        [b'$', ..] => {
            Some(1 + words::leading_identifier(&text[1..]).len()).filter(|&length| length > 1)
        }
        [b'<', next, ..] if !b"/<( ".contains(next) => bracketed(text, '<', '>'),
        [b'{', ..] => bracketed(text, '{', '}'),
        [b'[', next, ..] if next.is_ascii_alphabetic() => bracketed(text, '[', ']'),
        [b'%', b'(', ..] => {
            let end = 1 + bracketed(&text[1..], '(', ')')?;
            Some(end + usize::from(text[end..].starts_with(['s', 'd'])))
        }
        [b'%', ..] => {
            let end = 1 + words::leading_identifier(&text[1..]).len();
            text[1..]
                .starts_with(char::is_alphabetic)
                .then(|| end + usize::from(text[end..].starts_with('%')))
        }
        _ => None,
    }
}

fn bracketed(text: &str, open: char, close: char) -> Option<usize> {
    let mut depth = 0;
    for (at, c) in text
        .char_indices()
        .take_while(|&(at, c)| at < LONGEST && c != '\n')
    {
        depth += i32::from(c == open) - i32::from(c == close);
        if depth == 0 {
            return Some(at + 1);
        }
    }
    None
}

/// Such as `$PR`, `<branch>`, `TASK_ID` and `YYYY`.
pub fn all(text: &str) -> Vec<&str> {
    ranges(text).map(|range| &text[range]).collect()
}

/// With a star for each hole.
pub fn starred(text: &str) -> String {
    (all(text).into_iter()).fold(text.to_owned(), |text, hole| text.replace(hole, "*"))
}

pub(super) fn ranges(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (at, &text[at..]);
            let (first, word) = (rest.chars().next()?, words::leading_identifier(rest));
            let hole = length(rest).or(is_placeholder_word(word).then_some(word.len()));
            at += hole.unwrap_or(word.len().max(first.len_utf8()));
            if hole.is_some() {
                return Some(start..at);
            }
        }
    })
}

fn is_placeholder_word(word: &str) -> bool {
    let is_listed = |part| NAMES.placeholders.iter().any(|known| known == part);
    word.contains(|c: char| c.is_ascii_uppercase())
        && (word.contains("XXXX") || word.contains("YYYY") || word.split('_').any(is_listed))
}

/// How well one hole tells runs apart.
pub fn key(hole: &str) -> Key {
    if is_one_runs(hole) {
        return Key::PerRun;
    }
    let is_an_id =
        hole.ends_with("$$") || hole.ends_with("$$}") || mentions(hole, &NAMES.per_session);
    let is_always_set = !hole.contains(":-") || hole.contains("$$");
    if is_an_id && is_always_set {
        Key::Session
    } else {
        Key::Weak
    }
}

/// As in `${SESSION_ID:-none}`, which would tell runs apart but for its constant.
pub fn is_an_id_with_a_fallback(hole: &str) -> bool {
    hole.split_once(":-")
        .is_some_and(|(id, _)| key(id) > Key::Weak && key(hole) == Key::Weak)
}

/// A hook's input always has this field, so a fallback for it never applies. Options and the environment may lack it.
pub fn is_given_to_each_hook(code: &str) -> bool {
    let is_a_field = |at: usize| {
        let owner = code[..at].strip_suffix('.').map(words::trailing_identifier);
        let is_a_key = at == 0 || code[..at].ends_with(['"', '(']);
        is_a_key || owner.is_some_and(|owner| !words::any_in(owner, &NAMES.options))
    };
    words::occurrences(code, "session_id").any(is_a_field)
}

fn is_one_runs(hole: &str) -> bool {
    // With a constant to fall back on, all runs that lack the variable share it.
    let fallback = hole
        .strip_prefix("${")
        .and_then(|inner| inner.split_once(":-"));
    let surest = fallback.map_or(hole, |(_, fallback)| fallback);
    let mut formats = surest.split('%').skip(1);
    let is_finer_than_a_second = formats.any(|format| {
        ["N", "3N", "6N", "f"]
            .iter()
            .any(|unit| format.starts_with(unit))
    });
    is_finer_than_a_second
        || surest == "<run>"
        || mentions(surest, &NAMES.per_run) && !surest.contains("--per ")
}

/// That of the best hole in any text.
pub fn best_key(text: &str) -> Key {
    ranges(text)
        .map(|range| key(&text[range]))
        .max()
        .unwrap_or(Key::Constant)
}

pub fn is_per_run(text: &str) -> bool {
    ranges(text).any(|range| is_one_runs(&text[range]))
}

/// Whether one word of `part`, or two in a row, are listed. `uuidgen` is `uuid`, but `guide` is not `guid`.
fn mentions(part: &str, list: &[String]) -> bool {
    let mut part = words::split_humps(part);
    part.make_ascii_lowercase();
    let is_an_ending = |rest: &str| {
        let letters = rest.trim_end_matches(|c: char| c.is_ascii_digit() || c == 'x');
        letters.is_empty()
            || NAMES
                .id_endings
                .iter()
                .any(|ending| ending == rest || ending == letters)
    };
    let mut words = words::of(&part).peekable();
    while let Some(word) = words.next() {
        let word = Some(word.trim_start_matches(char::is_numeric))
            .filter(|rest| !rest.is_empty())
            .unwrap_or(word);
        let next = words.peek().copied().unwrap_or_default();
        let is_said = |listed: &String| match listed.strip_prefix(word) {
            Some(rest) if !rest.is_empty() => next.strip_prefix(rest).is_some_and(is_an_ending),
            _ => word.strip_prefix(listed).is_some_and(is_an_ending),
        };
        let starts_alike = |listed: &&String| listed.as_bytes()[0] == word.as_bytes()[0];
        if list.iter().filter(starts_alike).any(is_said) {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constant_fallback_is_not_per_run() {
        assert!(is_per_run("/tmp/a-$RUN_ID"));
        assert!(is_per_run("/tmp/a-${ID:-$(uuidgen)}"));
        assert!(!is_per_run("/tmp/a-${RUN_ID:-none}"));
        assert!(!is_per_run("/tmp/random-$BRAND"));
    }
}
