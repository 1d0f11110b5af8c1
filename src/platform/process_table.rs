//! The processes that descend from this one.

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

/// Parents come before their children. The `strangers` are left out, with what descends from them.
pub fn descendants(strangers: &[Pid]) -> Vec<Process> {
    let mut others = all();
    others.retain(|process| !strangers.contains(&process.pid));
    let (mut found, mut parents) = (Vec::new(), vec![getpid()]);
    while let Some(parent) = parents.pop() {
        for child in others.extract_if(.., |process| process.parent == parent.as_raw_pid()) {
            parents.push(child.pid);
            found.push(child);
        }
    }
    found
}

#[cfg(target_os = "linux")]
fn all() -> Vec<Process> {
    use std::fs;

    // A sandbox can show the `/proc` of another namespace, whose numbers mean other processes here.
    if !fs::read_link("/proc/self").is_ok_and(|own| *own == *getpid().to_string()) {
        return Vec::new();
    }
    let read = |entry: fs::DirEntry| {
        let pid: u32 = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let (pid, rest) = stat.split_once(" (")?;
        let (name, fields) = rest.rsplit_once(") ")?;
        Process::parse(pid, name, fields.split(' '))
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect()
}

#[cfg(not(target_os = "linux"))]
fn all() -> Vec<Process> {
    use std::process::{Command, Stdio};

    let mut ps = Command::new("/bin/ps");
    ps.arg("-A").args(["pid=", "state=", "ppid=", "pgid=", "ucomm="].iter().flat_map(|field| ["-o", field]));
    let Ok(mut ps) = ps.stdin(Stdio::null()).stdout(Stdio::piped()).spawn() else { return Vec::new() };
    let table = ps.stdout.take().and_then(|out| std::io::read_to_string(out).ok()).unwrap_or_default();
    // A thread that waits for any child may have been quicker.
    let _ = ps.wait();
    let read = |line: &str| {
        let mut fields = line.split_whitespace();
        Process::parse(fields.next()?, fields.next_back()?, fields)
    };
    table.lines().filter_map(read).filter(|process| process.pid != Pid::from_child(&ps)).collect()
}
