//! YAML, as people write it in frontmatter.

use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, Span};

use super::string::Parsed;
use super::{MAX_DEPTH, Quotes, Text, Value};
use crate::text::{self, Excerpt};

pub fn parse(file: &Excerpt) -> Value {
    let read = |input: &str| Some(Reader::new(file, input).ok()?.document());
    read(file.text())
        .or_else(|| read(&with_bad_values_masked(file.text())))
        .unwrap_or_default()
}

/// Hosts take `description: Use when: it fits` as it is meant. So such a value is hidden from the parser.
fn with_bad_values_masked(yaml: &str) -> String {
    let mut masked = yaml.to_owned();
    for (at, line) in text::lines(yaml) {
        if let Some((_, value)) = line.split_once(": ")
            && Parser::new_from_str(line).any(|event| event.is_err())
        {
            text::fill(
                &mut masked,
                at + line.len() - value.trim_start().len()..at + line.len(),
                'x',
            );
        }
    }
    masked
}

struct Reader<'t> {
    file: &'t Excerpt,
    input: &'t str,
    events: std::vec::IntoIter<(Event<'t>, Span)>,
    /// The parser counts in characters.
    offsets: Vec<usize>,
}

impl<'t> Reader<'t> {
    fn new(file: &'t Excerpt, input: &'t str) -> Result<Self, ScanError> {
        let events = Parser::new_from_str(input)
            .collect::<Result<Vec<_>, _>>()?
            .into_iter();
        Ok(Self {
            file,
            input,
            events,
            offsets: input.char_indices().map(|(at, _)| at).collect(),
        })
    }

    fn document(mut self) -> Value {
        self.events
            .find(|(event, _)| matches!(event, Event::DocumentStart(_)));
        self.value(0).unwrap_or_default()
    }

    /// `None` at the end of a list or a map.
    fn value(&mut self, depth: usize) -> Option<Value> {
        let (event, span) = self.events.next().filter(|_| depth <= MAX_DEPTH)?;
        match event {
            Event::Scalar(value, style, ..) => Some(Value::Text(self.text(&value, style, span))),
            Event::SequenceStart(..) => Some(Value::List(
                std::iter::from_fn(|| self.value(depth + 1)).collect(),
            )),
            Event::MappingStart(..) => Some(Value::Map(
                std::iter::from_fn(|| self.entry(depth + 1)).collect(),
            )),
            Event::Alias(_) => Some(Value::Other),
            _ => None,
        }
    }

    fn entry(&mut self, depth: usize) -> Option<(String, Value)> {
        let key = if let Value::Text(key) = self.value(depth)? {
            key.content.text().to_owned()
        } else {
            String::new()
        };
        Some((key, self.value(depth)?))
    }

    fn text(&self, value: &str, style: ScalarStyle, span: Span) -> Text {
        let offset = |index: usize| self.offsets.get(index).copied().unwrap_or(self.input.len());
        let (quotes, opening) = match style {
            ScalarStyle::Plain => (Quotes::OneLine, 0),
            ScalarStyle::SingleQuoted => (Quotes::OneLine, 1),
            ScalarStyle::DoubleQuoted => (Quotes::Escaped, 1),
            ScalarStyle::Literal | ScalarStyle::Folded => (Quotes::Indented, 0),
        };
        let start = offset(span.start.index() + opening);
        let written = start..offset(span.end.index()).max(start);
        // The span of a block starts after its leading blank lines.
        let value = if quotes == Quotes::Indented {
            value.trim_start()
        } else {
            value
        };
        let parsed = Parsed {
            input: self.input,
            written,
            value,
            has_escapes: quotes == Quotes::Escaped,
        };
        Text {
            content: parsed.locate_in(self.file),
            quotes,
        }
    }
}
