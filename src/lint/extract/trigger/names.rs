//! From the operands of a command to the other places that name the same files.

use std::collections::{HashMap, HashSet};

use memchr::memmem;

use super::hit::{Hit, Text};
use crate::lint::name::{Name, spelling};
use crate::text::words;

/// Each name costs a search of the file, so with more than this all of it is read.
const MAX_NAMES: usize = 100;

#[derive(Clone)]
pub struct Follow {
    pub accepts: fn(&Name) -> bool,
    /// One of a name's places has to come after one of these, in the same command.
    pub after_one_of: Vec<String>,
}

/// `None` if there are too many to follow.
pub fn places<'t>(text: &Text<'t>, mut operands: Vec<(&'t str, &Follow)>) -> Option<Vec<usize>> {
    let (mut places, mut seen, mut file_names) = (Vec::new(), HashSet::new(), HashMap::new());
    while let Some((operand, follow)) = operands.pop() {
        if !operand.contains('$') {
            let is_accepted = (follow.accepts)(&Name::parse(operand));
            file_names.extend(is_accepted.then(|| (spelling::file_name(operand), follow)));
            continue;
        }
        let unseen = words::variables(operand)
            .map(|(_, name)| name)
            .filter(|name| seen.insert(*name));
        for (at, value) in unseen.flat_map(|name| text.variables().values_of(name)) {
            let is_built_on_another = value.starts_with('$') && !value.starts_with("$(");
            let is_accepted = (follow.accepts)(&Name::parse(&value.replace('$', "")));
            places.extend((is_accepted && !is_built_on_another).then_some(at));
            if is_accepted || is_built_on_another {
                operands.extend([(value, follow), (spelling::file_name(operand), follow)]);
            }
        }
    }
    if file_names.len() > MAX_NAMES {
        return None;
    }
    for (file_name, follow) in file_names
        .into_iter()
        .filter(|(file_name, _)| !file_name.is_empty())
    {
        let hits = spelled_out(text, file_name);
        if hits
            .iter()
            .any(|hit| hit.is_assigned() || hit.comes_after(&follow.after_one_of))
        {
            places.extend(hits.iter().map(|hit| hit.before.len()));
        }
    }
    Some(places)
}

fn spelled_out<'a, 't>(text: &'a Text<'t>, file_name: &str) -> Vec<Hit<'a, 't>> {
    let is_whole = |hit: &Hit| {
        let runs_on = spelling::length(hit.after.strip_prefix('/').unwrap_or(hit.after)) > 0;
        !hit.before
            .ends_with(|c| words::is_identifier_char(c) || c == '-')
            && !runs_on
    };
    let places = memmem::find_iter(text.all.as_bytes(), file_name);
    places
        .map(|at| Hit::new(text, at..at + file_name.len()))
        .filter(is_whole)
        .collect()
}
