//! Which temp files the project's own code may get at, by any spelling. Where `neighbours` asks who
//! depends on a path, this asks who cannot be ruled out.

use std::collections::{BTreeMap, HashMap};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::family::Family;
use super::safe::{OtherCode, Risk};
use super::strays::names_bare_root;
use crate::catalog::programs::PROGRAMS;
use crate::lint::access::{code, path};

#[derive(Default)]
pub struct Reach {
    /// By the name of each file that was read: one of that name which speaks of a temp directory.
    files: HashMap<OsString, Option<PathBuf>>,
    /// The temp paths in code, with a `*` for each part that varies.
    patterns: BTreeMap<Family, PathBuf>,
    /// The code that names a temp directory by itself, and could add any of its words to that.
    with_bare_root: Vec<(PathBuf, String)>,
    has_gaps: bool,
}

impl Reach {
    pub fn of(file: &Path, text: &str) -> Self {
        let lines: Vec<_> = path::temp_lines(text).map(|(_, line)| line).collect();
        let mut reach = Self::default();
        let name = file.file_name().unwrap_or_default();
        reach.files.insert(name.to_owned(), (!lines.is_empty()).then(|| file.to_owned()));
        if lines.is_empty() || is_document(file) || runs_elsewhere(file) {
            return reach;
        }
        let names = lines
            .into_iter()
            .flat_map(code::paths)
            .map(|(_, name)| name)
            .filter(|name| !path::is_per_run(name));
        reach.patterns.extend(names.filter_map(|name| Some((Family::loosely(&name)?, file.to_owned()))));
        reach.with_bare_root.extend(names_bare_root(text).then(|| (file.to_owned(), text.to_owned())));
        reach
    }

    pub fn join(parts: Vec<Self>, is_complete: bool) -> Self {
        let mut all = Self { has_gaps: !is_complete, ..Self::default() };
        for part in parts {
            for (name, file) in part.files {
                let known = all.files.entry(name).or_default();
                *known = known.take().or(file);
            }
            all.patterns.extend(part.patterns);
            all.with_bare_root.extend(part.with_bare_root);
        }
        all
    }

    /// The scripts that are run directly must not speak of a temp directory at all.
    pub fn check(
        &self,
        families: &[Family],
        code: &OtherCode,
        shown: impl Fn(&Path) -> String,
    ) -> Result<(), Risk> {
        for script in &code.scripts {
            let file =
                self.files.get(OsStr::new(script)).ok_or_else(|| Risk::UnreadScript(script.clone()))?;
            file.as_ref().map_or(Ok(()), |file| Err(Risk::ReachedBy(shown(file))))?;
        }
        for family in families {
            let by_pattern =
                self.patterns.iter().find(|(pattern, _)| pattern.covers(family) || family.covers(pattern));
            let by_word = || {
                self.with_bare_root
                    .iter()
                    .find(|(_, text)| code.may_be_anything || text.contains(family.stem()))
                    .map(|(file, _)| file)
            };
            if let Some(file) = by_pattern.map(|(_, file)| file).or_else(by_word) {
                return Err(Risk::ReachedBy(shown(file)));
            }
        }
        if self.has_gaps { Err(Risk::TooMuchIgnored) } else { Ok(()) }
    }
}

pub fn is_document(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ["md", "mdx", "rst", "txt"].iter().any(|known| ending == *known))
}

pub fn is_script(file: &Path, text: &str) -> bool {
    text.starts_with("#!") || PROGRAMS.is_script(&file.to_string_lossy())
}

/// In an image that is being built, or in CI.
fn runs_elsewhere(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.contains("Dockerfile")
        || name.contains("Containerfile")
        || file.parent().is_some_and(|folder| folder.ends_with(".github/workflows"))
}
