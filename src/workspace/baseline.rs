//! The findings that a project has accepted for now.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::config::Project;
use crate::lint::finding::Finding;
use crate::lint::index::Index;
use crate::platform::replace::Draft;
use crate::text;

const FORMAT: u32 = 1;

#[derive(Deserialize, Serialize)]
pub struct Baseline {
    version: u32,
    findings: Vec<Entry>,
}

/// The fingerprint alone is matched. The rest is for whoever reads the diff.
#[derive(Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    path: String,
    rule: String,
    resource: String,
    fingerprint: String,
}

impl Baseline {
    /// The one that is named, else the config's, else an empty one.
    pub fn in_force(project: &Project, named: Option<&Path>) -> Result<Self> {
        let configured = project
            .config
            .baseline
            .as_ref()
            .map(|path| project.root.join(path));
        named.or(configured.as_deref()).map_or(
            Ok(Self {
                version: FORMAT,
                findings: Vec::new(),
            }),
            Self::read,
        )
    }

    fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path)
            .with_context(|| format!("cannot read the baseline {}", path.display()))?;
        Self::parse(&text::decode(&bytes))
            .with_context(|| format!("{} is not a usable baseline", path.display()))
    }

    fn parse(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        let Head { version } = serde_json::from_str(json)?;
        ensure!(
            version <= FORMAT,
            "it has format {version}, from a newer promptlint; this one reads format {FORMAT}"
        );
        Ok(serde_json::from_str(json)?)
    }

    /// Removes the findings that it holds, and returns their number.
    pub fn subtract_from(&self, findings: &mut Vec<Finding>) -> usize {
        let known: HashSet<_> = self
            .findings
            .iter()
            .map(|entry| &entry.fingerprint)
            .collect();
        findings
            .extract_if(.., |finding| known.contains(&finding.fingerprint))
            .count()
    }

    /// What an existing baseline says about files that were not checked this time stays in it.
    pub fn write(path: &Path, index: &Index, findings: &[Finding]) -> Result<()> {
        let mut entries = match fs::metadata(path) {
            Ok(file) if file.len() > 0 => {
                Self::read(path)
                    .context("delete it to start anew")?
                    .findings
            }
            _ => Vec::new(),
        };
        let checked: HashSet<_> = index
            .selected()
            .map(|file| index.rooted(&file.path))
            .collect();
        entries.retain(|entry| {
            !checked.contains(&entry.path) && index.project.root.join(&entry.path).exists()
        });
        entries.extend(findings.iter().map(|finding| Entry {
            path: index.rooted(&index.files[finding.site.file].path),
            rule: finding.rule.id.clone(),
            resource: finding.resource.clone(),
            fingerprint: finding.fingerprint.clone(),
        }));
        entries.sort();
        let mut json = Vec::new();
        text::write_json(
            &Self {
                version: FORMAT,
                findings: entries,
            },
            &mut json,
        )?;
        Draft::new(path, &json)
            .and_then(Draft::put_in_place)
            .with_context(|| format!("cannot write {}", path.display()))
    }
}
