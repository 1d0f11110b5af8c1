//! What the rest of the project has to do with a path: who writes it, and who counts on finding it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::reach::{Reach, is_document};
use super::safe::OtherCode;
use super::{Inquiry, Outside, Risk};
use crate::catalog::commands::Effect;
use crate::lint::extract::{Access, FileFacts};
use crate::lint::index::Index;
use crate::lint::name::{Family, Name};

/// Only the families that are wanted are here.
pub struct Neighbours<'p> {
    index: &'p Index<'p>,
    writers: HashMap<&'p Family, BTreeSet<usize>>,
    /// The files that read it without writing it.
    readers: HashMap<&'p Family, BTreeSet<usize>>,
    /// The first script that names it, or instruction file that names it in a way that is not understood.
    dependants: HashMap<Family, PathBuf>,
    /// The first other document that names it.
    documents: HashMap<Family, PathBuf>,
    reach: Reach,
}

impl<'p> Neighbours<'p> {
    pub fn new(index: &'p Index, inquiry: &'p Inquiry, outside: &dyn Outside) -> Self {
        let (writers, readers, dependants, documents, reach) = Default::default();
        let mut neighbours = Self {
            index,
            writers,
            readers,
            dependants,
            documents,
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
                    add_namer(&mut neighbours.dependants, family, &file.path);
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
                    add_namer(&mut neighbours.dependants, family, &file.path);
                }
            }
        }
        let survey = outside.survey(inquiry);
        for sighting in &survey.sightings {
            let namers = if is_document(&sighting.path) {
                &mut neighbours.documents
            } else {
                &mut neighbours.dependants
            };
            sighting
                .families
                .iter()
                .for_each(|family| add_namer(namers, family, &sighting.path));
        }
        Self {
            reach: Reach::of(survey),
            ..neighbours
        }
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
            if is_writer {
                self.writers.entry(family).or_default().insert(file);
            }
        }
    }

    /// The files that write or read it, if one reads what only another writes.
    pub fn hand_off(&self, family: &Family) -> Option<impl Iterator<Item = usize>> {
        let (writers, readers) = (self.writers.get(family)?, self.readers.get(family)?);
        (writers.len() > 1 || writers != readers).then(|| writers.union(readers).copied())
    }

    pub fn dependant(&self, families: &[Family]) -> Option<String> {
        families
            .iter()
            .find_map(|family| self.dependants.get(family))
            .map(|path| self.index.shown(path))
    }

    pub fn document_naming(&self, families: &[Family]) -> Option<String> {
        families
            .iter()
            .find_map(|family| self.documents.get(family))
            .map(|path| self.index.shown(path))
    }

    /// No code of the project can get at the families, and the scripts are part of it.
    pub fn check_out_of_reach(&self, families: &[Family], code: &OtherCode) -> Result<(), Risk> {
        self.reach
            .check(families, code, |path| self.index.shown(path))
    }
}

fn add_namer(namers: &mut HashMap<Family, PathBuf>, family: &Family, path: &Path) {
    namers
        .entry(family.clone())
        .or_insert_with(|| path.to_owned());
}

/// Whether one file's `accesses` to a family count on what some other file has written.
fn awaits_another(family: &Family, accesses: &[&Access], is_writer: bool) -> bool {
    let writes = || accesses.iter().filter(|access| access.effect.may_write());
    let written: HashSet<_> = writes().map(|access| access.name.as_str()).collect();
    // In a directory that it does not make itself, a file may write one name and await another.
    let is_own = |name: &Name| {
        let is_a_namesake = !name.is_nested() || family.varies();
        is_writer
            && (is_a_namesake
                || name
                    .ancestors_and_self()
                    .any(|above| written.contains(above)))
    };
    // Adding to a file, or editing it, is no way to get a copy of one's own.
    let only_changes = !written.is_empty()
        && writes().all(|access| matches!(access.effect, Effect::Append | Effect::Edit));
    only_changes
        || accesses
            .iter()
            .any(|access| access.effect.reads() && !is_own(&access.name))
}
