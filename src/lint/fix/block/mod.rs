//! A shell block that parses whole, just as the file has it.
//!
//! `call` says whether it is run as one call, and `conduct` what it does to its shell.

pub mod call;
pub mod conduct;

use std::ops::Range;

use crate::lint::extract::document::Step;
use crate::lint::fix::{Edit, Risk, require};
use crate::lint::syntax::shell::has_prompts;
use crate::lint::syntax::shell::order::Command;
use crate::lint::syntax::shell::shape::Shape;
use crate::text::{self, Source, Span};

/// Each use is compared with each command, and no block that is run as one call comes near this.
const MAX_LENGTH: usize = 16 << 10;

/// The grammar takes these for programs where the shell would stop.
const KEYWORDS: [&str; 8] = ["do", "done", "elif", "else", "esac", "fi", "in", "then"];

pub struct Block<'p> {
    pub step: &'p Step,
    pub code: &'p str,
    pub shape: Shape<'p>,
    pub commands: Vec<Command>,
}

impl<'p> Block<'p> {
    pub fn of(step: &'p Step, source: &str) -> Result<Self, Risk> {
        let (code, written) = (step.text.text(), &source[step.text.whole_span().range()]);
        require(!has_prompts(written), Risk::SeveralCalls)?;
        require(
            code.len() <= MAX_LENGTH && bare_lines(code).eq(bare_lines(written)),
            Risk::NotPlain,
        )?;
        let shape = Shape::of(code).ok_or(Risk::NotPlain)?;
        Ok(Self {
            step,
            code,
            commands: shape.commands().ok_or(Risk::NotPlain)?,
            shape,
        })
    }

    /// No command may be prose, or a builtin in disguise.
    pub fn names_its_programs(&self) -> bool {
        let mut programs = self
            .commands
            .iter()
            .filter_map(|command| self.program(command));
        programs.all(|name| is_a_programs_name(&name))
    }

    /// The innermost command with a word or a redirect at `at`, and its index.
    pub fn holder(&self, at: usize) -> Option<(usize, &Command)> {
        let holds = |command: &Command| {
            let targets = command.redirects.iter().map(|redirect| &redirect.target);
            let mut parts = command
                .words
                .iter()
                .chain(&command.assignments)
                .chain(targets);
            parts.any(|range| range.contains(&at))
        };
        self.commands
            .iter()
            .enumerate()
            .rfind(|(_, command)| holds(command))
    }

    pub fn runs(&self, command: &Command, program: &str) -> bool {
        self.program(command).as_deref() == Some(program)
    }

    /// Only white space follows `at` on its line.
    pub fn ends_line(&self, at: usize) -> bool {
        self.code[at..text::line_end(self.code, at)]
            .trim()
            .is_empty()
    }

    /// The indentation and quote markers that the file has on the line at `at`.
    pub fn margin(&self, at: usize, source: &str) -> String {
        let line = text::line_start(self.code, at);
        let first = self.offset(line + text::indent(&self.code[line..]));
        source[text::line_start(source, first)..first].replace(|c| !matches!(c, '\t' | '>'), " ")
    }

    /// Adds a line below the outermost statement at `at`, unless that would part it from what runs on.
    pub fn line_below(&self, at: usize, line: &str, file: &Source) -> Option<Edit> {
        let end = self.shape.end_of_statement(at);
        let end_of_line = text::line_end(self.code, end);
        let runs_on = self.shape.end_of_statement(end_of_line) > end_of_line;
        let in_file = text::line_end(&file.text, self.offset(end_of_line - 1));
        let margin = self.margin(self.shape.line_before(at), &file.text);
        let text = [&margin, line, file.newline_near(in_file)].concat();
        (!runs_on && in_file < file.text.len()).then(|| Edit::insert(in_file + 1, text))
    }

    /// Where a place in the code is in the file.
    pub fn offset(&self, at: usize) -> usize {
        self.span(&(at..at)).start
    }

    pub fn text(&self, range: &Range<usize>) -> &'p str {
        &self.code[range.clone()]
    }

    pub fn span(&self, range: &Range<usize>) -> Span {
        self.step.text.span(range.clone())
    }

    /// A word without its quoting. Its variables stay as they are written.
    pub fn unquoted(&self, range: &Range<usize>) -> String {
        self.text(range).replace(['"', '\'', '\\'], "")
    }

    pub fn program(&self, command: &Command) -> Option<String> {
        command.words.first().map(|word| self.unquoted(word))
    }

    pub fn arguments(&self, command: &Command) -> Vec<String> {
        command
            .words
            .iter()
            .skip(1)
            .map(|word| self.unquoted(word))
            .collect()
    }
}

/// Without what Markdown adds. Lines that were blanked or dropped, as in a diff, make a difference.
fn bare_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines()
        .map(|line| line.replace(|c: char| c.is_whitespace() || c == '>', ""))
}

/// Not prose, a placeholder, a slash command, or a variable that could hold any builtin.
fn is_a_programs_name(word: &str) -> bool {
    if let Some(slash) = word.rfind('/') {
        return slash > 0;
    }
    let is_name = word.starts_with(|c: char| c.is_ascii_lowercase() || c == '_')
        && word
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-+.".contains(c));
    is_name && !KEYWORDS.contains(&word) || matches!(word, "[" | "[[" | ":" | ".")
}
