//! Lists: the words of a command that grows, the paths that a callback goes through, and the entries of a directory.

use std::ops::Range;

use anyhow::Result;

use super::{AGES, Program, Value};
use crate::lint::name::{Key, hole, spelling};
use crate::lint::syntax::program::{Expression, Form};
use crate::text;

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
        let is_many = list.is_list || spelling::is_pattern(&list.text);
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
            ) if is_many => {
                self.run(callback, &[("", list.clone())])?;
                Ok(Some(Value::default()))
            }
            ("filter", _) if is_many && !list.is_list => Ok(Some(list.clone())),
            _ => Ok(None),
        }
    }

    /// The pattern for what a listing leaves, if a constant prefix is all that the code below it asks for.
    pub(super) fn entries_by_prefix(&self, listing: Range<usize>) -> Option<Value> {
        let below = text::head(&self.source.text()[listing.end..], SIFTING);
        let code = below.split("\n\n").next().unwrap_or(below);
        let (before, test) = code
            .split_once("startsWith(")
            .or(code.split_once("startswith("))?;
        let prefix = test.strip_prefix(['"', '\''])?.split(['"', '\'']).next()?;
        let asks_for_more =
            AGES.iter().any(|age| code.contains(age)) || hole::key(code) > Key::Weak;
        let leaves_those_out = before
            .rsplit("if")
            .next()
            .is_some_and(|test| test.contains('!') || test.contains(" not "));
        (!asks_for_more && !leaves_those_out).then(|| Value::known(&format!("{prefix}*"), listing))
    }
}
