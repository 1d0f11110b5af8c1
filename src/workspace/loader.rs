//! Reads each file once, however many ways lead to it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use super::discover::Patterns;
use super::progress::Progress;
use super::read::Texts;
use crate::config::Project;
use crate::lint::engine::Engine;
use crate::lint::extract::Language;
use crate::lint::index::File;
use crate::lint::layout::Audience;

/// No host follows imports further than this.
const MAX_IMPORT_DEPTH: usize = 5;

/// Collecting all results at once would hold each twice.
const FILES_AT_ONCE: usize = 2500;

pub struct Loader<'a> {
    project: &'a Project,
    engine: &'a Engine<'a>,
    texts: &'a Texts,
    directories: &'a [PathBuf],
    files: Vec<File>,
    entries: HashMap<PathBuf, Entry>,
}

pub struct Entry {
    /// An index into the files.
    pub file: Result<usize>,
    /// Discovery or an import leads to it, as opposed to only the command line.
    pub is_found: bool,
}

impl<'a> Loader<'a> {
    pub fn new(
        project: &'a Project,
        engine: &'a Engine,
        texts: &'a Texts,
        directories: &'a [PathBuf],
    ) -> Self {
        Self {
            project,
            engine,
            texts,
            directories,
            files: Vec::new(),
            entries: HashMap::new(),
        }
    }

    pub fn read(&mut self, wanted: impl IntoIterator<Item = (PathBuf, Audience)>, is_found: bool) {
        let mut new = Vec::new();
        for (path, audience) in wanted {
            match self.entries.get_mut(&path) {
                Some(entry) => {
                    entry.is_found |= is_found;
                    entry.file.iter().for_each(|&index| {
                        self.files[index].audience = self.files[index].audience.max(audience)
                    });
                }
                None => new.push((path, audience)),
            }
        }
        // With room for imports, as growing would copy it all.
        self.files.reserve(new.len() + new.len() / 8);
        self.entries.reserve(new.len());
        let progress = Progress::new(new.len());
        while !new.is_empty() {
            let read = |(path, audience): (PathBuf, Audience)| {
                progress.advance();
                let file = self.analyse(&path, audience);
                (path, file)
            };
            let batch: Vec<_> = new
                .split_off(new.len().saturating_sub(FILES_AT_ONCE))
                .into_par_iter()
                .map(read)
                .collect();
            batch
                .into_iter()
                .for_each(|(path, file)| self.add(path, file, is_found));
        }
    }

    fn add(&mut self, path: PathBuf, file: Result<File>, is_found: bool) {
        self.entries.entry(path).or_insert_with(|| {
            let index = self.files.len();
            Entry {
                file: file.map(|file| self.files.push(file)).map(|()| index),
                is_found,
            }
        });
    }

    fn analyse(&self, path: &Path, audience: Audience) -> Result<File> {
        let facts = self
            .engine
            .analyse(self.texts.read(path)?, Language::of(path))?;
        let imports = facts
            .imports
            .iter()
            .filter_map(|written| self.resolve(written, path))
            .collect();
        Ok(File {
            path: path.to_owned(),
            audience,
            selected: false,
            imports,
            facts,
        })
    }

    /// The real path of an import, if it exists inside the project.
    fn resolve(&self, written: &str, importer: &Path) -> Option<PathBuf> {
        let mut boundaries = std::iter::once(&self.project.root).chain(self.directories);
        let boundary = boundaries
            .find(|boundary| importer.starts_with(boundary))
            .unwrap_or(&self.project.root);
        // Hosts differ on whether a path starts at the importer or at the project root.
        let mut candidates = [importer.parent()?, boundary]
            .into_iter()
            .map(|base| base.join(written));
        let real = candidates
            .find(|candidate| candidate.is_file())?
            .canonicalize()
            .ok()?;
        real.starts_with(boundary).then_some(real)
    }

    /// Reads what the agent files that were found import.
    pub fn follow_imports(&mut self, exclude: &Patterns) {
        let mut reached = HashSet::new();
        let importers = self
            .files
            .iter()
            .filter(|file| !file.imports.is_empty() && self.entries[&file.path].is_found);
        let mut importers: Vec<_> = importers.map(|file| file.path.clone()).collect();
        for hop in 1..=MAX_IMPORT_DEPTH + 1 {
            importers = (importers.iter())
                .filter_map(|path| Some(&self.files[*self.entries[path].file.as_ref().ok()?]))
                .filter(|file| file.audience == Audience::Agent)
                .flat_map(|file| file.imports.iter().cloned())
                .filter(|import| !exclude.matches(import) && reached.insert(import.clone()))
                .collect();
            if hop <= MAX_IMPORT_DEPTH {
                self.read(
                    importers
                        .iter()
                        .map(|import| (import.clone(), Audience::Agent)),
                    true,
                );
            }
        }
        for too_deep in importers {
            self.add(
                too_deep,
                Err(anyhow!(
                    "imported deeper than the limit of {MAX_IMPORT_DEPTH} hops"
                )),
                true,
            );
        }
    }

    /// Without one, the rest of the project need not be read.
    pub fn uses_a_temp_path(&self) -> bool {
        self.files.iter().any(|file| file.facts.uses_a_temp_path())
    }

    /// Outside git, named directories are all that is known to be the project.
    pub fn tops(&self) -> Vec<&Path> {
        let root = &self.project.root;
        let needs_root = self.directories.is_empty()
            || self.project.in_git()
                && self
                    .directories
                    .iter()
                    .any(|directory| directory.starts_with(root));
        needs_root
            .then_some(root)
            .into_iter()
            .chain(self.directories)
            .map(PathBuf::as_path)
            .collect()
    }

    pub fn finish(self) -> (Vec<File>, HashMap<PathBuf, Entry>) {
        (self.files, self.entries)
    }
}
