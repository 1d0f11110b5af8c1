//! Where claims are kept. Both databases take the same SQL; they differ in how a transaction shuts
//! out the others, and in whose clock counts.

mod location;
#[cfg(feature = "postgres")]
mod postgres;
mod sqlite;

use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};

pub use location::Location;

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
    /// Starts a transaction that no other overlaps, waiting as long as that takes. Returns the time.
    fn begin(&mut self) -> Result<Millis>;
    fn query(&mut self, sql: &str, values: &[Value]) -> Result<Vec<Row>>;
}

pub struct Store {
    database: Box<dyn Database>,
    project: String,
    /// What to say if it fails.
    failure: String,
}

pub struct Transaction<'s> {
    store: &'s mut Store,
    pub now: Millis,
    /// The same moment, by this process's clock.
    pub began: Instant,
}

impl Store {
    pub fn open(location: &Location) -> Result<Self> {
        match location {
            Location::File(path) => {
                let failure = format!(
                    "cannot use the claim store {} (PROMPTLINT_STORE or `claims.store` can name another, \
                     if every agent gets the same)",
                    path.display()
                );
                let database = Box::new(sqlite::open(path).context(failure.clone())?);
                Ok(Self { database, project: String::new(), failure })
            }
            #[cfg(feature = "postgres")]
            Location::Postgres { url, project } => {
                let failure = "cannot use the PostgreSQL claim store".to_owned();
                let database = Box::new(postgres::open(url, project).context(failure.clone())?);
                Ok(Self { database, project: project.clone(), failure })
            }
        }
    }

    pub fn transact<T>(&mut self, work: impl FnOnce(&mut Transaction) -> Result<T>) -> Result<T> {
        let outcome = self.database.begin().and_then(|now| {
            let result = work(&mut Transaction { store: self, now, began: Instant::now() })?;
            self.database.query("COMMIT", &[])?;
            Ok(result)
        });
        if outcome.is_err() {
            // The first error says more than this one could.
            let _ = self.database.query("ROLLBACK", &[]);
        }
        outcome.with_context(|| self.failure.clone())
    }
}

impl Transaction<'_> {
    /// `$1` is the project, and `values` start at `$2`.
    pub fn run(&mut self, sql: &str, values: &[Value]) -> Result<Vec<Row>> {
        self.store.database.query(sql, &[&[Value::from(&self.store.project)], values].concat())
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
        self.optional_integer(column)?.context("it is damaged: a row lacks a number")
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
