//! Lists a project's files: hidden ones too, but none that git ignores.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ignore::{DirEntry, WalkBuilder, WalkState};

use crate::config::Workspace;

#[derive(Default)]
pub struct Tree {
    /// Sorted by their bytes, which is much quicker than by components.
    pub files: Vec<PathBuf>,
    /// Each symlink that stays inside the project, with its real target.
    pub links: Vec<(PathBuf, PathBuf)>,
    pub unreadable: Vec<(PathBuf, String)>,
    /// Submodules and linked worktrees, which are projects of their own.
    nested: Vec<PathBuf>,
}

impl Tree {
    /// The files under `directory`, each with its path from there.
    pub fn files_below<'t>(&'t self, directory: &'t Path) -> impl Iterator<Item = (&'t Path, &'t Path)> {
        let prefix = directory.join("");
        let first = self.files.partition_point(|file| file.as_os_str() < prefix.as_os_str());
        self.files[first..]
            .iter()
            .map_while(move |file| Some((file.as_path(), file.strip_prefix(directory).ok()?)))
    }

    fn add(&mut self, entry: DirEntry, boundary: &Path) {
        if entry.file_type().is_none_or(|kind| kind.is_dir()) {
        } else if entry.file_name() == ".git" {
            self.nested.extend(entry.path().parent().filter(|_| entry.depth() > 1).map(Path::to_owned));
        } else if entry.path_is_symlink() {
            let target = entry.path().canonicalize().ok().filter(|target| target.starts_with(boundary));
            self.links.extend(target.map(|target| (entry.into_path(), target)));
        } else {
            self.files.push(entry.into_path());
        }
    }
}

pub fn walk(tops: &[&Path], workspace: &Workspace) -> Tree {
    let mut tree = Tree::default();
    for top in tops {
        if tree.files_below(top).next().is_none() {
            tree = walk_into(tree, top, workspace);
        }
    }
    tree
}

fn walk_into(tree: Tree, top: &Path, workspace: &Workspace) -> Tree {
    let in_project = top.starts_with(&workspace.root);
    let boundary = if in_project { &workspace.root } else { top };
    let in_git = workspace.in_git() && in_project;
    let shared = Mutex::new(tree);
    WalkBuilder::new(top)
        .standard_filters(false)
        .git_ignore(true)
        .git_exclude(in_git)
        .parents(in_git)
        .require_git(in_git)
        .threads(rayon::current_num_threads())
        .filter_entry(|entry| {
            let is_directory = entry.file_type().is_some_and(|kind| kind.is_dir());
            !(is_directory && (entry.file_name() == ".git" || entry.file_name() == "node_modules"))
        })
        .build_parallel()
        .run(|| {
            Box::new(|entry| {
                let mut tree = shared.lock().expect("no walker panics");
                match entry {
                    Ok(entry) => tree.add(entry, boundary),
                    Err(error) => tree.unreadable.extend(unreadable(&error)),
                }
                WalkState::Continue
            })
        });
    let mut tree = shared.into_inner().expect("no walker panics");
    let nested = std::mem::take(&mut tree.nested);
    let is_own = |path: &Path| !nested.iter().any(|project| path.starts_with(project));
    tree.files.retain(|file| is_own(file));
    tree.links.retain(|(link, _)| is_own(link));
    tree.files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    tree.files.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
    tree.links.sort_unstable();
    tree
}

fn unreadable(error: &ignore::Error) -> Option<(PathBuf, String)> {
    match error {
        ignore::Error::WithDepth { err, .. } => unreadable(err),
        ignore::Error::WithPath { path, err } => {
            Some((path.clone(), format!("cannot list it: {}", err.io_error()?)))
        }
        _ => None,
    }
}
