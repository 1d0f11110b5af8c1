//! What a project's manifests say about how to build it, and where it starts. Nothing is run. Only the names of
//! tasks and of existing files are passed on, since the body of a task may hold a secret.

mod cargo;
mod go;
mod npm;
mod python;
mod tasks;

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use super::inventory::{File, Inventory};
use crate::text::{shell_word, slashed};

/// Below this many folders, a manifest is some part's own affair.
const DEEPEST: usize = 3;
const MOST_ENTRIES: usize = 10;
/// Where a program starts if no manifest says so.
const USUAL_STARTS: [&str; 6] = [
    "main.c",
    "main.cc",
    "main.cpp",
    "Main.java",
    "Main.kt",
    "Program.cs",
];

type Reader = fn(&mut Package, &str) -> Option<()>;

/// Each kind of manifest by its names, the best first. Tasks come first, as their authors chose them.
const KINDS: [(&[&str], Reader); 6] = [
    (&["justfile", "Justfile", ".justfile"], tasks::read_justfile),
    (
        &["GNUmakefile", "Makefile", "makefile"],
        tasks::read_makefile,
    ),
    (&["Cargo.toml"], cargo::read),
    (&["package.json"], npm::read),
    (
        &[
            "pyproject.toml",
            "setup.py",
            "setup.cfg",
            "requirements.txt",
        ],
        python::read,
    ),
    (&["go.mod"], go::read),
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    Test,
    Build,
    Lint,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Program,
    Library,
}

pub struct Entry<'i> {
    pub file: &'i File,
    role: Role,
    /// How deep its manifest lies.
    depth: usize,
}

/// The folder of one manifest, and what is learnt from it.
struct Package<'i> {
    inventory: &'i Inventory,
    folder: &'i Path,
    commands: Vec<(Purpose, String)>,
    entries: Vec<Entry<'i>>,
}

/// Both with the most wanted first.
pub struct Facts<'i> {
    pub commands: Vec<String>,
    pub entries: Vec<Entry<'i>>,
}

impl<'i> Facts<'i> {
    pub fn of(inventory: &'i Inventory) -> Self {
        let near_the_top: Vec<_> = (inventory.files.iter())
            .filter(|file| !file.is_test && file.depth() <= DEEPEST)
            .collect();
        let (mut commands, mut entries) = (Vec::new(), Vec::new());
        for (names, read) in KINDS {
            let manifests = manifests(&near_the_top, names);
            for manifest in &manifests {
                let mut package = Package::at(inventory, manifest.folder());
                // A manifest that cannot be parsed is left to the tool that it is for.
                inventory
                    .text(manifest)
                    .and_then(|text| read(&mut package, &text));
                // The commands of a workspace cover its members.
                let is_above = |other: &&File| {
                    other.depth() < manifest.depth() && manifest.path.starts_with(other.folder())
                };
                if !manifests.iter().any(is_above) {
                    commands.extend(package.command_lines());
                }
                entries.append(&mut package.entries);
            }
        }
        let usual = (inventory.files.iter())
            .filter(|file| !file.is_test && USUAL_STARTS.contains(&file.name()));
        entries.extend(usual.map(|file| Entry {
            file,
            role: Role::Program,
            depth: file.depth().saturating_sub(1),
        }));

        commands.sort_by_key(|(order, _)| *order);
        let bulk = |entry: &Entry| inventory.below(entry.file.folder()).len();
        entries.sort_by_cached_key(|entry| {
            (entry.depth > 0, entry.role, std::cmp::Reverse(bulk(entry)))
        });
        let mut seen = HashSet::new();
        entries.retain(|entry| seen.insert(&entry.file.path));
        entries.truncate(MOST_ENTRIES);
        Self {
            commands: commands.into_iter().map(|(_, line)| line).collect(),
            entries,
        }
    }
}

/// One for each folder.
fn manifests<'i>(files: &[&'i File], names: &[&str]) -> Vec<&'i File> {
    let rank = |file: &File| names.iter().position(|name| *name == file.name());
    let mut found: Vec<_> = files
        .iter()
        .copied()
        .filter(|file| rank(file).is_some())
        .collect();
    found.sort_by_key(|file| (file.folder(), rank(file)));
    found.dedup_by_key(|file| file.folder());
    found
}

impl Entry<'_> {
    pub fn line(&self) -> String {
        let role = match self.role {
            Role::Program => "program",
            Role::Library => "library",
        };
        format!("{}  {role}", slashed(&self.file.path))
    }
}

impl<'i> Package<'i> {
    fn at(inventory: &'i Inventory, folder: &'i Path) -> Self {
        Self {
            inventory,
            folder,
            commands: Vec::new(),
            entries: Vec::new(),
        }
    }

    fn file(&self, path: &str) -> Option<&'i File> {
        let names = Path::new(path)
            .components()
            .filter(|name| *name != Component::CurDir);
        self.inventory
            .get(&self.folder.join(names.collect::<PathBuf>()))
    }

    fn has_any(&self, paths: &[&str]) -> bool {
        paths.iter().any(|path| self.file(path).is_some())
    }

    fn below(&self, folder: &str) -> &'i [File] {
        self.inventory.below(&self.folder.join(folder))
    }

    fn command(&mut self, purpose: Purpose, command: impl Into<String>) {
        self.commands.push((purpose, command.into()));
    }

    fn entries(&mut self, role: Role, files: impl IntoIterator<Item = &'i File>) {
        let depth = self.folder.iter().count();
        (self.entries).extend(files.into_iter().map(|file| Entry { file, role, depth }));
    }

    /// Each with its place on the page.
    fn command_lines(&self) -> impl Iterator<Item = ((bool, Purpose), String)> {
        let folder = slashed(self.folder);
        let way_there = match &*folder {
            "" => String::new(),
            folder if folder.starts_with('-') => format!("cd ./{} && ", shell_word(folder)),
            folder => format!("cd {} && ", shell_word(folder)),
        };
        self.commands.iter().map(move |(purpose, command)| {
            let label = match purpose {
                Purpose::Test => "test",
                Purpose::Build => "build",
                Purpose::Lint => "lint",
            };
            (
                (!way_there.is_empty(), *purpose),
                format!("{label:5}  {way_there}{command}"),
            )
        })
    }
}
