//! The parts of a script in which a new line would be data, and no comment.

use std::ops::Range;

use tree_sitter::Node;

use super::{Language, children, program, shell};

pub struct Literals(Vec<Range<usize>>);

impl Literals {
    pub fn of(language: Language, text: &str) -> Self {
        let tree = match language {
            Language::Shell => shell::tree(text),
            Language::Program(dialect) => program::tree(text, dialect),
            // With no grammar, only a file with no here-string, and no batch file, is known to be free of them.
            Language::Windows
                if !["@\"", "@'", "@echo", "@ECHO"]
                    .iter()
                    .any(|sign| text.contains(sign)) =>
            {
                return Self(Vec::new());
            }
            _ => {
                return Self(Vec::from([Range {
                    start: 0,
                    end: usize::MAX,
                }]));
            }
        };
        let is_literal = |node: &Node| {
            ["string", "heredoc_body", "heredoc_end", "comment", "jsx"]
                .iter()
                .any(|kind| node.kind().contains(kind))
        };
        let (mut ranges, mut pending) = (Vec::new(), vec![tree.root_node()]);
        while let Some(node) = pending.pop() {
            match node.kind() {
                // It starts with its first line, less any indentation.
                "heredoc_body" => {
                    ranges.push(crate::text::line_start(text, node.start_byte())..node.end_byte())
                }
                _ if is_literal(&node) => ranges.push(node.start_byte() + 1..node.end_byte()),
                _ => pending.extend(children(node)),
            }
        }
        Self(ranges)
    }

    pub fn contain(&self, offset: usize) -> bool {
        self.0.iter().any(|range| range.contains(&offset))
    }
}
