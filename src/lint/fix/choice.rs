//! Chooses the repair for each thing in a file: one within its blocks if that holds, else a placeholder, else none.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::grants::Grants;
use super::group::{Group, Page};
use super::in_blocks::{MAX_PATHS, Planner};
use super::local::{self, Change, rename, template};
use super::neighbours::Neighbours;
use super::placeholder::{self, Move, Sharing, variable};
use super::sets::Sets;
use super::{Fix, Risk, Withheld, obstacles, purpose, require};
use crate::catalog::commands::Effect;
use crate::config::FixStyle;
use crate::lint::extract::Access;
use crate::lint::index::Index;
use crate::lint::layout::Audience;
use crate::lint::name::{Family, Key, Name};
use crate::text::Span;

/// The repair of a variable, a template or a path outside the temp directory searches the whole file, so
/// a file gets only this many in a run.
pub const MAX_SEARCHES: usize = 100;

/// With more, the reader has an easier time with one directory for the whole file.
const MAX_PRINTED_DIRECTORIES: usize = 3;

#[derive(Clone)]
pub enum Choice {
    Withheld(Withheld),
    Ready(Fix),
    Placeholder {
        planned: Move,
        risk: Risk,
        hand_off: Option<usize>,
    },
}

impl Choice {
    /// Within its blocks.
    fn unsafe_fix(&self) -> Option<(&Fix, &Risk)> {
        let Self::Ready(fix) = self else { return None };
        Some((fix, fix.risk.as_ref()?))
    }

    fn planned(&self) -> Option<&Move> {
        let Self::Placeholder { planned, .. } = self else {
            return None;
        };
        Some(planned)
    }
}

pub struct Chooser<'a, 'p> {
    pub page: &'a Page<'p>,
    pub neighbours: &'a Neighbours<'a>,
    pub index: &'a Index<'a>,
    pub grants: &'a Grants,
    pub planner: Planner<'a, 'p>,
    /// What the repairs of lost variables replace.
    pub rewritten: BTreeSet<Span>,
    pub searches: usize,
}

impl<'p> Chooser<'_, 'p> {
    /// `spans` are the places where one `mktemp` template stands.
    pub fn for_template(&mut self, spans: &[Span]) -> Result<Choice, Withheld> {
        self.search(spans.len())?;
        let plan = |&span| {
            self.check_free(span)
                .and_then(|()| template::plan(self.page, span))
        };
        let (edits, risks): (Vec<_>, Vec<_>) = spans.iter().map(plan).collect::<Result<_, _>>()?;
        self.granted(Change {
            edits: edits.concat(),
            programs: vec!["mv"],
            risk: risks.into_iter().flatten().next(),
            ..Change::default()
        })
    }

    pub fn for_variable(&mut self, lost: &str) -> Result<Choice, Withheld> {
        self.search(1)?;
        let edits = variable::plan(self.page, lost)?;
        edits
            .iter()
            .try_for_each(|edit| self.check_free(edit.span))?;
        self.rewritten.extend(
            edits
                .iter()
                .map(|edit| edit.span)
                .filter(|span| span.start < span.end),
        );
        Ok(Choice::Ready(Fix::new(edits, Some(Risk::CarriedByReader))))
    }

    /// One for each of `groups`. Those that meet in a block are repaired in one way. The `others` have no finding.
    pub fn for_paths(&self, groups: &[&Group<'p>], others: &[Group<'p>]) -> Vec<Choice> {
        let by_itself = |group: &&Group<'p>| {
            self.by_itself(group)
                .unwrap_or_else(|reason| Some(Choice::Withheld(reason)))
        };
        let mut choices: Vec<_> = groups.iter().map(by_itself).collect();
        let stays_by_chance = |(_, choice): &(_, &Option<Choice>)| matches!(choice, Some(Choice::Withheld(reason)) if !reason.is_deliberate());
        let withheld = groups
            .iter()
            .copied()
            .zip(&choices)
            .filter(stays_by_chance)
            .map(|(group, _)| group);
        let unreported = others.iter().filter(|group| {
            !obstacles::check(self.page, group, self.neighbours, self.index.project)
                .is_err_and(|reason| reason.is_deliberate())
        });
        let racing = self.still_racing(withheld.chain(unreported));

        let open = (0..groups.len()).filter(|&number| choices[number].is_none());
        let clusters = self.clusters(groups, open);
        let choose = |members: &Vec<usize>| {
            let cluster: Vec<_> = members.iter().map(|&number| groups[number]).collect();
            let left = cluster
                .iter()
                .flat_map(|group| group.code(self.page))
                .find_map(|block| racing.get(&block));
            let chosen = match left {
                Some(name) => {
                    vec![Choice::Withheld(Withheld::RaceStays(name.to_string())); cluster.len()]
                }
                None => self.together(&cluster),
            };
            (cluster, chosen)
        };
        let mut chosen: Vec<_> = clusters.iter().map(choose).collect();
        self.share_a_directory(&mut chosen);
        for (members, (_, chosen)) in clusters.iter().zip(chosen) {
            for (&number, choice) in members.iter().zip(chosen) {
                choices[number] = Some(choice);
            }
        }
        choices.into_iter().flatten().collect()
    }

    /// Blocks that would print a directory use the placeholder instead, if the file has one or they are many.
    /// The groups of a cluster share one change, so the first choice speaks for all.
    fn share_a_directory(&self, clusters: &mut [(Vec<&Group>, Vec<Choice>)]) {
        let moves = || {
            clusters
                .iter()
                .flat_map(|(_, chosen)| chosen)
                .filter_map(Choice::planned)
        };
        let has_a_placeholder = moves().next().is_some();
        // A directory that is entered needs a variable, which would take the place of a plain placeholder.
        let may_be_entered = !has_a_placeholder || moves().any(|planned| planned.is_entered);
        let unsafe_fixes = clusters
            .iter()
            .filter_map(|(_, chosen)| chosen[0].unsafe_fix());
        let printing = unsafe_fixes.filter(|(fix, _)| fix.prints_its_place);
        let are_many =
            printing.map(|(fix, _)| fix.directories).sum::<usize>() > MAX_PRINTED_DIRECTORIES;
        // Unlike the placeholder, a variable needs approval.
        let spares_approval = has_a_placeholder && self.grants.is_narrow();
        let gives_way = |fix: &Fix| {
            fix.prints_its_place && (are_many || has_a_placeholder)
                || fix.directories > 0 && spares_approval
        };
        for (cluster, chosen) in clusters {
            let Some((_, risk)) = chosen[0].unsafe_fix().filter(|(fix, _)| gives_way(fix)) else {
                continue;
            };
            let first = cluster[0].accesses[0].span.start;
            if purpose::may_be_run_many_times(self.page, first) {
                continue;
            }
            let shared = self.across_steps(cluster, risk);
            let fits = |choice: &Choice| {
                choice
                    .planned()
                    .is_some_and(|planned| may_be_entered || !planned.is_entered)
            };
            if shared.iter().all(fits) {
                *chosen = shared;
            }
        }
    }

    /// By block, a shared name that it writes.
    fn still_racing<'g>(
        &self,
        groups: impl Iterator<Item = &'g Group<'p>>,
    ) -> HashMap<usize, &'p Name>
    where
        'p: 'g,
    {
        let racing_blocks = |group: &'g Group<'p>| {
            let is_written = group.accesses.iter().any(|access| access.effect.writes());
            let by_block = group.accesses.chunk_by(|a, b| a.step == b.step);
            by_block.filter(move |accesses| {
                let Access { name, effect, .. } = accesses[0];
                // A path that goes from one command to another is no mere input, whatever is known of the commands.
                let is_an_input = !is_written && accesses.len() == 1 && !effect.may_write();
                name.is_in_temp() && name.key() < Key::Session && !is_an_input
            })
        };
        groups
            .flat_map(racing_blocks)
            .map(|accesses| (accesses[0].step, &accesses[0].name))
            .collect()
    }

    fn together(&self, cluster: &[&Group<'p>]) -> Vec<Choice> {
        match self.planner.plan(cluster, local::change) {
            Ok(change) => {
                vec![self.granted(change).unwrap_or_else(Choice::Withheld); cluster.len()]
            }
            Err(risk) => cluster
                .chunks(MAX_PATHS)
                .flat_map(|some| self.across_steps(some, &risk))
                .collect(),
        }
    }

    /// Each of the groups that can move takes the others with it.
    fn across_steps(&self, groups: &[&Group], risk: &Risk) -> Vec<Choice> {
        let plan = |group: &&Group| {
            let is_a_readme = self.index.files[self.page.number].audience == Audience::Readme;
            require(
                !(is_a_readme && purpose::is_set_up_or_a_backup(group)),
                Withheld::PastedByPeople,
            )?;
            let mut planned = Move::of(self.page, group, Sharing::PerRun)?;
            planned.follows_its_skill = !is_a_readme
                && (self.neighbours).is_written_by_its_skill(self.page.number, &group.families);
            self.check_can_introduce(&planned).map(|()| planned)
        };
        let moves: Vec<_> = groups.iter().map(plan).collect();
        let all = moves.iter().flatten().cloned().reduce(Move::and);
        let choice = |own: Result<Move, Withheld>| {
            own.map_or_else(Choice::Withheld, |own| Choice::Placeholder {
                planned: all.clone().unwrap_or(own),
                risk: risk.clone(),
                hand_off: None,
            })
        };
        moves.into_iter().map(choice).collect()
    }

    /// `None` if the choice depends on the other paths in its blocks.
    fn by_itself(&self, group: &Group<'p>) -> Result<Option<Choice>, Withheld> {
        let page = self.page;
        group
            .mentions
            .iter()
            .try_for_each(|mention| self.check_free(mention.span))?;
        let is_hand_off = group
            .families
            .iter()
            .any(|family| self.neighbours.hand_off(page.number, family).is_some());
        let may_make = |access: &&Access| access.effect.writes() || access.effect == Effect::Use;
        if !is_hand_off || group.accesses.iter().any(may_make) {
            obstacles::check_created(page, group)?;
        }
        obstacles::check(page, group, self.neighbours, self.index.project)?;
        let is_in_temp = group
            .families
            .iter()
            .all(|family| matches!(family, Family::Temp(_)));
        if is_hand_off {
            require(is_in_temp, Withheld::ReadWhereItIs)?;
            let is_made_anew = |family| self.neighbours.is_made_anew(family);
            require(group.families.iter().any(is_made_anew), Withheld::KeptState)?;
            require(
                self.index.style(page.number) == FixStyle::Promptlint,
                Withheld::HandOffNeedsPromptlint,
            )?;
            let planned = Move::of(page, group, Sharing::PerWorktree)?;
            self.check_can_introduce(&planned)?;
            return Ok(Some(Choice::Placeholder {
                planned,
                risk: Risk::HandOff,
                hand_off: None,
            }));
        }
        require(!purpose::is_a_flag(page, group), Withheld::Signal)?;
        if !rename::is_a_draft(page, group) {
            return Ok(None);
        }
        // Beside its target, a draft is no more shared than that is, and a new name would only hide the lost update.
        require(is_in_temp, Withheld::Draft)?;
        let change = self
            .planner
            .plan(&[group], rename::change)
            .or(Err(Withheld::Draft))?;
        self.granted(change).map(Some)
    }

    fn clusters(&self, groups: &[&Group], numbers: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let mut sets = Sets::new();
        let mut first_step = |number: usize| {
            let first = sets.add(groups[number].accesses[0].step);
            for step in groups[number].blocks(self.page) {
                let other = sets.add(step);
                sets.join(first, other);
            }
            (number, first)
        };
        let members: Vec<_> = numbers.map(&mut first_step).collect();
        let mut clusters: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for (number, first) in members {
            clusters.entry(sets.leader(first)).or_default().push(number);
        }
        clusters.into_values().collect()
    }

    fn granted(
        &self,
        Change {
            edits,
            programs,
            risk,
            prints_its_place,
            directories,
        }: Change,
    ) -> Result<Choice, Withheld> {
        let grants = self.grants.extended(&programs)?;
        let risk = (!grants.is_empty()).then_some(Risk::AllowedTools).or(risk);
        Ok(Choice::Ready(Fix {
            prints_its_place,
            directories,
            ..Fix::new([grants, edits].concat(), risk)
        }))
    }

    fn check_can_introduce(&self, planned: &Move) -> Result<(), Withheld> {
        planned.check_room(self.page)?;
        require(
            !(planned.is_entered && self.grants.is_narrow()),
            Risk::NeedsApproval,
        )?;
        let program = placeholder::program(self.index.style(self.page.number));
        self.grants.extended(&[program]).map(drop)
    }

    fn check_free(&self, span: Span) -> Result<(), Withheld> {
        let last_before_end = self
            .rewritten
            .range(
                ..Span {
                    start: span.end,
                    end: 0,
                },
            )
            .next_back();
        require(
            !last_before_end.is_some_and(|other| other.overlaps(span)),
            Withheld::Rewritten,
        )
    }

    fn search(&mut self, times: usize) -> Result<(), Withheld> {
        self.searches += times;
        require(
            self.searches <= MAX_SEARCHES,
            Withheld::TooManySearches(MAX_SEARCHES),
        )
    }
}
