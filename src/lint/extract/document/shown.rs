//! Code blocks that look like commands or places, but show a file or what a program prints.

use crate::catalog::vocabulary::NAMES;
use crate::lint::name::temp;
use crate::text::{self, words};

/// Without their dot.
const SETTINGS_FILES: [&str; 6] = ["env", "envrc", "bashrc", "bash_profile", "profile", "zshrc"];
const FIELDS_OF_A_SCHEDULE: usize = 5;
const MESSAGE_OPENINGS: [&str; 4] = ["⚠", "❌", "Cannot ", ">>> "];
/// They come first, or after a word in capitals, as in "FATAL ERROR:".
const MESSAGE_LABELS: [&str; 9] = [
    "Error:", "ERROR:", "Warning:", "WARNING:", "error:", "warning:", "fatal:", "note:", "hint:",
];
const BEFORE_A_RUN: [&str; 6] = ["FROM ", "COPY ", "ARG ", "ENV ", "USER ", "WORKDIR "];

/// For a block with no language.
pub fn is_no_step(code: &str) -> bool {
    let is_a_workflow = code.contains("- uses: ") || code.contains("runs-on: ");
    is_a_message(code)
        || is_a_workflow
        || first_command(code).is_some_and(|first| {
            is_an_entry_of_a_crontab(first)
                || is_an_entry_of_a_log(first)
                || is_an_error(first)
                || has_a_servers_prompt(first)
        })
}

/// A tree of files, or lines that say more than a path and a comment, as a program's output does.
pub fn is_a_listing(code: &str) -> bool {
    let says_more = |(_, line): (usize, &str)| {
        let before_comment = line.split(" #").next().unwrap_or(line);
        temp::paths(before_comment)
            .first()
            .is_some_and(|path| before_comment[path.clone()] != *before_comment.trim())
    };
    code.contains("── ") || temp::lines(code).any(says_more)
}

/// Its first line is `what: why`, as opposed to a sentence about what to do when something fails.
fn is_an_error(code: &str) -> bool {
    let line = code.lines().next().unwrap_or(code);
    line.starts_with(char::is_lowercase) && line.contains(": ") && tells_of_a_failure(line)
}

/// By its own words, and not by a string or a comment that a command has.
pub fn tells_of_a_failure(line: &str) -> bool {
    let own = line.split(['"', '\'', '#']).next().unwrap_or(line);
    let own = own.to_ascii_lowercase();
    NAMES.failures.iter().any(|failure| own.contains(failure))
}

fn is_an_entry_of_a_log(line: &str) -> bool {
    let forms = ["00:00:00", "0000-00-00 00:00", "0000-00-00T00:00"];
    forms
        .iter()
        .any(|form| text::starts_like(line.trim_start_matches('['), form))
}

/// Its one job runs by itself, and is no step of any run.
pub fn is_an_entry_of_a_crontab(line: &str) -> bool {
    let is_a_time = |field: &&str| {
        field
            .chars()
            .all(|c| c.is_ascii_digit() || "*/,-".contains(c))
    };
    let times = line.split_whitespace().take_while(is_a_time);
    times.count() == FIELDS_OF_A_SCHEDULE && line.contains("* ")
}

/// `root@gateway:~# reboot`.
pub fn has_a_servers_prompt(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    first.starts_with("root@") && first.ends_with('#')
}

/// What the reader is to show, or will be shown. A block with a good example as well is a comparison.
fn is_a_message(code: &str) -> bool {
    let opens_it = |opening: &&str| code.trim_start().starts_with(opening);
    let is_shouted = |word: &&str| word.chars().all(char::is_uppercase);
    let label = code
        .split_whitespace()
        .take(2)
        .find(|word| !is_shouted(word));
    (MESSAGE_OPENINGS.iter().any(opens_it)
        || label.is_some_and(|word| MESSAGE_LABELS.contains(&word)))
        && !code.contains('✅')
}

/// With all that follows it.
pub fn first_command(code: &str) -> Option<&str> {
    let is_code = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let (at, _) = text::lines(code).find(|(_, line)| is_code(line))?;
    Some(code[at..].trim_start())
}

pub fn is_of_a_dockerfile(code: &str) -> bool {
    let first = first_command(code).unwrap_or_default();
    let leads_to_one = BEFORE_A_RUN
        .iter()
        .any(|instruction| first.starts_with(instruction));
    first.starts_with("RUN ") || leads_to_one && first.contains("\nRUN ")
}

/// It only sets variables, in a file that its lead-in or its first comment names.
pub fn is_of_settings(code: &str, lead_in: &str) -> bool {
    let first_comment = code.lines().next().filter(|line| line.starts_with('#'));
    let mut remarks = first_comment.into_iter().chain([lead_in]);
    code.lines().all(does_no_more_than_set) && remarks.any(names_a_file_of_settings)
}

fn does_no_more_than_set(line: &str) -> bool {
    let setting = line.strip_prefix("export ").unwrap_or(line);
    let value = setting[words::leading_identifier(setting).len()..].strip_prefix('=');
    line.is_empty()
        || line.starts_with('#')
        || value.is_some_and(|value| !value.contains([' ', '(']))
}

fn names_a_file_of_settings(remark: &str) -> bool {
    let words = remark.split(|c: char| c.is_whitespace() || "`/*:,".contains(c));
    let mut hidden = words.filter_map(|word| word.strip_prefix('.'));
    hidden.any(|name| SETTINGS_FILES.contains(&words::leading_identifier(name)))
}
