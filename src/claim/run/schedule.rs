//! When, within a lease, it is renewed and its command is stopped.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// On a loaded machine, it takes this long to be sure that a command is dead.
const LEAST_MARGIN: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Schedule {
    /// What the store is asked for: a short lease is lengthened to leave the least margin.
    pub lease: Duration,
    pub renew_every: Duration,
    /// What is left of the lease at SIGTERM.
    pub warning: Duration,
    /// What is left of it at SIGKILL.
    pub margin: Duration,
}

impl Schedule {
    pub fn within(ttl: Duration) -> Self {
        let grace = (ttl / 6).min(Duration::from_secs(2));
        let spare = (ttl / 6).min(Duration::from_secs(1));
        let margin = spare.max(LEAST_MARGIN);
        Self {
            lease: (ttl - spare).saturating_add(margin),
            renew_every: (ttl / 3).min(Duration::from_secs(30)),
            warning: margin + grace,
            margin,
        }
    }
}
