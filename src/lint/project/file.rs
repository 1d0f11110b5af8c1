//! One file: read from disk, and taken through the stages that need no other file.

use std::fs;
use std::io::Read;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use crate::catalog::Catalog;
use crate::catalog::commands::Effect;
use crate::lint::access::{self, Facts, path};
use crate::lint::discover::{Audience, imports};
use crate::lint::document::{self, Document, Format, Prompt, Step, Suppression};
use crate::lint::sieve::{self, Sieve};
use crate::text::{self, Excerpt, Source};

const MAX_MIB: u64 = 8;

/// A file that can have no finding keeps only what the fixes of other files depend on: its imports, the
/// lines that name a temp path, and its uses of working data.
pub struct File {
    /// Absolute, with symlinks resolved.
    pub path: PathBuf,
    pub audience: Audience,
    /// Findings in it are reported. Other files are only consulted.
    pub selected: bool,
    pub imports: Vec<PathBuf>,
    pub source: Source,
    pub prompts: Vec<Prompt>,
    pub steps: Vec<Step>,
    pub suppressions: Vec<Suppression>,
    pub facts: Facts,
}

pub struct Analyser<'c> {
    pub catalog: &'c Catalog,
    /// Without one, every block is parsed.
    pub sieve: Option<&'c Sieve>,
}

impl Analyser<'_> {
    /// Imports are followed only inside `boundary`.
    pub fn analyse(&self, path: &Path, text: String, audience: Audience, boundary: &Path) -> Result<File> {
        contained(|| {
            let mut imports = imports::find(&text, path, boundary);
            if !imports.is_empty() {
                let plain = document::without_code(&text)?;
                imports.retain(|&(at, _)| plain.as_bytes()[at] != b' ');
            }
            let imports = imports.into_iter().map(|(_, imported)| imported).collect();
            let (source, Document { steps, suppressions, prompts }, facts) =
                self.read(Arc::new(text), Format::of(path))?;
            Ok(File {
                path: path.to_owned(),
                audience,
                selected: false,
                imports,
                source,
                prompts,
                steps,
                suppressions,
                facts,
            })
        })
    }

    fn read(&self, text: Arc<String>, format: Format) -> Result<(Source, Document, Facts)> {
        let file = Excerpt::of_file(&text);
        // In TOML and JSON, escapes can hide a sign.
        let mut signs =
            self.sieve.filter(|_| format == Format::Markdown).and_then(|sieve| sieve.signs(file.text()));
        if signs.as_ref().is_some_and(Vec::is_empty) {
            return Ok(Default::default());
        }
        let (is_sifted, mut idle) = (signs.is_some(), Vec::new());
        let mut choice = |blocks: &[_]| {
            let Some(signs) = signs.take() else { return vec![true; blocks.len()] };
            let selection = sieve::spread(file.text(), signs, blocks);
            idle.extend(selection.idle.into_iter().map(|range| file.span(range)));
            selection.blocks
        };
        let document = document::read(&file, format, self.catalog.commands(), &mut choice)?;
        let mut facts = access::facts(&document.steps, &idle, self.catalog.commands())?;
        if !is_sifted || sieve::could_report(&mut facts, self.catalog) {
            return Ok((Source::new(text), document, facts));
        }
        let temp_lines = path::temp_lines(&text).flat_map(|(_, line)| [line, "\n"]).collect();
        facts.accesses.retain(|access| {
            access.effect != Effect::Overwrite
                && (path::is_scratch(&access.path) || access.path.starts_with(['~', '.']))
        });
        facts.accesses.shrink_to_fit();
        Ok((Source::new(Arc::new(temp_lines)), Document::default(), facts))
    }
}

/// Turns a panic into an error, so that one file cannot cost the report on the others.
pub fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(anyhow!("an internal error stopped its check; please report this")))
}

pub fn read(path: &Path) -> Result<String> {
    // Opening a FIFO would wait for ever.
    let metadata = fs::metadata(path).context("cannot read it")?;
    ensure!(metadata.is_file(), "not a regular file");
    read_from(fs::File::open(path).context("cannot read it")?, metadata.len())
}

pub fn read_from(reader: impl Read, expected_length: u64) -> Result<String> {
    let limit = MAX_MIB << 20;
    let mut bytes = Vec::new();
    if expected_length <= limit {
        bytes.reserve(expected_length as usize + 1);
        reader.take(limit + 1).read_to_end(&mut bytes).context("cannot read it")?;
    }
    ensure!(expected_length.max(bytes.len() as u64) <= limit, "larger than the limit of {MAX_MIB} MiB");
    Ok(text::decode(&bytes))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error() {
        let error = super::contained::<()>(|| panic!("a bug")).unwrap_err();
        assert!(error.to_string().contains("internal error"));
    }
}
