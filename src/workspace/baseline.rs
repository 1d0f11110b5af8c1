//! The findings that a project has accepted for now.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::config::Project;
use crate::lint::finding::{Finding, Site};
use crate::lint::index::Index;
use crate::platform::path::Real;
use crate::platform::replace::Draft;
use crate::text;

const FORMAT: u32 = 1;
/// How much of a line goes into its digest, on each side of the finding, and how long that is.
const LINE_REACH: usize = 200;
const DIGITS: usize = 8;

#[derive(Default, Deserialize, Serialize)]
pub struct Baseline {
    version: u32,
    findings: Vec<Entry>,
}

/// A finding is known by its fingerprint, or by its lines once its file has another name.
#[derive(Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    path: String,
    rule: String,
    resource: String,
    fingerprint: String,
    /// An entry with none accepts any number of writes.
    #[serde(flatten)]
    lines: Option<Lines>,
}

/// Digests of a finding's line, and of each line that writes.
#[derive(Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct Lines {
    line: String,
    writes: Vec<String>,
}

impl Lines {
    fn of(index: &Index, finding: &Finding) -> Self {
        Self {
            line: digest(index, finding.site),
            writes: finding.writes().map(|site| digest(index, site)).collect(),
        }
    }

    fn has_one_of(&self, other: &Self) -> bool {
        self.line == other.line || self.writes.iter().any(|write| other.writes.contains(write))
    }
}

fn digest(index: &Index, site: Site) -> String {
    let (file, span) = (&index.files[site.file].facts.source.text, site.span);
    let before = text::tail(&file[..span.start], LINE_REACH)
        .rsplit('\n')
        .next();
    let after = text::head(&file[span.start..], LINE_REACH).lines().next();
    let line: String = before
        .into_iter()
        .chain(after)
        .flat_map(str::split_whitespace)
        .collect();
    blake3::hash(line.as_bytes()).to_hex()[..DIGITS].to_owned()
}

impl Entry {
    /// If the finding has more writes than were accepted, it is moved to one that is new.
    fn accepts(&self, index: &Index, finding: &mut Finding) -> bool {
        let Some(Lines { writes, .. }) = self
            .lines
            .as_ref()
            .filter(|lines| finding.writes().count() > lines.writes.len())
        else {
            return true;
        };
        let mut unmatched: Vec<_> = writes.iter().collect();
        let is_new = |site: &Site| {
            let digest = digest(index, *site);
            let old = unmatched.iter().position(|write| **write == digest);
            old.map(|old| unmatched.swap_remove(old)).is_none()
        };
        let new = finding.writes().filter(is_new).last();
        if let Some(other) = finding
            .related
            .iter_mut()
            .find(|other| Some(**other) == new)
        {
            std::mem::swap(other, &mut finding.site);
        }
        false
    }
}

impl Baseline {
    /// The one that is named, else the config's, else an empty one.
    pub fn in_force(project: &Project, named: Option<&Path>) -> Result<Self> {
        let configured = project
            .config
            .baseline
            .as_ref()
            .map(|path| project.root.join(path));
        named
            .or(configured.as_deref())
            .map_or(Ok(Self::default()), Self::read)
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

    /// For each finding, the index of its entry. A renamed file takes over the entries of its old name, each once.
    fn entries_of(&self, index: &Index, findings: &[Finding]) -> Vec<Option<usize>> {
        let entries = || self.findings.iter().enumerate();
        let known: HashMap<_, _> = entries()
            .map(|(number, entry)| (&entry.fingerprint, number))
            .collect();
        let mut matched: Vec<_> = findings
            .iter()
            .map(|finding| known.get(&finding.fingerprint).copied())
            .collect();

        let taken: HashSet<_> = matched.iter().flatten().copied().collect();
        let mut left: HashMap<_, Vec<_>> = HashMap::new();
        for (number, entry) in
            entries().filter(|(number, entry)| !taken.contains(number) && is_gone(index, entry))
        {
            left.entry((&entry.rule, &entry.resource))
                .or_default()
                .extend(entry.lines.as_ref().map(|lines| (number, lines)));
        }
        for (finding, entry) in findings
            .iter()
            .zip(&mut matched)
            .filter(|(_, entry)| entry.is_none())
        {
            let Some(candidates) = left.get_mut(&(&finding.rule.id, &finding.resource)) else {
                continue;
            };
            let own = Lines::of(index, finding);
            let same = candidates.iter().position(|(_, lines)| **lines == own);
            let alike = same.or_else(|| {
                candidates
                    .iter()
                    .position(|(_, lines)| lines.has_one_of(&own))
            });
            *entry = alike.map(|position| candidates.remove(position).0);
        }
        matched
    }

    /// Removes the findings that it holds, and returns their number.
    pub fn subtract_from(&self, index: &Index, findings: &mut Vec<Finding>) -> usize {
        let mut entries = self.entries_of(index, findings).into_iter();
        let is_accepted = |finding: &mut Finding| {
            let entry = entries.next().flatten();
            entry.is_some_and(|entry| self.findings[entry].accepts(index, finding))
        };
        findings.extract_if(.., is_accepted).count()
    }

    /// What an existing baseline says about files and rules that were not checked this time stays in it.
    /// `is_whole` if the whole project was.
    pub fn write(path: &Path, index: &Index, findings: &[Finding], is_whole: bool) -> Result<()> {
        let old = match fs::metadata(path) {
            Ok(file) if file.len() > 0 => Self::read(path).context("delete it to start anew")?,
            _ => Self::default(),
        };
        let replaced: HashSet<_> = old
            .entries_of(index, findings)
            .into_iter()
            .flatten()
            .collect();
        let was_checked = |entry: &Entry| {
            let file = index.project.root.join(&entry.path);
            index.project.is_chosen(&entry.rule)
                && (is_selected(index, &file) || is_whole && !file.exists())
        };
        let kept = old
            .findings
            .into_iter()
            .enumerate()
            .filter(|(number, entry)| !replaced.contains(number) && !was_checked(entry));
        let mut entries: Vec<_> = kept.map(|(_, entry)| entry).collect();
        entries.extend(findings.iter().map(|finding| Entry {
            path: index.rooted(&index.files[finding.site.file].path),
            rule: finding.rule.id.clone(),
            resource: finding.resource.clone(),
            fingerprint: finding.fingerprint.clone(),
            lines: Some(Lines::of(index, finding)),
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

/// For an entry that no finding has: its file is no longer there, or no longer has the fault.
fn is_gone(index: &Index, entry: &Entry) -> bool {
    let file = index.project.root.join(&entry.path);
    let is_mended = is_selected(index, &file) && index.project.is_chosen(&entry.rule);
    is_mended || !file.real().is_ok_and(|real| real == file)
}

fn is_selected(index: &Index, file: &Path) -> bool {
    index
        .find(file)
        .is_some_and(|file| index.files[file].selected)
}
