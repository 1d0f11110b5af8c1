//! A variable carries a sign to wherever it is used, and a block that is read needs what sets its variables.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use memchr::{memchr_iter, memmem, memrchr_iter};

use crate::lint::name::spelling;
use crate::text::{self, words};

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
    /// For each variable, how many of its first assignments were taken.
    taken: HashMap<&'t str, usize>,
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
            taken: HashMap::new(),
        }
    }

    /// The paths that a variable is set to, each with where.
    pub fn values_of(&self, name: &str) -> impl Iterator<Item = Place<'t>> {
        let known = self.assignments_of.get_key_value(name).into_iter();
        known.flat_map(move |(name, places)| {
            places.iter().map(move |&at| (at, self.value((at, name))))
        })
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

    /// The lines around an offset that belong together, or all of its block if that is not clear.
    pub fn statement_around(&self, at: usize, block: &Range<usize>) -> Range<usize> {
        let runs_on = |end: usize| {
            self.text[..end]
                .trim_end_matches([' ', '\r'])
                .ends_with(['\\', '|', '('])
        };
        let before = text::tail(&self.text[block.start..at], LONGEST_VALUE);
        let after = text::head(&self.text[at..block.end], LONGEST_VALUE);
        let mut starts = memrchr_iter(b'\n', before.as_bytes()).map(|end| at - before.len() + end);
        let mut ends = memchr_iter(b'\n', after.as_bytes()).map(|end| at + end);
        let start = starts.find(|&end| !runs_on(end)).unwrap_or(block.start);
        let lines = start..ends.find(|&end| !runs_on(end)).unwrap_or(block.end);
        if lines == *block || is_open(&self.text[lines.clone()]) {
            block.clone()
        } else {
            lines
        }
    }

    /// Those that may give the statement one of its variables, but for any that were taken before.
    pub fn take_assignments_for(
        &mut self,
        statement: &Range<usize>,
        block: &Range<usize>,
    ) -> Vec<usize> {
        let uses = &self.uses[self.uses.partition_point(|&(at, _)| at < statement.start)..];
        let mut taken = Vec::new();
        for &(used, name) in uses.iter().take_while(|(at, _)| *at < statement.end) {
            let Some(assignments) = self.assignments_of.get(name) else {
                continue;
            };
            let above = &assignments[..assignments.partition_point(|&at| at < used)];
            let is_certain = |&at: &usize| {
                let line = &self.text[text::line_start(self.text, at)..at];
                at >= block.start && line.trim().is_empty() && self.text[at..used].contains('\n')
            };
            if let Some(&last) = above.last().filter(|last| is_certain(last)) {
                taken.push(last);
                continue;
            }
            let done = self.taken.entry(name).or_default();
            taken.extend(above.iter().skip(*done));
            *done = above.len().max(*done);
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
    line.ends_with('\\') || is_open(line)
}

fn is_open(lines: &str) -> bool {
    let count = |byte| memchr_iter(byte, lines.as_bytes()).count();
    count(b'(') != count(b')') || count(b'"') % 2 == 1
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
