//! The repair of `lost-variable`: its block prints the path, and later steps have a placeholder for that.

use std::ops::Range;

use super::rewrite::Rewrite;
use super::sentence::wording_for;
use super::spelling::Convention;
use crate::lint::extract::document::Kind;
use crate::lint::finding::wording::fill;
use crate::lint::fix::block::{Block, call};
use crate::lint::fix::group::{Group, Mention, Page};
use crate::lint::fix::{Edit, Withheld, obstacles, require};
use crate::lint::name::hole;
use crate::text::words;

/// `variable` is given with its `$`.
pub fn plan(page: &Page, variable: &str) -> Result<Vec<Edit>, Withheld> {
    let name = &variable[1..];
    let is_trapped = |line: &str| line.contains("trap ") && !uses(line, name).is_empty();
    require(!page.source.lines().any(is_trapped), Withheld::Trapped)?;

    let step_of = |mention: &Mention| page.step_at(mention.span.start).map(|(index, _)| index);
    let settings = page.mentions(|text| settings(text, name));
    let setting_steps: Vec<_> = settings.iter().map(step_of).collect();
    let first = settings.first().ok_or(Withheld::NotSetInABlock)?;
    let mut lost = page.mentions(|text| uses(text, name));
    lost.retain(|used| {
        !setting_steps.contains(&step_of(used)) && used.span.start > first.span.start
    });

    let spelling = Convention::of(page.source, lost.iter().map(|used| used.span)).spell(
        &name
            .trim_matches('_')
            .to_ascii_lowercase()
            .replace('_', "-"),
    );
    require(spelling.is_free_in(page.source), Withheld::NamesMerge)?;

    let remark = fill(
        &wording_for(page.source).printed,
        &[("{placeholder}", &spelling.shown())],
    );
    let mut edits = Vec::new();
    for used in &lost {
        require(
            !page.text(used.span).contains(['%', '#', '/', '-']),
            Withheld::TakenApart,
        )?;
        let is_renamed = page.source[..used.span.start]
            .trim_end_matches('"')
            .ends_with("mv ");
        require(!is_renamed, Withheld::Draft)?;
        obstacles::check_mention(page, &Group::default(), used)?;
        edits.push(Rewrite::new(page, used, String::new(), false).edit(&spelling));
        let above =
            &settings[..settings.partition_point(|setting| setting.span.start < used.span.start)];
        edits.push(printing(page, &above[above.len() - 1], variable, &remark)?);
    }
    edits.sort();
    edits.dedup();
    Ok(edits)
}

/// A line below the statement that sets it.
fn printing(
    page: &Page,
    setting: &Mention,
    variable: &str,
    remark: &str,
) -> Result<Edit, Withheld> {
    require(page.prompt(setting).is_raw(), Withheld::NeedsEscapes)?;
    let step = page.step_at(setting.span.start).map(|(_, step)| step);
    let step = step
        .filter(|step| step.kind == Kind::ShellBlock)
        .ok_or(Withheld::NotSetInABlock)?;
    let block = Block::of(step, page.source)?;
    let at = step.text.find(page.source, setting.span);
    let at = at.filter(|at| {
        block
            .holder(*at)
            .is_some_and(|(_, command)| !command.in_loop && !command.in_function)
    });
    let channel = if call::is_parsed(&block, page.source) {
        " >&2"
    } else {
        ""
    };
    let line = format!("echo \"{variable}\"{channel}  # {remark}");
    at.and_then(|at| block.line_below(at, &line, &page.facts.source))
        .ok_or(Withheld::NotSetInABlock)
}

/// Each `name=`.
fn settings(text: &str, name: &str) -> Vec<(Range<usize>, usize)> {
    let assigned =
        words::occurrences(text, name).filter(|at| text[at + name.len()..].starts_with('='));
    assigned.map(|at| (at..at + name.len(), 0)).collect()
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
