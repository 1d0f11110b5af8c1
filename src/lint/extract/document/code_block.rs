//! What a code block holds, with everything that the reader is not meant to run blanked out.

use std::ops::Range;

use super::shown::{self, first_command};
use super::{Kind, Mood, command_line, directive, embedded, label};
use crate::catalog::commands::{CommandTable, Runs};

use crate::lint::syntax::program::Dialect;
use crate::lint::syntax::shell::{has_prompts, has_shebang};
use crate::text::{self, Excerpt, words};

/// As in `docker compose exec`.
const MAX_WORDS_OF_A_NAME: usize = 3;

pub enum Content {
    Step(Excerpt, Kind),
    /// A prompt or a template, to be read as a document of its own.
    Markdown(Excerpt),
    /// Data, configuration, or a language that is not read.
    Other,
}

pub fn read(language: &str, mut code: Excerpt, told_to_run: bool, table: &CommandTable) -> Content {
    let is_fed_to_a_command = code
        .text()
        .lines()
        .next()
        .is_some_and(|line| line.contains(" <<"));
    let program = if told_to_run || is_fed_to_a_command {
        Kind::Script
    } else {
        Kind::Program
    };
    let kind = match language {
        "!" => Kind::HostCommand,
        // A Bats test is a program that is shown, and its runner gives it a directory of its own.
        _ if code.text().lines().any(|line| line.starts_with("@test ")) => return Content::Other,
        "bash" | "sh" | "shell" | "" | "text" if shown::is_of_a_dockerfile(code.text()) => {
            return Content::Other;
        }
        "python" | "javascript" | "js" | "" | "text" if has_shebang(code.text()) => {
            Kind::ShellBlock
        }
        "bash" | "sh" | "shell" if first_call(code.text()).is_some() => {
            return Content::Markdown(code);
        }
        "python" if first_call(code.text()).is_some_and(is_a_tool_call) => {
            return Content::Markdown(code);
        }
        "bash" | "sh" | "shell" | "zsh" | "ksh" | "shellscript" | "console" | "terminal"
        | "sh-session" | "shell-session" | "shellsession" | "shell-script" | "cli" | "command"
        | "azurecli" => Kind::ShellBlock,
        "fish" => Kind::OtherShell,
        "powershell" | "pwsh" | "ps1" | "ps" | "bat" | "batch" | "cmd" => Kind::WindowsShell,
        "python" | "py" | "python3" => program(Dialect::Python),
        "javascript" | "js" | "mjs" | "node" => program(Dialect::JavaScript),
        "typescript" | "ts" => program(Dialect::TypeScript),
        "markdown" | "md" | "prompt" | "xml" => return Content::Markdown(code),
        "yaml" | "yml" => {
            return embedded::task_prompts(&code).map_or(Content::Other, Content::Markdown);
        }
        "diff" | "patch" => {
            code = added_lines(&code);
            return if starts_as_shell(code.text(), table) {
                step(code, Kind::ShellBlock)
            } else {
                Content::Other
            };
        }
        "" | "text" | "txt" | "plaintext" | "plain" if shown::is_no_step(code.text()) => {
            return Content::Other;
        }
        "" | "text" | "txt" | "plaintext" | "plain" => {
            if !has_prompts(code.text()) && !starts_as_shell(code.text(), table) {
                return Content::Markdown(code);
            }
            Kind::ShellBlock
        }
        _ => return Content::Other,
    };
    if matches!(kind, Kind::ShellBlock | Kind::OtherShell) && has_prompts(code.text()) {
        blank_all(&mut code, prompts_and_output);
    }
    step(code, kind)
}

pub fn language(fence_line: &str) -> String {
    let info = fence_line.trim_start_matches(['`', '~', ' ', '\t']);
    let mut words = info.split([' ', ',', '{', ':', '\t']);
    words.next().unwrap_or_default().to_ascii_lowercase()
}

/// A block that starts with `docker run` or `ssh` starts on this machine, wherever its lead-in says that the work is.
pub fn goes_elsewhere(code: &str, table: &CommandTable) -> bool {
    let first = first_command(code).unwrap_or_default();
    let words: Vec<_> = first.split_whitespace().take(MAX_WORDS_OF_A_NAME).collect();
    let spec = words
        .split_first()
        .and_then(|(program, rest)| table.find(program, rest));
    spec.is_some_and(|(spec, _)| spec.runs == Some(Runs::Elsewhere))
}

/// The name and what follows its bracket in `write(path="x")`, as opposed to `write() {`.
fn first_call(code: &str) -> Option<(&str, &str)> {
    let first = first_command(code)?;
    let name = words::leading_identifier(first);
    let arguments = first[name.len()..].strip_prefix('(')?.trim_start();
    (!name.is_empty() && !arguments.starts_with(')')).then_some((name, arguments))
}

/// No program starts with `Read(path="x")`, which would make an object only to drop it.
fn is_a_tool_call((name, arguments): (&str, &str)) -> bool {
    let after_a_key = &arguments[words::leading_identifier(arguments).len()..];
    name.starts_with(char::is_uppercase) && after_a_key.starts_with('=')
}

fn step(mut code: Excerpt, kind: Kind) -> Content {
    blank_all(&mut code, disowned_lines);
    Content::Step(code, kind)
}

fn blank_all(code: &mut Excerpt, find: fn(&str) -> Vec<Range<usize>>) {
    find(code.text())
        .into_iter()
        .for_each(|range| code.blank(range));
}

fn starts_as_shell(code: &str, table: &CommandTable) -> bool {
    let holds_fence = code
        .lines()
        .any(|line| line.trim_start().starts_with("```"));
    !holds_fence
        && first_command(code).is_some_and(|first| command_line::is_shell_line(first, table))
}

/// Without any indentation. In a diagram, that is layout rather than ever more code blocks.
pub fn flush_left(code: &Excerpt) -> Excerpt {
    let end = code.text().len();
    code.select(
        text::lines(code.text())
            .map(|(at, line)| at + text::indent(line)..end.min(at + line.len() + 1)),
    )
}

/// In a console session: the `$` of each command, and every line that is not part of one.
fn prompts_and_output(code: &str) -> Vec<Range<usize>> {
    let mut blanks = Vec::new();
    let mut continues = false;
    let mut heredoc_end = None;
    for (at, line) in text::lines(code) {
        let indent = text::indent(line);
        if let Some(end) = heredoc_end {
            heredoc_end = (line.trim() != end).then_some(end);
            continue;
        }
        if line[indent..].starts_with("$ ") {
            blanks.push(at + indent..at + indent + 1);
        } else if !continues && !line[indent..].starts_with('#') {
            blanks.push(at..at + line.len());
            continue;
        }
        continues = line.ends_with(['\\', '|']) || line.ends_with("&&");
        heredoc_end = line
            .split_once("<<")
            .and_then(|(_, rest)| text::words::of(rest).next());
    }
    blanks
}

/// The code as it is after the diff.
fn added_lines(diff: &Excerpt) -> Excerpt {
    let kept = text::lines(diff.text())
        .filter(|(_, line)| line.starts_with(['+', ' ']) && !line.starts_with("+++"));
    diff.select(kept.map(|(at, line)| at + 1..(at + line.len() + 1).min(diff.text().len())))
}

/// Lines that a comment or a label marks as a bad example, as sample output, or as meant for another machine.
fn disowned_lines(code: &str) -> Vec<Range<usize>> {
    let mut blanks = Vec::new();
    let mut mood = Mood::Do;
    let mut after_gap = true;
    for (at, line) in text::lines(code) {
        let trimmed = line.trim();
        let label = |comment: &str| {
            (!comment.contains(directive::MARK))
                .then(|| label::label_mood(comment))
                .flatten()
        };
        let comment = trimmed.strip_prefix('#').or(trimmed.strip_prefix("//"));
        if let Some(comment) = comment {
            mood = label(comment).unwrap_or(if after_gap { Mood::Do } else { mood });
        } else if trimmed.starts_with(['❌', '✅']) {
            mood = label(trimmed).unwrap_or(mood);
        }
        let trailing = line
            .rsplit_once(" # ")
            .and_then(|(_, comment)| label::opening_label(comment).or(label(comment)));
        let leading = trimmed
            .split_once(": ")
            .filter(|(word, _)| !word.contains(' '));
        let own = trailing.or_else(|| label(leading?.0));
        let is_disowned = comment.is_none() && own.unwrap_or(mood) != Mood::Do;
        if is_disowned || shown::is_an_entry_of_a_crontab(line) || shown::has_a_servers_prompt(line)
        {
            blanks.push(at..at + line.len());
        }
        after_gap = trimmed.is_empty();
    }
    blanks
}
