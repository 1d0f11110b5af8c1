//! The lines that a finding shows, made safe to print and cut to a readable width.

use std::ops::Range;

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use crate::text::{self, Position, Source, Span, inert};

/// How many bytes of a long line are kept on each side of a label, and of the label itself.
const MARGIN: usize = 60;
const LONGEST_LABEL: usize = 100;

pub struct Snippet {
    name: String,
    text: String,
    /// Each kept line's range in `text`, and its number in the file.
    lines: Vec<(Range<usize>, usize)>,
    /// Each label's start in `text`, and its column in the file.
    columns: Vec<(usize, usize)>,
}

impl Snippet {
    /// Also returns where each span lies in the snippet. A span is shown as far as its first line goes.
    pub fn new(name: String, source: &Source, spans: &[Span]) -> (Self, Vec<Range<usize>>) {
        let file = source.text.as_str();
        let mut order: Vec<_> = (0..spans.len())
            .map(|index| (source.position(spans[index].start), index))
            .collect();
        order.sort_by_key(|&(_, index)| spans[index]);

        let mut snippet = Self {
            name,
            text: String::new(),
            lines: Vec::new(),
            columns: Vec::new(),
        };
        let mut ranges = vec![0..0; spans.len()];
        for on_line in order.chunk_by(|(a, _), (b, _)| a.line == b.line) {
            let (Position { line, .. }, first) = on_line[0];
            let line_start = snippet.text.len();
            let mut copied = text::line_start(file, spans[first].start);
            let line_end = copied
                + file[copied..text::line_end(file, copied)]
                    .trim_end_matches('\r')
                    .len();
            for &(position, index) in on_line {
                let start = spans[index].start.clamp(copied, line_end);
                let label = text::head(
                    &file[start..spans[index].end.clamp(start, line_end)],
                    LONGEST_LABEL,
                );
                let kept = text::tail(&file[copied..start], MARGIN);
                snippet.push(if copied + kept.len() < start {
                    "…"
                } else {
                    ""
                });
                snippet.push(kept);
                let label_start = snippet.text.len();
                snippet.push(label);
                snippet.columns.push((label_start, position.column));
                ranges[index] = label_start..snippet.text.len();
                copied = start + label.len();
            }
            let kept = text::head(&file[copied..line_end], MARGIN);
            snippet.push(kept);
            snippet.text.push_str(if copied + kept.len() < line_end {
                "…\n"
            } else {
                "\n"
            });
            snippet.lines.push((line_start..snippet.text.len(), line));
        }
        (snippet, ranges)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn push(&mut self, text: &str) {
        // Two pieces that are each harmless may still join into `##[`.
        if self.text.ends_with('#') && text.trim_start_matches('#').starts_with('[') {
            self.text.push(' ');
        }
        self.text.push_str(&inert(text));
    }
}

impl SourceCode for Snippet {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let line_at = |offset| {
            self.lines
                .iter()
                .position(|(range, _)| range.contains(&offset))
                .ok_or(MietteError::OutOfBounds)
        };
        let (first, last) = (
            line_at(span.offset())?,
            line_at(span.offset() + span.len())?,
        );
        let ((first_range, first_line), (last_range, last_line)) =
            (&self.lines[first], &self.lines[last]);
        if last_line - first_line != last - first {
            // They are not neighbours in the file, so miette must not draw them as such.
            return Err(MietteError::OutOfBounds);
        }
        let range = first_range.start..last_range.end;
        let column = self
            .columns
            .iter()
            .find(|(start, _)| *start == span.offset())
            .map_or(1, |(_, column)| *column);
        let data = self.text[range.clone()].as_bytes();
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            data,
            range.into(),
            first_line - 1,
            column - 1,
            last - first + 1,
        )))
    }
}
