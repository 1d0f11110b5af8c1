//! Changes a project's files without losing what another process writes there.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::path::Real;
pub use super::system::files::shared_identity;
use super::system::files::{draft_in, swap};

/// A project's file, written beside its place so that it appears whole or not at all. The old file's
/// mode stays, and so does a symlink to it.
pub struct Draft {
    file: NamedTempFile,
    place: PathBuf,
}

impl Draft {
    pub fn new(path: &Path, content: &[u8]) -> io::Result<Self> {
        let place = path.real().or_else(|_| std::path::absolute(path))?;
        let (mut builder, folder) = (tempfile::Builder::new(), place.parent().unwrap_or(&place));
        let mut file = draft_in(
            builder.prefix(".promptlint-"),
            folder,
            place.metadata().ok(),
        )?;
        file.write_all(content)?;
        file.as_file().sync_all()?;
        Ok(Self { file, place })
    }

    pub fn put_in_place(self) -> io::Result<()> {
        self.file.persist(self.place)?;
        Ok(())
    }

    /// Swaps the two files where that can be done, so as to see an edit that came after the last look.
    fn take_the_place_of(self, old: &[u8]) -> io::Result<()> {
        check_unchanged(&fs::read(&self.place)?, old)?;
        let swap = || swap(self.file.path(), &self.place);
        if !swap()? {
            return self.put_in_place();
        }
        let displaced = fs::read(self.file.path());
        displaced
            .and_then(|displaced| check_unchanged(&displaced, old))
            .or_else(|error| {
                swap()?;
                Err(error)
            })
    }
}

/// The change of a file from one content to another, ready to be made.
pub struct Replacement<'c> {
    path: &'c Path,
    old: &'c [u8],
    new: &'c [u8],
    /// A file with several names has none: it is rewritten where it is, to keep them joined.
    draft: Option<Draft>,
}

impl<'c> Replacement<'c> {
    pub fn prepare(path: &'c Path, old: &'c [u8], new: &'c [u8]) -> io::Result<Self> {
        let has_one_name = path.metadata().map(|_| shared_identity(path).is_none())?;
        Ok(Self {
            path,
            old,
            new,
            draft: has_one_name.then(|| Draft::new(path, new)).transpose()?,
        })
    }

    pub fn make(self) -> io::Result<()> {
        match self.draft {
            Some(draft) => draft.take_the_place_of(self.old),
            None => rewrite(self.path, self.old, self.new),
        }
    }
}

fn rewrite(path: &Path, old: &[u8], new: &[u8]) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).open(path)?;
    let mut found = Vec::new();
    file.read_to_end(&mut found)?;
    // It was changed through its other name.
    if found == new {
        return Ok(());
    }
    check_unchanged(&found, old)?;
    let write = |content: &[u8], over: &[u8]| {
        (&file).rewind()?;
        (&file).write_all(content)?;
        if content.len() < over.len() {
            file.set_len(content.len() as u64)
        } else {
            Ok(())
        }
    };
    write(new, old).or_else(|error| write(old, new).and(Err(error)))?;
    file.sync_all()
}

fn check_unchanged(found: &[u8], expected: &[u8]) -> io::Result<()> {
    if found == expected {
        Ok(())
    } else {
        Err(io::Error::other("it changed after it was read"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_after_the_draft_was_made_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "old").unwrap();
        let replacement = Replacement::prepare(&path, b"old", b"new").unwrap();
        fs::write(&path, "edited").unwrap();
        assert!(replacement.make().is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "edited");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
