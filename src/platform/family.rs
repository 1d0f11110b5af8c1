//! A command and all that it starts, in whatever process group or session.

use std::ffi::OsString;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{io, thread};

use rustix::io::retry_on_intr;
use rustix::process::{self as system, Pid, WaitId, WaitIdOptions, WaitOptions, WaitStatus};

use super::process_table::{Process, descendants};
use super::signal::Signal;

const POLL: Duration = Duration::from_millis(10);

pub enum Death {
    /// With the exit code that a shell would report.
    OfTheCommand(u8),
    OfTheLast,
}

pub struct Family {
    command: Pid,
    /// Only one process group can read a terminal, so where there is one, the command stays in its caller's.
    has_own_group: bool,
}

impl Family {
    /// This process, which must have no other children, leaves its process group on the way: what stops or
    /// kills that group must leave it standing.
    pub fn start(
        command: &[OsString],
        input: Stdio,
        report: impl Fn(Death) + Send + 'static,
    ) -> io::Result<Self> {
        adopt_orphans()?;
        let mut process = Command::new(&command[0]);
        let has_own_group = File::open("/dev/tty").is_err();
        if has_own_group {
            process.process_group(0);
            system::setpgid(None, None)?;
        }
        let command = Pid::from_child(&process.args(&command[1..]).stdin(input).spawn()?);
        system::setpgid(None, None)?;
        thread::spawn(move || {
            while let Ok(Some((pid, status))) = retry_on_intr(|| system::wait(WaitOptions::empty())) {
                if pid == command {
                    report(Death::OfTheCommand(exit_code(status)));
                }
            }
            // Where orphans cannot be adopted, their group is the only trace of them.
            while has_own_group && !cfg!(target_os = "linux") && has_members(command) {
                thread::sleep(POLL);
            }
            report(Death::OfTheLast);
        });
        Ok(Self { command, has_own_group })
    }

    /// The name and number of each member.
    pub fn living() -> Vec<String> {
        descendants(&[]).iter().filter(|process| !process.is_zombie).map(Process::describe).collect()
    }

    /// Each member gets it once.
    pub fn send(&self, signal: Signal) {
        if signal.was_typed && !self.has_own_group {
            return;
        }
        let members = descendants(&[]);
        if self.has_own_group {
            deliver(system::kill_process_group, self.command, signal);
        } else if members.is_empty() && has_children() {
            // Processes cannot be listed here, so the command is all that is known.
            deliver(system::kill_process, self.command, signal);
        }
        let is_reached = |member: &Process| self.has_own_group && member.group == self.command.as_raw_pid();
        for member in members.iter().filter(|member| !is_reached(member)) {
            deliver(system::kill_process, member.pid, signal);
        }
    }
}

/// Inherits a family from a child that dies.
pub struct Heir {
    /// After `job & exec promptlint`, this process has children that are none of its business.
    strangers: Vec<Pid>,
}

impl Heir {
    pub fn appoint() -> io::Result<Self> {
        adopt_orphans()?;
        let strangers = if has_children() { descendants(&[]) } else { Vec::new() };
        Ok(Self { strangers: strangers.iter().map(|process| process.pid).collect() })
    }

    /// Returns when the whole family is dead.
    pub fn kill_all(&self) {
        loop {
            let members = descendants(&self.strangers);
            if members.is_empty() {
                return;
            }
            for member in &members {
                deliver(system::kill_process, member.pid, Signal::KILL);
            }
            thread::sleep(POLL);
            while let Ok(Some(_)) = system::wait(WaitOptions::NOHANG) {}
        }
    }
}

fn deliver(kill: fn(Pid, system::Signal) -> rustix::io::Result<()>, target: Pid, signal: Signal) {
    let signal = system::Signal::from_named_raw(signal.number).expect("the signal is a known one");
    // It fails if the target has ended, or belongs to another user. Then there is only waiting.
    let _ = kill(target, signal);
}

/// A process whose parent dies becomes a child of this one, where it would have gone to init.
fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    system::set_child_subreaper(Some(system::getpid()))?;
    Ok(())
}

fn has_children() -> bool {
    system::waitid(WaitId::All, WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT).is_ok()
}

fn has_members(group: Pid) -> bool {
    system::test_kill_process_group(group).is_ok()
}

fn exit_code(status: WaitStatus) -> u8 {
    let code = status.exit_status().or(status.terminating_signal().map(|signal| 128 + signal));
    code.and_then(|code| code.try_into().ok()).unwrap_or(u8::MAX)
}
