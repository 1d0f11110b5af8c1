//! Plans a repair for each finding, or says why there is none. Only `apply` changes anything.
//!
//! `group` finds what has to move together in a file, `neighbours` what the rest of the project has to
//! do with it, and `strays` and `obstacles` whether it can move. `safe` has the safe repairs;
//! `placeholder` and `variable` the unsafe ones. `choice` picks one, and `file_plan`
//! and `hand_off` join the choices within a file and across files.

pub mod apply;
mod choice;
mod elsewhere;
mod family;
mod file_plan;
mod group;
mod hand_off;
mod neighbours;
mod obstacles;
mod placeholder;
mod reach;
mod safe;
mod strays;
mod variable;

use rayon::prelude::*;

use super::finding::Finding;
use super::project::{self, Project};
use crate::text::Span;
use file_plan::FilePlan;
use neighbours::Neighbours;

/// The rules whose findings go away when their path moves into a private directory.
const MOVABLE: [&str; 7] = [
    "fixed-temp-path",
    "weak-key",
    "world-readable",
    "unqualified-output",
    "lost-variable",
    "shared-cleanup",
    "newest-file",
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Default)]
pub enum Repair {
    /// Its rule has only a written remedy.
    #[default]
    Manual,
    Withheld(String),
    Fix(Fix),
}

#[derive(Clone)]
pub struct Fix {
    /// In the finding's file. Findings can share an edit, which is then made once.
    pub edits: Vec<Edit>,
    /// Why it is not safe, if it is not.
    pub risk: Option<String>,
    /// Fixes with one number are made together or not at all.
    pub hand_off: Option<usize>,
}

/// One for each of `findings`, which are in the order of their files.
pub fn plan(project: &Project, findings: &[Finding]) -> Vec<Repair> {
    project::contained(|| Ok(plan_all(project, findings)))
        .unwrap_or_else(|error| vec![Repair::Withheld(error.to_string()); findings.len()])
}

fn plan_all(project: &Project, findings: &[Finding]) -> Vec<Repair> {
    let by_file: Vec<_> = findings.chunk_by(|a, b| a.site.file == b.site.file).collect();
    let mut plans: Vec<_> = by_file.par_iter().map(|findings| FilePlan::new(project, findings)).collect();
    let wanted = plans.iter().flat_map(FilePlan::families).collect();
    let neighbours = Neighbours::new(project, &wanted);
    plans.par_iter_mut().for_each(|plan| plan.choose(&neighbours, &project.workspace.config));
    hand_off::settle(project, &mut plans, &neighbours);
    plans.into_par_iter().flat_map_iter(|plan| plan.repairs(project.workspace.config.fix.style)).collect()
}
