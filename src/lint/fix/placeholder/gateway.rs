//! Where a paragraph has to stand so that every reader passes it, and it splits nothing that belongs together.

use std::ops::Range;

use pulldown_cmark::{HeadingLevel, TagEnd};

use super::WITHIN_SIGHT;
use crate::catalog::cues::{self, Cue};
use crate::catalog::programs::PURPOSES;
use crate::lint::extract::document::ends_in_colon;
use crate::lint::syntax::markdown::Outline;
use crate::text;

pub struct Gateways<'p> {
    text: &'p str,
    outermost: Vec<(Range<usize>, Option<TagEnd>)>,
}

impl<'p> Gateways<'p> {
    pub fn of(text: &'p str) -> Self {
        Self {
            text,
            outermost: Outline::parse(text).outermost,
        }
    }

    /// The start of a line that every reader passes on the way to any place in `uses`.
    pub fn above(&self, uses: Range<usize>) -> usize {
        match self.fork(&uses) {
            Some(heading) => self.end_of_introduction(heading),
            None => self.gap_before(self.first_jump(uses.start).unwrap_or(uses.start)),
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
            *level == HeadingLevel::H1 && above.len() > 1 && self.text[..*at].trim().is_empty()
        };
        let parent = above
            .iter()
            .rposition(|heading| heading.1 < level || is_title(heading));
        above
            .get(parent.map_or(0, |parent| parent + 1))
            .map(|(at, _)| *at)
    }

    /// Its section is one of a numbered row, and nothing says that a reader may leave that out.
    pub fn is_a_step_for_all(&self, at: usize) -> bool {
        let Some((start, _)) = self.headings().take_while(|(start, _)| *start <= at).last() else {
            return false;
        };
        let heading = &self.text[start..text::line_end(self.text, start)];
        let is_qualified = heading.contains(['(', '（']) || cues::has(heading, Cue::Condition);
        heading.contains(|c: char| c.is_ascii_digit())
            && !is_qualified
            && !PURPOSES
                .choices
                .are_in(text::tail(&self.text[..at], WITHIN_SIGHT))
    }

    /// The start of the first block above `at`, in its section, that may send the reader ahead.
    fn first_jump(&self, at: usize) -> Option<usize> {
        let jumps = (self.up_its_section(at))
            .filter(|(range, _)| PURPOSES.jumps.are_in(&self.text[range.clone()]));
        jumps.last().map(|(range, _)| range.start)
    }

    /// A code block that is not indented ends a numbered list, which then goes on as a new one.
    fn start_of_steps(&self, at: usize) -> Option<usize> {
        let is_numbered = |tag: &Option<TagEnd>| *tag == Some(TagEnd::List(true));
        let mut above = self.up_its_section(at).peekable();
        above.peek().filter(|(_, tag)| is_numbered(tag))?;
        let mut lists = above.filter(|(_, tag)| is_numbered(tag));
        let is_first =
            |list: &str| matches!(list.trim_start().as_bytes(), [b'0' | b'1', b'.' | b')', ..]);
        let (first, _) = lists.find(|(range, _)| is_first(&self.text[range.clone()]))?;
        Some(first.start)
    }

    /// The outermost blocks from the one at `at` back to its heading.
    fn up_its_section(&self, at: usize) -> impl Iterator<Item = &(Range<usize>, Option<TagEnd>)> {
        (self.started_by(at).rev()).take_while(|(_, tag)| !matches!(tag, Some(TagEnd::Heading(_))))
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
        let text = self.text;
        let above = &self.outermost[..self
            .outermost
            .partition_point(|(range, _)| range.start < heading)];
        let leads_on = |(range, tag): &&(Range<usize>, Option<TagEnd>)| match tag {
            Some(TagEnd::Paragraph) => ends_in_colon(&text[range.clone()]),
            _ => matches!(tag, None | Some(TagEnd::HtmlBlock)),
        };
        let first = above.iter().rev().take_while(leads_on).last();
        text::line_start(text, first.map_or(heading, |(range, _)| range.start))
    }

    /// The start of the nearest line above `at` where a paragraph splits nothing that belongs together.
    fn gap_before(&self, at: usize) -> usize {
        let text = self.text;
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
            inside = self.start_of_steps(inside).unwrap_or(inside);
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
                        || ends_in_colon(&text[range.clone()])
                        || is_an_inserted_item(&text[range.clone()])
                        || !is_paragraph && !follows_code(range.start)
                }
                Some((_, Some(TagEnd::HtmlBlock))) => true,
                Some((range, Some(TagEnd::List(_)))) if ends_in_colon(&text[range.clone()]) => true,
                // Without a label of its own, a paragraph may go on from the code above it.
                Some((_, Some(TagEnd::CodeBlock)))
                    if is_paragraph && !text[start..].starts_with("**") =>
                {
                    true
                }
                _ => is_attached,
            };
            if !belongs_with_it {
                return start;
            }
            inside = last;
        }
    }
}

/// `2b. Then this`, which Markdown takes for a paragraph.
fn is_an_inserted_item(paragraph: &str) -> bool {
    let after_number = paragraph.trim_start_matches(|c: char| c.is_ascii_digit());
    after_number.len() < paragraph.len()
        && matches!(
            after_number.as_bytes(),
            [b'a'..=b'z', b'.' | b')', b' ', ..]
        )
}
