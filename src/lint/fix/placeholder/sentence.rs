//! What tells the reader to make the directory, in the language of the file.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::catalog::vocabulary::{Marks, SENTENCES, Wording};
use crate::text;

const SAMPLE: usize = 16 << 10;
/// A language that has letters of its own has one this often, even amid code.
const CHARACTERS_PER_LETTER: usize = 25;

/// Each with the index of the one language in which it is common.
static COMMON_WORDS: LazyLock<HashMap<&str, usize>> = LazyLock::new(|| {
    let mut common = HashMap::default();
    for (index, language) in SENTENCES.language.iter().enumerate() {
        if let Marks::Words(words) = &language.marks {
            common.extend(words.iter().map(|word| (word.as_str(), index)));
        }
    }
    common
});

pub fn wording_for(file: &str) -> &'static Wording {
    let (sample, languages) = (text::head(file, SAMPLE), &SENTENCES.language);
    let mut words = vec![0; languages.len()];
    for &language in sample.split(' ').filter_map(|word| COMMON_WORDS.get(word)) {
        words[language] += 1;
    }
    let letters: Vec<_> = sample.chars().filter(|c| !c.is_ascii()).collect();
    let score = |&language: &usize| match languages[language].marks {
        Marks::Letters(first, last) => {
            let own = letters.iter().filter(|&c| (first..=last).contains(c));
            let is_frequent = own.count() * CHARACTERS_PER_LETTER > sample.chars().count();
            if is_frequent { usize::MAX } else { 0 }
        }
        Marks::Words(_) => words[language],
    };
    // Of equals, the last is taken.
    let best = (0..languages.len()).rev().max_by_key(score);
    &languages[best.expect("English is listed")].wording
}
