//! Text in, spans out: one parser for each language. None of them knows what its text means.

pub mod data;
mod language;
mod literals;
pub mod markdown;
pub mod program;
pub mod shell;

use std::cell::RefCell;
use std::ops::Range;

use tree_sitter::{Node, Parser, Tree};

pub use language::Language;
pub use literals::Literals;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::default();
}

fn tree(language: impl Into<tree_sitter::Language>, text: &str) -> Tree {
    PARSER.with_borrow_mut(|parser| {
        parser
            .set_language(&language.into())
            .expect("the grammar suits the runtime");
        parser.parse(text, None).expect("the parser has a language")
    })
}

fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).collect()
}

fn named_children(node: Node) -> Vec<Node> {
    // Most nodes are leaves, and a cursor allocates.
    if node.named_child_count() == 0 {
        return Vec::new();
    }
    node.named_children(&mut node.walk()).collect()
}

/// The parser may have been given filler in place of some characters, and a last newline.
fn range_in(text: &str, node: Node) -> Range<usize> {
    text.floor_char_boundary(node.start_byte())..text.ceil_char_boundary(node.end_byte())
}
