//! Follows Python, JavaScript and TypeScript as far as is possible without running them.

mod call;
mod field;
mod function;
mod list;
mod value;

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;

use super::shell::Variables;
use super::{Access, Language, Link, LinkKind, Reading};
use crate::catalog::commands::Effect;
use crate::lint::name::{Key, Name, hole, meaning, spelling};
use crate::lint::syntax::program::{self, Dialect, Expression, Form};
use crate::text::Excerpt;
use function::Defined;
pub use value::quote_for;
use value::{Value, is_in_a_shared_place};

/// A program that asks for the home directory holds one of these.
pub const HOME_CALLS: [&str; 4] = [".home()", "homedir(", "expanduser(", "env.HOME"];
/// How a program asks when a file was last changed.
pub const AGES: [&str; 2] = ["mtime", "ctime"];

const LONGEST_EXPRESSION: usize = 100;
/// How far back an earlier assignment in the same function is looked for.
const MAX_LOCALS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Run,
    /// A code block that nobody is told to run. Only what it plainly does, by itself, counts.
    Shown,
}

/// The shell's `variables` are filled into the strings, as the code may be in a here-document.
pub fn read(
    source: &Excerpt,
    dialect: Dialect,
    purpose: Purpose,
    variables: &Variables,
    reading: Reading,
) -> Result<()> {
    let mut program = Program {
        source,
        dialect,
        purpose,
        shell_variables: variables,
        reading,
        variables: HashMap::new(),
        fields: HashMap::new(),
        shadowed: Vec::new(),
        functions: Vec::new(),
        by_name: HashMap::new(),
        returned: Vec::new(),
        open_calls: 0,
    };
    program
        .scope(&program::parse(source.text(), dialect))
        .map(drop)
}

struct Program<'a> {
    source: &'a Excerpt,
    dialect: Dialect,
    purpose: Purpose,
    shell_variables: &'a Variables,
    reading: Reading<'a>,
    /// By how they are written: `out`, `self.out`.
    variables: HashMap<String, Value>,
    /// Those that hold a temp path, by their last name alone.
    fields: HashMap<String, Value>,
    /// What the variables of the open calls held before.
    shadowed: Vec<(String, Option<Value>)>,
    functions: Vec<Defined>,
    by_name: HashMap<&'a str, usize>,
    returned: Vec<Value>,
    open_calls: usize,
}

impl<'a> Program<'a> {
    fn text(&self, range: &Range<usize>) -> &'a str {
        &self.source.text()[range.clone()]
    }

    fn evaluate_all(&mut self, expressions: &[Expression]) -> Result<Vec<Value>> {
        expressions
            .iter()
            .map(|expression| self.evaluate(expression))
            .collect()
    }

    fn evaluate(&mut self, expression: &Expression) -> Result<Value> {
        let (range, written) = (expression.range.clone(), self.text(&expression.range));
        Ok(match &expression.form {
            Form::Literal => Value::known(&self.shell_variables.resolve(written), range),
            Form::Escape => Value::known(unescaped(written), range),
            Form::Joined(parts) => Value::joined(self.evaluate_all(parts)?, range),
            Form::Below(parts) => Value::path(&self.evaluate_all(parts)?, range),
            Form::Either(choices) => Value::either(self.evaluate_all(choices)?, range),
            // Each row of a table is used by itself.
            Form::List(rows) if is_a_table(rows) => Value::either(self.evaluate_all(rows)?, range),
            Form::List(items) => Value::list(self.evaluate_all(items)?, range),
            Form::Formatted(parts) => match self.evaluate_all(parts)?.split_first() {
                Some((template, values)) if template.text.contains('%') => {
                    Value::formatted(&template.text, &Value::list(values.to_vec(), 0..0), range)
                }
                _ => Value::unknown(written, range, &[]),
            },
            Form::Pair(key, value) => {
                let value = self.evaluate(value)?;
                self.note_field(self.text(key), &value);
                value
            }
            Form::Variable => self.variable(written, range, &[]),
            Form::Member(object, name) => self.member(object, self.text(name), range)?,
            Form::Call(callee, arguments) => self.call(callee, arguments, range)?,
            Form::Assign(target, value) => self.assign(target, value)?,
            Form::Each(target, items) => {
                let item = self.evaluate(items)?;
                self.set(self.text(target), item.clone());
                item
            }
            Form::Comprehension(parts) => {
                let shadowed = self.open_scope();
                let mut values = self.evaluate_all(parts)?;
                self.close_scope(shadowed);
                // `[str(word) for word in words]` is still those words.
                (values.pop_if(|body| body.is_list))
                    .unwrap_or_else(|| Value::unknown(written, range, &values))
            }
            Form::Function(function) => {
                match &function.name {
                    Some(name) => self.define(name, function),
                    None => drop(self.run(function, &[])?),
                }
                Value::default()
            }
            Form::Return(values) => {
                let values = self.evaluate_all(values)?;
                self.returned.extend(values);
                Value::default()
            }
            Form::Import(modules) => {
                modules.iter().for_each(|module| self.load(module, &range));
                Value::default()
            }
            Form::Other(parts) => self.other(parts, range)?,
        })
    }

    fn other(&mut self, parts: &[Expression], range: Range<usize>) -> Result<Value> {
        // A function may be called above its definition.
        let is_a_definition = |part: &&Expression| matches!(&part.form, Form::Function(function) if function.name.is_some());
        let (definitions, others) = (
            parts.iter().filter(is_a_definition),
            parts.iter().filter(|part| !is_a_definition(part)),
        );
        let inputs: Vec<_> = (definitions.chain(others))
            .map(|part| self.evaluate(part))
            .collect::<Result<_>>()?;
        // Most of these are statements, whose value nothing takes.
        let is_short = range.len() < LONGEST_EXPRESSION;
        Ok(if is_short {
            Value::unknown(self.text(&range), range, &inputs)
        } else {
            Value::known("{…}", range)
        })
    }

    fn variable(&self, written: &str, range: Range<usize>, inputs: &[Value]) -> Value {
        let Some(value) = self.variables.get(written) else {
            return Value::unknown(written, range, inputs);
        };
        // `{stamp}` reads better than the call that set it.
        let says_more = hole::best_key(&value.text) > Key::Weak
            || meaning::is_digest(&value.text)
            || value.text.starts_with('$');
        if value.is_a_hole() && !says_more {
            Value::unknown(written, range, &[])
        } else {
            Value {
                range,
                ..value.clone()
            }
        }
    }

    fn member(&mut self, object: &Expression, name: &str, range: Range<usize>) -> Result<Value> {
        let (owner, object) = (self.text(&object.range), self.evaluate(object)?);
        Ok(match (owner, name) {
            ("os.environ" | "environ" | "process.env" | "Bun.env", _) => {
                Value::known(&format!("${{{name}}}"), range)
            }
            ("sys", "executable") => Value::known("python", range),
            ("process", "execPath") => Value::known("node", range),
            (_, "parent") if object.is_temp() => {
                Value::known(&format!("{}/..", object.text), range)
            }
            _ => {
                let written = format!("{owner}.{name}");
                let field = if self.variables.contains_key(&written) {
                    None
                } else {
                    self.field(owner, name)?
                };
                match field {
                    Some(value) => Value { range, ..value },
                    None => self.variable(&written, range, &[object]),
                }
            }
        })
    }

    fn assign(&mut self, target: &Range<usize>, expression: &Expression) -> Result<Value> {
        let name = self.text(target);
        match &expression.form {
            Form::Function(function) => {
                self.define(target, function);
                return Ok(Value::default());
            }
            Form::List(entries)
                if entries
                    .iter()
                    .any(|entry| matches!(entry.form, Form::Pair(..))) =>
            {
                for entry in entries {
                    let value = self.evaluate(entry)?;
                    if let Form::Pair(key, _) = &entry.form {
                        self.set(&format!("{name}.{}", self.text(key)), value);
                    }
                }
                return Ok(Value::default());
            }
            _ => {}
        }
        let value = self.evaluate(expression)?;
        if name.starts_with("os.environ") || name.starts_with("process.env") {
            self.touch(&value, Effect::Use);
        }
        if !self.keeps_its_path(name, &value) {
            self.set(name, value.clone());
        }
        Ok(value)
    }

    /// One branch may give a variable a temp path, and another whatever the user asked for.
    fn keeps_its_path(&self, name: &str, new: &Value) -> bool {
        let mut locals = self.shadowed.iter().rev().take(MAX_LOCALS);
        let is_in_scope = self.open_calls == 0 || locals.any(|(known, _)| known == name);
        let is_unknown = new.is_a_hole() && hole::best_key(&new.text) <= Key::Weak;
        is_in_scope && is_unknown && self.variables.get(name).is_some_and(Value::is_temp)
    }

    fn set(&mut self, name: &str, value: Value) {
        if !value.is_list {
            self.touch(&value, Effect::Name);
        }
        if let Some((_, field)) = name.rsplit_once('.') {
            self.note_field(field, &value);
        }
        let before = self.variables.insert(name.to_owned(), value);
        if self.open_calls > 0 && !name.contains('.') {
            self.shadowed.push((name.to_owned(), before));
        }
    }

    /// What a few lines in another file import is more often the application than a part of the procedure.
    fn load(&mut self, module: &str, range: &Range<usize>) {
        if !matches!(self.reading.facts.language, Language::Program(_)) {
            return;
        }
        let link = match self.dialect {
            Dialect::Python => Some(Link::to_python_module(
                module,
                self.source.span(range.clone()),
            )),
            _ => module.starts_with('.').then(|| {
                Link::new(
                    LinkKind::JavaScript,
                    module,
                    self.source.span(range.clone()),
                )
            }),
        };
        self.reading.facts.links.extend(link);
    }

    /// A program names files of its own all the time. Only shared places and locks are recorded.
    fn touch(&mut self, value: &Value, effect: Effect) {
        for (text, range) in value.items() {
            let text = spelling::without_scheme(text);
            let is_a_lock =
                text.ends_with(".lock") && !matches!(effect, Effect::Name | Effect::Use);
            let is_a_path = is_in_a_shared_place(text) && !text.contains('\n') || is_a_lock;
            if is_a_path && !range.is_empty() && !is_a_sentence(text) {
                let span = self.source.span(self.within_quotes(range, text));
                let access = Access::new(Name::parse(text), effect, span, self.reading.step);
                self.reading.facts.accesses.push(access);
            }
        }
    }

    fn within_quotes(&self, range: Range<usize>, path: &str) -> Range<usize> {
        let written = self.text(&range).find(path).map(|at| range.start + at);
        written.map_or(range, |start| start..start + path.len())
    }
}

fn is_a_table(items: &[Expression]) -> bool {
    items.len() > 1 && items.iter().all(|item| matches!(item.form, Form::List(_)))
}

/// "/tmp/x is full".
fn is_a_sentence(text: &str) -> bool {
    let end = spelling::length(text);
    text[end..].matches(' ').count() > 1
}

fn unescaped(escape: &str) -> &str {
    match escape {
        "\\n" => "\n",
        "\\t" | "\\\n" => " ",
        _ => escape.get(1..).unwrap_or_default(),
    }
}
