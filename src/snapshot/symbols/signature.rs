//! A definition on one line, from the start of its line to its body. Any value could be a secret, so values,
//! literals and comments are left out.

use std::ops::{ControlFlow, Range};

use tree_sitter::Node;

use crate::text;

const LONGEST: usize = 120;
const OMISSION: &str = "…";

/// Parts of the names that the grammars give their nodes.
const LITERALS: [&str; 9] = [
    "string",
    "macro_rule",
    "literal",
    "regex",
    "heredoc",
    "character",
    "_symbol",
    "preproc_arg",
    "jsx_text",
];
const ASIDES: [&str; 4] = ["comment", "decorator", "marker_annotation", "attribute_"];

pub fn of(source: &str, root: Node, name: Node, definition: Node) -> String {
    let before = text::tail(&source[..name.start_byte()], LONGEST);
    let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
    let range = name.start_byte() - line.len()..definition.end_byte().max(name.end_byte());
    let top = root
        .descendant_for_byte_range(range.start, range.end)
        .unwrap_or(root);
    let mut writer = Writer {
        source,
        name,
        written_to: range.start,
        range,
        depth: 0,
        text: String::new(),
    };
    let _ = writer.visit(top);

    let joined = writer.text.replace("( ", "(").replace(", )", ")");
    match text::head(&joined, LONGEST) {
        head if head.len() < joined.len() => format!("{head}{OMISSION}"),
        _ => joined,
    }
}

struct Writer<'t> {
    source: &'t str,
    name: Node<'t>,
    range: Range<usize>,
    written_to: usize,
    /// Of the brackets that are open after the name.
    depth: i32,
    text: String,
}

impl Writer<'_> {
    fn visit(&mut self, node: Node) -> ControlFlow<()> {
        if node.child_count() == 0 || node == self.name {
            return self.write(node, &self.source[node.byte_range()]);
        }
        let mut cursor = node.walk();
        let mut previous = "";
        let mut has_more = cursor.goto_first_child();
        while has_more && cursor.node().start_byte() < self.range.end {
            let child = cursor.node();
            if child.end_byte() > self.range.start {
                self.visit_part(node, child, cursor.field_name(), previous)?;
            }
            if !child.is_extra() {
                previous = child.kind();
            }
            has_more = cursor.goto_next_sibling();
        }
        ControlFlow::Continue(())
    }

    fn visit_part(
        &mut self,
        parent: Node,
        node: Node,
        field: Option<&str>,
        previous: &str,
    ) -> ControlFlow<()> {
        if self.holds_name(node) {
            return self.visit(node);
        }
        if has_kind(node, &ASIDES) {
            return ControlFlow::Continue(());
        }
        let is_body = field == Some("body");
        if is_body && self.follows_name(node) && self.depth == 0 {
            return ControlFlow::Break(());
        }
        let is_assigned = previous == "=" || previous == ":" && field == Some("value");
        let is_what_is_defined = self.holds_name(parent) && is_function_or_type(node);
        let is_number = self.source[node.byte_range()].starts_with(|c: char| c.is_ascii_digit());
        if is_body
            || is_assigned && !is_what_is_defined
            || is_number
            || has_kind(node, &LITERALS)
            || node.is_error()
        {
            return self.write(node, OMISSION);
        }
        self.visit(node)
    }

    fn write(&mut self, node: Node, token: &str) -> ControlFlow<()> {
        let gap = self
            .source
            .get(self.written_to..node.start_byte())
            .unwrap_or_default();
        if self.follows_name(node) {
            let ends_the_heading = self.depth == 0 && (token == "{" || gap.contains('\n'));
            if ends_the_heading || self.text.len() > 2 * LONGEST {
                return ControlFlow::Break(());
            }
            self.depth +=
                i32::from(matches!(token, "(" | "[")) - i32::from(matches!(token, ")" | "]"));
        }
        if !gap.is_empty() && !self.text.is_empty() {
            self.text.push(' ');
        }
        self.text.push_str(token.trim());
        self.written_to = node.end_byte();
        ControlFlow::Continue(())
    }

    fn holds_name(&self, node: Node) -> bool {
        node.start_byte() <= self.name.start_byte() && self.name.end_byte() <= node.end_byte()
    }

    fn follows_name(&self, node: Node) -> bool {
        node.start_byte() >= self.name.end_byte()
    }
}

fn has_kind(node: Node, parts: &[&str]) -> bool {
    node.is_named() && parts.iter().any(|part| node.kind().contains(part))
}

fn is_function_or_type(node: Node) -> bool {
    has_kind(node, &["function", "_type", "type_identifier"])
}
