//! Linux and macOS.

pub mod channel;
pub mod family;
pub mod files;
mod process_table;
pub mod sighting;
pub mod signal;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::fs::{Mode, OFlags};
use rustix::process::{geteuid, umask};
use rustix::time::{ClockId, clock_gettime};

/// Where it is so, `core.ignorecase` says it.
pub const ALWAYS_IGNORES_CASE: bool = false;

/// Unless `TMPDIR` is set.
pub fn temp_directory() -> PathBuf {
    "/tmp".into()
}

/// The same in all processes.
pub fn steady_time() -> Duration {
    let now = clock_gettime(ClockId::Monotonic);
    now.try_into().expect("the steady clock is not negative")
}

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
pub fn exposure(directory: &Path) -> io::Result<Option<String>> {
    let directory = directory.symlink_metadata()?;
    Ok(if directory.uid() != user_id() {
        Some(format!("belongs to user {}", directory.uid()))
    } else {
        let mode = directory.mode() & 0o777;
        (mode & 0o077 != 0)
            .then(|| format!("is open to other users (mode {mode:o}, where 700 is needed)"))
    })
}

pub fn create_private_directory(path: &Path) -> io::Result<()> {
    privately(|| fs::create_dir_all(path))
}

pub fn touch_directory(path: &Path) -> io::Result<()> {
    File::open(path)?.set_modified(SystemTime::now())
}

/// Unlike `io::stdout`, this reports a stream that is not open for writing.
pub fn standard_output() -> io::Result<File> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

/// For reading. Opening a FIFO would otherwise wait for ever.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}

pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}
