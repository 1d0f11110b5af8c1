//! Tells a command from other text, where no language tag does.

use super::shown;
use crate::catalog::commands::{CommandTable, program_name};
use crate::catalog::cues::{self, Cue};
use crate::lint::name::{hole, temp};
use crate::lint::syntax::markdown::CODE;
use crate::text::words;

const OPERATORS: [&str; 9] = [">", ">>", "2>", "&>", "2>&1", "|", "&&", "||", "<<"];
const MAX_TERSE_ARGUMENTS: usize = 4;
const KEYWORDS: [&str; 6] = ["if [", "for ", "while ", "export ", "set -", "[ "];

/// Whether a code span holds a command, as opposed to a path, a call or a permission pattern.
pub fn is_inline_command(code: &str) -> bool {
    let code = code.trim();
    let is_call = code[words::leading_identifier(code).len()..].starts_with(['(', '.'])
        && !code.starts_with(['(', '.']);
    let is_call = is_call
        && code
            .split(' ')
            .next()
            .is_some_and(|first| first.contains('('));
    let is_a_temp_setting = code
        .split_once('=')
        .is_some_and(|(name, value)| !name.starts_with('-') && temp::root(value).is_some());
    let mut depth = 0_usize;
    let has_arguments = code.chars().any(|c| {
        match c {
            '<' | '{' | '(' if !code.starts_with(['(', '{']) => depth += 1,
            '>' | '}' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c.is_whitespace() && depth == 0
    });
    let is_of_another_file =
        shown::is_of_a_dockerfile(code) || shown::is_an_entry_of_a_crontab(code);
    !is_call
        && !is_of_another_file
        && !is_a_sentence(code)
        && (has_arguments
            || is_a_temp_setting
            || is_a_redirect(code)
            || code.contains("=$(")
            || code.starts_with("$(") && code.ends_with(')'))
}

/// `2>/tmp/x`, to be added to some command.
fn is_a_redirect(code: &str) -> bool {
    (code.trim_start_matches(['1', '2', '&']).strip_prefix('>'))
        .is_some_and(|target| temp::root(target.trim_start_matches('>')).is_some())
}

/// `Send it to /tmp/x` and `/tmp/x not found` are what somebody says, where `Read /tmp/x` calls a tool.
fn is_a_sentence(code: &str) -> bool {
    let mut words = code.split(' ');
    let is_a_title = |word: &str| {
        word.strip_prefix(char::is_uppercase)
            .is_some_and(|rest| !rest.is_empty() && rest.chars().all(char::is_lowercase))
    };
    let is_ordinary = |word: &str| {
        word.ends_with(':') || word.chars().all(char::is_alphabetic) && cues::has(word, Cue::Filler)
    };
    let has_an_operator = code.split(' ').any(|word| OPERATORS.contains(&word));
    let first = words.next().unwrap_or_default();
    let is_about_a_path = || {
        let is_a_statement = |cue| matches!(cue, Cue::Exists | Cue::Predicate | Cue::Reject);
        temp::root(first).is_some()
            && cues::find(&code[first.len()..])
                .first()
                .is_some_and(|hit| hit.range.start == 1 && is_a_statement(hit.cue))
    };
    !has_an_operator
        && (is_a_title(first) && words.any(is_ordinary)
            || is_about_a_path()
            || shown::tells_of_a_failure(code))
}

/// Whether the first line of an untagged block is shell.
pub fn is_shell_line(line: &str, table: &CommandTable) -> bool {
    let name = words::leading_identifier(line);
    let is_assignment = !name.is_empty() && line[name.len()..].starts_with('=');
    is_assignment
        || KEYWORDS.iter().any(|keyword| line.starts_with(keyword))
        || starts_below_a_placeholder(line)
        || is_any_command_redirected(line)
        || leading_command(line, table).is_some()
        || is_terse_command(line.lines().next().unwrap_or(line), table)
}

/// `<skill-dir>/bin/plot --out x`, as opposed to a path by itself or a line of a listing.
fn starts_below_a_placeholder(line: &str) -> bool {
    let Some(rest) = hole::length(line).and_then(|length| line[length..].strip_prefix('/')) else {
        return false;
    };
    tokens(rest)
        .skip(1)
        .any(|(_, word)| word.starts_with("--") || OPERATORS.contains(&word))
}

/// `<command> > out.txt`.
fn is_any_command_redirected(line: &str) -> bool {
    let next = hole::length(line).and_then(|length| tokens(&line[length..]).next());
    next.is_some_and(|(_, word)| OPERATORS.contains(&word))
}

/// `killall viewer` or `acme finish /tmp/x`: no flag gives it away, but it is no sentence either.
fn is_terse_command(line: &str, table: &CommandTable) -> bool {
    let words: Vec<_> = line
        .split_whitespace()
        .take_while(|word| !word.starts_with('#'))
        .collect();
    let [program, arguments @ ..] = &words[..] else {
        return false;
    };
    let is_a_program = program.starts_with(|c: char| c.is_ascii_lowercase())
        && program
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    let is_a_sentence = || {
        arguments.iter().any(|word| {
            word.ends_with([':', ','])
                || !word.is_ascii()
                || cues::has(word, Cue::Filler)
                || cues::has(word, Cue::Narrate)
        })
    };
    let is_telling =
        || table.knows(program) || arguments.iter().any(|word| !temp::paths(word).is_empty());
    is_a_program
        && (1..=MAX_TERSE_ARGUMENTS).contains(&arguments.len())
        && is_telling()
        && !is_a_sentence()
}

/// The length of the command that `text` starts with. It ends where ordinary words begin.
pub fn leading_command(text: &str, table: &CommandTable) -> Option<usize> {
    let is_program_char = |c: char| c.is_ascii_alphanumeric() || "_-./$~{}".contains(c);
    let mut tokens =
        tokens(Some(text).filter(|text| text.trim_start().starts_with(is_program_char))?);
    let (mut end, program) = tokens.next()?;
    if program.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '-')
        || !program.chars().all(is_program_char)
        || !program.contains(char::is_alphabetic)
    {
        return None;
    }
    let is_known = table.knows(program_name(program)) || program.starts_with("./");
    let mut is_command = false;
    for (index, (token_end, token)) in tokens.enumerate() {
        let word = token.trim_end_matches(['.', ',', ')', ':']);
        let is_plain = word.chars().all(|c| c.is_ascii_lowercase());
        if token.starts_with(['(', '#'])
            || token.contains(CODE)
            || !token.starts_with(|c: char| c.is_ascii())
        {
            break;
        }
        if is_plain && cues::has(word, Cue::Filler) {
            break;
        }
        let is_flag = word
            .trim_start_matches('-')
            .starts_with(char::is_alphanumeric)
            && word.starts_with('-');
        let is_subcommand = index == 0
            && table
                .find(program, &[word])
                .is_some_and(|(_, length)| length == 1);
        is_command |=
            OPERATORS.contains(&word) || word.starts_with(">/") || is_flag || is_subcommand;
        is_command |= is_known && word.contains('/');
        // As in `go test ./...`.
        let is_a_path = token.ends_with("/...");
        let closes_sentence =
            word.len() < token.len() && !word.is_empty() && !token.contains('(') && !is_a_path;
        end = if closes_sentence {
            token_end - (token.len() - word.len())
        } else {
            token_end
        };
        if closes_sentence {
            break;
        }
    }
    is_command.then_some(end)
}

/// The words of the first logical line, each with its end. A quoted string stays whole.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start_matches([' ', '\t']);
        let rest = rest.strip_prefix("\\\n").map_or(rest, str::trim_start);
        let mut quote = None;
        let length = rest.char_indices().find_map(|(offset, c)| {
            match quote {
                _ if c == '\n' => return Some(offset),
                Some(open) if c == open => quote = None,
                None if c == '"' || c == '\'' => quote = Some(c),
                None if c == ' ' || c == '\t' || rest[offset..].starts_with("</") => {
                    return Some(offset);
                }
                _ => {}
            }
            None
        });
        let token = &rest[..length.unwrap_or(rest.len())];
        at = text.len() - rest.len() + token.len();
        (!token.is_empty()).then_some((at, token))
    })
}
