//! How much of a picked block is parsed.

use std::ops::Range;

use crate::text::{self, Excerpt, Span, words};

const KEYWORDS: [&str; 9] = [
    "if", "then", "elif", "else", "for", "while", "until", "do", "case",
];

#[derive(Clone)]
pub enum Need {
    Whole,
    /// The block only sets variables for others, in these parts of the text.
    Statements(Vec<Range<usize>>),
}

impl Need {
    /// With offsets that count from `start`.
    pub fn from(mut self, start: usize) -> Self {
        if let Self::Statements(statements) = &mut self {
            statements
                .iter_mut()
                .for_each(|range| *range = range.start - start..range.end - start);
        }
        self
    }

    /// `shell` is the block's code, taken from `document`.
    pub fn cut(&self, shell: Excerpt, document: &Excerpt) -> Excerpt {
        let Self::Statements(statements) = self else {
            return shell;
        };
        let mut spans: Vec<Span> = statements
            .iter()
            .map(|range| document.span(range.clone()))
            .collect();
        spans.sort_unstable();
        let is_needed = |line: &Range<usize>| {
            let span = shell.span(line.clone());
            let started = &spans[..spans.partition_point(|needed| needed.start < span.end)];
            started.last().is_some_and(|needed| needed.overlaps(span))
        };
        let code = shell.text();
        let lines = text::lines(code).map(|(at, line)| at..code.len().min(at + line.len() + 1));
        let lines: Vec<_> = lines.filter(is_needed).collect();
        let end = lines.last().map_or(0, |last| last.end);
        let starts_alone = |line: &Range<usize>| {
            !KEYWORDS.contains(&words::leading_identifier(code[line.clone()].trim_start()))
        };
        if may_enclose(&code[..end]) || !lines.iter().all(starts_alone) {
            return shell.slice(0..end);
        }
        shell.select(lines)
    }
}

/// In a script, a function, a here-document or a string, a line means something else than it does alone.
fn may_enclose(code: &str) -> bool {
    let opens_a_string = |line: &str| {
        let is_odd = |quote| line.matches(quote).count() % 2 == 1;
        !line.trim_start().starts_with('#') && (is_odd('"') || is_odd('\''))
    };
    ["#!", "()", "function ", "<<"]
        .iter()
        .any(|sign| code.contains(sign))
        || code.lines().any(opens_a_string)
}
