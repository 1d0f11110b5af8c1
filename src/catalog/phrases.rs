//! Lists of phrases to look for in prose.

use std::collections::BTreeSet;

use aho_corasick::{AhoCorasick, MatchKind};
use serde::Deserialize;

use crate::text::{self, words};

/// In bytes, with any markup between its words; and in words.
const LONGEST_PHRASE: usize = 40;
const MAX_WORDS: usize = 3;

/// They match whole words, whatever their case and whatever is between them.
#[derive(Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Phrases {
    /// Each as its words.
    phrases: Vec<Vec<String>>,
    /// For the longest word of each, in small letters, with a capital, and in capitals.
    searcher: AhoCorasick,
}

impl From<Vec<String>> for Phrases {
    fn from(phrases: Vec<String>) -> Self {
        let phrases: Vec<Vec<_>> = phrases
            .iter()
            .map(|phrase| words::of(phrase).map(String::from).collect())
            .collect();
        let longest: BTreeSet<_> = phrases
            .iter()
            .filter_map(|words| words.iter().max_by_key(|word| word.len()))
            .collect();
        let spellings = |word: &String| {
            [
                word.clone(),
                word[..1].to_uppercase() + &word[1..],
                word.to_uppercase(),
            ]
        };
        let searcher = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(longest.into_iter().flat_map(spellings));
        Self {
            searcher: searcher.expect("the list is small"),
            phrases,
        }
    }
}

impl Phrases {
    pub fn are_in(&self, text: &str) -> bool {
        self.searcher.find_iter(text).any(|found| {
            let before: Vec<_> =
                words::of(text::tail(&text[..found.start()], LONGEST_PHRASE)).collect();
            let onward = words::of(text::head(&text[found.start()..], LONGEST_PHRASE));
            let near: Vec<_> = before[before.len().saturating_sub(MAX_WORDS)..]
                .iter()
                .copied()
                .chain(onward)
                .collect();
            let is_said = |phrase: &Vec<String>| {
                near.windows(phrase.len()).any(|said| {
                    said.iter()
                        .zip(phrase)
                        .all(|(a, b)| a.eq_ignore_ascii_case(b))
                })
            };
            !text[..found.start()].ends_with(char::is_alphanumeric)
                && self.phrases.iter().any(is_said)
        })
    }
}
