//! Turns planned fixes into new files, or into a patch.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use similar::TextDiff;

use super::{Edit, Fix, Repair};
use crate::lint::finding::Finding;
use crate::lint::project::{File, Problem, Project};
use crate::platform::Draft;

const BOM: char = '\u{feff}';

pub struct Changes<'p> {
    project: &'p Project<'p>,
    /// Each with the index of its file.
    fixes: Vec<(usize, &'p Fix)>,
    /// The files that have to be left alone.
    pub refusals: Vec<Problem>,
}

impl<'p> Changes<'p> {
    pub fn new(project: &'p Project, findings: &[Finding], repairs: &'p [Repair], with_unsafe: bool) -> Self {
        let wanted = |(finding, repair): (&Finding, &'p Repair)| match repair {
            Repair::Fix(fix) if with_unsafe || fix.risk.is_none() => Some((finding.site.file, fix)),
            _ => None,
        };
        Self {
            project,
            fixes: findings.iter().zip(repairs).filter_map(wanted).collect(),
            refusals: Vec::new(),
        }
    }

    /// A unified diff, with paths from the working directory.
    pub fn patch(&mut self) -> String {
        let diff = |path: &Path, old: &str, new: &str| {
            let shown = self.project.shown(path);
            let name = |side| {
                if shown.contains(['\n', '\t', '"', '\\']) {
                    format!("{:?}", format!("{side}/{shown}"))
                } else {
                    format!("{side}/{shown}")
                }
            };
            Ok(TextDiff::from_lines(old, new).unified_diff().header(&name('a'), &name('b')).to_string())
        };
        self.prepare(diff).concat()
    }

    /// Returns how many findings were fixed, and in how many files.
    pub fn write(&mut self) -> Result<(usize, usize)> {
        let drafts = self.prepare(|path, _, new| Draft::new(path, new.as_bytes()).context("cannot write it"));
        let files = drafts.len();
        drafts.into_iter().try_for_each(Draft::put_in_place).context("cannot replace a file")?;
        Ok((self.fixes.len(), files))
    }

    /// Every file is made ready before any is replaced, so that one which fails takes its hand-offs with it.
    fn prepare<T>(&mut self, ready: impl Fn(&Path, &str, &str) -> Result<T>) -> Vec<T> {
        loop {
            let mut edits: BTreeMap<usize, BTreeSet<&Edit>> = BTreeMap::new();
            self.fixes.iter().for_each(|(file, fix)| edits.entry(*file).or_default().extend(&fix.edits));
            let (mut prepared, mut failed) = (Vec::new(), HashSet::new());
            for (index, edits) in edits {
                let file = &self.project.files[index];
                match versions(file, &edits).and_then(|(old, new)| ready(&file.path, &old, &new)) {
                    Ok(done) => prepared.push(done),
                    Err(error) => {
                        self.refusals.push(Problem::new(&file.path, &error));
                        failed.insert(index);
                    }
                }
            }
            if failed.is_empty() {
                return prepared;
            }
            let broken: HashSet<_> = self
                .fixes
                .iter()
                .filter(|(file, _)| failed.contains(file))
                .filter_map(|(_, fix)| fix.hand_off)
                .collect();
            self.fixes.retain(|(file, fix)| {
                !failed.contains(file) && fix.hand_off.is_none_or(|number| !broken.contains(&number))
            });
        }
    }
}

/// The file as it is on disk now, and as it will be.
fn versions(file: &File, edits: &BTreeSet<&Edit>) -> Result<(String, String)> {
    let old = String::from_utf8(fs::read(&file.path).context("cannot read it")?)
        .ok()
        .context("it is not valid UTF-8")?;
    let text = old.strip_prefix(BOM).unwrap_or(&old);
    ensure!(text == *file.source.text, "it changed after it was read");
    let new = old[..old.len() - text.len()].to_owned() + &edited(text, edits)?;
    Ok((old, new))
}

pub fn edited(text: &str, edits: &BTreeSet<&Edit>) -> Result<String> {
    let (mut new, mut copied) = (String::new(), 0);
    for Edit { span, text: replacement } in edits {
        ensure!(copied <= span.start, "two of its fixes overlap");
        new.extend([&text[copied..span.start], replacement]);
        copied = span.end;
    }
    Ok(new + &text[copied..])
}
