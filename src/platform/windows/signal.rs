//! Ctrl-C and Ctrl-Break, which the console sends to all its processes.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, Once};
use std::{io, process, thread};

use serde::{Deserialize, Serialize};

/// As a shell reports it.
const INTERRUPTED: i32 = 130;

pub fn heed_children() -> io::Result<()> {
    Ok(())
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Signal {
    pub(super) was_typed: bool,
}

impl Signal {
    pub const TERMINATE: Self = Self { was_typed: false };

    pub fn asks_to_end(self) -> bool {
        true
    }

    /// Ends this process as if the signal had never been caught.
    pub fn take_effect(self) {
        process::exit(INTERRUPTED);
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Fatal;

impl Fatal {
    pub fn find() -> Self {
        Self
    }

    /// From now on, they are kept for later.
    pub fn hold(&self) -> io::Result<Caught> {
        static HOLDERS: Mutex<Vec<mpsc::Sender<Signal>>> = Mutex::new(Vec::new());
        static HANDLER: Once = Once::new();
        let holders = || HOLDERS.lock().expect("no holder panics");
        let (holder, caught) = mpsc::channel();
        holders().push(holder);
        let tell_all =
            move || holders().retain(|holder| holder.send(Signal { was_typed: true }).is_ok());
        let mut outcome = Ok(());
        HANDLER.call_once(|| outcome = ctrlc::set_handler(tell_all));
        outcome.map(|()| Caught(caught)).map_err(io::Error::other)
    }
}

pub struct Caught(Receiver<Signal>);

impl Caught {
    pub fn take(&mut self) -> Option<Signal> {
        self.0.try_recv().ok()
    }

    /// Passes on those that have come and those that will, in a thread of its own.
    pub fn handle(self, handle: impl FnMut(Signal) + Send + 'static) {
        thread::spawn(move || self.0.into_iter().for_each(handle));
    }
}
