//! The names and folders that hosts read, wherever in a project they are.

use std::path::Path;

use super::{Audience, may_be_a_script};
use crate::catalog::hosts::HOSTS;
use crate::text::slashed;

/// Below `top`, a host's folder may be spelled as dotfile managers do.
pub fn audience(file: &Path, top: &Path) -> Option<Audience> {
    let name = lowercase_name(file);
    let name = name.strip_suffix(".tmpl").unwrap_or(&name);
    let is_a_page = || file.ends_with(name) && name.ends_with(".md") && is_in_a_manual(file, top);
    let is_named_so = HOSTS.file_names.contains(name) && !is_a_page()
        || name.starts_with(".roorules-")
        || HOSTS
            .file_endings
            .iter()
            .any(|ending| name.ends_with(ending));
    if is_named_so {
        return Some(Audience::Agent);
    }
    let path = as_installed(file, top);
    let path = path.strip_suffix(".tmpl").unwrap_or(&path);
    let ends_in = |tails: &[String]| {
        tails.iter().any(|tail| {
            path.strip_suffix(tail)
                .is_some_and(|above| above.ends_with('/'))
        })
    };
    let hidden = || path.match_indices("/.").map(|(at, _)| &path[at + 1..]);
    let is_in = |folders: &[String]| {
        hidden().any(|rest| folders.iter().any(|folder| rest.starts_with(folder)))
    };
    if ends_in(&HOSTS.paths)
        || HOSTS
            .folders
            .iter()
            .any(|(ending, folders)| name.ends_with(ending) && is_in(folders))
    {
        Some(Audience::Agent)
    } else if ends_in(&HOSTS.settings) || name.ends_with(".json") && is_in(&HOSTS.settings_folders)
    {
        Some(Audience::Settings)
    } else {
        (is_in(&HOSTS.script_folders) && may_be_a_script(file)).then_some(Audience::Script)
    }
}

/// It lies where no host looks for the project's own instructions, so it is there to be installed elsewhere.
pub fn is_published(file: &Path, root: &Path) -> bool {
    // As in `templates/.claude/commands`, whose own rule file is for those who work on the templates.
    let mut above_the_host = super::folders_between(root, file)
        .into_iter()
        .take_while(|name| !name.starts_with('.'));
    if above_the_host.any(|name| HOSTS.shipped_folders.contains(name))
        && ruled_folder(file) != file.parent()
    {
        return true;
    }
    let below = file.strip_prefix(root).unwrap_or(file);
    let is_hidden = below
        .iter()
        .any(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_a_skill = lowercase_name(file) == "skill.md";
    let is_installed =
        is_hidden && (!is_a_skill || below.iter().any(|name| name == "skills" || name == "skill"));
    !is_installed && (is_a_skill || audience(file, root).is_none())
}

/// If a host loads the file for all work in some folder, that folder.
pub fn ruled_folder(file: &Path) -> Option<&Path> {
    let (name, folder) = (lowercase_name(file), file.parent()?);
    let is_hidden = |folder: &Path| lowercase_name(folder).starts_with('.');
    if folder.ends_with("rules") {
        return folder.parent().filter(|host| is_hidden(host))?.parent();
    }
    let holds_rules = name != "skill.md" && HOSTS.file_names.contains(&name);
    holds_rules.then(|| {
        folder
            .parent()
            .filter(|_| is_hidden(folder))
            .unwrap_or(folder)
    })
}

/// What other files call it: a skill by its folder, and any other by its name without the endings.
pub fn title(file: &Path) -> String {
    let named = file
        .parent()
        .filter(|_| lowercase_name(file) == "skill.md")
        .unwrap_or(file);
    let name = named.file_name().unwrap_or_default().to_string_lossy();
    name.split('.')
        .find(|part| !part.is_empty())
        .unwrap_or_default()
        .to_owned()
}

pub fn is_in_a_manual(file: &Path, top: &Path) -> bool {
    let folders = super::folders_between(top, file);
    folders
        .iter()
        .any(|folder| HOSTS.manual_folders.contains(*folder))
}

/// In small letters, and with `dot_claude` as `.claude`.
fn as_installed(file: &Path, top: &Path) -> String {
    let lowercase = |path: &Path| slashed(path).to_ascii_lowercase();
    let (mut path, below) = (
        lowercase(top),
        lowercase(file.strip_prefix(top).unwrap_or(file)),
    );
    for component in below.split('/') {
        let dotted = HOSTS
            .dot_spellings
            .iter()
            .find_map(|spelling| component.strip_prefix(spelling));
        let dotted = dotted.or(HOSTS.undotted.contains(component).then_some(component));
        path.extend([
            if dotted.is_some() { "/." } else { "/" },
            dotted.unwrap_or(component),
        ]);
    }
    path
}

/// Any file can be named, included or imported, and is then read as Markdown. But it may be a script.
pub fn is_prose(file: &Path, text: &str) -> bool {
    let name = lowercase_name(file);
    // `SKILL.md.tmpl` is a template for Markdown, where `render.md.py` is not.
    let name = [".tmpl", ".template", ".j2", ".in"]
        .iter()
        .find_map(|ending| name.strip_suffix(ending))
        .unwrap_or(&name);
    let is_by_a_host = audience(file, Path::new("")) == Some(Audience::Agent) || is_readme(name);
    let holds_prompts = [".mdc", ".toml", ".json", ".jsonc"]
        .iter()
        .any(|ending| name.ends_with(ending));
    (is_markdown(name) || holds_prompts || is_by_a_host && !starts_as_data(text))
        && !text.starts_with("#!")
}

/// Rule files with no extension may be written in JSON or YAML.
fn starts_as_data(text: &str) -> bool {
    let first = text
        .lines()
        .find(|line| !line.trim().is_empty() && !line.starts_with('#'))
        .unwrap_or_default();
    first.starts_with('{')
        || first
            .split_once(':')
            .is_some_and(|(key, _)| !key.contains(' '))
}

pub fn is_read_by_gemini(file: &Path) -> bool {
    let path = slashed(file).to_ascii_lowercase();
    path.ends_with("/gemini.md") || path.contains("/.gemini/") || path.contains("/.agents/skills/")
}

pub fn lowercase_name(file: &Path) -> String {
    file.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}

pub fn is_markdown(name: &str) -> bool {
    [".md", ".mdx", ".markdown"]
        .iter()
        .any(|ending| name.ends_with(ending))
}

pub fn is_readme(name: &str) -> bool {
    name.strip_prefix("readme").is_some_and(|rest| {
        matches!(rest, "" | ".txt") || rest.starts_with(['.', '_', '-']) && is_markdown(rest)
    })
}
