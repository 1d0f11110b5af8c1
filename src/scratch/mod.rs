//! Private scratch directories.

pub mod base;
pub mod name;
pub mod prune;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::platform;
use base::Base;

/// A new directory that no other run has.
pub fn per_run(label: Option<&str>) -> Result<PathBuf> {
    let unique = getrandom::u64()
        .context("cannot get random bytes")?
        .to_le_bytes();
    let path = Base::for_scratch()?
        .path()
        .join(name::signed(label.unwrap_or("run"), &unique));
    platform::privately(|| fs::create_dir(&path))
        .with_context(|| format!("cannot create {}", path.display()))?;
    Ok(path)
}

/// The same directory for every call from one worktree.
pub fn per_worktree(worktree: &Path, label: Option<&str>) -> Result<PathBuf> {
    let name = name::signed(
        label.unwrap_or("worktree"),
        worktree.as_os_str().as_encoded_bytes(),
    );
    let base = Base::for_scratch()?;
    let (path, _lock) = (base.path().join(name), base.lock());
    // Printing it again counts as use, as far as `prune` is concerned.
    let touch = || platform::touch_directory(&path);
    ensure!(
        !path.is_symlink(),
        "refusing to use {}, which is a symlink",
        path.display()
    );
    platform::privately(|| fs::create_dir_all(&path))
        .and_then(|()| touch())
        .with_context(|| format!("cannot create {}", path.display()))?;
    Ok(path)
}

/// Writes a private file that appears whole or not at all.
pub fn write_whole(path: &Path, content: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let directory = path.parent().unwrap_or(path);
        fs::create_dir_all(directory)?;
        let mut file = tempfile::NamedTempFile::new_in(directory)?;
        file.write_all(content)?;
        file.persist(path)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    platform::privately(write).with_context(|| format!("cannot write {}", path.display()))
}
