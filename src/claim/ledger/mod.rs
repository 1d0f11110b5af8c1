//! The rules of claiming, the same for every store. Each operation is one transaction that no other
//! overlaps, so reading a row and then writing it is safe.
//!
//! `claim` reads what stands, `lease` changes it for the holder of a token, and `record` for those who have
//! none. `queue` orders the waiters, and `acquire` grants.

mod acquire;
mod claim;
mod lease;
mod queue;
mod record;

use std::time::Duration;

use anyhow::Result;

use super::key::Subject;
use super::store::{Millis, Store};
pub use acquire::{Answer, Request};
pub use claim::{Claim, Holder, State};
pub use lease::LeaseId;
pub use queue::Holdings;
pub use record::{Breakage, Event, History};

pub struct Ledger {
    pub store: Store,
    /// How long a finished claim stands, unless it is once-ever.
    pub freshness: Duration,
}

pub struct Status {
    /// On the subject itself, or else one that overlaps it.
    pub claim: Option<Claim>,
    pub waiters: Vec<Claim>,
    pub history: History,
}

impl Ledger {
    pub fn status(&mut self, subject: &Subject) -> Result<Status> {
        let freshness = self.freshness;
        self.store.transact(|transaction| {
            let mut waiters = queue::waiters(transaction)?;
            waiters.retain(|waiter| waiter.identity.overlaps(&subject.identity));
            Ok(Status {
                claim: claim::standing(transaction, subject, freshness)?
                    .into_iter()
                    .next(),
                waiters,
                history: History::of(transaction, &subject.identity)?,
            })
        })
    }

    pub fn held(&mut self) -> Result<Vec<Claim>> {
        let mut claims = self.store.transact(claim::leased)?;
        claims.retain(Claim::stands);
        Ok(claims)
    }

    /// Every claim that is held or finished, by key; and what is waited for, in the order of the queue.
    pub fn list(&mut self) -> Result<(Vec<Claim>, Vec<Claim>)> {
        let freshness = self.freshness;
        let (mut claims, waiters) = self.store.transact(|transaction| {
            Ok((
                claim::all(transaction, freshness)?,
                queue::waiters(transaction)?,
            ))
        })?;
        claims.retain(Claim::stands);
        claims.sort_by(|a, b| a.key.cmp(&b.key));
        Ok((claims, waiters))
    }
}

fn millis(duration: Duration) -> Millis {
    const A_THOUSAND_YEARS: Duration = Duration::from_hours(1000 * 365 * 24);
    duration.min(A_THOUSAND_YEARS).as_millis() as Millis
}

fn duration(millis: Millis) -> Duration {
    Duration::from_millis(millis.max(0).unsigned_abs())
}
