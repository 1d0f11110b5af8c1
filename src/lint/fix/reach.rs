//! Which temp files the project's own code may get at, by any spelling. Where `neighbours` asks who
//! depends on a path, this asks who cannot be ruled out.

use std::collections::{BTreeMap, HashMap};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::block::conduct::OtherCode;
use super::{Risk, Survey, require};
use crate::catalog::programs::PROGRAMS;
use crate::lint::name::{Family, Key};

#[derive(Default)]
pub struct Reach {
    /// By the name of each file that was searched: one of that name which speaks of a temp directory.
    files: HashMap<OsString, Option<PathBuf>>,
    /// The temp paths in code, with a `*` for each part that varies.
    patterns: BTreeMap<Family, PathBuf>,
    with_bare_root: Vec<(PathBuf, String)>,
    has_gaps: bool,
}

impl Reach {
    pub fn of(
        Survey {
            sightings,
            file_names,
            has_gaps,
        }: Survey,
    ) -> Self {
        let files = file_names.into_iter().map(|name| (name, None)).collect();
        let mut reach = Self {
            files,
            has_gaps,
            ..Self::default()
        };
        for sighting in sightings
            .into_iter()
            .filter(|sighting| sighting.speaks_of_temp)
        {
            let path = &sighting.path;
            let namesake = reach
                .files
                .entry(path.file_name().unwrap_or_default().to_owned())
                .or_default();
            namesake.get_or_insert_with(|| path.clone());
            if is_document(path) || runs_elsewhere(path) {
                continue;
            }
            let shared = sighting
                .temp_names
                .iter()
                .filter(|name| name.key() < Key::PerRun);
            reach
                .patterns
                .extend(shared.filter_map(|name| Some((name.loose_family()?, path.clone()))));
            reach
                .with_bare_root
                .extend(sighting.with_bare_root.map(|text| (path.clone(), text)));
        }
        reach
    }

    /// The scripts that are run directly must not speak of a temp directory at all.
    pub fn check(
        &self,
        families: &[Family],
        code: &OtherCode,
        shown: impl Fn(&Path) -> String,
    ) -> Result<(), Risk> {
        for script in &code.scripts {
            let file = self
                .files
                .get(OsStr::new(script))
                .ok_or_else(|| Risk::UnreadScript(script.clone()))?;
            file.as_ref()
                .map_or(Ok(()), |file| Err(Risk::ReachedBy(shown(file))))?;
        }
        match families.iter().find_map(|family| {
            self.by_pattern(family)
                .or_else(|| self.by_word(family, code))
        }) {
            Some(file) => Err(Risk::ReachedBy(shown(file))),
            None => require(!self.has_gaps, Risk::TooMuchIgnored),
        }
    }

    fn by_pattern(&self, family: &Family) -> Option<&Path> {
        let mut patterns = self.patterns.iter();
        patterns
            .find(|(pattern, _)| pattern.covers(family) || family.covers(pattern))
            .map(|(_, file)| &**file)
    }

    /// Code that may be anything can take the directory from one file and the name from another.
    fn by_word(&self, family: &Family, code: &OtherCode) -> Option<&Path> {
        let mut files = self.with_bare_root.iter();
        files
            .find(|(_, text)| code.may_be_anything || text.contains(family.stem()))
            .map(|(file, _)| &**file)
    }
}

pub fn is_document(file: &Path) -> bool {
    file.extension().is_some_and(|ending| {
        ["md", "mdx", "rst", "txt"]
            .iter()
            .any(|known| ending == *known)
    })
}

pub fn is_script(file: &Path, text: &str) -> bool {
    text.starts_with("#!") || PROGRAMS.is_script(&file.to_string_lossy())
}

/// In an image that is being built, or in CI.
fn runs_elsewhere(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.contains("Dockerfile")
        || name.contains("Containerfile")
        || file
            .parent()
            .is_some_and(|folder| folder.ends_with(".github/workflows"))
}
