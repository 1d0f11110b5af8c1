//! Grants a lease on all of some subjects, or on none.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::claim::{self, Claim, Holder, State};
use super::lease::{self, Grant, LeaseId};
use super::queue::{self, Holdings, Place};
use super::{Ledger, millis};
use crate::claim::key::Subject;
use crate::claim::store::{Busy, Transaction};
use crate::config::claims::Policy;
use crate::platform::clock::Moment;

pub struct Request {
    pub subjects: Vec<Subject>,
    pub lease: LeaseId,
    pub ttl: Duration,
    pub holder: Holder,
    pub holdings: Holdings,
    /// A command runs under it, which has to stop before another may have the subjects.
    pub is_supervised: bool,
}

pub enum Answer {
    /// The lease lasts until then, at least.
    Granted(Moment),
    Refused(Vec<Claim>),
}

enum Attempt {
    Granted(Grant),
    Refused(Vec<Claim>),
    Queued(Vec<Claim>, Place),
}

impl Ledger {
    /// Waits its turn for as long as the store's patience lasts.
    pub fn acquire(&mut self, request: &Request) -> Result<Answer> {
        let (started, patience) = (Instant::now(), self.store.patience);
        let (mut obstacles, mut place, mut notice) = (Vec::new(), None, None);
        loop {
            match self.attempt(request, place) {
                Ok(Attempt::Granted(grant)) => match self.confirm(&request.lease, grant) {
                    Ok(Some(end)) => return Ok(Answer::Granted(end)),
                    // Nobody will get the token. A first error says more than one from the release.
                    lost => {
                        let released = self.release(&request.lease);
                        lost?;
                        released?;
                        continue;
                    }
                },
                Ok(Attempt::Refused(claims)) => return Ok(Answer::Refused(claims)),
                Ok(Attempt::Queued(claims, taken)) => (obstacles, place) = (claims, Some(taken)),
                Err(error) if error.is::<Busy>() && !obstacles.is_empty() => {
                    return Ok(Answer::Refused(obstacles));
                }
                Err(error) => return Err(error),
            }
            notice.get_or_insert_with(|| patience.notice(waiting_for(&obstacles[0])));
            thread::sleep(pause_after(started.elapsed())?.min(patience.left_for_a_holder()));
        }
    }

    fn attempt(&mut self, request: &Request, place: Option<Place>) -> Result<Attempt> {
        let (freshness, patience) = (self.freshness, self.store.patience);
        let Request {
            subjects, lease, ..
        } = request;
        self.store.transact(|transaction| {
            let (mut obstacles, over): (Vec<_>, Vec<_>) =
                claim::overlapping(transaction, subjects, freshness)?
                    .into_iter()
                    .partition(Claim::stands);
            let own = place.map(|place| (place, lease));
            obstacles.extend(queue::ahead(transaction, subjects, own, &request.holdings)?);

            let is_worth_waiting = !obstacles.is_empty()
                && obstacles.iter().all(|claim| claim.state != State::Finished);
            if is_worth_waiting && !patience.left_for_a_holder().is_zero() {
                let place = queue::stay(transaction, place, subjects, lease, &request.holder)?;
                return Ok(Attempt::Queued(obstacles, place));
            }
            if place.is_some() {
                queue::leave(transaction, lease)?;
            }
            if !obstacles.is_empty() {
                return Ok(Attempt::Refused(obstacles));
            }
            // All of an expired lease goes, so that no clock change can revive a part of it.
            for expired in over.iter().filter_map(|claim| claim.lease.as_ref()) {
                lease::delete(transaction, expired)?;
            }
            grant(transaction, request).map(Attempt::Granted)
        })
    }
}

fn grant(transaction: &mut Transaction, request: &Request) -> Result<Grant> {
    let (now, ttl) = (transaction.now, millis(request.ttl));
    for subject in &request.subjects {
        transaction.run(
            "DELETE FROM promptlint_claims WHERE project = $1 AND identity = $2",
            &[(&subject.identity).into()],
        )?;
        let mut values = claim::description(subject, &request.lease, &request.holder);
        let flags = [
            subject.policy == Policy::Once,
            subject.identity.is_tree(),
            request.is_supervised,
        ];
        let numbers = flags
            .map(i64::from)
            .into_iter()
            .chain([ttl, now, now + ttl]);
        values.extend(numbers.map(Into::into));
        transaction.run(
            "INSERT INTO promptlint_claims (project, identity, key, token, holder, note, worktree, branch, \
             once, is_tree, is_supervised, ttl, acquired_at, expires_at) \
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)",
            &values,
        )?;
    }
    Ok(Grant::new(transaction, ttl))
}

fn waiting_for(obstacle: &Claim) -> String {
    let (key, holder) = (&obstacle.key, &obstacle.holder.name);
    match obstacle.state {
        State::Awaited => format!("waiting behind {holder}, who asked for {key} first"),
        _ => format!("waiting for {key}, which is held by {holder}"),
    }
}

/// At random, so that waiters do not wake together; and longer as the wait grows.
fn pause_after(waited: Duration) -> Result<Duration> {
    let pause = (waited / 20).clamp(Duration::from_millis(20), Duration::from_millis(200));
    let percent = getrandom::u32().context("cannot get random bytes")? % 100;
    Ok(pause / 2 + pause * percent / 100)
}
