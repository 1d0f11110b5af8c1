//! Text assembled from pieces of a file, which remembers where each piece came from.
//!
//! A fence inside a quote inside a TOML string reaches the shell parser as plain shell, and a
//! finding in it still points at the right bytes.

use std::ops::Range;
use std::sync::Arc;

use super::Span;

#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    /// Shared with the file, so long as this is one unchanged part of it.
    buffer: Arc<String>,
    visible: Range<usize>,
    pieces: Vec<Piece>,
}

/// The text from `at` to the next piece. If its origin has another length, it stands for that
/// origin as a whole, as a quote stands for `\"`.
#[derive(Clone, Copy, Debug)]
struct Piece {
    at: usize,
    origin: Span,
}

impl Excerpt {
    /// A whole file, with carriage returns dropped and non-breaking spaces made plain.
    pub fn of_file(text: &Arc<String>) -> Self {
        let mut excerpt = Self::default();
        let mut start = 0;
        for at in memchr::memchr2_iter(b'\r', 0xC2, text.as_bytes()) {
            let (replacement, length) = match &text[at..] {
                rest if rest.starts_with("\r\n") => ("", 1),
                rest if rest.starts_with('\u{a0}') => (" ", 2),
                _ => continue,
            };
            excerpt.push_piece(&text[start..at], Span { start, end: at });
            start = at + length;
            excerpt.push_piece(
                replacement,
                Span {
                    start: at,
                    end: start,
                },
            );
        }
        if start == 0 {
            let whole = Piece {
                at: 0,
                origin: Span {
                    start,
                    end: text.len(),
                },
            };
            return Self {
                buffer: text.clone(),
                visible: 0..text.len(),
                pieces: vec![whole],
            };
        }
        excerpt.push_piece(
            &text[start..],
            Span {
                start,
                end: text.len(),
            },
        );
        excerpt
    }

    pub fn of(text: &str) -> Self {
        Self::of_file(&Arc::new(text.to_owned()))
    }

    pub fn text(&self) -> &str {
        &self.buffer[self.visible.clone()]
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        let first = self
            .pieces
            .partition_point(|piece| piece.at <= range.start)
            .saturating_sub(1);
        let starts = self.pieces[first..]
            .iter()
            .map(|piece| piece.at.max(range.start))
            .take_while(|&start| start < range.end);
        let piece = |start: usize| Piece {
            at: start - range.start,
            origin: self.span(start..self.piece_at(start).0.end.min(range.end)),
        };
        let visible = self.visible.start + range.start..self.visible.start + range.end;
        let mut pieces = Vec::with_capacity(1);
        pieces.extend(starts.map(piece));
        Self {
            buffer: self.buffer.clone(),
            visible,
            pieces,
        }
    }

    /// The given parts, joined.
    pub fn select(&self, ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().collect();
        ranges.dedup_by(|next, joined| {
            (joined.end == next.start)
                .then(|| joined.end = next.end)
                .is_some()
        });
        if let [only] = &ranges[..] {
            return self.slice(only.clone());
        }
        let mut excerpt = Self::default();
        excerpt
            .own_text()
            .reserve_exact(ranges.iter().map(Range::len).sum());
        excerpt.pieces.reserve_exact(ranges.len());
        ranges
            .into_iter()
            .for_each(|range| excerpt.push(self, range));
        excerpt
    }

    pub fn push(&mut self, from: &Self, range: Range<usize>) {
        let mut start = range.start;
        while start < range.end {
            let end = from.piece_at(start).0.end.min(range.end);
            self.push_piece(&from.text()[start..end], from.span(start..end));
            start = end;
        }
    }

    /// Appends `text` as a stand-in for part of another excerpt.
    pub fn push_as(&mut self, text: &str, from: &Self, range: Range<usize>) {
        self.push_piece(text, from.span(range));
    }

    /// Hides part of the text behind spaces.
    pub fn blank(&mut self, range: Range<usize>) {
        if !range.is_empty() {
            super::fill(self.own_text(), range, ' ');
        }
    }

    /// Where in the file a part of this text came from.
    pub fn span(&self, range: Range<usize>) -> Span {
        if self.text().is_empty() {
            return Span::default();
        }
        let start = self.origin_of(range.start.min(self.text().len() - 1)).start;
        let end = if range.is_empty() {
            start
        } else {
            self.origin_of(range.end - 1).end
        };
        Span { start, end }
    }

    pub fn whole_span(&self) -> Span {
        self.span(0..self.text().len())
    }

    /// Where a part of the file stands in this text, if it is here unchanged.
    pub fn find(&self, file: &str, span: Span) -> Option<usize> {
        let piece = self.pieces[..self
            .pieces
            .partition_point(|piece| piece.origin.start <= span.start)]
            .last()?;
        let at = piece.at + span.start - piece.origin.start;
        (piece.origin.contains(span.start)
            && self.text().get(at..)?.starts_with(&file[span.range()]))
        .then_some(at)
    }

    fn origin_of(&self, offset: usize) -> Span {
        let (range, origin) = self.piece_at(offset);
        if range.len() != origin.range().len() {
            return origin;
        }
        let start = origin.start + offset - range.start;
        Span {
            start,
            end: start + 1,
        }
    }

    fn piece_at(&self, offset: usize) -> (Range<usize>, Span) {
        let next = self.pieces.partition_point(|piece| piece.at <= offset);
        let piece = self.pieces[next - 1];
        (
            piece.at
                ..self
                    .pieces
                    .get(next)
                    .map_or(self.text().len(), |piece| piece.at),
            piece.origin,
        )
    }

    fn push_piece(&mut self, text: &str, origin: Span) {
        if !text.is_empty() {
            self.pieces.push(Piece {
                at: self.visible.len(),
                origin,
            });
            self.own_text().push_str(text);
            self.visible.end += text.len();
        }
    }

    fn own_text(&mut self) -> &mut String {
        if self.visible != (0..self.buffer.len()) {
            (self.buffer, self.visible) = (Arc::new(self.text().to_owned()), 0..self.visible.len());
        }
        Arc::make_mut(&mut self.buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_lead_back_through_dropped_and_replaced_characters() {
        let file = "> a\r\n> cat\u{a0}/tmp/é\r\n";
        let whole = Excerpt::of_file(&Arc::new(file.into()));
        assert_eq!(whole.text(), "> a\n> cat /tmp/é\n");
        let shell = whole.select([2..4, 6..whole.text().len()]);
        assert_eq!(shell.text(), "a\ncat /tmp/é\n");
        assert_eq!(&file[shell.span(6..13).range()], "/tmp/é");
        assert_eq!(&file[shell.span(5..6).range()], "\u{a0}");
    }
}
