//! Where a `claim` command stands: its store, and the subjects and holder that its arguments mean.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};

use super::arguments::One;
use super::view;
use crate::claim::identity::Identity;
use crate::claim::key::{Keys, Subject};
use crate::claim::ledger::{Holder, LeaseId, Ledger};
use crate::claim::patience::Patience;
use crate::claim::store::{Location, Store};
use crate::cli::tell;
use crate::config::Project;
use crate::git::Repository;
use crate::text::shell_word;

pub struct Session {
    pub project: Project,
    pub global: bool,
    pub location: Location,
}

impl Session {
    pub fn new(project: Project, global: bool) -> Result<Self> {
        let location = if global {
            Location::global()?
        } else {
            Location::of(&project)?
        };
        Ok(Self {
            project,
            global,
            location,
        })
    }

    pub fn ledger(&self, wait: Option<Duration>) -> Ledger {
        Ledger {
            store: Store::at(self.location.clone(), Patience::new(wait, tell)),
            freshness: self.project.config.claims.freshness,
        }
    }

    pub fn keys(&self) -> Result<Keys<'_>> {
        ensure!(
            !self.global,
            "--global takes --key, not a path: a path belongs to one repository"
        );
        Keys::of(&self.project, &self.location)
    }

    pub fn subjects(
        &self,
        paths: &[PathBuf],
        trees: &[PathBuf],
        names: &[String],
    ) -> Result<Vec<Subject>> {
        let mut subjects = names
            .iter()
            .map(|name| Subject::named(name))
            .collect::<Result<Vec<_>>>()?;
        if !paths.is_empty() || !trees.is_empty() {
            let (keys, cwd) = (self.keys()?, &self.project.cwd);
            for path in paths {
                subjects.push(keys.subject(&cwd.join(path))?);
            }
            for folder in trees {
                subjects.push(keys.tree(&cwd.join(folder))?);
            }
        }
        subjects.sort_by(|a, b| a.identity.cmp(&b.identity));
        subjects.dedup_by(|a, b| a.identity == b.identity);
        Ok(subjects)
    }

    pub fn subject(&self, One { path, tree, key }: One) -> Result<Subject> {
        let mut subjects = self.subjects(path.as_slice(), tree.as_slice(), key.as_slice())?;
        Ok(subjects.remove(0))
    }

    pub fn name(&self, given: Option<String>) -> String {
        let user = || env::var("USER").unwrap_or_else(|_| "someone".to_owned());
        given.unwrap_or_else(|| format!("{} in {}", user(), self.project.root.display()))
    }

    pub fn holder(&self, name: Option<String>, note: Option<String>) -> Holder {
        let worktree = self
            .repository()
            .map(|repository| repository.worktree.display().to_string());
        Holder {
            name: self.name(name),
            note: note.unwrap_or_default(),
            worktree: worktree.unwrap_or_default(),
            branch: self
                .repository()
                .and_then(Repository::branch)
                .unwrap_or_default(),
        }
    }

    /// The arguments that name it in a command which is run here.
    pub fn spelling(&self, identity: &Identity) -> String {
        let from_here = |below: &str| {
            let top = self
                .repository()
                .map(|repository| repository.worktree.as_path());
            let start = match top {
                Some(top) if top != self.project.cwd => top,
                _ if below.is_empty() || below.starts_with('-') => Path::new("."),
                _ => Path::new(""),
            };
            shell_word(&start.join(below).to_string_lossy()).into_owned()
        };
        match identity {
            Identity::Named(name) if self.global => format!("--global --key={}", shell_word(name)),
            Identity::Named(name) => format!("--key={}", shell_word(name)),
            Identity::Path(path) => from_here(path),
            Identity::Tree(folder) => format!("--tree {}", from_here(folder)),
        }
    }

    /// Who broke the lease and why, if the store can say so at once.
    pub fn break_of(&self, lease: &LeaseId) -> Option<String> {
        let event = self.ledger(Some(Duration::ZERO)).break_of(lease).ok()??;
        Some(format!("the claim was {}", view::event("broken", &event)))
    }

    /// `--global` works without one, even where git fails.
    fn repository(&self) -> Option<&Repository> {
        self.project.repository().ok().flatten()
    }
}
