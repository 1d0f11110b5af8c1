//! Plans a repair for each finding, or says why there is none.
//!
//! `group` finds what has to move together in a file. `inquiry` says what to look for in the project's other
//! files, and `neighbours`, `ties` and `reach` hold what they have to do with it. `obstacles`, `purpose` and `strays`
//! say whether it can move, and `grants` and `gemini` what a host lets a fix run. `local` has the repairs within a
//! block, which `safe` may show to be safe, and `placeholder` those across steps. `choice` picks one, and
//! `file_plan` and `hand_off` join the choices within a file and across files.

mod allusion;
mod block;
mod choice;
mod file_plan;
mod gemini;
mod grants;
mod group;
mod hand_off;
pub mod ignore;
mod in_blocks;
mod inquiry;
mod local;
mod neighbours;
mod obstacles;
mod own_output;
mod placeholder;
mod purpose;
mod reach;
mod risk;
mod safe;
mod sets;
mod strays;
mod ties;
mod withheld;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use rayon::prelude::*;

use super::finding::Finding;
use super::index::Index;
use super::name::{hole, spelling};
use super::panics::contained;
use crate::text::Span;
use file_plan::FilePlan;
use gemini::Gemini;
pub use inquiry::{Inquiry, Sighting, Survey};
use neighbours::Neighbours;
pub use risk::Risk;
pub use withheld::Withheld;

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

/// What a plan has to ask about the files that are not in the index.
pub trait Outside: Sync {
    fn survey(&self, inquiry: &Inquiry) -> Survey;
    fn text(&self, path: &Path) -> Option<String>;
    /// Each symlink, with its real target.
    fn symlinks(&self) -> &[(PathBuf, PathBuf)];
    /// The same for all the names of a file that has hard links.
    fn identity(&self, path: &Path) -> Option<(u64, u64)>;
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    fn insert(at: usize, text: String) -> Self {
        Self {
            span: Span { start: at, end: at },
            text,
        }
    }
}

#[derive(Clone, Default)]
pub enum Repair {
    /// Its rule has only a written remedy.
    #[default]
    Manual,
    Withheld(Withheld),
    Fix(Fix),
}

#[derive(Clone)]
pub struct Fix {
    /// In the finding's file. Findings can share an edit, which is then made once.
    pub edits: Vec<Edit>,
    /// Why it is not safe, if it is not.
    pub risk: Option<Risk>,
    /// Fixes with one number are made together or not at all.
    pub hand_off: Option<usize>,
    /// The shared temp paths that stay in the blocks which it changes.
    pub left: Vec<String>,
    prints_its_place: bool,
    /// How many it makes in its blocks.
    directories: usize,
}

impl Fix {
    fn new(edits: Vec<Edit>, risk: Option<Risk>) -> Self {
        Self {
            edits,
            risk,
            hand_off: None,
            left: Vec::new(),
            prints_its_place: false,
            directories: 0,
        }
    }
}

/// One for each of `findings`, which are in the order of their files.
pub fn plan(index: &Index, findings: &[Finding], outside: &dyn Outside) -> Vec<Repair> {
    if findings.is_empty() {
        return Vec::new();
    }
    let by_file: Vec<_> = findings
        .chunk_by(|a, b| a.site.file == b.site.file)
        .collect();
    let new = |findings| contained(|| FilePlan::new(index, findings)).unwrap_or_default();
    let mut plans: Vec<FilePlan> = by_file.par_iter().copied().map(new).collect();

    let inquiry = Inquiry::new(plans.iter().flat_map(FilePlan::families).cloned().collect());
    let (neighbours, gemini) = (
        Neighbours::new(index, &inquiry, outside),
        Gemini::new(index, outside),
    );
    let choose = |plan: &mut FilePlan, may_grant| {
        if contained(|| plan.choose(&neighbours, &gemini, index, may_grant)).is_none() {
            *plan = FilePlan::default();
        }
        plan.forget_shapes();
    };
    plans.par_iter_mut().for_each(|plan| choose(plan, true));
    // A skill is repaired whole: a grant in its `SKILL.md` would let the next run change its other files.
    let skill = |plan: &FilePlan| Some(&neighbours.ties.skill(plan.file()?)?.folder);
    let lacking: HashSet<_> = plans
        .iter()
        .filter(|plan| plan.lacks_a_grant())
        .filter_map(skill)
        .collect();
    let in_those = plans
        .iter_mut()
        .filter(|plan| skill(plan).is_some_and(|folder| lacking.contains(folder)));
    in_those.for_each(|plan| choose(plan, false));
    hand_off::settle(index, &mut plans, &neighbours);

    let repairs = |(plan, findings): (FilePlan, &[Finding])| {
        let repairs = contained(|| plan.repairs(index.style(findings[0].site.file)))
            .filter(|repairs| !repairs.is_empty());
        repairs.unwrap_or_else(|| vec![Repair::Withheld(Withheld::InternalError); findings.len()])
    };
    plans
        .into_par_iter()
        .zip(by_file)
        .flat_map_iter(repairs)
        .collect()
}

pub fn edited(text: &str, edits: &BTreeSet<&Edit>) -> anyhow::Result<String> {
    let (mut new, mut copied) = (String::new(), 0);
    for Edit {
        span,
        text: replacement,
    } in edits
    {
        ensure!(copied <= span.start, "two of its fixes overlap");
        new.extend([&text[copied..span.start], replacement]);
        copied = span.end;
    }
    Ok(new + &text[copied..])
}

/// A directory and what lies `below` it, as one word of shell. Wildcards stay outside the quotes.
fn quoted(directory: &str, below: &str, quote: &str) -> String {
    let is_a_list = |hole: &&str| match hole.as_bytes()[0] {
        b'{' => hole.contains(',') || hole.contains(".."),
        b'[' => hole.contains(char::is_lowercase) || hole.contains('-'),
        _ => false,
    };
    let has_a_class = below.matches('[').count() > hole::all(below).concat().matches('[').count();
    if spelling::is_pattern(below)
        || has_a_class
        || below.contains('\\')
        || hole::all(below).iter().any(is_a_list)
    {
        format!("{quote}{directory}{quote}{below}")
    } else {
        format!("{quote}{directory}{below}{quote}")
    }
}

fn require<Reason>(holds: bool, otherwise: Reason) -> Result<(), Reason> {
    if holds { Ok(()) } else { Err(otherwise) }
}
