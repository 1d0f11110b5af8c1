//! The rules of claiming, the same for every store. Each operation is one transaction that no other
//! overlaps, so reading a row and then writing it is safe.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::key::Subject;
use super::store::{Millis, Row, Store, Transaction, Value};
use crate::config::claims::Policy;

const COLUMNS: &str = "key, holder, once, acquired_at, expires_at, finished_at";

pub struct Ledger {
    pub store: Store,
    pub freshness: Duration,
}

/// A claim that stands in the way of a new one.
pub struct Claim {
    pub key: String,
    pub holder: String,
    pub state: State,
    /// When it was acquired, or finished.
    pub since: Millis,
    /// When it ends by itself. A claim that is finished for good does not.
    pub until: Option<Millis>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Held,
    Finished,
}

pub struct Reopening {
    pub at: Millis,
    pub by: String,
    pub reason: String,
}

pub struct Lease<'a> {
    pub token: &'a str,
    pub holder: &'a str,
    pub ttl: Duration,
}

impl Ledger {
    /// Takes all the subjects or none, waiting up to `patience` for holders. Returns when the lease
    /// began at the earliest, or else what is in the way.
    pub fn acquire(
        &mut self,
        subjects: &[Subject],
        lease: &Lease,
        patience: Duration,
    ) -> Result<Result<Instant, Vec<Claim>>> {
        let started = Instant::now();
        loop {
            let outcome = self.try_acquire(subjects, lease)?;
            let is_worth_waiting =
                outcome.as_ref().is_err_and(|claims| claims.iter().all(|claim| claim.state == State::Held));
            let left = patience.saturating_sub(started.elapsed());
            if !is_worth_waiting || left.is_zero() {
                return Ok(outcome);
            }
            // At random, so that waiters do not wake together; and less often as the wait grows.
            let pause = (started.elapsed() / 20).clamp(Duration::from_millis(20), Duration::from_millis(200));
            let share = getrandom::u32().context("cannot get random bytes")? % 100;
            thread::sleep((pause / 2 + pause * share / 100).min(left));
        }
    }

    fn try_acquire(&mut self, subjects: &[Subject], lease: &Lease) -> Result<Result<Instant, Vec<Claim>>> {
        let freshness = self.freshness;
        self.store.transact(|transaction| {
            let mut obstacles = Vec::new();
            for subject in subjects {
                obstacles.extend(standing(transaction, subject, freshness)?);
            }
            if !obstacles.is_empty() {
                return Ok(Err(obstacles));
            }
            let (now, ttl) = (transaction.now, millis(lease.ttl));
            for Subject { identity, key, policy } in subjects {
                // All of an expired lease goes, so that no clock change can revive a part of it.
                transaction.run(
                    "DELETE FROM promptlint_claims WHERE project = $1 \
                     AND token = (SELECT token FROM promptlint_claims WHERE project = $1 AND identity = $2)",
                    &[identity.into()],
                )?;
                transaction.run("DELETE FROM promptlint_claims WHERE project = $1 AND identity = $2", &[identity.into()])?;
                let once = Value::Integer((*policy == Policy::Once).into());
                transaction.run(
                    "INSERT INTO promptlint_claims (project, identity, key, holder, once, token, ttl, acquired_at, expires_at) \
                     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
                    &[identity.into(), key.into(), lease.holder.into(), once, digest(lease.token), ttl.into(), now.into(), (now + ttl).into()],
                )?;
            }
            Ok(Ok(transaction.began))
        })
    }

    /// These three return whether the token still held a lease.
    pub fn renew(&mut self, token: &str, ttl: Option<Duration>) -> Result<bool> {
        match ttl {
            Some(ttl) => self.with_lease(
                "UPDATE promptlint_claims SET ttl = $4, expires_at = $3 + $4",
                token,
                &[millis(ttl).into()],
            ),
            None => self.with_lease("UPDATE promptlint_claims SET expires_at = $3 + ttl", token, &[]),
        }
    }

    pub fn finish(&mut self, token: &str) -> Result<bool> {
        self.with_lease("UPDATE promptlint_claims SET finished_at = $3, token = NULL", token, &[])
    }

    pub fn release(&mut self, token: &str) -> Result<bool> {
        self.with_lease("DELETE FROM promptlint_claims", token, &[])
    }

    fn with_lease(&mut self, change: &str, token: &str, more: &[Value]) -> Result<bool> {
        self.store.transact(|transaction| {
            let sql = format!("{change} WHERE project = $1 AND token = $2 AND expires_at > $3 RETURNING key");
            let values = [&[digest(token), transaction.now.into()], more].concat();
            Ok(!transaction.run(&sql, &values)?.is_empty())
        })
    }

    pub fn status(&mut self, subject: &Subject) -> Result<(Option<Claim>, Vec<Reopening>)> {
        let freshness = self.freshness;
        self.store.transact(|transaction| {
            let sql = "SELECT reopened_at, reopened_by, reason FROM promptlint_reopenings \
                WHERE project = $1 AND identity = $2 ORDER BY reopened_at";
            let reopening =
                |row: &Row| Ok(Reopening { at: row.integer(0)?, by: row.text(1)?, reason: row.text(2)? });
            let history = transaction
                .run(sql, &[(&subject.identity).into()])?
                .iter()
                .map(reopening)
                .collect::<Result<_>>()?;
            Ok((standing(transaction, subject, freshness)?, history))
        })
    }

    /// Every claim that is held or finished, by key.
    pub fn list(&mut self) -> Result<Vec<Claim>> {
        let sql = format!("SELECT {COLUMNS} FROM promptlint_claims WHERE project = $1");
        let (rows, now) =
            self.store.transact(|transaction| Ok((transaction.run(&sql, &[])?, transaction.now)))?;
        let claims =
            rows.iter().filter_map(|row| claim(row, Policy::Default, self.freshness, now).transpose());
        let mut claims = claims.collect::<Result<Vec<_>>>()?;
        claims.sort_by(|a, b| a.key.cmp(&b.key));
        Ok(claims)
    }

    /// Frees the subject if it is finished. Returns the claim that stood, of whatever kind.
    pub fn reopen(&mut self, subject: &Subject, by: &str, reason: &str) -> Result<Option<Claim>> {
        let freshness = self.freshness;
        self.store.transact(|transaction| {
            let claim = standing(transaction, subject, freshness)?;
            if claim.as_ref().is_some_and(|claim| claim.state == State::Finished) {
                let identity = Value::from(&subject.identity);
                transaction.run("DELETE FROM promptlint_claims WHERE project = $1 AND identity = $2", std::slice::from_ref(&identity))?;
                transaction.run(
                    "INSERT INTO promptlint_reopenings (project, identity, reopened_at, reopened_by, reason) VALUES ($1, $2, $3, $4, $5)",
                    &[identity, transaction.now.into(), by.into(), reason.into()],
                )?;
            }
            Ok(claim)
        })
    }
}

fn standing(transaction: &mut Transaction, subject: &Subject, freshness: Duration) -> Result<Option<Claim>> {
    let sql = format!("SELECT {COLUMNS} FROM promptlint_claims WHERE project = $1 AND identity = $2");
    let rows = transaction.run(&sql, &[(&subject.identity).into()])?;
    rows.first().map_or(Ok(None), |row| claim(row, subject.policy, freshness, transaction.now))
}

/// The claim in a row, unless its time is over. It is once-ever if its holder's config or the asker's says so.
fn claim(row: &Row, asked_as: Policy, freshness: Duration, now: Millis) -> Result<Option<Claim>> {
    let is_once = row.integer(2)? == 1 || asked_as == Policy::Once;
    let (state, since, until) = match row.optional_integer(5)? {
        Some(finished) => (State::Finished, finished, (!is_once).then(|| finished + millis(freshness))),
        None => (State::Held, row.integer(3)?, Some(row.integer(4)?)),
    };
    let claim = Claim { key: row.text(0)?, holder: row.text(1)?, state, since, until };
    Ok(until.is_none_or(|until| until > now).then_some(claim))
}

/// Only this is stored, so that reading the store gives nobody a token.
fn digest(token: &str) -> Value {
    blake3::hash(token.as_bytes()).to_hex().as_str().into()
}

fn millis(duration: Duration) -> Millis {
    const A_THOUSAND_YEARS: Duration = Duration::from_hours(1000 * 365 * 24);
    duration.min(A_THOUSAND_YEARS).as_millis() as Millis
}
