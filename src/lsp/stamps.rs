//! The files that an index was made from, with the time and size that each had. Not every editor reports changes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const LOOK_EVERY: Duration = Duration::from_secs(2);

type Stamp = Option<(SystemTime, u64)>;

pub struct Stamps {
    files: HashMap<PathBuf, Stamp>,
    looked_at: Instant,
}

impl Stamps {
    pub fn new() -> Self {
        Self {
            files: HashMap::new(),
            looked_at: Instant::now(),
        }
    }

    pub fn add(&mut self, path: PathBuf) {
        self.files.insert(path.clone(), stamp_of(&path));
    }

    pub fn has(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    pub fn until_the_next_look(&self) -> Duration {
        LOOK_EVERY.saturating_sub(self.looked_at.elapsed())
    }

    pub fn have_changed(&mut self) -> bool {
        self.looked_at = Instant::now();
        self.files
            .iter()
            .any(|(path, stamp)| stamp_of(path) != *stamp)
    }
}

fn stamp_of(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    Some((file.modified().ok()?, file.len()))
}
