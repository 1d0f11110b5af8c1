//! The real path of a file that may not exist yet.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail};

const MAX_SYMLINKS: usize = 40;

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
