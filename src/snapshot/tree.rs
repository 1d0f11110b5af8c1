//! The state of a worktree, or of a plain directory.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::WalkBuilder;
use rayon::prelude::*;

use crate::config::Project;
use crate::git::{self, Repository};
use crate::platform::path::Real;
use crate::platform::path_from_bytes;

/// A larger file is told from its earlier self by size and time, not by content.
const LARGEST_HASHED: u64 = 32 << 20;

pub struct Tree {
    pub root: PathBuf,
    pub repository: Option<Repository>,
    pub head: Option<Head>,
    /// By path. In a plain directory, every file.
    pub changes: Vec<Change>,
}

#[derive(Debug, Default)]
pub struct Head {
    pub branch: Option<String>,
    pub commit: Option<String>,
}

pub struct Change {
    /// From the root.
    pub path: PathBuf,
    /// As in `git status --short`.
    pub status: String,
    /// Modes and staged content, as git gives them.
    index_state: String,
}

impl Tree {
    pub fn read(project: &Project, leave_out: Option<&Path>) -> Result<Self> {
        let repository = project.repository()?.cloned();
        let (head, mut changes) = match &repository {
            Some(repository) => status(repository).map(|(head, changes)| (Some(head), changes))?,
            None => (None, all_files(&project.root)),
        };
        let leave_out = leave_out.and_then(|path| path.real().ok());
        changes.retain(|change| Some(project.root.join(&change.path)) != leave_out);
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Self {
            root: project.root.clone(),
            repository,
            head,
            changes,
        })
    }

    pub fn name(&self) -> String {
        let main = self
            .repository
            .as_ref()
            .map_or(self.root.as_path(), Repository::main_worktree);
        let name = main.file_name().unwrap_or_default().to_string_lossy();
        name.strip_suffix(".git").unwrap_or(&name).to_owned()
    }

    pub fn recent_commits(&self, count: usize) -> Result<Vec<String>> {
        let (
            Some(repository),
            Some(Head {
                commit: Some(commit),
                ..
            }),
        ) = (&self.repository, &self.head)
        else {
            return Ok(Vec::new());
        };
        let count = format!("--max-count={count}");
        let log = repository.git(&[
            "log",
            "-z",
            &count,
            "--no-show-signature",
            "--abbrev=7",
            "--format=%h %s",
            commit,
            "--",
        ])?;
        Ok(git::records(&log)
            .map(|line| String::from_utf8_lossy(line).into_owned())
            .collect())
    }

    /// Differs whenever the uncommitted work does.
    pub fn changes_digest(&self) -> Vec<u8> {
        let digest = |change: &Change| {
            let mut hasher = blake3::Hasher::new();
            hasher.update(change.path.as_os_str().as_encoded_bytes());
            hasher.update(format!("\0{}{}\0", change.status, change.index_state).as_bytes());
            // What cannot be read, such as a deleted file, counts by its status alone.
            let _ = hash_content(&self.root.join(&change.path), &mut hasher);
            *hasher.finalize().as_bytes()
        };
        self.changes.par_iter().flat_map_iter(digest).collect()
    }
}

fn hash_content(path: &Path, hasher: &mut blake3::Hasher) -> Result<()> {
    let metadata = path.symlink_metadata()?;
    if metadata.is_symlink() {
        hasher.update(fs::read_link(path)?.as_os_str().as_encoded_bytes());
    } else if metadata.is_dir() && path.join(".git").exists() {
        let repository = Repository {
            worktree: path.to_owned(),
            common_dir: path.join(".git"),
        };
        let (head, changes) = status(&repository)?;
        hasher.update(format!("{head:?}").as_bytes());
        hasher.update(
            &Tree {
                root: path.to_owned(),
                repository: None,
                head: None,
                changes,
            }
            .changes_digest(),
        );
    } else if metadata.len() > LARGEST_HASHED {
        hasher.update(format!("{} {:?}", metadata.len(), metadata.modified()?).as_bytes());
    } else if metadata.is_file() {
        hasher.update_reader(File::open(path)?)?;
    }
    Ok(())
}

/// Where an existing path leads, from the project root.
pub fn in_project(project: &Project, path: &Path) -> Result<PathBuf> {
    let real = path
        .real()
        .with_context(|| format!("cannot find {}", path.display()))?;
    let below = real.strip_prefix(&project.root).ok();
    Ok(below
        .with_context(|| format!("{} is outside the project", path.display()))?
        .to_owned())
}

fn status(repository: &Repository) -> Result<(Head, Vec<Change>)> {
    let arguments = [
        "status",
        "--porcelain=v2",
        "-z",
        "--branch",
        "--no-ahead-behind",
        "--no-renames",
        "--untracked-files=all",
    ];
    let output = repository.git(&arguments)?;
    let (mut head, mut changes) = (Head::default(), Vec::new());
    for record in git::records(&output) {
        let text = String::from_utf8_lossy(record);
        let header = |name, absent| {
            text.strip_prefix(name)
                .filter(|value| *value != absent)
                .map(str::to_owned)
        };
        let (status, fields_before_path) = match record[0] {
            b'1' => (text[2..4].replace('.', " "), 8),
            b'u' => (text[2..4].to_owned(), 10),
            b'?' => ("??".to_owned(), 1),
            _ => {
                head.commit = head.commit.or(header("# branch.oid ", "(initial)"));
                head.branch = head.branch.or(header("# branch.head ", "(detached)"));
                continue;
            }
        };
        let path = record
            .splitn(fields_before_path + 1, |&byte| byte == b' ')
            .last()
            .unwrap_or_default();
        let index_state = text[..record.len() - path.len()].to_owned();
        changes.push(Change {
            path: path_from_bytes(path),
            status,
            index_state,
        });
    }
    Ok((head, changes))
}

fn all_files(root: &Path) -> Vec<Change> {
    let walk = WalkBuilder::new(root)
        .require_git(false)
        .parents(false)
        .git_global(false)
        .build();
    let files = walk
        .flatten()
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    let paths = files.filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_owned()));
    paths
        .map(|path| Change {
            path,
            status: String::new(),
            index_state: String::new(),
        })
        .collect()
}
