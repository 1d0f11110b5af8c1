//! Holds a lease for as long as a command runs, and no command for longer than its lease.
//!
//! That takes two processes, as either can be stopped or killed. This one, the supervisor, renews the lease.
//! The `keeper` runs the command and keeps the deadline. If one dies, the other kills the command.

pub mod keeper;
mod message;
mod schedule;

use std::ffi::OsString;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::ledger::Ledger;
use super::patience::{LONG_WAIT, Patience};
use super::store::{Location, Store};
use crate::platform::channel::{Outbox, Twin};
use crate::platform::clock::Moment;
use crate::platform::family::Heir;
use crate::platform::signal::Fatal;
pub use message::Ending;
use message::{Job, Order, Report};
use schedule::Schedule;

pub struct Supervisor {
    keeper: Twin,
    heir: Heir,
    signals: Fatal,
    schedule: Schedule,
}

pub struct Held {
    pub location: Location,
    pub token: String,
    pub ends: Moment,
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
                lease_ends: held.ends,
                signals,
            },
        )?;
        let orders = keeper.outbox.clone();
        thread::spawn(move || renew(held, schedule, &orders));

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
fn renew(held: Held, schedule: Schedule, keeper: &Outbox) {
    let store = Store::at(held.location, Patience::new(None, |_| {}));
    let mut ledger = Ledger {
        store,
        freshness: Duration::ZERO,
    };
    let mut pause = schedule.renew_every;
    loop {
        thread::sleep(pause);
        let renewal = ledger.renew(&held.token, None);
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
