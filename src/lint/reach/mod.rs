//! From a link, as it is written, to the files of the project that it may mean. Only their paths are known here.

mod leads;
mod place;

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::extract::{Language, Link, LinkKind};
use super::layout::{self, Audience, Layout};
use super::name::{hole, spelling};
use crate::text::paths::is_within;
use leads::Leads;
use place::{Place, Start, normalised};

/// As in `.github/copilot/settings.json`. Further up, a hidden folder may hold the whole project.
const MAX_FOLDERS_IN_HIDDEN: usize = 2;
const MAX_FOLDERS_TO_LIB: usize = 3;
const HANDLER_ENDINGS: [&str; 7] = ["", ".sh", ".py", ".js", ".mjs", ".cjs", ".ts"];
const JAVASCRIPT_ENDINGS: [&str; 7] = ["", ".js", ".mjs", ".cjs", ".ts", "/index.js", "/index.ts"];

/// The files that a link could lead to.
pub struct Atlas<'a> {
    layout: &'a Layout,
    /// Sorted by their bytes.
    files: &'a [PathBuf],
    /// Each symlink, with its real target.
    symlinks: HashMap<&'a Path, &'a Path>,
    leads: Leads<'a>,
}

impl<'a> Atlas<'a> {
    /// `unread` are the files that no host reads by itself.
    pub fn new(
        layout: &'a Layout,
        files: &'a [PathBuf],
        symlinks: &'a [(PathBuf, PathBuf)],
        unread: impl Iterator<Item = &'a PathBuf>,
    ) -> Self {
        let leads = Leads::new(unread.chain(symlinks.iter().map(|(link, _)| link)));
        let symlinks = symlinks
            .iter()
            .map(|(link, target)| (&**link, &**target))
            .collect();
        Self {
            layout,
            files,
            symlinks,
            leads,
        }
    }

    /// The places where a text names a file that no host reads by itself.
    pub fn leads(&self, text: &str, from: &Path, language: Language) -> Vec<usize> {
        let mut leads = self.leads.find(text, from);
        if let Language::Program(_) = language {
            leads.extend(self.leads.first_import(text));
        }
        leads
    }

    /// No link leads out of `boundary`.
    pub fn resolve(&self, link: &Link, from: &Path, boundary: &Path) -> Vec<(PathBuf, Audience)> {
        let Some(place) = Place::parse(&link.written) else {
            return Vec::new();
        };
        let first = |endings: &[&str]| self.first(&place, endings, from, boundary);
        let (files, audience) = match link.kind {
            LinkKind::Import | LinkKind::Follow => (first(&[""]), Audience::Agent),
            LinkKind::Run => (first(&[""]), Audience::Script),
            LinkKind::Handler => (first(&HANDLER_ENDINGS), Audience::Script),
            LinkKind::Python => {
                let files = first(&[".py", "/__main__.py", "/__init__.py"]);
                (
                    if files.is_empty() {
                        self.on_python_path(&place.path, from)
                    } else {
                        files
                    },
                    Audience::Script,
                )
            }
            // TypeScript imports `a.ts` as `a.js`.
            LinkKind::JavaScript => {
                let stem = place
                    .path
                    .strip_suffix(".js")
                    .unwrap_or(&place.path)
                    .to_owned();
                (
                    self.first(
                        &Place {
                            path: stem,
                            ..place
                        },
                        &JAVASCRIPT_ENDINGS,
                        from,
                        boundary,
                    ),
                    Audience::Script,
                )
            }
            LinkKind::Prompts | LinkKind::Settings | LinkKind::Plugin => {
                return self.named_by_manifest(link, from, boundary);
            }
        };
        let suits = |file: &PathBuf| match link.kind {
            LinkKind::Import => true,
            LinkKind::Follow => {
                Audience::of_named(file) == Audience::Agent && !self.layout.is_fixture(file)
            }
            _ => {
                layout::may_be_a_script(file)
                    && !self.layout.is_fixture(file)
                    && !self.layout.is_a_test(file)
            }
        };
        files
            .into_iter()
            .filter(suits)
            .map(|file| (file, audience))
            .collect()
    }

    fn named_by_manifest(
        &self,
        link: &Link,
        manifest: &Path,
        boundary: &Path,
    ) -> Vec<(PathBuf, Audience)> {
        let path = link.written.trim_start_matches("${CLAUDE_PLUGIN_ROOT}/");
        let named =
            outside_hidden_folder(manifest).map(|root| self.real(&normalised(&root.join(path))));
        let Some(named) = named.filter(|named| named.starts_with(boundary)) else {
            return Vec::new();
        };
        let audience = |file: &Path| match link.kind {
            LinkKind::Settings => (file == named).then_some(Audience::Settings),
            LinkKind::Plugin => layout::is_a_prompt_of(&named, file).then_some(Audience::Agent),
            _ => layout::is_markdown(&file.to_string_lossy()).then(|| Audience::of_named(file)),
        };
        let files = self
            .starting_with(&named)
            .filter(|file| file.starts_with(&named));
        let files = files.filter(|file| !self.layout.is_fixture(file));
        let globbed = self
            .matching(&named)
            .into_iter()
            .filter(|_| link.kind == LinkKind::Prompts && path.contains('*'));
        files
            .cloned()
            .chain(globbed)
            .filter_map(|file| Some((file.clone(), audience(&file)?)))
            .collect()
    }

    /// From the first folder in which there is any such file.
    fn first(&self, place: &Place, endings: &[&str], from: &Path, boundary: &Path) -> Vec<PathBuf> {
        let mut folders: Vec<_> = from
            .ancestors()
            .skip(1)
            .take_while(|folder| is_within(folder, boundary))
            .collect();
        match place.start {
            Start::Plugin => folders.sort_by_key(|folder| !self.layout.is_plugin(folder)),
            Start::Project => {
                let project =
                    outside_hidden_folder(from).filter(|folder| Some(*folder) != from.parent());
                folders.sort_by_key(|folder| Some(*folder) != project.or(Some(boundary)));
            }
            Start::Near | Start::Installed => {}
        }
        let paths = folders.iter().flat_map(|folder| {
            endings
                .iter()
                .map(|ending| folder.join(place.path.clone() + ending))
        });
        let mut found = paths
            .map(|path| normalised(&path))
            .filter(|path| is_within(path, boundary))
            .map(|path| self.matching(&path));
        let installed = || {
            (place.start == Start::Installed)
                .then(|| self.installed_from(&place.path, from, boundary))
                .flatten()
        };
        found
            .find(|files| !files.is_empty())
            .or_else(|| Some(vec![installed()?]))
            .unwrap_or_default()
    }

    /// A script often adds a `lib` folder beside or above it to the path.
    fn on_python_path(&self, module: &str, from: &Path) -> Vec<PathBuf> {
        let folders = from.ancestors().skip(1).take(MAX_FOLDERS_TO_LIB);
        let mut files =
            folders.flat_map(|folder| self.matching(&folder.join(format!("lib/{module}.py"))));
        files.next().into_iter().collect()
    }

    /// The file whose path ends most like that of its installed copy, and among equals the nearest.
    fn installed_from(&self, installed: &str, from: &Path, boundary: &Path) -> Option<PathBuf> {
        let installed = Path::new(installed);
        let rank = |file: &Path| {
            let end = alike(file.iter().rev(), installed.iter().rev());
            let is_all_of_it = file
                .strip_prefix(boundary)
                .is_ok_and(|below| below.components().count() == end);
            (end > 1 || is_all_of_it).then(|| (end, alike(file.iter(), from.iter())))
        };
        let namesakes = self
            .leads
            .named(installed.file_name()?.to_str()?)
            .iter()
            .filter(|file| file.starts_with(boundary));
        let (_, best) = namesakes
            .filter_map(|file| Some((rank(file)?, *file)))
            .max()?;
        Some(self.real(best))
    }

    /// Its file name may have a hole or a wildcard, as in `lib/$name.sh`, if it has an ending too.
    fn matching(&self, path: &Path) -> Vec<PathBuf> {
        let (path, name) = (
            self.real(path),
            path.file_name().unwrap_or_default().to_string_lossy(),
        );
        if self.starting_with(&path).next() == Some(&path) {
            return vec![path];
        }
        let varies =
            name.contains('*') || name.contains(['$', '{']) && !hole::all(&name).is_empty();
        let (Some(folder), true) = (path.parent(), varies && path.extension().is_some()) else {
            return Vec::new();
        };
        let pattern = hole::starred(&name);
        let fits = |file: &&PathBuf| {
            file.parent() == Some(folder)
                && spelling::fits(
                    &pattern,
                    &file.file_name().unwrap_or_default().to_string_lossy(),
                )
        };
        self.starting_with(folder).filter(fits).cloned().collect()
    }

    fn starting_with(&self, start: &Path) -> impl Iterator<Item = &PathBuf> {
        let start = start.as_os_str().as_encoded_bytes();
        let first = self
            .files
            .partition_point(|file| file.as_os_str().as_encoded_bytes() < start);
        self.files[first..]
            .iter()
            .take_while(move |file| file.as_os_str().as_encoded_bytes().starts_with(start))
    }

    fn real(&self, path: &Path) -> PathBuf {
        let through =
            |link: &Path| Some(self.symlinks.get(link)?.join(path.strip_prefix(link).ok()?));
        path.ancestors()
            .take_while(|_| !self.symlinks.is_empty())
            .find_map(through)
            .map_or_else(|| path.to_owned(), |real| normalised(&real))
    }
}

/// The folder that a host's or a plugin's hidden folder is in, or else the file's own.
fn outside_hidden_folder(file: &Path) -> Option<&Path> {
    let is_hidden = |folder: &&Path| {
        folder
            .file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    file.ancestors()
        .skip(1)
        .take(MAX_FOLDERS_IN_HIDDEN)
        .find(is_hidden)
        .unwrap_or(file)
        .parent()
}

/// How many of their first items are the same.
fn alike<T: PartialEq>(a: impl Iterator<Item = T>, b: impl Iterator<Item = T>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).count()
}
