//! What can be done to a claim without its token, each on record: to reopen it, and to break it.

use anyhow::Result;

use super::claim::{self, Claim, State};
use super::{LeaseId, Ledger, lease};
use crate::claim::identity::Identity;
use crate::claim::key::Subject;
use crate::claim::store::{Millis, Row, Transaction, Value};

const BREAKS: &str =
    "SELECT broken_at, broken_by, reason, holder FROM promptlint_breaks WHERE project = $1";

pub struct Event {
    pub at: Millis,
    pub by: String,
    pub reason: String,
}

pub struct Break {
    pub event: Event,
    /// Who lost the claim.
    pub holder: String,
}

/// Both oldest first.
pub struct History {
    pub reopenings: Vec<Event>,
    pub breaks: Vec<Break>,
}

pub enum Breakage {
    /// The claims of the lease, which are free now, or `Stopping`.
    Broken(Vec<Claim>),
    /// Nobody holds the subject itself. These stand in its way.
    NotHeld(Vec<Claim>),
}

impl Ledger {
    /// Frees the subject if it is finished. Returns the claim that stood, of whatever kind.
    pub fn reopen(&mut self, subject: &Subject, by: &str, reason: &str) -> Result<Option<Claim>> {
        let freshness = self.freshness;
        self.store.transact(|transaction| {
            let claim = claim::standing(transaction, subject, freshness)?.into_iter().next();
            if claim.as_ref().is_some_and(|claim| claim.state == State::Finished) {
                let identity = Value::from(&subject.identity);
                transaction.run(
                    "DELETE FROM promptlint_claims WHERE project = $1 AND identity = $2",
                    std::slice::from_ref(&identity),
                )?;
                transaction.run(
                    "INSERT INTO promptlint_reopenings (project, identity, reopened_at, reopened_by, reason) \
                     VALUES ($1, $2, $3, $4, $5)",
                    &[identity, transaction.now.into(), by.into(), reason.into()],
                )?;
            }
            Ok(claim)
        })
    }

    /// Ends the whole lease that holds the subject, since its token stands for all of it.
    pub fn break_lease(&mut self, subject: &Subject, by: &str, reason: &str) -> Result<Breakage> {
        let (freshness, namesakes) = (self.freshness, subject.identity.namesakes());
        self.store.transact(|transaction| {
            let standing = claim::standing(transaction, subject, freshness)?;
            let on_it = standing
                .iter()
                .filter(|claim| namesakes.contains(&claim.identity));
            let Some(lease) = on_it.filter_map(|claim| claim.lease.as_ref()).next() else {
                return Ok(Breakage::NotHeld(standing));
            };
            transaction.run(
                "INSERT INTO promptlint_breaks (project, identity, token, holder, broken_at, broken_by, reason) \
                 SELECT project, identity, token, holder, $3, $4, $5 FROM promptlint_claims \
                 WHERE project = $1 AND token = $2 AND broken_at IS NULL",
                &[lease.into(), transaction.now.into(), by.into(), reason.into()],
            )?;
            let supervised = transaction.run(
                "UPDATE promptlint_claims SET broken_at = coalesce(broken_at, $3) \
                 WHERE project = $1 AND token = $2 AND is_supervised = 1 RETURNING key",
                &[lease.into(), transaction.now.into()],
            )?;
            let mut claims = claim::leased(transaction)?;
            claims.retain(|claim| claim.lease.as_ref() == Some(lease));
            if supervised.is_empty() {
                lease::delete(transaction, lease)?;
            }
            Ok(Breakage::Broken(claims))
        })
    }

    pub fn break_of(&mut self, lease: &LeaseId) -> Result<Option<Event>> {
        let sql = format!("{BREAKS} AND token = $2");
        let rows = self
            .store
            .transact(|transaction| transaction.run(&sql, &[lease.into()]))?;
        rows.first().map(Event::read).transpose()
    }
}

impl History {
    pub(super) fn of(transaction: &mut Transaction, identity: &Identity) -> Result<Self> {
        let reopenings = transaction.run(
            "SELECT reopened_at, reopened_by, reason FROM promptlint_reopenings \
             WHERE project = $1 AND identity = $2 ORDER BY reopened_at",
            &[identity.into()],
        )?;
        let breaks = transaction.run(
            &format!("{BREAKS} AND identity IN ($2, $3) ORDER BY broken_at"),
            &identity.namesakes().map(|identity| (&identity).into()),
        )?;
        let read_break = |row| {
            Ok(Break {
                event: Event::read(row)?,
                holder: row.text(3)?,
            })
        };
        Ok(Self {
            reopenings: reopenings.iter().map(Event::read).collect::<Result<_>>()?,
            breaks: breaks.iter().map(read_break).collect::<Result<_>>()?,
        })
    }
}

impl Event {
    fn read(row: &Row) -> Result<Self> {
        Ok(Self {
            at: row.integer(0)?,
            by: row.text(1)?,
            reason: row.text(2)?,
        })
    }
}
