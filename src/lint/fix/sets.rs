//! Disjoint sets of families.

use std::collections::HashMap;

use crate::lint::name::Family;

/// Comparing patterns with names is quadratic, and no real file comes near this.
const MAX_PATTERNS: usize = 200;

#[derive(Default)]
pub struct Sets {
    pub families: Vec<Family>,
    indexes: HashMap<Family, usize>,
    parents: Vec<usize>,
}

impl Sets {
    pub fn add(&mut self, family: Family) -> usize {
        *self.indexes.entry(family).or_insert_with_key(|family| {
            self.families.push(family.clone());
            self.parents.push(self.parents.len());
            self.parents.len() - 1
        })
    }

    pub fn leader(&self, mut member: usize) -> usize {
        while self.parents[member] != member {
            member = self.parents[member];
        }
        member
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.leader(one), self.leader(other));
        self.parents[one.max(other)] = one.min(other);
    }

    pub fn join_covered(&mut self) {
        let all = 0..self.families.len();
        let patterns: Vec<_> = all
            .clone()
            .filter(|&index| self.families[index].varies())
            .collect();
        for other in all {
            // With too many to compare, any of them may cover any name.
            let covers = |&&pattern: &&usize| {
                patterns.len() > MAX_PATTERNS
                    || self.families[pattern].covers(&self.families[other])
            };
            let covering: Vec<_> = patterns
                .iter()
                .take(MAX_PATTERNS)
                .filter(covers)
                .copied()
                .collect();
            covering
                .into_iter()
                .for_each(|pattern| self.join(pattern, other));
        }
    }
}
