//! Takes prompts and hooks out of the formats that wrap them: YAML frontmatter, TOML and JSON.
//!
//! These are scanned rather than parsed, because a file that no parser accepts is normal here and
//! its prompt is still worth reading.

use std::ops::Range;

use super::Format;
use crate::text::{self, Excerpt};

#[derive(Default)]
pub struct Parts {
    /// Markdown.
    pub prompts: Vec<(Excerpt, Quotes)>,
    /// Shell that the host runs.
    pub hooks: Vec<Excerpt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    /// None, or triple quotes.
    Raw,
    Escaped,
    /// A TOML literal string, which cannot hold a line break.
    OneLine,
}

pub fn parts(file: &Excerpt, format: Format) -> Parts {
    let (keys, separator): (&[&str], _) = match format {
        Format::Toml => (&["prompt", "developer_instructions"], '='),
        Format::Json => (&["\"template\"", "\"prompt\""], ':'),
        Format::Markdown => {
            return match frontmatter(file.text()) {
                Some(head) => Parts {
                    hooks: hooks(file, head.clone()),
                    prompts: vec![(file.slice(head.end..file.text().len()), Quotes::Raw)],
                },
                None => Parts { prompts: vec![(file.clone(), Quotes::Raw)], hooks: Vec::new() },
            };
        }
    };
    let mut prompts = Vec::new();
    let mut read_to = 0;
    let mut starts: Vec<_> = keys.iter().flat_map(|key| file.text().match_indices(key)).collect();
    starts.sort_unstable();
    for (at, key) in starts {
        let starts_entry =
            format == Format::Json || file.text()[text::line_start(file.text(), at)..at].trim().is_empty();
        let value = file.text()[at + key.len()..].trim_start().strip_prefix(separator).map(str::trim_start);
        if let Some(value) =
            value.filter(|value| at >= read_to && starts_entry && value.starts_with(['"', '\'']))
        {
            let (prompt, end) = quoted_string(file, file.text().len() - value.len());
            prompts.push((
                prompt,
                match value.as_bytes() {
                    [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => Quotes::Raw,
                    [b'"', ..] => Quotes::Escaped,
                    _ => Quotes::OneLine,
                },
            ));
            read_to = end;
        }
    }
    Parts { prompts, hooks: Vec::new() }
}

/// From the opening `---` to the end of the closing one.
pub fn frontmatter(text: &str) -> Option<Range<usize>> {
    let mut lines = text::lines(text);
    lines.next().filter(|(_, line)| line.trim_end() == "---")?;
    lines.find(|(_, line)| line.trim_end() == "---").map(|(at, line)| 0..at + line.len())
}

/// Under `hooks:`, each `command` and each block of text.
fn hooks(file: &Excerpt, head: Range<usize>) -> Vec<Excerpt> {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t', '-']).len();
    let mut lines = text::lines(&file.text()[head])
        .skip_while(|(_, line)| !line.starts_with("hooks:"))
        .skip(1)
        .take_while(|(_, line)| line.is_empty() || indent(line) > 0)
        .peekable();
    let mut hooks = Vec::new();
    while let Some((at, line)) = lines.next() {
        let Some((key, value)) = line[indent(line)..].split_once(':') else { continue };
        let start = at + line.len() - value.trim_start().len();
        if value.trim_start().starts_with(['|', '>']) {
            let within = |(_, inner): &(usize, &str)| inner.is_empty() || indent(inner) > indent(line);
            let block = std::iter::from_fn(|| lines.next_if(within));
            let hook = file.select(
                block.map(|(at, line)| at + line.len() - line.trim_start().len()..at + line.len() + 1),
            );
            hooks.extend((key != "prompt").then_some(hook));
        } else if key == "command" && value.trim_start().starts_with(['"', '\'']) {
            hooks.push(quoted_string(file, start).0);
        } else if key == "command" {
            hooks.push(file.slice(start..at + line.len()));
        }
    }
    hooks
}

/// The value of the string that opens at `start`, and where it ends. TOML, JSON and YAML agree on
/// all that matters here.
fn quoted_string(file: &Excerpt, start: usize) -> (Excerpt, usize) {
    let text = file.text();
    let tripled = text[start..].starts_with("\"\"\"") || text[start..].starts_with("'''");
    let quote = &text[start..start + if tripled { 3 } else { 1 }];
    let mut value = Excerpt::default();
    let mut copied = start + quote.len();
    let mut at = copied;
    while at < text.len() && !text.as_bytes()[at..].starts_with(quote.as_bytes()) {
        if text.as_bytes()[at] == b'\\' && quote.starts_with('"') {
            let (meaning, length) = escape(&text[at + 1..]);
            value.push(file, copied..at);
            value.push_as(&meaning.map(String::from).unwrap_or_default(), file, at..at + 1 + length);
            copied = at + 1 + length;
            at = copied;
        } else {
            at += 1;
        }
    }
    value.push(file, copied..at);
    (value, at)
}

/// What the text after a backslash stands for, and how long it is.
fn escape(after: &str) -> (Option<char>, usize) {
    let code_point = || char::from_u32(u32::from_str_radix(after.get(1..5)?, 16).ok()?);
    match after.chars().next() {
        Some('n') => (Some('\n'), 1),
        Some('t') => (Some('\t'), 1),
        Some('r') => (None, 1),
        Some(c @ ('"' | '\\' | '/')) => (Some(c), 1),
        Some('\n') => (None, after.len() - after.trim_start().len()),
        Some('u') if code_point().is_some() => (code_point(), 5),
        _ => (Some('\\'), 0),
    }
}
