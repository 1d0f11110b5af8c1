//! A look at one process.

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::platform::host::Sighting;

pub fn parent_id() -> u32 {
    look_at(std::process::id()).map_or(0, |own| own.parent)
}

pub fn namespace() -> String {
    String::new()
}

pub fn look_at(pid: u32) -> Option<Sighting> {
    let (mut system, pid) = (System::new().ok()?, Pid::from_u32(pid));
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        true,
        ProcessRefreshKind::nothing(),
    );
    let process = system.process(pid)?;
    let name = process.name().to_string_lossy().to_lowercase();
    Some(Sighting {
        name: name.trim_end_matches(".exe").to_owned(),
        parent: process.parent().map_or(0, Pid::as_u32),
        birth: process.start_time().to_string(),
    })
}
