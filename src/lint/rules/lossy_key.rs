//! `lossy-key`: a lock or a claim whose name two files can share.

use super::{Check, Fault, Hit, Model, Trigger};
use crate::catalog::Catalog;
use crate::catalog::vocabulary::{ARGUMENTS, NAMES};
use crate::lint::extract::{SHELL_SHORTENINGS, names_a_lock};
use crate::text::words;

pub(super) const CHECK: Check = Check { triggers, faults };

fn triggers(_: &Catalog) -> Vec<Trigger> {
    vec![Trigger::on(&NAMES.locks).when(may_be_given_a_short_name)]
}

fn may_be_given_a_short_name(hit: &Hit) -> bool {
    let is_in_reach = |sign: &str| {
        hit.file_holds(sign) && (hit.line_has_variables() || hit.surroundings().contains(sign))
    };
    let is_a_hump = hit.starts_a_word() || hit.literal.starts_with(char::is_uppercase);
    let calls = ARGUMENTS
        .shortening_calls
        .iter()
        .map(String::as_str)
        .chain(SHELL_SHORTENINGS);
    let is_in_prose = |word: &String| {
        hit.file_holds(word) && words::occurrences(hit.paragraph(), word).next().is_some()
    };
    is_a_hump
        && names_a_lock(hit.word())
        && (calls.into_iter().any(is_in_reach)
            || ARGUMENTS.shortening_words.iter().any(is_in_prose))
}

fn faults<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    (model.each(|facts| &facts.derivations))
        .map(|(file, derivation)| {
            Fault::of_command("lossy-key", &derivation.key, file, derivation.span)
        })
        .collect()
}
