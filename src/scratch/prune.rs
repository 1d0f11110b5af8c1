//! Removes the scratch directories and snapshots that have gone unused.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::base::Base;
use super::name;

/// What promptlint made and nothing has used for `age`, by path.
pub fn stale(age: Duration) -> Result<Vec<PathBuf>> {
    let Some(cutoff) = SystemTime::now().checked_sub(age) else { return Ok(Vec::new()) };
    let mut stale = Vec::new();
    for base in Base::existing()? {
        for entry in
            fs::read_dir(base.path()).with_context(|| format!("cannot list {}", base.path().display()))?
        {
            let path = entry?.path();
            if is_ours(&path) && !used_since(&path, cutoff) {
                stale.push(path);
            }
        }
    }
    stale.sort();
    Ok(stale)
}

pub fn remove(path: &Path) -> Result<()> {
    match if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) } {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()), // Another prune was first.
        removed => removed.with_context(|| format!("cannot remove {}", path.display())),
    }
}

fn is_ours(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let content = || path.is_file().then(|| fs::read(path).ok()).flatten();
    !path.is_symlink() && (name::is_signed(&name) || name::is_of_snapshot(&name, content))
}

/// What cannot be looked at is taken to be in use.
fn used_since(path: &Path, cutoff: SystemTime) -> bool {
    let modified = |entry: Result<walkdir::DirEntry, _>| entry.ok()?.metadata().ok()?.modified().ok();
    WalkDir::new(path).into_iter().any(|entry| modified(entry).is_none_or(|time| time > cutoff))
}
