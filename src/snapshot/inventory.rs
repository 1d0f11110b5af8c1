//! The files that the page may draw on: the project's own, which git does not ignore. A link is none of them, so
//! nothing outside is read.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use super::tree::Tree;
use crate::git::{self, Repository};
use crate::platform::path::Real;
use crate::platform::path_from_bytes;
use crate::text;

/// Nobody wrote a larger one by hand.
const LARGEST_READ: u64 = 512 << 10;
const FOREIGN_FOLDERS: [&str; 12] = [
    "vendor",
    "vendored",
    "_vendor",
    "third_party",
    "third-party",
    "thirdparty",
    "node_modules",
    "dist",
    "target",
    "generated",
    "__generated__",
    "site-packages",
];
const GENERATED_NAMES: [&str; 7] = [
    ".min.",
    ".bundle.",
    ".pb.",
    "_pb2",
    ".generated.",
    "_generated.",
    ".gen.",
];
const TEST_WORDS: [&str; 14] = [
    "fuzz",
    "mock",
    "mocks",
    "test",
    "tests",
    "testing",
    "spec",
    "bench",
    "benches",
    "benchmarks",
    "example",
    "examples",
    "fixtures",
    "testdata",
];

pub struct Inventory {
    root: PathBuf,
    /// By path.
    pub files: Vec<File>,
}

pub struct File {
    /// From the root.
    pub path: PathBuf,
    pub size: u64,
    /// Or an example, or a benchmark.
    pub is_test: bool,
}

impl Inventory {
    pub fn of_repository(repository: &Repository) -> Result<Self> {
        let marked = ["generated", "generated=true", "vendored", "vendored=true"]
            .map(|mark| format!(":(exclude,attr:linguist-{mark})"));
        let listing = [
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
            "--",
        ];
        let arguments: Vec<_> = (listing.into_iter())
            .chain(marked.iter().map(String::as_str))
            .collect();
        let listed = repository.git(&arguments)?;
        let paths = git::records(&listed).map(path_from_bytes);
        Ok(Self::new(&repository.worktree, paths.collect()))
    }

    pub fn of_plain_directory(tree: &Tree) -> Self {
        let paths = tree.changes.iter().map(|change| change.path.clone());
        Self::new(&tree.root, paths.collect())
    }

    fn new(root: &Path, mut paths: Vec<PathBuf>) -> Self {
        paths.par_sort();
        paths.dedup();
        // A tracked folder may have become a link, which git does not follow either.
        let is_in_place = |folder: &Path| folder.real().is_ok_and(|real| real == folder);
        let file = |path: &PathBuf| {
            let metadata = root.join(path).symlink_metadata().ok()?;
            metadata.is_file().then(|| File {
                is_test: is_test(path),
                path: path.clone(),
                size: metadata.len(),
            })
        };
        let files = paths
            .par_chunk_by(|a, b| a.parent() == b.parent())
            .filter(|siblings| {
                siblings[0]
                    .parent()
                    .is_some_and(|folder| !is_foreign(folder) && is_in_place(&root.join(folder)))
            })
            .flat_map_iter(|siblings| {
                siblings
                    .iter()
                    .filter(|path| !is_generated(path))
                    .filter_map(file)
            });
        Self {
            root: root.to_owned(),
            files: files.collect(),
        }
    }

    pub fn leave_out(&mut self, file: &Path) {
        if let Ok(real) = file.real() {
            self.files.retain(|file| self.root.join(&file.path) != real);
        }
    }

    pub fn get(&self, path: &Path) -> Option<&File> {
        let index = self
            .files
            .binary_search_by(|file| file.path.as_path().cmp(path));
        index.ok().map(|index| &self.files[index])
    }

    pub fn below(&self, folder: &Path) -> &[File] {
        let rest = &self.files[self
            .files
            .partition_point(|file| file.path.as_path() < folder)..];
        &rest[..rest.partition_point(|file| file.path.starts_with(folder))]
    }

    pub fn text(&self, file: &File) -> Option<String> {
        let path = (file.size <= LARGEST_READ).then(|| self.root.join(&file.path))?;
        Some(text::decode(&fs::read(path).ok()?).into_owned())
    }
}

impl File {
    pub fn name(&self) -> &str {
        let name = self.path.file_name().and_then(|name| name.to_str());
        name.unwrap_or_default()
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn depth(&self) -> usize {
        self.folder().iter().count()
    }
}

fn is_foreign(folder: &Path) -> bool {
    (folder.iter()).any(|part| FOREIGN_FOLDERS.iter().any(|foreign| part == *foreign))
}

fn is_generated(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    GENERATED_NAMES.iter().any(|mark| name.contains(mark))
}

fn is_test(path: &Path) -> bool {
    let path = text::slashed(path);
    // A Java package is often `com/example`.
    text::words::of(&path.replace("com/example", "")).any(|word| TEST_WORDS.contains(&word))
}
