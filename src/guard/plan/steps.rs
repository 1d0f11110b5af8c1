//! What a shell call does to names, in order: as the linter reads it, but for the programs that `programs` knows better.

use std::path::Path;

use super::Surroundings;
use super::programs::Program;
use crate::catalog::commands::Effect;
use crate::lint::extract::FileFacts;
use crate::lint::name::Name;

pub(super) struct Step {
    pub name: Name,
    pub effect: Effect,
    pub is_deep: bool,
    pub at: usize,
}

/// What is on the disk, or will be.
pub(super) struct Disk<'a> {
    facts: &'a FileFacts,
    surroundings: &'a Surroundings,
}

pub(super) fn of(facts: &FileFacts, surroundings: &Surroundings) -> Vec<Step> {
    let disk = Disk {
        facts,
        surroundings,
    };
    let (mut steps, mut spoken_for) = (Vec::new(), Vec::new());
    for command in &facts.commands {
        if let Some(own) = (Program {
            command,
            call: &facts.source.text,
            disk: &disk,
        })
        .changes()
        {
            steps.extend(own);
            spoken_for.extend(command.arguments.iter().map(|word| word.span));
        }
    }
    let is_spoken_for = |at: usize| spoken_for.iter().any(|span| span.contains(at));
    let others = (facts.accesses.iter())
        .filter(|access| access.effect.reads() || !is_spoken_for(access.span.start));
    steps.extend(others.map(|access| Step {
        name: access.name.clone(),
        effect: access.effect,
        is_deep: access.effect == Effect::Delete,
        at: access.span.start,
    }));
    steps.retain(|step| match step.effect {
        // What a program puts in a folder is not known.
        Effect::Overwrite | Effect::Edit if disk.is_a_folder(&step.name) => false,
        // `[ -f x ] || curl -o x` leaves a file that is there alone.
        Effect::Overwrite => {
            !(disk.has_had(Effect::Probe, &step.name, step.at) && disk.is_a_file(&step.name))
        }
        _ => true,
    });
    steps.sort_by_key(|step| step.at);
    steps
}

impl Disk<'_> {
    pub fn is_a_folder(&self, name: &Name) -> bool {
        self.has_had(Effect::MakeDirectory, name, usize::MAX) || self.is(name, Path::is_dir)
    }

    pub fn is_a_file(&self, name: &Name) -> bool {
        self.is(name, Path::is_file)
    }

    fn is(&self, name: &Name, kind: fn(&Path) -> bool) -> bool {
        self.surroundings.path(name).as_deref().is_some_and(kind)
    }

    /// Whether the call does that to the name before that offset.
    fn has_had(&self, effect: Effect, name: &Name, before: usize) -> bool {
        let mut accesses = self.facts.accesses.iter();
        accesses.any(|access| {
            access.effect == effect && access.name == *name && access.span.start < before
        })
    }
}
