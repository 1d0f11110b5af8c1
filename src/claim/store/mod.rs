//! Where claims are kept. Both databases take the same SQL; they differ in how a transaction shuts
//! out the others, and in whose clock counts.

mod location;
#[cfg(feature = "postgres")]
mod postgres;
mod sqlite;

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::patience::Patience;
use crate::platform::clock::Moment;
pub use location::Location;

/// How long a database waits for a lock, before the caller's patience is looked at again.
const LOCK_WAIT: Duration = Duration::from_millis(300);

const SCHEMA: &str = include_str!("schema.sql");
const FORMAT: i64 = 1;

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
        outcome.map_err(|error| match self.location {
            Location::File(_) if !error.is::<Busy>() => error.context(format!(
                "cannot use {} (PROMPTLINT_STORE or `claims.store` can name another, if every agent gets the same)",
                self.location
            )),
            _ => error.context(format!("cannot use {}", self.location)),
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

fn check_format(found: i64) -> Result<()> {
    ensure!(
        found <= FORMAT,
        "it has format {found}, from a newer promptlint; this one reads format {FORMAT}"
    );
    Ok(())
}

impl Row {
    pub fn text(&self, column: usize) -> Result<String> {
        match &self.0[column] {
            Value::Text(text) => Ok(text.clone()),
            _ => bail!("it is damaged: a row lacks its text"),
        }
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
