//! What tells the reader to make the directory, in the language of the file.

use crate::catalog::vocabulary::{Marks, SENTENCES, Translation, Wording};
use crate::text;

const SAMPLE: usize = 16 << 10;
/// A language that has letters of its own has one this often, even amid code.
const CHARACTERS_PER_LETTER: usize = 25;

pub fn wording_for(file: &str) -> &'static Wording {
    let sample = text::head(file, SAMPLE);
    let score = |language: &&Translation| match &language.marks {
        Marks::Letters(first, last) => {
            let letters = sample
                .chars()
                .filter(|c| (first..=last).contains(&c))
                .count();
            if letters * CHARACTERS_PER_LETTER > sample.chars().count() {
                usize::MAX
            } else {
                0
            }
        }
        Marks::Words(common) => sample
            .split(' ')
            .filter(|word| common.iter().any(|known| known == word))
            .count(),
    };
    // Of equals, the last is taken.
    &SENTENCES
        .language
        .iter()
        .rev()
        .max_by_key(score)
        .expect("English is listed")
        .wording
}
