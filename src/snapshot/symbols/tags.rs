//! What one file defines, and what it refers to.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use tree_sitter::{Node, Parser, QueryCursor, StreamingIterator};

use super::language::Language;
use super::outline::{self, Depth};
use super::signature;
use crate::text::{self, words};

/// A name, hashed: the ranking only compares names.
pub type Name = u64;

pub fn name(text: &str) -> Name {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

#[derive(Default, Deserialize, Serialize)]
pub struct Tags {
    pub definitions: Vec<Definition>,
    /// Sorted by name.
    pub references: Vec<Reference>,
    /// The words of its import lines, sorted.
    pub imported: Vec<Name>,
    /// The last line that is parsed, and no unit test.
    pub last_line: u32,
}

#[derive(Deserialize, Serialize)]
pub struct Definition {
    pub name: Name,
    pub line: u32,
    pub signature: String,
    pub kind: Kind,
    pub is_private: bool,
    /// One plain word, such as `get` or `len`, which a library may define as well.
    pub is_common_word: bool,
}

#[derive(Clone, Copy, Deserialize, Serialize, PartialEq)]
pub enum Kind {
    Type,
    Function,
    Method,
    Constant,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Reference {
    pub name: Name,
    /// How often it stands alone, and how often it follows a dot or an arrow.
    pub free: u32,
    pub member: u32,
}

impl Tags {
    /// The index of each method with that of its type, which is taken to be the last public one before it.
    pub fn owners(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut owner = None;
        (self.definitions.iter().enumerate()).filter_map(move |(index, definition)| {
            if definition.kind == Kind::Type && !definition.is_private {
                owner = Some(index);
            }
            owner
                .filter(|_| definition.kind == Kind::Method)
                .map(|owner| (index, owner))
        })
    }
}

pub fn extract(language: &Language, source: &str, depth: Depth) -> Tags {
    let (source, bodies) = outline::split(language, source, depth);
    let source = source.as_str();
    let mut parser = Parser::new();
    parser
        .set_language(&(language.grammar)())
        .expect("the grammar suits the runtime");
    let tree = parser
        .parse(source, None)
        .expect("the parser has a language");
    let query = language.query();

    // By position, as several patterns may match one name. A definition wins.
    let mut found: BTreeMap<usize, (Node, &str, Node)> = BTreeMap::new();
    let mut cursor = QueryCursor::new();
    let mut matches = cursor.matches(query, tree.root_node(), source.as_bytes());
    while let Some(matched) = matches.next() {
        let captures = || {
            matched
                .captures()
                .iter()
                .map(|capture| (query.capture_names()[capture.index as usize], capture.node))
        };
        let node = captures().find(|(label, _)| *label == "name");
        let tag = captures()
            .find(|(label, _)| label.starts_with("definition.") || label.starts_with("reference."));
        if let (Some((_, node)), Some((tag, whole))) = (node, tag) {
            let entry = found.entry(node.start_byte()).or_insert((node, tag, whole));
            if entry.1.starts_with("reference.") {
                *entry = (node, tag, whole);
            }
        }
    }

    let mut tags = Tags {
        imported: imported_words(source),
        last_line: source
            .lines()
            .take_while(|line| *line != "mod tests {")
            .count() as u32,
        ..Tags::default()
    };
    let mut used: Vec<_> = bodies.into_iter().flat_map(calls).collect();
    for (start, (node, tag, whole)) in found {
        match tag.strip_prefix("definition.") {
            Some(kind) => {
                let signature = signature::of(source, tree.root_node(), node, whole);
                tags.definitions
                    .extend(definition(language, source, node, kind, signature));
            }
            None => used.push((&source[..start], &source[node.byte_range()])),
        }
    }
    let standard = standard_names(language, source);
    let mut references: BTreeMap<Name, Reference> = BTreeMap::new();
    for (before, text) in used {
        if text.len() > 1 && !standard.contains(qualifier(before).unwrap_or(text)) {
            let reference = references.entry(name(text)).or_default();
            let is_member = before.ends_with('.') || before.ends_with("->");
            *(if is_member {
                &mut reference.member
            } else {
                &mut reference.free
            }) += 1;
        }
    }
    tags.references = references
        .into_iter()
        .map(|(name, reference)| Reference { name, ..reference })
        .collect();
    tags
}

/// Each name that a bracket follows, with the text before it.
fn calls(line: &str) -> impl Iterator<Item = (&str, &str)> {
    line.match_indices('(').map(|(at, _)| {
        line[..at].split_at(line[..at].trim_end_matches(words::is_identifier_char).len())
    })
}

/// The `a` of `a::b`, given the text before `b`.
fn qualifier(before: &str) -> Option<&str> {
    before
        .strip_suffix("::")?
        .rsplit(|c| !words::is_identifier_char(c))
        .next()
}

/// Names that come from the standard library here, though the project may define its own elsewhere.
fn standard_names<'s>(language: &Language, source: &'s str) -> HashSet<&'s str> {
    let mut names = HashSet::from(["std"]);
    if language.family == "rust" {
        names.extend([
            "core", "alloc", "Result", "Option", "Box", "Vec", "String", "Self", "Default",
        ]);
        for (at, _) in ["use std::", "use core::", "use alloc::"]
            .iter()
            .flat_map(|opening| source.match_indices(opening))
        {
            names.extend(
                source[at..]
                    .split(';')
                    .next()
                    .unwrap_or_default()
                    .split(|c| !words::is_identifier_char(c)),
            );
        }
    }
    names
}

fn definition(
    language: &Language,
    source: &str,
    node: Node,
    tag: &str,
    signature: String,
) -> Option<Definition> {
    let text = &source[node.byte_range()];
    let line_start = text::line_start(source, node.start_byte());
    let before = source[line_start..node.start_byte()].trim_start();
    let kind = match tag {
        "module" if language.name == "rust" => return None,
        // C's query takes each `enum colour` for a definition.
        "type"
            if before.ends_with("enum ")
                && !source[node.end_byte()..]
                    .trim_start()
                    .starts_with(['{', ':']) =>
        {
            return None;
        }
        "method" => Kind::Method,
        "function" if source[line_start..].starts_with([' ', '\t']) => Kind::Method,
        "function" | "macro" => Kind::Function,
        "constant" => Kind::Constant,
        "class" if language.family == "rust" && before.ends_with("type ") => Kind::Constant,
        _ => Kind::Type,
    };
    let is_private = match language.family {
        "rust" => !before.contains("pub") && tag != "macro",
        "c" => before.starts_with("static") && language.name == "c",
        _ => text.starts_with(['_', '#']) || before.contains("private"),
    };
    Some(Definition {
        name: name(text),
        line: u32::try_from(node.start_position().row + 1).ok()?,
        signature,
        kind,
        is_private,
        is_common_word: text.chars().skip(1).all(|c| c.is_ascii_lowercase()) && kind != Kind::Type
            || text.len() < 3,
    })
}

fn imported_words(source: &str) -> Vec<Name> {
    let openings = [
        "use ", "pub use ", "mod ", "import ", "from ", "} from ", "#include", "require", "\"",
    ];
    let is_import = |line: &&str| {
        openings.iter().any(|opening| line.starts_with(opening)) || line.contains("require(")
    };
    let lines = source.lines().map(str::trim_start).filter(is_import);
    let mut names: Vec<_> = lines
        .flat_map(|line| line.split(|c| !words::is_identifier_char(c) && c != '-'))
        .map(name)
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}
