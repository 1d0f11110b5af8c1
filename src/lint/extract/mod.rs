//! Text in, facts out: which names a file has its reader touch and how, and which commands it has them run.
//!
//! `trigger` picks the blocks that are worth reading, and `document` turns those into steps, each with a stance.
//! Each language then has its own reader. None of them judges.

pub mod code;
mod derivation;
pub mod document;
mod facts;
mod imports;
mod prose;
mod shell;
pub mod trigger;
mod windows;

use anyhow::Result;

use crate::catalog::commands::CommandTable;
use crate::text::{Excerpt, Source};
pub use derivation::{SHELL_SHORTENINGS, names_a_lock};
pub use document::Language;
use document::{Kind, Mood, Step};
pub use facts::{Access, Carried, Derivation, FileFacts, Invocation, Word};
pub use shell::{PATH_MAKERS, is_private_name, sorts_by_time};
use trigger::Triggers;

/// Without `triggers`, every block is read.
pub fn analyse(
    text: String,
    language: Language,
    table: &CommandTable,
    triggers: Option<&Triggers>,
) -> Result<FileFacts> {
    let source = Source::new(text);
    let file = Excerpt::of_file(&source.text);
    let mut facts = FileFacts {
        imports: imports::find(file.text()),
        source,
        ..FileFacts::default()
    };
    let Some(mut document) = document::read(&file, language, table, triggers)? else {
        return Ok(facts);
    };

    let mut variables = shell::Variables::default();
    let steps = document.steps.iter().enumerate();
    for (index, step) in steps.filter(|(_, step)| step.stance.mood == Mood::Do) {
        let (accesses, commands) = (facts.accesses.len(), facts.commands.len());
        read_step(step, index, table, &mut variables, &mut facts)?;
        facts.accesses[accesses..]
            .iter_mut()
            .for_each(|access| access.is_set_up = step.stance.set_up);
        facts.commands[commands..]
            .iter_mut()
            .for_each(|command| command.is_set_up = step.stance.set_up);
    }
    facts
        .commands
        .retain(|command| triggers.is_none_or(|triggers| triggers.watch(command)));
    facts.out_of_reach.sort_unstable();
    facts.mentions = code::temp_names(file.text())
        .map(|name| name.family())
        .collect();
    facts.accesses.shrink_to_fit();
    facts.commands.shrink_to_fit();
    document.steps.shrink_to_fit();
    Ok(FileFacts {
        steps: document.steps,
        prompts: document.prompts,
        suppressions: document.suppressions,
        ..facts
    })
}

fn read_step(
    step: &Step,
    index: usize,
    table: &CommandTable,
    variables: &mut shell::Variables,
    facts: &mut FileFacts,
) -> Result<()> {
    match step.kind {
        Kind::ShellBlock | Kind::OtherShell | Kind::InlineCommand | Kind::HostCommand => {
            shell::read(step, index, table, variables, facts)?;
        }
        Kind::Prose => {
            facts
                .accesses
                .extend(prose::read(&step.text, index, variables));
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
    Ok(())
}
