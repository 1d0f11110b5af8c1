//! How widely a name is shared, and whether it differs from run to run.

use crate::lint::access::path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// A temp directory: common to the machine.
    Temp,
    /// Common to all of a user's repositories.
    Home,
    /// Common to sibling worktrees.
    AboveCheckout,
    /// A host's scratchpad: common to the agents of one session.
    Scratchpad,
    Checkout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Constant,
    /// Varies by something that two runs can share.
    Weak,
    /// Varies by process or session id.
    Session,
    PerRun,
}

/// `None` for a name under a private or unknown directory, and for a temp directory itself.
pub fn scope(name: &str) -> Option<Scope> {
    let components = path::components(name);
    let is_scratchpad = |component: &&str| component.to_ascii_lowercase().contains("scratchpad");
    if path::temp_root(name).is_some() {
        path::below_temp(name).map(|_| Scope::Temp)
    } else if components[..components.len() - 1].iter().any(is_scratchpad) {
        Some(Scope::Scratchpad)
    } else if name.starts_with("~/") {
        Some(Scope::Home)
    } else if name.starts_with("../") {
        Some(Scope::AboveCheckout)
    } else {
        let is_relative = name.starts_with(|c: char| c.is_alphanumeric() || c == '.' || c == '_');
        (is_relative && !name.contains([':', ' ', '='])).then_some(Scope::Checkout)
    }
}

pub fn key(name: &str) -> Key {
    let below = below_root(name);
    if path::is_per_run(below) {
        Key::PerRun
    } else if path::is_per_session(below) {
        Key::Session
    } else if path::variable_parts(below).is_empty() {
        Key::Constant
    } else {
        Key::Weak
    }
}

/// The name without its temp directory or scratchpad, which may be a variable that tells no runs apart.
pub fn below_root(name: &str) -> &str {
    match scope(name) {
        Some(Scope::Scratchpad) => name.split_once('/').map_or(name, |(_, below)| below),
        _ => &name[path::temp_root(name).unwrap_or(0)..],
    }
}

/// The directories above a temp path, from the topmost down, and then the path itself.
pub fn ancestors_and_self(name: &str) -> impl Iterator<Item = &str> {
    let root = path::temp_root(name).map_or(name.len(), |root| root + 1);
    let ends = path::components(name).into_iter().scan(0, |end, component| {
        *end += component.len() + 1;
        Some(*end - 1)
    });
    ends.filter(move |&end| end >= root).map(|end| &name[..end])
}
