//! The value of a word, with its variables and substitutions filled in.

use anyhow::Result;

use super::variables::{self, Value, Variable};
use super::{Argument, Shell};
use crate::catalog::commands::Private;
use crate::lint::extract::Carried;
use crate::lint::name::meaning;
use crate::lint::syntax::shell::statement::{self, Part, Statement};
use crate::text::{Excerpt, Span};

impl Shell<'_> {
    pub(super) fn evaluate_all(
        &mut self,
        source: &Excerpt,
        words: &[statement::Word],
    ) -> Result<Vec<Argument>> {
        words
            .iter()
            .map(|word| self.evaluate(source, word))
            .collect()
    }

    pub(super) fn evaluate(
        &mut self,
        source: &Excerpt,
        word: &statement::Word,
    ) -> Result<Argument> {
        let mut value = Value::default();
        for part in &word.parts {
            match part {
                Part::Literal(range) => value.push(&source.text()[range.clone()]),
                Part::Variable(range) => self.expand(
                    &source.text()[range.clone()],
                    source.span(range.clone()),
                    &mut value,
                ),
                Part::Substitution(statements) => {
                    let outer = self.state.clone();
                    self.state.captured = true;
                    let printed = self.functions.printed.take();
                    let output = self.sequence(source, statements)?;
                    self.state = outer;
                    let path = std::mem::replace(&mut self.functions.printed, printed);
                    let path = path.filter(|_| matches!(statements[..], [Statement::Command(_)]));
                    value.push(
                        &path.unwrap_or_else(|| format!("$({})", output.text.replace('\n', " "))),
                    );
                    value.derive_from(&output);
                    value.fed_by(&output.text);
                }
            }
        }
        Ok(Argument {
            value,
            range: word.range.clone(),
        })
    }

    /// In `tcp:$port`, any one of the numbers is as shared as the others.
    fn port_after(&self, before: &str, variable: &str) -> Option<String> {
        let port = self.variables.get(variable)?.port?;
        (before.ends_with(':') && !before.contains('/') && !self.variables.is_exact)
            .then(|| port.to_string())
    }

    fn expand(&mut self, expansion: &str, used_at: Span, into: &mut Value) {
        let (name, operator) = variables::split(expansion);
        let text = match &self.state.directory {
            Some(directory) if self.variables.is_exact && (name, operator) == ("PWD", "") => {
                directory.to_string()
            }
            _ => (self.port_after(&into.text, name))
                .unwrap_or_else(|| self.variables.expand(expansion)),
        };
        into.push(&text);
        if operator.starts_with(":=") && text != expansion {
            let value = Value {
                text,
                ..Value::default()
            };
            self.variables.set(
                name,
                Variable {
                    value,
                    ..Variable::default()
                },
            );
        }
        if meaning::is_secret_variable(name) {
            into.holds = Some(Private::Secret);
        }
        let Some(variable) = self.variables.get(name) else {
            return;
        };
        into.derive_from(&variable.value);
        if variable.unseen && variable.step != self.step && self.is_call {
            self.facts.carried.push(Carried {
                variable: format!("${name}"),
                set_at: variable.set_at,
                used_at,
            });
        }
    }
}
