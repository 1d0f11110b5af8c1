//! What a call is about to touch, as real paths. What cannot be resolved is left out.

mod place;
mod programs;
mod steps;

use anyhow::Result;

use super::event::{Event, Tool};
use crate::catalog::commands::Effect;
use crate::config::Project;
use crate::lint::extract::{self, FileFacts, Invocation, Word};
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
                let touches = steps::of(&facts, &surroundings)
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

    /// Whether the call goes no further if that command fails.
    pub fn depends_on(&self, command: &Invocation) -> bool {
        let rest = self.facts.source.text[command.span.end..]
            .lines()
            .next()
            .unwrap_or_default();
        let next = ["&&", "||", ";"]
            .iter()
            .filter_map(|operator| rest.find(operator))
            .min();
        let next = next.map_or("", |at| &rest[at..]);
        let gives_up =
            next.starts_with("||") && ["exit", "return"].iter().any(|word| next.contains(word));
        let sets_e = |other: &Invocation| {
            let is_e = |word: &Word| {
                word.value == "errexit" || word.value.starts_with('-') && word.value.contains('e')
            };
            other.program == "set" && other.arguments.iter().any(is_e)
        };
        next.starts_with("&&")
            || gives_up
            || command.is_conditional
            || self.commands().iter().any(sets_e)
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
