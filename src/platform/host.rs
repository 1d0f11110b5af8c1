//! The process that has called a hook, and whether it is still there.

use std::os::unix::process::parent_id;

/// These stand between a host and its hook, and end with the hook.
const GO_BETWEENS: [&str; 16] = [
    "sh",
    "bash",
    "dash",
    "zsh",
    "ash",
    "ksh",
    "fish",
    "pwsh",
    "env",
    "timeout",
    "nice",
    "uv",
    "uvx",
    "pipx",
    "mise",
    "promptlint",
];
const MAX_GO_BETWEENS: usize = 8;

/// A process id, and what tells that process from a later one with the same id.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Host {
    pub pid: u32,
    pub birth: String,
}

struct Sighting {
    name: String,
    parent: u32,
    birth: String,
}

impl Host {
    pub fn of_this_hook() -> Option<Self> {
        let mut pid = parent_id();
        for _ in 0..MAX_GO_BETWEENS {
            let Sighting {
                name,
                parent,
                birth,
            } = look_at(pid)?;
            let is_npx = name.starts_with("npm exec") || name == "npx";
            if !GO_BETWEENS.contains(&&*name) && !is_npx && !name.ends_with(".sh") {
                return Some(Self { pid, birth });
            }
            pid = parent;
        }
        None
    }

    /// In another namespace the id means another process, so nothing can be said.
    pub fn is_gone(&self) -> bool {
        self.birth.starts_with(&namespace())
            && look_at(self.pid).is_none_or(|now| now.birth != self.birth)
    }
}

#[cfg(target_os = "linux")]
fn namespace() -> String {
    let link = std::fs::read_link("/proc/self/ns/pid").unwrap_or_default();
    format!("{} ", link.display())
}

/// `None` for a zombie too.
#[cfg(target_os = "linux")]
fn look_at(pid: u32) -> Option<Sighting> {
    let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    let (name, fields) = stat.split_once(" (")?.1.rsplit_once(") ")?;
    let mut fields = fields.split(' ');
    fields.next().filter(|state| *state != "Z")?;
    Some(Sighting {
        name: name.to_owned(),
        parent: fields.next()?.parse().ok()?,
        birth: namespace() + fields.nth(17)?,
    })
}

#[cfg(not(target_os = "linux"))]
fn namespace() -> String {
    String::new()
}

#[cfg(not(target_os = "linux"))]
fn look_at(pid: u32) -> Option<Sighting> {
    let mut ps = std::process::Command::new("/bin/ps");
    ps.args([
        "-o",
        "ppid=",
        "-o",
        "lstart=",
        "-o",
        "ucomm=",
        "-p",
        &pid.to_string(),
    ]);
    let line =
        String::from_utf8(ps.env("LC_ALL", "C").env("TZ", "UTC").output().ok()?.stdout).ok()?;
    let words: Vec<_> = line.split_whitespace().collect();
    Some(Sighting {
        parent: words.first()?.parse().ok()?,
        birth: words.get(1..6)?.join(" "),
        name: words.get(6..)?.join(" "),
    })
}
