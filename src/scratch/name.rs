//! Names that prove promptlint chose them, so that `prune` needs no marker in a scratch directory
//! and still leaves everything else alone.

const UNIQUE_DIGITS: usize = 10;
const CHECK_DIGITS: usize = 6;
const LONGEST_LABEL: usize = 40;

/// `label-`, then digits that come from `unique`, then digits that check all before them.
pub fn signed(label: &str, unique: &[u8]) -> String {
    let stem = format!("{}-{}", plain(label), digest(unique, UNIQUE_DIGITS));
    format!("{stem}{}", digest(stem.as_bytes(), CHECK_DIGITS))
}

pub fn is_signed(name: &str) -> bool {
    let split = name
        .len()
        .checked_sub(CHECK_DIGITS)
        .and_then(|at| name.split_at_checked(at));
    split.is_some_and(|(stem, check)| digest(stem.as_bytes(), CHECK_DIGITS) == check)
}

/// A snapshot's name ends in the hash of its content.
pub fn of_snapshot(repository: &str, commit: &str, content: &[u8]) -> String {
    format!(
        "ctx-{}-{commit}-{}.md",
        plain(repository),
        digest(content, 16)
    )
}

pub fn is_of_snapshot(name: &str, content: impl FnOnce() -> Option<Vec<u8>>) -> bool {
    name.starts_with("ctx-")
        && content().is_some_and(|content| name.ends_with(&format!("-{}.md", digest(&content, 16))))
}

pub fn digest(bytes: &[u8], digits: usize) -> String {
    blake3::hash(bytes).to_hex()[..digits].to_owned()
}

/// An agent pastes the path into commands, so it must need no quoting.
fn plain(label: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
    let words: Vec<_> = label
        .split(|c| !is_plain(c))
        .map(|word| word.trim_matches('.'))
        .filter(|word| !word.is_empty())
        .collect();
    let joined = if words.is_empty() {
        "unnamed".to_owned()
    } else {
        words.join("-")
    };
    joined.chars().take(LONGEST_LABEL).collect()
}
