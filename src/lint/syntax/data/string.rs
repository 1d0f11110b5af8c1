//! Parsers give a string's value, and the span of all of it. This finds where each of its characters came from.

use std::ops::Range;

use crate::text::Excerpt;

/// A string as a parser saw it.
pub struct Parsed<'t> {
    /// All the text that the parser was given, which has the offsets of the file's.
    pub input: &'t str,
    /// Between the quotes.
    pub written: Range<usize>,
    pub value: &'t str,
    pub has_escapes: bool,
}

impl Parsed<'_> {
    pub fn locate_in(&self, file: &Excerpt) -> Excerpt {
        let mut located = Excerpt::default();
        let (mut copied, mut at) = (self.written.start, self.written.start);
        let mut value = self.value.chars().peekable();
        while let (Some(&wanted), Some(found)) = (
            value.peek(),
            self.input[at..self.written.end].chars().next(),
        ) {
            let escape = self.escape_length(at, wanted);
            if escape.is_none() && found == wanted {
                at += found.len_utf8();
                value.next();
                continue;
            }
            located.push(file, copied..at);
            copied = at + escape.unwrap_or(found.len_utf8());
            // Anything else was dropped: indentation, a doubled quote, or a line break.
            if escape.is_some()
                || found == '\n' && wanted == ' ' && !self.input[..at].ends_with('\\')
            {
                value.next();
                let meaning = if wanted == '\r' {
                    String::new()
                } else {
                    wanted.to_string()
                };
                located.push_as(&meaning, file, at..copied);
            }
            at = copied;
        }
        located.push(file, copied..at);
        located
    }

    /// Of the escape at `at`, if there is one that stands for `meaning`.
    fn escape_length(&self, at: usize, meaning: char) -> Option<usize> {
        let rest = self.input[at..self.written.end]
            .strip_prefix('\\')
            .filter(|_| self.has_escapes)?;
        let length = match rest.chars().next()? {
            'x' => r"\x00".len(),
            'u' => r"\u0000".len() * meaning.len_utf16(),
            'U' => r"\U00000000".len(),
            letter if letter == meaning && letter != '\n' => 1 + letter.len_utf8(),
            letter if letter.is_ascii_alphanumeric() && !meaning.is_ascii_graphic() => r"\n".len(),
            _ => return None,
        };
        rest.get(..length - 1).map(|_| length)
    }
}
