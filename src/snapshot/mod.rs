//! One page that tells an agent with no memory where it stands.

mod agent_files;
mod inventory;
mod layout;
mod manifest;
mod notes;
mod page;
mod seal;
mod sections;
#[cfg(feature = "symbols")]
mod symbols;
mod tree;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::config::Project;
use crate::scratch::{self, base::Base, name};
use crate::text;
use inventory::Inventory;
use manifest::Facts;
use seal::Seal;
pub use sections::NO_GIT;
use sections::{heading, overview, state, symbol_map};
use tree::{Head, Tree, in_project};

pub struct Request<'a> {
    pub tokens: usize,
    pub focus: &'a [PathBuf],
    /// Where the page will be saved, as a page does not list itself.
    pub output: Option<&'a Path>,
}

pub struct Snapshot {
    pub page: String,
    file_name: String,
}

impl Snapshot {
    pub fn take(project: &Project, request: &Request) -> Result<Self> {
        let focus = request
            .focus
            .iter()
            .map(|path| in_project(project, path))
            .collect::<Result<Vec<_>>>()?;
        let repository = project.repository()?;
        let (tree, inventory) = rayon::join(
            || Tree::read(project, request.output),
            || repository.map(Inventory::of_repository).transpose(),
        );
        let tree = tree?;
        let mut inventory = inventory?.unwrap_or_else(|| Inventory::of_plain_directory(&tree));
        if let Some(output) = request.output {
            inventory.leave_out(output);
        }
        let notes = notes::read(project)?;

        let facts = Facts::of(&inventory);
        let (symbols, (seal, state, overview)) = rayon::join(
            || symbol_map(&tree, &inventory, &facts.entries, &focus),
            || {
                (
                    Seal::of(&tree, &notes),
                    state(&tree, &notes),
                    overview(&tree, &inventory, &facts),
                )
            },
        );
        let sections: Vec<_> = state?
            .into_iter()
            .chain(overview)
            .chain([symbols])
            .collect();

        let page = seal.close(page::render(
            &heading(&tree),
            &sections,
            request.tokens,
            Seal::LENGTH,
        )?);
        let commit = match &tree.head {
            Some(Head {
                commit: Some(commit),
                ..
            }) => &commit[..7],
            Some(_) => "init",
            None => "nogit",
        };
        Ok(Self {
            file_name: name::of_snapshot(&tree.name(), commit, page.as_bytes()),
            page,
        })
    }

    /// Saves it at `output`, else under a name that only this content has.
    pub fn save(&self, output: Option<&Path>) -> Result<PathBuf> {
        let Some(output) = output else {
            let base = Base::for_snapshots()?;
            let _lock = base.lock();
            return self.save(Some(base.path()));
        };
        let path = if output.is_dir() {
            output.join(&self.file_name)
        } else {
            output.to_owned()
        };
        ensure!(
            !path.exists() || path.is_file(),
            "cannot write {}: not a regular file",
            path.display()
        );
        scratch::write_whole(&path, self.page.as_bytes())?;
        Ok(path)
    }
}

/// Why the page in `file` does not describe the worktree as it is now. `None` if it does.
pub fn staleness(project: &Project, file: &Path) -> Result<Option<&'static str>> {
    let page =
        text::decode(&fs::read(file).with_context(|| format!("cannot read {}", file.display()))?)
            .into_owned();
    let now = Seal::of(&Tree::read(project, Some(file))?, &notes::read(project)?);
    now.compare(&page.replace("\r\n", "\n"))
        .with_context(|| format!("cannot verify {}", file.display()))
}
