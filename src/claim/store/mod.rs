//! Where claims are kept. Both databases take the same SQL; they differ in how a transaction shuts
//! out the others, and in whose clock counts.

mod location;
#[cfg(feature = "postgres")]
mod postgres;
pub mod sandbox;
mod sqlite;

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::identity::Identity;
use super::patience::Patience;
use crate::platform::clock::Moment;
pub use location::Location;

/// How long a database waits for a lock, before the caller's patience is looked at again.
const LOCK_WAIT: Duration = Duration::from_millis(300);

/// Each leads to its format from the one before.
const MIGRATIONS: [&str; 2] = [include_str!("format-1.sql"), include_str!("format-2.sql")];
const FORMAT: usize = MIGRATIONS.len();

/// Since 1970.
pub type Millis = i64;

#[derive(Clone)]
pub enum Value {
    Null,
    Integer(i64),
    Text(String),
}

pub struct Row(Vec<Value>);

trait Database: Send {
    /// Starts a transaction that no other overlaps.
    fn begin(&mut self, patience: Patience) -> Result<()>;
    fn now(&mut self) -> Result<Millis>;
    fn query(&mut self, sql: &str, values: &[Value]) -> Result<Vec<Row>>;
    fn commit(&mut self) -> Result<()>;
    /// Whether the error says that another client had a lock for all of [`LOCK_WAIT`].
    fn was_locked(&self, error: &anyhow::Error) -> bool;
}

/// The store stayed locked for longer than the caller would wait.
#[derive(Debug)]
pub struct Busy;

pub struct Store {
    location: Location,
    connection: Option<Box<dyn Database>>,
    pub patience: Patience,
}

pub struct Transaction<'s> {
    database: &'s mut dyn Database,
    project: &'s str,
    pub now: Millis,
    /// By this process's clock, and no later than `now`.
    pub began: Moment,
}

impl Store {
    pub fn at(location: Location, patience: Patience) -> Self {
        Self {
            location,
            connection: None,
            patience,
        }
    }

    /// The next transaction connects anew.
    pub fn disconnect(&mut self) {
        self.connection = None;
    }

    /// `work` is done again if the store is busy at any point, so that it sees the time of its commit.
    pub fn transact<T>(&mut self, work: impl FnMut(&mut Transaction) -> Result<T>) -> Result<T> {
        let _notice = self.patience.notice(format!(
            "waiting for {}, which is busy or slow",
            self.location
        ));
        let outcome = self.retry_while_locked(work);
        if outcome.is_err() {
            // This also ends the transaction.
            self.disconnect();
        }
        outcome.map_err(|error| {
            let location = &self.location;
            let context = match location {
                Location::File(path) if sqlite::is_read_only(&error) => sandbox::explain(path),
                Location::File(_) if !error.is::<Busy>() => format!(
                    "cannot use {location} (PROMPTLINT_STORE or `claims.store` can name another, if every agent gets the same)"
                ),
                _ => format!("cannot use {location}"),
            };
            error.context(context)
        })
    }

    fn retry_while_locked<T>(
        &mut self,
        mut work: impl FnMut(&mut Transaction) -> Result<T>,
    ) -> Result<T> {
        let database = match &mut self.connection {
            Some(database) => database,
            absent => absent.insert(connect(&self.location, self.patience)?),
        };
        let mut attempt = |database: &mut dyn Database| {
            database.begin(self.patience)?;
            let (began, now) = (Moment::now(), database.now()?);
            let result = work(&mut Transaction {
                database,
                project: self.location.project(),
                now,
                began,
            })?;
            database.commit()?;
            Ok(result)
        };
        loop {
            match attempt(database.as_mut()) {
                Err(error) if database.was_locked(&error) => {}
                outcome => return outcome,
            }
            ensure!(!self.patience.left_for_the_store().is_zero(), Busy);
            // SQLite objects if it was the start of the transaction that failed.
            let _ = database.query("ROLLBACK", &[]);
        }
    }
}

fn connect(
    location: &Location,
    #[cfg_attr(not(feature = "postgres"), expect(unused))] patience: Patience,
) -> Result<Box<dyn Database>> {
    Ok(match location {
        Location::File(path) => Box::new(sqlite::open(path)?),
        #[cfg(feature = "postgres")]
        Location::Postgres { url, project } => Box::new(postgres::open(url, project, patience)?),
    })
}

impl fmt::Display for Busy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("it is busy, and another process had it locked until `--wait` ran out")
    }
}

impl Transaction<'_> {
    /// `$1` is the project, and `values` start at `$2`.
    pub fn run(&mut self, sql: &str, values: &[Value]) -> Result<Vec<Row>> {
        self.database
            .query(sql, &[&[Value::from(self.project)], values].concat())
    }
}

/// The statements that bring a store of the format that was `found` up to date, if it needs any.
fn migration(found: i64) -> Result<Option<String>> {
    let found = usize::try_from(found).context("it is damaged: its format is negative")?;
    ensure!(
        found <= FORMAT,
        "it has format {found}, from a newer promptlint; this one reads format {FORMAT}"
    );
    Ok((found < FORMAT).then(|| MIGRATIONS[found..].concat()))
}

impl Row {
    pub fn optional_text(&self, column: usize) -> Result<Option<String>> {
        match &self.0[column] {
            Value::Null => Ok(None),
            Value::Text(text) => Ok(Some(text.clone())),
            Value::Integer(_) => bail!("it is damaged: a row has a number for text"),
        }
    }

    pub fn text(&self, column: usize) -> Result<String> {
        self.optional_text(column)?
            .context("it is damaged: a row lacks its text")
    }

    pub fn optional_integer(&self, column: usize) -> Result<Option<i64>> {
        match self.0[column] {
            Value::Null => Ok(None),
            Value::Integer(integer) => Ok(Some(integer)),
            Value::Text(_) => bail!("it is damaged: a row has text for a number"),
        }
    }

    pub fn integer(&self, column: usize) -> Result<i64> {
        self.optional_integer(column)?
            .context("it is damaged: a row lacks a number")
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Self {
        Self::Integer(integer)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<&String> for Value {
    fn from(text: &String) -> Self {
        Self::Text(text.clone())
    }
}

impl From<&Identity> for Value {
    fn from(identity: &Identity) -> Self {
        Self::Text(identity.to_string())
    }
}
