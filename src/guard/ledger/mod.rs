//! Who is at work on this machine, what each holds, and where they have met. It has names, ids, worktrees and
//! times, never commands or contents.

pub mod collisions;
pub mod holdings;
pub mod runs;

use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use std::{fmt, thread};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, Params, Row, TransactionBehavior};

use crate::platform;
use crate::scratch::base::Base;
use crate::text::time;

const FILE_NAME: &str = "guard.sqlite3";
const FORMAT: i64 = 1;
/// Marks the file as the guard's: "plgd".
const APPLICATION_ID: i64 = 0x706c_6764;
/// A transaction takes about this long, so SQLite's own growing pauses would waste most of the wait.
const PAUSE: Duration = Duration::from_millis(1);
const MOST_PAUSES: i32 = 700;

/// Since 1970.
pub type Millis = i64;

pub struct Ledger {
    path: PathBuf,
    connection: Connection,
    idle: Duration,
}

/// No other overlaps it.
pub struct Transaction<'l> {
    inner: rusqlite::Transaction<'l>,
    pub now: Millis,
    /// A run has its own limit too. The shorter counts.
    idle: Millis,
}

impl Ledger {
    pub fn exists() -> Result<bool> {
        Ok(Base::existing()?
            .iter()
            .any(|base| base.path().join(FILE_NAME).exists()))
    }

    pub fn open(idle: Duration) -> Result<Self> {
        let path = Base::for_scratch()?.path().join(FILE_NAME);
        let connect = || {
            let mut connection = platform::privately(|| Connection::open(&path))?;
            connection.busy_handler(Some(|pauses| {
                thread::sleep(PAUSE);
                pauses < MOST_PAUSES
            }))?;
            // After a power cut no run is live, so nothing here is worth waiting for the disk.
            // Small pages are quicker to set up and to write.
            connection.execute_batch("PRAGMA page_size = 1024; PRAGMA synchronous = OFF")?;
            anyhow::Ok(connection)
        };
        let connection = connect().with_context(|| Trouble(path.clone()))?;
        Ok(Self {
            path,
            connection,
            idle,
        })
    }

    pub fn transact<T>(&mut self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let attempt = || {
            let transaction = Transaction {
                inner: self
                    .connection
                    .transaction_with_behavior(TransactionBehavior::Immediate)?,
                now: time::millis(SystemTime::now()),
                idle: millis(self.idle),
            };
            transaction.prepare_tables()?;
            let result = work(&transaction)?;
            transaction.inner.commit()?;
            anyhow::Ok(result)
        };
        attempt().with_context(|| Trouble(self.path.clone()))
    }

    /// Forgets the sessions that have not been heard of since `cutoff`, unless they are live, and the collisions
    /// before it.
    pub fn trim(&mut self, cutoff: SystemTime) -> Result<()> {
        self.transact(|ledger| {
            let cutoff = time::millis(cutoff);
            let live: Vec<_> = ledger
                .live_runs()?
                .into_iter()
                .map(|run| run.id.session)
                .collect();
            let quiet = "SELECT session FROM runs GROUP BY session HAVING max(seen_at) <= ?1";
            let quiet: Vec<String> = ledger.select(quiet, [cutoff], |row| row.get(0))?;
            for session in quiet.iter().filter(|session| !live.contains(session)) {
                ledger.drop_holdings(session)?;
                ledger.execute("DELETE FROM runs WHERE session = ?1", [session])?;
            }
            ledger.execute(
                "DELETE FROM stashes WHERE session = '' AND pushed_at <= ?1",
                [cutoff],
            )?;
            ledger.execute("DELETE FROM collisions WHERE at <= ?1", [cutoff])
        })
    }
}

impl Transaction<'_> {
    fn prepare_tables(&self) -> Result<()> {
        let number = |sql| self.inner.query_row(sql, [], |row| row.get::<_, i64>(0));
        let format = number("PRAGMA user_version")?;
        if format == 0 && number("SELECT count(*) FROM sqlite_schema")? == 0 {
            let marks = format!(
                "PRAGMA user_version = {FORMAT}; PRAGMA application_id = {APPLICATION_ID};"
            );
            return Ok(self
                .inner
                .execute_batch(&[include_str!("format-1.sql"), &marks].concat())?);
        }
        ensure!(
            number("PRAGMA application_id")? == APPLICATION_ID,
            "it is some other program's database"
        );
        ensure!(
            format == FORMAT,
            "it has format {format}, from a newer promptlint; this one reads format {FORMAT}"
        );
        Ok(())
    }

    /// Fails if the file is damaged anywhere, or cannot be written.
    pub fn check(&self) -> Result<()> {
        let verdict: String = self
            .inner
            .query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        ensure!(verdict == "ok", "it is damaged: {verdict}");
        self.execute(&format!("PRAGMA user_version = {FORMAT}"), [])
    }

    fn execute(&self, sql: &str, values: impl Params) -> Result<()> {
        Ok(self.inner.execute(sql, values).map(drop)?)
    }

    fn select<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.inner.prepare(sql)?;
        Ok(statement
            .query_map(values, read)?
            .collect::<Result<_, _>>()?)
    }
}

#[derive(Debug)]
struct Trouble(PathBuf);

impl fmt::Display for Trouble {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "cannot use the guard's ledger {}", self.0.display())
    }
}

fn millis(duration: Duration) -> Millis {
    duration.as_millis().try_into().unwrap_or(Millis::MAX)
}
