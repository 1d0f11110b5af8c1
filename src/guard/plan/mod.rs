//! What a call is about to touch, as real paths. What cannot be resolved is left out.

mod place;
mod programs;

use anyhow::Result;

use super::event::{Event, Tool};
use crate::catalog::commands::Effect;
use crate::config::Project;
use crate::lint::extract::{self, FileFacts, Invocation};
use crate::lint::name::Name;
pub use place::{Place, Surroundings};

pub struct Plan {
    /// In the order of the call.
    pub touches: Vec<Touch>,
    pub surroundings: Surroundings,
    facts: FileFacts,
}

pub struct Touch {
    pub place: Place,
    pub effect: Effect,
    /// All below it goes too.
    pub is_deep: bool,
    /// It happens under `flock` or `claim run`.
    pub is_locked: bool,
    /// The offset in the command.
    pub at: usize,
}

/// A touch before it is resolved.
struct Step {
    name: Name,
    effect: Effect,
    is_deep: bool,
    at: usize,
}

impl Plan {
    pub fn of(event: &Event, project: &Project) -> Result<Self> {
        let surroundings = Surroundings::of(&event.cwd);
        let (facts, touches) = match &event.tool {
            Tool::Shell(command) => {
                let facts = extract::analyse_call(
                    command,
                    &surroundings.variables,
                    project.catalog.commands(),
                )?;
                let touches = programs::steps(&facts, &surroundings)
                    .into_iter()
                    .filter_map(|step| {
                        Some(Touch {
                            place: surroundings.place(&step.name, step.effect)?,
                            effect: step.effect,
                            is_deep: step.is_deep,
                            is_locked: facts.is_out_of_reach(step.at),
                            at: step.at,
                        })
                    });
                let touches = touches.collect();
                (facts, touches)
            }
            Tool::Files(files) => {
                let touches = files.iter().filter_map(|(effect, path)| {
                    Some(Touch {
                        place: Place::File(place::real(&event.cwd.join(path), *effect)?),
                        effect: *effect,
                        is_deep: false,
                        is_locked: false,
                        at: 0,
                    })
                });
                (FileFacts::default(), touches.collect())
            }
        };
        Ok(Self {
            touches,
            surroundings,
            facts,
        })
    }

    pub fn commands(&self) -> &[Invocation] {
        &self.facts.commands
    }

    pub fn is_locked(&self, command: &Invocation) -> bool {
        self.facts.is_out_of_reach(command.span.start)
    }
}

impl Touch {
    /// What was in the file is no longer there afterwards.
    pub fn destroys(&self) -> bool {
        matches!(
            self.effect,
            Effect::Overwrite | Effect::Edit | Effect::Delete
        )
    }
}
