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
use crate::lint::extract::Access;
use crate::text::words;

/// Of those that are repaired together, as each finding carries the edits of all.
pub const MAX_PATHS: usize = 30;

/// A block with more is a catalogue, whose reader takes one part and no line from its top.
const MAX_PARTS: usize = 3;

type Repairer = fn(&Scene, &Naming) -> Result<Change, Risk>;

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
    pub fn plan(&self, groups: &[&Group<'p>], repair: Repairer) -> Result<Change, Risk> {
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
            let risk = self.prover.check(&scene).err().or(doubt);
            let changes = self.changes(&scene, &lives, risk.is_some(), repair)?;
            all.risk = all.risk.or(risk);
            for change in changes {
                let has_a_variable = change.programs.contains(&"mktemp");
                require(
                    !(has_a_variable && self.grants.cover_as_it_is(scene.block.code)),
                    Risk::NeedsApproval,
                )?;
                all.risk = all.risk.or(change.risk);
                all.prints_its_place |= change.prints_its_place;
                all.makes_a_directory |= change.makes_a_directory;
                all.edits.extend(change.edits);
                all.programs.extend(change.programs);
            }
        }
        require(
            !all.programs.contains(&"mktemp") || !self.gemini.reads(self.page.number),
            Risk::Gemini,
        )?;
        all.programs.sort_unstable();
        all.programs.dedup();
        Ok(all)
    }

    /// One for each commented part of the block, as only that can be safe. Else their directories become one.
    fn changes(
        &self,
        scene: &Scene<'_, 'p>,
        lives: &[Range<usize>],
        is_unsafe: bool,
        repair: Repairer,
    ) -> Result<Vec<Change>, Risk> {
        let parts: Vec<_> = call::parts(&scene.block, lives)
            .iter()
            .filter_map(|part| scene.part(part))
            .collect();
        let is_whole = parts.iter().flat_map(Scene::mentions).count() == scene.mentions().count();
        require(is_whole && parts.len() <= MAX_PARTS, Risk::SeveralCalls)?;
        let naming = self.naming.get_or_init(|| Naming::of(self.page.source));
        let changes = parts.iter().map(|part| repair(part, naming));
        let changes: Vec<_> = changes.collect::<Result<_, _>>()?;
        let directories = changes.iter().filter(|change| change.makes_a_directory);
        let top = parts[0].start;
        if is_unsafe && directories.count() > 1 && self.may_share_a_line(scene, top) {
            return Ok(vec![local::directory::change(scene, naming, Some(top))?]);
        }
        Ok(changes)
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
        match self.calls(scene, lives) {
            Calls::One => Ok(None),
            Calls::Doubtful => Ok(Some(Risk::SeveralCalls)),
            Calls::Several => Err(Risk::SeveralCalls),
        }
    }

    /// A new line at `top` would belong to no part above it, and run in one call with all below.
    fn may_share_a_line(&self, scene: &Scene, top: usize) -> bool {
        let (code, above) = (
            scene.block.code,
            scene.block.code[..top].lines().next_back(),
        );
        let below = top..code.len();
        above.is_none_or(|line| line.trim().is_empty())
            && self.calls(scene, &[below]) != Calls::Several
    }

    fn calls(&self, scene: &Scene, lives: &[Range<usize>]) -> Calls {
        let source = self.page.source;
        let splits_calls = self
            .splits_calls
            .get_or_init(|| call::file_splits_calls(source));
        call::count(&scene.block, lives, source, *splits_calls)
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
        let Access { name, span, .. } = group.accesses[0];
        let mut places = places.get(name.file_name()).into_iter().flatten();
        match places.rfind(|at| !is_inside(at)) {
            None => Named::Nowhere,
            Some(&at) if at < span.start => Named::OnlyAbove,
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
