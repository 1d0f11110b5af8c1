//! Changes a project's files without losing what another process writes there.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use tempfile::NamedTempFile;

/// A project's file, written beside its place so that it appears whole or not at all. The old file's
/// mode stays, and so does a symlink to it.
pub struct Draft {
    file: NamedTempFile,
    place: PathBuf,
}

impl Draft {
    pub fn new(path: &Path, content: &[u8]) -> io::Result<Self> {
        let place = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let old = place.metadata().ok();
        let mut file = tempfile::Builder::new()
            .prefix(".promptlint-")
            .permissions(
                old.as_ref()
                    .map_or(Permissions::from_mode(0o666), fs::Metadata::permissions),
            )
            .tempfile_in(place.parent().unwrap_or(&place))?;
        if let Some(old) = old {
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

    /// Swaps the two files where that can be done, so as to see an edit that came after the last look.
    fn take_the_place_of(self, old: &[u8]) -> io::Result<()> {
        check_unchanged(&fs::read(&self.place)?, old)?;
        let swap = || {
            renameat_with(
                CWD,
                self.file.path(),
                CWD,
                &self.place,
                RenameFlags::EXCHANGE,
            )
        };
        match swap() {
            Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => return self.put_in_place(),
            swapped => swapped?,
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
        let has_one_name = path.metadata()?.nlink() == 1;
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
        file.write_all_at(content, 0)?;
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

/// The same for all the names of a file that has several.
pub fn shared_identity(path: &Path) -> Option<(u64, u64)> {
    path.metadata()
        .ok()
        .filter(|file| file.nlink() > 1)
        .map(|file| (file.dev(), file.ino()))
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
