//! What a repair must know about shell: where statements start, and how a place is quoted.

use std::iter::successors;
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
        Some(Self::at_best(text)).filter(|shape| !shape.tree.root_node().has_error())
    }

    /// Good for telling how a place is quoted, as a rule.
    pub fn at_best(text: &'t str) -> Self {
        let tree = super::tree(text);
        let outermost = tree
            .root_node()
            .children(&mut tree.walk())
            .map(|node| node.start_byte().min(text.len())..node.end_byte().min(text.len()))
            .collect();
        Self {
            text,
            tree,
            outermost,
        }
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
    /// branch that is in. A comment that directs a tool stays with its line.
    pub fn line_before(&self, at: usize) -> usize {
        let mut start = line_start(self.text, at);
        for range in self.outermost[..self.outermost.partition_point(|range| range.start <= at)]
            .iter()
            .rev()
        {
            let line = line_start(self.text, range.start);
            let is_directive = range.end + 1 == start && is_directive(&self.text[line..range.end]);
            if range.end <= start && !is_directive {
                break;
            }
            start = start.min(line);
        }
        start
    }

    pub fn is_in_a_function(&self, at: usize) -> bool {
        self.nodes_down_to(at)
            .iter()
            .any(|node| node.kind() == "function_definition")
    }

    /// In the innermost branch of an `if` that holds all of `uses`, the line that starts the statement with the first.
    pub fn line_in_branch(&self, uses: &Range<usize>) -> Option<usize> {
        let nodes = self.nodes_down_to(uses.start);
        let is_clause = |node: &Node| node.kind().ends_with("_clause");
        let branching = nodes[1..]
            .iter()
            .take_while(|node| node.kind() == "if_statement" || is_clause(node))
            .count();
        let holds_all = |statement: &&Node| {
            let mut above = successors(statement.prev_sibling(), Node::prev_sibling);
            let mut onward = successors(Some(**statement), Node::next_sibling)
                .take_while(|node| !is_clause(node));
            above.any(|node| matches!(node.kind(), "then" | "else"))
                && onward.any(|node| uses.end < node.end_byte())
        };
        let statement = nodes.get(2..branching + 2)?.iter().rfind(holds_all)?;
        let line = line_start(self.text, statement.start_byte());
        let is_directed = self.text[..line]
            .lines()
            .next_back()
            .is_some_and(is_directive);
        (self.text[line..statement.start_byte()].trim().is_empty() && !is_directed)
            .then_some(statement.start_byte())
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
        let start = successors(body.prev_sibling(), Node::prev_sibling)
            .find(|node| node.kind() == "heredoc_start");
        start.is_none_or(|start| self.text[start.byte_range()].contains(['\'', '"', '\\']))
    }
}

fn is_directive(line: &str) -> bool {
    line.trim_start().starts_with('#')
        && (line.contains("promptlint:") || line.contains("shellcheck"))
}
