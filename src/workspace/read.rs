//! The text of a file: from the disk, or from what lies over it unsaved.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::{platform, text};

const MAX_MIB: u64 = 8;
const MAX_BYTES: u64 = MAX_MIB << 20;

#[derive(Default)]
pub struct Texts {
    unsaved: HashMap<PathBuf, String>,
}

impl Texts {
    pub fn overlay(&mut self, path: PathBuf, text: String) {
        self.unsaved.insert(path, text);
    }

    pub fn never_saved(&self) -> impl Iterator<Item = &PathBuf> {
        self.unsaved.keys().filter(|path| !path.exists())
    }

    pub fn read(&self, path: &Path) -> Result<String> {
        if let Some(text) = self.unsaved.get(path) {
            check_size(text.len() as u64)?;
            return Ok(text.clone());
        }
        let mut bytes = Vec::new();
        bytes_into(&mut bytes, path)?;
        Ok(text::decode(&bytes).into_owned())
    }
}

pub fn bytes_into(buffer: &mut Vec<u8>, path: &Path) -> Result<()> {
    let mut file = platform::open_without_waiting(path).context("cannot read it")?;
    let metadata = file.metadata().context("cannot read it")?;
    ensure!(metadata.is_file(), "not a regular file");
    check_size(metadata.len())?;
    // `read_to_end` would start with small pieces, and ask once more at the end.
    let size = metadata.len() as usize;
    buffer.resize(size + 1, 0);
    let read = file.read(buffer).context("cannot read it")?;
    buffer.truncate(read);
    if read == size {
        return Ok(());
    }
    read_into(buffer, file)
}

pub fn text_from(reader: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    read_into(&mut bytes, reader)?;
    Ok(text::decode(&bytes).into_owned())
}

fn read_into(buffer: &mut Vec<u8>, reader: impl Read) -> Result<()> {
    reader
        .take(MAX_BYTES + 1)
        .read_to_end(buffer)
        .context("cannot read it")?;
    check_size(buffer.len() as u64)
}

fn check_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_BYTES, "larger than the limit of {MAX_MIB} MiB");
    Ok(())
}
