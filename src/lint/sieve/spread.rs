//! From signs to blocks. A variable carries a sign to wherever it is used, and a block that is read
//! needs what sets its variables.

use std::collections::HashMap;
use std::ops::Range;

use super::statements::{self, Statement};
use crate::text::words;

/// How far an assignment is taken to reach if it does not end on its line.
const LONGEST_VALUE: usize = 2048;

pub struct Selection {
    /// Whether each block has to be read.
    pub blocks: Vec<bool>,
    /// The shell statements in those blocks that play no part, in order.
    pub idle: Vec<Range<usize>>,
}

/// `blocks` are in order.
pub fn spread(text: &str, mut signs: Vec<usize>, blocks: &[Range<usize>]) -> Selection {
    // Hooks in the frontmatter are read as one with the rest.
    if blocks.first().is_some_and(|first| text[..first.start].contains("hooks:")) {
        return Selection { blocks: vec![true; blocks.len()], idle: Vec::new() };
    }
    let (uses, assignments) = (words::variables(text).collect::<Vec<_>>(), assignments(text));
    let (mut uses_of, mut assignments_of) = (by_name(&uses), by_name(&assignments));

    let mut next = 0;
    while let Some(&sign) = signs.get(next) {
        let earlier = assignments[..assignments.partition_point(|&(at, _)| at <= sign)].iter().rev();
        for &(at, name) in earlier.take_while(|(at, _)| sign - at < LONGEST_VALUE).take(16) {
            if uses_of.contains_key(name) && reaches(&text[at..sign]) {
                signs.extend(uses_of.remove(name).unwrap_or_default());
            }
        }
        next += 1;
    }

    let mut splits: HashMap<usize, Vec<(Statement, bool)>> = HashMap::new();
    let mut wanted = vec![false; blocks.len()];
    let mut pending: Vec<_> = signs.into_iter().map(|at| (at, true)).collect();
    while let Some((at, is_sign)) = pending.pop() {
        let index = blocks.partition_point(|block| block.end <= at);
        let Some(block) = blocks.get(index).filter(|block| block.contains(&at)) else { continue };
        let mut needed = Vec::new();
        if !std::mem::replace(&mut wanted[index], true) {
            match statements::split(text, block) {
                Some(split) => {
                    pending.extend(
                        split
                            .iter()
                            .filter(|statement| statement.has_lasting_effect)
                            .map(|statement| (statement.range.start, false)),
                    );
                    splits.insert(index, split.into_iter().map(|statement| (statement, false)).collect());
                }
                None => needed.push(block.clone()),
            }
        }
        if let Some(split) = splits.get_mut(&index) {
            let first = split.partition_point(|(statement, _)| statement.range.end <= at);
            // After `cd /tmp`, any relative name matters.
            let count = if is_sign && split[first].0.changes_directory { split.len() } else { 1 };
            for (statement, is_needed) in split[first..].iter_mut().take(count) {
                needed.extend((!std::mem::replace(is_needed, true)).then(|| statement.range.clone()));
            }
        }
        for range in needed {
            let used = uses[uses.partition_point(|&(at, _)| at < range.start)..]
                .iter()
                .take_while(|(at, _)| *at < range.end);
            pending.extend(
                used.filter_map(|(_, name)| assignments_of.remove(name)).flatten().map(|at| (at, false)),
            );
        }
    }
    let idle = splits.into_values().flatten().filter(|(_, is_needed)| !is_needed);
    let mut idle: Vec<_> = idle.map(|(statement, _)| statement.range).collect();
    idle.sort_by_key(|range| range.start);
    Selection { blocks: wanted, idle }
}

/// Whether an assignment that starts this text is still going on at its end.
fn reaches(text: &str) -> bool {
    let Some((line, _)) = text.split_once('\n') else { return true };
    line.ends_with('\\')
        || line.matches('(').count() > line.matches(')').count()
        || line.matches('"').count() % 2 == 1
}

/// Each `name=` and `for name`, at the start of the name.
fn assignments(text: &str) -> Vec<(usize, &str)> {
    let equals = memchr::memchr_iter(b'=', text.as_bytes())
        .map(|at| text[..at].trim_end_matches('+').trim_end_matches(words::is_identifier_char).len());
    let loops = memchr::memmem::find_iter(text.as_bytes(), "for ").map(|at| at + "for ".len());
    let loops =
        loops.filter(|&at| text[at + words::leading_identifier(&text[at..]).len()..].starts_with(" in "));
    let mut assignments: Vec<_> = equals
        .chain(loops)
        .map(|at| (at, words::leading_identifier(&text[at..])))
        .filter(|(_, name)| !name.is_empty())
        .collect();
    assignments.sort_by_key(|&(at, _)| at);
    assignments
}

fn by_name<'t>(places: &[(usize, &'t str)]) -> HashMap<&'t str, Vec<usize>> {
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    places.iter().for_each(|&(at, name)| by_name.entry(name).or_default().push(at));
    by_name
}
