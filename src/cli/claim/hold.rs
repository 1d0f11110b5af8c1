//! The two ways to hold a claim: by a token, or around a command.

use std::ffi::OsString;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::arguments::Acquire;
use super::session::Session;
use super::{NO_LEASE, lost_token, refuse};
use crate::claim::ledger::{Answer, Holdings, LeaseId, Ledger, Request};
use crate::claim::run::{Ending, Held, Supervisor, enclosure};
use crate::claim::store::Busy;
use crate::claim::token;
use crate::cli::tell;
use crate::platform::{self, clock::Moment};

/// Connecting again would keep the others waiting, but a connection that sat idle for longer may be dead.
const TRUSTED_IDLE_TIME: Duration = Duration::from_secs(30);

struct Hold {
    ledger: Ledger,
    token: String,
    lease: LeaseId,
    since: Instant,
    ends: Moment,
}

pub fn acquire(session: &Session, request: &Acquire) -> Result<u8> {
    let mut hold = match Hold::take(session, request, None)? {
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
    Ok(if hold.ends.has_come() {
        lost_token(session, &hold.lease)
    } else {
        0
    })
}

pub fn run(session: &Session, request: &Acquire, command: Vec<OsString>) -> Result<u8> {
    let supervisor = Supervisor::prepare(request.ttl)?;
    let mut hold = match Hold::take(session, request, Some(&supervisor))? {
        Ok(hold) => hold,
        Err(code) => return Ok(code),
    };
    let held = Held {
        location: session.location.clone(),
        lease: hold.lease.clone(),
        ends: hold.ends,
    };
    let ending = supervisor.run(command, held, tell);
    let lose = |lease: &LeaseId, sequel: &str| {
        let cause = session
            .break_of(lease)
            .unwrap_or("the lease was lost".to_owned());
        tell(&format!("{cause}{sequel}"));
        Ok(NO_LEASE)
    };
    let code = match ending {
        Ok(Ending::Exited(code)) => Ok(code),
        Ok(Ending::Expired) => {
            tell("the lease was lost, so the command was stopped");
            // A renewal may have gone through too late. The store may also be why, so it is not waited for.
            let _ = session.ledger(Some(Duration::ZERO)).release(&hold.lease);
            return Ok(NO_LEASE);
        }
        Ok(Ending::Revoked) => {
            // If this fails, the claim stays until its lease runs out.
            let _ = hold.release();
            return lose(&hold.lease, ", so the command was stopped");
        }
        Err(error) => Err(error),
    };
    match hold.release() {
        Ok(true) => code,
        Ok(false) => lose(&hold.lease, " before the command ended"),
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
    fn take(
        session: &Session,
        asked: &Acquire,
        supervisor: Option<&Supervisor>,
    ) -> Result<Result<Self, u8>> {
        let mut ledger = session.ledger(asked.wait);
        let token = token::new(session.global)?;
        let request = Request {
            subjects: session.subjects(&asked.paths, &asked.tree, &asked.key)?,
            lease: LeaseId::of(&token),
            ttl: supervisor.map_or(asked.ttl, Supervisor::lease),
            holder: session.holder(asked.holder.clone(), asked.note.clone()),
            holdings: Holdings {
                leases: enclosure::leases(),
                name: asked.holder.clone(),
            },
            is_supervised: supervisor.is_some(),
        };
        Ok(match ledger.acquire(&request)? {
            Answer::Granted(ends) => Ok(Self {
                ledger,
                token,
                lease: request.lease,
                since: Instant::now(),
                ends,
            }),
            Answer::Refused(claims) => Err(refuse(session, &claims)),
        })
    }

    fn release(&mut self) -> Result<bool> {
        let store = &mut self.ledger.store;
        store.patience = store.patience.afresh();
        if self.since.elapsed() > TRUSTED_IDLE_TIME {
            store.disconnect();
        }
        match self.ledger.release(&self.lease) {
            // The old connection may be what failed.
            Err(error) if !error.is::<Busy>() => self.ledger.release(&self.lease),
            outcome => outcome,
        }
    }
}
