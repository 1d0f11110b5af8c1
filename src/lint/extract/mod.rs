//! Text in, facts out: which names a file has its reader touch and how, which commands it has them run, and which
//! other files it leads to.
//!
//! `trigger` picks the blocks that are worth reading, and `document` turns those into steps, each with a stance.
//! Each language then has its own reader. None of them judges.

mod calls;
pub mod code;
mod definitions;
mod derivation;
pub mod document;
mod facts;
pub mod grammar;
mod imports;
mod indirect;
mod link;
mod offer;
mod pointer;
mod program;
mod prose;
mod shell;
mod sign;
mod sql;
pub mod trigger;
mod windows;

use anyhow::{Result, ensure};

pub use super::syntax::Language;
use crate::catalog::commands::{CommandTable, Effect};
use crate::text::{Excerpt, Source};
pub use derivation::{SHELL_SHORTENINGS, names_a_lock};
use document::{Kind, Mood, Step};
pub use facts::{Access, Carried, Derivation, FileFacts, Invocation, Word};
pub use link::{Link, LinkKind};
use program::Purpose;
pub use program::{AGES, HOME_CALLS};
pub use shell::{PATH_MAKERS, START, is_private_name, sorts_by_time};
pub use sign::{Sign, Signs};
pub use trigger::Shortcuts;

/// How many times code may be quoted inside code, as with `sh -c`.
const MAX_QUOTED_SCRIPTS: usize = 8;

/// A read that is further from the write than this is a part of some other task.
pub const MAX_BYTES_TO_READ_BACK: usize = 1500;

/// Without `shortcuts`, every block is read.
pub fn analyse(
    text: String,
    language: Language,
    table: &CommandTable,
    shortcuts: Option<Shortcuts>,
) -> Result<FileFacts> {
    let source = Source::new(text);
    let file = Excerpt::of_file(&source.text);
    let links = if language.is_script() {
        Vec::new()
    } else {
        imports::find(&file)
    };
    let mut facts = FileFacts {
        links,
        source,
        language,
        ..FileFacts::default()
    };
    if let Some(document) = document::read(&file, language, table, shortcuts)? {
        read_steps(&document.steps, table, &mut facts)?;
        definitions::note(&mut facts);
        facts
            .commands
            .retain(|command| shortcuts.is_none_or(|shortcuts| shortcuts.triggers.watch(command)));
        facts.mentions = code::temp_names(file.text())
            .map(|name| name.family())
            .collect();
        facts.take_over(document);
    }
    for link in &mut facts.links {
        link.line = facts.source.position(link.span.start).line;
    }
    Ok(facts)
}

/// One call of the shell that is about to run, with the variables that are `known`. Its relative names begin with
/// [`START`]. What runs under a lock is read too, and [`FileFacts::is_out_of_reach`] tells it from the rest.
pub fn analyse_call(
    command: &str,
    known: &[(&str, String)],
    table: &CommandTable,
) -> Result<FileFacts> {
    let source = Source::new(command.to_owned());
    let call = Excerpt::of_file(&source.text);
    let mut facts = FileFacts {
        source,
        ..FileFacts::default()
    };
    let reading = Reading {
        step: 0,
        table,
        facts: &mut facts,
        depth: 0,
    };
    shell::read_exactly(&call, known, reading)?;
    facts.out_of_reach.sort_unstable();
    Ok(facts)
}

/// What a reader needs, and where its facts go.
struct Reading<'a> {
    /// An index into the file's steps.
    step: usize,
    table: &'a CommandTable,
    facts: &'a mut FileFacts,
    depth: usize,
}

impl Reading<'_> {
    /// For code that is quoted in the code that is being read.
    fn deeper(&mut self) -> Result<Reading<'_>> {
        ensure!(
            self.depth < MAX_QUOTED_SCRIPTS,
            "shell quoted deeper than the limit of {MAX_QUOTED_SCRIPTS} levels"
        );
        Ok(Reading {
            step: self.step,
            table: self.table,
            facts: self.facts,
            depth: self.depth + 1,
        })
    }
}

fn read_steps(steps: &[Step], table: &CommandTable, facts: &mut FileFacts) -> Result<()> {
    let mut variables = shell::Variables::default();
    for (index, step) in steps.iter().enumerate() {
        facts.links.extend(pointer::read(step, &facts.source.text));
        if step.stance.mood != Mood::Do {
            continue;
        }
        let (accesses, commands) = (facts.accesses.len(), facts.commands.len());
        read_step(
            step,
            &mut variables,
            Reading {
                step: index,
                table,
                facts,
                depth: 0,
            },
        )?;
        let in_script = facts.language.is_script() || step.kind == Kind::Hook;
        for access in &mut facts.accesses[accesses..] {
            (access.is_set_up, access.in_script) = (step.stance.set_up, in_script);
            access.is_only_shown = matches!(step.kind, Kind::Program(_));
            // A document that is quoted is more often an example than a step.
            access.is_redirected &= !step.stance.is_in_a_code_block;
            if access.name.is_in_temp() && !matches!(step.kind, Kind::Prose | Kind::Program(_)) {
                access.signs.add(match access.effect {
                    Effect::Name if in_script || matches!(step.kind, Kind::Script(_)) => {
                        Sign::SetInScript
                    }
                    Effect::Name => Sign::SetInCommand,
                    _ => Sign::InCommand,
                });
            }
        }
        let mut has_made_a_repository = false;
        for command in &mut facts.commands[commands..] {
            // A program starts each command in a shell of its own, and sets up the repository that it has made.
            command.in_new_repository |= has_made_a_repository && command.runs("git config");
            has_made_a_repository |=
                matches!(step.kind, Kind::Script(_)) && command.runs("git init");
            // A function that set-up defines is called in the course of later tasks.
            command.is_set_up |= step.stance.set_up && !command.in_function;
        }
    }
    Ok(())
}

fn read_step(step: &Step, variables: &mut shell::Variables, reading: Reading) -> Result<()> {
    let (text, index) = (&step.text, reading.step);
    let facts = &mut *reading.facts;
    match step.kind {
        Kind::Hook => shell::read_command(text, reading)?,
        Kind::ShellBlock
        | Kind::ShellScript
        | Kind::OtherShell
        | Kind::InlineCommand
        | Kind::HostCommand => {
            shell::read(step, variables, reading)?;
        }
        Kind::Prose => {
            let found = prose::read(step, index, variables, &facts.accesses);
            facts.accesses.extend(found);
            facts.derivations.extend(derivation::in_prose(text));
        }
        Kind::WindowsShell => {
            facts.accesses.extend(code::read(text, index));
            facts.commands.extend(windows::commands(text, index));
        }
        Kind::Program(_) if code::only_teaches(text.text()) => {}
        Kind::Program(dialect) | Kind::Script(dialect) => {
            facts.derivations.extend(derivation::in_code(text));
            let is_run = step.kind == Kind::Script(dialect);
            let purpose = if is_run { Purpose::Run } else { Purpose::Shown };
            program::read(
                text,
                dialect,
                purpose,
                &shell::Variables::default(),
                reading,
            )?;
        }
    }
    Ok(())
}
