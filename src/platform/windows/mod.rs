//! Windows.

pub mod channel;
pub mod family;
pub mod files;
mod privacy;
pub mod sighting;
pub mod signal;

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsHandle;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime};
use std::{env, io};

pub use privacy::{create_private_directory, exposure, privately, user_id};

pub const ALWAYS_IGNORES_CASE: bool = true;
/// `FILE_FLAG_BACKUP_SEMANTICS`.
const ALSO_A_DIRECTORY: u32 = 0x0200_0000;

/// Unless `TMPDIR` is set.
pub fn temp_directory() -> PathBuf {
    env::temp_dir()
}

/// Here no moment leaves its process.
pub fn steady_time() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

pub fn touch_directory(path: &Path) -> io::Result<()> {
    const WRITE_ATTRIBUTES: u32 = 0x100;
    let mut options = File::options();
    options
        .access_mode(WRITE_ATTRIBUTES)
        .custom_flags(ALSO_A_DIRECTORY);
    options.open(path)?.set_modified(SystemTime::now())
}

/// Unlike `io::stdout`, this reports a stream that is not open for writing.
pub fn standard_output() -> io::Result<File> {
    Ok(io::stdout().as_handle().try_clone_to_owned()?.into())
}

/// No file of a project makes its reader wait here.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// Git writes paths in UTF-8, and with slashes.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).replace('/', "\\").into()
}
