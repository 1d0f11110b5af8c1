//! Tags by file content, kept between runs. Whatever goes wrong with it, the tags are found again.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::language::Language;
use super::outline::Depth;
use super::tags::Tags;
use crate::scratch::{self, base::Base, name};

/// Raise this when tags change within a version of the package.
const FORMAT: &str = concat!(env!("CARGO_PKG_VERSION"), " 3");

pub type Key = u128;

pub fn key(language: &Language, source: &str, depth: Depth) -> Key {
    let mut bytes = [0; 16];
    blake3::Hasher::new()
        .update(language.name.as_bytes())
        .update(&[depth as u8])
        .update(source.as_bytes())
        .finalize_xof()
        .fill(&mut bytes);
    Key::from_le_bytes(bytes)
}

pub struct Cache {
    path: Option<PathBuf>,
    tags: HashMap<Key, Arc<Tags>>,
}

impl Cache {
    pub fn load(worktree: &Path) -> Self {
        let name = name::signed("symbols", worktree.as_os_str().as_encoded_bytes());
        let path = Base::for_snapshots()
            .ok()
            .map(|base| base.path().join(name));
        let read = |path: &PathBuf| {
            let bytes = fs::read(path).ok()?;
            let (sum, body) = bytes.split_at_checked(blake3::OUT_LEN)?;
            postcard::from_bytes(Some(body).filter(|body| checksum(body) == *sum)?).ok()
        };
        Self {
            tags: path.as_ref().and_then(read).unwrap_or_default(),
            path,
        }
    }

    pub fn get(&self, key: Key) -> Option<Arc<Tags>> {
        self.tags.get(&key).cloned()
    }

    pub fn store(&self, current: HashMap<Key, Arc<Tags>>) {
        let has_news = current.keys().any(|key| !self.tags.contains_key(key));
        if let Some(path) = self.path.as_ref().filter(|_| has_news)
            && let Ok(body) = postcard::to_stdvec(&current)
        {
            let _ = scratch::write_whole(
                path,
                &[checksum(&body).as_bytes(), body.as_slice()].concat(),
            );
        }
    }
}

fn checksum(body: &[u8]) -> blake3::Hash {
    blake3::Hasher::new()
        .update(FORMAT.as_bytes())
        .update(body)
        .finalize()
}
