//! Paths, links and modes.

use std::fs::{File, Metadata};
use std::path::{self, Path, PathBuf};
use std::{env, io};

use anyhow::Result;
use tempfile::{Builder, NamedTempFile};

use crate::platform::path::Real;

/// A path from git, or the working directory. Here those may have short names, or the wrong case.
pub fn settled(path: PathBuf) -> PathBuf {
    path.real().unwrap_or(path)
}

/// What Git Bash means by an absolute path.
pub fn from_shell(path: &str) -> Option<PathBuf> {
    let (root, names): (PathBuf, Vec<_>) = match path.split('/').collect::<Vec<_>>()[..] {
        ["", "tmp", ref names @ ..] => (env::temp_dir(), names.to_vec()),
        ["", drive, ref names @ ..] if drive.len() == 1 => {
            (format!("{drive}:\\").into(), names.to_vec())
        }
        [drive, ref names @ ..] if drive.len() == 2 && drive.ends_with(':') => {
            (format!("{drive}\\").into(), names.to_vec())
        }
        _ => return None,
    };
    Some(root.join(names.join("\\")))
}

/// Like `canonicalize`, but the end of the path may be missing.
pub fn resolve(path: &Path) -> Result<PathBuf> {
    let whole = path::absolute(path)?;
    let through = |known: &Path| {
        let rest = whole.strip_prefix(known).ok()?;
        Some(known.real().ok()?.iter().chain(rest).collect())
    };
    Ok(whole.ancestors().find_map(through).unwrap_or(whole.clone()))
}

/// It gets what its directory says.
pub fn draft_in(
    builder: &mut Builder,
    folder: &Path,
    _old: Option<Metadata>,
) -> io::Result<NamedTempFile> {
    builder.tempfile_in(folder)
}

pub fn swap(_: &Path, _: &Path) -> io::Result<bool> {
    Ok(false)
}

/// The same for all the names of a file that has several.
pub fn shared_identity(path: &Path) -> Option<(u64, u64)> {
    let file = winapi_util::file::information(File::open(path).ok()?).ok()?;
    (file.number_of_links() > 1).then(|| (file.volume_serial_number(), file.file_index()))
}
