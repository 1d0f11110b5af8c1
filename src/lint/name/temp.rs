//! The spellings of the temp directory, and where a text has them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::{hole, spelling};
use crate::catalog::vocabulary::NAMES;
use crate::text;
use crate::text::words::{self, is_identifier_char};

/// How every spelling of "the temp directory, wherever it is" is written in a name.
pub const DIRECTORY: &str = "$TMPDIR";

/// The length of the shared temp directory that `text` starts with.
pub fn root(text: &str) -> Option<usize> {
    let length = match text.as_bytes().first()? {
        b'/' => NAMES
            .temp_directories
            .iter()
            .find(|directory| text.starts_with(*directory))
            .map(String::len),
        _ => variable(text).or_else(|| expression(text)),
    }?;
    let rest = &text[length..];
    let runs_on = rest.starts_with(|c: char| is_identifier_char(c) || c == '-')
        || rest
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(is_identifier_char));
    (!runs_on || is_glued(text, length)).then_some(length)
}

/// `${TMPDIR}notes`, as macOS ends that variable with a slash.
fn is_glued(text: &str, root: usize) -> bool {
    text[..root] == *"${TMPDIR}" && text[root..].starts_with(char::is_alphabetic)
}

fn variable(text: &str) -> Option<usize> {
    let after = text.strip_prefix('$')?;
    let name = words::leading_identifier(after.strip_prefix('{').unwrap_or(after));
    NAMES
        .temp_variables
        .iter()
        .any(|variable| variable == name)
        .then(|| hole::length(text))
        .flatten()
}

fn expression(text: &str) -> Option<usize> {
    let starts = |expression: &&String| {
        text.get(..expression.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(expression))
    };
    NAMES.temp_expressions.iter().find(starts).map(String::len)
}

/// The paths under a temp directory that `text` spells out.
pub fn paths(text: &str) -> Vec<Range<usize>> {
    let mut paths: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.match_indices(['/', '$', '%', '<']) {
        if paths.last().is_some_and(|last| at < last.end) || !spelling::can_start(text, at) {
            continue;
        }
        let Some(root) = root(&text[at..]) else {
            continue;
        };
        let below = &text[at + root..];
        let length = spelling::length(below);
        if length > 1 && (below.starts_with(['/', '\\', '.']) || is_glued(&text[at..], root)) {
            paths.push(at..at + root + length);
        }
    }
    paths
}

/// The lines that may name a temp directory, each with its offset.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    static ROOTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostFirst)
            .kind(Some(AhoCorasickKind::NoncontiguousNFA)) // The quickest to build.
            .build(&*SPELLINGS)
            .expect("the list is small")
    });
    let mut end = 0;
    std::iter::from_fn(move || {
        let at = end + ROOTS.find(&text[end..])?.start();
        let start = text::line_start(text, at);
        end = text::line_end(text, at);
        Some((start, &text[start..end]))
    })
}

/// Every spelling of a temp directory holds one of these.
pub static SPELLINGS: LazyLock<Vec<String>> = LazyLock::new(spellings);

fn spellings() -> Vec<String> {
    let in_any_case = NAMES.temp_expressions.iter().flat_map(|written| {
        [
            written.clone(),
            written.to_lowercase(),
            written.to_uppercase(),
        ]
    });
    let all: BTreeSet<_> = NAMES
        .temp_directories
        .iter()
        .chain(&NAMES.temp_variables)
        .cloned()
        .chain(in_any_case)
        .collect();
    all.iter()
        .filter(|longer| {
            !all.iter()
                .any(|other| other != *longer && longer.contains(other))
        })
        .cloned()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        paths(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn finds_temp_paths_in_running_text() {
        assert_eq!(
            found("see /tmp/a.md, then (/var/tmp/<pr number>/b)."),
            ["/tmp/a.md", "/var/tmp/<pr number>/b"]
        );
        assert_eq!(
            found("${TMPDIR:-/tmp}/a and %TEMP%\\b"),
            ["${TMPDIR:-/tmp}/a", "%TEMP%\\b"]
        );
        assert_eq!(
            found("./tmp/a app/tmp/b /tmpfs/c host:/tmp/d /tmp /tmp/"),
            [""; 0]
        );
    }
}
