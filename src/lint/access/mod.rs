//! Turns steps into facts: which names are touched and how, and which commands are run.
//! Each language has its own reader. None of them judges.

mod code;
pub mod path;
mod prose;
mod shell;

use crate::catalog::commands::{CommandTable, Effect, Private};
use crate::lint::document::{Kind, Mood, Step};
use crate::text::Span;

/// What a file has its reader do on this machine, outside any lock.
#[derive(Debug, Default)]
pub struct Facts {
    pub accesses: Vec<Access>,
    pub commands: Vec<Invocation>,
    pub carried: Vec<Carried>,
}

#[derive(Debug)]
pub struct Access {
    /// With known variables and `cd` resolved. What is unknown stays as written: `/tmp/pr-$PR.diff`.
    pub path: String,
    pub effect: Effect,
    pub span: Span,
    /// An index into the file's steps.
    pub step: usize,
    /// The private data that goes into it, if any does.
    pub holds: Option<Private>,
    /// An existing file is put in place, rather than a program's output.
    pub is_copy: bool,
    /// The step keeps it from other users.
    pub private_mode: bool,
}

impl Access {
    fn new(path: String, effect: Effect, span: Span, step: usize) -> Self {
        Self { path, effect, span, step, holds: None, is_copy: false, private_mode: false }
    }
}

/// A command, without wrappers such as `sudo`.
#[derive(Debug)]
pub struct Invocation {
    pub program: String,
    pub arguments: Vec<Word>,
    pub span: Span,
}

impl Invocation {
    /// The arguments that are not flags.
    pub fn operands(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().map(|word| word.value.as_str()).filter(|value| !value.starts_with('-'))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    /// Unquoted, with known variables resolved.
    pub value: String,
    pub span: Span,
}

/// A variable that one shell call sets and a later call uses, with its value never printed.
#[derive(Debug)]
pub struct Carried {
    pub variable: String,
    pub set_at: Span,
    pub used_at: Span,
}

pub fn facts(steps: &[Step], table: &CommandTable) -> anyhow::Result<Facts> {
    let mut facts = Facts::default();
    let mut variables = shell::Variables::default();
    for (index, step) in steps.iter().enumerate().filter(|(_, step)| step.stance.mood == Mood::Do) {
        match step.kind {
            Kind::ShellBlock | Kind::InlineCommand | Kind::HostCommand => {
                shell::read(step, index, table, &mut variables, &mut facts)?;
            }
            Kind::Prose => facts.accesses.extend(prose::read(&step.text, index, &variables)),
            Kind::Program if code::only_teaches(step.text.text()) => {}
            Kind::Program | Kind::Script => facts.accesses.extend(code::read(&step.text, index)),
        }
    }
    Ok(facts)
}
