//! A shell block that parses whole, just as the file has it.

use std::ops::Range;

use crate::lint::extract::document::Step;
use crate::lint::fix::{Risk, require};
use crate::lint::syntax::shell::has_prompts;
use crate::lint::syntax::shell::order::Command;
use crate::lint::syntax::shell::shape::Shape;
use crate::text::Span;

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
        let block = Self {
            step,
            code,
            commands: shape.commands().ok_or(Risk::NotPlain)?,
            shape,
        };
        let is_plain = |command| {
            block
                .program(command)
                .is_none_or(|name| is_a_programs_name(&name))
        };
        require(block.commands.iter().all(is_plain), Risk::NotPlain)?;
        Ok(block)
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
