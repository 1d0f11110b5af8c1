//! The twin, and messages to and from it. Here it is a thread: the job object sees to it that the command does not
//! outlive this process.

use std::process::Stdio;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, MutexGuard};
use std::{io, thread};

use serde::Serialize;
use serde::de::DeserializeOwned;

static TWINS_ENDS: Mutex<Option<(Outbox, Inbox)>> = Mutex::new(None);

#[derive(Clone)]
pub struct Outbox(Sender<String>);

pub struct Inbox(Receiver<String>);

pub struct Twin {
    pub outbox: Outbox,
    pub inbox: Inbox,
}

impl Twin {
    pub fn start(name: &str, _argument: &str, work: fn()) -> io::Result<Self> {
        let ((outbox, their_inbox), (their_outbox, inbox)) = (mpsc::channel(), mpsc::channel());
        *twins_ends() = Some((Outbox(their_outbox), Inbox(their_inbox)));
        thread::Builder::new().name(name.to_owned()).spawn(work)?;
        Ok(Self {
            outbox: Outbox(outbox),
            inbox: Inbox(inbox),
        })
    }
}

/// In the twin: the channel, and the standard input of the process.
pub fn join(_name: &str) -> io::Result<(Outbox, Inbox, Stdio)> {
    let (outbox, inbox) = twins_ends().take().ok_or(io::ErrorKind::NotConnected)?;
    Ok((outbox, inbox, Stdio::inherit()))
}

fn twins_ends() -> MutexGuard<'static, Option<(Outbox, Inbox)>> {
    TWINS_ENDS.lock().expect("nothing panics while it has them")
}

impl Outbox {
    /// Whether the other end was there to take it.
    pub fn send(&self, message: &impl Serialize) -> bool {
        let line = serde_json::to_string(message).expect("a message has no map");
        self.0.send(line).is_ok()
    }
}

impl Inbox {
    /// `None` once the other end has gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Option<T> {
        serde_json::from_str(&self.0.recv().ok()?).ok()
    }
}
