//! Follows shell as far as is possible without running it.

mod arguments;
mod command;
mod exact;
mod function;
mod heredoc;
mod operands;
mod options;
mod pipeline;
mod scripts;
mod secrets;
mod state;
mod variables;

use anyhow::Result;
use function::Functions;
use state::State;

use super::document::{Kind, Step};
use super::{Access, Carried, Derivation, FileFacts, Reading, derivation};
use crate::catalog::commands::{CommandTable, Effect, Private};
use crate::lint::name::{Name, meaning, spelling, temp};
use crate::lint::syntax::shell::statement::{self, Part, Redirect, Statement};
use crate::text::{Excerpt, Span};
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
    range: std::ops::Range<usize>,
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
                let output = self.sequence(source, body)?;
                self.redirects(source, redirects, output.holds)?;
                self.state.captured = outer.captured;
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
                is_conditional,
            } => {
                let values = self.evaluate_all(source, values)?;
                let is_in_doubt = self.variables.is_exact && *is_conditional;
                let values = if is_in_doubt { &[] } else { &values[..] };
                self.assign(source, name.clone(), values, *exported);
                Ok(Value::default())
            }
        }
    }

    fn assign(
        &mut self,
        source: &Excerpt,
        name: std::ops::Range<usize>,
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
        let identifier = &source.text()[name.clone()];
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
            },
        );
    }

    /// Records what the redirects do to files, and returns the here-documents.
    fn redirects(
        &mut self,
        source: &Excerpt,
        redirects: &[Redirect],
        holds: Option<Private>,
    ) -> Result<Vec<Argument>> {
        let mut heredocs = Vec::new();
        for redirect in redirects {
            match redirect {
                Redirect::Heredoc(body) => heredocs.push(self.evaluate(source, body)?),
                Redirect::File { operator, target } => {
                    let operator = source.text()[operator.clone()].trim();
                    let effect = match operator {
                        ">&" if source.text()[target.range.clone()].contains(['/', '.']) => {
                            Effect::Overwrite
                        }
                        _ if operator.ends_with('&') => continue,
                        _ if self.uses_flock && opens_a_descriptor(operator) => Effect::Lock,
                        _ if operator.ends_with(">>") => Effect::Append,
                        _ if operator == ">" && self.state.no_clobber => Effect::Lock,
                        _ if operator.contains('>') => Effect::Overwrite,
                        _ => Effect::Read,
                    };
                    let target = self.evaluate(source, target)?;
                    self.touch(
                        source,
                        &target,
                        &target.value.text,
                        effect,
                        holds.filter(|_| takes_output(source, redirect)),
                    );
                }
            }
        }
        Ok(heredocs)
    }

    fn evaluate_all(
        &mut self,
        source: &Excerpt,
        words: &[statement::Word],
    ) -> Result<Vec<Argument>> {
        words
            .iter()
            .map(|word| self.evaluate(source, word))
            .collect()
    }

    fn evaluate(&mut self, source: &Excerpt, word: &statement::Word) -> Result<Argument> {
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

    fn expand(&mut self, expansion: &str, used_at: Span, into: &mut Value) {
        let (name, operator) = variables::split(expansion);
        let text = match &self.state.directory {
            Some(directory) if self.variables.is_exact && (name, operator) == ("PWD", "") => {
                directory.to_string()
            }
            _ => self.variables.expand(expansion),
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

    /// Records the temp paths inside a value such as `body=@/tmp/x` or `/tmp/bin:$PATH`.
    fn touch_temp_paths(&mut self, source: &Excerpt, argument: &Argument, effect: Effect) {
        let text = &argument.value.text;
        for range in temp::paths(text) {
            let before = &text[..range.start];
            // A socket in the environment tells a client where its server listens.
            let effect = if effect == Effect::Use && text.ends_with(".sock") {
                Effect::Read
            } else {
                effect
            };
            if !before.contains([' ', '(']) {
                self.touch(source, argument, &text[range], effect, None);
            }
        }
    }

    /// Records an access to `name`, which is the value of `argument` or a part of it.
    fn touch(
        &mut self,
        source: &Excerpt,
        argument: &Argument,
        name: &str,
        effect: Effect,
        holds: Option<Private>,
    ) {
        if self.state.out_of_reach && effect != Effect::Lock || name.is_empty() || name == "-" {
            return;
        }
        let written = &source.text()[argument.range.clone()];
        let inner = written
            .strip_prefix(['"', '\''])
            .and_then(|rest| rest.strip_suffix(&written[..1]));
        let shown = Some(name)
            .filter(|name| written.contains(name))
            .or(inner)
            .unwrap_or(written);
        let start = argument.range.start + written.rfind(shown).unwrap_or(0);
        let span = source.span(start..start + shown.len());
        let is_lock = effect == Effect::Lock
            || effect.writes() && spelling::components(name).any(meaning::is_lock);
        if is_lock && argument.value.is_shortened() {
            self.facts.derivations.push(Derivation {
                key: name.to_owned(),
                span,
            });
        }
        let access = Access::new(self.locate(name), effect, span, self.step);
        self.facts.accesses.push(Access {
            holds,
            private_mode: self.state.private_umask,
            ..access
        });
    }

    fn locate(&self, written: &str) -> Name {
        locate(self.state.directory.as_ref(), written)
    }
}

/// As in `9> file`, where no standard stream goes.
fn opens_a_descriptor(operator: &str) -> bool {
    !operator.starts_with(['<', '>', '&', '1']) && !operator.starts_with("2>")
}

/// Whether the redirect takes standard output.
fn takes_output(source: &Excerpt, redirect: &Redirect) -> bool {
    matches!(redirect, Redirect::File { operator, .. }
        if matches!(source.text()[operator.clone()].trim(), ">" | ">>" | ">|" | "1>" | "&>" | "&>>"))
}
