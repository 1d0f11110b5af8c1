//! The spelling of paths: where one starts and ends in running text, and which parts of it vary.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::catalog::vocabulary::NAMES;
use crate::text::words::{self, is_identifier_char};

/// How every spelling of "the temp directory, wherever it is" is written once resolved.
pub const TEMP: &str = "$TMPDIR";

/// What a variable part can start with.
const OPENERS: [u8; 5] = *b"$<{[%";

/// The length of the shared temp directory that `text` starts with.
pub fn temp_root(text: &str) -> Option<usize> {
    let length = match text.as_bytes().first()? {
        b'/' => NAMES.temp_directories.iter().find(|directory| text.starts_with(*directory)).map(String::len),
        _ => temp_variable(text).or_else(|| temp_expression(text)),
    }?;
    let rest = &text[length..];
    let runs_on = rest.starts_with(|c: char| is_identifier_char(c) || c == '-')
        || rest.strip_prefix('.').is_some_and(|rest| rest.starts_with(is_identifier_char));
    (!runs_on).then_some(length)
}

/// What a normalised name has below its temp directory, if it is in one.
pub fn below_temp(name: &str) -> Option<&str> {
    name[temp_root(name)?..].strip_prefix('/')
}

fn temp_variable(text: &str) -> Option<usize> {
    let after = text.strip_prefix('$')?;
    let name = words::leading_identifier(after.strip_prefix('{').unwrap_or(after));
    NAMES.temp_variables.iter().any(|variable| variable == name).then(|| variable_part(text)).flatten()
}

fn temp_expression(text: &str) -> Option<usize> {
    let starts = |expression: &&String| {
        text.get(..expression.len()).is_some_and(|start| start.eq_ignore_ascii_case(expression))
    };
    NAMES.temp_expressions.iter().find(starts).map(String::len)
}

/// The paths under a temp directory that `text` spells out.
pub fn temp_paths(text: &str) -> Vec<Range<usize>> {
    let mut paths: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.match_indices(['/', '$', '%', '<']) {
        if paths.last().is_some_and(|last| at < last.end) || !can_start(text, at) {
            continue;
        }
        if let Some(root) = temp_root(&text[at..]) {
            let end = at + root + length(&text[at + root..]);
            if text[at + root..end].trim_start_matches(['/', '\\', '.']).len() < end - at - root
                && end > at + root + 1
            {
                paths.push(at..end);
            }
        }
    }
    paths
}

/// The lines that may name a temp directory, each with its offset.
pub fn temp_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    static ROOTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostFirst)
            .build(temp_spellings())
            .expect("the list is small")
    });
    let mut end = 0;
    std::iter::from_fn(move || {
        let at = end + ROOTS.find(&text[end..])?.start();
        let start = crate::text::line_start(text, at);
        end = crate::text::line_end(text, at);
        Some((start, &text[start..end]))
    })
}

/// Every spelling of a temp directory holds one of these.
pub fn temp_spellings() -> Vec<String> {
    let in_any_case = NAMES
        .temp_expressions
        .iter()
        .flat_map(|written| [written.clone(), written.to_lowercase(), written.to_uppercase()]);
    let all: BTreeSet<_> =
        NAMES.temp_directories.iter().chain(&NAMES.temp_variables).cloned().chain(in_any_case).collect();
    all.iter()
        .filter(|longer| !all.iter().any(|other| other != *longer && longer.contains(other)))
        .cloned()
        .collect()
}

/// Whether a path can start here, rather than continue: `app/tmp`, `D:/tmp` and `host:/tmp` do not.
pub fn can_start(text: &str, at: usize) -> bool {
    let before = &text[..at];
    before.ends_with("file://")
        || before.ends_with(":-")
        || !before.ends_with(|c: char| is_identifier_char(c) || "./~:-})>]$\\".contains(c))
        || before.ends_with('>') && is_redirect(before)
}

/// As opposed to the end of a placeholder, as in `<project>/tmp/x`.
fn is_redirect(before: &str) -> bool {
    let word = before.rsplit(char::is_whitespace).next().unwrap_or(before);
    matches!(word.trim_end_matches('>'), "" | "1" | "2" | "&")
}

/// The length of the path that `text` starts with, less the punctuation after it.
pub fn length(text: &str) -> usize {
    const LONGEST: usize = 1024;
    let (text, mut at) = (crate::text::head(text, LONGEST), 0);
    while let Some(c) = text[at..].chars().next() {
        if let Some(part) = variable_part(&text[at..]) {
            at += part;
        } else if c.is_ascii_alphanumeric() || "/\\._-+@*?~#%".contains(c) || is_spaced_letter(c) {
            at += c.len_utf8();
        } else {
            break;
        }
    }
    let path = text[..at].trim_end_matches(['.', '?', '\\']);
    path.strip_suffix("**").filter(|path| !path.ends_with('/')).unwrap_or(path).trim_end_matches('.').len()
}

fn is_spaced_letter(c: char) -> bool {
    c.is_alphabetic() && !crate::catalog::cues::is_unspaced(c)
}

/// The length of the variable, substitution or placeholder that `text` starts with.
pub fn variable_part(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'$', b'{', ..] => Some(1 + bracketed(&text[1..], '{', '}')?),
        [b'$', b'(', ..] => Some(1 + bracketed(&text[1..], '(', ')')?),
        [b'$', b'$' | b'!', ..] => Some(2),
        [b'$', ..] => Some(1 + words::leading_identifier(&text[1..]).len()).filter(|&length| length > 1),
        [b'<', next, ..] if !b"/<( ".contains(next) => bracketed(text, '<', '>'),
        [b'{', ..] => bracketed(text, '{', '}'),
        [b'[', next, ..] if next.is_ascii_alphabetic() => bracketed(text, '[', ']'),
        [b'%', b'(', ..] => Some(1 + bracketed(&text[1..], '(', ')')?),
        [b'%', ..] => {
            let end = 1 + words::leading_identifier(&text[1..]).len();
            text[1..]
                .starts_with(char::is_alphabetic)
                .then(|| end + usize::from(text[end..].starts_with('%')))
        }
        _ => None,
    }
}

fn bracketed(text: &str, open: char, close: char) -> Option<usize> {
    const LONGEST: usize = 400;
    let mut depth = 0;
    for (at, c) in text.char_indices().take_while(|&(at, c)| at < LONGEST && c != '\n') {
        depth += i32::from(c == open) - i32::from(c == close);
        if depth == 0 {
            return Some(at + 1);
        }
    }
    None
}

/// The parts of a name that are not literal, such as `$PR`, `<branch>`, `TASK_ID` and `YYYY`.
pub fn variable_parts(name: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut rest = name;
    while let Some(c) = rest.chars().next() {
        let word = words::leading_identifier(rest);
        let length = variable_part(rest).or(is_placeholder_word(word).then_some(word.len()));
        parts.extend(length.map(|length| &rest[..length]));
        rest = &rest[length.unwrap_or(word.len().max(c.len_utf8()))..];
    }
    parts
}

fn is_placeholder_word(word: &str) -> bool {
    let mut parts = word.split('_');
    word.contains("XXXX")
        || word.contains("YYYY")
        || parts.any(|part| NAMES.placeholders.iter().any(|known| known == part))
}

/// Whether some part of `value` differs for every run.
pub fn is_per_run(value: &str) -> bool {
    variable_parts(value).into_iter().any(|part| {
        // With a constant to fall back on, all runs that lack the variable share it.
        let part = part
            .strip_prefix("${")
            .and_then(|part| part.split_once(":-"))
            .map_or(part, |(_, fallback)| fallback);
        mentions(part, &NAMES.per_run) && !part.contains("--per ")
    })
}

/// Whether some part of `value` is a process or session id.
pub fn is_per_session(value: &str) -> bool {
    let is_id =
        |part: &str| part.ends_with("$$") || part.ends_with("$$}") || mentions(part, &NAMES.per_session);
    variable_parts(value).into_iter().any(|part| is_id(part) && (!part.contains(":-") || part.contains("$$")))
}

/// Whether the name of a file says that it holds a secret.
pub fn is_secret(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let ends_in = |endings: &[String]| endings.iter().any(|ending| name.ends_with(ending));
    (words::any_in(&name, &NAMES.secrets) || ends_in(&NAMES.secret_endings))
        && !ends_in(&NAMES.public_endings)
}

/// Whether the name of a file says that it is working data: `pr-body.md`, `settings.json.tmp`.
pub fn is_scratch(path: &str) -> bool {
    let name = file_name(path);
    let is_data = NAMES.data_endings.iter().any(|ending| name.ends_with(ending));
    name.contains('.')
        && (words::any_in(name, &NAMES.scratch) || words::any_in(name, &NAMES.messages) && is_data)
}

/// Dot directories and the like hold what is installed or configured once.
pub fn is_setting(name: &str) -> bool {
    name.starts_with("~/.") || words::any_in(name, &NAMES.home_settings)
}

/// `deploy.lock` is a lock. `Cargo.lock` and `package-lock.json` are not.
pub fn is_lock(path: &str) -> bool {
    let name = file_name(path);
    words::any_in(name, &NAMES.locks) && !words::any_in(name, &NAMES.package_locks)
}

/// "lock" and "lock-free" are too common to be taken for files.
pub fn is_lock_file(path: &str) -> bool {
    is_lock(path) && path.contains(['.', '/', '$'])
}

/// `API_KEY` holds a secret; `TOKEN_FILE` and `MAX_TOKENS` do not.
pub fn is_secret_variable(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["token", "secret", "password", "api_key", "private_key", "access_key"]
        .iter()
        .any(|ending| name.ends_with(ending))
}

/// Whether a listed word starts a word of `part`, however the words are joined.
fn mentions(part: &str, list: &[String]) -> bool {
    let mut words = words::of(part).peekable();
    std::iter::from_fn(|| Some((words.next()?, words.peek().copied().unwrap_or_default()))).any(
        |(word, next)| {
            let joined = || word.bytes().chain(next.bytes()).map(|byte| byte.to_ascii_lowercase());
            list.iter().any(|listed| joined().take(listed.len()).eq(listed.bytes()))
        },
    )
}

/// One spelling for each path: the root resolved, `/` between components, and no `.` or `..`.
pub fn normalise(path: &str) -> String {
    let path = match temp_root(path) {
        Some(_) if path.starts_with('/') => path.strip_prefix("/private").unwrap_or(path).to_owned(),
        Some(root) if path[..root].contains("XDG") => format!("$XDG_RUNTIME_DIR{}", &path[root..]),
        Some(root) => format!("{TEMP}/{}", path[root..].replace('\\', "/")),
        None => match ["$HOME", "${HOME}"].iter().find_map(|home| path.strip_prefix(home)) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("~{rest}"),
            _ => path.to_owned(),
        },
    };
    let mut kept: Vec<&str> = Vec::new();
    for component in components(&path) {
        match component {
            "" | "." => {}
            ".." if kept.last().is_some_and(|last| *last != ".." && !last.starts_with(['$', '~', '<'])) => {
                kept.pop();
            }
            _ => kept.push(component),
        }
    }
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, kept.join("/"))
}

/// Splits at each `/` that is not inside a variable part.
pub fn components(path: &str) -> Vec<&str> {
    let mut components = Vec::with_capacity(8);
    let (mut start, mut at) = (0, 0);
    while let Some(&byte) = path.as_bytes().get(at) {
        if byte == b'/' {
            components.push(&path[start..at]);
            start = at + 1;
        }
        at += OPENERS.contains(&byte).then(|| variable_part(&path[at..])).flatten().unwrap_or(1);
    }
    components.push(&path[start..]);
    components
}

pub fn file_name(path: &str) -> &str {
    components(path).pop().unwrap_or_default()
}

/// Whether the path has a wildcard outside its variable parts.
pub fn is_pattern(path: &str) -> bool {
    let wildcards = |text: &str| text.matches(['*', '?']).count();
    wildcards(path) > 0 && wildcards(path) > variable_parts(path).into_iter().map(wildcards).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<&str> {
        temp_paths(text).into_iter().map(|range| &text[range]).collect()
    }

    #[test]
    fn finds_temp_paths_in_running_text() {
        assert_eq!(
            found("see /tmp/a.md, then (/var/tmp/<pr number>/b)."),
            ["/tmp/a.md", "/var/tmp/<pr number>/b"]
        );
        assert_eq!(found("${TMPDIR:-/tmp}/a and %TEMP%\\b"), ["${TMPDIR:-/tmp}/a", "%TEMP%\\b"]);
        assert_eq!(found("./tmp/a app/tmp/b /tmpfs/c host:/tmp/d /tmp /tmp/"), [""; 0]);
    }

    #[test]
    fn one_path_has_one_spelling() {
        assert_eq!(normalise("/private/tmp//a/./b/../c/"), "/tmp/a/c");
        assert_eq!(normalise("$env:TEMP\\a\\b"), "$TMPDIR/a/b");
        assert_eq!(normalise("${HOME}/a"), "~/a");
    }

    #[test]
    fn a_constant_fallback_is_not_per_run() {
        assert!(is_per_run("/tmp/a-$RUN_ID"));
        assert!(is_per_run("/tmp/a-${ID:-$(uuidgen)}"));
        assert!(!is_per_run("/tmp/a-${RUN_ID:-none}"));
        assert!(!is_per_run("/tmp/random-$BRAND"));
    }
}
