//! From the operands of a command to the other places that name the same files.

use std::collections::{HashMap, HashSet};

use memchr::memmem;

use super::hit::{Hit, Text};
use crate::lint::name::{Name, hole, spelling};
use crate::text::{self, words};

/// Each name costs a search of the file, so with more than this all of it is read.
const MAX_NAMES: usize = 100;
/// How many ways to fill in the variables of one word are tried.
const MAX_SPELLINGS: usize = 32;
const LONGEST_PATH: usize = 200;

#[derive(Clone)]
pub struct Follow {
    pub accepts: fn(&Name) -> bool,
    /// One of a name's places has to come after one of these, in the same command.
    pub after_one_of: Vec<String>,
}

/// `None` if there are too many to follow.
pub fn places(text: &Text, operands: Vec<(&str, &Follow)>) -> Option<Vec<usize>> {
    let mut wanted: HashMap<Name, (&Follow, HashSet<String>)> = HashMap::new();
    let mut seen = HashSet::new();
    let is_new =
        |&(operand, follow): &(_, &Follow)| seen.insert((operand, std::ptr::from_ref(follow)));
    for (operand, follow) in operands.into_iter().filter(is_new) {
        let spellings = spellings(text, operand);
        let endings = || {
            spellings
                .iter()
                .map(|path| spelling::file_name(path).to_owned())
        };
        for name in names(&spellings).filter(follow.accepts) {
            let (_, known) = wanted.entry(name).or_insert((follow, HashSet::new()));
            known.extend(endings().filter(|ending| !ending.is_empty()));
        }
    }
    let each = wanted.iter();
    let places = each.flat_map(|(name, (follow, endings))| of_name(text, name, endings, follow));
    (wanted.len() <= MAX_NAMES).then(|| places.collect())
}

fn of_name(text: &Text, name: &Name, endings: &HashSet<String>, follow: &Follow) -> Vec<usize> {
    let may_be_it = |hit: &Hit| {
        let may_be_a_part = hit.is_assigned() && name.as_str().ends_with(hit.literal);
        may_be_a_part || names(&spellings(text, hit.literal)).any(|other| other == *name)
    };
    let words = endings
        .iter()
        .flat_map(|ending| words_ending_in(text, ending));
    let hits: Vec<_> = words.filter(may_be_it).collect();

    let offset = |hit: &Hit| hit.before.len();
    let values = hits.iter().filter(|hit| hit.is_assigned()).map(offset);
    let uses = text.uses_of_values(values.collect()).into_iter();
    let follows = |at| Hit::new(text, at..at).comes_after(&follow.after_one_of);
    let is_met = hits.iter().map(offset).chain(uses).any(follows);
    hits.iter().filter(|_| is_met).map(offset).collect()
}

fn names(spellings: &[String]) -> impl Iterator<Item = Name> {
    let without_variables = spellings.iter().filter(|path| !path.contains('$'));
    without_variables.map(|path| Name::parse(path))
}

/// The word without its quotes, and with ever more of its variables filled in by each of their values.
fn spellings(text: &Text, word: &str) -> Vec<String> {
    let (mut spellings, mut next) = (vec![word.replace(['"', '\''], "")], 0);
    while let Some(path) = spellings
        .get(next)
        .filter(|_| next < MAX_SPELLINGS)
        .cloned()
    {
        next += 1;
        let Some(at) = path.find('$') else { continue };
        let (expansion, after) = path[at..].split_at(hole::length(&path[at..]).unwrap_or(0));
        let variable = words::variables(expansion)
            .next()
            .filter(|_| !expansion.starts_with("$("));
        let Some((_, variable)) = variable else {
            continue;
        };
        let fallback = expansion
            .split_once(":-")
            .and_then(|(_, rest)| rest.strip_suffix('}'));
        let values = text.variables().values_of(variable).map(|(_, value)| value);
        for value in values.take(MAX_SPELLINGS).chain(fallback) {
            let filled = [&path[..at], value, after].concat();
            if !value.is_empty() && !spellings.contains(&filled) {
                spellings.push(filled);
            }
        }
    }
    spellings
}

fn words_ending_in<'a, 't>(
    text: &'a Text<'t>,
    ending: &'a str,
) -> impl Iterator<Item = Hit<'a, 't>> {
    memmem::find_iter(text.all.as_bytes(), ending).filter_map(move |at| {
        let (before, end) = (text::tail(&text.all[..at], LONGEST_PATH), at + ending.len());
        let after = &text.all[end..];
        let runs_on = spelling::length(after.strip_prefix('/').unwrap_or(after)) > 0;
        let is_inside = |c: char| c.is_alphanumeric() || "._-/${}:~\"".contains(c);
        let lead = before[before.trim_end_matches(is_inside).len()..].trim_start_matches('"');
        let is_whole = !runs_on && (lead.is_empty() || lead.ends_with(['/', '"']));
        let closes_a_fallback = lead.contains(":-") && after.starts_with('}');
        is_whole.then(|| Hit::new(text, at - lead.len()..end + usize::from(closes_a_fallback)))
    })
}
