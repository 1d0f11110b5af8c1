//! Spares the parser what holds no definitions. Line numbers stay as they are.

use super::language::Language;

/// How much of each file is parsed.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Whole,
    /// Function bodies, which are most of the work, are only scanned for calls.
    Outline,
}

/// The text to parse, without its line comments, and the lines of the bodies that were left out.
pub fn split<'s>(language: &Language, source: &'s str, depth: Depth) -> (String, Vec<&'s str>) {
    let marker = if matches!(language.family, "python" | "ruby") {
        "#"
    } else {
        "//"
    };
    let (mut parsed, mut bodies) = (String::with_capacity(source.len()), Vec::new());
    let mut function_indent = None;
    for line in source.split_inclusive('\n') {
        let code = line.trim();
        let indent = line.len() - line.trim_start().len();
        let is_comment = code.starts_with(marker)
            && !["*/", "\"\"\"", "`;"].iter().any(|end| code.contains(end));
        let is_attribute = code.starts_with("#[") && code.ends_with(")]");
        if is_comment || is_attribute || code.is_empty() {
            parsed.push('\n');
        } else if function_indent
            .is_some_and(|outer| indent > outer || indent == 0 && code.starts_with('#'))
        {
            bodies.push(code);
            parsed.push('\n');
        } else {
            function_indent =
                (depth == Depth::Outline && opens_body(code, parsed.trim_end())).then_some(indent);
            parsed.push_str(line);
        }
    }
    (parsed, bodies)
}

fn opens_body(line: &str, before: &str) -> bool {
    let is_type = [
        "class ", "struct ", "enum ", "trait ", "impl", "record ", "mod ",
    ]
    .iter()
    .any(|word| line.contains(word));
    match line {
        "{" => before.ends_with(')'),
        // Tables, macros and unit tests.
        _ if ["[", "! {", "!(", "mod tests {"]
            .iter()
            .any(|end| line.ends_with(end))
            || line.starts_with("macro_rules!") =>
        {
            true
        }
        _ if line.starts_with("def ") => !line.ends_with(['(', ',']),
        _ => line.contains(')') && line.ends_with(['{', ':']) && (!is_type || line.contains("fn ")),
    }
}
