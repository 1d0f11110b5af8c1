//! Finds the commands in calls of an agent's tools, as a text shows them.

use std::ops::Range;

use crate::lint::name::meaning;
use crate::text::{self, words};

const LONGEST_CALL: usize = 1000;
const QUOTES: [char; 2] = ['"', '\''];

pub struct Call {
    /// From the tool's name to the end of the command.
    pub whole: Range<usize>,
    pub command: Range<usize>,
}

/// `Bash("make")` and `terminal(command="make")`, as opposed to the permission `Bash(make:*)`.
pub fn commands(text: &str) -> impl Iterator<Item = Call> {
    text.match_indices('(').filter_map(|(bracket, _)| {
        let tool =
            Some(words::trailing_identifier(&text[..bracket])).filter(|tool| !tool.is_empty())?;
        let first = bracket + 1;
        let within = command(tool, text::head(&text[first..], LONGEST_CALL))?;
        (!meaning::is_remote(tool)).then(|| Call {
            whole: bracket - tool.len()..first + within.end + 1,
            command: first + within.start..first + within.end,
        })
    })
}

/// The string among the `arguments` that is a command line, without its quotes.
fn command(tool: &str, arguments: &str) -> Option<Range<usize>> {
    let mut at = 0;
    loop {
        let open = at + arguments[at..].find(|c| QUOTES.contains(&c) || matches!(c, '(' | ')'))?;
        let quote = arguments[open..]
            .chars()
            .next()
            .filter(|c| QUOTES.contains(c))?;
        let close = open + 1 + arguments[open + 1..].find(quote)?;
        let key = words::trailing_identifier(arguments[at..open].trim_end_matches(['=', ':', ' ']));
        if meaning::is_a_command_key(key) || key.is_empty() && at == 0 && tool == "Bash" {
            return Some(open + 1..close);
        }
        at = close + 1;
    }
}
