//! The symbol map: a project's definitions, those that explain most of it first.

mod cache;
mod language;
mod outline;
mod rank;
mod relevance;
mod signature;
mod sources;
mod tags;

use std::path::PathBuf;

use rayon::prelude::*;

use super::inventory::{File, Inventory};
use super::manifest::Entry;
use super::tree::Tree;
use cache::Cache;
use language::Language;
use outline::Depth;
use rank::SourceFile;

/// The attention that all such files get together, where the whole project gets 1. As shares, they
/// tell in a project of any size.
const FOCUS_SHARE: f64 = 20.0;
const UNCOMMITTED_SHARE: f64 = 1.0;

/// About what two cores parse in half a second. A larger project is parsed in outline.
const MOST_PARSED_WHOLE: u64 = 5 << 20;

pub struct Symbol {
    pub path: PathBuf,
    pub line: u32,
    pub signature: String,
}

pub fn ranked(
    tree: &Tree,
    inventory: &Inventory,
    entries: &[Entry],
    focus: &[PathBuf],
) -> Vec<Symbol> {
    let cache = Cache::load(&tree.root);
    let sources: Vec<_> = (inventory.files.iter())
        .filter_map(|file| Some((file, Language::of(&file.path)?)))
        .collect();
    let is_large = sources.iter().map(|(file, _)| file.size).sum::<u64>() > MOST_PARSED_WHOLE;
    let depth = if is_large {
        Depth::Outline
    } else {
        Depth::Whole
    };
    let read = |(file, language): (&File, &'static Language)| {
        let source = sources::read(inventory, file)?;
        let key = cache::key(language, &source, depth);
        let tags = cache
            .get(key)
            .unwrap_or_else(|| tags::extract(language, &source, depth).into());
        Some((
            key,
            SourceFile {
                is_test: file.is_test,
                is_entry: focus.is_empty()
                    && entries.iter().any(|entry| entry.file.path == file.path),
                path: file.path.clone(),
                family: language.family,
                tags,
            },
        ))
    };
    let (keys, files): (Vec<_>, Vec<_>) = sources
        .into_par_iter()
        .with_max_len(1)
        .filter_map(read)
        .unzip();
    cache.store(
        keys.into_iter()
            .zip(files.iter().map(|file| file.tags.clone()))
            .collect(),
    );

    let mut bias = vec![0.0; files.len()];
    let mut favour = |share: f64, is_favoured: &dyn Fn(&PathBuf) -> bool| {
        let favoured: Vec<_> = (0..files.len())
            .filter(|&index| is_favoured(&files[index].path))
            .collect();
        favoured
            .iter()
            .for_each(|&index| bias[index] += share / favoured.len() as f64);
    };
    favour(FOCUS_SHARE, &|path| {
        focus.iter().any(|focus| path.starts_with(focus))
    });
    if tree.head.as_ref().is_some_and(|head| head.commit.is_some()) {
        favour(UNCOMMITTED_SHARE, &|path| {
            tree.changes
                .binary_search_by(|change| change.path.cmp(path))
                .is_ok()
        });
    }

    let symbol = |(file, definition): (usize, usize)| {
        let definition = &files[file].tags.definitions[definition];
        Symbol {
            path: files[file].path.clone(),
            line: definition.line,
            signature: definition.signature.clone(),
        }
    };
    rank::definitions(&files, &bias)
        .into_iter()
        .map(symbol)
        .collect()
}
