//! From signs to blocks. A variable carries a sign to wherever it is used, and a block that is read
//! needs the blocks that set its variables.

use std::collections::HashMap;
use std::ops::Range;

use crate::text::words;

/// How far an assignment is taken to reach if it does not end on its line.
const LONGEST_VALUE: usize = 2048;

/// Whether each of `blocks`, which are in order, has to be read.
pub fn spread(text: &str, mut signs: Vec<usize>, blocks: &[Range<usize>]) -> Vec<bool> {
    // Hooks in the frontmatter are read as one with the rest.
    if blocks.first().is_some_and(|first| signs.iter().any(|&at| at < first.start)) {
        return vec![true; blocks.len()];
    }
    let (uses, assignments) = (uses(text), assignments(text));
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

    let mut wanted = vec![false; blocks.len()];
    let mut pending = signs;
    while let Some(at) = pending.pop() {
        let index = blocks.partition_point(|block| block.end <= at);
        if blocks.get(index).is_some_and(|block| block.contains(&at))
            && !std::mem::replace(&mut wanted[index], true)
        {
            let used = uses[uses.partition_point(|&(at, _)| at < blocks[index].start)..]
                .iter()
                .take_while(|(at, _)| *at < blocks[index].end);
            pending.extend(used.filter_map(|(_, name)| assignments_of.remove(name)).flatten());
        }
    }
    wanted
}

/// Whether an assignment that starts this text is still going on at its end.
fn reaches(text: &str) -> bool {
    let Some((line, _)) = text.split_once('\n') else { return true };
    line.ends_with('\\')
        || line.matches('(').count() > line.matches(')').count()
        || line.matches('"').count() % 2 == 1
}

fn uses(text: &str) -> Vec<(usize, &str)> {
    let name =
        |at: usize| words::leading_identifier(text[at + 1..].strip_prefix('{').unwrap_or(&text[at + 1..]));
    memchr::memchr_iter(b'$', text.as_bytes())
        .map(|at| (at, name(at)))
        .filter(|(_, name)| !name.is_empty())
        .collect()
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
