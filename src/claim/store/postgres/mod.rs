//! The store for agents on several machines. No error here quotes the URL, which may hold a password.

use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use native_tls::{Certificate, TlsConnector};
use postgres::config::SslMode;
use postgres::types::{ToSql, Type};
use postgres::{Client, Config, NoTls};
use postgres_native_tls::MakeTlsConnector;

use super::{Database, FORMAT, Millis, Row, SCHEMA, Value, check_format};

/// A stricter default would take its snapshot before the lock, and read stale rows. A client that
/// stalls while it holds the lock is cut off, so that the others can go on.
const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0; \
    SET LOCAL idle_in_transaction_session_timeout = '30s'";

pub struct Postgres {
    client: Client,
    project: String,
}

pub fn open(url: &str, project: &str) -> Result<Postgres> {
    let mut client = connect(url)?;
    client.batch_execute(BEGIN)?;
    client.batch_execute("SELECT pg_advisory_xact_lock(hashtextextended('promptlint schema', 0))")?;
    let is_new = "SELECT count(*) = 0 FROM pg_tables WHERE tablename = 'promptlint_format' AND schemaname = ANY (current_schemas(false))";
    if client.query_one(is_new, &[])?.try_get(0)? {
        client.batch_execute(&format!(
            "{SCHEMA} CREATE TABLE promptlint_format (version BIGINT NOT NULL); INSERT INTO promptlint_format VALUES ({FORMAT});"
        ))?;
    }
    check_format(client.query_one("SELECT version FROM promptlint_format", &[])?.try_get(0)?)?;
    client.batch_execute("COMMIT")?;
    Ok(Postgres { client, project: project.to_owned() })
}

/// The driver knows neither `verify-ca`, `verify-full` nor `sslrootcert`, so TLS is set up here, as
/// libpq would.
fn connect(url: &str) -> Result<Client> {
    let after_password = url.rfind('@').unwrap_or(0);
    let (address, query) =
        url.split_at(url[after_password..].find('?').map_or(url.len(), |at| after_password + at));
    let (tls_options, others): (Vec<_>, Vec<_>) =
        (query.split(['?', '&']).filter(|option| !option.is_empty()))
            .partition(|option| option.starts_with("sslmode=") || option.starts_with("sslrootcert="));
    let option = |name: &str, variable| {
        let value = tls_options.iter().rev().find_map(|option| option.strip_prefix(name));
        value
            .map(|value| percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned())
            .or(env::var(variable).ok())
    };
    let (mode, root) = (option("sslmode=", "PGSSLMODE"), option("sslrootcert=", "PGSSLROOTCERT"));

    let mut config: Config =
        format!("{address}?{}", others.join("&")).parse().ok().context("the URL is not valid")?;
    let (ssl_mode, checks_issuer, checks_name) = match mode.as_deref().unwrap_or("prefer") {
        "disable" => (SslMode::Disable, false, false),
        "allow" | "prefer" => (SslMode::Prefer, false, false),
        "require" => (SslMode::Require, root.is_some(), false),
        "verify-ca" => (SslMode::Require, true, false),
        "verify-full" => (SslMode::Require, true, true),
        other => bail!("there is no sslmode `{other}`"),
    };
    config.ssl_mode(ssl_mode);
    if config.get_connect_timeout().is_none() {
        config.connect_timeout(Duration::from_secs(10));
    }
    if let (None, Ok(password)) = (config.get_password(), env::var("PGPASSWORD")) {
        config.password(password);
    }

    // Setting up TLS reads every certificate of the system, which takes longer than the claim.
    if ssl_mode == SslMode::Disable {
        return Ok(config.connect(NoTls)?);
    }
    let mut tls = TlsConnector::builder();
    tls.danger_accept_invalid_certs(!checks_issuer).danger_accept_invalid_hostnames(!checks_name);
    if let Some(path) = root.filter(|path| path != "system") {
        let pem = fs::read(&path).with_context(|| format!("cannot read the sslrootcert {path}"))?;
        tls.disable_built_in_roots(true);
        for certificate in Certificate::stack_from_pem(&pem)? {
            tls.add_root_certificate(certificate);
        }
    }
    Ok(config.connect(MakeTlsConnector::new(tls.build()?))?)
}

impl Database for Postgres {
    fn begin(&mut self) -> Result<Millis> {
        self.client.batch_execute(BEGIN)?;
        self.query(
            "SELECT 1::BIGINT FROM pg_advisory_xact_lock(hashtextextended('promptlint project ' || $1, 0))",
            &[(&self.project).into()],
        )?;
        self.query("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::BIGINT", &[])?[0].integer(0)
    }

    fn query(&mut self, sql: &str, values: &[Value]) -> Result<Vec<Row>> {
        let typed = values.iter().map(|value| -> (&(dyn ToSql + Sync), Type) {
            match value {
                Value::Null => (&None::<i64>, Type::INT8),
                Value::Integer(integer) => (integer, Type::INT8),
                Value::Text(text) => (text, Type::TEXT),
            }
        });
        let convert = |row: &postgres::Row| {
            let value = |column: usize| match *row.columns()[column].type_() {
                Type::TEXT => row.try_get(column).map(Value::Text),
                _ => row
                    .try_get::<_, Option<i64>>(column)
                    .map(|integer| integer.map_or(Value::Null, Value::Integer)),
            };
            Ok(Row((0..row.len()).map(value).collect::<Result<_, _>>()?))
        };
        self.client.query_typed(sql, &typed.collect::<Vec<_>>())?.iter().map(convert).collect()
    }
}
