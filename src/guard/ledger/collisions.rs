//! The record of collisions.

use anyhow::Result;
use rusqlite::types::{FromSqlError, Type};
use rusqlite::{Row, params};

use super::runs::{Run, RunId};
use super::{Millis, Transaction};

#[derive(Clone)]
pub struct Collision {
    pub kind: Kind,
    /// A path, or the program that kills or switches.
    pub name: String,
    /// Empty for a claim that is tied to no run.
    pub rival: RunId,
    pub rival_worktree: String,
    pub since: Millis,
    /// What only this agent is told. It is not kept.
    pub detail: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Claim,
    Overwrite,
    Edit,
    Delete,
    Stash,
    /// A rival's entry of the stash went during the call.
    Popped,
    Read,
    Kill,
    Switch,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Stopped,
    Noted,
}

pub struct Record {
    pub at: Millis,
    pub outcome: Outcome,
    pub run: RunId,
    pub worktree: String,
    pub collision: Collision,
}

impl Collision {
    pub fn with(rival: Run, kind: Kind, name: impl ToString, since: Millis) -> Self {
        Self {
            kind,
            name: name.to_string(),
            rival: rival.id,
            rival_worktree: rival.worktree,
            since,
            detail: String::new(),
        }
    }
}

impl Kind {
    const ALL: [Self; 9] = [
        Self::Claim,
        Self::Overwrite,
        Self::Edit,
        Self::Delete,
        Self::Stash,
        Self::Popped,
        Self::Read,
        Self::Kill,
        Self::Switch,
    ];

    /// The others only may.
    pub fn does_harm(self) -> bool {
        !matches!(self, Self::Read | Self::Kill | Self::Switch)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Claim => "claim",
            Self::Overwrite => "overwrite",
            Self::Edit => "edit",
            Self::Delete => "delete",
            Self::Stash => "stash",
            Self::Popped => "popped",
            Self::Read => "read",
            Self::Kill => "kill",
            Self::Switch => "switch",
        }
    }
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Stopped => "stopped",
            Self::Noted => "noted",
        }
    }
}

impl Transaction<'_> {
    pub fn record(
        &self,
        run: &Run,
        collision: &Collision,
        outcome: Outcome,
        is_told: bool,
    ) -> Result<()> {
        let Collision {
            kind,
            name,
            rival,
            rival_worktree,
            since,
            ..
        } = collision;
        self.execute(
            "INSERT INTO collisions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)",
            params![
                self.now,
                kind.name(),
                outcome.name(),
                is_told,
                name,
                run.id.session,
                run.id.agent,
                run.worktree,
                rival.session,
                rival.agent,
                rival_worktree,
                since
            ],
        )
    }

    pub fn take_untold(&self, run: &RunId) -> Result<Vec<Collision>> {
        let sql = "UPDATE collisions SET is_told = 1 WHERE NOT is_told AND session = ?1 AND agent = ?2 RETURNING *";
        self.select(sql, [&run.session, &run.agent], |row| {
            Ok(Record::read(row)?.collision)
        })
    }

    /// The oldest first.
    pub fn collisions(&self) -> Result<Vec<Record>> {
        self.select("SELECT * FROM collisions ORDER BY rowid", [], Record::read)
    }
}

impl Record {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let (kind, outcome): (String, String) = (row.get("kind")?, row.get("outcome")?);
        let unknown = || {
            rusqlite::Error::FromSqlConversionFailure(
                1,
                Type::Text,
                FromSqlError::InvalidType.into(),
            )
        };
        Ok(Self {
            at: row.get("at")?,
            outcome: if outcome == Outcome::Stopped.name() {
                Outcome::Stopped
            } else {
                Outcome::Noted
            },
            run: RunId::read(row)?,
            worktree: row.get("worktree")?,
            collision: Collision {
                kind: Kind::ALL
                    .into_iter()
                    .find(|it| it.name() == kind)
                    .ok_or_else(unknown)?,
                name: row.get("name")?,
                rival: RunId {
                    session: row.get("rival_session")?,
                    agent: row.get("rival_agent")?,
                },
                rival_worktree: row.get("rival_worktree")?,
                since: row.get("since")?,
                detail: String::new(),
            },
        })
    }
}
