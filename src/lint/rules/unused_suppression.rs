//! `unused-suppression`: an ignore comment that does nothing. Each is a fault until it silences another.

use super::{Check, Fault, Model, Trigger};
use crate::catalog::Catalog;
use crate::lint::extract::document::MARK;

pub(super) const CHECK: Check = Check { triggers, faults };

pub const RULE: &str = "unused-suppression";

fn triggers(_: &Catalog) -> Vec<Trigger> {
    vec![Trigger::on([MARK])]
}

fn faults<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let mut faults = Vec::new();
    for (file, comment) in model
        .each(|facts| &facts.suppressions)
        .filter(|(_, comment)| comment.rule != RULE)
    {
        let fault = Fault::of_command(RULE, &comment.rule, file, comment.span);
        faults.push(match model.catalog.rule(&comment.rule) {
            Some(_) => fault,
            None if comment.rule.is_empty() => fault.variant("nameless"),
            None => fault.variant("unknown"),
        });
    }
    faults
}
