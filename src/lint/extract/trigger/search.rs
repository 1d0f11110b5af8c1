//! Finds every place of many literals, whatever their case.

use std::ops::Range;

use aho_corasick::Anchored;
use aho_corasick::automaton::{Automaton, StateID};
use aho_corasick::dfa::DFA;

/// Each step of the automaton waits for a load from memory, so it takes this many parts of a text in turn.
const LANES: usize = 6;

pub struct Search(DFA);

impl Search {
    pub fn new(literals: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        Self(
            DFA::builder()
                .ascii_case_insensitive(true)
                .prefilter(false)
                .build(literals)
                .expect("the list is small"),
        )
    }

    /// Each with the index of its literal, in no order.
    pub fn find(&self, text: &str) -> Vec<(Range<usize>, usize)> {
        let (dfa, bytes) = (&self.0, text.as_bytes());
        let mut found = Vec::new();
        let mut note = |state: StateID, end: usize| {
            let literals = (0..dfa.match_len(state)).map(|nth| dfa.match_pattern(state, nth));
            found.extend(
                literals.map(|literal| (end - dfa.pattern_len(literal)..end, literal.as_usize())),
            );
        };
        let mut states = [dfa
            .start_state(Anchored::No)
            .expect("the search is not anchored"); LANES];
        let length = bytes.len() / LANES;
        let lanes: [&[u8]; LANES] = std::array::from_fn(|lane| &bytes[lane * length..][..length]);
        for step in 0..length {
            for (lane, state) in states.iter_mut().enumerate() {
                *state = dfa.next_state(Anchored::No, *state, lanes[lane][step]);
                if dfa.is_special(*state) {
                    note(*state, lane * length + step + 1);
                }
            }
        }
        // Each lane runs on for as long as a literal may have started in it, and the last takes what is left over.
        for (lane, mut state) in states.into_iter().enumerate() {
            let start = (lane + 1) * length;
            for (at, &byte) in bytes
                .iter()
                .enumerate()
                .skip(start)
                .take(dfa.max_pattern_len() + LANES)
            {
                state = dfa.next_state(Anchored::No, state, byte);
                if dfa.is_special(state) {
                    note(state, at + 1);
                }
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    #[test]
    fn a_literal_is_found_wherever_it_stands() {
        let search = super::Search::new(["/tmp", "tmpdir"]);
        for (before, after) in (0..40).flat_map(|before| (0..40).map(move |after| (before, after)))
        {
            let found: HashSet<_> = search
                .find(&format!(
                    "{}/TmpDir{}",
                    " ".repeat(before),
                    " ".repeat(after)
                ))
                .into_iter()
                .collect();
            assert_eq!(
                found,
                HashSet::from([(before..before + 4, 0), (before + 1..before + 7, 1)])
            );
        }
    }
}
