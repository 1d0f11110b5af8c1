//! Shell functions. A body is read when it is called, with what it is given, and otherwise at the end.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use super::variables::{Value, Variable};
use super::{Argument, Shell};
use crate::catalog::commands::Runs;
use crate::lint::extract::calls::Calls;
use crate::lint::name::{meaning, temp};
use crate::lint::syntax::shell::statement::Function;
use crate::text::{Excerpt, words};

const POSITIONS: [&str; 9] = ["1", "2", "3", "4", "5", "6", "7", "8", "9"];

#[derive(Default)]
pub struct Functions {
    defined: Vec<Defined>,
    by_name: HashMap<String, usize>,
    /// For each open call, what its own variables held before.
    open: Vec<Vec<(String, Option<Variable>)>>,
    /// The path that the innermost call has printed.
    pub printed: Option<String>,
}

struct Defined {
    source: Excerpt,
    function: Rc<Function>,
    calls: Calls,
    printed: Option<String>,
    /// What it passes on runs on another host, or under a lock.
    passes_out_of_reach: bool,
    runs_its_arguments: bool,
}

impl Functions {
    pub fn define(&mut self, source: &Excerpt, function: &Rc<Function>) {
        let name = &source.text()[function.name.clone()];
        let calls = if meaning::is_test(name) {
            Calls::SPENT
        } else {
            Calls::FEW
        };
        self.by_name.insert(name.to_owned(), self.defined.len());
        self.defined.push(Defined {
            source: source.clone(),
            function: function.clone(),
            calls,
            printed: None,
            passes_out_of_reach: false,
            runs_its_arguments: runs_its_arguments(&source.text()[function.range.clone()]),
        });
    }

    pub fn runs_its_arguments(&self, name: &str) -> bool {
        (self.by_name.get(name)).is_some_and(|&index| self.defined[index].runs_its_arguments)
    }

    pub fn is_inside_one(&self) -> bool {
        !self.open.is_empty()
    }
}

/// All of them, and where it was called, as `retry` does in `retry git push`.
fn runs_its_arguments(body: &str) -> bool {
    let starts_a_command = |before: &str| {
        before.ends_with(['\n', ';', '{', '!', '&', '|']) && !before.ends_with("\\\n")
            || matches!(
                words::trailing_identifier(before),
                "if" | "until" | "then" | "else" | "do"
            )
    };
    let mut passings = body.match_indices("\"$@\"");
    passings.any(|(at, _)| starts_a_command(body[..at].trim_end_matches([' ', '\t'])))
        && !words::of(body).any(|word| matches!(word, "shift" | "cd" | "mkdir"))
}

impl Shell<'_> {
    /// Whether that was all. What a function passes on is still to be read, unless it goes out of reach.
    pub(super) fn call(&mut self, source: &Excerpt, words: &[Argument]) -> Result<bool> {
        let called = words
            .first()
            .and_then(|name| self.functions.by_name.get(&name.value.text));
        let Some(&index) = called else {
            return Ok(false);
        };
        self.enter(index, &words[1..])?;
        let Defined {
            source: own,
            function,
            printed,
            passes_out_of_reach,
            ..
        } = &self.functions.defined[index];
        let body = &own.text()[function.range.clone()];
        let passes_on = body.contains("$@");
        let execs_elsewhere = |program| {
            self.table
                .find(program, &["exec"])
                .is_some_and(|(spec, _)| spec.runs == Some(Runs::Elsewhere))
        };
        // `k exec POD -- …`, where `k` stands for `kubectl` with some options.
        let is_sent_away = passes_on
            && !self.variables.is_exact
            && words.get(1).is_some_and(|first| first.value.text == "exec")
            && words::of(body).any(execs_elsewhere);
        if is_sent_away {
            let all = words[0].range.start..words[words.len() - 1].range.end;
            self.facts.out_of_reach.push(source.span(all));
        }
        self.functions.printed = printed.clone().or(self.functions.printed.take());
        Ok(!passes_on || is_sent_away || *passes_out_of_reach && !self.variables.is_exact)
    }

    pub(super) fn call_the_rest(&mut self) -> Result<()> {
        let mut index = 0;
        while index < self.functions.defined.len() {
            let state = self.state.clone();
            self.enter(index, &[])?;
            (self.state, index) = (state, index + 1);
        }
        Ok(())
    }

    pub(super) fn make_local(&mut self, name: &str) {
        if let Some(shadowed) = self.functions.open.last_mut() {
            shadowed.push((name.to_owned(), self.variables.get(name).cloned()));
            self.variables.set(name, Variable::default());
        }
    }

    fn enter(&mut self, index: usize, arguments: &[Argument]) -> Result<()> {
        let defined = &mut self.functions.defined[index];
        let may_differ = arguments
            .iter()
            .any(|argument| temp::root(&argument.value.text).is_some());
        if !defined.calls.admit(may_differ, self.functions.open.len()) {
            return Ok(());
        }
        let (source, function) = (defined.source.clone(), defined.function.clone());
        self.functions.open.push(Vec::new());
        for (position, name) in POSITIONS.into_iter().enumerate() {
            // A constant word may be only one of many that it is called with.
            let given = arguments.get(position).map(|argument| &argument.value);
            let value = given
                .filter(|value| value.text.contains(['/', '$']))
                .cloned()
                .unwrap_or_else(Value::default);
            self.make_local(name);
            self.variables.set(
                name,
                Variable {
                    value,
                    port: given.and_then(|given| {
                        meaning::port(&source.text()[function.name.clone()], &given.text)
                    }),
                    ..Variable::default()
                },
            );
        }
        let (outer, out_of_reach) = (self.functions.printed.take(), self.state.out_of_reach);
        let first_beyond = self.facts.out_of_reach.len();
        self.sequence(&source, &function.body)?;
        let passes = |code: &str| code.matches("$@").count();
        let beyond = self.facts.out_of_reach[first_beyond..]
            .iter()
            .map(|span| passes(&self.facts.source.text[span.range()]));
        self.functions.defined[index].passes_out_of_reach =
            beyond.sum::<usize>() >= passes(&source.text()[function.range.clone()]);
        self.functions.defined[index].printed =
            std::mem::replace(&mut self.functions.printed, outer);
        // A lock that it takes is still held, but another host is left.
        self.state.out_of_reach &= out_of_reach || self.uses_flock;
        for (name, before) in self.functions.open.pop().into_iter().flatten().rev() {
            self.variables.set(&name, before.unwrap_or_default());
        }
        Ok(())
    }
}
