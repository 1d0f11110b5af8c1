//! The processes that descend from this one.

use std::collections::HashSet;

use rustix::process::{Pid, getpid};

pub struct Process {
    pub(super) pid: Pid,
    parent: i32,
    pub(super) group: i32,
    pub(super) is_zombie: bool,
    name: String,
}

impl Process {
    pub fn describe(&self) -> String {
        format!("{} ({})", self.name, self.pid)
    }

    /// From `state parent group`, in which order both sources give them.
    fn parse<'a>(pid: &str, name: &str, mut fields: impl Iterator<Item = &'a str>) -> Option<Self> {
        Some(Self {
            pid: Pid::from_raw(pid.parse().ok()?)?,
            is_zombie: fields.next()?.starts_with('Z'),
            parent: fields.next()?.parse().ok()?,
            group: fields.next()?.parse().ok()?,
            name: name.to_owned(),
        })
    }
}

/// Remembers which processes are not of the family, and does not read them again.
#[derive(Clone, Default)]
pub struct Census {
    outsiders: HashSet<Pid>,
}

impl Census {
    /// Parents come before their children.
    pub fn descendants(&mut self) -> Vec<Process> {
        let mut others = all_but(&self.outsiders);
        let (mut found, mut parents) = (Vec::new(), vec![getpid()]);
        while let Some(parent) = parents.pop() {
            for child in others.extract_if(.., |process| process.parent == parent.as_raw_pid()) {
                parents.push(child.pid);
                found.push(child);
            }
        }
        self.outsiders
            .extend(others.iter().map(|process| process.pid));
        found
    }

    pub fn without(strangers: &[Process]) -> Self {
        Self {
            outsiders: strangers.iter().map(|process| process.pid).collect(),
        }
    }
}

pub fn descendants() -> Vec<Process> {
    Census::default().descendants()
}

/// Not from `getpgrp`, whose wrapper cannot return the 0 of a group outside this namespace.
#[cfg(target_os = "linux")]
pub fn own_group() -> i32 {
    read(getpid()).map_or(0, |process| process.group)
}

#[cfg(target_os = "linux")]
fn read(pid: Pid) -> Option<Process> {
    let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    let (pid, rest) = stat.split_once(" (")?;
    let (name, fields) = rest.rsplit_once(") ")?;
    Process::parse(pid, name, fields.split(' '))
}

#[cfg(target_os = "linux")]
fn all_but(known: &HashSet<Pid>) -> Vec<Process> {
    use std::fs;

    // A sandbox can show the `/proc` of another namespace, whose numbers mean other processes here.
    if !fs::read_link("/proc/self").is_ok_and(|own| *own == *getpid().to_string()) {
        return Vec::new();
    }
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?));
    pids.filter(|pid| !known.contains(pid))
        .filter_map(read)
        .collect()
}

#[cfg(not(target_os = "linux"))]
pub fn own_group() -> i32 {
    rustix::process::getpgrp().as_raw_pid()
}

#[cfg(not(target_os = "linux"))]
fn all_but(known: &HashSet<Pid>) -> Vec<Process> {
    use std::process::{Command, Stdio};

    let mut ps = Command::new("/bin/ps");
    ps.arg("-A").args(
        ["pid=", "state=", "ppid=", "pgid=", "ucomm="]
            .iter()
            .flat_map(|field| ["-o", field]),
    );
    let Ok(mut ps) = ps.stdin(Stdio::null()).stdout(Stdio::piped()).spawn() else {
        return Vec::new();
    };
    let table = ps
        .stdout
        .take()
        .and_then(|out| std::io::read_to_string(out).ok())
        .unwrap_or_default();
    // A thread that waits for any child may have been quicker.
    let _ = ps.wait();
    let read = |line: &str| {
        let mut fields = line.split_whitespace();
        Process::parse(fields.next()?, fields.next_back()?, fields)
    };
    let is_new =
        |process: &Process| process.pid != Pid::from_child(&ps) && !known.contains(&process.pid);
    table.lines().filter_map(read).filter(is_new).collect()
}
