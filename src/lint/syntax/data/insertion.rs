//! Adds to a JSON text, and leaves its order, comments and layout as they are.

use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use tree_sitter::Node;

use crate::lint::syntax::{self, named_children};
use crate::text;

/// `json` with `item` at the end of the list that the keys lead to, which is made if it is absent. `None` if
/// something else is in its way.
pub fn append(json: &str, keys: &[&str], item: &impl Serialize) -> Option<String> {
    let tree = syntax::tree(tree_sitter_json::LANGUAGE, json);
    let mut container = members(tree.root_node()).pop()?;
    let step = members(container)
        .first()
        .map(|first| indent_at(json, first.start_byte()));
    let step = step.filter(|step| !step.is_empty()).unwrap_or("  ");
    for (depth, key) in keys.iter().enumerate() {
        (container.kind() == "object").then_some(())?;
        let quoted = serde_json::to_string(key).ok()?;
        let has_the_key = |pair: &Node| {
            pair.child_by_field_name("key")
                .is_some_and(|it| json[it.byte_range()] == quoted)
        };
        let Some(pair) = members(container).into_iter().rfind(has_the_key) else {
            let empty = if depth + 1 == keys.len() { "[]" } else { "{}" };
            return append(
                &with_member(json, container, &format!("{quoted}: {empty}"), step),
                keys,
                item,
            );
        };
        container = pair.child_by_field_name("value")?;
    }
    let mut member = Vec::new();
    item.serialize(&mut Serializer::with_formatter(
        &mut member,
        PrettyFormatter::with_indent(step.as_bytes()),
    ))
    .ok()?;
    (container.kind() == "array")
        .then(|| with_member(json, container, &String::from_utf8_lossy(&member), step))
}

fn members(container: Node) -> Vec<Node> {
    let mut members = named_children(container);
    members.retain(|member| member.kind() != "comment");
    members
}

fn with_member(json: &str, container: Node, member: &str, step: &str) -> String {
    let newline = if json.contains("\r\n") { "\r\n" } else { "\n" };
    let outer = format!("{newline}{}", indent_at(json, container.start_byte()));
    let member = format!("\n{member}").replace('\n', &format!("{outer}{step}"));
    let closing = container.end_byte() - 1;
    // A comment after the last member stays on its line, behind the new comma.
    let end = json[..closing].trim_end().len();
    let (comma_at, comma) = members(container)
        .last()
        .map_or((end, ""), |last| (last.end_byte(), ","));
    let gap = if json[end..closing].contains('\n') {
        &json[end..closing]
    } else {
        &outer
    };
    [
        &json[..comma_at],
        comma,
        &json[comma_at..end],
        &member,
        gap,
        &json[closing..],
    ]
    .concat()
}

fn indent_at(json: &str, offset: usize) -> &str {
    let line = &json[text::line_start(json, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
