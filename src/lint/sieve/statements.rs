//! Splits a shell block into its top-level statements, many times faster than the parser could.
//! Where it is unsure, it runs statements together.

use std::ops::Range;

use crate::text::{self, words};

/// Splitting a shorter block would save less than it costs.
const SHORTEST: usize = 200;

/// These change what later statements do, though they are no sign themselves.
const LASTING: [&str; 9] = ["cd", "pushd", "popd", "pwd", "chmod", "export", "ssh", "flock", "lockf"];
/// A private mode, and the option that makes `>` a lock.
const LASTING_OPTIONS: [&str; 3] = ["00 ", "set -C", "noclobber"];

#[derive(Default)]
pub struct Statement {
    pub range: Range<usize>,
    pub has_lasting_effect: bool,
    pub changes_directory: bool,
}

/// `None` unless `block` is a fence of plain shell.
pub fn split(text: &str, block: &Range<usize>) -> Option<Vec<Statement>> {
    let body = text::line_end(text, block.start) + 1..block.end;
    let is_shell = matches!(
        text.get(block.start..body.start)?.trim_start_matches(['`', '~']).trim(),
        "bash" | "sh" | "shell" | "zsh"
    );
    if !is_shell || body.len() < SHORTEST {
        return None;
    }
    let mut scanner = Scanner { start: body.start, ..Scanner::default() };
    for (at, line) in text::lines(&text[body.clone()]) {
        let code = line.trim();
        if code.starts_with("$ ") || code.starts_with('>') && scanner.is_between_statements() {
            return None;
        }
        scanner.line(code);
        if scanner.is_between_statements() {
            scanner.finish(body.start + at + line.len());
        }
    }
    scanner.finish(body.end);
    Some(scanner.statements)
}

#[derive(Default)]
struct Scanner<'t> {
    statements: Vec<Statement>,
    current: Statement,
    start: usize,
    /// The quotes and parentheses that are open.
    open: Vec<u8>,
    compounds: usize,
    heredoc_end: Option<&'t str>,
    runs_on: bool,
}

impl<'t> Scanner<'t> {
    fn is_between_statements(&self) -> bool {
        self.open.is_empty() && self.compounds == 0 && self.heredoc_end.is_none() && !self.runs_on
    }

    fn finish(&mut self, end: usize) {
        self.statements.push(Statement { range: self.start..end, ..std::mem::take(&mut self.current) });
        self.start = end;
    }

    fn line(&mut self, line: &'t str) {
        if let Some(end) = self.heredoc_end {
            self.heredoc_end = (line != end).then_some(end);
            return;
        }
        self.current.has_lasting_effect |= LASTING_OPTIONS.iter().any(|option| line.contains(option));
        let bytes = line.as_bytes();
        let (mut at, mut end, mut starts_command) = (0, line.len(), true);
        while at < end {
            let byte = bytes[at];
            at += 1;
            match (self.open.last().copied(), byte) {
                (Some(b'\''), b'\'') | (Some(b'"'), b'"') | (Some(b'('), b')') => drop(self.open.pop()),
                (Some(b'\''), _) => {}
                (_, b'\\') => at += 1,
                (Some(b'"'), b'(') if bytes[..at - 1].ends_with(b"$") => self.open.push(byte),
                (Some(b'"'), _) | (_, b' ' | b'\t') => continue,
                (_, b'\'' | b'"' | b'(') => self.open.push(byte),
                (_, b'#') if at == 1 || bytes[at - 2] == b' ' => end = at - 1,
                (_, b'<')
                    if bytes[at..].starts_with(b"<")
                        && !bytes[at..].starts_with(b"<<")
                        && !bytes[..at].ends_with(b"<<") =>
                {
                    self.heredoc_end = Some(words::leading_identifier(
                        line[at + 1..].trim_start_matches(['-', ' ', '\'', '"', '\\']),
                    ));
                }
                (_, b'{') => self.compounds += 1,
                (_, b'}') => self.compounds = self.compounds.saturating_sub(1),
                _ if byte.is_ascii_alphabetic() => {
                    let word = words::leading_identifier(&line[at - 1..]);
                    at += word.len() - 1;
                    self.word(word, starts_command);
                    starts_command = matches!(word, "then" | "do" | "else" | "if" | "while");
                    continue;
                }
                _ => {}
            }
            starts_command = b";&|(){!".contains(&byte);
        }
        let code = line[..end].trim_end();
        self.runs_on = code.ends_with(['\\', '|']) || code.ends_with("&&") || code.is_empty() && self.runs_on;
    }

    fn word(&mut self, word: &str, starts_command: bool) {
        match word {
            "if" | "for" | "while" | "until" | "case" if starts_command => self.compounds += 1,
            "fi" | "done" | "esac" if starts_command => self.compounds = self.compounds.saturating_sub(1),
            _ => {
                self.current.has_lasting_effect |= LASTING.contains(&word);
                self.current.changes_directory |= word == "cd" || word == "pushd";
            }
        }
    }
}
