//! The two ways to hold a claim: by a token, or around a command.

use std::ffi::OsString;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::arguments::Acquire;
use super::{GLOBAL_MARK, NO_LEASE, Session, lease_code, refuse};
use crate::claim::ledger::{Answer, Lease, Ledger};
use crate::claim::run::{Ending, Held, Supervisor};
use crate::claim::store::Busy;
use crate::cli::tell;
use crate::platform::{self, clock::Moment};

/// Connecting again would keep the others waiting, but a connection that sat idle for longer may be dead.
const TRUSTED_IDLE_TIME: Duration = Duration::from_secs(30);

struct Hold {
    ledger: Ledger,
    token: String,
    since: Instant,
    ends: Moment,
}

pub fn acquire(session: &Session, request: &Acquire) -> Result<u8> {
    let mut hold = match Hold::take(session, request, request.ttl)? {
        Ok(hold) => hold,
        Err(code) => return Ok(code),
    };
    // Here a reader that has gone is an error too: nobody could ever release the claim.
    let line = format!("{}\n", hold.token);
    if let Err(error) =
        platform::standard_output().and_then(|mut out| out.write_all(line.as_bytes()))
    {
        hold.release()
            .context("cannot print the token, nor give the claim back")?;
        return Err(error).context("cannot print the token, so the claim was given back");
    }
    Ok(lease_code(!hold.ends.has_come()))
}

pub fn run(session: &Session, request: &Acquire, command: Vec<OsString>) -> Result<u8> {
    let supervisor = Supervisor::prepare(request.ttl)?;
    let mut hold = match Hold::take(session, request, supervisor.lease())? {
        Ok(hold) => hold,
        Err(code) => return Ok(code),
    };
    let held = Held {
        location: session.location.clone(),
        token: hold.token.clone(),
        ends: hold.ends,
    };
    let code = match supervisor.run(command, held, tell) {
        Ok(Ending::Exited(code)) => Ok(code),
        Ok(Ending::Stopped) => {
            tell("the lease was lost, so the command was stopped");
            // A renewal may have gone through too late. The store may also be why, so it is not waited for.
            let _ = session.ledger(Some(Duration::ZERO)).release(&hold.token);
            return Ok(NO_LEASE);
        }
        Err(error) => Err(error),
    };
    match hold.release() {
        Ok(true) => code,
        Ok(false) => {
            tell("the lease was lost before the command ended");
            Ok(NO_LEASE)
        }
        Err(error) if error.is::<Busy>() => {
            tell(&format!(
                "{error:#}; the claim stays until its lease runs out"
            ));
            code
        }
        Err(error) => Err(error),
    }
}

impl Hold {
    /// The hold, or the exit code of the refusal.
    fn take(session: &Session, request: &Acquire, ttl: Duration) -> Result<Result<Self, u8>> {
        let mut ledger = session.ledger(request.wait);
        let subjects = session.subjects(&request.paths, &request.key)?;
        let random = || getrandom::u64().context("cannot get random bytes");
        let mark = if session.global { GLOBAL_MARK } else { "" };
        let token = format!("{mark}{:016x}{:016x}", random()?, random()?);
        let lease = Lease {
            token: &token,
            holder: &session.holder(request.holder.as_deref()),
            ttl,
        };
        Ok(match ledger.acquire(&subjects, &lease)? {
            Answer::Granted(ends) => Ok(Self {
                ledger,
                token,
                since: Instant::now(),
                ends,
            }),
            Answer::Refused(claims) => Err(refuse(&claims)),
        })
    }

    fn release(&mut self) -> Result<bool> {
        let store = &mut self.ledger.store;
        store.patience = store.patience.afresh();
        if self.since.elapsed() > TRUSTED_IDLE_TIME {
            store.disconnect();
        }
        match self.ledger.release(&self.token) {
            // The old connection may be what failed.
            Err(error) if !error.is::<Busy>() => self.ledger.release(&self.token),
            outcome => outcome,
        }
    }
}
