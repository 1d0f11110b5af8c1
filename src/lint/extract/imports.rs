//! The files that an instruction file pulls in with `@path` or `#[[file:path]]`.

use std::path::Path;

use memchr::{memchr_iter, memmem};

use super::{Link, LinkKind};
use crate::lint::name::hole;
use crate::lint::syntax::markdown::Outline;
use crate::text::{self, Excerpt};

/// Imported source code and data are context, not instructions.
const EXTENSIONS: [&str; 5] = ["md", "mdc", "mdx", "markdown", "txt"];

const KIRO: &str = "#[[file:";
const LONGEST_PATH: usize = 512;

/// Each as it is written. Those in code are only examples.
pub fn find(file: &Excerpt) -> Vec<Link> {
    let text = file.text();
    let opens_a_word = |at: usize| {
        at == 0 || text[..at].ends_with(|c: char| c.is_whitespace() || "(*_\"'".contains(c))
    };
    let at_signs = memchr_iter(b'@', text.as_bytes())
        .filter(|&at| opens_a_word(at))
        .map(|at| at + 1);
    let kiro = memmem::find_iter(text.as_bytes(), KIRO).map(|at| at + KIRO.len());
    let mut imports: Vec<_> = at_signs
        .chain(kiro)
        .filter_map(|at| Some((at, text_file(&text[at..])?)))
        .collect();
    if let Some(last) = imports.iter().map(|&(at, _)| at).max() {
        let mut code: Vec<_> = Outline::parse_past(text, last).code_ranges().collect();
        code.sort_by_key(|range| range.end);
        let is_code = |at| {
            code.get(code.partition_point(|range| range.end <= at))
                .is_some_and(|range| range.start <= at)
        };
        imports.retain(|&(at, _)| !is_code(at));
    }
    imports
        .into_iter()
        .map(|(at, path)| Link::new(LinkKind::Import, path, file.span(at..at)))
        .collect()
}

fn text_file(after: &str) -> Option<&str> {
    let after = text::head(after.strip_prefix('{').unwrap_or(after), LONGEST_PATH);
    let root = hole::length(after)
        .filter(|_| after.starts_with('$'))
        .unwrap_or(0);
    let ends_it = |c: char| c.is_whitespace() || "]})#,;:\"'*`，。".contains(c);
    let word = &after[..after[root..]
        .find(ends_it)
        .map_or(after.len(), |end| root + end)];
    let written = word.trim_end_matches(['.', '!', '?', '_']);
    let is_text = match Path::new(written).extension() {
        Some(extension) => EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known)),
        // `@README` is a file, where `@types/node` and `@override` are not.
        None => is_shouted(written.rsplit('/').next()?),
    };
    is_text.then_some(written)
}

fn is_shouted(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)
}
