//! Decides which files and blocks are worth parsing. It may let too much through, but never too little.
//!
//! Every finding of a default run needs some sign in the text: a temp directory, `pkill`, a name like
//! `pr-body.md`. One search for literals from the rule data finds the candidates, `sign` looks at each,
//! and `spread` adds the blocks that variables tie to those.

mod sign;
mod spread;

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, MatchKind};

use super::document::MARK;
use crate::catalog::Catalog;
use sign::Sign;
pub use spread::spread;

pub struct Sieve {
    searcher: AhoCorasick,
    /// For each literal: what it, and any shorter literal that it starts with, may be a sign of.
    signs: Vec<Vec<(usize, Sign)>>,
}

impl Sieve {
    pub fn new(catalog: &Catalog) -> Self {
        let mut by_literal: BTreeMap<String, Vec<Sign>> = BTreeMap::new();
        for (literal, sign) in sign::all(catalog) {
            by_literal.entry(literal.to_ascii_lowercase()).or_default().push(sign);
        }
        let signs_of = |literal: &String| {
            let starts = by_literal.iter().filter(|(start, _)| literal.starts_with(*start));
            starts.flat_map(|(start, signs)| signs.iter().map(|sign| (start.len(), sign.clone()))).collect()
        };
        let searcher = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(by_literal.keys());
        Self {
            searcher: searcher.expect("the list is small"),
            signs: by_literal.keys().map(signs_of).collect(),
        }
    }

    /// The offsets of the signs in `text`, or `None` if all of it has to be read.
    pub fn signs(&self, text: &str) -> Option<Vec<usize>> {
        // To tell whether a comment is unused, the strict rules have to run too.
        if memchr::memmem::find(text.as_bytes(), MARK.as_bytes()).is_some() {
            return None;
        }
        let lower = text.to_ascii_lowercase();
        let mut reader = sign::Reader::new(text, &lower);
        let mut from = 0;
        while let Some(found) = self.searcher.find(&lower.as_bytes()[from..]) {
            let at = from + found.start();
            self.signs[found.pattern()]
                .iter()
                .for_each(|(length, sign)| reader.look_at(at..at + length, sign));
            from = at + 1;
        }
        reader.finish()
    }
}
