//! The embedded store. It keeps SQLite's rollback journal: WAL fails on WSL mounts, and races when
//! several processes open a new file.

use std::path::Path;
use std::time::UNIX_EPOCH;
use std::{fs, io};

use anyhow::{Result, ensure};
use rusqlite::types::Value as SqlValue;
use rusqlite::{Connection, ErrorCode, OpenFlags, params_from_iter};

use super::{Database, FORMAT, LOCK_WAIT, Millis, Row, Value, migration};
use crate::claim::patience::Patience;
use crate::platform;

/// Marks the file as promptlint's: "plnt".
const APPLICATION_ID: i64 = 0x706c_6e74;

pub fn open(path: &Path) -> Result<Connection> {
    let connection = platform::privately(|| -> Result<_> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        Ok(Connection::open_with_flags(
            path,
            OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE,
        )?)
    })?;
    connection.busy_timeout(LOCK_WAIT)?;
    Ok(connection)
}

pub fn is_read_only(error: &anyhow::Error) -> bool {
    let code = error
        .downcast_ref()
        .and_then(rusqlite::Error::sqlite_error_code);
    let kind = error.downcast_ref().map(io::Error::kind);
    matches!(
        code,
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied)
    ) || matches!(
        kind,
        Some(io::ErrorKind::ReadOnlyFilesystem | io::ErrorKind::PermissionDenied)
    )
}

impl Database for Connection {
    fn begin(&mut self, _: Patience) -> Result<()> {
        // With FULL, a power cut could bring the journal back, and undo a claim that was acknowledged.
        self.execute_batch("PRAGMA synchronous = EXTRA; BEGIN IMMEDIATE")?;
        let number = |sql| self.query_row(sql, [], |row| row.get::<_, i64>(0));
        let format = number("PRAGMA user_version")?;
        let is_new = format == 0 && number("SELECT count(*) FROM sqlite_schema")? == 0;
        ensure!(
            is_new || number("PRAGMA application_id")? == APPLICATION_ID,
            "it is some other program's database"
        );
        if let Some(statements) = migration(format)? {
            self.execute_batch(&format!(
                "{statements} PRAGMA user_version = {FORMAT}; PRAGMA application_id = {APPLICATION_ID};"
            ))?;
        }
        Ok(())
    }

    fn now(&mut self) -> Result<Millis> {
        Ok(UNIX_EPOCH.elapsed()?.as_millis().try_into()?)
    }

    fn commit(&mut self) -> Result<()> {
        Ok(self.execute_batch("COMMIT")?)
    }

    fn was_locked(&self, error: &anyhow::Error) -> bool {
        error
            .downcast_ref()
            .and_then(rusqlite::Error::sqlite_error_code)
            == Some(ErrorCode::DatabaseBusy)
    }

    fn query(&mut self, sql: &str, values: &[Value]) -> Result<Vec<Row>> {
        let values = values.iter().map(|value| match value {
            Value::Null => SqlValue::Null,
            Value::Integer(integer) => SqlValue::Integer(*integer),
            Value::Text(text) => SqlValue::Text(text.clone()),
        });
        let mut statement = self.prepare(&sql.replace('$', "?"))?;
        let columns = statement.column_count();
        let rows = statement.query_map(params_from_iter(values), |row| {
            let value = |column| match row.get(column)? {
                SqlValue::Integer(integer) => Ok(Value::Integer(integer)),
                SqlValue::Text(text) => Ok(Value::Text(text)),
                _ => Ok(Value::Null),
            };
            (0..columns).map(value).collect::<Result<_, _>>().map(Row)
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}
