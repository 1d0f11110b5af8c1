//! A look at one process.

pub use std::os::unix::process::parent_id;

use crate::platform::host::Sighting;

#[cfg(target_os = "linux")]
pub fn namespace() -> String {
    let link = std::fs::read_link("/proc/self/ns/pid").unwrap_or_default();
    format!("{} ", link.display())
}

/// `None` for a zombie too.
#[cfg(target_os = "linux")]
pub fn look_at(pid: u32) -> Option<Sighting> {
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
pub fn namespace() -> String {
    String::new()
}

#[cfg(not(target_os = "linux"))]
pub fn look_at(pid: u32) -> Option<Sighting> {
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
