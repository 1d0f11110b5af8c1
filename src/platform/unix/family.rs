//! A command and all that it starts, in whatever process group or session.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{io, thread};

use rustix::io::retry_on_intr;
use rustix::process::{self as system, Pid, WaitId, WaitIdOptions, WaitOptions, WaitStatus};

use super::process_table::{Census, Process, descendants, own_group};
use super::signal::Signal;

const POLL: Duration = Duration::from_millis(10);
/// A process that forks and exits again and again is caught only by rounds with no pause between them.
const KILLING_ROUNDS: usize = 100;

pub enum Death {
    /// With the exit code that a shell would report.
    OfTheCommand(u8),
    OfTheLast,
}

/// Where a command is about to be started.
pub struct Home {
    /// Only one process group can read a terminal, so where there is one, the command stays in its caller's.
    shares_group: bool,
    callers_group: i32,
}

pub struct Family {
    command: Pid,
    home: Home,
}

impl Home {
    /// This process must have no children. It leaves its session as early as it can: what stops or kills its
    /// caller's process group must leave it standing.
    pub fn prepare() -> io::Result<Self> {
        adopt_orphans()?;
        let home = Self {
            shares_group: File::open("/dev/tty").is_ok(),
            callers_group: own_group(),
        };
        if !home.shares_group {
            system::setsid()?;
        }
        Ok(home)
    }

    pub fn start(
        self,
        command: &[OsString],
        variable: (&str, String),
        input: Stdio,
        report: impl Fn(Death) + Send + 'static,
    ) -> io::Result<Family> {
        let mut process = Command::new(&command[0]);
        process.envs([variable]);
        let has_own_group = !self.shares_group;
        if has_own_group {
            process.process_group(0);
        }
        let command = Pid::from_child(&process.args(&command[1..]).stdin(input).spawn()?);
        if self.shares_group {
            system::setsid().expect("this process leads no group");
        }
        thread::spawn(move || {
            while let Ok(Some((pid, status))) = retry_on_intr(|| system::wait(WaitOptions::empty()))
            {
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
        Ok(Family {
            command,
            home: self,
        })
    }
}

impl Family {
    /// The name and number of each member.
    pub fn living() -> Vec<String> {
        descendants()
            .iter()
            .filter(|process| !process.is_zombie)
            .map(Process::describe)
            .collect()
    }

    /// A request to end goes to each member once, and wakes those that are stopped. Other signals mean what
    /// the command makes them mean.
    pub fn send(&self, signal: Signal) {
        if !signal.asks_to_end() {
            return self.send_to_the_command(signal);
        }
        let members = descendants();
        for signal in [signal, Signal::CONTINUE] {
            self.send_to(&members, signal);
        }
    }

    pub fn kill(&self) {
        let mut census = Census::default();
        for _ in (0..KILLING_ROUNDS).take_while(|_| has_children()) {
            self.send_to(&census.descendants(), Signal::KILL);
        }
        if !self.home.shares_group {
            self.send_to_the_command(Signal::KILL);
        }
    }

    fn send_to(&self, members: &[Process], signal: Signal) {
        // Where processes cannot be listed, the command is all that is known.
        if members.is_empty() && !(signal.was_typed && self.home.shares_group) {
            self.send_to_the_command(signal);
        }
        send_by_group(members, self.home.callers_group, signal);
    }

    fn send_to_the_command(&self, signal: Signal) {
        let kill = if self.home.shares_group {
            system::kill_process
        } else {
            system::kill_process_group
        };
        deliver(kill, self.command, signal);
    }
}

/// Inherits a family from a child that dies.
pub struct Heir {
    /// After `job & exec promptlint`, this process has children that are none of its business.
    census: Census,
}

impl Heir {
    pub fn appoint() -> io::Result<Self> {
        adopt_orphans()?;
        Ok(Self {
            census: if has_children() {
                Census::without(&descendants())
            } else {
                Census::default()
            },
        })
    }

    /// Returns when the whole family is dead.
    pub fn kill_all(&self) {
        loop {
            let mut census = self.census.clone();
            for _ in 0..KILLING_ROUNDS {
                let members = census.descendants();
                if members.is_empty() {
                    return;
                }
                send_by_group(&members, own_group(), Signal::KILL);
                while let Ok(Some(_)) = system::wait(WaitOptions::NOHANG) {}
            }
            thread::sleep(POLL);
        }
    }
}

/// A signal to a group cannot miss what is being forked. The caller's group holds others too, so there each
/// member gets its own, unless the terminal has seen to that.
fn send_by_group(members: &[Process], callers_group: i32, signal: Signal) {
    let (near, far): (Vec<_>, Vec<_>) = members
        .iter()
        .partition(|member| member.group == callers_group);
    for member in near.iter().rev().filter(|_| !signal.was_typed) {
        deliver(system::kill_process, member.pid, signal);
    }
    let groups: HashSet<_> = far
        .iter()
        .filter_map(|member| Pid::from_raw(member.group))
        .collect();
    // To `kill`, group 1 means every process.
    groups
        .into_iter()
        .filter(|group| !group.is_init())
        .for_each(|group| deliver(system::kill_process_group, group, signal));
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
    system::waitid(
        WaitId::All,
        WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT,
    )
    .is_ok()
}

fn has_members(group: Pid) -> bool {
    system::test_kill_process_group(group).is_ok()
}

fn exit_code(status: WaitStatus) -> u8 {
    let code = status
        .exit_status()
        .or(status.terminating_signal().map(|signal| 128 + signal));
    code.and_then(|code| code.try_into().ok())
        .unwrap_or(u8::MAX)
}
