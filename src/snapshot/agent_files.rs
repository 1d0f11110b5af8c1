//! The files that instruct an agent in this worktree, by name alone.

use std::path::Path;

use super::inventory::{File, Inventory};
use crate::lint::layout::{self, Audience, Layout};
use crate::text::slashed;

/// Rules first, as they apply unasked, and the nearest to the root first among them.
pub fn lines(inventory: &Inventory, root: &Path) -> Vec<String> {
    let may_instruct = |file: &&File| {
        let is_hidden = file
            .path
            .iter()
            .any(|name| name.as_encoded_bytes().starts_with(b"."));
        is_hidden || layout::is_markdown(&file.name().to_ascii_lowercase())
    };
    let paths: Vec<_> = (inventory.files.iter().filter(may_instruct))
        .map(|file| root.join(&file.path))
        .collect();
    let layout = Layout::new(vec![root.to_owned()], &paths);
    let mut found: Vec<_> = (paths.iter())
        .filter_map(|path| {
            let (rank, role) = role(path, layout.audience(path)?, root)?;
            let path = path.strip_prefix(root).ok()?;
            Some((
                rank,
                path.iter().count(),
                format!("{}  {role}", slashed(path)),
            ))
        })
        .collect();
    found.sort();
    found.into_iter().map(|(.., line)| line).collect()
}

fn role(path: &Path, audience: Audience, root: &Path) -> Option<(u8, String)> {
    let ruled = layout::ruled_folder(path).and_then(|folder| folder.strip_prefix(root).ok());
    let is_a_skill = path.file_name()?.eq_ignore_ascii_case("SKILL.md");
    let is_part_of_a_skill = || path.ancestors().any(|folder| folder.ends_with("skills"));
    Some(match (audience, ruled) {
        (Audience::Readme | Audience::Script, _) => return None,
        (Audience::Settings, _) => (2, "settings".to_owned()),
        (_, Some(folder)) if folder.as_os_str().is_empty() => (0, "rules".to_owned()),
        (_, Some(folder)) => (1, format!("rules for {}/", slashed(folder))),
        _ if is_a_skill => (3, "skill".to_owned()),
        _ if is_part_of_a_skill() || layout::is_published(path, root) => return None,
        _ => (4, "prompt".to_owned()),
    })
}
