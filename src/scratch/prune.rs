//! Removes the scratch directories and snapshots that have gone unused.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::base::Base;
use super::name;

/// Something that promptlint made, and that had not been used since `cutoff` when it was found.
pub struct Stale<'b> {
    pub path: PathBuf,
    base: &'b Base,
    cutoff: SystemTime,
}

/// What nothing has used for `age`, by path.
pub fn stale(bases: &[Base], age: Duration) -> Result<Vec<Stale<'_>>> {
    let Some(cutoff) = SystemTime::now().checked_sub(age) else {
        return Ok(Vec::new());
    };
    let mut stale = Vec::new();
    for base in bases {
        for entry in fs::read_dir(base.path())
            .with_context(|| format!("cannot list {}", base.path().display()))?
        {
            let path = entry?.path();
            if is_ours(&path) && !used_since(&path, cutoff) {
                stale.push(Stale { path, base, cutoff });
            }
        }
    }
    stale.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(stale)
}

impl Stale<'_> {
    /// Whether it was removed. It is spared if it has come into use since it was found.
    pub fn remove(&self) -> Result<bool> {
        let removed = self.set_aside().and_then(|aside| match aside {
            Some(path) if path.is_dir() => fs::remove_dir_all(path).map(|()| true),
            Some(path) => fs::remove_file(path).map(|()| true),
            None => Ok(false),
        });
        match removed {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false), // Another prune was first.
            removed => removed.with_context(|| format!("cannot remove {}", self.path.display())),
        }
    }

    /// Removing takes long, so it is done under a name that nobody has been given. That name is signed
    /// too, for the next prune to finish what this one could not.
    fn set_aside(&self) -> io::Result<Option<PathBuf>> {
        let _lock = self.base.lock();
        if used_since(&self.path, self.cutoff) {
            return Ok(None);
        }
        let aside = self
            .base
            .path()
            .join(name::signed("pruned", &getrandom::u64()?.to_le_bytes()));
        fs::rename(&self.path, &aside)?;
        // One who knew the name already can write there without the lock.
        if used_since(&aside, self.cutoff) {
            return fs::rename(&aside, &self.path).map(|()| None);
        }
        Ok(Some(aside))
    }
}

fn is_ours(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let content = || path.is_file().then(|| fs::read(path).ok()).flatten();
    !path.is_symlink() && (name::is_signed(&name) || name::is_of_snapshot(&name, content))
}

/// What cannot be looked at is taken to be in use.
fn used_since(path: &Path, cutoff: SystemTime) -> bool {
    let modified =
        |entry: Result<walkdir::DirEntry, _>| entry.ok()?.metadata().ok()?.modified().ok();
    WalkDir::new(path)
        .into_iter()
        .any(|entry| modified(entry).is_none_or(|time| time > cutoff))
}
