//! Lists: the words of a command that grows, the paths that a callback goes through, and the entries of a directory.

use std::ops::Range;

use anyhow::Result;

use super::{Program, Value};
use crate::lint::syntax::program::{Expression, Form};
use crate::text::{self, words};

/// How far below the listing of a directory its entries are taken to be sifted.
const SIFTING: usize = 400;

impl Program<'_> {
    /// `None` if the method is no such one, or `list` is none. `variable` is how that is written.
    pub(super) fn on_a_list(
        &mut self,
        variable: &str,
        method: &str,
        list: &Value,
        arguments: &[Expression],
    ) -> Result<Option<Value>> {
        let is_sifted = !list.is_list && list.text.ends_with('*') && !list.text.contains('/');
        match (method, arguments) {
            ("push" | "append" | "extend", _) if list.is_list => {
                let items = [vec![list.clone()], self.evaluate_all(arguments)?].concat();
                self.set(variable, Value::list(items, list.range.clone()));
                Ok(Some(Value::default()))
            }
            (
                "forEach",
                [
                    Expression {
                        form: Form::Function(callback),
                        ..
                    },
                ],
            ) if list.is_list || is_sifted => {
                self.run(callback, &[("", list.clone())])?;
                Ok(Some(Value::default()))
            }
            ("filter", _) if is_sifted => Ok(Some(list.clone())),
            _ => Ok(None),
        }
    }

    /// The pattern for what a listing leaves, if a constant prefix is all that the code below it asks for.
    pub(super) fn entries_by_prefix(&self, listing: Range<usize>) -> Option<Value> {
        let below = text::head(&self.source.text()[listing.end..], SIFTING);
        let at = below.find("startsWith(").or(below.find("startswith("))?;
        let test = &below[text::line_start(below, at)..text::line_end(below, at)];
        let (_, argument) = below[at..].split_once('(')?;
        let (prefix, after) = argument
            .strip_prefix(['"', '\''])?
            .split_once(['"', '\''])?;
        let is_the_whole_test = after.starts_with(')')
            && !test.contains(['!', '&', '|'])
            && !words::of(test).any(|word| matches!(word, "not" | "and" | "or"));
        let tests = words::of(below).filter(|word| matches!(*word, "if" | "filter" | "continue"));
        let is_all = is_the_whole_test && tests.count() == 1 && !self.shell_variables.is_exact;
        is_all.then(|| Value::known(&format!("{prefix}*"), listing))
    }
}
