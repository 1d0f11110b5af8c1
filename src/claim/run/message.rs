//! What the supervisor and the keeper tell each other.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use super::schedule::Schedule;
use crate::platform::clock::Moment;
use crate::platform::signal::{Fatal, Signal};

/// The first message to the keeper.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub command: Vec<OsString>,
    pub schedule: Schedule,
    pub lease_ends: Moment,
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

#[derive(Serialize, Deserialize)]
pub enum Ending {
    /// With the exit code that a shell would report.
    Exited(u8),
    /// The lease was lost, and the command was stopped.
    Stopped,
}
