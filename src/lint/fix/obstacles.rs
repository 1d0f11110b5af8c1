//! The reasons why a path cannot be moved at all.

use std::collections::HashSet;

use super::group::{Group, Mention, Page};
use super::neighbours::{Interest, Neighbours, is_composed};
use super::{MOVABLE, Withheld, purpose, require};
use crate::catalog::commands::Effect;
use crate::catalog::programs::PURPOSES;
use crate::config::Project;
use crate::lint::extract::Access;
use crate::lint::extract::document::{Kind, Mood};
use crate::lint::layout::is_prose;
use crate::lint::name::{Family, Name, hole, temp};
use crate::lint::syntax::markdown::frontmatter;
use crate::text::words;

/// Each finding of a group carries all its edits.
const MAX_FAMILIES: usize = 50;

/// A generated file says so within this many lines of text.
const BANNER_LINES: usize = 3;
const USER_CHANGES: [&str; 7] = [
    "sudo -u",
    "sudo -iu",
    "sudo --user",
    "su -",
    "runuser ",
    "doas -u",
    // It gives up root before it opens its file.
    "tcpdump ",
];

pub fn check_file(page: &Page) -> Result<(), Withheld> {
    require(is_prose(page.path, page.source), Withheld::NotProse)?;
    let body = frontmatter(page.source).map_or(page.source, |head| &page.source[head.end..]);
    let mut top = body
        .lines()
        .filter(|line| !line.trim().is_empty())
        .take(BANNER_LINES);
    require(
        !top.any(|line| PURPOSES.generated.are_in(line)),
        Withheld::Generated,
    )
}

pub fn check(
    page: &Page,
    group: &Group,
    neighbours: &Neighbours,
    project: &Project,
) -> Result<(), Withheld> {
    require(
        group.families.len() <= MAX_FAMILIES,
        Withheld::TooManyNames(MAX_FAMILIES),
    )?;
    purpose::check(page, group, project)?;
    let reads_it = group
        .accesses
        .iter()
        .any(|access| access.effect.reads() || access.effect == Effect::Use);
    match neighbours.interested(page.number, &group.families) {
        Some((Interest::Depends, file)) => return Err(Withheld::NamedBy(file)),
        Some((Interest::MayRead, file)) if !reads_it => return Err(Withheld::NamedBy(file)),
        _ => {}
    }
    let covers_the_group =
        |named: &Family| group.families.iter().any(|family| named.covers(family));
    require(
        !page.in_frontmatter.iter().any(covers_the_group),
        Withheld::InFrontmatter,
    )?;
    require(is_spelled_out(page, group), Withheld::PutTogether)?;
    // A server that is given the temp directory finds the file by its name alone.
    let file_name = group.accesses[0].name.file_name();
    let is_named_alone =
        || file_name.contains('.') && page.source.matches(file_name).count() > group.mentions.len();
    require(
        !(page.strays.has_bare_root() && is_named_alone()),
        Withheld::ThroughRoot,
    )?;
    require(
        !group
            .mentions
            .iter()
            .any(|mention| page.is_in_a_function(mention.span)),
        Withheld::InFunction,
    )?;
    page.strays
        .check(page.source, &group.families, &group.accesses)?;
    require(!purpose::is_a_signal(page, group), Withheld::Signal)?;
    let roots: HashSet<_> = group
        .accesses
        .iter()
        .map(|access| access.name.temp_directory())
        .collect();
    require(roots.len() == 1, Withheld::TwoRoots)?;
    group
        .mentions
        .iter()
        .try_for_each(|mention| check_mention(page, group, mention))
}

pub fn check_mention(page: &Page, group: &Group, mention: &Mention) -> Result<(), Withheld> {
    let (at, step) = (
        mention.span.start,
        page.step_at(mention.span.start).map(|(_, step)| step),
    );
    require(
        step.is_none_or(|step| step.kind != Kind::HostCommand),
        Withheld::HostUsesIt,
    )?;
    let is_for_windows = step.is_some_and(|step| step.kind == Kind::WindowsShell)
        || page.text(mention.span).starts_with('%')
        || page.text(mention.span).contains("env:");
    require(!is_for_windows, Withheld::OnWindows)?;
    let is_elsewhere = step.is_some_and(|step| step.stance.mood == Mood::Elsewhere);
    let is_out_of_reach = page.facts.is_out_of_reach(at) && !group.has_access_at(mention);
    require(!is_elsewhere && !is_out_of_reach, Withheld::OutOfReach)?;
    let line = page.line_before(mention.span);
    require(
        !USER_CHANGES.iter().any(|command| line.contains(command)),
        Withheld::OtherUser,
    )?;
    require(!is_a_slash_command(line), Withheld::SlashCommand)?;
    let mut comments = page
        .facts
        .suppressions
        .iter()
        .filter(|comment| comment.covers.contains(at));
    require(
        !comments.any(|comment| MOVABLE.contains(&comment.rule.as_str())),
        Withheld::Accepted,
    )?;
    require(
        !page.text(mention.span).contains("XXX"),
        Withheld::MatchesATemplate,
    )?;
    require(!page.source[..at].ends_with("]("), Withheld::LinkTarget)
}

/// `/tidy --all`, as opposed to `/bin/tidy --all` and `/* A comment`.
pub fn is_a_slash_command(line: &str) -> bool {
    let first = line.split_whitespace().next().unwrap_or_default();
    first
        .strip_prefix('/')
        .is_some_and(|name| name.starts_with(char::is_alphabetic) && !name.contains('/'))
}

/// Every access is at a mention, or goes through a variable or a `cd` that an earlier mention set.
fn is_spelled_out(page: &Page, group: &Group) -> bool {
    let is_at_mention = |access: &Access| {
        let next = group
            .mentions
            .partition_point(|mention| mention.span.end <= access.span.start);
        group
            .mentions
            .get(next)
            .is_some_and(|mention| mention.span.overlaps(access.span))
    };
    let may_carry = |access: &Access| {
        matches!(access.effect, Effect::Name | Effect::Use)
            || access.effect.takes_over()
            || page.text(access.span).contains(":-")
    };
    let mut is_carried = false;
    group.accesses.iter().all(|access| {
        let is_spelled = is_at_mention(access);
        is_carried |= is_spelled && may_carry(access);
        is_spelled || is_carried && temp::lines(page.text(access.span)).next().is_none()
    })
}

/// The text makes the path, and any directory above it. Otherwise something else counts on that place.
pub fn check_created(page: &Page, group: &Group) -> Result<(), Withheld> {
    if is_composed(&group.accesses) {
        return Ok(());
    }
    let position = group
        .accesses
        .iter()
        .position(|access| access.effect.may_write())
        .ok_or(Withheld::NotCreated)?;
    let (earlier, first) = (&group.accesses[..position], group.accesses[position]);
    require(
        first.effect != Effect::Edit && !is_only_passed(page, group),
        Withheld::NotCreated,
    )?;
    require(!purpose::is_kept_state(page, group), Withheld::KeptState)?;
    require(!is_filled_by_another(page, group), Withheld::NotCreated)?;
    let sweeps_first = earlier
        .iter()
        .any(|access| access.effect == Effect::Delete && access.name.is_pattern());
    require(!sweeps_first, Withheld::SweptFirst)?;
    require(
        group.is_a_series() || !needs_its_folder(page, first),
        Withheld::ParentNotMade,
    )
}

/// No command makes the folder, and a description names a file in it that no step touches.
fn is_filled_by_another(page: &Page, group: &Group) -> bool {
    let is_made = |access: &&Access| !access.name.is_nested() && access.effect.may_write();
    if group.accesses.iter().any(is_made) {
        return false;
    }
    let file = |name: &Name| hole::starred(name.file_name());
    let touched: HashSet<_> = group
        .accesses
        .iter()
        .map(|access| file(&access.name))
        .collect();
    let is_anothers = |mention: &Mention| {
        let name = Name::parse(page.text(mention.span));
        let is_described = (page.step_at(mention.span.start))
            .is_some_and(|(_, step)| step.kind == Kind::Prose && step.stance.mood == Mood::Mention);
        is_described && name.is_nested() && !name.is_pattern() && !touched.contains(&file(&name))
    };
    group.mentions.iter().any(is_anothers)
}

/// A command writes a file in a folder, and few make that on the way.
fn needs_its_folder(page: &Page, write: &Access) -> bool {
    let before = page.source[..write.span.start].trim_end_matches([' ', '"']);
    let is_a_file = write.effect == Effect::Overwrite
        && !write.in_prose
        && write.name.file_name().contains('.');
    write.name.is_in_temp() && write.name.is_nested() && (before.ends_with('>') || is_a_file)
}

/// An unknown command that is always given it in one way may as well take it as an input, or only show an option.
fn is_only_passed(page: &Page, group: &Group) -> bool {
    let word_before = |access: &Access| {
        let before = &page.source[..access.span.start];
        before.trim_end_matches('"').split_whitespace().next_back()
    };
    let first = group.accesses[0];
    let is_like_the_first = |access: &&Access| {
        access.effect == Effect::Use
            && access.name == first.name
            && word_before(access) == word_before(first)
    };
    let name = first.name.file_name();
    let is_a_folder_for_output = words::of(name).next() == Some("output") && !name.contains('.');
    let is_downloaded_into =
        page.follows_a_directory_flag(first) && page.line_before(first.span).contains(" download ");
    group.accesses.len() == group.mentions.len()
        && group.accesses.iter().all(is_like_the_first)
        && !is_downloaded_into
        && !is_a_folder_for_output
}
