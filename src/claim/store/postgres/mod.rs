//! The store for agents on several machines. No error here quotes the URL, which may hold a password.

mod connection;
mod tls;
mod url;

use anyhow::{Context, Result};
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{ToSql, Type};

use super::{Database, FORMAT, LOCK_WAIT, Millis, Row, Value, migration};
use crate::claim::patience::Patience;
use connection::{Connection, has_code};

pub struct Postgres {
    connection: Connection,
    project: String,
    has_tables: bool,
}

pub fn open(url: &str, project: &str, patience: Patience) -> Result<Postgres> {
    Ok(Postgres {
        connection: Connection::open(url, patience)?,
        project: project.to_owned(),
        has_tables: false,
    })
}

impl Postgres {
    fn execute(&self, sql: &str) -> Result<()> {
        self.connection
            .ask(async |client| client.batch_execute(sql).await)
    }

    /// A stricter default would take its snapshot before the lock, and read stale rows. A client that
    /// stalls while it holds the lock is cut off, so that the others can go on.
    fn begin_under(&mut self, lock: &str) -> Result<()> {
        self.execute(&format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = {}; SET LOCAL statement_timeout = 0; \
             SET LOCAL idle_in_transaction_session_timeout = '30s'",
            LOCK_WAIT.as_millis()
        ))?;
        self.query(
            "SELECT 1::BIGINT FROM pg_advisory_xact_lock(hashtextextended($1, 0))",
            &[lock.into()],
        )?;
        Ok(())
    }

    fn prepare_tables(&mut self) -> Result<()> {
        self.begin_under("promptlint schema")?;
        let tables = "SELECT count(*) FROM pg_tables \
            WHERE tablename = 'promptlint_format' AND schemaname = ANY (current_schemas(false))";
        if self.integer(tables)? == 0 {
            self.execute(
                "CREATE TABLE promptlint_format (version BIGINT NOT NULL); \
                 INSERT INTO promptlint_format VALUES (0);",
            )?;
        }
        let format = self.integer("SELECT max(version) FROM promptlint_format")?;
        if let Some(statements) = migration(format)? {
            // An older promptlint that is connected already never looks at the format again. Without
            // the default, it can add no claim.
            self.execute(&format!(
                "{statements} ALTER TABLE promptlint_claims ALTER COLUMN is_tree DROP DEFAULT; \
                 UPDATE promptlint_format SET version = {FORMAT};"
            ))?;
        }
        self.execute("COMMIT")
    }

    fn integer(&mut self, sql: &str) -> Result<i64> {
        self.query(sql, &[])?[0].integer(0)
    }
}

impl Database for Postgres {
    fn begin(&mut self, patience: Patience) -> Result<()> {
        self.connection.patience = patience;
        if !self.has_tables {
            self.prepare_tables()?;
            self.has_tables = true;
        }
        self.begin_under(&format!("promptlint project {}", self.project))
    }

    fn now(&mut self) -> Result<Millis> {
        self.integer("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::BIGINT")
    }

    /// To stop waiting for this would not undo it.
    fn commit(&mut self) -> Result<()> {
        self.connection.patience = self.connection.patience.without_limit();
        self.execute("COMMIT")
            .context("the change may or may not have been made")
    }

    fn was_locked(&self, error: &anyhow::Error) -> bool {
        has_code(error, &SqlState::LOCK_NOT_AVAILABLE)
    }

    fn query(&mut self, sql: &str, values: &[Value]) -> Result<Vec<Row>> {
        let typed = values.iter().map(|value| -> (&(dyn ToSql + Sync), Type) {
            match value {
                Value::Null => (&None::<i64>, Type::INT8),
                Value::Integer(integer) => (integer, Type::INT8),
                Value::Text(text) => (text, Type::TEXT),
            }
        });
        let convert = |row: &tokio_postgres::Row| {
            let value = |column: usize| match *row.columns()[column].type_() {
                Type::TEXT => row
                    .try_get::<_, Option<String>>(column)
                    .map(|text| text.map_or(Value::Null, Value::Text)),
                _ => row
                    .try_get::<_, Option<i64>>(column)
                    .map(|integer| integer.map_or(Value::Null, Value::Integer)),
            };
            Ok(Row((0..row.len()).map(value).collect::<Result<_, _>>()?))
        };
        let typed: Vec<_> = typed.collect();
        self.connection
            .ask(async |client| client.query_typed(sql, &typed).await)?
            .iter()
            .map(convert)
            .collect()
    }
}
