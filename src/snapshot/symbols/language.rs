//! The languages of the symbol map, each with its grammar and tag query.

use std::path::Path;
use std::sync::OnceLock;

use tree_sitter::Query;

pub struct Language {
    pub name: &'static str,
    /// Languages of one family can refer to each other's symbols.
    pub family: &'static str,
    extensions: &'static [&'static str],
    pub grammar: fn() -> tree_sitter::Language,
    /// The grammar's own tag query, and what it lacks.
    queries: &'static [&'static str],
    compiled: OnceLock<Query>,
}

macro_rules! language {
    ($name:literal, $family:literal, $extensions:expr, $grammar:expr, $queries:expr) => {
        Language {
            name: $name,
            family: $family,
            extensions: &$extensions,
            grammar: || $grammar.into(),
            queries: &$queries,
            compiled: OnceLock::new(),
        }
    };
}

const JAVASCRIPT: &str = include_str!("queries/javascript.scm");
const JSX: &str = include_str!("queries/jsx.scm");
const TYPESCRIPT: &str = include_str!("queries/typescript.scm");
const C: &str = include_str!("queries/c.scm");

#[rustfmt::skip]
static LANGUAGES: [Language; 10] = {
    use {
        tree_sitter_c as c, tree_sitter_cpp as cpp, tree_sitter_go as go, tree_sitter_java as java,
        tree_sitter_javascript as js, tree_sitter_python as python, tree_sitter_ruby as ruby,
        tree_sitter_rust as rust, tree_sitter_typescript as ts,
    };
    [
        language!("rust", "rust", ["rs"], rust::LANGUAGE, [rust::TAGS_QUERY, include_str!("queries/rust.scm")]),
        language!("python", "python", ["py"], python::LANGUAGE, [python::TAGS_QUERY, include_str!("queries/python.scm")]),
        language!("javascript", "js", ["js", "jsx", "mjs", "cjs"], js::LANGUAGE, [js::TAGS_QUERY, JAVASCRIPT, JSX]),
        language!("typescript", "js", ["ts", "mts", "cts"], ts::LANGUAGE_TYPESCRIPT, [js::TAGS_QUERY, ts::TAGS_QUERY, JAVASCRIPT, TYPESCRIPT]),
        language!("tsx", "js", ["tsx"], ts::LANGUAGE_TSX, [js::TAGS_QUERY, ts::TAGS_QUERY, JAVASCRIPT, TYPESCRIPT, JSX]),
        language!("go", "go", ["go"], go::LANGUAGE, [go::TAGS_QUERY]),
        language!("java", "java", ["java"], java::LANGUAGE, [java::TAGS_QUERY, include_str!("queries/java.scm")]),
        language!("c", "c", ["c"], c::LANGUAGE, [c::TAGS_QUERY, C]),
        // A `.h` file may be either, and C++'s grammar reads both.
        language!("cpp", "c", ["h", "cc", "cpp", "cxx", "hh", "hpp", "hxx"], cpp::LANGUAGE, [cpp::TAGS_QUERY, C, include_str!("queries/cpp.scm")]),
        language!("ruby", "ruby", ["rb"], ruby::LANGUAGE, [ruby::TAGS_QUERY]),
    ]
};

impl Language {
    pub fn of(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?.to_str()?;
        LANGUAGES
            .iter()
            .find(|language| language.extensions.contains(&extension))
    }

    pub fn query(&self) -> &Query {
        self.compiled.get_or_init(|| {
            let mut query = Query::new(&(self.grammar)(), &self.queries.concat())
                .expect("the tests compile every query");
            query.disable_capture("doc");
            query
        })
    }
}
