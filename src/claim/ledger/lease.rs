//! What the holder of a token can do with its lease.

use std::fmt;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::{Ledger, duration, millis};
use crate::claim::store::{Millis, Transaction, Value};
use crate::platform::clock::Moment;

/// How often a lease is granted anew, when commits keep using it up.
const REGRANTS: usize = 5;

/// The hash of a token. Only this is stored, so that reading the store gives nobody a token.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LeaseId(String);

/// A lease that has just been committed.
#[derive(Clone, Copy)]
pub(super) struct Grant {
    began: Moment,
    ttl: Duration,
    /// Added to the lease, for the commit to use up.
    room: Duration,
}

impl Ledger {
    /// When the lease now ends, if it was still running.
    pub fn renew(&mut self, lease: &LeaseId, ttl: Option<Duration>) -> Result<Option<Moment>> {
        let change = "ttl = coalesce($4, ttl), expires_at = $3 + coalesce($4, ttl)";
        let ttl = [ttl.map_or(Value::Null, |ttl| millis(ttl).into())];
        self.store
            .transact(|transaction| update_running(transaction, lease, change, &ttl))?
            .map_or(Ok(None), |grant| self.confirm(lease, grant))
    }

    /// These two return whether the lease was still running.
    pub fn finish(&mut self, lease: &LeaseId) -> Result<bool> {
        self.store.transact(|transaction| {
            let change = "finished_at = $3, token = NULL";
            let finished = update_running(transaction, lease, change, &[])?;
            // Only held claims conflict with a tree, so a finished one would stand in nobody's way.
            transaction.run(
                "DELETE FROM promptlint_claims WHERE project = $1 AND is_tree = 1 AND token IS NULL",
                &[],
            )?;
            Ok(finished.is_some())
        })
    }

    pub fn release(&mut self, lease: &LeaseId) -> Result<bool> {
        self.store.transact(|transaction| {
            let rows = transaction.run(
                "DELETE FROM promptlint_claims WHERE project = $1 AND token = $2 AND expires_at > $3 \
                 RETURNING broken_at",
                &[lease.into(), transaction.now.into()],
            )?;
            rows.first()
                .map_or(Ok(false), |row| Ok(row.optional_integer(0)?.is_none()))
        })
    }

    /// Nothing runs under the lease any more, so to break it is to free it.
    pub fn end_supervision(&mut self, lease: &LeaseId) -> Result<()> {
        self.store.transact(|transaction| {
            for sql in [
                "DELETE FROM promptlint_claims WHERE project = $1 AND token = $2 AND broken_at IS NOT NULL",
                "UPDATE promptlint_claims SET is_supervised = 0 WHERE project = $1 AND token = $2",
            ] {
                transaction.run(sql, &[lease.into()])?;
            }
            Ok(())
        })
    }

    /// When the lease ends, or `None` if it was taken or broken. A slow commit can use up the lease that it
    /// grants. While the token is in the store, nobody else has had the claim, so it is granted again.
    pub(super) fn confirm(&mut self, lease: &LeaseId, mut grant: Grant) -> Result<Option<Moment>> {
        for _ in 0..REGRANTS {
            if grant.is_mostly_ahead() {
                return Ok(Some(grant.end()));
            }
            let room = millis(grant.room + 2 * grant.began.time_since());
            let (began, rows) = self.store.transact(|transaction| {
                let rows = transaction.run(
                    "UPDATE promptlint_claims SET expires_at = $3 + ttl \
                     WHERE project = $1 AND token = $2 AND broken_at IS NULL RETURNING key",
                    &[lease.into(), (transaction.now + room).into()],
                )?;
                Ok((transaction.began, rows))
            })?;
            if rows.is_empty() {
                return Ok(None);
            }
            grant = Grant {
                began,
                room: duration(room),
                ..grant
            };
        }
        bail!("the claim store is too slow for so short a lease")
    }
}

/// In `change`, `$3` is the time, and `more` start at `$4`.
fn update_running(
    transaction: &mut Transaction,
    lease: &LeaseId,
    change: &str,
    more: &[Value],
) -> Result<Option<Grant>> {
    let sql = format!(
        "UPDATE promptlint_claims SET {change} \
         WHERE project = $1 AND token = $2 AND expires_at > $3 AND broken_at IS NULL RETURNING ttl"
    );
    let values = [&[lease.into(), transaction.now.into()], more].concat();
    let rows = transaction.run(&sql, &values)?;
    rows.first()
        .map(|row| Ok(Grant::new(transaction, row.integer(0)?)))
        .transpose()
}

/// Whether it is running or not.
pub(super) fn delete(transaction: &mut Transaction, lease: &LeaseId) -> Result<()> {
    let sql = "DELETE FROM promptlint_claims WHERE project = $1 AND token = $2";
    transaction.run(sql, &[lease.into()]).map(drop)
}

impl Grant {
    pub fn new(transaction: &Transaction, ttl: Millis) -> Self {
        Self {
            began: transaction.began,
            ttl: duration(ttl),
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

impl LeaseId {
    pub fn of(token: &str) -> Self {
        Self(blake3::hash(token.as_bytes()).to_hex().to_string())
    }
}

impl From<String> for LeaseId {
    fn from(stored: String) -> Self {
        Self(stored)
    }
}

impl From<&LeaseId> for Value {
    fn from(lease: &LeaseId) -> Self {
        (&lease.0).into()
    }
}

impl fmt::Display for LeaseId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}
