//! What a claim excludes others from. It owes nothing to the config, which can differ between worktrees.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Error, Result, bail};

/// Paths are canonical, and start at the root of the worktree.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Identity {
    Named(String),
    Path(String),
    /// A folder with all below it.
    Tree(String),
}

impl Identity {
    pub fn is_tree(&self) -> bool {
        matches!(self, Self::Tree(_))
    }

    /// Whether the two cannot be held at once.
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self.path(), other.path()) {
            (Some(one), Some(another)) if self.is_tree() || other.is_tree() => {
                one.starts_with(another) || another.starts_with(one)
            }
            _ => self == other,
        }
    }

    pub fn covers(&self, other: &Self) -> bool {
        match (self, other.path()) {
            (Self::Tree(folder), Some(path)) => path.starts_with(folder),
            _ => self == other,
        }
    }

    /// A folder is called by one path, whether it is claimed as a tree or by itself.
    pub fn namesakes(&self) -> [Self; 2] {
        match self {
            Self::Named(_) => [self.clone(), self.clone()],
            Self::Path(path) | Self::Tree(path) => {
                [Self::Path(path.clone()), Self::Tree(path.clone())]
            }
        }
    }

    fn path(&self) -> Option<&Path> {
        match self {
            Self::Named(_) => None,
            Self::Path(path) | Self::Tree(path) => Some(Path::new(path)),
        }
    }
}

/// As it is stored.
impl fmt::Display for Identity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(name) => write!(out, "key:{name}"),
            Self::Path(path) => write!(out, "path:{path}"),
            Self::Tree(path) => write!(out, "tree:{path}"),
        }
    }
}

impl FromStr for Identity {
    type Err = Error;

    fn from_str(stored: &str) -> Result<Self> {
        Ok(match stored.split_once(':') {
            Some(("key", name)) => Self::Named(name.to_owned()),
            Some(("path", path)) => Self::Path(path.to_owned()),
            Some(("tree", path)) => Self::Tree(path.to_owned()),
            _ => bail!("it is damaged: a row is about no known thing"),
        })
    }
}
