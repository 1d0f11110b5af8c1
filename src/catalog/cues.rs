//! Finds cue words in prose. `rules/data/cues.toml` says what each kind means.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "kebab-case")]
pub enum Cue {
    Forbid,
    Reject,
    Condemn,
    Contrast,
    Condition,
    Bad,
    Pointer,
    Good,
    Sample,
    Narrate,
    Predicate,
    Determiner,
    Filler,
    Execute,
    Direct,
    Write,
    Read,
    Delete,
    Produced,
    Elsewhere,
    SetUp,
}

impl Cue {
    pub fn is_verb(self) -> bool {
        matches!(self, Self::Execute | Self::Direct | Self::Write | Self::Read | Self::Delete)
    }
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub cue: Cue,
    pub range: Range<usize>,
}

struct Lexicon {
    searcher: AhoCorasick,
    /// For each pattern: its cue, and whether more letters may follow it.
    entries: Vec<(Cue, bool)>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let tables: BTreeMap<Cue, BTreeMap<String, String>> =
        super::parse(include_str!("../../rules/data/cues.toml"));
    let (mut patterns, mut entries) = (Vec::new(), Vec::new());
    for (&cue, languages) in &tables {
        for word in languages.values().flat_map(|list| list.split(',')).map(str::trim) {
            for spelling in spellings(word.trim_end_matches('*')) {
                patterns.push(spelling);
                entries.push((cue, word.ends_with('*')));
            }
        }
    }
    let searcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::NoncontiguousNFA)) // The quickest to build; little text is searched.
        .build(patterns)
        .expect("the cue list is small");
    Lexicon { searcher, entries }
});

/// The searcher folds ASCII case only, so other scripts get their capitals spelled out.
fn spellings(word: &str) -> Vec<String> {
    let mut spellings = vec![word.to_owned()];
    if !word.is_ascii() {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        spellings.extend([first.to_uppercase() + rest, word.to_uppercase()]);
        spellings.dedup_by(|a, b| a.eq_ignore_ascii_case(b));
    }
    spellings
}

/// The cues in `text`, in order. One word can be several kinds of cue.
pub fn find(text: &str) -> Vec<Hit> {
    let mut hits: Vec<Hit> = (LEXICON.searcher.find_overlapping_iter(text))
        .filter_map(|found| {
            let (cue, is_stem) = LEXICON.entries[found.pattern()];
            let whole = is_word_edge(text, found.start()) && (is_stem || is_word_edge(text, found.end()));
            whole.then(|| Hit { cue, range: found.range() })
        })
        .collect();
    hits.sort_by_key(|hit| (hit.range.start, std::cmp::Reverse(hit.range.end), hit.cue));
    let mut longest = 0..0;
    hits.retain(|hit| {
        if hit.range.end > longest.end {
            longest = hit.range.clone();
        }
        hit.range == longest
    });
    hits
}

pub fn has(text: &str, cue: Cue) -> bool {
    find(text).iter().any(|hit| hit.cue == cue)
}

/// Whether the verb at `hits[index]` directs the reader. "The output" and "`x` and `y` save" do not.
pub fn is_imperative(text: &str, hits: &[Hit], index: usize) -> bool {
    let verb = &hits[index].range;
    let before = text[..verb.start].trim_end_matches([' ', '\n']);
    let mut adjacent = hits[..index].iter().rev().take_while(|hit| hit.range.end >= before.len());
    let is_english = text[verb.clone()].is_ascii();
    !adjacent.any(|hit| hit.cue == Cue::Determiner && hit.range.end == before.len())
        && !(is_english
            && before.ends_with('`')
            && !text[verb.end..].trim_start_matches(['.', ' ']).is_empty())
}

/// Whether a character belongs to a script that puts no spaces around its words or particles.
pub fn is_unspaced(c: char) -> bool {
    c >= '\u{2e80}'
}

fn is_word_edge(text: &str, at: usize) -> bool {
    let in_word = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    let (mut before, mut after) = (text[..at].chars().rev(), text[at..].chars());
    let joins = |c: char| matches!(c, '-' | '_' | '/' | '\'' | '.');
    match (before.next(), after.next()) {
        (Some(left), Some(right)) if in_word(left) && in_word(right) => false,
        (Some(left), Some(right)) if in_word(left) && joins(right) => !after.next().is_some_and(in_word),
        (Some(left), Some(right)) if joins(left) && in_word(right) => !before.next().is_some_and(in_word),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cues_are_whole_words() {
        assert!(has("NEVER do it", Cue::Forbid));
        assert!(!has("nevertheless, see never-land.md", Cue::Forbid));
    }

    #[test]
    fn the_longer_cue_wins() {
        assert!(!has("Don't forget the tests", Cue::Forbid));
    }

    #[test]
    fn capitals_match_in_any_script() {
        assert!(has("Сохраните отчёт", Cue::Write));
        assert!(has("Évitez cela", Cue::Forbid));
    }
}
