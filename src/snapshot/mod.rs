//! One page that tells an agent with no memory where it stands.

mod notes;
mod page;
mod seal;
#[cfg(feature = "symbols")]
mod symbols;
mod tree;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::config::Project;
use crate::scratch::{self, base::Base, name};
use crate::text;
use page::{Keep, Section};
use seal::Seal;
use tree::{Head, Tree, in_project};

const RECENT_COMMITS: usize = 10;
pub const NO_GIT: &str =
    "This is not a git repository, so git facts are missing. `promptlint init` adds them.";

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
        let tree = Tree::read(project, request.output)?;
        let notes = notes::read(project)?;
        let seal = Seal::of(&tree, &notes);
        let [memory, decisions] = notes;

        let mut sections = Vec::new();
        if tree.repository.is_some() {
            let changes = tree
                .changes
                .iter()
                .map(|change| format!("{} {}", change.status, change.path.display()));
            sections.push(Section::listing(
                "Uncommitted files",
                "uncommitted file",
                3,
                changes,
            ));
            sections.push(Section::listing(
                "Recent commits",
                "commit",
                2,
                tree.recent_commits(RECENT_COMMITS)?,
            ));
        }
        sections.push(Section::quote(
            "Project memory",
            "memory line",
            4,
            &memory,
            Keep::First,
        ));
        sections.push(Section::quote(
            "Decisions",
            "decision line",
            3,
            &decisions,
            Keep::Last,
        ));
        sections.push(symbol_map(&tree, &focus)?);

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

fn heading(tree: &Tree) -> String {
    let code = |text: &str| text::code_span(&text::inert(text));
    let mut heading = format!(
        "# Snapshot\n\n- Repository: {}\n- Worktree: {}\n",
        code(&tree.name()),
        code(&tree.root.to_string_lossy())
    );
    heading += &match &tree.head {
        Some(Head { branch, commit }) => format!(
            "- Branch: {}\n- Commit: {}\n",
            branch
                .as_deref()
                .map_or("none (detached HEAD)".to_owned(), code),
            commit
                .as_deref()
                .map_or("none (no commits yet)".to_owned(), code),
        ),
        None => format!("\n{NO_GIT}\n"),
    };
    heading
}

#[cfg(feature = "symbols")]
fn symbol_map(tree: &Tree, focus: &[PathBuf]) -> Result<Section> {
    let entry = |symbol: symbols::Symbol| {
        (
            symbol.path.display().to_string(),
            format!("{}: {}", symbol.line, symbol.signature),
        )
    };
    Ok(Section::grouped(
        "Symbol map",
        "symbol",
        8,
        symbols::ranked(tree, focus)?.into_iter().map(entry),
    ))
}

#[cfg(not(feature = "symbols"))]
fn symbol_map(_: &Tree, _: &[PathBuf]) -> Result<Section> {
    Ok(Section::listing(
        "Symbol map",
        "line",
        1,
        ["This build lacks the `symbols` feature.".to_owned()],
    ))
}
