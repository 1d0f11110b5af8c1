//! Reads the files that a check needs: those asked for, and those that their findings depend on.

mod file;
mod progress;
mod selection;

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Result, anyhow};
use rayon::prelude::*;

use super::access::path::temp_root;
use super::discover::{self, Audience, Patterns, Surroundings};
use super::sieve::Sieve;
use crate::config::Workspace;
use file::Analyser;
pub use file::{File, contained, read};
use progress::Progress;
pub use selection::Request;
use selection::Selection;

/// No host follows imports further than this.
const MAX_IMPORT_DEPTH: usize = 5;

pub struct Project<'w> {
    pub workspace: &'w Workspace,
    /// By path.
    pub files: Vec<File>,
    pub problems: Vec<Problem>,
    surroundings: OnceLock<Surroundings>,
}

/// Why a file could not be checked.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub path: PathBuf,
    pub message: String,
}

impl Problem {
    pub fn new(path: &Path, error: &anyhow::Error) -> Self {
        Self { path: path.to_owned(), message: format!("{error:#}") }
    }
}

impl<'w> Project<'w> {
    pub fn load(workspace: &'w Workspace, request: &Request) -> Result<Self> {
        let Selection { directories, files: mut named, stdin, mut problems } =
            Selection::new(workspace, request);
        if request.force_exclude && workspace.config.include.is_empty() {
            named.retain(|(real, given)| {
                discover::may_be_instructions(real) || discover::may_be_instructions(given)
            });
        }
        let sieve = can_sift(workspace, request).then(|| Sieve::new(&workspace.catalog));
        let analyser = Analyser { catalog: &workspace.catalog, sieve: sieve.as_ref() };
        let mut loader = Loader { workspace, analyser, directories: &directories, files: HashMap::new() };

        if let Some(name) = &stdin {
            let file = file::read_from(io::stdin(), 0)
                .and_then(|text| loader.analyse(name, text, Audience::of_named(name)));
            loader.files.insert(name.clone(), file);
        }
        if !request.force_exclude {
            loader.read(named.iter().map(|(real, given)| (real.clone(), Audience::of_named(given))));
        }
        let mut selected: HashSet<_> = named.into_iter().map(|(real, _)| real).chain(stdin).collect();

        let mut surroundings = OnceLock::new();
        if request.force_exclude && !selected.is_empty()
            || !directories.is_empty()
            || loader.names_a_temp_path()
        {
            let discovery = discover::discover(workspace, &loader.tops())?;
            let mut found: HashSet<_> = discovery.files.keys().cloned().collect();
            surroundings = discovery.surroundings.into();
            loader.read(discovery.files);
            found.extend(loader.follow_imports(&found, &discovery.exclude));
            if request.force_exclude {
                selected.retain(|path| found.contains(path));
            }
            let unreadable = discovery.unreadable.into_iter().filter(|(path, _)| loader.in_directories(path));
            problems.extend(unreadable.map(|(path, message)| Problem { path, message }));
            found.retain(|path| loader.in_directories(path));
            found.extend(selected);
            selected = found;
        }

        let mut files = Vec::with_capacity(loader.files.len());
        for (path, file) in loader.files {
            match (file, selected.contains(&path)) {
                (Ok(file), selected) => files.push(File { selected, ..*file }),
                (Err(error), true) => problems.push(Problem::new(&path, &error)),
                (Err(_), false) => {}
            }
        }
        files.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        problems.sort();
        Ok(Self { workspace, files, problems, surroundings })
    }

    /// A project of one file, which is not on disk.
    #[cfg(any(test, fuzzing))]
    pub fn of_text(workspace: &'w Workspace, name: &str, text: &str, sifts: bool) -> Result<Self> {
        static SIEVE: OnceLock<Sieve> = OnceLock::new();
        let analyser = Analyser {
            catalog: &workspace.catalog,
            sieve: sifts.then(|| SIEVE.get_or_init(|| Sieve::new(&workspace.catalog))),
        };
        let file = analyser.analyse(
            &workspace.root.join(name),
            text.to_owned(),
            Audience::Agent,
            &workspace.root,
        )?;
        Ok(Self {
            workspace,
            files: vec![File { selected: true, ..file }],
            problems: Vec::new(),
            surroundings: Surroundings::default().into(),
        })
    }

    /// A check of named files may not have needed the search so far.
    pub fn surroundings(&self) -> &Surroundings {
        let search =
            || discover::discover(self.workspace, &[&self.workspace.root]).map(|found| found.surroundings);
        self.surroundings.get_or_init(|| search().unwrap_or_default())
    }

    /// The index of a file.
    pub fn find(&self, path: &Path) -> Option<usize> {
        self.files.binary_search_by(|file| file.path.as_os_str().cmp(path.as_os_str())).ok()
    }

    pub fn selected(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| file.selected)
    }

    /// A path as reports give it: from the working directory.
    pub fn shown(&self, path: &Path) -> String {
        relative(path, &self.workspace.cwd)
    }

    /// A path that is the same from every working directory and in every clone.
    pub fn rooted(&self, path: &Path) -> String {
        relative(path, &self.workspace.root)
    }
}

/// The sieve knows the signs of what a default run reports.
fn can_sift(workspace: &Workspace, request: &Request) -> bool {
    let config = &workspace.config;
    let is_turned_on = |id: &str| config.rules.get(id).is_some_and(|setting| setting.level().is_some());
    let has_strict_rule =
        config.strict || workspace.catalog.rules().any(|rule| rule.strict && is_turned_on(&rule.id));
    !has_strict_rule && !request.every_block
}

fn relative(path: &Path, base: &Path) -> String {
    let below = path.strip_prefix(base).map(Path::to_owned).ok();
    let path = below.or_else(|| pathdiff::diff_paths(path, base)).unwrap_or_else(|| path.to_owned());
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

struct Loader<'a> {
    workspace: &'a Workspace,
    analyser: Analyser<'a>,
    directories: &'a [PathBuf],
    files: HashMap<PathBuf, Result<Box<File>>>,
}

impl Loader<'_> {
    fn read(&mut self, wanted: impl IntoIterator<Item = (PathBuf, Audience)>) {
        let mut new = Vec::new();
        for (path, audience) in wanted {
            match self.files.get_mut(&path) {
                Some(Ok(file)) => file.audience = file.audience.max(audience),
                Some(Err(_)) => {}
                None => new.push((path, audience)),
            }
        }
        let progress = Progress::new(new.len());
        let read = |(path, audience): (PathBuf, Audience)| {
            progress.advance();
            let file = file::read(&path).and_then(|text| self.analyse(&path, text, audience));
            (path, file)
        };
        let files: Vec<_> = new.into_par_iter().map(read).collect();
        self.files.extend(files);
    }

    fn analyse(&self, path: &Path, text: String, audience: Audience) -> Result<Box<File>> {
        let mut boundaries = std::iter::once(&self.workspace.root).chain(self.directories);
        let boundary = boundaries.find(|boundary| path.starts_with(boundary)).unwrap_or(&self.workspace.root);
        self.analyser.analyse(path, text, audience, boundary).map(Box::new)
    }

    /// Reads what the agent files among `found` import, and returns those paths.
    fn follow_imports(&mut self, found: &HashSet<PathBuf>, exclude: &Patterns) -> HashSet<PathBuf> {
        let mut reached = HashSet::new();
        let has_imports =
            |path: &&PathBuf| self.files[*path].as_ref().is_ok_and(|file| !file.imports.is_empty());
        let mut importers: Vec<_> = found.iter().filter(has_imports).cloned().collect();
        for hop in 1..=MAX_IMPORT_DEPTH + 1 {
            importers = (importers.iter())
                .filter_map(|path| self.files[path].as_ref().ok())
                .filter(|file| file.audience == Audience::Agent)
                .flat_map(|file| file.imports.iter().cloned())
                .filter(|import| !exclude.matches(import) && reached.insert(import.clone()))
                .collect();
            if hop <= MAX_IMPORT_DEPTH {
                self.read(importers.iter().map(|import| (import.clone(), Audience::Agent)));
            }
        }
        for too_deep in importers {
            self.files
                .entry(too_deep)
                .or_insert_with(|| Err(anyhow!("imported deeper than the limit of {MAX_IMPORT_DEPTH} hops")));
        }
        reached
    }

    /// Only temp paths join files, so without one the rest of the project need not be read.
    fn names_a_temp_path(&self) -> bool {
        let mut accesses = self.files.values().flatten().flat_map(|file| &file.facts.accesses);
        accesses.any(|access| temp_root(&access.path).is_some())
    }

    /// Outside git, named directories are all that is known to be the project.
    fn tops(&self) -> Vec<&Path> {
        let root = &self.workspace.root;
        let needs_root = self.directories.is_empty()
            || self.workspace.in_git()
                && self.directories.iter().any(|directory| directory.starts_with(root));
        needs_root.then_some(root).into_iter().chain(self.directories).map(PathBuf::as_path).collect()
    }

    fn in_directories(&self, path: &Path) -> bool {
        self.directories.iter().any(|directory| path.starts_with(directory))
    }
}
