//! Decides which files and blocks are worth parsing. It may let too much through, but never too little.
//!
//! Every finding of a default run needs some sign in the text: a temp directory, `pkill`, a name like
//! `pr-body.md`. A search for the literals in `sign` finds the candidates, `reader` looks at each,
//! and `spread` adds the blocks and `statements` that variables tie to those. After parsing, `residue` says
//! whether the file has to stay in memory.

mod reader;
mod residue;
mod sign;
mod spread;
mod statements;

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::document::MARK;
use crate::catalog::Catalog;
pub use residue::could_report;
use sign::Sign;
pub use spread::spread;

/// The vectorised search slows down with many literals at once, and with short ones among long ones.
const LITERALS_PER_SEARCH: usize = 32;
const SHORT: usize = 4;

pub struct Sieve(Vec<Search>);

struct Search {
    searcher: AhoCorasick,
    /// For each literal: what it, and any shorter literal that it starts with, may be a sign of.
    signs: Vec<Vec<(usize, Sign)>>,
}

impl Search {
    fn new(literals: &[(String, Vec<Sign>)]) -> Self {
        let signs_of = |(literal, _): &(String, _)| {
            let starts = literals.iter().filter(|(start, _)| literal.starts_with(start));
            starts.flat_map(|(start, signs)| signs.iter().map(|sign| (start.len(), sign.clone()))).collect()
        };
        let searcher = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(literals.iter().map(|(literal, _)| literal));
        Self {
            searcher: searcher.expect("the list is small"),
            signs: literals.iter().map(signs_of).collect(),
        }
    }
}

impl Sieve {
    pub fn new(catalog: &Catalog) -> Self {
        let mut by_literal: BTreeMap<String, Vec<Sign>> = BTreeMap::new();
        for (literal, sign) in sign::all(catalog) {
            by_literal.entry(literal.to_ascii_lowercase()).or_default().push(sign);
        }
        let (short, long): (Vec<_>, Vec<_>) =
            by_literal.into_iter().partition(|(literal, _)| literal.len() < SHORT);
        Self(
            short
                .chunks(LITERALS_PER_SEARCH)
                .chain(long.chunks(LITERALS_PER_SEARCH))
                .map(Search::new)
                .collect(),
        )
    }

    /// The offsets of the signs in `text`, or `None` if all of it has to be read.
    pub fn signs(&self, text: &str) -> Option<Vec<usize>> {
        // To tell whether a comment is unused, the strict rules have to run too.
        if memchr::memmem::find(text.as_bytes(), MARK.as_bytes()).is_some() {
            return None;
        }
        let lower = text.to_ascii_lowercase();
        let mut reader = reader::Reader::new(text, &lower);
        for search in &self.0 {
            let mut from = 0;
            while let Some(found) = search.searcher.find(&lower.as_bytes()[from..]) {
                let at = from + found.start();
                search.signs[found.pattern()]
                    .iter()
                    .for_each(|(length, sign)| reader.look_at(at..at + length, sign));
                from = at + 1;
            }
        }
        reader.finish()
    }
}
