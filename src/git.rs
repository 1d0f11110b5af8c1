//! Facts about a repository, from the `git` program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};

use crate::platform::path::{Real, settled};
use crate::platform::path_from_bytes;

/// A hook inherits these, and they would point git away from the directory that we ask about.
const REDIRECTING_VARIABLES: [&str; 6] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
];

/// The first with `config --type` and `status --no-renames`.
const OLDEST_VERSION: [u32; 2] = [2, 18];

#[derive(Clone)]
pub struct Repository {
    /// The top level of the current worktree.
    pub worktree: PathBuf,
    /// The git directory that all worktrees share.
    pub common_dir: PathBuf,
}

impl Repository {
    /// `None` in a plain directory. A repository that git refuses to open is an error.
    pub fn containing(directory: &Path) -> Result<Option<Self>> {
        // Starting git takes as long as checking a file.
        if !directory.ancestors().any(may_be_a_worktree) {
            return Ok(None);
        }
        let output = output(
            directory,
            &[
                "rev-parse",
                "--path-format=absolute",
                "--show-toplevel",
                "--git-common-dir",
            ],
        )?;
        if output
            .stderr
            .starts_with(b"fatal: not a git repository (or any")
        {
            return Ok(None);
        }
        let lines = success(output)?;
        let paths: Vec<_> = lines
            .split(|&byte| byte == b'\n')
            .map(path_from_bytes)
            .collect();
        match <[PathBuf; 3]>::try_from(paths) {
            Ok([worktree, common_dir, _]) if worktree.is_absolute() && common_dir.is_absolute() => {
                Ok(Some(Self {
                    worktree: settled(worktree),
                    common_dir: settled(common_dir),
                }))
            }
            _ => Self::one_question_at_a_time(directory).map(Some),
        }
    }

    /// By the files that git keeps, for a caller that has no time to start it. `path` is real, and need not exist.
    pub fn nearest_to(path: &Path) -> Option<Self> {
        path.ancestors().find_map(|worktree| {
            let own = git_directory(worktree)?;
            own.join("HEAD").exists().then_some(())?;
            let common = line_in(&own.join("commondir")).unwrap_or_default();
            Some(Self {
                worktree: worktree.to_owned(),
                common_dir: own.join(path_from_bytes(&common)).real().ok()?,
            })
        })
    }

    /// For a path with a newline, and for git before 2.31, which echoes `--path-format`.
    fn one_question_at_a_time(directory: &Path) -> Result<Self> {
        require_supported_version(directory)?;
        let path = |directory: &Path, flag| -> Result<PathBuf> {
            let line = run(directory, &["rev-parse", flag])?;
            let path = line
                .strip_suffix(b"\n")
                .context("git: this must be run in a work tree")?;
            Ok(directory.join(path_from_bytes(path)).real()?)
        };
        let worktree = path(directory, "--show-toplevel")?;
        Ok(Self {
            common_dir: path(&worktree, "--git-common-dir")?,
            worktree,
        })
    }

    /// The checkout that linked worktrees belong to. For a bare repository, the repository itself.
    pub fn main_worktree(&self) -> &Path {
        self.common_dir
            .parent()
            .filter(|_| self.common_dir.ends_with(".git"))
            .unwrap_or(&self.common_dir)
    }

    pub fn ignores_case(&self) -> Result<bool> {
        Ok(self
            .git(&[
                "config",
                "--type=bool",
                "--default=false",
                "--get",
                "core.ignorecase",
            ])?
            .starts_with(b"true"))
    }

    /// `None` if `HEAD` is detached.
    pub fn branch(&self) -> Option<String> {
        let head = line_in(&git_directory(&self.worktree)?.join("HEAD"))?;
        let reference = match head.strip_prefix(b"ref: ")? {
            // The references are in a table, which only git can read.
            b"refs/heads/.invalid" => &self.git(&["symbolic-ref", "--quiet", "HEAD"]).ok()?,
            reference => reference,
        };
        let name = String::from_utf8_lossy(reference);
        Some(name.trim_end().strip_prefix("refs/heads/")?.to_owned())
    }

    pub fn git(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        run(&self.worktree, arguments)
    }
}

/// An empty `.git`, which Codex's sandbox makes wherever it may write, does not make it one.
pub fn may_be_a_worktree(folder: &Path) -> bool {
    let own = folder.join(".git");
    own.is_file() || own.join("HEAD").exists()
}

fn git_directory(worktree: &Path) -> Option<PathBuf> {
    let own = worktree.join(".git");
    if !own.is_file() {
        return Some(own);
    }
    Some(worktree.join(path_from_bytes(line_in(&own)?.strip_prefix(b"gitdir: ")?)))
}

fn line_in(file: &Path) -> Option<Vec<u8>> {
    Some(fs::read(file).ok()?.trim_ascii_end().to_owned())
}

pub fn run(directory: &Path, arguments: &[&str]) -> Result<Vec<u8>> {
    success(output(directory, arguments)?)
}

/// The records in the output of a command that was given `-z`.
pub fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output
        .split(|&byte| byte == 0)
        .filter(|record| !record.is_empty())
}

fn require_supported_version(directory: &Path) -> Result<()> {
    let banner = run(directory, &["version"])?;
    let banner = String::from_utf8_lossy(&banner);
    let version: Vec<u32> = banner
        .split([' ', '.'])
        .filter_map(|word| word.trim().parse().ok())
        .collect();
    let [major, minor] = OLDEST_VERSION;
    ensure!(
        version[..] >= OLDEST_VERSION[..],
        "{} is too old: {major}.{minor} or later is needed",
        banner.trim()
    );
    Ok(())
}

fn output(directory: &Path, arguments: &[&str]) -> Result<Output> {
    let mut git = Command::new("git");
    for variable in REDIRECTING_VARIABLES {
        git.env_remove(variable);
    }
    git.args(arguments)
        .current_dir(directory)
        .stdin(Stdio::null());
    git.env("GIT_OPTIONAL_LOCKS", "0")
        .env("LC_ALL", "C")
        .output()
        .context("cannot run git")
}

fn success(output: Output) -> Result<Vec<u8>> {
    ensure!(
        output.status.success(),
        "git: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(output.stdout)
}
