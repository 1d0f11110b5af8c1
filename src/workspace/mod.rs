//! All of the linter's reading and writing. It finds the files that a check needs, those asked for and those that
//! their findings depend on, and keeps their index.

pub mod apply;
pub mod baseline;
mod discover;
mod loader;
mod progress;
mod read;
mod selection;
mod survey;
mod walk;

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;

use crate::config::Project;
use crate::lint::engine::Engine;
use crate::lint::extract::Language;
use crate::lint::index::{Index, Problem};
use crate::lint::layout::{Audience, may_be_instructions};
use discover::Surroundings;
use loader::{Entry, Loader};
use read::Texts;
pub use selection::Request;
use selection::Selection;

pub struct Workspace<'p> {
    pub index: Index<'p>,
    engine: Engine<'p>,
    texts: Texts,
    surroundings: OnceLock<Surroundings>,
}

impl<'p> Workspace<'p> {
    pub fn load(project: &'p Project, request: &Request) -> Result<Self> {
        let Selection {
            directories,
            files: mut named,
            mut stdin,
            mut problems,
        } = Selection::new(project, request);
        if request.force_exclude && project.config.include.is_empty() {
            named.retain(|(real, given)| may_be_instructions(real) || may_be_instructions(given));
        }
        let mut texts = Texts::default();
        if let Some(name) = &stdin {
            match read::text_from(io::stdin()) {
                Ok(text) => texts.overlay(name.clone(), text),
                Err(error) => problems.extend(stdin.take().map(|name| Problem::new(&name, &error))),
            }
        }

        let engine = Engine::new(project, !request.every_block);

        let mut loader = Loader::new(project, &engine, &texts, &directories);
        loader.read(
            stdin
                .iter()
                .map(|name| (name.clone(), Audience::of_named(name))),
            false,
        );
        if !request.force_exclude {
            loader.read(
                named
                    .iter()
                    .map(|(real, given)| (real.clone(), Audience::of_named(given))),
                false,
            );
        }
        let named: HashSet<_> = named
            .into_iter()
            .map(|(real, _)| real)
            .chain(stdin)
            .collect();

        let must_confirm_the_named = request.force_exclude && !named.is_empty();
        let mut surroundings = OnceLock::new();
        if must_confirm_the_named || !directories.is_empty() || loader.uses_a_temp_path() {
            let discovery = discover::discover(project, &loader.tops())?;
            surroundings = discovery.surroundings.into();
            loader.read(discovery.files, true);
            loader.follow_imports(&discovery.exclude);
            let unreadable = discovery
                .unreadable
                .into_iter()
                .filter(|(path, _)| is_within(path, &directories));
            problems.extend(unreadable.map(|(path, message)| Problem { path, message }));
        }

        let (mut files, entries) = loader.finish();
        for (path, Entry { file, is_found }) in entries {
            let is_named = named.contains(&path) && (is_found || !request.force_exclude);
            let is_selected = is_named || is_found && is_within(&path, &directories);
            match file {
                Ok(number) => files[number].selected = is_selected,
                Err(error) => problems.extend(is_selected.then(|| Problem::new(&path, &error))),
            }
        }
        Ok(Self {
            index: Index::new(project, files, problems),
            engine,
            texts,
            surroundings,
        })
    }

    /// Reads one file of the index again, and no other.
    pub fn refresh(&mut self, path: &Path) {
        let facts = self
            .texts
            .read(path)
            .and_then(|text| self.engine.analyse(text, Language::of(path)));
        self.index.replace(path, facts);
    }

    /// A check of named files may not have needed the search so far.
    fn surroundings(&self) -> &Surroundings {
        let project = self.index.project;
        let search =
            || discover::discover(project, &[&project.root]).map(|found| found.surroundings);
        self.surroundings
            .get_or_init(|| search().unwrap_or_default())
    }
}

fn is_within(path: &Path, directories: &[PathBuf]) -> bool {
    directories
        .iter()
        .any(|directory| path.starts_with(directory))
}
