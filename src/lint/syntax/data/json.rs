//! JSON, with comments and trailing commas.

use tree_sitter::Node;

use super::string::Parsed;
use super::{MAX_DEPTH, Quotes, Text, Value};
use crate::lint::syntax::{self, named_children, range_in};
use crate::text::Excerpt;

pub fn parse(file: &Excerpt) -> Value {
    let tree = syntax::tree(tree_sitter_json::LANGUAGE, file.text());
    value(file, tree.root_node(), 0)
}

/// What is wrong with it, and on which line. Comments are no mistake, and nor is an empty file.
pub fn mistake(text: &str) -> Option<String> {
    let error_in = |text: &str| serde_json::from_str::<serde::de::IgnoredAny>(text).err();
    error_in(text)?;
    let (tree, mut bare) = (
        syntax::tree(tree_sitter_json::LANGUAGE, text),
        text.to_owned(),
    );
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        if node.kind() == "comment" {
            crate::text::fill(&mut bare, range_in(text, node), ' ');
        }
        pending.extend(named_children(node));
    }
    error_in(&bare)
        .filter(|_| !bare.trim().is_empty())
        .map(|error| error.to_string())
}

fn value(file: &Excerpt, node: Node, depth: usize) -> Value {
    let inner = |child| value(file, child, depth + 1);
    let parts = named_children(node);
    match node.kind() {
        _ if depth > MAX_DEPTH => Value::Other,
        "string" => text(file, node).map_or(Value::Other, Value::Text),
        "array" => Value::List(
            parts
                .into_iter()
                .filter(|part| part.kind() != "comment")
                .map(inner)
                .collect(),
        ),
        "object" | "document" | "ERROR" => Value::Map(
            parts
                .into_iter()
                .flat_map(|part| entries(file, part, depth + 1))
                .collect(),
        ),
        _ => Value::Other,
    }
}

/// What the parser could not place counts as part of the object around it.
fn entries(file: &Excerpt, node: Node, depth: usize) -> Vec<(String, Value)> {
    let field = |name| node.child_by_field_name(name);
    if let (Some(key), Some(content)) = (
        field("key").and_then(|key| decoded(file, key)),
        field("value"),
    ) {
        return vec![(key, value(file, content, depth))];
    }
    match value(file, node, depth) {
        Value::Map(entries) => entries,
        other => vec![(String::new(), other)],
    }
}

fn text(file: &Excerpt, node: Node) -> Option<Text> {
    let (range, value) = (range_in(file.text(), node), decoded(file, node)?);
    let parsed = Parsed {
        input: file.text(),
        written: range.start + 1..range.end - 1,
        value: &value,
        has_escapes: true,
    };
    Some(Text {
        content: parsed.locate_in(file),
        quotes: Quotes::Escaped,
    })
}

fn decoded(file: &Excerpt, string: Node) -> Option<String> {
    serde_json::from_str(&file.text()[range_in(file.text(), string)]).ok()
}
