//! The repair of `lost-variable`: the path gets a name that later blocks can spell out.

use std::ops::Range;

use super::group::{Group, Mention, Page};
use super::placeholder::{self, Rewrite};
use super::{Withheld, obstacles, require};
use crate::lint::name::{hole, spelling, temp};
use crate::text::words;

/// `variable` is given with its `$`.
pub fn rewrites(page: &Page, variable: &str) -> Result<Vec<Rewrite>, Withheld> {
    let name = &variable[1..];
    let is_built_on = |set: &str| !uses(set, name).is_empty();
    let carried = &page.facts.carried;
    require(
        !carried
            .iter()
            .any(|other| is_built_on(page.text(other.set_at))),
        Withheld::BuiltOn,
    )?;

    let values = page.mentions(|text| values(text, name));
    let value = values
        .first()
        .map(|value| page.text(value.span))
        .ok_or(Withheld::UnusualValue)?;
    require(
        values.iter().all(|other| page.text(other.span) == value),
        Withheld::SeveralValues,
    )?;
    let (below, is_directory) = target(value, name).ok_or(Withheld::UnusualValue)?;

    let source = page.source;
    let is_reused = is_directory && values.len() > 1
        || !name.eq(&name.to_ascii_lowercase())
            && !uses(source, &name.to_ascii_lowercase()).is_empty();
    require(!is_reused, Withheld::NamesMerge)?;
    let literal = value.trim_matches('"');
    require(
        literal.starts_with("$(") || source.matches(literal).count() == values.len(),
        Withheld::AlsoSpelledOut,
    )?;
    require(
        !source
            .lines()
            .any(|line| line.contains("trap ") && is_built_on(line)),
        Withheld::Trapped,
    )?;

    let step_of = |mention: &Mention| page.step_at(mention.span.start).map(|(index, _)| index);
    let setting_steps: Vec<_> = values.iter().map(step_of).collect();
    let mut lost = page.mentions(|text| uses(text, name));
    lost.retain(|used| {
        !setting_steps.contains(&step_of(used)) && used.span.start > values[0].span.start
    });
    for mention in &lost {
        require(
            !page.text(mention.span).contains(['%', '#', '/', '-']),
            Withheld::TakenApart,
        )?;
        obstacles::check_mention(page, &Group::default(), mention)?;
    }

    let set = |value: &Mention| {
        let make = if is_directory {
            format!(" && mkdir -p \"{variable}\"")
        } else {
            String::new()
        };
        Rewrite::new(page, value, "\"", &format!("{below}\"{make}"))
    };
    require(
        values.iter().all(|value| page.prompt(value).is_raw()),
        Withheld::NeedsEscapes,
    )?;
    Ok(values
        .iter()
        .map(set)
        .chain(lost.iter().map(|used| Rewrite::new(page, used, "", &below)))
        .collect())
}

/// What follows each `name=`.
fn values(text: &str, name: &str) -> Vec<(Range<usize>, usize)> {
    let value = |at: usize| {
        let rest = text[at + name.len()..].strip_prefix('=')?;
        let length = rest.strip_prefix('"').map_or_else(
            || spelling::length(rest),
            |quoted| {
                1 + spelling::length(quoted)
                    + usize::from(quoted[spelling::length(quoted)..].starts_with('"'))
            },
        );
        let start = text.len() - rest.len();
        Some((start..start + length, 0))
    };
    words::occurrences(text, name).filter_map(value).collect()
}

/// Each `$name` and `${name…}`.
fn uses(text: &str, name: &str) -> Vec<(Range<usize>, usize)> {
    let used = |at: usize| {
        let start = text[..at]
            .strip_suffix("${")
            .or(text[..at].strip_suffix('$'))?
            .len();
        Some((start..start + hole::length(&text[start..])?, 0))
    };
    words::occurrences(text, name).filter_map(used).collect()
}

/// The path below the new directory, and whether it has to be made as a directory.
fn target(value: &str, name: &str) -> Option<(String, bool)> {
    let value = value
        .strip_prefix('"')
        .map_or(Some(value), |quoted| quoted.strip_suffix('"'))?;
    if let Some(root) = temp::root(value) {
        let below = placeholder::below(&value[root..]);
        return hole::all(&below).is_empty().then_some((below, false));
    }
    let arguments = value
        .strip_prefix("$(mktemp")
        .filter(|_| hole::length(value) == Some(value.len()))?
        .strip_suffix(')')?;
    let words: Vec<_> = arguments
        .split_whitespace()
        .map(|word| word.trim_matches(['"', '\'']))
        .collect();
    let is_temp = |word: &&str| {
        matches!(*word, "-d" | "-t" | "-dt")
            || word.contains("XXX") && !word.starts_with(['.', '~'])
    };
    let suffix = words
        .last()
        .and_then(|template| template.rsplit_once("XXX"))
        .map_or("", |(_, suffix)| suffix);
    let file = name
        .trim_matches('_')
        .to_ascii_lowercase()
        .replace('_', "-");
    words.iter().all(is_temp).then(|| {
        (
            format!("/{file}{suffix}"),
            words.iter().any(|word| word.starts_with("-d")),
        )
    })
}
