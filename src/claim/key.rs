//! What a claim is on. Every command gets it from here.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use unicase::UniCase;
use unicode_normalization::UnicodeNormalization;

use super::identity::Identity;
use super::store::Location;
use crate::config::Project;
use crate::config::claims::{ARTIFACT, ClaimsConfig, NAMED, Namespace, Policy};
use crate::git::{self, Repository};
use crate::platform;

#[derive(Clone, Debug)]
pub struct Subject {
    pub identity: Identity,
    /// What is shown.
    pub key: String,
    pub policy: Policy,
}

impl Subject {
    pub fn named(name: &str) -> Result<Self> {
        ensure!(!name.is_empty(), "a key needs a name");
        let name: String = name.nfc().collect();
        Ok(Self {
            key: format!("{NAMED}:{name}"),
            identity: Identity::Named(name),
            policy: Policy::Default,
        })
    }
}

/// Turns paths into subjects.
pub struct Keys<'a> {
    repository: &'a Repository,
    folds_case: bool,
    /// Each with its prefix in canonical form, ending in `/`. The longest is first.
    namespaces: Vec<(String, &'a Namespace)>,
}

impl<'a> Keys<'a> {
    pub fn of(project: &'a Project, store: &Location) -> Result<Self> {
        let repository = project
            .repository()?
            .context("a path can be claimed only in a git repository")?;
        let folds_case = platform::ALWAYS_IGNORES_CASE
            || store.always_folds_case()
            || repository.ignores_case()?;
        Ok(Self::new(repository, &project.config.claims, folds_case))
    }

    fn new(repository: &'a Repository, config: &'a ClaimsConfig, folds_case: bool) -> Self {
        let mut keys = Self {
            repository,
            folds_case,
            namespaces: Vec::new(),
        };
        for namespace in &config.namespace {
            // If it lies in a submodule or leads out, so does each path below it, which is refused by itself.
            let Ok(prefix) = keys.canonical(&repository.worktree.join(&namespace.prefix)) else {
                continue;
            };
            keys.namespaces.push((
                if prefix.is_empty() {
                    prefix
                } else {
                    prefix + "/"
                },
                namespace,
            ));
        }
        keys.namespaces
            .sort_by_key(|(prefix, _)| std::cmp::Reverse(prefix.len()));
        keys
    }

    /// `path` is absolute, and need not exist.
    pub fn subject(&self, path: &Path) -> Result<Subject> {
        let canonical = self.canonical(path)?;
        ensure!(
            !canonical.is_empty(),
            "{} is the whole worktree; claim it with --tree, or a name with --key",
            path.display()
        );
        let within = self
            .namespaces
            .iter()
            .find_map(|(prefix, namespace)| Some((canonical.strip_prefix(prefix)?, namespace)));
        let (key, policy) = match within {
            None => (format!("{ARTIFACT}:{canonical}"), Policy::Default),
            Some((rest, Namespace { name, policy, .. })) => match rest.strip_suffix(".md") {
                Some(stem) => (format!("{name}:{stem}"), *policy),
                // No canonical path starts with `./`, so `note` and `note.md` differ.
                None => (format!("{name}:./{rest}"), *policy),
            },
        };
        Ok(Subject {
            identity: Identity::Path(canonical),
            key,
            policy,
        })
    }

    /// `folder` is absolute, and need not exist.
    pub fn tree(&self, folder: &Path) -> Result<Subject> {
        let canonical = self.canonical(folder)?;
        let shown = if canonical.is_empty() {
            "."
        } else {
            &canonical
        };
        Ok(Subject {
            // No other key of a path ends in a slash, even in a namespace that is called `tree`.
            key: format!("tree:{shown}/"),
            identity: Identity::Tree(canonical),
            policy: Policy::Default,
        })
    }

    /// The one spelling of a path, from the root of whichever of the repository's worktrees holds it.
    fn canonical(&self, path: &Path) -> Result<String> {
        let real = platform::path::resolve(path)
            .with_context(|| format!("cannot resolve {}", path.display()))?;
        let outside = || format!("{} is outside the repository", path.display());
        let top = real
            .ancestors()
            .find(|folder| *folder == self.repository.worktree || git::may_be_a_worktree(folder))
            .with_context(outside)?;
        let owner = if top == self.repository.worktree {
            self.repository.clone()
        } else {
            Repository::containing(top)?.with_context(outside)?
        };
        // Its own repository has its own store, and would let a second holder in.
        ensure!(
            owner.common_dir == self.repository.common_dir,
            "{}; claim it from {}",
            outside(),
            owner.worktree.display()
        );
        let below = real
            .strip_prefix(&owner.worktree)
            .with_context(outside)?
            .to_str()
            .with_context(|| format!("{} is not valid Unicode", path.display()))?;
        let composed: String = below
            .replace(std::path::MAIN_SEPARATOR, "/")
            .nfc()
            .collect();
        Ok(if self.folds_case {
            UniCase::new(composed).to_folded_case().nfc().collect()
        } else {
            composed
        })
    }
}

#[cfg(all(test, unix))]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn paths() -> impl Strategy<Value = String> {
        let folders = prop::sample::select(
            &[
                "",
                "k/",
                "k/r/",
                "k/r/a/",
                "k/r-old/",
                "s/k/r/",
                "k/r/n.md/",
            ][..],
        );
        let names = prop::sample::select(
            &[
                "n", "n.md", "n.md.md", "N.md", ".md", "..md", "r", "r.md", "a:n", "é",
            ][..],
        );
        (folders, names).prop_map(|(folder, name)| format!("{folder}{name}"))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 500, ..ProptestConfig::default() })]

        #[test]
        fn one_file_has_one_key_and_two_have_two(one in paths(), other in paths()) {
            let folder = tempfile::tempdir().unwrap();
            let root = folder.path().canonicalize().unwrap();
            std::os::unix::fs::symlink(&one, root.join("link")).unwrap();
            let repository = Repository { common_dir: root.join(".git"), worktree: root.clone() };
            let config = "namespace = [{ name = 'r', prefix = 'k/r', policy = 'once' }, { name = 'k', prefix = 'k' }]";
            let config = toml::from_str(config).unwrap();
            let keys = Keys::new(&repository, &config, false);
            let key = |path: &str| keys.subject(&root.join(path)).unwrap().key;

            prop_assert_eq!(key(&one) == key(&other), one == other);
            for spelling in [format!("./{one}"), format!("x/../{one}"), one.replace('/', "//"), one.nfd().collect(), "link".into()] {
                prop_assert_eq!(key(&spelling), key(&one));
            }
        }
    }
}
