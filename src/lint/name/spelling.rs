//! Paths in text that is not a name yet: where one starts and ends, and what its components are.

use super::hole;
use crate::text;
use crate::text::words::is_identifier_char;

const LONGEST: usize = 1024;
/// After one of these, the rest of an address is a path.
const FILE_SCHEMES: [&str; 2] = ["file://", "sqlite:///"];

/// Whether a path can start here, rather than continue: `app/tmp`, `D:/tmp` and `host:/tmp` do not.
pub fn can_start(text: &str, at: usize) -> bool {
    let before = &text[..at];
    !scheme_at_the_end(before).is_empty()
        || before.ends_with(":-")
        || ends_in_an_option(before)
        || !before.ends_with(|c: char| is_identifier_char(c) || "./~:-})>]$\\".contains(c))
        || before.ends_with('>') && is_redirect(before)
}

/// `-log:`, whose value follows.
pub fn ends_in_an_option(text: &str) -> bool {
    let dashed = (text.strip_suffix(':'))
        .and_then(|rest| rest.trim_end_matches(char::is_alphabetic).strip_suffix('-'));
    dashed.is_some_and(|rest| {
        let before = rest.strip_suffix('-').unwrap_or(rest);
        before.is_empty() || before.ends_with([' ', '"'])
    })
}

/// Nothing, if it has none.
pub fn scheme_at_the_end(text: &str) -> &'static str {
    let mut schemes = FILE_SCHEMES.into_iter();
    schemes
        .find(|scheme| text.ends_with(scheme))
        .unwrap_or_default()
}

pub fn without_scheme(address: &str) -> &str {
    let mut paths = FILE_SCHEMES
        .iter()
        .filter_map(|scheme| address.strip_prefix(scheme));
    paths.next().unwrap_or(address)
}

/// As opposed to the end of a placeholder, as in `<project>/tmp/x`.
fn is_redirect(before: &str) -> bool {
    let word = before.rsplit(char::is_whitespace).next().unwrap_or(before);
    matches!(word.trim_end_matches('>'), "" | "1" | "2" | "&")
}

/// The length of the path that `text` starts with, less the punctuation after it.
pub fn length(text: &str) -> usize {
    let spaced = length_in(text, is_spaced_letter);
    // Where words have no spaces between them, only an ending and a quote show that one is a part of the path.
    if text[spaced..].starts_with(char::is_alphabetic) && text[..spaced].ends_with(['/', '-', '_'])
    {
        let whole = length_in(text, char::is_alphabetic);
        if text[spaced..whole].contains('.') && text[whole..].starts_with(['`', '"', '\'']) {
            return whole;
        }
    }
    spaced
}

fn length_in(text: &str, is_a_letter: fn(char) -> bool) -> usize {
    let (text, mut at) = (text::head(text, LONGEST), 0);
    while let Some(c) = text[at..].chars().next() {
        if let Some(part) = hole::length(&text[at..]) {
            at += part;
        } else if c.is_ascii_alphanumeric() || "/\\._-+@*?~#%".contains(c) || is_a_letter(c) {
            at += c.len_utf8();
        } else {
            break;
        }
    }
    // No name ends in a dash, so these dots are no part of the sentence.
    if ["-...", "_..."]
        .iter()
        .any(|elision| text[..at].ends_with(elision))
    {
        return at;
    }
    let path = text[..at].trim_end_matches(['.', '?', '\\']);
    path.strip_suffix("**")
        .filter(|path| !path.ends_with('/'))
        .unwrap_or(path)
        .trim_end_matches('.')
        .len()
}

fn is_spaced_letter(c: char) -> bool {
    c.is_alphabetic() && !crate::catalog::cues::is_unspaced(c)
}

/// The offset of each `/` that is not inside a hole.
pub(super) fn separators(path: &str) -> impl Iterator<Item = usize> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let (at, byte) = (next, *path.as_bytes().get(next)?);
            next += hole::OPENERS
                .contains(&byte)
                .then(|| hole::length(&path[at..]))
                .flatten()
                .unwrap_or(1);
            if byte == b'/' {
                return Some(at);
            }
        }
    })
}

pub fn components(path: &str) -> impl Iterator<Item = &str> {
    separators(path).chain([path.len()]).scan(0, |start, end| {
        let component = &path[*start..end];
        *start = end + 1;
        Some(component)
    })
}

pub fn file_name(path: &str) -> &str {
    &path[separators(path).last().map_or(0, |at| at + 1)..]
}

/// Whether the path has a wildcard outside its holes.
pub fn is_pattern(path: &str) -> bool {
    let wildcards = |text: &str| text.matches(['*', '?']).count();
    wildcards(path) > 0 && wildcards(path) > hole::all(path).into_iter().map(wildcards).sum()
}

/// Each `*` of the pattern stands for any text.
pub fn fits(pattern: &str, name: &str) -> bool {
    let mut literals = pattern.split('*');
    let rest = name.strip_prefix(literals.next().unwrap_or_default());
    let Some(last) = literals.next_back() else {
        return pattern == name;
    };
    let middle = rest.and_then(|rest| rest.strip_suffix(last));
    middle.is_some_and(|middle| {
        literals
            .try_fold(middle, |rest, literal| Some(rest.split_once(literal)?.1))
            .is_some()
    })
}
