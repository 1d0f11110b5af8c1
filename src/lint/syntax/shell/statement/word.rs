//! A word as its literals, variables and substitutions, also where the grammar has cut it wrongly.

use tree_sitter::Node;

use super::{Lowering, Part, Word};
use crate::lint::syntax::named_children;
use crate::text::words;

pub(super) fn is_word(node: Node) -> bool {
    matches!(
        node.kind(),
        "word"
            | "string"
            | "raw_string"
            | "ansi_c_string"
            | "concatenation"
            | "number"
            | "simple_expansion"
            | "expansion"
            | "command_substitution"
            | "process_substitution"
            | "command_name"
            | "test_operator"
    )
}

impl Lowering<'_> {
    pub(super) fn push_word(&self, node: Node, words: &mut Vec<Word>) {
        match words.last_mut() {
            Some(last) if last.range.end == self.range(node).start => self.extend(last, node),
            _ => words.push(self.word(node)),
        }
    }

    /// The grammar cuts `$a/b-$c-d` in two, after the second `$`.
    pub(super) fn extend(&self, word: &mut Word, rest: Node) {
        let range = self.range(rest);
        let first_new = word.parts.len();
        self.parts(rest, &mut word.parts);
        word.range.end = range.end;
        if self.text[..range.start].ends_with('$') {
            let variable =
                range.start - 1..range.start + words::leading_identifier(&self.text[range]).len();
            for part in &mut word.parts {
                match part {
                    Part::Literal(literal) if literal.start < variable.start => {
                        literal.end = literal.end.min(variable.start)
                    }
                    Part::Literal(literal) => {
                        literal.start = literal.start.max(variable.end).min(literal.end)
                    }
                    _ => {}
                }
            }
            word.parts.insert(first_new, Part::Variable(variable));
        }
    }

    /// In `[ ! -e ~/a ]`, the grammar takes the tilde for an operator.
    pub(super) fn tested_word(&self, node: Node) -> Word {
        let mut word = self.word(node);
        if let Some(before) = self.text[..word.range.start].strip_suffix('~') {
            word.parts
                .insert(0, Part::Literal(before.len()..word.range.start));
            word.range.start = before.len();
        }
        word
    }

    pub(super) fn word(&self, node: Node) -> Word {
        let mut parts = Vec::new();
        self.parts(node, &mut parts);
        Word {
            range: self.range(node),
            parts,
        }
    }

    fn parts(&self, node: Node, parts: &mut Vec<Part>) {
        let range = self.range(node);
        let unquoted = |quote: char| {
            let text = &self.text[range.clone()];
            let start = range.start + text.find(quote).map_or(0, |at| at + 1);
            start..(range.end - usize::from(text.ends_with(quote))).max(start)
        };
        let inner = match node.kind() {
            "simple_expansion" | "expansion" => {
                let dollar = range.start + self.text[range.clone()].find('$').unwrap_or(0);
                parts.push(Part::Literal(range.start..dollar));
                return parts.push(Part::Variable(dollar..range.end));
            }
            "command_substitution" | "process_substitution" => {
                return parts.push(Part::Substitution(self.children(node)));
            }
            "raw_string" | "ansi_c_string" => return parts.push(Part::Literal(unquoted('\''))),
            "string" => unquoted('"'),
            _ => range.clone(),
        };
        let mut copied = inner.start;
        for child in named_children(node)
            .into_iter()
            .filter(|child| is_word(*child))
        {
            let child_range = self.range(child);
            parts.push(Part::Literal(copied..child_range.start.max(copied)));
            self.nested(|| self.parts(child, parts));
            copied = child_range.end.max(copied);
        }
        parts.push(Part::Literal(copied..inner.end.max(copied)));
    }
}
