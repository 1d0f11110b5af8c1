//! What the supervisor and the keeper tell each other.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use super::schedule::Schedule;
use crate::claim::ledger::LeaseId;
use crate::claim::store::Location;
use crate::platform::clock::Moment;
use crate::platform::signal::{Fatal, Signal};

#[derive(Clone, Serialize, Deserialize)]
pub struct Held {
    pub location: Location,
    pub lease: LeaseId,
    pub ends: Moment,
}

/// The first message to the keeper.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub command: Vec<OsString>,
    pub schedule: Schedule,
    pub held: Held,
    pub signals: Fatal,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    Extend(Moment),
    Forward(Signal),
    Stop,
}

#[derive(Serialize, Deserialize)]
pub enum Report {
    /// The command has ended, and these processes that it started have not.
    OutlivedBy(Vec<String>),
    CannotRun(String),
    /// Nothing that the command started is left.
    Ended(Ending),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Ending {
    /// With the exit code that a shell would report.
    Exited(u8),
    /// The lease was not renewed in time, and the command was stopped.
    Expired,
    /// The store said that the lease is gone or broken, and the command was stopped.
    Revoked,
}
