//! Shell, by tree-sitter's grammar. `statement` makes the best of any text, for reading it. `shape` and `order`
//! give up on whatever they do not fully understand, for changing it.

mod mended;
pub mod order;
mod placeholder;
mod pseudo_code;
pub mod shape;
pub mod statement;

use tree_sitter::Tree;

/// How deep shell constructs may nest.
const MAX_DEPTH: usize = 100;

pub(super) fn tree(text: &str) -> Tree {
    super::tree(
        tree_sitter_bash::LANGUAGE,
        &(placeholder::mask(text) + "\n"),
    )
}

/// Whether a block is a console session, even in a quote.
pub fn has_prompts(block: &str) -> bool {
    block
        .lines()
        .any(|line| line.trim_start_matches([' ', '\t', '>']).starts_with("$ "))
}

/// A comment with the script's name may come first.
pub fn has_shebang(code: &str) -> bool {
    code.lines()
        .take(2)
        .map(str::trim)
        .take_while(|line| line.is_empty() || line.starts_with(['#', '/']))
        .any(|line| line.starts_with("#!") && line.ends_with("sh"))
}

/// Without parsing it.
pub fn may_define_a_function(code: &str) -> bool {
    let is_empty = |(at, _): (usize, _)| code[at + 1..].trim_start().starts_with(')');
    code.contains("function") || code.match_indices('(').any(is_empty)
}
