//! What a repair must know about Markdown: what is code, and where and how a paragraph can be added.

use std::ops::Range;

use pulldown_cmark::{HeadingLevel, TagEnd};

use super::clause;
use crate::lint::syntax::data::Quotes;
use crate::lint::syntax::markdown::{Block, Outline};
use crate::text::{self, Excerpt, Source, Span};

/// How far down a heading is taken to speak for what follows it.
const BLOCKS_UNDER_A_HEADING: usize = 20;

#[derive(Debug)]
pub struct Prompt {
    pub text: Excerpt,
    quotes: Quotes,
    /// In the blocks that were read, or with a variable. Sorted.
    code: Box<[Range<usize>]>,
    outermost: Box<[(Range<usize>, Option<TagEnd>)]>,
}

impl Prompt {
    pub(super) fn new(text: Excerpt, quotes: Quotes, outline: &Outline, read: &[&Block]) -> Self {
        let was_read = |range: &Range<usize>| {
            let block = read.get(read.partition_point(|block| block.range.end <= range.start));
            block.is_some_and(|block| block.range.start <= range.start)
        };
        let may_be_rewritten =
            |range: &Range<usize>| was_read(range) || text.text()[range.clone()].contains('$');
        let mut code: Vec<_> = outline.code_ranges().filter(may_be_rewritten).collect();
        code.sort_by_key(|range| range.start);
        // A paragraph is only ever added above a block that was read.
        let end = read.last().map_or(0, |block| block.range.end);
        let outermost = &outline.outermost[..outline
            .outermost
            .partition_point(|(range, _)| range.start < end)];
        Self {
            text,
            quotes,
            code: code.into(),
            outermost: outermost.into(),
        }
    }

    /// The start of a line that every reader passes on the way to any place in `uses`.
    pub fn gateway(&self, uses: Range<usize>) -> usize {
        match self.fork(&uses) {
            Some(heading) => self.end_of_introduction(heading),
            None => self.gap_before(uses.start),
        }
    }

    /// If `uses` starts in a section that does not hold them all: the first subheading of the one that does.
    pub fn fork(&self, uses: &Range<usize>) -> Option<usize> {
        let between = self
            .headings()
            .filter(|(at, _)| (uses.start + 1..=uses.end).contains(at));
        let level = between.map(|(_, level)| level).min()?;
        let above: Vec<_> = self
            .headings()
            .take_while(|(at, _)| *at <= uses.start)
            .collect();
        let is_title = |(at, level): &(usize, HeadingLevel)| {
            *level == HeadingLevel::H1
                && above.len() > 1
                && self.text.text()[..*at].trim().is_empty()
        };
        let parent = above
            .iter()
            .rposition(|heading| heading.1 < level || is_title(heading));
        above
            .get(parent.map_or(0, |parent| parent + 1))
            .map(|(at, _)| *at)
    }

    /// Where in `file` to insert what, so that `paragraph` comes before the line at `start`.
    pub fn paragraph_at(
        &self,
        file: &Source,
        start: usize,
        paragraph: &str,
    ) -> Option<(Span, String)> {
        let above = self.text.text()[..start].lines().next_back();
        let gap = if above.is_some_and(|line| !line.trim().is_empty()) {
            "\n"
        } else {
            ""
        };
        self.insertion(file, start, &format!("{gap}{paragraph}\n\n"))
    }

    /// Where in `file` to insert what, so that this text has `added` at `at`.
    pub fn insertion(&self, file: &Source, at: usize, added: &str) -> Option<(Span, String)> {
        let is_at_end = at > 0 && at == self.text.text().len()
            || self.text.text()[at..].starts_with('\n') && !added.ends_with('\n');
        let start = if is_at_end {
            self.text.span(at - 1..at).end
        } else {
            self.text.span(at..at).start
        };
        let place = Span { start, end: start };
        match self.quotes {
            Quotes::Raw => Some((place, added.replace('\n', file.newline_near(place.start)))),
            Quotes::Escaped => Some((
                place,
                added
                    .replace('\\', "\\\\")
                    .replace('"', "\\\"")
                    .replace('\n', "\\n"),
            )),
            Quotes::OneLine | Quotes::Indented => None,
        }
    }

    pub fn has_room_for_a_paragraph(&self) -> bool {
        matches!(self.quotes, Quotes::Raw | Quotes::Escaped)
    }

    pub fn is_code(&self, at: usize) -> bool {
        self.code[..self.code.partition_point(|range| range.start <= at)]
            .last()
            .is_some_and(|range| at < range.end)
    }

    /// Text can be added without escaping.
    pub fn is_raw(&self) -> bool {
        self.quotes == Quotes::Raw
    }

    /// The first line of the nearest one, or nothing if that is far away.
    pub fn heading_above(&self, at: usize) -> &str {
        let text = self.text.text();
        let mut near = self.started_by(at).rev().take(BLOCKS_UNDER_A_HEADING);
        let heading = near.find(|(_, tag)| matches!(tag, Some(TagEnd::Heading(_))));
        heading.map_or("", |(range, _)| {
            &text[range.start..text::line_end(text, range.start)]
        })
    }

    /// The outermost blocks that start at or before `at`.
    fn started_by(
        &self,
        at: usize,
    ) -> impl DoubleEndedIterator<Item = &(Range<usize>, Option<TagEnd>)> {
        let started = self
            .outermost
            .partition_point(|(range, _)| range.start <= at);
        self.outermost[..started].iter()
    }

    fn headings(&self) -> impl Iterator<Item = (usize, HeadingLevel)> {
        self.outermost.iter().filter_map(|(range, tag)| match tag {
            Some(TagEnd::Heading(level)) => Some((range.start, *level)),
            _ => None,
        })
    }

    /// Above any rule, comment or lead-in that belongs to `heading`.
    fn end_of_introduction(&self, heading: usize) -> usize {
        let text = self.text.text();
        let above = &self.outermost[..self
            .outermost
            .partition_point(|(range, _)| range.start < heading)];
        let leads_on = |(range, tag): &&(Range<usize>, Option<TagEnd>)| match tag {
            Some(TagEnd::Paragraph) => clause::ends_in_colon(&text[range.clone()]),
            _ => matches!(tag, None | Some(TagEnd::HtmlBlock)),
        };
        let first = above.iter().rev().take_while(leads_on).last();
        text::line_start(text, first.map_or(heading, |(range, _)| range.start))
    }

    /// The start of the nearest line above `at` where a paragraph splits nothing that belongs together.
    fn gap_before(&self, at: usize) -> usize {
        let text = self.text.text();
        let block_at = |at: usize| {
            self.started_by(at)
                .next_back()
                .filter(|(range, _)| at < range.end)
        };
        let last_above = |at: usize| text[..at].trim_end().len().checked_sub(1);
        // Between two blocks of code, a paragraph that leads into nothing is about the first.
        let follows_code = |at: usize| {
            matches!(
                last_above(at).and_then(block_at),
                Some((_, Some(TagEnd::CodeBlock)))
            )
        };
        let mut inside = at;
        loop {
            let block = block_at(inside);
            let start = text::line_start(text, block.map_or(inside, |(range, _)| range.start));
            let Some(last) = last_above(start) else {
                return start;
            };
            let is_attached = text[last + 1..start].matches('\n').count() < 2;
            let is_paragraph = matches!(block, Some((_, Some(TagEnd::Paragraph))));
            let belongs_with_it = match block_at(last) {
                Some((_, Some(TagEnd::Heading(_)) | None)) => false,
                Some((range, Some(TagEnd::Paragraph))) => {
                    is_attached
                        || clause::ends_in_colon(&text[range.clone()])
                        || !is_paragraph && !follows_code(range.start)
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
