//! What a repair must know about a file: what is code, and where and how a paragraph can be added.

use std::ops::Range;

use pulldown_cmark::TagEnd;

use super::outline::Outline;
use super::{Format, clause, embedded};
use crate::text::{self, Excerpt, Span};

pub struct Surface<'t> {
    file: &'t str,
    pub frontmatter: &'t str,
    /// One for a Markdown file; one for each prompt string in TOML or JSON.
    pub prompts: Vec<Prompt>,
}

pub struct Prompt {
    pub text: Excerpt,
    quotes: Quotes,
    /// Sorted.
    code: Vec<Range<usize>>,
    outermost: Vec<(Range<usize>, Option<TagEnd>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quotes {
    /// Markdown, or a string in triple quotes.
    Raw,
    Escaped,
    /// A TOML literal string, which cannot hold a line break.
    OneLine,
}

impl<'t> Surface<'t> {
    pub fn of(file: &'t str, format: Format) -> Self {
        let prompt = |text: Excerpt| {
            let before = &file[..text.whole_span().start];
            let quotes = match before.trim_end_matches(['\\', '\r', '\n', ' ']).as_bytes() {
                _ if format == Format::Markdown => Quotes::Raw,
                [.., b'"', b'"', b'"'] | [.., b'\'', b'\'', b'\''] => Quotes::Raw,
                [.., b'"'] => Quotes::Escaped,
                _ => Quotes::OneLine,
            };
            let outline = Outline::parse(text.text());
            let mut code: Vec<_> = outline.code_ranges().collect();
            code.sort_by_key(|range| range.start);
            Prompt { outermost: outline.outermost, text, quotes, code }
        };
        let prompts =
            embedded::parts(Excerpt::of_file(file), format).prompts.into_iter().map(prompt).collect();
        Self { file, frontmatter: &file[embedded::frontmatter(file).unwrap_or_default()], prompts }
    }

    /// Where to insert what, so that `paragraph` comes before the text at `at` in a prompt.
    pub fn paragraph_before(&self, prompt: &Prompt, at: usize, paragraph: &str) -> Option<(Span, String)> {
        let start = prompt.gap_before(at);
        let above = prompt.text.text()[..start].lines().next_back();
        let gap = if above.is_some_and(|line| !line.trim().is_empty()) { "\n" } else { "" };
        let (place, added) = (prompt.text.span(start..start), format!("{gap}{paragraph}\n\n"));
        match prompt.quotes {
            Quotes::Raw => Some((place, added.replace('\n', self.line_end(place.start)))),
            Quotes::Escaped => Some((place, added.replace('"', "\\\"").replace('\n', "\\n"))),
            Quotes::OneLine => None,
        }
    }

    /// As the line at `offset` ends, or else the one before.
    pub fn line_end(&self, offset: usize) -> &'static str {
        let end = self.file[offset..].find('\n').map(|at| offset + at).or(self.file.rfind('\n'));
        if end.is_some_and(|end| self.file[..end].ends_with('\r')) { "\r\n" } else { "\n" }
    }
}

impl Prompt {
    pub fn is_code(&self, at: usize) -> bool {
        self.code[..self.code.partition_point(|range| range.start <= at)]
            .last()
            .is_some_and(|range| at < range.end)
    }

    /// Text can be added without escaping.
    pub fn is_raw(&self) -> bool {
        self.quotes == Quotes::Raw
    }

    /// The start of the nearest line above `at` where a paragraph splits nothing that belongs together.
    fn gap_before(&self, at: usize) -> usize {
        let text = self.text.text();
        let block_at = |at: usize| {
            let started = self.outermost.partition_point(|(range, _)| range.start <= at);
            self.outermost[..started].last().filter(|(range, _)| at < range.end)
        };
        let mut inside = at;
        loop {
            let block = block_at(inside);
            let start = text::line_start(text, block.map_or(inside, |(range, _)| range.start));
            let Some(last) = text[..start].trim_end().len().checked_sub(1) else { return start };
            let is_attached = text[last + 1..start].matches('\n').count() < 2;
            let is_paragraph = matches!(block, Some((_, Some(TagEnd::Paragraph))));
            let belongs_with_it = match block_at(last) {
                Some((_, Some(TagEnd::Heading(_)) | None)) => false,
                Some((range, Some(TagEnd::Paragraph))) => {
                    is_attached || !is_paragraph || clause::ends_in_colon(&text[range.clone()])
                }
                Some((_, Some(TagEnd::HtmlBlock))) => true,
                _ => is_attached,
            };
            if !belongs_with_it {
                return start;
            }
            inside = last;
        }
    }
}
