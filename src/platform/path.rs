//! One spelling for each file.

use std::io;
use std::path::{Path, PathBuf};

pub use super::system::files::{from_shell, resolve, settled};

pub trait Real {
    /// Like `canonicalize`, but spelled as people and other programs do, also on Windows.
    fn real(&self) -> io::Result<PathBuf>;
}

impl Real for Path {
    fn real(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}
