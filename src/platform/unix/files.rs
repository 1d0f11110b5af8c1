//! Paths, links and modes.

use std::fs::{Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use tempfile::{Builder, NamedTempFile};

const MAX_SYMLINKS: usize = 40;

/// A path from git, or the working directory. Here those are real already.
pub fn settled(path: PathBuf) -> PathBuf {
    path
}

/// What a shell means by an absolute path.
pub fn from_shell(path: &str) -> Option<PathBuf> {
    path.starts_with('/').then(|| path.into())
}

/// Like `canonicalize`, but the end of the path, or of a symlink's target, may be missing.
pub fn resolve(path: &Path) -> Result<PathBuf> {
    follow(path, &mut 0)
}

fn follow(path: &Path, symlinks: &mut usize) -> Result<PathBuf> {
    let mut real = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(component);
        if let Ok(target) = real.read_link() {
            *symlinks += 1;
            if *symlinks > MAX_SYMLINKS {
                bail!("too many levels of symlinks");
            }
            real.pop();
            real = follow(&real.join(target), symlinks)?;
        }
    }
    Ok(real)
}

/// With the mode and the owner of the file that it will replace.
pub fn draft_in(
    builder: &mut Builder,
    folder: &Path,
    old: Option<Metadata>,
) -> io::Result<NamedTempFile> {
    let mode = (old.as_ref()).map_or(Permissions::from_mode(0o666), Metadata::permissions);
    let file = builder.permissions(mode).tempfile_in(folder)?;
    if let Some(old) = old {
        // Only root can give a file away, and only root needs to.
        let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file)
}

/// `false` where the file system cannot.
pub fn swap(one: &Path, other: &Path) -> io::Result<bool> {
    match renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE) {
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => Ok(false),
        swapped => Ok(swapped.map(|()| true)?),
    }
}

/// The same for all the names of a file that has several.
pub fn shared_identity(path: &Path) -> Option<(u64, u64)> {
    let file = path.metadata().ok()?;
    (file.nlink() > 1).then(|| (file.dev(), file.ino()))
}
