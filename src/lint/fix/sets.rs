//! Disjoint sets.

use std::collections::HashMap;
use std::hash::Hash;

use crate::lint::name::Family;

/// Comparing patterns with names is quadratic, and no real file comes near this.
const MAX_PATTERNS: usize = 200;

pub struct Sets<T> {
    pub members: Vec<T>,
    indexes: HashMap<T, usize>,
    parents: Vec<usize>,
}

impl<T: Clone + Eq + Hash> Sets<T> {
    pub fn new() -> Self {
        Self {
            members: Vec::new(),
            indexes: HashMap::new(),
            parents: Vec::new(),
        }
    }

    pub fn add(&mut self, member: T) -> usize {
        *self.indexes.entry(member).or_insert_with_key(|member| {
            self.members.push(member.clone());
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
}

impl Sets<Family> {
    pub fn join_covered(&mut self) {
        let all = 0..self.members.len();
        let patterns: Vec<_> = all
            .clone()
            .filter(|&index| self.members[index].varies())
            .collect();
        for other in all {
            // With too many to compare, any of them may cover any name.
            let covers = |&&pattern: &&usize| {
                patterns.len() > MAX_PATTERNS || self.members[pattern].covers(&self.members[other])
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
