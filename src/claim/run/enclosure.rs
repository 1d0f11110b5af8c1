//! The leases of each `claim run` that a process runs under. They are no tokens, and give no power over a claim.

use std::env;

use crate::claim::ledger::LeaseId;

const VARIABLE: &str = "PROMPTLINT_LEASES";

pub fn leases() -> Vec<LeaseId> {
    let list = env::var(VARIABLE).unwrap_or_default();
    let ids = list.split_whitespace().map(str::to_owned);
    ids.map(LeaseId::from).collect()
}

/// The variable for a command that runs under one more.
pub(super) fn with(lease: &LeaseId) -> (&'static str, String) {
    let all: Vec<_> = leases()
        .iter()
        .chain([lease])
        .map(LeaseId::to_string)
        .collect();
    (VARIABLE, all.join(" "))
}
