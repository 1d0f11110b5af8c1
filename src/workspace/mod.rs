//! All of the linter's reading and writing. It finds the files that a check needs, those asked for and those that
//! their findings depend on, and keeps their index.

pub mod apply;
pub mod baseline;
mod discover;
mod loader;
mod progress;
mod read;
mod selection;
mod survey;
mod walk;

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;

use crate::config::Project;
use crate::lint::engine::{Aim, Engine};
use crate::lint::extract::{FileFacts, Language};
use crate::lint::index::{File, Index, Origin, Problem};
use crate::lint::layout::{Audience, Layout, manifests, may_matter};
use crate::lint::reach::Atlas;
use crate::text::paths::is_within;
use discover::Discovery;
pub use discover::why_unread;
use loader::{Entry, Loaded, Loader};
pub use read::Texts;
pub use selection::Request;
use selection::Selection;
use walk::Tree;

pub struct Workspace<'p> {
    pub index: Index<'p>,
    engine: Engine<'p>,
    texts: Texts,
    tree: OnceLock<Tree>,
}

impl<'p> Workspace<'p> {
    pub fn load(project: &'p Project, request: &Request) -> Result<Self> {
        Self::load_with(project, request, Texts::default())
    }

    pub fn load_with(project: &'p Project, request: &Request, mut texts: Texts) -> Result<Self> {
        let Selection {
            directories,
            files: mut named,
            mut stdin,
            mut problems,
        } = Selection::new(project, request);
        if request.force_exclude && project.config.include.is_empty() {
            named.retain(|(real, given)| may_matter(real) || may_matter(given));
        }
        if let Some(name) = &stdin {
            match read::text_from(io::stdin()) {
                Ok(text) => texts.overlay(name.clone(), text),
                Err(error) => problems.extend(stdin.take().map(|name| Problem::new(&name, &error))),
            }
        }

        let engine = Engine::new(project, !request.every_block);
        let piped = stdin.map(|name| {
            let audience = Audience::of_named(&name);
            (name, audience)
        });
        let files = named
            .into_iter()
            .map(|(real, given)| (real, Audience::of_named(&given)));
        let mut given: Vec<_> = piped.iter().cloned().chain(files).collect();
        let named: HashSet<_> = given.iter().map(|(path, _)| path.clone()).collect();

        let loader = || Loader::new(project, &engine, &texts, &directories);
        let mut alone = loader();
        let need = if directories.is_empty() {
            alone.read(given.iter().cloned(), false);
            let must_confirm_the_named = request.force_exclude && !named.is_empty();
            alone
                .need_of_the_project()
                .or(must_confirm_the_named.then_some(Aim::TempPaths))
        } else {
            Some(Aim::AllRules)
        };
        if request.force_exclude {
            given = piped.into_iter().collect();
        }
        let ((mut files, entries), tree) = match need {
            None => (alone.finish(), None),
            Some(aim) => {
                drop(alone);
                let discovery = discover::discover(project, &directories, &texts)?;
                let loader = loader().focused_on(&named, aim);
                let (loaded, tree) = load_project(discovery, loader, given, &texts);
                (loaded, Some(tree))
            }
        };
        let unreadable = tree
            .iter()
            .flat_map(|tree| &tree.unreadable)
            .filter(|(path, _)| is_in_any(path, &directories));
        problems.extend(
            unreadable
                .cloned()
                .map(|(path, message)| Problem { path, message }),
        );

        let mut warnings = Vec::new();
        for (
            path,
            Entry {
                file,
                audience,
                is_found,
                ..
            },
        ) in entries
        {
            let is_named = named.contains(&*path) && (is_found || !request.force_exclude);
            let is_selected = is_named || is_found && is_in_any(&path, &directories);
            let is_optional = matches!(audience, Audience::Script | Audience::Settings);
            match file {
                Ok(Some(number)) => {
                    (files[number].selected, files[number].audience) = (is_selected, audience)
                }
                Err(error) if is_selected && is_optional => {
                    warnings.push(Problem::new(&path, &error))
                }
                Err(error) if is_selected => problems.push(Problem::new(&path, &error)),
                _ => {}
            }
        }
        // Manifests were needed even so, for the prompts that they name.
        files.retain(|file| project.config.scripts.0 || file.audience != Audience::Settings);
        let mut index = Index::new(project, files, problems).with_warnings(warnings);
        index.is_published = hands_out_its_prompts(&index, tree.is_some(), &texts);
        Ok(Self {
            index,
            engine,
            texts,
            tree: tree.map_or_else(OnceLock::new, OnceLock::from),
        })
    }

    /// Reads one file of the index again, and no other.
    pub fn refresh(&mut self, path: &Path) {
        self.index
            .replace(path, analyse(&self.engine, &self.texts, path));
    }

    /// Likewise, with a text that is not saved.
    pub fn edit(&mut self, path: &Path, text: String) {
        self.texts.overlay(path.to_owned(), text);
        if self.index.find(path).is_some() {
            self.refresh(path);
        }
    }

    /// Likewise, with every block of it.
    pub fn read_whole(&mut self, path: &Path) {
        let engine = Engine::new(self.index.project, false);
        self.index
            .replace(path, analyse(&engine, &self.texts, path));
    }

    /// A check of named files may not have needed the search so far.
    fn tree(&self) -> &Tree {
        let project = self.index.project;
        self.tree
            .get_or_init(|| walk::walk(&[&project.root], project))
    }
}

/// The `given` files, those that a host reads, and all that they lead to.
fn load_project(
    discovery: Discovery,
    loader: Loader,
    given: Vec<(PathBuf, Audience)>,
    texts: &Texts,
) -> (Loaded, Tree) {
    let Discovery {
        files,
        exclude,
        layout,
        mut tree,
    } = discovery;
    let unread = tree.files.iter().filter(|file| !files.contains_key(*file));
    let atlas = Atlas::new(&layout, &tree.files, &tree.links, unread);
    let mut loader = loader.with_atlas(&atlas);
    loader.read(given, false);
    loader.read(files, true);
    loader.follow_links(&exclude);
    let (mut files, entries) = loader.finish();
    files
        .iter_mut()
        .for_each(|file| trace_to_bundler(file, &layout, texts));
    // A fix searches only the others.
    drop(atlas);
    let is_a_text = |entry: &Entry| {
        matches!(entry.audience, Audience::Agent | Audience::Readme)
            && matches!(entry.file, Ok(Some(file)) if !files[file].is_code())
    };
    tree.files
        .retain(|file| !entries.get(&**file).is_some_and(is_a_text));
    tree.files.shrink_to_fit();
    ((files, entries), tree)
}

fn analyse(engine: &Engine, texts: &Texts, path: &Path) -> Result<FileFacts> {
    let text = texts.read(path)?;
    let language = Language::of(path, &text);
    engine.analyse(text, language, Aim::AllRules, &|_| Vec::new())
}

/// A bundled script is reached from the line of its skill that names it, or else from the skill as a whole.
fn trace_to_bundler(file: &mut File, layout: &Layout, texts: &Texts) {
    let may_have_a_finding = !file.facts.steps.is_empty();
    let Some(bundler) = may_have_a_finding
        .then(|| layout.bundler(&file.path))
        .flatten()
    else {
        return;
    };
    let (text, name) = (
        texts.read(bundler).unwrap_or_default(),
        file.path.file_name().unwrap_or_default(),
    );
    let name = name.to_string_lossy();
    let line = 1 + text
        .lines()
        .position(|line| line.contains(&*name))
        .unwrap_or(0);
    file.reached_from = Some(
        Origin {
            path: bundler.to_owned(),
            line,
        }
        .into(),
    );
}

fn is_in_any(path: &Path, directories: &[PathBuf]) -> bool {
    directories
        .iter()
        .any(|directory| is_within(path, directory))
}

fn hands_out_its_prompts(index: &Index, is_whole: bool, texts: &Texts) -> bool {
    let root = &index.project.root;
    let offers_them =
        || (texts.read(&root.join("README.md"))).is_ok_and(|page| index.is_offered_on(&page));
    // Files that need nothing of the project have no temp path, and are checked sooner without this.
    manifests().any(|manifest| root.join(manifest).is_file()) || is_whole && offers_them()
}
