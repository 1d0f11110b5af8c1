//! TOML.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::string::Parsed;
use super::{Quotes, Text, Value};
use crate::text::Excerpt;

pub fn parse(file: &Excerpt) -> Value {
    let (table, _mistakes) = DeTable::parse_recoverable(file.text());
    map(file, table.get_ref())
}

fn map(file: &Excerpt, table: &DeTable) -> Value {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    Value::Map(
        entries
            .into_iter()
            .map(|(key, item)| (key.get_ref().to_string(), value(file, item)))
            .collect(),
    )
}

fn value(file: &Excerpt, item: &Spanned<DeValue>) -> Value {
    match item.get_ref() {
        DeValue::String(string) => {
            text(file, item.span(), string).map_or(Value::Other, Value::Text)
        }
        DeValue::Array(items) => Value::List(items.iter().map(|item| value(file, item)).collect()),
        DeValue::Table(table) => map(file, table),
        _ => Value::Other,
    }
}

fn text(file: &Excerpt, span: Range<usize>, value: &str) -> Option<Text> {
    let input = file.text();
    let (opening, quotes) = [
        ("\"\"\"", Quotes::Raw),
        ("'''", Quotes::Raw),
        ("\"", Quotes::Escaped),
        ("'", Quotes::OneLine),
    ]
    .into_iter()
    .find(|(opening, _)| input[span.clone()].starts_with(opening))?;
    let start = span.start + opening.len();
    let start = start + usize::from(input[start..span.end].starts_with('\n'));
    let parsed = Parsed {
        input,
        written: start..span.end,
        value,
        has_escapes: opening.starts_with('"'),
    };
    Some(Text {
        content: parsed.locate_in(file),
        quotes,
    })
}
