//! Plans the repair of paths that never leave their shell blocks, and weighs its risk.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::block::call::{self, Calls};
use super::gemini::Gemini;
use super::grants::Grants;
use super::group::{Group, Page};
use super::local::scene::{Named, Scene};
use super::local::{self, Change, Naming};
use super::neighbours::Neighbours;
use super::safe::Prover;
use super::{Risk, require};
use crate::text::words;

/// Of those that are repaired together, as each finding carries the edits of all.
pub const MAX_PATHS: usize = 30;

/// With more, a `mktemp` line in each part of a block is noisier than one placeholder.
const MAX_PARTS: usize = 3;

/// Where in the file each name stands.
type Places<'t> = HashMap<&'t str, Vec<usize>>;

/// Keeps what all the blocks of one file need to know about it. Most files need little of it.
pub struct Planner<'a, 'p> {
    page: &'a Page<'p>,
    gemini: &'a Gemini<'a>,
    grants: &'a Grants,
    prover: Prover<'a>,
    file_names: Vec<&'p str>,
    places_of_files: OnceCell<Places<'p>>,
    places_of_variables: OnceCell<Places<'p>>,
    leaves_its_block: RefCell<HashMap<&'p str, bool>>,
    splits_calls: OnceCell<bool>,
    naming: OnceCell<Naming<'p>>,
}

impl<'a, 'p> Planner<'a, 'p> {
    pub fn new(
        page: &'a Page<'p>,
        groups: &[&Group<'p>],
        neighbours: &'a Neighbours,
        gemini: &'a Gemini,
        grants: &'a Grants,
    ) -> Self {
        let file_names = groups
            .iter()
            .map(|group| group.accesses[0].name.file_name());
        Self {
            page,
            gemini,
            grants,
            prover: Prover::new(neighbours),
            file_names: file_names.filter(|name| name.contains('.')).collect(),
            places_of_files: OnceCell::new(),
            places_of_variables: OnceCell::new(),
            leaves_its_block: RefCell::default(),
            splits_calls: OnceCell::new(),
            naming: OnceCell::new(),
        }
    }

    /// One change for all the blocks of the groups, made by `repair`; or why a variable cannot carry them.
    pub fn plan(
        &self,
        groups: &[&Group<'p>],
        repair: fn(&Scene, &Naming) -> Result<Change, Risk>,
    ) -> Result<Change, Risk> {
        require(groups.len() <= MAX_PATHS, Risk::TooManyPaths(MAX_PATHS))?;
        let mut by_block: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for &group in groups {
            let homes = local::homes(self.page, group)?;
            require(homes.len() <= MAX_PATHS, Risk::NamedElsewhere)?;
            let named = self.named_outside(group, &homes);
            for step in homes {
                by_block.entry(step).or_default().push((group, named));
            }
        }
        let mut all = Change::default();
        for (step, groups) in by_block {
            let scene = Scene::of(self.page, step, &groups)?;
            let lives = scene.lives();
            let doubt = self.check_is_one_call(&scene, &lives)?;
            all.risk = all
                .risk
                .or_else(|| self.prover.check(&scene).err())
                .or(doubt);

            let parts: Vec<_> = call::parts(&scene.block, &lives)
                .iter()
                .filter_map(|part| scene.part(part))
                .collect();
            let is_whole =
                parts.iter().flat_map(Scene::mentions).count() == scene.mentions().count();
            require(is_whole && parts.len() <= MAX_PARTS, Risk::SeveralCalls)?;
            let mut printing_parts = 0;
            for part in parts {
                let change = repair(
                    &part,
                    self.naming.get_or_init(|| Naming::of(self.page.source)),
                )?;
                let has_a_variable = change.programs.contains(&"mktemp");
                require(
                    !(has_a_variable && self.grants.cover_as_it_is(scene.block.code)),
                    Risk::NeedsApproval,
                )?;
                all.risk = all.risk.or(change.risk);
                printing_parts += usize::from(change.prints_its_place);
                all.directories += change.directories;
                all.edits.extend(change.edits);
                all.programs.extend(change.programs);
            }
            // One placeholder is easier to follow than a block that prints several directories.
            require(printing_parts < 2 || all.risk.is_none(), Risk::SeveralCalls)?;
            all.prints_its_place |= printing_parts > 0;
        }
        require(
            !all.programs.contains(&"mktemp") || !self.gemini.reads(self.page.number),
            Risk::Gemini,
        )?;
        all.programs.sort_unstable();
        all.programs.dedup();
        Ok(all)
    }

    /// With any doubt that is left.
    fn check_is_one_call(
        &self,
        scene: &Scene<'_, 'p>,
        lives: &[Range<usize>],
    ) -> Result<Option<Risk>, Risk> {
        if let Some(variable) = scene
            .carriers()
            .find(|variable| self.leaves_its_block(variable))
        {
            return Err(Risk::CarriedOff(variable.to_owned()));
        }
        let source = self.page.source;
        let splits_calls = self
            .splits_calls
            .get_or_init(|| call::file_splits_calls(source));
        match call::count(&scene.block, lives, source, *splits_calls) {
            Calls::One => Ok(None),
            Calls::Doubtful => Ok(Some(Risk::SeveralCalls)),
            Calls::Several => Err(Risk::SeveralCalls),
        }
    }

    fn named_outside(&self, group: &Group, blocks: &[usize]) -> Named {
        let places = self.places_of_files.get_or_init(|| {
            let searcher = AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                .kind(Some(AhoCorasickKind::NoncontiguousNFA)) // The quickest to build.
                .build(&self.file_names)
                .expect("names are short");
            let found = searcher.find_iter(self.page.source);
            places(found.map(|found| (found.start(), self.file_names[found.pattern().as_usize()])))
        });
        let is_inside = |at: &usize| {
            self.page
                .step_at(*at)
                .is_some_and(|(step, _)| blocks.contains(&step))
        };
        let first = group.accesses[0];
        let mut places = places.get(first.name.file_name()).into_iter().flatten();
        match places.rfind(|at| !is_inside(at)) {
            None => Named::Nowhere,
            Some(&at) if at < first.span.start => Named::OnlyAbove,
            Some(_) => Named::Below,
        }
    }

    /// Some step uses it without setting it.
    fn leaves_its_block(&self, variable: &'p str) -> bool {
        *self
            .leaves_its_block
            .borrow_mut()
            .entry(variable)
            .or_insert_with(|| {
                let places = self
                    .places_of_variables
                    .get_or_init(|| places(words::variables(self.page.source)));
                let assignment = format!("{variable}=");
                let is_set_there = |at: &usize| {
                    self.page
                        .step_at(*at)
                        .is_some_and(|(_, step)| step.text.text().contains(&assignment))
                };
                places
                    .get(variable)
                    .is_some_and(|places| !places.iter().all(is_set_there))
            })
    }
}

fn places<'t>(found: impl Iterator<Item = (usize, &'t str)>) -> Places<'t> {
    let mut places = Places::new();
    found.for_each(|(at, name)| places.entry(name).or_default().push(at));
    places
}
