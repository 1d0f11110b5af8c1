//! Holds a lease for as long as a command runs, and no command for longer than its lease.
//!
//! That takes two processes, as either can be stopped or killed. This one, the supervisor, renews the lease.
//! The `keeper` runs the command and keeps the deadline. If one dies, the other kills the command.

pub mod enclosure;
pub mod keeper;
mod message;
mod schedule;

use std::ffi::OsString;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::ledger::Ledger;
use super::patience::{LONG_WAIT, Patience};
use super::store::Store;
use crate::platform::channel::{Outbox, Twin};
use crate::platform::family::Heir;
use crate::platform::signal::Fatal;
pub use message::{Ending, Held};
use message::{Job, Order, Report};
use schedule::Schedule;

const LOOK_FOR_A_BREAK_EVERY: Duration = Duration::from_secs(1);

pub struct Supervisor {
    keeper: Twin,
    heir: Heir,
    signals: Fatal,
    schedule: Schedule,
}

impl Supervisor {
    /// Comes before the claim, so that it uses up none of the lease.
    pub fn prepare(ttl: Duration) -> Result<Self> {
        let heir = Heir::appoint().context("cannot supervise a command")?;
        let keeper =
            keeper::start().context("cannot start the process that supervises the command")?;
        Ok(Self {
            keeper,
            heir,
            signals: Fatal::find(),
            schedule: Schedule::within(ttl),
        })
    }

    /// The length of the lease to ask for.
    pub fn lease(&self) -> Duration {
        self.schedule.lease
    }

    /// However this returns, nothing that the command started is left.
    pub fn run(self, command: Vec<OsString>, held: Held, tell: fn(&str)) -> Result<Ending> {
        let Self {
            mut keeper,
            heir,
            signals,
            schedule,
        } = self;
        start(
            &keeper.outbox,
            &Job {
                command,
                schedule,
                held: held.clone(),
                signals,
            },
        )?;
        let (watched, orders) = (held.clone(), keeper.outbox.clone());
        thread::spawn(move || watch_for_a_break(&watched, &orders));
        let orders = keeper.outbox.clone();
        thread::spawn(move || renew(&held, schedule, &orders));

        while let Some(report) = keeper.inbox.receive() {
            match report {
                Report::OutlivedBy(processes) => tell(&format!(
                    "the command has ended; waiting for what it started, with the claim still held: {}",
                    processes.join(", ")
                )),
                Report::CannotRun(reason) => bail!(reason),
                Report::Ended(ending) => return Ok(ending),
            }
        }
        drop(keeper);
        heir.kill_all();
        bail!("the process that supervised the command was killed, so the command was killed too")
    }
}

/// Signals are caught before the job is sent, and none is forwarded ahead of it.
fn start(keeper: &Outbox, job: &Job) -> Result<()> {
    let caught = job.signals.hold()?;
    keeper.send(job);
    let keeper = keeper.clone();
    caught.handle(move |signal| {
        if !keeper.send(&Order::Forward(signal)) {
            // Only the release is left, which should go through, unless the store is busy.
            thread::sleep(LONG_WAIT);
            signal.take_effect();
        }
    });
    Ok(())
}

/// Connects anew each time, and tries again soon after a failure: a store that is away for a
/// moment should not cost the lease.
fn renew(held: &Held, schedule: Schedule, keeper: &Outbox) {
    let mut ledger = held.ledger(None);
    let mut pause = schedule.renew_every;
    loop {
        thread::sleep(pause);
        let renewal = ledger.renew(&held.lease, None);
        pause = if renewal.is_ok() {
            schedule.renew_every
        } else {
            schedule.renew_every / 4
        };
        if renewal.is_ok_and(|end| !keeper.send(&end.map_or(Order::Stop, Order::Extend))) {
            return;
        }
        ledger.store.disconnect();
    }
}

/// A renewal would find it too, but only after half a minute.
fn watch_for_a_break(held: &Held, keeper: &Outbox) {
    let mut ledger = held.ledger(None);
    loop {
        thread::sleep(LOOK_FOR_A_BREAK_EVERY);
        if ledger
            .break_of(&held.lease)
            .is_ok_and(|event| event.is_some())
        {
            keeper.send(&Order::Stop);
            return;
        }
    }
}

impl Held {
    /// It says nothing while it waits, as the terminal is the command's.
    fn ledger(&self, wait: Option<Duration>) -> Ledger {
        Ledger {
            store: Store::at(self.location.clone(), Patience::new(wait, |_| {})),
            freshness: Duration::ZERO,
        }
    }
}
