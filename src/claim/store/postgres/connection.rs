//! A connection on which nothing waits without end. The driver's own timeout covers only the TCP handshake.

use std::time::Duration;

use anyhow::{Context, Result};
use tokio::runtime::{self, Runtime};
use tokio::task::JoinHandle;
use tokio_postgres::config::SslMode;
use tokio_postgres::error::SqlState;
use tokio_postgres::{Client, Config, Error, NoTls};

use super::tls::Tls;
use super::url::Url;
use crate::claim::patience::Patience;
use crate::claim::store::LOCK_WAIT;

/// A server that says nothing for this long is taken for dead.
const SILENCE: Duration = Duration::from_secs(10);
const FAREWELL: Duration = Duration::from_millis(100);

pub struct Connection {
    // Dropped in this order: without its client, the driver says goodbye to the server.
    client: Client,
    driver: Driver,
    pub patience: Patience,
}

struct Driver {
    runtime: Runtime,
    task: Task,
}

type Task = JoinHandle<Result<(), Error>>;

impl Connection {
    pub fn open(url: &str, patience: Patience) -> Result<Self> {
        let url = Url::parse(url)?;
        let runtime = runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        match runtime.block_on(first_to_answer(&url, patience)) {
            Ok((client, task)) => Ok(Self {
                client,
                driver: Driver { runtime, task },
                patience,
            }),
            Err(error) => {
                // A name lookup cannot be cancelled, and must not be waited for.
                runtime.shutdown_background();
                Err(error)
            }
        }
    }

    pub fn ask<T>(&self, request: impl AsyncFnOnce(&Client) -> Result<T, Error>) -> Result<T> {
        self.driver
            .runtime
            .block_on(within(SILENCE, self.patience, async {
                Ok(request(&self.client).await?)
            }))
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // The socket closes with the runtime, whatever comes of this.
        let _ = self
            .runtime
            .block_on(async { tokio::time::timeout(FAREWELL, &mut self.task).await });
    }
}

pub fn has_code(error: &anyhow::Error, code: &SqlState) -> bool {
    error.downcast_ref().and_then(Error::code) == Some(code)
}

async fn within<T>(
    limit: Duration,
    patience: Patience,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    // The server needs the time to say that a lock is taken.
    let limit = limit.min(patience.left_for_the_store().max(2 * LOCK_WAIT));
    tokio::time::timeout(limit, work)
        .await
        .ok()
        .context("timed out: the server does not answer")?
}

async fn first_to_answer(url: &Url, patience: Patience) -> Result<(Client, Task)> {
    let mut failure = None;
    for mut server in url.servers.iter().cloned() {
        let tls = Tls::asked_by(url, &server)?;
        let limit = server.get_connect_timeout().copied().unwrap_or(SILENCE);
        match within(limit, patience, negotiate(&mut server, &tls)).await {
            Err(error) => failure = Some(error),
            connected => return connected,
        }
    }
    Err(failure.expect("a URL names a host"))
}

async fn negotiate(config: &mut Config, tls: &Tls) -> Result<(Client, Task)> {
    let (first, second) = tls.attempts();
    match (connect(config.ssl_mode(first), tls).await, second) {
        (Err(error), Some(second)) if is_worth_another_try(&error) => {
            let other_way = if second == SslMode::Disable {
                "without"
            } else {
                "with"
            };
            connect(config.ssl_mode(second), tls)
                .await
                .context(format!("{error:#}; and {other_way} TLS"))
        }
        (outcome, _) => outcome,
    }
}

/// A wrong password is not sent again in the clear, and a root file that cannot be read is not done without.
fn is_worth_another_try(error: &anyhow::Error) -> bool {
    let failed_in_tls = error.chain().any(|cause| cause.is::<native_tls::Error>());
    error.is::<Error>()
        && (failed_in_tls || has_code(error, &SqlState::INVALID_AUTHORIZATION_SPECIFICATION))
}

async fn connect(config: &Config, tls: &Tls) -> Result<(Client, Task)> {
    // Setting up TLS reads every certificate of the system, which takes longer than the claim.
    if config.get_ssl_mode() == SslMode::Disable {
        let (client, driver) = config.connect(NoTls).await?;
        return Ok((client, tokio::spawn(driver)));
    }
    let (client, driver) = config.connect(tls.connector()?).await?;
    Ok((client, tokio::spawn(driver)))
}
