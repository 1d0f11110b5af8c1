//! A variable carries a sign to wherever it is used, and a block that is read needs what sets its variables.

use std::collections::HashMap;
use std::ops::Range;

use memchr::{memchr_iter, memmem};

use crate::lint::name::spelling;
use crate::text::words;

/// How far an assignment is taken to reach if it does not end on its line, and how many others it may hold.
const LONGEST_VALUE: usize = 2048;
const MAX_INNER_ASSIGNMENTS: usize = 16;

/// Where a variable's name stands.
type Place<'t> = (usize, &'t str);

pub struct Variables<'t> {
    text: &'t str,
    /// Both in order.
    assignments: Vec<Place<'t>>,
    uses: Vec<Place<'t>>,
    assignments_of: HashMap<&'t str, Vec<usize>>,
    uses_of: HashMap<&'t str, Vec<usize>>,
}

impl<'t> Variables<'t> {
    pub fn of(text: &'t str) -> Self {
        let uses: Vec<_> = words::variables(text).collect();
        let assignments = if uses.is_empty() {
            Vec::new()
        } else {
            assignments(text)
        };
        Self {
            text,
            assignments_of: by_name(&assignments),
            uses_of: by_name(&uses),
            assignments,
            uses,
        }
    }

    /// The paths that a variable is set to, each with where.
    pub fn values_of(&self, name: &'t str) -> impl Iterator<Item = Place<'t>> {
        self.assignments_of
            .get(name)
            .into_iter()
            .flatten()
            .map(move |&at| (at, self.value((at, name))))
    }

    /// Whether there is any use of a variable that is being set at that offset.
    pub fn is_used_at(&self, offset: usize) -> bool {
        self.assignments_around(offset)
            .any(|(_, name)| self.uses_of.contains_key(name))
    }

    /// The signs, and the uses of each variable that one of them goes into.
    pub fn carry_forward(&self, mut signs: Vec<usize>) -> Vec<usize> {
        // For each variable, how many of its first uses are not yet among the signs.
        let (mut untaken, mut next) = (HashMap::new(), 0);
        while let Some(&sign) = signs.get(next) {
            for &(at, name) in self.assignments_around(sign) {
                let Some(uses) = self.uses_of.get(name) else {
                    continue;
                };
                let untaken = untaken.entry(name).or_insert(uses.len());
                let first = uses[..*untaken].partition_point(|&used| used < at);
                signs.extend(&uses[first..*untaken]);
                *untaken = first;
            }
            next += 1;
        }
        signs
    }

    /// The assignments of a path that any of the places goes into, directly or through other variables.
    pub fn paths_made_from(&self, places: Vec<usize>) -> Vec<usize> {
        let assignments = self
            .carry_forward(places)
            .into_iter()
            .flat_map(|at| self.assignments_around(at));
        let is_a_path = |place: &&Place<'t>| {
            let value = self.value(**place);
            let first_variable = words::variables(value)
                .next()
                .filter(|_| !value.starts_with("$("));
            let is_built_on_a_path =
                |(_, name)| self.values_of(name).any(|(_, other)| other.contains('/'));
            spelling::components(value).count() > 1
                || first_variable.is_some_and(is_built_on_a_path)
        };
        assignments.filter(is_a_path).map(|&(at, _)| at).collect()
    }

    /// Those above the block that set one of its variables, but for any that were taken before.
    pub fn take_assignments_for(&mut self, block: &Range<usize>) -> Vec<usize> {
        let uses = &self.uses[self.uses.partition_point(|&(at, _)| at < block.start)..];
        let mut taken = Vec::new();
        for (_, name) in uses.iter().take_while(|(at, _)| *at < block.end) {
            let Some(assignments) = self.assignments_of.get_mut(name) else {
                continue;
            };
            let above = assignments.partition_point(|&at| at < block.start);
            taken.extend(assignments.drain(..above));
        }
        taken
    }

    fn value(&self, (at, name): Place<'t>) -> &'t str {
        let after = &self.text[at + name.len()..];
        let value = after
            .strip_prefix(" in ")
            .unwrap_or(after)
            .trim_start_matches(['=', '"', '\'']);
        &value[..spelling::length(value)]
    }

    fn assignments_around(&self, offset: usize) -> impl Iterator<Item = &Place<'t>> {
        let started =
            &self.assignments[..self.assignments.partition_point(|&(at, _)| at <= offset)];
        let near = started.iter().rev().take(MAX_INNER_ASSIGNMENTS);
        near.filter(move |&&(at, _)| {
            offset - at < LONGEST_VALUE && is_unfinished(&self.text[at..offset])
        })
    }
}

/// Whether an assignment that starts this text may still be going on at its end.
fn is_unfinished(text: &str) -> bool {
    let Some((line, _)) = text.split_once('\n') else {
        return true;
    };
    let count = |c| line.matches(c).count();
    line.ends_with('\\') || count('(') > count(')') || count('"') % 2 == 1
}

/// Each `name=` and `for name in`.
fn assignments(text: &str) -> Vec<Place<'_>> {
    let target = |at: usize| {
        text[..at]
            .trim_end_matches('+')
            .trim_end_matches(words::is_identifier_char)
            .len()
    };
    let place = |at: usize| (at, words::leading_identifier(&text[at..]));
    let equals = memchr_iter(b'=', text.as_bytes()).map(target).map(place);
    let loops = memmem::find_iter(text.as_bytes(), "for ").map(|at| place(at + "for ".len()));
    let loops = loops.filter(|(at, name)| text[at + name.len()..].starts_with(" in "));
    let mut assignments: Vec<_> = equals
        .chain(loops)
        .filter(|(_, name)| !name.is_empty())
        .collect();
    assignments.sort_by_key(|&(at, _)| at);
    assignments
}

fn by_name<'t>(places: &[Place<'t>]) -> HashMap<&'t str, Vec<usize>> {
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    places
        .iter()
        .for_each(|&(at, name)| by_name.entry(name).or_default().push(at));
    by_name
}
