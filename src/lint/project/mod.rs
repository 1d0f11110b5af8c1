//! Reads the files that a check needs: those asked for, and those that their findings depend on.

mod file;
mod loader;
mod progress;
mod selection;

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;

use super::discover::{self, Audience, Surroundings};
use super::sieve::Sieve;
use crate::config::Workspace;
use file::Analyser;
pub use file::{File, contained, read};
use loader::{Entry, Loader};
pub use selection::Request;
use selection::Selection;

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
        let mut loader = Loader::new(workspace, analyser, &directories);

        if let Some(name) = &stdin {
            let file = file::read_from(io::stdin(), 0)
                .and_then(|text| loader.analyse(name, text, Audience::of_named(name)));
            loader.add(name.clone(), file, false);
        }
        if !request.force_exclude {
            loader.read(named.iter().map(|(real, given)| (real.clone(), Audience::of_named(given))), false);
        }
        let named: HashSet<_> = named.into_iter().map(|(real, _)| real).chain(stdin).collect();

        let mut surroundings = OnceLock::new();
        if request.force_exclude && !named.is_empty() || !directories.is_empty() || loader.names_a_temp_path()
        {
            let discovery = discover::discover(workspace, &loader.tops())?;
            surroundings = discovery.surroundings.into();
            loader.read(discovery.files, true);
            loader.follow_imports(&discovery.exclude);
            let unreadable =
                discovery.unreadable.into_iter().filter(|(path, _)| is_within(path, &directories));
            problems.extend(unreadable.map(|(path, message)| Problem { path, message }));
        }

        let (mut files, entries) = loader.finish();
        for (path, Entry { file, is_found }) in entries {
            let is_selected = named.contains(&path) && (is_found || !request.force_exclude)
                || is_found && is_within(&path, &directories);
            match file {
                Ok(index) => files[index].selected = is_selected,
                Err(error) => problems.extend(is_selected.then(|| Problem::new(&path, &error))),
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

fn is_within(path: &Path, directories: &[PathBuf]) -> bool {
    directories.iter().any(|directory| path.starts_with(directory))
}
