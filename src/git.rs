//! Facts about a repository, from the `git` program.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// A hook inherits these, and they would point git away from the directory that we ask about.
const REDIRECTING_VARIABLES: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_OBJECT_DIRECTORY"];

fn command(directory: &Path) -> Command {
    let mut git = Command::new("git");
    for variable in REDIRECTING_VARIABLES {
        git.env_remove(variable);
    }
    git.current_dir(directory).env("GIT_OPTIONAL_LOCKS", "0").env("LC_ALL", "C").stdin(Stdio::null());
    git
}

/// The root of the worktree that holds `directory`, if git knows of one.
pub fn top_level(directory: &Path) -> Option<PathBuf> {
    let output = command(directory).args(["rev-parse", "--show-toplevel"]).output().ok()?;
    let line = String::from_utf8(output.stdout).ok()?;
    line.strip_suffix('\n').filter(|_| output.status.success()).map(PathBuf::from)
}
