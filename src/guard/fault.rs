//! The last time that the guard let a call through because it could not do its work. That is kept beside the ledger,
//! which may be the cause.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;

use crate::scratch::{self, base::Base};
use crate::text::time;

fn path() -> Result<PathBuf> {
    Ok(Base::for_scratch()?.path().join("guard-fault.txt"))
}

/// Only the first line, since the others may quote a file.
pub fn keep(cause: &str) {
    let first = cause.lines().next().unwrap_or_default();
    let line = format!("{}: {first}", time::stamp(time::millis(SystemTime::now())));
    // There is nowhere else to say that this failed too.
    let _ = path().and_then(|path| scratch::write_whole(&path, line.as_bytes()));
}

pub fn last() -> Option<String> {
    fs::read_to_string(path().ok()?).ok()
}

pub fn forget_if_before(cutoff: SystemTime) -> Result<()> {
    let path = path()?;
    if path
        .metadata()
        .and_then(|file| file.modified())
        .is_ok_and(|at| at < cutoff)
    {
        fs::remove_file(path)?;
    }
    Ok(())
}
