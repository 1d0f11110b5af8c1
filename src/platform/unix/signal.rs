//! The signals that ask a process to end.

use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{io, thread};

use serde::{Deserialize, Serialize};
use signal_hook::consts::signal::*;
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;

const ENDING: [i32; 9] = [
    SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ,
];

/// A process that was started to ignore SIGCHLD cannot learn how its children ended.
pub fn heed_children() -> io::Result<()> {
    signal_hook::flag::register(SIGCHLD, Arc::default()).map(drop)
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Signal {
    pub(super) number: i32,
    /// A key on the terminal signals a whole process group.
    pub(super) was_typed: bool,
}

impl Signal {
    pub const TERMINATE: Self = Self {
        number: SIGTERM,
        was_typed: false,
    };
    pub(super) const KILL: Self = Self {
        number: SIGKILL,
        was_typed: false,
    };
    pub(super) const CONTINUE: Self = Self {
        number: SIGCONT,
        was_typed: false,
    };

    /// Unlike the signals that a program gives its own meaning to.
    pub fn asks_to_end(self) -> bool {
        matches!(self.number, SIGHUP | SIGINT | SIGQUIT | SIGTERM)
    }

    /// Ends this process as if the signal had never been caught.
    pub fn take_effect(self) {
        signal_hook::low_level::emulate_default_handler(self.number)
            .expect("the signal is a known one");
    }
}

/// The signals that would end this process. One that it was started to ignore, as by `nohup`, is left out:
/// to catch it would undo that, for its children too.
#[derive(Clone, Serialize, Deserialize)]
pub struct Fatal(Vec<i32>);

impl Fatal {
    /// `sigaction` is unsafe, so this asks others.
    pub fn find() -> Self {
        Self::from_the_kernel().unwrap_or_else(Self::from_a_shell)
    }

    fn from_the_kernel() -> Option<Self> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let mask = status
            .lines()
            .find_map(|line| line.strip_prefix("SigIgn:"))?;
        let ignored = u128::from_str_radix(mask.trim(), 16).ok()?;
        let is_heeded = |number: &i32| ignored >> (number - 1) & 1 == 0;
        Some(Self(ENDING.into_iter().filter(is_heeded).collect()))
    }

    /// It cannot trap what it was started to ignore.
    fn from_a_shell() -> Self {
        let script = r#"for signal do trap "echo $signal" "$signal"; kill "-$signal" $$; done"#;
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", script, "sh"])
            .args(ENDING.map(|number| number.to_string()));
        let Ok(output) = shell.env_clear().stdin(Stdio::null()).output() else {
            return Self(ENDING.to_vec());
        };
        Self(
            String::from_utf8_lossy(&output.stdout)
                .lines()
                .filter_map(|line| line.parse().ok())
                .collect(),
        )
    }

    /// From now on, they are kept for later.
    pub fn hold(&self) -> io::Result<Caught> {
        SignalsInfo::new(&self.0).map(Caught)
    }
}

pub struct Caught(SignalsInfo<WithOrigin>);

impl Caught {
    pub fn take(&mut self) -> Option<Signal> {
        self.0.pending().next().map(|origin| Signal {
            number: origin.signal,
            was_typed: false,
        })
    }

    /// Passes on those that have come and those that will, in a thread of its own.
    pub fn handle(mut self, mut handle: impl FnMut(Signal) + Send + 'static) {
        thread::spawn(move || {
            for origin in &mut self.0 {
                let was_typed =
                    origin.process.is_none() && matches!(origin.signal, SIGINT | SIGQUIT);
                handle(Signal {
                    number: origin.signal,
                    was_typed,
                });
            }
        });
    }
}
