//! Every call that only Unix has. A port to Windows starts, and should end, here.

pub mod channel;
pub mod clock;
pub mod family;
mod process_table;
pub mod signal;

use std::ffi::OsStr;
use std::fs::{File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::Mode;
use rustix::process::{geteuid, umask};
use tempfile::NamedTempFile;

pub fn user_id() -> u32 {
    geteuid().as_raw()
}

/// Runs `create` so that the directories it makes are 0700 and its files 0600.
pub fn privately<T>(create: impl FnOnce() -> T) -> T {
    let previous = umask(Mode::from_raw_mode(0o077));
    let created = create();
    umask(previous);
    created
}

/// How other users could get at a directory, if they could.
pub fn exposure(directory: &Metadata) -> Option<String> {
    if directory.uid() != user_id() {
        Some(format!("belongs to user {}", directory.uid()))
    } else {
        let mode = directory.mode() & 0o777;
        (mode & 0o077 != 0).then(|| format!("is open to other users (mode {mode:o}, where 700 is needed)"))
    }
}

/// A project's file, written beside its place so that it appears whole or not at all. The old file's
/// mode stays, and so does a symlink to it.
pub struct Draft {
    file: NamedTempFile,
    place: PathBuf,
}

impl Draft {
    pub fn new(path: &Path, content: &[u8]) -> io::Result<Self> {
        let place = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let mut file = tempfile::Builder::new()
            .prefix(".promptlint-")
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(place.parent().unwrap_or(&place))?;
        if let Ok(old) = place.metadata() {
            // Only root can give a file away, and only root needs to.
            let _ = std::os::unix::fs::fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
            file.as_file().set_permissions(old.permissions())?;
        }
        file.write_all(content)?;
        file.as_file().sync_all()?;
        Ok(Self { file, place })
    }

    pub fn put_in_place(self) -> io::Result<()> {
        self.file.persist(self.place)?;
        Ok(())
    }
}

/// Unlike `io::stdout`, this reports a stream that is not open for writing.
pub fn standard_output() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}
