//! The files that an instruction file pulls in with `@path` or `#[[file:path]]`.

use std::path::{Path, PathBuf};

/// Imported source code and data are context, not instructions.
const EXTENSIONS: [&str; 5] = ["md", "mdc", "mdx", "markdown", "txt"];

const LONGEST_PATH: usize = 512;

/// Each import of a text file that exists inside `boundary`: its offset in `text`, and its real path.
pub fn find(text: &str, importer: &Path, boundary: &Path) -> Vec<(usize, PathBuf)> {
    let at_signs = memchr::memchr_iter(b'@', text.as_bytes())
        .filter(|&at| at == 0 || text[..at].ends_with(|c: char| c.is_whitespace() || "(*_\"'".contains(c)))
        .map(|at| at + 1);
    let kiro = memchr::memmem::find_iter(text.as_bytes(), "#[[file:").map(|at| at + "#[[file:".len());
    let import = |start: usize| {
        let rest = &text[start..text.floor_char_boundary(start + LONGEST_PATH)];
        let rest = rest.strip_prefix('{').unwrap_or(rest);
        let written = rest.split(|c: char| c.is_whitespace() || "]})#,;:\"'*`，。".contains(c)).next()?;
        let written = Path::new(written.trim_end_matches(['.', '!', '?', '_']));
        // `@README` is a file, where `@types/node` and `@override` are not.
        let is_shouted = || {
            written
                .file_name()
                .and_then(|name| name.to_str())
                .is_some_and(|name| !name.contains(char::is_lowercase))
        };
        let is_text = written.extension().map_or_else(is_shouted, |extension| {
            EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        });
        // Hosts differ on whether a path starts at the importer or at the project root.
        let candidates = importer
            .parent()
            .into_iter()
            .chain([boundary])
            .filter(|_| is_text)
            .map(|base| base.join(written));
        let real = candidates.into_iter().find(|candidate| candidate.is_file())?.canonicalize().ok()?;
        real.starts_with(boundary).then_some((start, real))
    };
    at_signs.chain(kiro).filter_map(import).collect()
}
