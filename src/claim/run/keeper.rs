//! The process that is the command's parent, and ends it before its lease does. It uses no store while
//! the command lives, so nothing can make it wait, and it goes on when the supervisor is stopped or killed.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, io, thread};

use anyhow::Result;

use super::enclosure;
use super::message::{Ending, Job, Order, Report};
use super::schedule::Schedule;
use crate::claim::patience::LONG_WAIT;
use crate::platform::channel::{self, Outbox, Twin};
use crate::platform::clock::Moment;
use crate::platform::family::{Death, Family, Home};
use crate::platform::signal::Signal;

const NAME: &str = "claim-keeper";
const ARGUMENT: &str = "--as-keeper";

/// A timer stands still while the machine sleeps, so the clock is read this often.
const LONGEST_PAUSE: Duration = Duration::from_millis(200);
/// Between rounds of SIGKILL, for what was forked during the last.
const KILLING_PAUSE: Duration = Duration::from_millis(10);

enum Event {
    Ordered(Order),
    Abandoned,
    Died(Death),
}

struct Keeper {
    family: Family,
    schedule: Schedule,
    phase: Phase,
    exit_code: Option<u8>,
    /// How the lease was lost, if it was.
    loss: Option<Ending>,
    /// When to say what outlives the command.
    notice_due: Option<Moment>,
}

#[derive(Clone, Copy)]
enum Phase {
    Running { lease_ends: Moment },
    Stopping { kill_at: Moment },
}

pub(super) fn start() -> io::Result<Twin> {
    Twin::start(NAME, ARGUMENT, || drop(keep()))
}

pub fn is_called_for() -> bool {
    env::args_os().skip(1).eq([ARGUMENT])
}

pub fn keep() -> Result<()> {
    let (reports, mut orders, input) = channel::join(NAME)?;
    let Some(Job {
        command,
        schedule,
        held,
        signals,
    }) = orders.receive()
    else {
        return Ok(());
    };
    signals.hold()?.handle(drop);
    let home = Home::prepare()?;
    let lease_ends = held.ends;
    if lease_ends.time_left() <= schedule.warning {
        reports.send(&Report::Ended(Ending::Expired));
        return Ok(());
    }

    let (sender, events) = mpsc::channel();
    let deaths = sender.clone();
    let family = match home.start(
        &command,
        enclosure::with(&held.lease),
        input,
        move |death| drop(deaths.send(Event::Died(death))),
    ) {
        Ok(family) => family,
        Err(error) => {
            reports.send(&Report::CannotRun(format!(
                "cannot run {}: {error}",
                command[0].display()
            )));
            return Ok(());
        }
    };
    thread::spawn(move || {
        while let Some(order) = orders.receive() {
            sender.send(Event::Ordered(order))?;
        }
        sender.send(Event::Abandoned)
    });
    let phase = Phase::Running { lease_ends };
    let keeper = Keeper {
        family,
        schedule,
        phase,
        exit_code: None,
        loss: None,
        notice_due: None,
    };
    if !reports.send(&Report::Ended(keeper.watch(&events, &reports))) {
        // The supervisor is dead, and only this process knows that the command is too.
        let mut ledger = held.ledger(Some(LONG_WAIT));
        // If this fails, a break has to wait for the lease to run out.
        let _ = ledger.end_supervision(&held.lease);
    }
    Ok(())
}

impl Keeper {
    fn watch(mut self, events: &Receiver<Event>, reports: &Outbox) -> Ending {
        loop {
            self.enforce_deadline();
            match events.recv_timeout(self.pause()) {
                Ok(Event::Died(Death::OfTheLast)) => break,
                Ok(Event::Died(Death::OfTheCommand(code))) => {
                    (self.exit_code, self.notice_due) =
                        (Some(code), Some(Moment::now() + LONG_WAIT));
                }
                Ok(Event::Ordered(order)) => self.obey(order),
                Ok(Event::Abandoned) => {
                    self.phase = Phase::Stopping {
                        kill_at: Moment::now(),
                    }
                }
                Err(_) => {}
            }
            if self.notice_due.take_if(|due| due.has_come()).is_some() {
                reports.send(&Report::OutlivedBy(Family::living()));
            }
        }
        (self.loss.or(self.exit_code.map(Ending::Exited))).unwrap_or(Ending::Expired)
    }

    fn obey(&mut self, order: Order) {
        match order {
            Order::Extend(end) => {
                if let Phase::Running { lease_ends } = &mut self.phase {
                    *lease_ends = end;
                }
            }
            // What a command leaves in the background often ignores Ctrl-C.
            Order::Forward(signal) if signal.asks_to_end() && self.exit_code.is_some() => {
                self.stop()
            }
            Order::Forward(signal) => self.family.send(signal),
            Order::Stop => self.lose_lease(Ending::Revoked),
        }
    }

    fn enforce_deadline(&mut self) {
        if matches!(self.phase, Phase::Running { .. }) && self.time_left().is_zero() {
            self.lose_lease(Ending::Expired);
        }
        if matches!(self.phase, Phase::Stopping { .. }) && self.time_left().is_zero() {
            self.family.kill();
        }
    }

    fn lose_lease(&mut self, loss: Ending) {
        self.loss = Some(loss);
        self.stop();
    }

    fn stop(&mut self) {
        let Phase::Running { lease_ends } = self.phase else {
            return;
        };
        let Schedule {
            warning, margin, ..
        } = self.schedule;
        let grace = lease_ends.time_left().min(warning).saturating_sub(margin);
        self.phase = Phase::Stopping {
            kill_at: Moment::now() + grace,
        };
        if !grace.is_zero() {
            self.family.send(Signal::TERMINATE);
        }
    }

    /// Until the next signal is due.
    fn time_left(&self) -> Duration {
        match self.phase {
            Phase::Running { lease_ends } => {
                lease_ends.time_left().saturating_sub(self.schedule.warning)
            }
            Phase::Stopping { kill_at } => kill_at.time_left(),
        }
    }

    fn pause(&self) -> Duration {
        Some(self.time_left())
            .filter(|left| !left.is_zero())
            .unwrap_or(KILLING_PAUSE)
            .min(LONGEST_PAUSE)
    }
}
