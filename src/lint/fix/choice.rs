//! Chooses the repair for one thing: the safe one if it holds, else the unsafe one, else none.

use std::collections::BTreeSet;

use super::group::{Group, Page};
use super::neighbours::Neighbours;
use super::placeholder::{self, Rewrite, Sharing};
use super::safe::{Move, Planner};
use super::{Edit, Risk, Withheld, obstacles, require, variable};
use crate::config::FixStyle;
use crate::lint::index::Index;
use crate::lint::layout::is_prose;
use crate::lint::name::Family;
use crate::text::Span;

/// The repair of a variable, a template or a path outside the temp directory searches the whole file, so
/// a file gets only this many in a run.
pub const MAX_SEARCHES: usize = 100;

pub enum Subject<'p> {
    Paths(Group<'p>),
    Variable(&'p str),
    /// Each place where one `mktemp` template stands.
    Template(Vec<Span>),
}

pub enum Choice {
    Withheld(Withheld),
    InBlock(Move),
    Template {
        edits: Vec<Edit>,
        risk: Option<Risk>,
    },
    Placeholder {
        rewrites: Vec<Rewrite>,
        risk: Risk,
        sharing: Sharing,
        hand_off: Option<usize>,
    },
}

pub struct Chooser<'a, 'p> {
    pub page: &'a Page<'p>,
    pub neighbours: &'a Neighbours<'a>,
    pub index: &'a Index<'a>,
    pub planner: Planner<'a, 'p>,
    /// What the repairs of lost variables replace.
    pub rewritten: BTreeSet<Span>,
    pub searches: usize,
}

impl Chooser<'_, '_> {
    pub fn choose(&mut self, subject: &Subject) -> Result<Choice, Withheld> {
        require(
            is_prose(self.page.path, self.page.source),
            Withheld::NotProse,
        )?;
        match subject {
            Subject::Paths(group) => self.move_paths(group),
            Subject::Template(spans) => {
                self.search(spans.len())?;
                let plan = |&span| {
                    self.check_free(span)
                        .and_then(|()| self.planner.template(span))
                };
                let (edits, risks): (Vec<_>, Vec<_>) =
                    spans.iter().map(plan).collect::<Result<_, _>>()?;
                Ok(Choice::Template {
                    edits: edits.concat(),
                    risk: risks.into_iter().flatten().next(),
                })
            }
            Subject::Variable(lost) => {
                self.search(1)?;
                let rewrites = variable::rewrites(self.page, lost)?;
                rewrites
                    .iter()
                    .try_for_each(|rewrite| self.check_free(rewrite.span()))?;
                self.rewritten.extend(rewrites.iter().map(Rewrite::span));
                self.with_placeholder(rewrites, Sharing::PerRun, Risk::CarriedByReader)
            }
        }
    }

    fn move_paths(&mut self, group: &Group) -> Result<Choice, Withheld> {
        let page = self.page;
        group
            .mentions
            .iter()
            .try_for_each(|mention| self.check_free(mention.span))?;
        let is_hand_off = group
            .families
            .iter()
            .any(|family| self.neighbours.hand_off(family).is_some());
        if !is_hand_off
            || group
                .accesses
                .iter()
                .any(|access| access.effect.may_write())
        {
            obstacles::check_created(page, group)?;
        }
        obstacles::check(page, group, self.neighbours, self.index.project)?;
        if is_hand_off {
            let is_in_temp = |family| matches!(family, &Family::Temp(_));
            require(
                group.families.iter().all(is_in_temp),
                Withheld::ReadWhereItIs,
            )?;
            require(
                self.index.style(page.number) == FixStyle::Promptlint,
                Withheld::HandOffNeedsPromptlint,
            )?;
            return self.with_placeholder(
                placeholder::rewrites(page, group),
                Sharing::PerWorktree,
                Risk::HandOff,
            );
        }
        self.planner
            .plan(group)
            .map(Choice::InBlock)
            .or_else(|risk| self.unsafe_move(group, risk))
    }

    pub fn unsafe_move(&self, group: &Group, risk: Risk) -> Result<Choice, Withheld> {
        self.with_placeholder(
            placeholder::rewrites(self.page, group),
            Sharing::PerRun,
            risk,
        )
    }

    fn with_placeholder(
        &self,
        rewrites: Vec<Rewrite>,
        sharing: Sharing,
        risk: Risk,
    ) -> Result<Choice, Withheld> {
        placeholder::check_room(self.page, &rewrites)?;
        Ok(Choice::Placeholder {
            rewrites,
            risk,
            sharing,
            hand_off: None,
        })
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
