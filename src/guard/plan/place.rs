//! From a name in a command to the file that it means on this machine.

use std::env;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::catalog::commands::Effect;
use crate::catalog::vocabulary::NAMES;
use crate::lint::extract::START;
use crate::lint::name::{Name, temp};
use crate::platform;
use crate::platform::path::Real;
use crate::platform::path::{from_shell, resolve};

/// A host gives these alike to its hooks and to its shell.
const STEADY_VARIABLES: [&str; 3] = ["HOME", "USER", "LOGNAME"];
const UNKNOWNS: [char; 5] = ['$', '`', '{', '<', '\\'];
const WILDCARDS: [char; 2] = ['*', '?'];
const AS_IN_A_SHELL: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

pub enum Place {
    File(PathBuf),
    /// `pattern` is for what is below the folder.
    Matching {
        folder: PathBuf,
        pattern: Pattern,
    },
}

pub struct Surroundings {
    cwd: PathBuf,
    pub(super) variables: Vec<(&'static str, String)>,
}

impl Surroundings {
    pub(super) fn of(cwd: &Path) -> Self {
        let variables = STEADY_VARIABLES
            .into_iter()
            .filter_map(|name| Some((name, env::var(name).ok()?)));
        Self {
            cwd: cwd.to_owned(),
            variables: variables.collect(),
        }
    }

    /// They are real.
    pub fn temp_directories(&self) -> Vec<PathBuf> {
        let named = NAMES
            .temp_variables
            .iter()
            .filter_map(|name| directory_in(name));
        let all = NAMES
            .temp_directories
            .iter()
            .filter_map(|directory| from_shell(directory))
            .chain(named);
        all.filter_map(|directory| directory.real().ok()).collect()
    }

    pub fn path(&self, name: &Name) -> Option<PathBuf> {
        match self.place(name, Effect::Read)? {
            Place::File(path) => Some(path),
            Place::Matching { .. } => None,
        }
    }

    pub(super) fn place(&self, name: &Name, effect: Effect) -> Option<Place> {
        let (first, rest) = name.as_str().split_once('/').unwrap_or((name.as_str(), ""));
        let (root, rest) = match first {
            START => (self.cwd.clone(), rest),
            "~" => (env::home_dir()?, rest),
            temp::DIRECTORY => (
                directory_in("TMPDIR").unwrap_or_else(platform::temp_directory),
                rest,
            ),
            "$XDG_RUNTIME_DIR" => (directory_in("XDG_RUNTIME_DIR")?, rest),
            _ => {
                // Its first folder may say which drive or mount is meant.
                let top = rest.split('/').next().filter(|top| {
                    first.is_empty() && !top.contains(UNKNOWNS) && !top.contains(WILDCARDS)
                });
                let top = top.unwrap_or_default();
                (
                    from_shell(&format!("{first}/{top}"))?,
                    rest[top.len()..].trim_start_matches('/'),
                )
            }
        };
        let rest = rest.replace("\\ ", " ");
        if name.as_str().is_empty() || rest.contains(UNKNOWNS) {
            return None;
        }
        let Some(wildcard) = rest.find(WILDCARDS) else {
            return real(&root.join(rest), effect).map(Place::File);
        };
        let (folder, below) =
            rest.split_at(rest[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
        Some(Place::Matching {
            folder: resolve(&root.join(folder)).ok()?,
            pattern: Pattern::new(below).ok()?,
        })
    }
}

fn directory_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable)
        .map(PathBuf::from)
        .filter(|path| path.is_absolute())
}

/// To delete a link does nothing to its target.
pub(super) fn real(path: &Path, effect: Effect) -> Option<PathBuf> {
    match (effect, path.parent(), path.file_name()) {
        (Effect::Delete, Some(folder), Some(name)) => Some(resolve(folder).ok()?.join(name)),
        _ => resolve(path).ok(),
    }
}

impl Place {
    /// All that it can mean is this, or below this.
    pub fn top(&self) -> &Path {
        match self {
            Self::File(path) | Self::Matching { folder: path, .. } => path,
        }
    }

    pub fn means(&self, path: &Path) -> bool {
        match self {
            Self::File(own) => own == path,
            Self::Matching { folder, pattern } => (path.strip_prefix(folder)).is_ok_and(|below| {
                below != Path::new("") && pattern.matches_path_with(below, AS_IN_A_SHELL)
            }),
        }
    }

    /// For a pattern, those that exist.
    pub fn paths(&self) -> Vec<PathBuf> {
        match self {
            Self::File(path) => vec![path.clone()],
            Self::Matching { folder, pattern } => {
                let whole = format!("{}/{pattern}", Pattern::escape(&folder.to_string_lossy()));
                // Its own test for hidden files fails on a name that is not Unicode.
                let found = glob::glob(&whole).into_iter().flatten().flatten();
                found.filter(|path| self.means(path)).collect()
            }
        }
    }
}
