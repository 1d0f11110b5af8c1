//! The project's files that are not instructions, those that git ignores too.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use walkdir::WalkDir;

use crate::config;
use crate::lint::project::Project;

/// What is installed or built there is not the project's own code.
const FOREIGN_FOLDERS: [&str; 14] = [
    ".cache",
    ".git",
    ".gradle",
    ".mypy_cache",
    ".next",
    ".ruff_cache",
    ".terraform",
    ".tox",
    ".venv",
    "__pycache__",
    "node_modules",
    "site-packages",
    "target",
    "venv",
];
const MAX_IGNORED_FILES: usize = 5000;
const MAX_IGNORED_BYTES: u64 = 64 << 20;

pub struct Listing {
    pub visible: Vec<PathBuf>,
    /// With git's hooks, and the files of submodules.
    pub ignored: Vec<PathBuf>,
    pub is_complete: bool,
}

pub fn list(project: &Project) -> Listing {
    let is_other = |path: &&PathBuf| project.find(path).is_none() && !is_settings(path);
    let visible = &project.surroundings().files;
    let known: HashSet<_> = visible.iter().map(|path| path.as_os_str()).collect();

    let root = &project.workspace.root;
    let hooks =
        project.workspace.repository().ok().flatten().map(|repository| repository.common_dir.join("hooks"));
    let is_own = |entry: &walkdir::DirEntry| {
        let is_foreign = FOREIGN_FOLDERS.iter().any(|name| entry.file_name() == *name);
        entry.depth() == 0 || !entry.file_type().is_dir() || !is_foreign && !is_another_checkout(entry.path())
    };
    let entries = [root.clone()]
        .into_iter()
        .chain(hooks)
        .flat_map(|top| WalkDir::new(top).sort_by_file_name().into_iter().filter_entry(is_own));
    let (mut ignored, mut bytes, mut is_complete) = (Vec::new(), 0, true);
    for path in
        entries.flatten().filter(|entry| !entry.file_type().is_dir()).map(walkdir::DirEntry::into_path)
    {
        if known.contains(path.as_os_str()) || !is_other(&&path) || leads_to_instructions(project, &path) {
            continue;
        }
        bytes += path.metadata().map_or(0, |file| file.len());
        is_complete = ignored.len() < MAX_IGNORED_FILES && bytes <= MAX_IGNORED_BYTES;
        if !is_complete {
            break;
        }
        ignored.push(path);
    }
    Listing { visible: visible.iter().filter(is_other).cloned().collect(), ignored, is_complete }
}

fn is_settings(path: &Path) -> bool {
    path.ends_with(config::FILE_NAME)
        || path.ends_with(".gitignore")
        || path.extension().is_some_and(|ending| ending == "sample")
            && path.parent().is_some_and(|folder| folder.ends_with("hooks"))
}

/// A linked worktree, as opposed to a submodule.
fn is_another_checkout(folder: &Path) -> bool {
    std::fs::read_to_string(folder.join(".git"))
        .is_ok_and(|link| link.contains("/worktrees/") && !link.contains("/modules/"))
}

fn leads_to_instructions(project: &Project, path: &Path) -> bool {
    path.is_symlink() && path.canonicalize().is_ok_and(|target| project.find(&target).is_some())
}

/// A baseline or a saved report quotes paths without depending on them.
pub fn is_our_own_output(text: &str) -> bool {
    #[derive(Deserialize)]
    #[serde(untagged)]
    #[expect(dead_code, reason = "only the shape matters")]
    enum Output {
        BaselineOrJson { version: u32, findings: Vec<Finding> },
        State { version: u32, resources: Vec<Resource> },
        Gitlab(Vec<Finding>),
        Sarif { version: String, runs: Vec<Run> },
    }
    #[derive(Deserialize)]
    #[expect(dead_code, reason = "only the shape matters")]
    struct Finding {
        #[serde(alias = "check_name")]
        rule: String,
        fingerprint: String,
    }
    #[derive(Deserialize)]
    #[expect(dead_code, reason = "only the shape matters")]
    struct Resource {
        resource: String,
        hand_off: bool,
    }
    #[derive(Deserialize)]
    #[expect(dead_code, reason = "only the shape matters")]
    struct Run {
        tool: IgnoredAny,
        results: Vec<IgnoredAny>,
    }
    serde_json::from_str::<Output>(text).is_ok()
}
