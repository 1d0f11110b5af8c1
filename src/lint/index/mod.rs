//! The facts of all files, joined. One file can be replaced without reading any other again.

mod resource;
mod style;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::extract::FileFacts;
use super::layout::Audience;
use crate::config::Project;
pub use resource::{Resource, Use, join};

pub struct Index<'p> {
    pub project: &'p Project,
    /// By path.
    pub files: Vec<File>,
    /// By path.
    pub problems: Vec<Problem>,
    /// What is wrong with a script or with settings, which does not fail the check.
    pub warnings: Vec<Problem>,
    /// The whole project is a plugin, a marketplace, or skills that come with a product.
    pub is_published: bool,
}

pub struct File {
    /// Absolute, with symlinks resolved.
    pub path: Arc<Path>,
    pub audience: Audience,
    /// Findings in it are reported. Other files are only consulted.
    pub selected: bool,
    /// Those of its imports that exist.
    pub imports: Vec<PathBuf>,
    /// `None` if a host reads it by itself, or the user named it.
    pub reached_from: Option<Box<Origin>>,
    pub facts: Arc<FileFacts>,
}

impl File {
    /// A script or settings: it is checked, but never fixed.
    pub fn is_code(&self) -> bool {
        self.facts.language.is_script() || self.audience == Audience::Settings
    }
}

/// The place that leads to a file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub path: PathBuf,
    pub line: usize,
}

/// Why a file could not be checked.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub path: PathBuf,
    pub message: String,
}

impl Problem {
    pub fn new(path: &Path, error: &anyhow::Error) -> Self {
        Self {
            path: path.to_owned(),
            message: format!("{error:#}"),
        }
    }
}

impl<'p> Index<'p> {
    pub fn new(project: &'p Project, mut files: Vec<File>, mut problems: Vec<Problem>) -> Self {
        files.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        problems.sort();
        Self {
            project,
            files,
            problems,
            warnings: Vec::new(),
            is_published: false,
        }
    }

    /// Adds the mistakes in the settings that are checked.
    pub fn with_warnings(mut self, mut warnings: Vec<Problem>) -> Self {
        for File { path, facts, .. } in self.selected() {
            let message = facts
                .mistake
                .as_ref()
                .map(|mistake| format!("not valid JSON: {mistake}"));
            warnings.extend(message.map(|message| Problem {
                path: path.to_path_buf(),
                message,
            }));
        }
        warnings.sort();
        self.warnings = warnings;
        self
    }

    /// Gives one of its files new facts, or takes it out because it can no longer be checked.
    pub fn replace(&mut self, path: &Path, facts: anyhow::Result<FileFacts>) {
        let Some(file) = self.find(path) else { return };
        match facts {
            Ok(facts) => self.files[file].facts = facts.shared(),
            Err(error) => {
                self.files.remove(file);
                self.problems.push(Problem::new(path, &error));
                self.problems.sort();
            }
        }
    }

    /// The place of a file in `files`.
    pub fn find(&self, path: &Path) -> Option<usize> {
        self.files
            .binary_search_by(|file| file.path.as_os_str().cmp(path.as_os_str()))
            .ok()
    }

    pub fn selected(&self) -> impl Iterator<Item = &File> {
        self.files.iter().filter(|file| file.selected)
    }

    pub fn facts(&self) -> Vec<&FileFacts> {
        self.files.iter().map(|file| &*file.facts).collect()
    }

    /// A path as reports give it: from the working directory.
    pub fn shown(&self, path: &Path) -> String {
        relative(path, &self.project.cwd)
    }

    /// A path that is the same from every working directory and in every clone.
    pub fn rooted(&self, path: &Path) -> String {
        relative(path, &self.project.root)
    }
}

fn relative(path: &Path, base: &Path) -> String {
    let below = path.strip_prefix(base).map(Path::to_owned).ok();
    let path = below
        .or_else(|| pathdiff::diff_paths(path, base))
        .unwrap_or_else(|| path.to_owned());
    crate::text::slashed(&path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lint::extract::{Language, analyse};

    #[test]
    fn a_replaced_file_is_joined_with_the_others() {
        let project = Project::default();
        let facts = |text: &str| {
            analyse(
                text.into(),
                Language::Markdown,
                project.catalog.commands(),
                None,
            )
        };
        let file = |path: &str, text| File {
            path: Path::new(path).into(),
            audience: Audience::Agent,
            selected: true,
            imports: Vec::new(),
            reached_from: None,
            facts: facts(text).unwrap().shared(),
        };
        let files = vec![
            file("a.md", "Run `du > /tmp/a`."),
            file("b.md", "Run `cat /tmp/b`."),
        ];
        let mut index = Index::new(&project, files, Vec::new());
        let uses = |index: &Index| {
            Vec::from_iter(
                join(&index.facts())
                    .iter()
                    .map(|resource| resource.uses.len()),
            )
        };
        assert_eq!(uses(&index), [1, 1]);

        index.replace(Path::new("b.md"), facts("Run `cat /tmp/a`."));
        assert_eq!(uses(&index), [2]);

        index.replace(Path::new("a.md"), Err(anyhow::anyhow!("gone")));
        assert_eq!((uses(&index), index.problems.len()), (vec![1], 1));
    }
}
