//! Follows shell as far as is possible without running it.

mod arguments;
mod command;
mod exact;
mod function;
mod heredoc;
mod operands;
mod options;
mod pipeline;
mod record;
mod scripts;
mod secrets;
mod state;
mod variables;
mod word;

use std::ops::Range;

use anyhow::Result;
use function::Functions;
use record::takes_output;
use state::State;

use super::document::{Kind, Step};
use super::{Access, Derivation, FileFacts, Reading, derivation};
use crate::catalog::commands::{CommandTable, Effect};
use crate::lint::name::{Name, meaning, spelling};
use crate::lint::syntax::shell::statement::{self, Statement};
use crate::text::Excerpt;
pub use exact::START;
pub use pipeline::sorts_by_time;
pub use state::locate;
use variables::{Value, Variable};
pub use variables::{Variables, is_private_name};

/// A value that starts so is a path, though it has no `/`.
pub const PATH_MAKERS: [&str; 2] = ["$(mktemp", "$(promptlint"];

/// A command that a program or a host hands to a shell of its own.
pub fn read_command(command: &Excerpt, reading: Reading) -> Result<()> {
    read_call(command, false, &mut Variables::default(), reading)
}

pub fn read_exactly(command: &Excerpt, known: &[(&str, String)], reading: Reading) -> Result<()> {
    read_call(command, false, &mut Variables::exactly(known), reading)
}

pub fn read(step: &Step, variables: &mut Variables, reading: Reading) -> Result<()> {
    // A script with a `#!` line is a program of its own, not one call in a series.
    let is_call = step.kind == Kind::ShellBlock && !step.text.text().starts_with("#!");
    read_call(&step.text, is_call, variables, reading)
}

fn read_call(
    source: &Excerpt,
    is_call: bool,
    variables: &mut Variables,
    reading: Reading,
) -> Result<()> {
    let Reading {
        step,
        table,
        facts,
        depth,
    } = reading;
    let first_access = facts.accesses.len();
    variables.in_script = facts.language.is_script();
    let mut shell = Shell {
        step,
        is_call,
        uses_flock: source.text().contains("flock"),
        waits_for_its_jobs: variables.in_script
            && source.text().lines().any(|line| line.trim() == "wait"),
        picks_by_directory: source.text().contains("cwd"),
        table,
        variables,
        facts,
        state: State::default(),
        functions: Functions::default(),
        made_private: Vec::new(),
        depth,
    };
    if shell.variables.is_exact {
        shell.state.directory = Some(Name::parse(START));
        return shell.script(source);
    }
    shell.script(source)?;
    shell.call_the_rest()?;
    // Only the topmost are kept, so that the last one before a name is the only one that it can start with.
    let mut private = shell.made_private;
    private.sort_by(|a, b| a.as_str().cmp(b.as_str()));
    private.dedup_by(|inner, outer| inner.as_str().starts_with(outer.as_str()));
    for Access {
        name, private_mode, ..
    } in &mut facts.accesses[first_access..]
    {
        let before = &private[..private.partition_point(|other| other.as_str() <= name.as_str())];
        *private_mode |= before
            .last()
            .is_some_and(|outer| name.as_str().starts_with(outer.as_str()));
    }
    Ok(())
}

/// One call of the shell.
struct Shell<'a> {
    step: usize,
    is_call: bool,
    uses_flock: bool,
    /// So what this script starts in the background is no daemon.
    waits_for_its_jobs: bool,
    /// It asks where a process runs, so a loop may act on only some of what it is given.
    picks_by_directory: bool,
    table: &'a CommandTable,
    variables: &'a mut Variables,
    facts: &'a mut FileFacts,
    state: State,
    functions: Functions,
    /// Paths that the call gives a private mode.
    made_private: Vec<Name>,
    depth: usize,
}

/// A word, evaluated.
#[derive(Clone)]
struct Argument {
    value: Value,
    range: Range<usize>,
}

impl Shell<'_> {
    fn reading(&mut self) -> Reading<'_> {
        Reading {
            step: self.step,
            table: self.table,
            facts: self.facts,
            depth: self.depth,
        }
    }

    fn script(&mut self, source: &Excerpt) -> Result<()> {
        self.depth = self.reading().deeper()?.depth;
        self.sequence(source, &statement::parse(source.text())?)?;
        self.depth -= 1;
        Ok(())
    }

    /// Each of these returns the command as it would run, with what is known of its output.
    fn sequence(&mut self, source: &Excerpt, statements: &[Statement]) -> Result<Value> {
        let mut all = Value::default();
        for statement in statements {
            let output = self.statement(source, statement, &Value::default())?;
            all.push(if all.text.is_empty() { "" } else { "; " });
            all.push(&output.text);
            all.derive_from(&output);
        }
        Ok(all)
    }

    fn statement(
        &mut self,
        source: &Excerpt,
        statement: &Statement,
        input: &Value,
    ) -> Result<Value> {
        match statement {
            Statement::Command(command) => self.command(source, command, input),
            Statement::Pipeline(members) => self.pipeline(source, members),
            Statement::Group {
                body,
                redirects,
                subshell,
            } => {
                let outer = self.state.clone();
                self.state.captured |= redirects
                    .iter()
                    .any(|redirect| takes_output(source, redirect));
                self.state.input = Value::default();
                self.state.input.fed_by(&input.text);
                let output = self.sequence(source, body)?;
                self.redirects(source, redirects, output.holds)?;
                (self.state.captured, self.state.input) = (outer.captured, outer.input.clone());
                if *subshell {
                    self.state = outer;
                }
                Ok(output)
            }
            Statement::Function(function) => {
                self.functions.define(source, function);
                Ok(Value::default())
            }
            Statement::Local(name) => {
                self.make_local(&source.text()[name.clone()]);
                Ok(Value::default())
            }
            Statement::Test(words) => {
                let arguments = self.evaluate_all(source, words)?;
                for pair in arguments.windows(2).filter(|pair| {
                    matches!(
                        &*pair[0].value.text,
                        "-e" | "-f" | "-d" | "-s" | "-r" | "-x"
                    )
                }) {
                    self.touch(source, &pair[1], &pair[1].value.text, Effect::Probe, None);
                }
                Ok(Value::default())
            }
            Statement::Assign {
                name,
                values,
                exported,
                extends,
                is_conditional,
            } => {
                let mut values = self.evaluate_all(source, values)?;
                if let Some(added) = values.first_mut().filter(|_| *extends) {
                    // Without the branch, the name stays as it is.
                    if *is_conditional && !self.variables.is_exact {
                        return Ok(Value::default());
                    }
                    self.extend_variable(&source.text()[name.clone()], &mut added.value);
                }
                let is_in_doubt = self.variables.is_exact && *is_conditional;
                let values = if is_in_doubt { &[] } else { &values[..] };
                self.assign(source, name.clone(), values, *exported);
                Ok(Value::default())
            }
        }
    }

    /// Puts what the variable holds in front of what is added to it.
    fn extend_variable(&mut self, name: &str, added: &mut Value) {
        let held = self.variables.expand(&format!("${{{name}}}"));
        let text = std::mem::take(&mut added.text);
        added.push(&held);
        added.push(&text);
        self.facts.forget_naming(&Name::parse(&held));
    }

    fn assign(
        &mut self,
        source: &Excerpt,
        name: Range<usize>,
        values: &[Argument],
        exported: bool,
    ) {
        for argument in values {
            self.touch_temp_paths(
                source,
                argument,
                if exported { Effect::Use } else { Effect::Name },
            );
        }
        let identifier = &source.text()[name.clone()];
        let value = match values {
            [only] if !spelling::is_pattern(&only.value.text) || only.value.text.contains('/') => {
                only.value.clone()
            }
            _ => Value {
                text: String::new(),
                ..values
                    .first()
                    .map(|first| first.value.clone())
                    .unwrap_or_default()
            },
        };
        let is_path = spelling::components(&value.text).count() > 1
            || PATH_MAKERS
                .iter()
                .any(|maker| value.text.starts_with(maker));
        let unseen = self.is_call && is_path && is_private_name(&value.text);
        let set_at = source.span(name.start..values.last().map_or(name.end, |last| last.range.end));
        let Some(value) = self.variables.after_assigning(identifier, value) else {
            return;
        };
        if exported {
            self.state.exported.push(&format!("{identifier}= "));
        }
        if value.is_shortened() && derivation::names_a_lock(identifier) {
            self.facts.derivations.push(Derivation {
                key: value.text.clone(),
                span: set_at,
            });
        }
        self.variables.set(
            &source.text()[name],
            Variable {
                value,
                set_at,
                step: self.step,
                unseen,
                port: values
                    .first()
                    .and_then(|first| meaning::port(identifier, &first.value.text)),
            },
        );
    }
}
