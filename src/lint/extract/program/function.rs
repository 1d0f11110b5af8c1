//! A program's own functions: each is read where it is called, with its arguments, or else once by itself.

use std::ops::Range;
use std::rc::Rc;

use anyhow::Result;

use super::{Program, Purpose, Value};
use crate::lint::extract::calls::Calls;
use crate::lint::name::meaning;
use crate::lint::syntax::program::{Expression, Form, Function, Parameter};

pub(super) struct Defined {
    function: Rc<Function>,
    calls: Calls,
    /// What it gives where its body is not read anew.
    result: Option<Value>,
}

impl Program<'_> {
    /// The functions that a script defines and does not call are there for someone else to call.
    pub(super) fn scope(&mut self, body: &Expression) -> Result<Value> {
        let first = self.functions.len();
        let value = self.evaluate(body)?;
        for index in first..self.functions.len() {
            if self.purpose == Purpose::Run && self.functions[index].calls.is_unread() {
                self.call_defined(index, &[])?;
            }
        }
        Ok(value)
    }

    pub(super) fn define(&mut self, name: &Range<usize>, function: &Rc<Function>) {
        if !meaning::is_test(self.text(name)) {
            self.by_name.insert(self.text(name), self.functions.len());
            self.functions.push(Defined {
                function: function.clone(),
                calls: if self.open_calls == 0 && is_a_wrapper(function) {
                    Calls::MANY
                } else {
                    Calls::FEW
                },
                result: None,
            });
        }
    }

    /// Each argument has its name, if it was given one.
    pub(super) fn call_defined(
        &mut self,
        index: usize,
        arguments: &[(&str, Value)],
    ) -> Result<Option<Value>> {
        let telling = || {
            let values = arguments.iter().map(|(_, value)| value);
            values.filter(|value| value.is_list || value.is_temp() || value.text.contains(' '))
        };
        let defined = &mut self.functions[index];
        let may_differ = is_a_wrapper(&defined.function) || telling().next().is_some();
        if !defined.calls.admit(may_differ, self.open_calls) {
            return Ok(defined.result.clone());
        }
        let function = defined.function.clone();
        let result = self.run(&function, arguments)?;
        let is_this_callers =
            |result: &Value| telling().any(|given| result.text.contains(&given.text));
        if !result.as_ref().is_some_and(is_this_callers) {
            self.functions[index].result.clone_from(&result);
        }
        Ok(result)
    }

    pub(super) fn run(
        &mut self,
        function: &Function,
        arguments: &[(&str, Value)],
    ) -> Result<Option<Value>> {
        let (shadowed, returned) = (self.open_scope(), self.returned.len());
        self.bind(function, arguments)?;
        let value = self.scope(&function.body)?;
        self.close_scope(shadowed);
        let mut results = self.returned.split_off(returned);
        results.extend((!matches!(function.body.form, Form::Other(_))).then_some(value));
        let temp = results.iter().position(Value::is_temp).unwrap_or(0);
        Ok(results.into_iter().nth(temp))
    }

    fn bind(&mut self, function: &Function, arguments: &[(&str, Value)]) -> Result<()> {
        let is_a_constructor =
            (function.name.as_ref()).is_some_and(|name| self.text(name) == "constructor");
        let mut in_order = arguments
            .iter()
            .filter(|(name, _)| name.is_empty())
            .map(|(_, value)| value.clone());
        for Parameter {
            name: range,
            default,
            takes_the_rest,
        } in &function.parameters
        {
            let name = self.text(range);
            if matches!(name, "self" | "cls") {
                continue;
            }
            let by_name = || {
                Some(
                    arguments
                        .iter()
                        .find(|(given, _)| *given == name)?
                        .1
                        .clone(),
                )
            };
            let given = match takes_the_rest {
                true => Some(Value::list(in_order.by_ref().collect(), range.clone()))
                    .filter(|rest| !rest.parts.is_empty()),
                false => in_order.next().or_else(by_name),
            };
            let value = match (given, default) {
                (None, Some(default)) => Some(self.evaluate(default)?).filter(Value::is_temp),
                (given, _) => given,
            };
            let value = value.unwrap_or_else(|| Value::unknown(name, range.clone(), &[]));
            // TypeScript makes fields of them.
            if is_a_constructor {
                self.note_field(name, &value);
            }
            self.set(name, value);
        }
        Ok(())
    }

    pub(super) fn property(&mut self, name: &str) -> Result<Option<Value>> {
        let index = self.by_name.get(name).copied();
        let index = index.filter(|&index| self.functions[index].function.is_a_property);
        index.map_or(Ok(None), |index| self.call_defined(index, &[]))
    }

    /// Gives what `close_scope` needs.
    pub(super) fn open_scope(&mut self) -> usize {
        self.open_calls += 1;
        self.shadowed.len()
    }

    pub(super) fn close_scope(&mut self, shadowed: usize) {
        self.open_calls -= 1;
        for (name, before) in self.shadowed.split_off(shadowed).into_iter().rev() {
            match before {
                Some(value) => self.variables.insert(name, value),
                None => self.variables.remove(&name),
            };
        }
    }
}

/// It takes any number of arguments, which may be the words of a command.
fn is_a_wrapper(function: &Function) -> bool {
    (function.parameters.iter()).any(|parameter| parameter.takes_the_rest)
}
