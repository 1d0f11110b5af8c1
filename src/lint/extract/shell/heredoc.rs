//! What a here-document holds, where the command table does not say.

use std::path::Path;

use super::Argument;
use crate::catalog::commands::Role;
use crate::lint::extract::{Access, Language};
use crate::lint::syntax::program::Dialect;
use crate::lint::syntax::shell::has_shebang;
use crate::text::{Excerpt, words};

/// Its role and the program that would run it: by the file that it is saved as, or by the word that ends it.
pub fn guess(
    source: &Excerpt,
    heredoc: &Argument,
    program: &str,
    written: &[Access],
) -> Option<(Role, String)> {
    let (body, after) = (
        &source.text()[heredoc.range.clone()],
        &source.text()[heredoc.range.end..],
    );
    let language = match words::leading_identifier(after.trim_start()) {
        _ if matches!(program, "cat" | "tee") && has_shebang(body) => Language::Shell,
        _ if matches!(program, "cat" | "tee") => written
            .iter()
            .find_map(|file| Language::by_ending(Path::new(file.name.file_name())))?,
        "PY" | "PYEOF" | "PYTHON" => Language::Program(Dialect::Python),
        "JS" | "JSEOF" | "NODE" => Language::Program(Dialect::JavaScript),
        _ => return None,
    };
    match language {
        Language::Shell => Some((Role::Shell, String::new())),
        Language::Program(Dialect::Python) => Some((Role::Code, "python".into())),
        Language::Program(_) => Some((Role::Code, "tsx".into())),
        _ => None,
    }
}
