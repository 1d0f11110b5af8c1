//! The process that has called a hook, and whether it is still there.

use std::env;

use super::system::sighting::{look_at, namespace, parent_id};

/// These stand between a host and its hook, and end with the hook.
const GO_BETWEENS: [&str; 18] = [
    "sh",
    "bash",
    "dash",
    "zsh",
    "ash",
    "ksh",
    "fish",
    "pwsh",
    "powershell",
    "cmd",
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

pub struct Sighting {
    pub name: String,
    pub parent: u32,
    pub birth: String,
}

impl Host {
    pub fn of_this_hook() -> Option<Self> {
        // Node, where the npm package could not put the binary in its place.
        let launcher = env::var("PROMPTLINT_LAUNCHER")
            .ok()
            .and_then(|pid| pid.parse().ok());
        let mut pid = parent_id();
        for _ in 0..MAX_GO_BETWEENS {
            let Sighting {
                name,
                parent,
                birth,
            } = look_at(pid)?;
            let is_npx = name.starts_with("npm exec") || name == "npx" || launcher == Some(pid);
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
