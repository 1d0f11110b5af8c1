//! What a repair must know about shell: where statements start, and how a place is quoted.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::order::{self, Command};
use crate::text::line_start;

pub struct Shape<'t> {
    text: &'t str,
    tree: Tree,
    /// The outermost statements and comments.
    outermost: Vec<Range<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    Bare,
    /// In double quotes, or a here-document that expands variables.
    Expanding,
    Comment,
    /// A variable put here would stay as it is written, or be only a fallback.
    Literal,
}

impl<'t> Shape<'t> {
    /// `None` unless it all parses.
    pub fn of(text: &'t str) -> Option<Self> {
        let tree = Some(super::tree(text)).filter(|tree| !tree.root_node().has_error())?;
        let outermost = tree
            .root_node()
            .children(&mut tree.walk())
            .map(|node| node.start_byte().min(text.len())..node.end_byte().min(text.len()))
            .collect();
        Some(Self {
            text,
            tree,
            outermost,
        })
    }

    pub fn quoting(&self, at: usize) -> Quoting {
        let mut quoting = Quoting::Bare;
        for node in self.nodes_down_to(at) {
            quoting = match node.kind() {
                "comment" => Quoting::Comment,
                "string" => Quoting::Expanding,
                "command_substitution" => Quoting::Bare,
                "raw_string" | "ansi_c_string" => Quoting::Literal,
                "expansion" if node.start_byte() < at => return Quoting::Literal,
                "heredoc_body" if self.is_quoted_heredoc(node) => return Quoting::Literal,
                "heredoc_body" => Quoting::Expanding,
                _ => quoting,
            };
        }
        quoting
    }

    /// The start of the line on which a new statement would run before the one at `at`, whatever
    /// branch that is in. Comments stay with what they describe.
    pub fn line_before(&self, at: usize) -> usize {
        let mut start = line_start(self.text, at);
        for range in self.outermost[..self.outermost.partition_point(|range| range.start <= at)]
            .iter()
            .rev()
        {
            let line = line_start(self.text, range.start);
            let written = self.text[line..].trim_start();
            let is_note =
                range.end + 1 == start && written.starts_with('#') && !written.starts_with("#!");
            if range.end <= start && !is_note {
                break;
            }
            start = start.min(line);
        }
        start
    }

    /// `None` if any of them is not fully understood.
    pub fn commands(&self) -> Option<Vec<Command>> {
        order::commands(self.text, self.tree.root_node())
    }

    pub fn outermost_comments(&self) -> impl Iterator<Item = &Range<usize>> {
        self.outermost
            .iter()
            .filter(|range| self.text[range.start..].starts_with('#'))
    }

    /// Of the outermost one around `at`, with its here-documents.
    pub fn end_of_statement(&self, at: usize) -> usize {
        self.outermost
            .iter()
            .find(|range| range.contains(&at))
            .map_or(at, |range| range.end)
    }

    fn nodes_down_to(&self, at: usize) -> Vec<Node<'_>> {
        let mut cursor = self.tree.walk();
        let mut nodes = vec![cursor.node()];
        while cursor.goto_first_child_for_byte(at).is_some() && cursor.node().start_byte() <= at {
            nodes.push(cursor.node());
        }
        nodes
    }

    fn is_quoted_heredoc(&self, body: Node) -> bool {
        let start = std::iter::successors(body.prev_sibling(), Node::prev_sibling)
            .find(|node| node.kind() == "heredoc_start");
        start.is_none_or(|start| self.text[start.byte_range()].contains(['\'', '"', '\\']))
    }
}
