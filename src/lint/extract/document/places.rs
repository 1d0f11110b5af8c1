//! The paths that a code block gives as places to write to, though no command of it does.

use super::{Language, tool_call};
use crate::lint::extract::sql::{self, Server};
use crate::lint::name::temp;
use crate::text::Excerpt;

pub fn of(language: &str, code: &Excerpt) -> Vec<Excerpt> {
    match language {
        "json" | "jsonc" => tool_call::outputs(code),
        "sql" | "psql" => exports(code),
        _ => own_path(code).into_iter().collect(),
    }
}

fn exports(code: &Excerpt) -> Vec<Excerpt> {
    let mut paths = temp::paths(code.text());
    paths.retain(|path| sql::is_exported(code.text(), path.start, Server::MayBeElsewhere));
    paths.into_iter().map(|path| code.slice(path)).collect()
}

/// The path in a first line such as `// /tmp/probe.js`, which says where to save the block.
fn own_path(code: &Excerpt) -> Option<Excerpt> {
    let line = code.text().lines().next()?.trim_end();
    let path = line.strip_prefix("// ").or(line.strip_prefix("# "))?;
    let is_a_script = Language::by_ending(path.as_ref()).is_some_and(Language::is_script);
    (temp::root(path).is_some() && !path.contains(' ') && is_a_script)
        .then(|| code.slice(line.len() - path.len()..line.len()))
}
