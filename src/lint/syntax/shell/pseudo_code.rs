//! Hides from the shell parser what would open something that never ends, and take the rest of a block with it.

use crate::text::{self, words};

const LONGEST_EXPANSION: usize = 100;
const CONTRACTIONS: [&str; 6] = ["s ", "t ", "re ", "ll ", "ve ", "d "];

/// `None` if there is nothing to hide.
pub fn mask(shell: &str) -> Option<String> {
    let mut masked = shell.to_owned();
    for (start, line) in text::lines(shell).filter(|(_, line)| is_a_head(line)) {
        text::fill(&mut masked, start..start + line.len(), ' ');
    }
    for (at, _) in shell
        .match_indices('\'')
        .filter(|&(at, _)| is_an_apostrophe(shell, at))
    {
        text::fill(&mut masked, at..at + 1, ' ');
    }
    for at in escapes_in_patterns(shell) {
        text::fill(&mut masked, at..at + 2, '_');
    }
    (masked != shell).then_some(masked)
}

/// As in `${line#*\]}`, which is sound shell.
fn escapes_in_patterns(shell: &str) -> impl Iterator<Item = usize> {
    let is_in_an_expansion = |at: &usize| {
        let before = text::line_before(shell, *at, LONGEST_EXPANSION);
        before.rfind("${") > before.rfind('}')
    };
    let escapes = ["\\]", "\\'"]
        .into_iter()
        .flat_map(|escape| shell.match_indices(escape));
    escapes.map(|(at, _)| at).filter(is_in_an_expansion)
}

/// `for each file:`. With more syntax, the colon may be a command, or end a string or a comment.
fn is_a_head(line: &str) -> bool {
    let keyword = words::leading_identifier(line.trim_start());
    matches!(keyword, "for" | "if" | "elif" | "else" | "while")
        && line.ends_with(':')
        && !line.ends_with(" :")
        && !line.contains([';', '#', '"', '\''])
}

/// As in "don't", and unlike in `-d't '`.
fn is_an_apostrophe(shell: &str, at: usize) -> bool {
    let before = shell[..at].trim_end_matches(char::is_alphabetic);
    before.len() < at
        && (before.is_empty() || before.ends_with(char::is_whitespace))
        && CONTRACTIONS
            .iter()
            .any(|ending| shell[at + 1..].starts_with(ending))
}
