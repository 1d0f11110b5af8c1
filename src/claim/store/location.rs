//! Which store a command uses. There is never a fallback: a second store would mean two winners.

use std::path::{Path, PathBuf};
use std::{env, fmt};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::config::Project;
use crate::scratch::base::Base;

const FILE_NAME: &str = "claims.sqlite3";

#[derive(Clone, Serialize, Deserialize)]
pub enum Location {
    File(#[serde(with = "any_path")] PathBuf),
    #[cfg(feature = "postgres")]
    Postgres {
        url: String,
        project: String,
    },
}

impl Location {
    /// The store for what all of a user's repositories share.
    pub fn global() -> Result<Self> {
        Ok(Self::File(Base::for_scratch()?.path().join(FILE_NAME)))
    }

    pub fn of(project: &Project) -> Result<Self> {
        let repository = || {
            project.repository()?.context(
                "not in a git repository; use `--global --key NAME`, or run `promptlint init`",
            )
        };
        let from_environment = match env::var("PROMPTLINT_STORE") {
            Err(env::VarError::NotUnicode(_)) => bail!("PROMPTLINT_STORE is not valid Unicode"),
            value => value.ok().filter(|value| !value.is_empty()),
        };
        let Some(setting) = from_environment.or_else(|| project.config.claims.store.clone()) else {
            return Ok(Self::File(
                repository()?.common_dir.join("promptlint").join(FILE_NAME),
            ));
        };
        match setting.split_once("://") {
            Some(("postgres" | "postgresql", _)) => Self::postgres(setting, project),
            Some((scheme, _)) => {
                bail!("a claim store is a file or a `postgres://` URL, not `{scheme}://`")
            }
            None if is_mistyped_server(&setting) => {
                bail!("the claim store seems to name a server, which takes a `postgres://` URL")
            }
            None if Path::new(&setting).is_absolute() => Ok(Self::File(setting.into())),
            None => {
                let file = repository()?.main_worktree().join(&setting);
                // One that is there already has claims in it.
                ensure!(
                    !setting.starts_with("~/") || file.exists(),
                    "`~` is not expanded in the claim store `{setting}`, so each clone would get its own; give the whole path"
                );
                Ok(Self::File(file))
            }
        }
    }

    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            #[cfg(feature = "postgres")]
            Self::Postgres { .. } => None,
        }
    }

    /// Nobody has claimed anything here.
    pub fn is_unused(&self) -> bool {
        self.file().is_some_and(|path| !path.exists())
    }

    /// Clones that share a server differ in `core.ignorecase`, so there it cannot decide.
    pub fn always_folds_case(&self) -> bool {
        !matches!(self, Self::File(_))
    }

    /// What scopes the rows. A file belongs to one project.
    pub fn project(&self) -> &str {
        match self {
            Self::File(_) => "",
            #[cfg(feature = "postgres")]
            Self::Postgres { project, .. } => project,
        }
    }

    #[cfg(feature = "postgres")]
    fn postgres(url: String, project: &Project) -> Result<Self> {
        let project = project
            .config
            .claims
            .project
            .clone()
            .filter(|project| !project.is_empty());
        Ok(Self::Postgres {
            url,
            project: project
                .context("a PostgreSQL store needs `claims.project` in promptlint.toml")?,
        })
    }

    #[cfg(not(feature = "postgres"))]
    fn postgres(_: String, _: &Project) -> Result<Self> {
        bail!(
            "the store is a PostgreSQL URL, but this build lacks that; install with `--features postgres`"
        )
    }
}

/// Taken for a file, this would be a second store, with a password in its name.
fn is_mistyped_server(setting: &str) -> bool {
    let is_keyword = |word: &str| {
        ["host=", "dbname=", "password=", "service="]
            .iter()
            .any(|key| word.starts_with(key))
    };
    setting.starts_with("postgres:")
        || setting.starts_with("postgresql:")
        || setting.split(' ').any(is_keyword)
}

/// Never the URL, which may hold a password.
impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(path) => write!(out, "the claim store {}", path.display()),
            #[cfg(feature = "postgres")]
            Self::Postgres { .. } => out.write_str("the PostgreSQL claim store"),
        }
    }
}

/// By itself, serde refuses a path that is not Unicode.
mod any_path {
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(path: &Path, out: S) -> Result<S::Ok, S::Error> {
        path.as_os_str().serialize(out)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<PathBuf, D::Error> {
        OsString::deserialize(from).map(PathBuf::from)
    }
}
