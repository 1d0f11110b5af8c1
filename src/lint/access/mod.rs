//! Turns steps into facts: which names are touched and how, and which commands are run.
//! Each language has its own reader. None of them judges.

pub mod code;
pub mod derivation;
pub mod path;
mod prose;
mod shell;
mod windows;

use crate::catalog::commands::{CommandTable, Effect, Private};
use crate::lint::document::{Kind, Mood, Step};
use crate::text::Span;
pub use shell::{order, shape};

/// What a file has its reader do on this machine, outside any lock.
#[derive(Debug, Default)]
pub struct Facts {
    pub accesses: Vec<Access>,
    pub commands: Vec<Invocation>,
    pub carried: Vec<Carried>,
    pub derivations: Vec<Derivation>,
    /// The commands that run on another host or under a lock.
    out_of_reach: Vec<Span>,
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

impl Facts {
    pub fn is_out_of_reach(&self, offset: usize) -> bool {
        let started = &self.out_of_reach[..self.out_of_reach.partition_point(|span| span.start <= offset)];
        // A command can hold a few others, in its substitutions.
        started.iter().rev().take(8).any(|span| span.contains(offset))
    }
}

/// A command, without wrappers such as `sudo`.
#[derive(Debug)]
pub struct Invocation {
    /// A `NAME=` for each variable that its call has exported so far.
    pub exported: String,
    /// Each leading `NAME=value`.
    pub environment: Vec<String>,
    pub program: String,
    pub arguments: Vec<Word>,
    /// The commands whose output it is given, by a pipe or in an argument.
    pub feeds: String,
    pub span: Span,
    pub step: usize,
}

impl Invocation {
    /// The arguments that are neither flags nor known to be their values.
    pub fn operands(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter(|word| word.is_operand).map(|word| word.value.as_str())
    }

    /// The command on one line, unquoted.
    pub fn line(&self) -> String {
        let arguments = self.arguments.iter().map(|word| &word.value);
        self.environment
            .iter()
            .chain([&self.program])
            .chain(arguments)
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(" ")
    }
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    /// Unquoted, with known variables resolved.
    pub value: String,
    pub span: Span,
    pub is_operand: bool,
}

/// The name of a lock or a claim, made from only a part of a path.
#[derive(Debug)]
pub struct Derivation {
    /// What the name is kept in or given to.
    pub key: String,
    pub span: Span,
}

/// A variable that one shell call sets and a later call uses, with its value never printed.
#[derive(Debug)]
pub struct Carried {
    pub variable: String,
    pub set_at: Span,
    pub used_at: Span,
}

/// `idle` holds, in order, the shell statements that are known to play no part.
pub fn facts(steps: &[Step], idle: &[Span], table: &CommandTable) -> anyhow::Result<Facts> {
    let mut facts = Facts::default();
    let mut variables = shell::Variables::default();
    for (index, step) in steps.iter().enumerate().filter(|(_, step)| step.stance.mood == Mood::Do) {
        match step.kind {
            Kind::ShellBlock | Kind::OtherShell | Kind::InlineCommand | Kind::HostCommand => {
                shell::read(step, &step.text.without(idle), index, table, &mut variables, &mut facts)?;
            }
            Kind::Prose => {
                facts.accesses.extend(prose::read(&step.text, index, &variables));
                facts.derivations.extend(derivation::in_prose(&step.text));
            }
            Kind::WindowsShell => {
                facts.accesses.extend(code::read(&step.text, index));
                facts.commands.extend(windows::commands(&step.text, index));
            }
            Kind::Program if code::only_teaches(step.text.text()) => {}
            Kind::Program | Kind::Script => {
                facts.accesses.extend(code::read(&step.text, index));
                facts.derivations.extend(derivation::in_code(&step.text));
            }
        }
    }
    facts.out_of_reach.sort_unstable();
    Ok(facts)
}
