//! What a run can have: shared names, entries of a stash, and claims.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::Result;
use rusqlite::{Row, params};

use super::runs::RunId;
use super::{Millis, Transaction};
use crate::claim::ledger::LeaseId;

/// For a call to make its file. The user may be asked first, and may refuse.
const GRACE: Millis = 10_000;

pub struct Held {
    pub path: PathBuf,
    pub owner: RunId,
    pub since: Millis,
}

pub struct Push {
    /// The git directory that its worktrees share.
    pub repository: String,
    /// The commit. `None` while the call is under way.
    pub entry: Option<String>,
    pub branch: String,
    /// The commits that were in the stash before the call.
    pub earlier: String,
    pub owner: RunId,
    pub since: Millis,
}

pub struct Tie {
    pub lease: LeaseId,
    /// Its file. For a server, whose address may hold a password, a worktree that uses it.
    pub store: PathBuf,
    pub owner: RunId,
}

impl Transaction<'_> {
    /// Those at the path and below it, whoever has them.
    pub fn names_from(&self, top: &Path) -> Result<Vec<Held>> {
        let top = top.to_string_lossy();
        let top = top.trim_end_matches(MAIN_SEPARATOR);
        let bounds = [MAIN_SEPARATOR, char::from(MAIN_SEPARATOR as u8 + 1)]
            .map(|next| format!("{top}{next}"));
        let below = "SELECT * FROM names WHERE path = ?1 OR path > ?2 AND path < ?3";
        self.select(below, [top, &bounds[0], &bounds[1]], Held::read)
    }

    pub fn name(&self, path: &Path) -> Result<Option<Held>> {
        let sql = "SELECT * FROM names WHERE path = ?1";
        Ok(self
            .select(sql, [path.to_string_lossy()], Held::read)?
            .pop())
    }

    pub fn names_of(&self, session: &str) -> Result<Vec<Held>> {
        self.select(
            "SELECT * FROM names WHERE session = ?1 ORDER BY path",
            [session],
            Held::read,
        )
    }

    /// Whether there is a file to protect, or may be in a moment.
    pub fn is_in_use(&self, name: &Held) -> bool {
        self.now - name.since < GRACE || name.path.symlink_metadata().is_ok()
    }

    pub fn take_name(&self, path: &Path, owner: &RunId) -> Result<()> {
        let values = params![path.to_string_lossy(), owner.session, owner.agent, self.now];
        self.execute("REPLACE INTO names VALUES (?1, ?2, ?3, ?4)", values)
    }

    pub fn free_name(&self, path: &Path) -> Result<()> {
        self.execute(
            "DELETE FROM names WHERE path = ?1",
            [path.to_string_lossy()],
        )
    }

    /// With `None`, those that are under way.
    pub fn pushes(&self, repository: &str, entry: Option<&str>) -> Result<Vec<Push>> {
        let sql = "SELECT * FROM stashes WHERE repository = ?1 AND entry IS ?2";
        self.select(sql, params![repository, entry], Push::read)
    }

    pub fn pushes_of(&self, session: &str) -> Result<Vec<Push>> {
        self.select(
            "SELECT * FROM stashes WHERE session = ?1 ORDER BY pushed_at",
            [session],
            Push::read,
        )
    }

    pub fn add_push(&self, push: &Push) -> Result<()> {
        let Push {
            repository,
            entry,
            branch,
            earlier,
            owner,
            since,
        } = push;
        let values = params![
            repository,
            entry,
            branch,
            earlier,
            owner.session,
            owner.agent,
            since
        ];
        self.execute(
            "INSERT INTO stashes VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)",
            values,
        )
    }

    pub fn drop_push(&self, push: &Push) -> Result<()> {
        self.execute(
            "DELETE FROM stashes WHERE session = ?1 AND agent = ?2 AND repository = ?3 AND entry IS ?4",
            params![push.owner.session, push.owner.agent, push.repository, push.entry],
        )
    }

    pub fn tie(&self, lease: &LeaseId) -> Result<Option<Tie>> {
        let sql = "SELECT * FROM ties WHERE lease = ?1";
        Ok(self.select(sql, [lease.to_string()], Tie::read)?.pop())
    }

    pub fn ties_of(&self, session: &str) -> Result<Vec<Tie>> {
        self.select(
            "SELECT * FROM ties WHERE session = ?1",
            [session],
            Tie::read,
        )
    }

    /// The first to show a token has it.
    pub fn add_tie(
        &self,
        Tie {
            lease,
            store,
            owner,
        }: &Tie,
    ) -> Result<()> {
        let values = params![
            lease.to_string(),
            store.to_string_lossy(),
            owner.session,
            owner.agent
        ];
        self.execute("INSERT OR IGNORE INTO ties VALUES (?1, ?2, ?3, ?4)", values)
    }

    pub(super) fn drop_holdings(&self, session: &str) -> Result<()> {
        let delete = |table| {
            self.execute(
                &format!("DELETE FROM {table} WHERE session = ?1"),
                [session],
            )
        };
        ["names", "stashes", "ties"]
            .into_iter()
            .try_for_each(delete)
    }
}

impl Held {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            path: row.get::<_, String>("path")?.into(),
            owner: RunId::read(row)?,
            since: row.get("taken_at")?,
        })
    }
}

impl Push {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            repository: row.get("repository")?,
            entry: row.get("entry")?,
            branch: row.get("branch")?,
            earlier: row.get("earlier")?,
            owner: RunId::read(row)?,
            since: row.get("pushed_at")?,
        })
    }
}

impl Tie {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            lease: row.get::<_, String>("lease")?.into(),
            store: row.get::<_, String>("store")?.into(),
            owner: RunId::read(row)?,
        })
    }
}
