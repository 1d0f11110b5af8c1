//! The words of a clause that are paths.

use std::collections::HashSet;
use std::ops::Range;

use crate::lint::name::{meaning, spelling, temp};

/// Temp paths anywhere, and other paths where a code span holds nothing else. Prose names the
/// project's own files all the time, so a relative one must be named like a scratch file, or be a command's output.
pub fn find(text: &str, is_an_output: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    let mut paths = temp::paths(text);
    let (temp_count, mut outputs) = (paths.len(), HashSet::new());
    for span in code_spans(text) {
        let code = &text[span.clone()];
        let next_temp = paths[..temp_count].partition_point(|temp| temp.end <= span.start);
        let holds_temp = paths[..temp_count]
            .get(next_temp)
            .is_some_and(|temp| temp.start < span.end);
        // A link to another document goes up as often as down.
        let is_above_the_checkout = code.starts_with("../") && !code.ends_with(".md");
        let is_relative = !code.starts_with(['~', '$', '<', '{']) && !is_above_the_checkout;
        let matters = if is_relative {
            let file_name = spelling::file_name(code);
            meaning::is_scratch(file_name)
                || meaning::is_lock(file_name)
                || code.contains("scratchpad/")
                || meaning::has_an_outputs_ending(code)
                    && outputs.insert(code)
                    && is_an_output(code)
        } else {
            code.contains('/')
        };
        if !holds_temp && matters && spelling::length(code) == code.len() {
            paths.push(span);
        }
    }
    paths.sort_by_key(|range| range.start);
    paths
}

pub fn code_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut ticks = text.match_indices('`').map(|(at, _)| at);
    std::iter::from_fn(move || Some(ticks.next()? + 1..ticks.next()?))
}
