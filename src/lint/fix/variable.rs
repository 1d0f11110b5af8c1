//! The repair of `lost-variable`: the path gets a name that later blocks can spell out.

use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::group::{Group, Mention, Page};
use super::obstacles;
use super::placeholder::{self, Rewrite};
use crate::lint::access::path;
use crate::text::words;

/// `variable` is given with its `$`.
pub fn rewrites(page: &Page, variable: &str) -> Result<Vec<Rewrite>> {
    let name = &variable[1..];
    let is_built_on = |set: &str| !uses(set, name).is_empty();
    let carried = &page.file.facts.carried;
    ensure!(
        !carried.iter().any(|other| is_built_on(page.text(other.set_at))),
        "another lost variable is made from it"
    );

    let values = page.mentions(|text| values(text, name));
    let value = values
        .first()
        .map(|value| page.text(value.span))
        .context("its value is not simply a `mktemp` call or a temp path")?;
    ensure!(values.iter().all(|other| page.text(other.span) == value), "it is given several values");
    let (below, is_directory) =
        target(value, name).context("its value is not simply a `mktemp` call or a temp path")?;

    let source = &page.file.source.text;
    let is_reused = is_directory && values.len() > 1
        || !name.eq(&name.to_ascii_lowercase()) && !uses(source, &name.to_ascii_lowercase()).is_empty();
    ensure!(!is_reused, "two of its paths would get one name");
    let literal = value.trim_matches('"');
    ensure!(
        literal.starts_with("$(") || source.matches(literal).count() == values.len(),
        "its path is also spelled out elsewhere"
    );
    ensure!(
        !source.lines().any(|line| line.contains("trap ") && is_built_on(line)),
        "a trap removes it when its block ends"
    );

    let step_of = |mention: &Mention| page.step_at(mention.span.start).map(|(index, _)| index);
    let setting_steps: Vec<_> = values.iter().map(step_of).collect();
    let mut lost = page.mentions(|text| uses(text, name));
    lost.retain(|used| !setting_steps.contains(&step_of(used)) && used.span.start > values[0].span.start);
    for mention in &lost {
        ensure!(!page.text(mention.span).contains(['%', '#', '/', '-']), "a later use takes it apart");
        obstacles::check_mention(page, &Group::default(), mention)?;
    }

    let set = |value: &Mention| {
        let make = if is_directory { format!(" && mkdir -p \"{variable}\"") } else { String::new() };
        Rewrite::new(page, value, "\"", &format!("{below}\"{make}"))
    };
    ensure!(values.iter().all(|value| page.prompt(value).is_raw()), "the string that holds it needs escapes");
    Ok(values.iter().map(set).chain(lost.iter().map(|used| Rewrite::new(page, used, "", &below))).collect())
}

/// What follows each `name=`.
fn values(text: &str, name: &str) -> Vec<(Range<usize>, usize)> {
    let value = |at: usize| {
        let rest = text[at + name.len()..].strip_prefix('=')?;
        let length = rest.strip_prefix('"').map_or_else(
            || path::length(rest),
            |quoted| 1 + path::length(quoted) + usize::from(quoted[path::length(quoted)..].starts_with('"')),
        );
        let start = text.len() - rest.len();
        Some((start..start + length, 0))
    };
    words::occurrences(text, name).filter_map(value).collect()
}

/// Each `$name` and `${name…}`.
fn uses(text: &str, name: &str) -> Vec<(Range<usize>, usize)> {
    let used = |at: usize| {
        let start = text[..at].strip_suffix("${").or(text[..at].strip_suffix('$'))?.len();
        Some((start..start + path::variable_part(&text[start..])?, 0))
    };
    words::occurrences(text, name).filter_map(used).collect()
}

/// The path below the new directory, and whether it has to be made as a directory.
fn target(value: &str, name: &str) -> Option<(String, bool)> {
    let value = value.strip_prefix('"').map_or(Some(value), |quoted| quoted.strip_suffix('"'))?;
    if let Some(root) = path::temp_root(value) {
        let below = placeholder::below(&value[root..]);
        return path::variable_parts(&below).is_empty().then_some((below, false));
    }
    let arguments = value
        .strip_prefix("$(mktemp")
        .filter(|_| path::variable_part(value) == Some(value.len()))?
        .strip_suffix(')')?;
    let words: Vec<_> = arguments.split_whitespace().map(|word| word.trim_matches(['"', '\''])).collect();
    let is_temp = |word: &&str| {
        matches!(*word, "-d" | "-t" | "-dt") || word.contains("XXX") && !word.starts_with(['.', '~'])
    };
    let suffix =
        words.last().and_then(|template| template.rsplit_once("XXX")).map_or("", |(_, suffix)| suffix);
    let file = name.trim_matches('_').to_ascii_lowercase().replace('_', "-");
    words
        .iter()
        .all(is_temp)
        .then(|| (format!("/{file}{suffix}"), words.iter().any(|word| word.starts_with("-d"))))
}
