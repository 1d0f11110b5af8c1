//! What the page says, and how much of the budget each part may ask for.

use std::path::PathBuf;

use anyhow::Result;

use super::inventory::Inventory;
use super::manifest::{Entry, Facts};
use super::page::{Keep, Section};
use super::tree::{Head, Tree};
use super::{agent_files, layout};
use crate::text;

const RECENT_COMMITS: usize = 10;
pub const NO_GIT: &str =
    "This is not a git repository, so git facts are missing. `promptlint init` adds them.";

pub fn heading(tree: &Tree) -> String {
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

/// Where the work stands.
pub fn state(tree: &Tree, [memory, decisions]: &[String; 2]) -> Result<Vec<Section>> {
    let mut sections = Vec::new();
    if tree.repository.is_some() {
        let changes = (tree.changes.iter())
            .map(|change| format!("{} {}", change.status, text::slashed(&change.path)));
        let commits = tree.recent_commits(RECENT_COMMITS)?;
        sections.extend([
            Section::listing("Uncommitted files", "uncommitted file", 3, changes),
            Section::listing("Recent commits", "commit", 2, commits),
        ]);
    }
    sections.extend([
        Section::quote("Project memory", "memory line", 4, memory, Keep::First),
        Section::quote("Decisions", "decision line", 3, decisions, Keep::Last),
    ]);
    Ok(sections)
}

/// What the project is like. A part with nothing to say is left out.
pub fn overview(tree: &Tree, inventory: &Inventory, facts: &Facts) -> Vec<Section> {
    let mut sections = vec![
        Section::listing("Commands", "command", 2, facts.commands.clone()),
        Section::listing(
            "Entry points",
            "entry point",
            1,
            facts.entries.iter().map(Entry::line),
        ),
        Section::listing("Layout", "folder", 3, layout::lines(inventory)).sorted(),
        Section::listing(
            "Agent files",
            "agent file",
            2,
            agent_files::lines(inventory, &tree.root),
        ),
    ];
    sections.retain(|section| !section.is_empty());
    sections
}

#[cfg(feature = "symbols")]
pub fn symbol_map(
    tree: &Tree,
    inventory: &Inventory,
    entries: &[Entry],
    focus: &[PathBuf],
) -> Section {
    use super::symbols::{self, Symbol};

    let entry = |Symbol {
                     path,
                     line,
                     signature,
                 }| (text::slashed(&path), format!("{line}: {signature}"));
    let ranked = symbols::ranked(tree, inventory, entries, focus);
    Section::grouped("Symbol map", "symbol", 8, ranked.into_iter().map(entry))
}

#[cfg(not(feature = "symbols"))]
pub fn symbol_map(_: &Tree, _: &Inventory, _: &[Entry], _: &[PathBuf]) -> Section {
    let line = "This build lacks the `symbols` feature.".to_owned();
    Section::listing("Symbol map", "line", 1, [line])
}
