//! Every call that only Unix has. A port to Windows starts, and should end, here.

pub mod process;

use std::ffi::OsStr;
use std::fs::{Metadata, Permissions};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::Mode;
use rustix::process::{geteuid, umask};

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

/// Writes a project's file whole or not at all. Its mode stays, and so does a symlink to it.
pub fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let real = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let mut draft = tempfile::Builder::new()
        .prefix(".promptlint-")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(real.parent().unwrap_or(&real))?;
    if let Ok(old) = real.metadata() {
        // Only root can give a file away, and only root needs to.
        let _ = std::os::unix::fs::fchown(draft.as_file(), Some(old.uid()), Some(old.gid()));
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist(real)?;
    Ok(())
}

pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}
