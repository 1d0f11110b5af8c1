//! The tree of a text, parsed again with a few bytes changed where the grammar has gone astray.

use tree_sitter::{Node, Tree};

use super::pseudo_code;
use crate::lint::syntax::named_children;

/// One command that runs on may hide the next.
const MAX_ROUNDS: usize = 4;

pub fn tree(text: &str) -> Tree {
    let (mut text, mut tree) = (text.to_owned(), super::tree(text));
    for _ in 0..MAX_ROUNDS {
        let changes = against_running_on(&text, &tree);
        if changes.is_empty() {
            break;
        }
        for (at, byte) in changes {
            text.replace_range(at..=at, byte);
        }
        tree = super::tree(&text);
    }
    let has_an_error = tree.root_node().has_error();
    let masked = has_an_error.then(|| pseudo_code::mask(&text));
    masked.flatten().map_or(tree, |masked| super::tree(&masked))
}

/// The bytes to change where the grammar takes the lines below a command for a part of it.
fn against_running_on(text: &str, tree: &Tree) -> Vec<(usize, &'static str)> {
    let (mut pending, mut changes) = (vec![tree.root_node()], Vec::new());
    let has_lines = |node: &Node| node.start_position().row < node.end_position().row;
    while let Some(node) = pending.pop() {
        let children = named_children(node);
        match node.kind() {
            // The `c` of `a | b | c`, unless a semicolon ends it.
            "pipeline" => {
                let ends = children.iter().filter_map(|part| true_end(text, *part));
                changes.extend(ends.map(|end| (end, ";")));
            }
            // `[ "$n" -eq 0 ]`, as far as some later bracket. As a plain command, it ends where it should.
            "test_command" if children.iter().any(holds_statements) => {
                changes.push((node.start_byte(), ":"))
            }
            _ => {}
        }
        pending.extend(children.into_iter().filter(has_lines));
    }
    changes
}

fn holds_statements(node: &Node) -> bool {
    node.kind() == "redirected_statement"
}

/// The white space after the last word of its first line, if the command goes on from there with no backslash.
fn true_end(text: &str, command: Node) -> Option<usize> {
    if command.kind() != "command" {
        return None;
    }
    let mut words = named_children(command);
    words.retain(|word| word.kind() != "comment");
    let runs_on = |pair: &&[Node]| {
        let gap = text
            .get(pair[0].end_byte()..pair[1].start_byte())
            .unwrap_or_default();
        let rest_of_line = gap.split_once('\n').map(|(rest, _)| rest);
        gap.starts_with([' ', '\t', '\n'])
            && rest_of_line.is_some_and(|rest| !rest.trim_end().ends_with('\\'))
    };
    Some(words.windows(2).find(runs_on)?[0].end_byte())
}
