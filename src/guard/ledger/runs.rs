//! Runs: when one is live, and whose rival it is.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use rusqlite::{Row, params};

use super::holdings::Tie;
use super::{Millis, Transaction, millis};
use crate::platform::host::Host;

const COLUMNS: &str =
    "session, agent, worktree, host_pid, host_birth, idle, started_at, seen_at, ended_at";

#[derive(Clone, Default, PartialEq, Eq)]
pub struct RunId {
    pub session: String,
    /// Empty unless it is a subagent.
    pub agent: String,
}

#[derive(Clone, Default)]
pub struct Run {
    pub id: RunId,
    pub worktree: String,
    host: Option<Host>,
    idle: Millis,
    pub started_at: Millis,
    pub seen_at: Millis,
    ended_at: Option<Millis>,
}

impl RunId {
    pub(super) fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            session: row.get("session")?,
            agent: row.get("agent")?,
        })
    }

    pub fn is_a_subagent(&self) -> bool {
        !self.agent.is_empty()
    }

    pub fn parent(&self) -> Self {
        Self {
            session: self.session.clone(),
            agent: String::new(),
        }
    }
}

impl Run {
    /// The one whose event this process has been given.
    pub fn calling(id: RunId, worktree: &Path, idle: Duration) -> Self {
        Self {
            id,
            worktree: worktree.display().to_string(),
            host: Host::of_this_hook(),
            idle: millis(idle),
            ..Self::default()
        }
    }

    fn read(row: &Row) -> rusqlite::Result<Self> {
        let host: Option<(u32, String)> = Option::zip(row.get(3)?, row.get(4)?);
        Ok(Self {
            id: RunId::read(row)?,
            worktree: row.get(2)?,
            host: host.map(|(pid, birth)| Host { pid, birth }),
            idle: row.get(5)?,
            started_at: row.get(6)?,
            seen_at: row.get(7)?,
            ended_at: row.get(8)?,
        })
    }
}

impl Transaction<'_> {
    /// Notes a sign of life. A parent lives as long as a subagent of its own does.
    pub fn greet(&self, run: &Run) -> Result<()> {
        self.note_life(&run.id, run, &run.worktree)?;
        if !run.id.is_a_subagent() {
            return Ok(());
        }
        let known = self.run(&run.id.parent())?.map(|parent| parent.worktree);
        self.note_life(
            &run.id.parent(),
            run,
            known.as_ref().unwrap_or(&run.worktree),
        )
    }

    fn note_life(&self, id: &RunId, Run { host, idle, .. }: &Run, worktree: &str) -> Result<()> {
        let (pid, birth) = host.as_ref().map(|host| (host.pid, &host.birth)).unzip();
        self.execute(
            "INSERT INTO runs VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, NULL) ON CONFLICT DO UPDATE SET \
             worktree = ?3, host_pid = ?4, host_birth = ?5, idle = ?6, seen_at = ?7, ended_at = NULL, \
             started_at = iif(ended_at IS NULL, started_at, ?7)",
            params![id.session, id.agent, worktree, pid, birth, idle, self.now],
        )
    }

    /// The other sessions of its host's process count as idle until they are heard of again.
    pub fn supersede_with(&self, run: &Run) -> Result<()> {
        if let Some(Host { pid, birth }) = &run.host {
            self.execute(
                "UPDATE runs SET idle = 0 WHERE ended_at IS NULL AND seen_at > ?1 AND host_pid = ?2 AND host_birth = ?3",
                params![self.now - self.idle, pid, birth],
            )?;
        }
        self.greet(run)
    }

    pub fn end_subagent(&self, id: &RunId) -> Result<()> {
        let sql = "UPDATE runs SET ended_at = ?3 WHERE session = ?1 AND agent = ?2 AND agent != ''";
        self.execute(sql, params![id.session, id.agent, self.now])
    }

    /// Returns the claims that were tied to it.
    pub fn end_session(&self, session: &str) -> Result<Vec<Tie>> {
        let ties = self.ties_of(session)?;
        self.drop_holdings(session)?;
        let sql = "UPDATE runs SET ended_at = ?2 WHERE session = ?1 AND ended_at IS NULL";
        self.execute(sql, params![session, self.now])?;
        Ok(ties)
    }

    pub fn has_ended(&self, id: &RunId) -> Result<bool> {
        Ok(self.run(id)?.is_some_and(|run| run.ended_at.is_some()))
    }

    /// The latest first.
    pub fn live_runs(&self) -> Result<Vec<Run>> {
        let mut runs = self.open_runs()?;
        runs.retain(|run| self.is_live(run));
        Ok(runs)
    }

    pub fn a_live_stranger_to(&self, id: &RunId) -> Result<Option<Run>> {
        let mut runs = self.open_runs()?.into_iter();
        Ok(runs.find(|run| run.id.session != id.session && self.is_live(run)))
    }

    /// The live run that has what `owner` took: itself, or the parent of a subagent that has ended.
    pub fn heir(&self, owner: &RunId) -> Result<Option<Run>> {
        let run = match self.run(owner)? {
            Some(run) if run.ended_at.is_some() => self.run(&owner.parent())?,
            run => run,
        };
        Ok(run.filter(|run| self.is_live(run)))
    }

    /// `owner`, if what it took is still held against `asker`.
    pub fn rival(&self, owner: &RunId, asker: &RunId) -> Result<Option<Run>> {
        let are_siblings =
            owner.is_a_subagent() && asker.is_a_subagent() && owner.agent != asker.agent;
        let are_strangers = owner.session != asker.session;
        if !(are_siblings || are_strangers) || self.heir(owner)?.is_none() {
            return Ok(None);
        }
        let asker_began = self.run(asker)?.map_or(self.now, |asker| asker.started_at);
        let has_met_the_asker = |owner: &Run| owner.ended_at.is_none_or(|end| asker_began <= end);
        Ok(self
            .run(owner)?
            .filter(|owner| are_strangers || has_met_the_asker(owner)))
    }

    fn is_live(&self, run: &Run) -> bool {
        run.ended_at.is_none()
            && self.now - run.seen_at < run.idle.min(self.idle)
            && !run.host.as_ref().is_some_and(Host::is_gone)
    }

    fn open_runs(&self) -> Result<Vec<Run>> {
        let sql = format!(
            "SELECT {COLUMNS} FROM runs WHERE ended_at IS NULL AND seen_at > ?1 ORDER BY seen_at DESC"
        );
        self.select(&sql, [self.now - self.idle], Run::read)
    }

    fn run(&self, id: &RunId) -> Result<Option<Run>> {
        let sql = format!("SELECT {COLUMNS} FROM runs WHERE session = ?1 AND agent = ?2");
        Ok(self
            .select(&sql, [&id.session, &id.agent], Run::read)?
            .pop())
    }
}
