//! Turns planned fixes into new files, or into a patch.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use similar::TextDiff;

use super::{Edit, Fix, Repair};
use crate::lint::finding::Finding;
use crate::lint::project::{File, Problem, Project};
use crate::platform::replace::{Replacement, shared_identity};
use crate::platform::signal::{Fatal, Signal};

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
        let (project, mut diffs) = (self.project, BTreeMap::new());
        for unit in units(&self.fixes) {
            self.attempt(unit, |changes| {
                diffs.extend(
                    changes.iter().map(|change| (change.index, change.diff(&project.shown(change.path)))),
                );
                Ok(())
            });
        }
        diffs.into_values().collect()
    }

    /// Returns how many findings were fixed, and in how many files. A signal takes effect between two units.
    pub fn write(&mut self) -> Result<(usize, usize)> {
        if self.fixes.is_empty() {
            return Ok((0, 0));
        }
        let mut signals = Fatal::find().hold()?;
        let mut made = Vec::new();
        for unit in units(&self.fixes) {
            made.extend(self.attempt(unit, replace_together));
            signals.take().into_iter().for_each(Signal::take_effect);
        }
        signals.handle(Signal::take_effect);
        Ok((made.len(), made.iter().map(|(file, _)| file).collect::<HashSet<_>>().len()))
    }

    /// Returns the fixes that were made. A file that fails is left out, and takes its hand-offs with it.
    fn attempt(
        &mut self,
        mut unit: Unit<'p>,
        mut make: impl FnMut(&[Change]) -> Result<(), Failure>,
    ) -> Unit<'p> {
        loop {
            let mut edits: BTreeMap<usize, BTreeSet<&Edit>> = BTreeMap::new();
            unit.iter().for_each(|(file, fix)| edits.entry(*file).or_default().extend(&fix.edits));
            let change = |(index, edits)| {
                let file: &File = &self.project.files[index];
                let (old, new) = versions(file, &edits).map_err(|error| (index, error))?;
                Ok(Change { index, path: &file.path, old, new })
            };
            let changes = edits.into_iter().map(change).collect::<Result<Vec<_>, Failure>>();
            let Err((failed, error)) = changes.and_then(|changes| make(&changes)) else { return unit };
            self.refusals.push(Problem::new(&self.project.files[failed].path, &error));
            let broken: HashSet<_> =
                unit.iter().filter(|(file, _)| *file == failed).filter_map(|(_, fix)| fix.hand_off).collect();
            unit.retain(|(file, fix)| {
                *file != failed && fix.hand_off.is_none_or(|number| !broken.contains(&number))
            });
        }
    }
}

/// The fixes of one file, or of all the files that have a part in a hand-off, each with the index of its file.
type Unit<'p> = Vec<(usize, &'p Fix)>;

/// The index of a file, and why it cannot be changed.
type Failure = (usize, anyhow::Error);

struct Change<'p> {
    index: usize,
    path: &'p Path,
    old: String,
    new: String,
}

impl Change<'_> {
    fn diff(&self, shown: &str) -> String {
        let name = |side| {
            let name = format!("{side}/{shown}");
            if shown.contains(['\n', '\t', '"', '\\']) { format!("{name:?}") } else { name }
        };
        TextDiff::from_lines(&self.old, &self.new).unified_diff().header(&name('a'), &name('b')).to_string()
    }
}

fn units<'p>(fixes: &[(usize, &'p Fix)]) -> Vec<Unit<'p>> {
    let (mut tied, mut alone) = (Vec::new(), Vec::new());
    for file in fixes.chunk_by(|a, b| a.0 == b.0) {
        if file.iter().any(|(_, fix)| fix.hand_off.is_some()) {
            tied.extend(file);
        } else {
            alone.push(file.to_vec());
        }
    }
    alone.push(tied);
    alone
}

/// All are made ready before any is made, and those that were made are undone if a later one fails.
fn replace_together(changes: &[Change]) -> Result<(), Failure> {
    let mut ready = Vec::new();
    for Change { index, path, old, new } in changes {
        let replacement = Replacement::prepare(path, old.as_bytes(), new.as_bytes());
        ready.push(replacement.context("cannot write it").map_err(|error| (*index, error))?);
    }
    for (done, replacement) in ready.into_iter().enumerate() {
        let Err(error) = replacement.make() else { continue };
        let mut error = anyhow::Error::from(error);
        for Change { path, old, new, .. } in &changes[..done] {
            if Replacement::prepare(path, new.as_bytes(), old.as_bytes()).and_then(Replacement::make).is_err()
            {
                error = error.context(format!(
                    "{} keeps its half of their hand-off, so finish that yourself",
                    path.display()
                ));
            }
        }
        return Err((changes[done].index, error));
    }
    Ok(())
}

/// The file as it is on disk now, and as it will be.
fn versions(file: &File, edits: &BTreeSet<&Edit>) -> Result<(String, String)> {
    let old = String::from_utf8(fs::read(&file.path).context("cannot read it")?)
        .ok()
        .context("it is not valid UTF-8")?;
    let text = old.strip_prefix(BOM).unwrap_or(&old);
    let fixed = edited(&file.source.text, edits)?;
    let is_fixed_by_another_name = text == fixed && shared_identity(&file.path).is_some();
    ensure!(text == *file.source.text || is_fixed_by_another_name, "it changed after it was read");
    let new = old[..old.len() - text.len()].to_owned() + &fixed;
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
