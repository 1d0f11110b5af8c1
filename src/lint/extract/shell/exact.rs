//! What differs when a call is read just before it runs. A document may be followed in many ways, so there any
//! branch and any default counts. Here what is not certain stays unknown.

use anyhow::Result;

use super::arguments::Roles;
use super::variables::{self, Value, Variable, Variables};
use super::{Argument, Shell};
use crate::catalog::commands::{Effect, Role};
use crate::lint::name::Name;
use crate::text::Excerpt;

/// Stands for the directory in which the call starts.
pub const START: &str = "${.}";
const SOMEWHERE: &str = "${OLDPWD}";

impl Variables {
    pub fn exactly(known: &[(&str, String)]) -> Self {
        let mut variables = Self::default();
        variables.is_exact = true;
        for (name, text) in known {
            let value = Value {
                text: text.clone(),
                ..Value::default()
            };
            variables.set(
                name,
                Variable {
                    value,
                    ..Variable::default()
                },
            );
        }
        variables
    }

    pub(super) fn expand_exactly(&self, expansion: &str) -> String {
        let (name, operator) = variables::split(expansion);
        let keeps_the_value =
            operator.is_empty() || [":-", ":=", ":?"].iter().any(|it| operator.starts_with(it));
        let known = self.get(name).map(|variable| variable.value.text.as_str());
        known
            .filter(|value| keeps_the_value && !value.is_empty())
            .unwrap_or(expansion)
            .to_owned()
    }
}

impl Shell<'_> {
    pub(super) fn follow_cd(&mut self, operands: &[&str]) {
        self.state.directory = Some(match operands {
            [directory] if !self.state.is_conditional => self.locate(directory),
            _ => Name::parse(SOMEWHERE),
        });
    }

    /// What `env -C DIR` runs does not start where the shell is. Gives that place, to go back to.
    pub(super) fn leave_with(&mut self, wrapper: &Roles) -> Option<Name> {
        let mut roles = wrapper.roles.iter();
        let moves =
            self.variables.is_exact && roles.any(|(.., role)| *role == Role::Path(Effect::Enter));
        moves.then(|| self.state.directory.replace(Name::parse(SOMEWHERE)))?
    }

    /// The command that `flock` or `claim run` is given. A lock is no licence for what it does not cover.
    pub(super) fn under_the_lock<'w>(
        &mut self,
        source: &Excerpt,
        arguments: &'w [Argument],
        roles: &Roles,
    ) -> Result<&'w [Argument]> {
        let after = |word: &str| {
            arguments
                .iter()
                .position(|it| it.value.text == word)
                .map(|at| at + 1)
        };
        let Some(start) = after("--").or(roles.operands.get(1).copied()) else {
            return Ok(&[]);
        };
        let Some(script) = arguments.get(start).filter(|_| after("-c") == Some(start)) else {
            return Ok(&arguments[start..]);
        };
        self.apply(source, "sh", script, "", Role::Shell, None)
            .map(|()| &[][..])
    }
}
