//! A counter on standard error, for a long run at a terminal.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

const QUIET_START: Duration = Duration::from_millis(300);
const MAX_REDRAWS: usize = 200;
const ERASE_LINE: &str = "\r\x1b[K";

pub struct Progress {
    total: usize,
    started: Instant,
    done: AtomicUsize,
    is_terminal: bool,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        Self {
            total,
            started: Instant::now(),
            done: AtomicUsize::new(0),
            is_terminal: io::stderr().is_terminal(),
        }
    }

    pub fn advance(&self) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        if done.is_multiple_of(1 + self.total / MAX_REDRAWS) {
            self.show(&format!("Reading file {done} of {}", self.total));
        }
    }

    fn show(&self, text: &str) {
        if self.is_terminal && self.started.elapsed() > QUIET_START {
            // A terminal that has gone away is no reason to stop.
            let _ = io::stderr().write_all([ERASE_LINE, text].concat().as_bytes());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.show("");
    }
}
