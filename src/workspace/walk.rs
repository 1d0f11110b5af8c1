//! Lists a project's files: hidden ones too, but none that git ignores. Each folder is listed once, and what is
//! passed over is noted, as a fix may have to search it.

use std::fs::{self, DirEntry, FileType};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::config::Project;
use crate::git;
use crate::platform::path::Real;
use crate::text::paths::has_name;

#[derive(Default)]
pub struct Tree {
    /// Sorted by their bytes, which is much quicker than by components.
    pub files: Vec<PathBuf>,
    /// Each symlink that stays inside the project, with its real target.
    pub links: Vec<(PathBuf, PathBuf)>,
    /// What git ignores, symlinks, and submodules and linked worktrees, which are projects of their own.
    pub passed_over: Vec<PathBuf>,
    pub unreadable: Vec<(PathBuf, String)>,
}

impl Tree {
    /// A file that is not on the disk yet.
    pub fn add(&mut self, file: &Path) {
        if !self
            .passed_over
            .iter()
            .any(|ignored| file.starts_with(ignored))
        {
            let place = self
                .files
                .partition_point(|other| other.as_os_str() < file.as_os_str());
            self.files.insert(place, file.to_owned());
        }
    }

    /// The files under `directory`, each with its path from there.
    pub fn files_below<'t>(
        &'t self,
        directory: &'t Path,
    ) -> impl Iterator<Item = (&'t Path, &'t Path)> {
        let prefix = directory.join("");
        let first = self
            .files
            .partition_point(|file| file.as_os_str() < prefix.as_os_str());
        self.files[first..]
            .iter()
            .map_while(move |file| Some((file.as_path(), file.strip_prefix(directory).ok()?)))
    }
}

pub fn walk(tops: &[&Path], project: &Project) -> Tree {
    let mut tree = Tree::default();
    for &top in tops {
        if tree.files_below(top).next().is_some() {
            continue;
        }
        let in_project = top.starts_with(&project.root);
        let rules = if in_project {
            Rules::above(top, project)
        } else {
            Rules::default()
        };
        let boundary = if in_project { &project.root } else { top };
        let walker = Walker {
            top,
            boundary,
            in_git: in_project && project.in_git(),
            tree: Mutex::new(tree),
        };
        rayon::scope(|scope| walker.visit(top.to_owned(), rules, scope));
        tree = walker.tree.into_inner().expect("no walker panics");
        tree.files
            .sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        tree.files.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
    }
    tree.links.sort_unstable();
    tree.passed_over.sort_unstable();
    tree
}

struct Walker<'w> {
    top: &'w Path,
    boundary: &'w Path,
    in_git: bool,
    tree: Mutex<Tree>,
}

impl<'w> Walker<'w> {
    fn visit(&'w self, folder: PathBuf, mut rules: Rules, scope: &rayon::Scope<'w>) {
        let tree = || self.tree.lock().expect("no walker panics");
        let entries = match list(&folder) {
            Ok(entries) => entries,
            Err(error) => {
                return tree()
                    .unreadable
                    .push((folder, format!("cannot list it: {error}")));
            }
        };
        let kind_of = |name: &str| {
            entries
                .iter()
                .find(|(path, _)| has_name(path, name))
                .map(|(_, kind)| *kind)
        };
        match kind_of(".git").filter(|_| folder != self.top) {
            Some(kind) if !kind.is_dir() => return tree().passed_over.push(folder),
            Some(_) if self.in_git && git::may_be_a_worktree(&folder) => {
                rules = Rules::default().with(&folder, &folder.join(".git/info/exclude"))
            }
            _ => {}
        }
        if kind_of(".gitignore").is_some() {
            rules = rules.with(&folder, &folder.join(".gitignore"));
        }
        for (path, kind) in entries {
            if has_name(&path, ".git") || kind.is_dir() && has_name(&path, "node_modules") {
                continue;
            }
            if rules.ignore(&path, kind.is_dir()) {
                tree().passed_over.push(path);
            } else if kind.is_dir() {
                let rules = rules.clone();
                scope.spawn(move |scope| self.visit(path, rules, scope));
            } else if kind.is_symlink() {
                let target = path
                    .real()
                    .ok()
                    .filter(|target| target.starts_with(self.boundary));
                tree()
                    .links
                    .extend(target.map(|target| (path.clone(), target)));
                tree().passed_over.push(path);
            } else {
                tree().files.push(path);
            }
        }
    }
}

fn list(folder: &Path) -> io::Result<Vec<(PathBuf, FileType)>> {
    // A copy has no spare room, and every path is kept.
    let with_kind = |entry: io::Result<DirEntry>| {
        entry.and_then(|entry| Ok((entry.path().as_path().to_owned(), entry.file_type()?)))
    };
    // What was deleted a moment ago is no longer there to be checked.
    let is_gone = |entry: &io::Result<_>| {
        entry
            .as_ref()
            .is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    };
    fs::read_dir(folder)?
        .map(with_kind)
        .filter(|entry| !is_gone(entry))
        .collect()
}

/// The ignore files in force, the nearest last.
#[derive(Clone, Default)]
struct Rules(Vec<Arc<Gitignore>>);

impl Rules {
    fn above(top: &Path, project: &Project) -> Self {
        let Ok(Some(repository)) = project.repository() else {
            return Self::default();
        };
        let rules =
            Self::default().with(&project.root, &repository.common_dir.join("info/exclude"));
        let folders: Vec<_> = top
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(&project.root))
            .collect();
        folders.into_iter().rev().fold(rules, |rules, folder| {
            rules.with(folder, &folder.join(".gitignore"))
        })
    }

    /// Like git, it makes nothing of a missing file or a bad line.
    fn with(mut self, folder: &Path, file: &Path) -> Self {
        let mut builder = GitignoreBuilder::new(folder);
        builder.add(file);
        self.0.extend(
            builder
                .build()
                .ok()
                .filter(|rules| !rules.is_empty())
                .map(Arc::new),
        );
        self
    }

    fn ignore(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self
            .0
            .iter()
            .rev()
            .map(|rules| rules.matched(path, is_folder));
        verdicts
            .find(|verdict| !verdict.is_none())
            .is_some_and(|verdict| verdict.is_ignore())
    }
}
