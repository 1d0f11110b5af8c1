//! The comments that silence a rule: `promptlint: ignore RULE -- reason`, and `ignore-file`.

use std::ops::Range;

use crate::text::{self, Excerpt, Span};

pub const MARK: &str = "promptlint:";

pub const WHOLE_FILE: Span = Span {
    start: 0,
    end: usize::MAX,
};

/// One for each rule that a comment names, or one with an empty rule if it names none.
#[derive(Debug)]
pub struct Suppression {
    pub rule: String,
    pub span: Span,
    pub covers: Span,
}

/// The HTML comments in `visible`, which is the part of `document` from `start` on, without its code.
pub fn in_html(
    document: &Excerpt,
    start: usize,
    visible: &str,
    covers: &Range<usize>,
) -> Vec<Suppression> {
    let marks = visible
        .match_indices(MARK)
        .filter(|&(at, _)| visible[..at].trim_end().ends_with("<!--"));
    marks
        .flat_map(|(at, _)| parse(document, start + at, covers.clone()))
        .collect()
}

/// A comment in code covers its own line, or the next if it stands alone. Continued lines count as one.
pub fn in_code(code: &Excerpt) -> Vec<Suppression> {
    let text = code.text();
    let comment = |(at, _)| {
        let opened = text[text::line_start(text, at)..at].trim_end();
        let before = opened
            .strip_suffix('#')
            .or(opened.strip_suffix("//"))
            .or(opened.strip_suffix("/*"))?;
        let covered = match before.trim() {
            "" => (text::line_end(text, at) + 1).min(text.len()),
            _ if before.ends_with([' ', '\t']) => at,
            _ => return None,
        };
        Some(parse(code, at, logical_line(text, covered)))
    };
    text.match_indices(MARK)
        .filter_map(comment)
        .flatten()
        .collect()
}

pub fn logical_line(text: &str, at: usize) -> Range<usize> {
    let (mut start, mut end) = (text::line_start(text, at), text::line_end(text, at));
    while text[..start].ends_with("\\\n") || text[..start].ends_with("\\\r\n") {
        start = text::line_start(text, start - 1);
    }
    while text[..end].ends_with('\\') && end < text.len() {
        end = text::line_end(text, end + 1);
    }
    start..end
}

fn parse(source: &Excerpt, at: usize, covers: Range<usize>) -> Vec<Suppression> {
    let line = &source.text()[at..text::line_end(source.text(), at)];
    let directive = line.split("--").next().unwrap_or(line).trim_end();
    let directive = directive.trim_end_matches("*/").trim_end();
    let before_reason = directive[MARK.len()..]
        .split([':', '('])
        .next()
        .unwrap_or_default();
    let mut words = before_reason
        .split([' ', '\t', ','])
        .filter(|word| !word.is_empty());
    let covers = match words.next() {
        Some("ignore") => source.span(covers),
        Some("ignore-file") => WHOLE_FILE,
        // Other linters' spellings, which would otherwise fail in silence.
        Some(verb) if verb.starts_with("ignore") || verb.starts_with("disable") => {
            words.by_ref().for_each(drop);
            Span::default()
        }
        _ => return Vec::new(),
    };
    // Editors turn `--` into a dash.
    let mut rules: Vec<_> = words
        .take_while(|word| !word.starts_with(['-', '–', '—']))
        .collect();
    if rules.is_empty() {
        rules.push("");
    }
    let span = source.span(at..at + directive.len());
    rules
        .into_iter()
        .map(|rule| Suppression {
            rule: rule.to_owned(),
            span,
            covers,
        })
        .collect()
}
