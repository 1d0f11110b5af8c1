//! Reads each file once, however many ways lead to it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use foldhash::HashMap;
use rayon::prelude::*;

use super::discover::Patterns;
use super::progress::Progress;
use super::read::Texts;
use crate::config::Project;
use crate::lint::engine::{Aim, Engine};
use crate::lint::extract::{Language, Link, LinkKind};
use crate::lint::index::{File, Origin};
use crate::lint::layout::Audience;
use crate::lint::reach::Atlas;
use crate::platform::path::Real;

/// No host follows imports further than this.
const MAX_IMPORT_DEPTH: usize = 5;
/// Collecting all results at once would hold each twice.
const FILES_AT_ONCE: usize = 1000;
/// Some files take a thousand times as long as most, so a thread must not be left alone with a long row of them.
const FILES_IN_A_ROW: usize = 8;
/// A script whose lines are longer than this, on average, was not written by hand.
const MINIFIED_LINE: usize = 500;

pub struct Loader<'a> {
    project: &'a Project,
    engine: &'a Engine<'a>,
    texts: &'a Texts,
    directories: &'a [PathBuf],
    /// `None` if the project has not been searched.
    atlas: Option<&'a Atlas<'a>>,
    /// If only some files are checked: those, and what the others are read for.
    focus: Option<(&'a HashSet<PathBuf>, Aim)>,
    files: Vec<File>,
    entries: HashMap<Arc<Path>, Entry>,
}

pub type Loaded = (Vec<File>, HashMap<Arc<Path>, Entry>);

pub struct Entry {
    /// An index into the files, or `None` if it turned out to be no script.
    pub file: Result<Option<usize>>,
    pub audience: Audience,
    /// Discovery or a link leads to it, as opposed to only the command line.
    pub is_found: bool,
    /// Where it leads, until that is followed.
    onward: Vec<Lead>,
}

struct Lead {
    target: PathBuf,
    audience: Audience,
    line: usize,
    is_import: bool,
}

impl<'a> Loader<'a> {
    pub fn new(
        project: &'a Project,
        engine: &'a Engine,
        texts: &'a Texts,
        directories: &'a [PathBuf],
    ) -> Self {
        Self {
            project,
            engine,
            texts,
            directories,
            atlas: None,
            focus: None,
            files: Vec::new(),
            entries: HashMap::default(),
        }
    }

    pub fn with_atlas(self, atlas: &'a Atlas) -> Self {
        Self {
            atlas: Some(atlas),
            ..self
        }
    }

    pub fn focused_on(self, named: &'a HashSet<PathBuf>, others: Aim) -> Self {
        Self {
            focus: Some((named, others)),
            ..self
        }
    }

    pub fn read(&mut self, wanted: impl IntoIterator<Item = (PathBuf, Audience)>, is_found: bool) {
        let mut new = Vec::new();
        for (path, audience) in wanted {
            match self.entries.get_mut(&*path) {
                Some(entry) => {
                    (entry.is_found, entry.audience) =
                        (entry.is_found | is_found, entry.audience.max(audience))
                }
                None if audience == Audience::Script && !self.project.config.scripts.0 => {}
                None => new.push((path, audience)),
            }
        }
        // With room for what they lead to, as growing would copy it all.
        self.files.reserve(new.len() + new.len() / 8);
        self.entries.reserve(new.len());
        let progress = Progress::new(new.len());
        while !new.is_empty() {
            let read = |(path, audience): (PathBuf, Audience)| {
                progress.advance();
                let path = Arc::from(path);
                let file = self.analyse(&path, audience);
                (path, audience, file)
            };
            let batch = new.split_off(new.len().saturating_sub(FILES_AT_ONCE));
            // Starting the threads would take about as long as one file does.
            let results: Vec<_> = match batch.len() {
                1 => batch.into_iter().map(read).collect(),
                _ => batch
                    .into_par_iter()
                    .with_max_len(FILES_IN_A_ROW)
                    .map(read)
                    .collect(),
            };
            for (path, audience, read) in results {
                self.add(path, audience, read, is_found);
            }
        }
    }

    fn add(
        &mut self,
        path: Arc<Path>,
        audience: Audience,
        read: Result<Option<(File, Vec<Lead>)>>,
        is_found: bool,
    ) {
        self.entries.entry(path).or_insert_with(|| {
            let mut onward = Vec::new();
            let keep = |(file, leads)| {
                onward = leads;
                self.files.push(file);
                self.files.len() - 1
            };
            Entry {
                file: read.map(|read| read.map(keep)),
                audience,
                is_found,
                onward,
            }
        });
    }

    fn analyse(&self, path: &Arc<Path>, audience: Audience) -> Result<Option<(File, Vec<Lead>)>> {
        let text = self.texts.read(path)?;
        let language = Language::of(path, &text);
        if audience == Audience::Script && !(language.is_script() && is_written_by_hand(&text)) {
            return Ok(None);
        }
        let atlas = self.atlas.filter(|_| audience != Audience::Readme);
        let aim = match self.focus {
            Some((named, others)) if !named.contains(&**path) => others,
            _ => Aim::AllRules,
        };
        let mut facts = self.engine.analyse(text, language, aim, &|text| {
            atlas.map_or(Vec::new(), |atlas| atlas.leads(text, path, language))
        })?;
        let links = std::mem::take(&mut facts.links).into_iter();
        let links =
            links.filter(|link| link.kind == LinkKind::Import || audience != Audience::Readme);
        let leads: Vec<_> = links.flat_map(|link| self.resolve(&link, path)).collect();
        let imports = leads
            .iter()
            .filter(|lead| lead.is_import)
            .map(|lead| lead.target.clone())
            .collect();
        let file = File {
            path: path.clone(),
            audience,
            selected: false,
            imports,
            reached_from: None,
            facts: facts.shared(),
        };
        Ok(Some((file, leads)))
    }

    fn resolve(&self, link: &Link, from: &Path) -> Vec<Lead> {
        let mut boundaries = std::iter::once(&self.project.root).chain(self.directories);
        let boundary = boundaries
            .find(|boundary| from.starts_with(boundary))
            .unwrap_or(&self.project.root);
        let is_import = link.kind == LinkKind::Import;
        let targets = match (
            is_import
                .then(|| imported(&link.written, from, boundary))
                .flatten(),
            self.atlas,
        ) {
            (Some(file), _) => vec![(file, Audience::Agent)],
            (None, Some(atlas)) => atlas.resolve(link, from, boundary),
            (None, None) => Vec::new(),
        };
        let lead = |(target, audience)| Lead {
            target,
            audience,
            line: link.line,
            is_import,
        };
        targets.into_iter().map(lead).collect()
    }

    /// Reads what the files that were found lead to, the nearest first.
    pub fn follow_links(&mut self, exclude: &Patterns) {
        let starts = self
            .entries
            .iter()
            .filter(|(_, entry)| entry.is_found && !entry.onward.is_empty());
        // Each with the number of imports in a row that led to it.
        let mut frontier: Vec<_> = starts.map(|(path, _)| (path.to_path_buf(), 0)).collect();
        while !frontier.is_empty() {
            let mut leads: Vec<_> = frontier
                .drain(..)
                .flat_map(|(path, hops)| self.take_leads(path, hops))
                .collect();
            leads.retain(|(lead, ..)| !exclude.matches(&lead.target));
            leads.sort_by(|(a, a_from, _), (b, b_from, _)| {
                (&a.target, a_from).cmp(&(&b.target, b_from))
            });
            leads.dedup_by(|(later, ..), (first, ..)| {
                later.target == first.target && later.audience <= first.audience
            });
            for (lead, ..) in leads.extract_if(.., |(_, _, hops)| *hops > MAX_IMPORT_DEPTH) {
                let error = anyhow!("imported deeper than the limit of {MAX_IMPORT_DEPTH} hops");
                self.add(lead.target.into(), lead.audience, Err(error), true);
            }
            let is_first = |lead: &Lead| {
                self.entries
                    .get(&*lead.target)
                    .is_none_or(|entry| !entry.is_found)
            };
            let are_first: Vec<_> = leads.iter().map(|(lead, ..)| is_first(lead)).collect();
            self.read(
                leads
                    .iter()
                    .map(|(lead, ..)| (lead.target.clone(), lead.audience)),
                true,
            );
            for ((lead, origin, hops), is_first) in leads.into_iter().zip(are_first) {
                let entry = self
                    .entries
                    .get(&*lead.target)
                    .filter(|_| is_first && lead.target != origin.path);
                if let Some(Entry {
                    file: Ok(Some(file)),
                    ..
                }) = entry
                {
                    self.files[*file]
                        .reached_from
                        .get_or_insert_with(|| origin.into());
                }
                frontier.push((lead.target, hops));
            }
        }
    }

    fn take_leads(&mut self, path: PathBuf, hops: usize) -> Vec<(Lead, Origin, usize)> {
        let entry = self
            .entries
            .get_mut(&*path)
            .filter(|entry| entry.audience != Audience::Readme);
        let with_origin = |lead: Lead| {
            let (origin, hops) = (
                Origin {
                    path: path.clone(),
                    line: lead.line,
                },
                if lead.is_import { hops + 1 } else { 0 },
            );
            (lead, origin, hops)
        };
        entry
            .into_iter()
            .flat_map(|entry| std::mem::take(&mut entry.onward))
            .map(with_origin)
            .collect()
    }

    /// What the rest of the project has to be read for, if at all. A finding in a script says what leads there.
    pub fn need_of_the_project(&self) -> Option<Aim> {
        let need = |file: &File| {
            let may_be_traced = file.is_code() && !file.facts.steps.is_empty();
            Aim::for_neighbours_of(&file.facts).or(may_be_traced.then_some(Aim::TempPaths))
        };
        self.files.iter().filter_map(need).max()
    }

    pub fn finish(self) -> Loaded {
        (self.files, self.entries)
    }
}

/// The real path of an import, if it exists inside the project. Git may ignore it.
fn imported(written: &str, importer: &Path, boundary: &Path) -> Option<PathBuf> {
    // Hosts differ on whether a path starts at the importer or at the project root.
    let mut candidates = [importer.parent()?, boundary]
        .into_iter()
        .map(|base| base.join(written));
    let real = candidates
        .find(|candidate| candidate.is_file())?
        .real()
        .ok()?;
    real.starts_with(boundary).then_some(real)
}

fn is_written_by_hand(script: &str) -> bool {
    !script.contains('\0') && script.len() <= MINIFIED_LINE * (1 + script.lines().count())
}
