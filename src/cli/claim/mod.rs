//! `promptlint claim`.

mod arguments;
mod audit;
mod hold;
mod json;
mod session;
mod view;

use anyhow::{Result, bail};

use super::{print, tell};
use crate::claim::ledger::{Breakage, Claim, LeaseId, State};
use crate::text::{inert, write_json};
pub use arguments::Arguments;
use arguments::{Action, Format, OnRecord, One};
use session::Session;

const HELD: u8 = 3;
const FINISHED: u8 = 4;
const NO_LEASE: u8 = 5;

pub fn run(
    Arguments {
        action,
        global,
        config,
    }: Arguments,
) -> Result<u8> {
    let global = match &action {
        Action::Renew { token, .. } | Action::Done { token } | Action::Release { token } => {
            crate::claim::token::is_global(token)
        }
        _ => global,
    };
    let session = Session::new(config.project()?, global)?;
    let mut ledger = session.ledger(None);
    match action {
        Action::Key(one) => {
            let key = inert(&session.subject(one)?.key);
            print(|out| writeln!(out, "{key}")).map(|()| 0)
        }
        Action::Acquire(request) => hold::acquire(&session, &request),
        Action::Renew { token, ttl } => with_token(&session, &token, |lease| {
            Ok(ledger.renew(lease, ttl)?.is_some())
        }),
        Action::Done { token } => with_token(&session, &token, |lease| ledger.finish(lease)),
        Action::Release { token } => with_token(&session, &token, |lease| ledger.release(lease)),
        Action::Run { acquire, command } => hold::run(&session, &acquire, command),
        Action::Status { subject, format } => status(&session, subject, format),
        Action::List { format } => list(&session, format),
        Action::Reopen(request) => reopen(&session, request),
        Action::Break(request) => break_lease(&session, request),
        Action::Audit { format } => audit::run(session, format),
    }
}

fn with_token(
    session: &Session,
    token: &str,
    was_running: impl FnOnce(&LeaseId) -> Result<bool>,
) -> Result<u8> {
    let lease = LeaseId::of(token);
    Ok(if was_running(&lease)? {
        0
    } else {
        lost_token(session, &lease)
    })
}

fn lost_token(session: &Session, lease: &LeaseId) -> u8 {
    let cause = (session.break_of(lease)).unwrap_or("the token is expired or unknown".to_owned());
    tell(&format!(
        "{cause}; stop the work, and acquire the claim again"
    ));
    NO_LEASE
}

fn status(session: &Session, subject: One, format: Format) -> Result<u8> {
    let subject = session.subject(subject)?;
    let status = session.ledger(None).status(&subject)?;
    print(|out| match format {
        Format::Text => view::status(&subject, &status, out),
        Format::Json => write_json(&json::status(&subject, &status), out),
    })?;
    Ok(0)
}

fn list(session: &Session, format: Format) -> Result<u8> {
    let (claims, waiters) = session.ledger(None).list()?;
    if let Format::Json = format {
        return print(|out| write_json(&json::list(&claims, &waiters), out)).map(|()| 0);
    }
    let mut lines = claims.iter().chain(&waiters).map(view::sentence);
    print(|out| lines.try_for_each(|line| writeln!(out, "{line}")))?;
    if claims.iter().any(|claim| claim.state == State::Held) {
        tell(&view::advice_on_held("PATH"));
    }
    Ok(0)
}

fn reopen(session: &Session, request: OnRecord) -> Result<u8> {
    let (subject, by) = (
        session.subject(request.subject)?,
        session.name(request.holder),
    );
    match session
        .ledger(None)
        .reopen(&subject, &by, &request.reason)?
    {
        None => bail!(
            "{} is not finished, so there is nothing to reopen",
            subject.key
        ),
        Some(claim) if claim.state == State::Finished => Ok(0),
        Some(claim) => Ok(refuse(session, &[claim])),
    }
}

fn break_lease(session: &Session, request: OnRecord) -> Result<u8> {
    let (subject, by) = (
        session.subject(request.subject)?,
        session.name(request.holder),
    );
    let standing = match session
        .ledger(None)
        .break_lease(&subject, &by, &request.reason)?
    {
        Breakage::Broken(claims) => {
            claims.iter().for_each(|claim| tell(&view::broken(claim)));
            return Ok(0);
        }
        Breakage::NotHeld(standing) => standing,
    };
    // To take a whole tree from its holder should not happen by naming one file.
    match standing.iter().find(|claim| claim.state != State::Finished) {
        Some(other) => bail!(
            "{} has no claim of its own; {}. To end that one: {}",
            inert(&subject.key),
            view::sentence(other),
            view::break_command(&session.spelling(&other.identity))
        ),
        None if standing.is_empty() => bail!(
            "{} is not held, so there is nothing to break",
            inert(&subject.key)
        ),
        None => Ok(refuse(session, &standing)),
    }
}

fn refuse(session: &Session, claims: &[Claim]) -> u8 {
    // One lease can hold hundreds of files below a tree.
    const SHOWN: usize = 20;
    for claim in claims.iter().take(SHOWN) {
        tell(&view::refusal(claim, &session.spelling(&claim.identity)));
    }
    if claims.len() > SHOWN {
        let more = claims.len() - SHOWN;
        tell(&format!(
            "{more} more are in the way; see `promptlint claim list`"
        ));
    }
    if claims.iter().any(|claim| claim.state == State::Finished) {
        FINISHED
    } else {
        HELD
    }
}
