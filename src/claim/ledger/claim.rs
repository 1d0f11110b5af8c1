//! The claims in the store, and which of them are in a subject's way.

use std::time::Duration;

use anyhow::Result;

use super::lease::LeaseId;
use super::{duration, millis};
use crate::claim::identity::Identity;
use crate::claim::key::Subject;
use crate::claim::store::{Millis, Row, Transaction, Value};
use crate::config::claims::Policy;

const COLUMNS: &str = "identity, key, token, holder, note, worktree, branch, \
    once, acquired_at, expires_at, finished_at, broken_at";

#[derive(Clone)]
pub struct Claim {
    pub identity: Identity,
    pub key: String,
    /// A finished claim has none.
    pub lease: Option<LeaseId>,
    pub holder: Holder,
    pub state: State,
    /// When it was asked for, acquired or finished.
    pub since: Millis,
    /// When it ends by itself. A claim that is finished for good does not.
    pub until: Option<Millis>,
    /// By the store's clock.
    pub seen_at: Millis,
}

/// What others are told. All but the name may be empty.
#[derive(Clone)]
pub struct Holder {
    pub name: String,
    pub note: String,
    pub worktree: String,
    pub branch: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Awaited,
    Held,
    /// Broken, and held until its command has stopped.
    Stopping,
    Finished,
}

impl Claim {
    pub fn time_left(&self) -> Option<Duration> {
        self.until.map(|until| duration(until - self.seen_at))
    }

    pub(super) fn stands(&self) -> bool {
        self.until.is_none_or(|until| until > self.seen_at)
    }

    /// It is once-ever if its holder's config or the asker's says so.
    fn read(row: &Row, asked_as: Policy, freshness: Duration, now: Millis) -> Result<Self> {
        let is_once = row.integer(7)? == 1 || asked_as == Policy::Once;
        let (state, since, until) = match (row.optional_integer(10)?, row.optional_integer(11)?) {
            (Some(finished), _) => (
                State::Finished,
                finished,
                (!is_once).then(|| finished + millis(freshness)),
            ),
            (None, None) => (State::Held, row.integer(8)?, Some(row.integer(9)?)),
            (None, Some(_)) => (State::Stopping, row.integer(8)?, Some(row.integer(9)?)),
        };
        Self::in_state(row, state, since, until, now)
    }

    /// From the first seven columns, which a waiter has too.
    pub(super) fn in_state(
        row: &Row,
        state: State,
        since: Millis,
        until: Option<Millis>,
        seen_at: Millis,
    ) -> Result<Self> {
        Ok(Self {
            identity: row.text(0)?.parse()?,
            key: row.text(1)?,
            lease: row.optional_text(2)?.map(LeaseId::from),
            holder: Holder {
                name: row.text(3)?,
                note: row.text(4)?,
                worktree: row.text(5)?,
                branch: row.text(6)?,
            },
            state,
            since,
            until,
            seen_at,
        })
    }
}

/// The values of those seven columns.
pub(super) fn description(subject: &Subject, lease: &LeaseId, holder: &Holder) -> Vec<Value> {
    vec![
        (&subject.identity).into(),
        (&subject.key).into(),
        lease.into(),
        (&holder.name).into(),
        (&holder.note).into(),
        (&holder.worktree).into(),
        (&holder.branch).into(),
    ]
}

pub(super) fn all(transaction: &mut Transaction, freshness: Duration) -> Result<Vec<Claim>> {
    select(transaction, "1 = 1", &[], Policy::Default, freshness)
}

/// Some of these may have run out.
pub(super) fn leased(transaction: &mut Transaction) -> Result<Vec<Claim>> {
    // Unlike `IS NOT NULL`, this makes SQLite pass over the finished claims.
    select(
        transaction,
        "token > ''",
        &[],
        Policy::Default,
        Duration::ZERO,
    )
}

/// What is in the way of the subjects, or was until it ran out.
pub(super) fn overlapping(
    transaction: &mut Transaction,
    subjects: &[Subject],
    freshness: Duration,
) -> Result<Vec<Claim>> {
    let mut claims = Vec::new();
    for subject in subjects {
        let identity = [(&subject.identity).into()];
        let own = select(
            transaction,
            "identity = $2",
            &identity,
            subject.policy,
            freshness,
        )?;
        claims.extend(own);
    }
    let mut others = select(transaction, "is_tree = 1", &[], Policy::Default, freshness)?;
    for folder in subjects.iter().filter(|subject| subject.identity.is_tree()) {
        // Those whose spelling may put them above it or below it.
        let near = "token > '' AND is_tree = 0 \
            AND (substr(identity, 1, length($2)) = $2 OR substr($2, 1, length(identity)) = identity)";
        let [as_a_path, _] = folder.identity.namesakes();
        others.extend(select(
            transaction,
            near,
            &[(&as_a_path).into()],
            Policy::Default,
            freshness,
        )?);
    }
    others.sort_by(|a, b| a.identity.cmp(&b.identity));
    others.dedup_by(|a, b| a.identity == b.identity);
    let is_new_obstacle = |claim: &Claim| {
        let mut identities = subjects.iter().map(|subject| &subject.identity);
        identities
            .clone()
            .any(|identity| identity.overlaps(&claim.identity))
            && identities.all(|identity| *identity != claim.identity)
    };
    claims.extend(others.into_iter().filter(is_new_obstacle));
    Ok(claims)
}

/// The claim on the subject itself comes first.
pub(super) fn standing(
    transaction: &mut Transaction,
    subject: &Subject,
    freshness: Duration,
) -> Result<Vec<Claim>> {
    let mut claims = overlapping(transaction, std::slice::from_ref(subject), freshness)?;
    claims.retain(Claim::stands);
    Ok(claims)
}

fn select(
    transaction: &mut Transaction,
    condition: &str,
    values: &[Value],
    asked_as: Policy,
    freshness: Duration,
) -> Result<Vec<Claim>> {
    let sql = format!("SELECT {COLUMNS} FROM promptlint_claims WHERE project = $1 AND {condition}");
    let rows = transaction.run(&sql, values)?;
    rows.iter()
        .map(|row| Claim::read(row, asked_as, freshness, transaction.now))
        .collect()
}
