//! Who waits for what. Waiters that conflict are served in the order of their tickets. One ticket covers all
//! that a waiter wants, so no two wait for each other.

use anyhow::Result;

use super::claim::{self, Claim, Holder, State};
use super::lease::LeaseId;
use crate::claim::identity::Identity;
use crate::claim::key::Subject;
use crate::claim::store::{Millis, Transaction};

/// A waiter that gives no sign of life for this long is passed.
const LIFE: Millis = 4000;
const SIGN_OF_LIFE_EVERY: Millis = 1000;

/// The waiter keeps this itself, so that a pause does not cost it its turn.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// When it came, unless that would put it ahead of another.
    ticket: Millis,
    shown_at: Millis,
}

/// How to tell the claims that an asker holds already.
pub struct Holdings {
    /// Of each `claim run` that it runs under.
    pub leases: Vec<LeaseId>,
    /// Its `--holder`. The default is no sign, as all the agents in a worktree have the same.
    pub name: Option<String>,
}

/// In the order of their tickets.
pub(super) fn waiters(transaction: &mut Transaction) -> Result<Vec<Claim>> {
    let now = transaction.now;
    let rows = transaction.run(
        "SELECT identity, key, token, holder, note, worktree, branch, ticket FROM promptlint_waiters \
         WHERE project = $1 AND expires_at > $2",
        &[now.into()],
    )?;
    let read = |row| Claim::in_state(row, State::Awaited, row.integer(7)?, None, now);
    let mut waiters = rows.iter().map(read).collect::<Result<Vec<_>>>()?;
    waiters.sort_by(|a, b| (a.since, &a.lease, &a.key).cmp(&(b.since, &b.lease, &b.key)));
    Ok(waiters)
}

/// The waiters who must be served before the subjects can be had.
pub(super) fn ahead(
    transaction: &mut Transaction,
    subjects: &[Subject],
    own: Option<(Place, &LeaseId)>,
    holdings: &Holdings,
) -> Result<Vec<Claim>> {
    let mut earlier = waiters(transaction)?;
    earlier.retain(|waiter| {
        own.is_none_or(|(place, lease)| {
            (waiter.since, waiter.lease.as_ref()) < (place.ticket, Some(lease))
        })
    });
    let is_rival = |waiter: &Claim| {
        (subjects.iter()).any(|subject| subject.identity.overlaps(&waiter.identity))
    };
    if !earlier.iter().any(is_rival) {
        return Ok(Vec::new());
    }
    // To wait for one who waits for the asker would be a deadlock.
    let mut blocked = holdings.identities(transaction, &earlier)?;
    let mut ahead = Vec::new();
    for wishes in earlier.chunk_by(|a, b| a.lease == b.lease) {
        let is_blocked = |wish: &Claim| blocked.iter().any(|held| held.overlaps(&wish.identity));
        if wishes.iter().any(is_blocked) {
            blocked.extend(wishes.iter().map(|wish| wish.identity.clone()));
        } else {
            ahead.extend(wishes.iter().filter(|wish| is_rival(wish)).cloned());
        }
    }
    Ok(ahead)
}

/// Joins the queue, or stays in it.
pub(super) fn stay(
    transaction: &mut Transaction,
    place: Option<Place>,
    subjects: &[Subject],
    lease: &LeaseId,
    holder: &Holder,
) -> Result<Place> {
    let now = transaction.now;
    let ticket = match place {
        Some(place) if (0..SIGN_OF_LIFE_EVERY).contains(&(now - place.shown_at)) => {
            return Ok(place);
        }
        Some(place) => place.ticket,
        None => (waiters(transaction)?.last()).map_or(now, |last| now.max(last.since + 1)),
    };
    leave(transaction, lease)?;
    for subject in subjects {
        let mut values = claim::description(subject, lease, holder);
        values.extend([ticket.into(), (now + LIFE).into()]);
        transaction.run(
            "INSERT INTO promptlint_waiters \
             (project, identity, key, token, holder, note, worktree, branch, ticket, expires_at) \
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
            &values,
        )?;
    }
    Ok(Place {
        ticket,
        shown_at: now,
    })
}

/// Takes the dead along.
pub(super) fn leave(transaction: &mut Transaction, lease: &LeaseId) -> Result<()> {
    let sql =
        "DELETE FROM promptlint_waiters WHERE project = $1 AND (token = $2 OR expires_at <= $3)";
    let values = [lease.into(), transaction.now.into()];
    transaction.run(sql, &values).map(drop)
}

impl Holdings {
    fn identities(
        &self,
        transaction: &mut Transaction,
        waiters: &[Claim],
    ) -> Result<Vec<Identity>> {
        let is_telling = |name: &&String| waiters.iter().all(|waiter| waiter.holder.name != **name);
        let name = self.name.as_ref().filter(is_telling);
        let is_own = |claim: &Claim| {
            name == Some(&claim.holder.name)
                || (claim.lease.as_ref()).is_some_and(|lease| self.leases.contains(lease))
        };
        let leased = claim::leased(transaction)?.into_iter();
        let own = leased.filter(|claim| claim.stands() && is_own(claim));
        Ok(own.map(|claim| claim.identity).collect())
    }
}
