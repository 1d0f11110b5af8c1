//! How long a command waits, and what it says meanwhile.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

/// Even `--wait 0s` has to queue for the store behind a few others.
const QUEUEING: Duration = Duration::from_secs(1);
pub const LONG_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Patience {
    since: Instant,
    /// Without one, a holder is not waited for at all, and the store without end.
    wait: Option<Duration>,
    tell: fn(&str),
}

/// Is told after a long wait, unless it is dropped first.
pub struct Notice {
    _cancel: Sender<()>,
}

impl Patience {
    pub fn new(wait: Option<Duration>, tell: fn(&str)) -> Self {
        Self {
            since: Instant::now(),
            wait,
            tell,
        }
    }

    /// For the next job of the same caller.
    pub fn afresh(self) -> Self {
        Self::new(self.wait, self.tell)
    }

    #[cfg(feature = "postgres")]
    pub fn without_limit(self) -> Self {
        Self { wait: None, ..self }
    }

    pub fn left_for_a_holder(self) -> Duration {
        self.wait
            .unwrap_or_default()
            .saturating_sub(self.since.elapsed())
    }

    pub fn left_for_the_store(self) -> Duration {
        self.wait
            .unwrap_or(Duration::MAX)
            .saturating_add(QUEUEING)
            .saturating_sub(self.since.elapsed())
    }

    pub fn notice(self, message: String) -> Notice {
        let (cancel, cancelled) = mpsc::channel();
        thread::spawn(move || {
            if cancelled.recv_timeout(LONG_WAIT) == Err(RecvTimeoutError::Timeout) {
                (self.tell)(&message);
            }
        });
        Notice { _cancel: cancel }
    }
}
