//! Chooses the repair for one thing: the safe one if it holds, else the unsafe one, else none.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::family::Family;
use super::group::{Group, Page};
use super::neighbours::Neighbours;
use super::placeholder::{self, Rewrite, Sharing};
use super::safe::{Move, Planner, Risk, template};
use super::{Edit, obstacles, variable};
use crate::config::{Config, FixStyle};
use crate::lint::discover::is_prose;
use crate::text::Span;

const HAND_OFF: &str =
    "all files that use it change together, and this separates worktrees but not two agents in one";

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
    Withheld(String),
    InBlock(Move),
    Template { edits: Vec<Edit>, risk: Option<Risk> },
    Placeholder { rewrites: Vec<Rewrite>, risk: String, sharing: Sharing, hand_off: Option<usize> },
}

pub struct Chooser<'a, 'p> {
    pub page: &'a Page<'p>,
    pub neighbours: &'a Neighbours<'a>,
    pub config: &'a Config,
    pub planner: Planner<'a, 'p>,
    /// What the repairs of lost variables replace.
    pub rewritten: BTreeSet<Span>,
    pub searches: usize,
}

impl Chooser<'_, '_> {
    pub fn choose(&mut self, subject: &Subject) -> Result<Choice> {
        ensure!(
            is_prose(&self.page.file.path, &self.page.file.source.text),
            "the file is not known to be prose"
        );
        match subject {
            Subject::Paths(group) => self.move_paths(group),
            Subject::Template(spans) => {
                self.search(spans.len())?;
                let plan = |&span| self.check_free(span).and_then(|()| template::plan(self.page, span));
                let (edits, risks): (Vec<_>, Vec<_>) = spans.iter().map(plan).collect::<Result<_>>()?;
                Ok(Choice::Template { edits: edits.concat(), risk: risks.into_iter().flatten().next() })
            }
            Subject::Variable(lost) => {
                self.search(1)?;
                let rewrites = variable::rewrites(self.page, lost)?;
                rewrites.iter().try_for_each(|rewrite| self.check_free(rewrite.span()))?;
                self.rewritten.extend(rewrites.iter().map(Rewrite::span));
                self.with_placeholder(
                    rewrites,
                    Sharing::PerRun,
                    "the reader has to carry the directory from block to block".into(),
                )
            }
        }
    }

    fn move_paths(&mut self, group: &Group) -> Result<Choice> {
        let page = self.page;
        group.mentions.iter().try_for_each(|mention| self.check_free(mention.span))?;
        let is_hand_off = group.families.iter().any(|family| self.neighbours.hand_off(family).is_some());
        if !is_hand_off || group.accesses.iter().any(|access| access.effect.may_write()) {
            obstacles::check_created(page, group)?;
        }
        obstacles::check(page, group, self.neighbours, self.config)?;
        if is_hand_off {
            ensure!(
                group.families.iter().all(|family| matches!(family, Family::Temp(_))),
                "another file reads it where it is"
            );
            ensure!(
                self.config.fix.style == FixStyle::Promptlint,
                "it is a hand-off between files, which plain `mktemp` cannot carry"
            );
            return self.with_placeholder(
                placeholder::rewrites(page, group),
                Sharing::PerWorktree,
                HAND_OFF.into(),
            );
        }
        self.planner.plan(group).map(Choice::InBlock).or_else(|risk| self.unsafe_move(group, &risk))
    }

    pub fn unsafe_move(&self, group: &Group, risk: &Risk) -> Result<Choice> {
        self.with_placeholder(placeholder::rewrites(self.page, group), Sharing::PerRun, risk.to_string())
    }

    fn with_placeholder(&self, rewrites: Vec<Rewrite>, sharing: Sharing, risk: String) -> Result<Choice> {
        placeholder::check_room(self.page, &rewrites)?;
        Ok(Choice::Placeholder { rewrites, risk, sharing, hand_off: None })
    }

    fn check_free(&self, span: Span) -> Result<()> {
        let last_before_end = self.rewritten.range(..Span { start: span.end, end: 0 }).next_back();
        ensure!(
            !last_before_end.is_some_and(|other| other.overlaps(span)),
            "the fix of a lost variable rewrites it"
        );
        Ok(())
    }

    fn search(&mut self, times: usize) -> Result<()> {
        self.searches += times;
        ensure!(
            self.searches <= MAX_SEARCHES,
            "the file has more than {MAX_SEARCHES} such variables and templates"
        );
        Ok(())
    }
}
