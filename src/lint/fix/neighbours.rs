//! What the rest of the project has to do with a path: who writes it, and who counts on finding it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::block::conduct::OtherCode;
use super::reach::{Reach, is_document};
use super::ties::Ties;
use super::{Inquiry, Outside, Risk};
use crate::catalog::commands::Effect;
use crate::lint::extract::{Access, FileFacts};
use crate::lint::index::Index;
use crate::lint::layout::is_test_material;
use crate::lint::name::{Family, Name, meaning};

/// Ties are looked for pair by pair. Where a name has more pairs than this, all are taken to be tied.
const MAX_PAIRS: usize = 400;

/// Only the families that are wanted are here.
pub struct Neighbours<'p> {
    index: &'p Index<'p>,
    pub ties: Ties<'p>,
    writers: HashMap<&'p Family, BTreeSet<usize>>,
    /// The files that read it without writing it.
    readers: HashMap<&'p Family, BTreeSet<usize>>,
    /// Those of the readers that may well write it themselves.
    composers: HashSet<(&'p Family, usize)>,
    /// Some file writes it, and does not only add to it.
    made_anew: HashSet<&'p Family>,
    namers: HashMap<Family, BTreeSet<Namer>>,
    reach: Reach,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Namer {
    Code(PathBuf),
    /// A file of the index that names it in a way that is not understood.
    Instructions(usize),
    Document(PathBuf),
}

/// What a path is to another file that has no copy of its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    Depends,
    /// It reads that name, but nothing shows that it means this file's.
    MayRead,
    Mentions,
}

impl<'p> Neighbours<'p> {
    pub fn new(index: &'p Index, inquiry: &'p Inquiry, outside: &'p dyn Outside) -> Self {
        let (writers, readers, composers, made_anew, namers, reach) = Default::default();
        let mut neighbours = Self {
            index,
            ties: Ties::new(index, outside),
            writers,
            readers,
            composers,
            made_anew,
            namers,
            reach,
        };
        if inquiry.is_empty() {
            return neighbours;
        }
        for (number, file) in index.files.iter().enumerate() {
            if file.is_code() {
                let named = file
                    .facts
                    .accesses
                    .iter()
                    .filter(|access| access.name.is_in_temp());
                for family in named.flat_map(|access| inquiry.matching(&access.name.family())) {
                    neighbours.add_namer(family, Namer::Code(file.path.to_path_buf()));
                }
                continue;
            }
            neighbours.add_accesses(number, &file.facts, inquiry);
            for family in file
                .facts
                .mentions
                .iter()
                .flat_map(|named| inquiry.matching(named))
            {
                let users = [
                    neighbours.writers.get(family),
                    neighbours.readers.get(family),
                ];
                if !users
                    .into_iter()
                    .flatten()
                    .any(|files| files.contains(&number))
                {
                    neighbours.add_namer(family, Namer::Instructions(number));
                }
            }
        }
        let survey = outside.survey(inquiry);
        for sighting in &survey.sightings {
            let namer = if is_document(&sighting.path) {
                Namer::Document
            } else {
                Namer::Code
            };
            for family in &sighting.families {
                neighbours.add_namer(family, namer(sighting.path.clone()));
            }
        }
        Self {
            reach: Reach::of(survey),
            ..neighbours
        }
    }

    fn add_namer(&mut self, family: &Family, namer: Namer) {
        self.namers.entry(family.clone()).or_default().insert(namer);
    }

    fn add_accesses(&mut self, file: usize, facts: &FileFacts, inquiry: &'p Inquiry) {
        let mut by_family: HashMap<_, Vec<&Access>> = HashMap::new();
        for access in facts
            .accesses
            .iter()
            .filter(|access| !access.name.may_be_the_projects_own())
        {
            let families = inquiry.matching(&access.name.family());
            families
                .into_iter()
                .for_each(|family| by_family.entry(family).or_default().push(access));
        }
        let writes = |accesses: &[&Access]| accesses.iter().any(|access| access.effect.may_write());
        let made: Vec<_> = by_family
            .iter()
            .filter(|(_, accesses)| writes(accesses))
            .map(|(family, _)| *family)
            .collect();
        for (family, accesses) in by_family {
            let is_writer =
                writes(&accesses) || family.varies() && made.iter().any(|own| family.covers(own));
            if awaits_another(family, &accesses, is_writer) {
                self.readers.entry(family).or_default().insert(file);
            }
            if is_composed(&accesses) {
                self.composers.insert((family, file));
            }
            if is_writer && !only_changes(&accesses) {
                self.made_anew.insert(family);
            }
            if is_writer {
                self.writers.entry(family).or_default().insert(file);
            }
        }
    }

    pub fn is_made_anew(&self, family: &Family) -> bool {
        self.made_anew.contains(family)
    }

    pub fn is_written_by_its_skill(&self, file: usize, families: &[Family]) -> bool {
        let page = (self.ties.skill(file))
            .and_then(|skill| self.index.find(&skill.folder.join("SKILL.md")));
        let mut writers = families
            .iter()
            .filter_map(|family| self.writers.get(family));
        page.is_some_and(|page| page != file && writers.any(|files| files.contains(&page)))
    }

    /// `file` and those that it is tied to, if one of them reads what only another writes.
    pub fn hand_off(&self, file: usize, family: &Family) -> Option<BTreeSet<usize>> {
        let (writers, readers) = (self.writers.get(family)?, self.readers.get(family)?);
        if writers.len() * readers.len() > MAX_PAIRS {
            return Some(writers | readers);
        }
        let (mut partners, mut pending) = (BTreeSet::from([file]), vec![file]);
        while let Some(one) = pending.pop() {
            let its_readers = readers.iter().filter(|_| writers.contains(&one));
            let its_writers = writers.iter().filter(|_| readers.contains(&one));
            let tied = its_readers
                .chain(its_writers)
                .filter(|other| self.ties.join(one, **other));
            pending.extend(tied.filter(|other| partners.insert(**other)));
        }
        (partners.len() > 1).then_some(partners)
    }

    /// The other file with the greatest interest, but for those in a hand-off with `file`.
    pub fn interested(&self, file: usize, families: &[Family]) -> Option<(Interest, String)> {
        let namers = families.iter().filter_map(|family| self.namers.get(family));
        let namers = namers
            .flat_map(|namers| namers.iter().take(MAX_PAIRS))
            .filter(|namer| **namer != Namer::Instructions(file))
            .map(|namer| self.interest(file, namer));
        let readers = families
            .iter()
            .filter(|family| self.hand_off(file, family).is_none());
        let readers = readers.filter_map(|family| {
            self.readers
                .get(family)?
                .iter()
                .find(|reader| **reader != file && !self.composers.contains(&(family, **reader)))
        });
        let readers = readers.map(|reader| (Interest::MayRead, &*self.index.files[*reader].path));
        let (interest, path) = namers
            .chain(readers)
            .min_by_key(|(interest, _)| *interest)?;
        Some((interest, self.index.shown(path)))
    }

    fn interest<'n>(&'n self, file: usize, namer: &'n Namer) -> (Interest, &'n Path) {
        match namer {
            Namer::Document(path) => (Interest::Mentions, path),
            Namer::Instructions(other) => {
                let interest = if self.ties.join(file, *other) {
                    Interest::Depends
                } else {
                    Interest::Mentions
                };
                (interest, &self.index.files[*other].path)
            }
            Namer::Code(path) => {
                let is_apart = || {
                    is_test_material(path, &self.index.project.root)
                        || self.ties.skill_at(path).is_some()
                };
                let is_unrelated = !self.ties.leads_to(file, path) && is_apart();
                (
                    if is_unrelated {
                        Interest::MayRead
                    } else {
                        Interest::Depends
                    },
                    path,
                )
            }
        }
    }

    /// No code of the project can get at the families, and the scripts are part of it.
    pub fn check_out_of_reach(&self, families: &[Family], code: &OtherCode) -> Result<(), Risk> {
        self.reach
            .check(families, code, |path| self.index.shown(path))
    }
}

/// A message that is only handed to a command. Unless another file writes it, the reader is meant to.
pub fn is_composed(accesses: &[&Access]) -> bool {
    let is_handed_over = |access: &&Access| {
        let Access { effect, name, .. } = access;
        let is_a_draft = !access.in_prose && meaning::is_a_draft(name.file_name());
        (*effect == Effect::Consume || *effect == Effect::Read && is_a_draft)
            && !name.is_nested()
            && !name.is_a_rendezvous()
    };
    let is_incidental = |access: &&Access| matches!(access.effect, Effect::Name | Effect::Delete);
    accesses.iter().any(is_handed_over)
        && accesses
            .iter()
            .all(|access| is_handed_over(access) || is_incidental(access))
}

/// Whether one file's `accesses` to a family count on what some other file has written.
fn awaits_another(family: &Family, accesses: &[&Access], is_writer: bool) -> bool {
    let writes = accesses.iter().filter(|access| access.effect.may_write());
    let written: HashSet<_> = writes.map(|access| access.name.as_str()).collect();
    // In a directory that it does not make itself, a file may write one name and await another.
    let is_own = |name: &Name| {
        let is_a_namesake = !name.is_nested() || family.varies();
        is_writer
            && (is_a_namesake
                || name
                    .ancestors_and_self()
                    .any(|above| written.contains(above)))
    };
    only_changes(accesses)
        || accesses
            .iter()
            .any(|access| access.effect.reads() && !is_own(&access.name))
}

/// Adding to a file, or editing it, is no way to get a copy of one's own.
fn only_changes(accesses: &[&Access]) -> bool {
    let mut writes = accesses
        .iter()
        .filter(|access| access.effect.may_write())
        .peekable();
    writes.peek().is_some()
        && writes.all(|access| matches!(access.effect, Effect::Append | Effect::Edit))
}
