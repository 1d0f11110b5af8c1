//! Holds a lease for as long as a command runs, and no command for longer than its lease.

use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::ledger::Ledger;
use super::store::{Location, Store};
use crate::platform::process::{self, Job, Signal};

/// The longest that a command gets between being asked to stop and being killed.
const GRACE: Duration = Duration::from_secs(2);

pub struct Held<'a> {
    pub location: &'a Location,
    pub token: &'a str,
    pub ttl: Duration,
    pub since: Instant,
}

pub enum Ending {
    Exited(ExitStatus),
    /// The lease was lost, and the command was stopped.
    Stopped,
}

enum Event {
    Signalled(Signal),
    Exited(std::io::Result<ExitStatus>),
    RenewedAt(Instant),
    Lost,
}

pub fn supervise(command: &[std::ffi::OsString], held: &Held) -> Result<Ending> {
    let (sender, events) = mpsc::channel();
    let signals = sender.clone();
    process::on_signals(move |signal| drop(signals.send(Event::Signalled(signal))))?;
    let (job, mut child) = Job::spawn(command)?;
    let exits = sender.clone();
    thread::spawn(move || exits.send(Event::Exited(child.wait())));
    let (location, token, ttl) = (held.location.clone(), held.token.to_owned(), held.ttl);
    thread::spawn(move || renew(&location, &token, ttl, &sender));

    // A renewal can hang, so the deadline is kept here, early enough to stop the command in time.
    let grace = GRACE.min(ttl / 6);
    let mut renewed = held.since;
    loop {
        match events.recv_timeout((ttl - grace).saturating_sub(renewed.elapsed())) {
            Ok(Event::Signalled(signal)) => job.forward(signal),
            Ok(Event::RenewedAt(instant)) => renewed = instant,
            Ok(Event::Exited(status)) => return Ok(Ending::Exited(status?)),
            Ok(Event::Lost) | Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {
                job.terminate();
                await_exit(&events, grace);
                job.kill();
                return Ok(Ending::Stopped);
            }
        }
    }
}

/// Connects anew each time, and tries again soon after a failure: a store that is away for a
/// moment should not cost the lease.
fn renew(location: &Location, token: &str, ttl: Duration, events: &Sender<Event>) {
    let interval = (ttl / 3).min(Duration::from_secs(30));
    let mut pause = interval;
    loop {
        thread::sleep(pause);
        let asked = Instant::now();
        let renewal = Store::open(location)
            .and_then(|store| Ledger { store, freshness: Duration::ZERO }.renew(token, None));
        pause = if renewal.is_ok() { interval } else { interval / 4 };
        let Ok(is_held) = renewal else { continue };
        if events.send(if is_held { Event::RenewedAt(asked) } else { Event::Lost }).is_err() {
            return;
        }
    }
}

fn await_exit(events: &Receiver<Event>, patience: Duration) {
    let started = Instant::now();
    while events
        .recv_timeout(patience.saturating_sub(started.elapsed()))
        .is_ok_and(|event| !matches!(event, Event::Exited(_)))
    {}
}
