//! Signals and process groups, for `claim run`.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;

use anyhow::{Context, Result};
use rustix::process::{self as system, Pid};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;

pub struct Signal {
    number: i32,
    from_terminal: bool,
}

/// From now on, the signals that would end this process go to `handle` instead.
pub fn on_signals(handle: impl Fn(Signal) + Send + 'static) -> Result<()> {
    let mut signals = SignalsInfo::<WithOrigin>::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2])?;
    thread::spawn(move || {
        for origin in &mut signals {
            handle(Signal { number: origin.signal, from_terminal: origin.process.is_none() });
        }
    });
    Ok(())
}

/// A command with all that it starts, which does not outlive this process.
pub struct Job {
    pid: Pid,
    /// A command that reads the terminal has to stay in our process group.
    own_group: bool,
    watchdog: Child,
}

impl Job {
    pub fn spawn(command: &[OsString]) -> Result<(Self, Child)> {
        // Nothing can be done on SIGKILL, so a shell waits for our end of a pipe to close.
        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", r#"read -r job || exit; read -r _; kill -s KILL -- "$job""#]).process_group(0);
        let watchdog = watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let watchdog = watchdog.context("cannot run /bin/sh")?;

        let own_group = !io::stdin().is_terminal();
        let mut process = Command::new(&command[0]);
        if own_group {
            process.process_group(0);
        }
        let child = process
            .args(&command[1..])
            .spawn()
            .with_context(|| format!("cannot run {}", command[0].display()))?;
        if let Some(mut pipe) = watchdog.stdin.as_ref() {
            let target = format!("{}{}\n", if own_group { "-" } else { "" }, child.id());
            // Without its watchdog the job is still supervised, for as long as this process lives.
            let _ = io::Write::write_all(&mut pipe, target.as_bytes());
        }
        Ok((Self { pid: Pid::from_child(&child), own_group, watchdog }, child))
    }

    pub fn forward(&self, signal: Signal) {
        // The terminal signals our whole group, so a command in it has this one already.
        let is_news = self.own_group || !signal.from_terminal;
        system::Signal::from_named_raw(signal.number)
            .filter(|_| is_news)
            .into_iter()
            .for_each(|signal| self.send(signal));
    }

    pub fn terminate(&self) {
        self.send(system::Signal::TERM);
    }

    pub fn kill(&self) {
        self.send(system::Signal::KILL);
    }

    fn send(&self, signal: system::Signal) {
        // It fails only if the job has ended.
        let _ = if self.own_group {
            system::kill_process_group(self.pid, signal)
        } else {
            system::kill_process(self.pid, signal)
        };
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        let _ = self.watchdog.kill().and_then(|()| self.watchdog.wait());
    }
}

/// The exit code that a shell would report.
pub fn exit_code(status: ExitStatus) -> u8 {
    status
        .code()
        .or(status.signal().map(|signal| 128 + signal))
        .and_then(|code| code.try_into().ok())
        .unwrap_or(u8::MAX)
}
