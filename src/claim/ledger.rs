//! The rules of claiming, the same for every store. Each operation is one transaction that no other
//! overlaps, so reading a row and then writing it is safe.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::key::Subject;
use super::store::{Busy, Millis, Row, Store, Transaction, Value};
use crate::config::claims::Policy;
use crate::platform::clock::Moment;

const COLUMNS: &str = "key, holder, once, acquired_at, expires_at, finished_at";

/// How often a lease is granted anew, when commits keep using it up.
const REGRANTS: usize = 5;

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

pub enum Answer {
    /// The lease lasts until then, at least.
    Granted(Moment),
    Refused(Vec<Claim>),
}

/// A lease that has just been committed.
#[derive(Clone, Copy)]
struct Grant {
    began: Moment,
    ttl: Duration,
    /// Added to the lease, for the commit to use up.
    room: Duration,
}

impl Grant {
    fn new(transaction: &Transaction, ttl: Millis) -> Self {
        Self {
            began: transaction.began,
            ttl: Duration::from_millis(ttl.unsigned_abs()),
            room: Duration::ZERO,
        }
    }

    /// The store rounds to milliseconds.
    fn end(self) -> Moment {
        self.began + (self.room + self.ttl).saturating_sub(Duration::from_millis(1))
    }

    fn is_mostly_ahead(self) -> bool {
        self.end().time_left() > self.ttl * 3 / 4
    }
}

impl Ledger {
    /// Takes all the subjects or none, and waits for their holders as long as the store's patience lasts.
    pub fn acquire(&mut self, subjects: &[Subject], lease: &Lease) -> Result<Answer> {
        let (started, patience) = (Instant::now(), self.store.patience);
        let (mut obstacles, mut notice) = (Vec::new(), None);
        loop {
            match self.try_acquire(subjects, lease) {
                Ok(Ok(grant)) => match self.confirm(lease.token, grant) {
                    Ok(Some(end)) => return Ok(Answer::Granted(end)),
                    Ok(None) => continue,
                    // Nobody will get the token. The first error says more than one from the release.
                    Err(error) => {
                        let _ = self.release(lease.token);
                        return Err(error);
                    }
                },
                Ok(Err(claims)) => obstacles = claims,
                Err(error) if error.is::<Busy>() && !obstacles.is_empty() => {}
                Err(error) => return Err(error),
            }
            let left = patience.left_for_a_holder();
            if left.is_zero() || obstacles.iter().any(|claim| claim.state == State::Finished) {
                return Ok(Answer::Refused(obstacles));
            }
            let Claim { key, holder, .. } = &obstacles[0];
            notice.get_or_insert_with(|| {
                patience.notice(format!("waiting for {key}, which is held by {holder}"))
            });
            thread::sleep(pause_after(started.elapsed())?.min(left));
        }
    }

    fn try_acquire(
        &mut self,
        subjects: &[Subject],
        lease: &Lease,
    ) -> Result<Result<Grant, Vec<Claim>>> {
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
            Ok(Ok(Grant::new(transaction, ttl)))
        })
    }

    /// When the lease ends, or `None` if another has taken it. A slow commit can use up the lease that it
    /// grants. While the token is in the store, nobody else has had the claim, so it is granted again.
    fn confirm(&mut self, token: &str, mut grant: Grant) -> Result<Option<Moment>> {
        for _ in 0..REGRANTS {
            if grant.is_mostly_ahead() {
                return Ok(Some(grant.end()));
            }
            let room = grant.room + 2 * grant.began.time_since();
            let (began, rows) = self.store.transact(|transaction| {
                let sql = "UPDATE promptlint_claims SET expires_at = $3 + ttl \
                    WHERE project = $1 AND token = $2 RETURNING key";
                Ok((
                    transaction.began,
                    transaction.run(
                        sql,
                        &[digest(token), (transaction.now + millis(room)).into()],
                    )?,
                ))
            })?;
            if rows.is_empty() {
                return Ok(None);
            }
            grant = Grant {
                began,
                room: Duration::from_millis(millis(room).unsigned_abs()),
                ..grant
            };
        }
        bail!("the claim store is too slow for so short a lease")
    }

    /// When the lease now ends, if the token still held one.
    pub fn renew(&mut self, token: &str, ttl: Option<Duration>) -> Result<Option<Moment>> {
        let change = "UPDATE promptlint_claims SET ttl = coalesce($4, ttl), expires_at = $3 + coalesce($4, ttl)";
        let ttl = ttl.map_or(Value::Null, |ttl| millis(ttl).into());
        self.with_lease(change, token, &[ttl])?
            .map_or(Ok(None), |grant| self.confirm(token, grant))
    }

    /// These two return whether the token still held a lease.
    pub fn finish(&mut self, token: &str) -> Result<bool> {
        Ok(self
            .with_lease(
                "UPDATE promptlint_claims SET finished_at = $3, token = NULL",
                token,
                &[],
            )?
            .is_some())
    }

    pub fn release(&mut self, token: &str) -> Result<bool> {
        Ok(self
            .with_lease("DELETE FROM promptlint_claims", token, &[])?
            .is_some())
    }

    fn with_lease(&mut self, change: &str, token: &str, more: &[Value]) -> Result<Option<Grant>> {
        self.store.transact(|transaction| {
            let sql = format!(
                "{change} WHERE project = $1 AND token = $2 AND expires_at > $3 RETURNING ttl"
            );
            let rows = transaction.run(
                &sql,
                &[&[digest(token), transaction.now.into()], more].concat(),
            )?;
            rows.first()
                .map(|row| Ok(Grant::new(transaction, row.integer(0)?)))
                .transpose()
        })
    }

    pub fn status(&mut self, subject: &Subject) -> Result<(Option<Claim>, Vec<Reopening>)> {
        let freshness = self.freshness;
        self.store.transact(|transaction| {
            let sql = "SELECT reopened_at, reopened_by, reason FROM promptlint_reopenings \
                WHERE project = $1 AND identity = $2 ORDER BY reopened_at";
            let reopening = |row: &Row| {
                Ok(Reopening {
                    at: row.integer(0)?,
                    by: row.text(1)?,
                    reason: row.text(2)?,
                })
            };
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
        let (rows, now) = self
            .store
            .transact(|transaction| Ok((transaction.run(&sql, &[])?, transaction.now)))?;
        let claims = rows
            .iter()
            .filter_map(|row| claim(row, Policy::Default, self.freshness, now).transpose());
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

/// At random, so that waiters do not wake together; and longer as the wait grows.
fn pause_after(waited: Duration) -> Result<Duration> {
    let pause = (waited / 20).clamp(Duration::from_millis(20), Duration::from_millis(200));
    let percent = getrandom::u32().context("cannot get random bytes")? % 100;
    Ok(pause / 2 + pause * percent / 100)
}

fn standing(
    transaction: &mut Transaction,
    subject: &Subject,
    freshness: Duration,
) -> Result<Option<Claim>> {
    let sql =
        format!("SELECT {COLUMNS} FROM promptlint_claims WHERE project = $1 AND identity = $2");
    let rows = transaction.run(&sql, &[(&subject.identity).into()])?;
    rows.first().map_or(Ok(None), |row| {
        claim(row, subject.policy, freshness, transaction.now)
    })
}

/// The claim in a row, unless its time is over. It is once-ever if its holder's config or the asker's says so.
fn claim(row: &Row, asked_as: Policy, freshness: Duration, now: Millis) -> Result<Option<Claim>> {
    let is_once = row.integer(2)? == 1 || asked_as == Policy::Once;
    let (state, since, until) = match row.optional_integer(5)? {
        Some(finished) => (
            State::Finished,
            finished,
            (!is_once).then(|| finished + millis(freshness)),
        ),
        None => (State::Held, row.integer(3)?, Some(row.integer(4)?)),
    };
    let claim = Claim {
        key: row.text(0)?,
        holder: row.text(1)?,
        state,
        since,
        until,
    };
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
