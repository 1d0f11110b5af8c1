//! The private directories under which promptlint keeps what it makes.

use std::env;
use std::fs::{self, File};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::platform;
use crate::platform::path::Real;

/// A directory that is known to be the user's alone.
pub struct Base(PathBuf);

impl Base {
    pub fn for_scratch() -> Result<Self> {
        Self::create(scratch_path()?)
    }

    /// The runtime directory if it can be written, as it is cleared at logout.
    pub fn for_snapshots() -> Result<Self> {
        // Sandboxes let the directory be seen but not written, so only writing tells.
        let is_writable = |path: &Path| tempfile::tempfile_in(path).is_ok();
        match runtime_path() {
            Some(path)
                if platform::privately(|| fs::create_dir(&path)).is_ok()
                    || path.symlink_metadata().is_ok() =>
            {
                let base = Self::open(path)?;
                if is_writable(&base.0) {
                    Ok(base)
                } else {
                    Self::for_scratch()
                }
            }
            _ => Self::for_scratch(),
        }
    }

    /// The bases that exist already.
    pub fn existing() -> Result<Vec<Self>> {
        let paths = runtime_path().into_iter().chain([scratch_path()?]);
        paths
            .filter(|path| path.symlink_metadata().is_ok())
            .map(Self::open)
            .collect()
    }

    /// Whether a real path is in one.
    pub fn holds(path: &Path) -> bool {
        let bases = runtime_path().into_iter().chain(scratch_path().ok());
        bases
            .filter_map(|base| base.real().ok())
            .any(|base| path.starts_with(base))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Keeps `prune` and those who hand out an old name apart, until it is dropped. Not every file system
    /// can lock a directory, and `prune` looks twice for the sake of those.
    pub fn lock(&self) -> Option<File> {
        File::open(&self.0)
            .ok()
            .filter(|directory| directory.lock().is_ok())
    }

    fn create(path: PathBuf) -> Result<Self> {
        let created = platform::create_private_directory(&path);
        if path.symlink_metadata().is_err() {
            created.with_context(|| format!("cannot create {}; {ELSEWHERE}", path.display()))?;
        }
        Self::open(path)
    }

    fn open(path: PathBuf) -> Result<Self> {
        let metadata = path
            .symlink_metadata()
            .with_context(|| format!("cannot read {}", path.display()))?;
        let fault = if metadata.is_symlink() {
            Some("is a symlink".to_owned())
        } else if metadata.is_dir() {
            platform::exposure(&path).with_context(|| format!("cannot read {}", path.display()))?
        } else {
            Some("is not a directory".to_owned())
        };
        match fault {
            Some(fault) => bail!(
                "refusing to use {}, which {fault}; {ELSEWHERE}",
                path.display()
            ),
            None => Ok(Self(path)),
        }
    }
}

const ELSEWHERE: &str = "PROMPTLINT_DIR can name another place";

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

fn scratch_path() -> Result<PathBuf> {
    let in_temp = || {
        variable("TMPDIR")
            .unwrap_or_else(platform::temp_directory)
            .join(format!("promptlint-{}", platform::user_id()))
    };
    // Without its trailing slash, which would hide that it is a symlink.
    Ok(
        path::absolute(variable("PROMPTLINT_DIR").unwrap_or_else(in_temp))?
            .components()
            .collect(),
    )
}

fn runtime_path() -> Option<PathBuf> {
    let runtime = variable("XDG_RUNTIME_DIR")
        .filter(|path| path.is_absolute() && variable("PROMPTLINT_DIR").is_none());
    runtime.map(|runtime| runtime.join("promptlint"))
}
