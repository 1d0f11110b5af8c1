//! Where a link starts, and its path from there.

use std::path::{Component, Path, PathBuf};

use crate::lint::name::{hole, spelling};

pub struct Place {
    pub start: Start,
    pub path: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// The folder of the file that has the link, or the nearest one above it that fits.
    Near,
    Plugin,
    Project,
    /// A host's folder, into which the project's files are copied.
    Installed,
}

const PLUGIN_ROOTS: [&str; 2] = ["PLUGIN_ROOT", "extensionPath"];
const PROJECT_ROOTS: [&str; 5] = [
    "PROJECT_DIR",
    "PROJECT_ROOT",
    "REPO_ROOT",
    "workspace",
    "--show-toplevel",
];

impl Place {
    /// `None` for a path of the machine, or a URL.
    pub fn parse(written: &str) -> Option<Self> {
        let written = written.replace(['"', '\''], "").replace('\\', "/");
        let components: Vec<_> = spelling::components(&written).collect();
        let is_a_folder_variable =
            |part: &&str| part.starts_with(['$', '{', '<', '%']) && hole::length(part).is_some();
        let known = components[..components.len() - 1]
            .iter()
            .rposition(is_a_folder_variable)
            .map_or(0, |last| last + 1);
        let (unknown, path) = (components[..known].concat(), components[known..].join("/"));
        let is_in_a_hidden_folder = path
            .split('/')
            .any(|part| part.starts_with('.') && part.contains(char::is_alphabetic));
        let is_at_home = written.starts_with('~') || unknown.contains("HOME");
        let start = match () {
            () if written.contains("://") || written.starts_with('/') => return None,
            () if is_at_home && !is_in_a_hidden_folder => return None,
            () if is_in_a_hidden_folder && !unknown.contains("PROJECT_DIR") => Start::Installed,
            () if PLUGIN_ROOTS.iter().any(|root| unknown.contains(root)) => Start::Plugin,
            () if PROJECT_ROOTS.iter().any(|root| unknown.contains(root)) => Start::Project,
            () => Start::Near,
        };
        Some(Self {
            start,
            path: path.trim_start_matches("~/").to_owned(),
        })
    }
}

/// With no `.` or `..`.
pub fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        if component != Component::ParentDir || !normal.pop() {
            normal.push(component);
        }
    }
    normal
}
