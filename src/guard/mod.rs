//! The guard: stops a collision between agents as it happens.
//!
//! `event` reads what a host sends, and `plan` works out what the call will touch. `conflict` holds that against
//! the `ledger`, with one file for each kind of shared thing. `words` tells the agent.

mod conflict;
pub mod event;
pub mod fault;
pub mod ledger;
mod plan;
pub mod status;
pub mod words;

use std::path::Path;

use anyhow::Result;

use crate::config::Project;
use crate::config::guard::Mode;
use conflict::{claims, names, stash, switches};
use event::{Event, Moment};
use ledger::collisions::{Collision, Outcome};
use ledger::runs::Run;
use ledger::{Ledger, Transaction};
use plan::Plan;

pub enum Answer {
    Deny(String),
    Note(String),
}

/// One event, with what all parts of the guard need to know of it.
struct Visit<'a> {
    event: &'a Event,
    run: &'a Run,
    project: &'a Project,
    /// The `--config` of the hook.
    config: Option<&'a Path>,
}

pub fn respond(event: &Event, config: Option<&Path>) -> Result<Option<Answer>> {
    let (Some(id), Some(moment)) = (&event.run, event.moment) else {
        return Ok(None);
    };
    let project = Project::open_quickly(event.cwd.clone(), config)?;
    let settings = &project.config.guard;
    if settings.mode == Mode::Off {
        return Ok(None);
    }
    let visit = Visit {
        event,
        run: &Run::calling(id.clone(), &project.root, settings.idle),
        project: &project,
        config,
    };
    let mut ledger = Ledger::open(settings.idle)?;
    match moment {
        Moment::Before => return visit.before(&mut ledger),
        Moment::After => return visit.after(&mut ledger),
        Moment::Start => ledger.transact(|ledger| ledger.greet(visit.run))?,
        Moment::Cleared => ledger.transact(|ledger| ledger.supersede_with(visit.run))?,
        Moment::SubagentEnd => ledger.transact(|ledger| ledger.end_subagent(id))?,
        Moment::SessionEnd => {
            let ties = ledger.transact(|ledger| ledger.end_session(&id.session))?;
            claims::release(&ties, config)?;
        }
    }
    Ok(None)
}

impl Visit<'_> {
    /// All that is slow is done before the transaction, which the other agents wait for.
    fn before(&self, ledger: &mut Ledger) -> Result<Option<Answer>> {
        let plan = Plan::of(self.event, self.project)?;
        let (shared, stashes) = (names::shared(self, &plan), stash::look(self, &plan)?);
        let (claimed, switched) = (
            claims::in_the_way(self, &plan)?,
            switches::flipped(self, &plan),
        );
        let mode = self.project.config.guard.mode;
        ledger.transact(|ledger| {
            ledger.greet(self.run)?;
            let mut found = [
                names::conflicts(self, ledger, &shared)?,
                stash::conflicts(self, ledger, &stashes)?,
                claims::conflicts(self, ledger, &claimed)?,
                switches::conflicts(self, ledger, &switched)?,
            ]
            .concat();
            let is_denied = mode == Mode::Deny && found.iter().any(|it| it.kind.does_harm());
            if is_denied {
                found.retain(|it| it.kind.does_harm());
            } else {
                names::take(self, ledger, &shared)?;
                stash::expect(self, ledger, &stashes)?;
            }
            self.answer(ledger, found, is_denied)
        })
    }

    fn answer(
        &self,
        ledger: &Transaction,
        mut found: Vec<Collision>,
        is_denied: bool,
    ) -> Result<Option<Answer>> {
        found.sort_by(|a, b| (&a.name, a.kind).cmp(&(&b.name, b.kind)));
        found.dedup_by(|a, b| a.name == b.name);
        let outcome = if is_denied {
            Outcome::Stopped
        } else {
            Outcome::Noted
        };
        let is_told = is_denied || !self.event.drops_early_notes;
        for collision in &found {
            ledger.record(self.run, collision, outcome, is_told)?;
        }
        Ok((is_told && !found.is_empty()).then(|| match outcome {
            Outcome::Stopped => Answer::Deny(words::denial(&found, ledger.now)),
            Outcome::Noted => Answer::Note(words::note(&found, ledger.now)),
        }))
    }

    fn after(&self, ledger: &mut Ledger) -> Result<Option<Answer>> {
        let plan = Plan::of(self.event, self.project)?;
        let (shared, stashes) = (names::shared(self, &plan), stash::look(self, &plan)?);
        ledger.transact(|ledger| {
            if ledger.has_ended(&self.run.id.parent())? {
                return Ok(None);
            }
            ledger.greet(self.run)?;
            names::settle(self, ledger, &shared)?;
            let mut untold = stash::popped(self, ledger, &stashes)?;
            for collision in &untold {
                ledger.record(self.run, collision, Outcome::Noted, true)?;
            }
            stash::settle(self, ledger, &stashes)?;
            claims::tie(self, ledger, &plan)?;
            untold.extend(ledger.take_untold(&self.run.id)?);
            Ok((!untold.is_empty()).then(|| Answer::Note(words::note(&untold, ledger.now))))
        })
    }

    /// Whether an `[[allow]]` says that it is shared on purpose.
    fn allows(&self, rules: &[&str], resource: &str) -> bool {
        (rules.iter()).any(|rule| self.project.allows(rule, resource, &self.project.root))
    }
}
