//! One file: read from disk, and taken through the stages that need no other file.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::catalog::Catalog;
use crate::lint::access::{self, Facts};
use crate::lint::discover::{Audience, imports};
use crate::lint::document::{self, Document, Format, Step, Suppression};
use crate::text::{self, Source};

const MAX_MIB: u64 = 8;

pub struct File {
    /// Absolute, with symlinks resolved.
    pub path: PathBuf,
    pub audience: Audience,
    /// Findings in it are reported. Other files are only consulted.
    pub selected: bool,
    pub imports: Vec<PathBuf>,
    pub source: Source,
    pub steps: Vec<Step>,
    pub suppressions: Vec<Suppression>,
    pub facts: Facts,
}

impl File {
    /// Imports are followed only inside `boundary`.
    pub fn analyse(
        path: &Path,
        text: String,
        audience: Audience,
        boundary: &Path,
        catalog: &Catalog,
    ) -> Result<Self> {
        let mut imports = imports::find(&text, path, boundary);
        if !imports.is_empty() {
            let plain = document::without_code(&text);
            imports.retain(|&(at, _)| plain.as_bytes()[at] != b' ');
        }
        let Document { steps, suppressions } = document::read(&text, Format::of(path), catalog.commands());
        let facts = access::facts(&steps, catalog.commands())?;
        Ok(Self {
            path: path.to_owned(),
            audience,
            selected: false,
            imports: imports.into_iter().map(|(_, imported)| imported).collect(),
            source: Source::new(text),
            steps,
            suppressions,
            facts,
        })
    }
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
