//! What the user asked to have checked.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::config::Project;
use crate::lint::index::Problem;
use crate::platform::path::Real;

#[derive(Default)]
pub struct Request {
    pub paths: Vec<PathBuf>,
    /// Named files are checked only if discovery would find them.
    pub force_exclude: bool,
    /// The name under which `-` is checked.
    pub stdin_name: Option<PathBuf>,
    /// Parse also what could give no finding.
    pub every_block: bool,
}

/// A request with its paths made real.
#[derive(Default)]
pub struct Selection {
    pub directories: Vec<PathBuf>,
    /// Each named file, with the name that it was given, which may be a symlink's.
    pub files: Vec<(PathBuf, PathBuf)>,
    pub stdin: Option<PathBuf>,
    pub problems: Vec<Problem>,
}

impl Selection {
    pub fn new(project: &Project, request: &Request) -> Self {
        let mut selection = Self::default();
        if request.paths.is_empty() {
            selection.directories.push(project.cwd.clone());
        }
        for named in &request.paths {
            if named.as_os_str() == "-" {
                let name = project.cwd.join(
                    request
                        .stdin_name
                        .as_deref()
                        .unwrap_or(Path::new("stdin.md")),
                );
                selection.stdin = Some(real_path(&name, &project.root).unwrap_or(name));
                continue;
            }
            let path: PathBuf = project.cwd.join(named).components().collect();
            match real_path(&path, &project.root) {
                Ok(real) if real.is_dir() => selection.directories.push(real),
                Ok(real) => selection.files.push((real, path)),
                Err(error) => selection.problems.push(Problem::new(&path, &error)),
            }
        }
        selection
    }
}

/// A pull request must not be able to have the runner's files printed.
fn real_path(path: &Path, root: &Path) -> Result<PathBuf> {
    let real = path.real().context("cannot read it")?;
    let is_link_in_project = |link: &Path| {
        link.is_symlink()
            && link
                .parent()
                .and_then(|parent| parent.real().ok())
                .is_some_and(|parent| parent.starts_with(root))
    };
    let leads_out = !real.starts_with(root) && path.ancestors().any(is_link_in_project);
    ensure!(
        !leads_out,
        "a symlink that leads out of the project is not followed"
    );
    Ok(real)
}
