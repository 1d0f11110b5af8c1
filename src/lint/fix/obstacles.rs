//! The reasons why a path cannot be moved at all.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};

use super::group::{Group, Mention, Page};
use super::neighbours::Neighbours;
use crate::catalog::commands::Effect;
use crate::catalog::vocabulary::NAMES;
use crate::config::Config;
use crate::lint::access::{Access, path};
use crate::lint::document::{Kind, Mood};
use crate::lint::resource::{self, Scope};
use crate::text::{self, words};

/// Each finding of a group carries all its edits.
const MAX_FAMILIES: usize = 50;

pub fn check(page: &Page, group: &Group, neighbours: &Neighbours, config: &Config) -> Result<()> {
    ensure!(
        group.families.len() <= MAX_FAMILIES,
        "a pattern ties it to more than {MAX_FAMILIES} other names"
    );
    for access in &group.accesses {
        let name = path::file_name(&access.path);
        let is_meeting_point =
            access.effect == Effect::Lock || path::is_lock(name) || words::any_in(name, &NAMES.sockets);
        ensure!(!is_meeting_point, "a lock or a socket works only where the others look for it");
        let is_in_checkout = resource::name::scope(&access.path) == Some(Scope::Checkout);
        ensure!(!is_in_checkout || path::is_scratch(name), "it may be one of the project's own files");
        let lists_paths = path::temp_root(&access.path).is_none() && words::any_in(name, &NAMES.path_lists);
        ensure!(!lists_paths, "it may list paths that are relative to where it is");
        ensure!(
            !config.allow.iter().any(|allow| allow.covers(&access.path)),
            "the config allows `{}`, which would move too",
            access.path
        );
    }
    if let Some(script) = neighbours.dependant(&group.families) {
        bail!("{script} names it too, and would be left behind");
    }
    let in_frontmatter =
        path::temp_paths(page.frontmatter).into_iter().map(|range| path::normalise(&page.frontmatter[range]));
    let mut in_frontmatter = in_frontmatter.map(|name| super::family::Family::of(&name));
    ensure!(
        !in_frontmatter.any(|named| group.families.iter().any(|family| named.covers(family))),
        "the frontmatter names it, and only the host reads that"
    );

    ensure!(is_spelled_out(page, group), "it is put together from parts, not spelled out");
    page.strays.check(
        &page.file.source.text,
        &group.families,
        &group.accesses.iter().map(|access| access.step).collect(),
    )?;
    let roots: HashSet<_> = group
        .accesses
        .iter()
        .map(|access| &access.path[..path::temp_root(&access.path).unwrap_or(0)])
        .collect();
    ensure!(roots.len() == 1, "it is named in two temp directories, which may be two files");
    group.mentions.iter().try_for_each(|mention| check_mention(page, group, mention))
}

pub fn check_mention(page: &Page, group: &Group, mention: &Mention) -> Result<()> {
    let file = page.file;
    let step = page.step_at(mention.span.start).map(|(_, step)| step);
    ensure!(
        step.is_none_or(|step| step.kind != Kind::HostCommand),
        "the host runs a use of it before the reader can make a directory"
    );
    let is_out_of_reach = step.is_some_and(|step| step.stance.mood == Mood::Elsewhere)
        || file.facts.is_out_of_reach(mention.span.start) && !group.has_access_at(mention);
    ensure!(!is_out_of_reach, "it is also used on another host, in a container or under a lock");
    let line =
        text::tail(&file.source.text[..mention.span.start], 300).rsplit('\n').next().unwrap_or_default();
    let changes_user = ["sudo -u", "sudo -iu", "sudo --user", "su -", "runuser ", "doas -u"]
        .iter()
        .any(|command| line.contains(command));
    ensure!(!changes_user, "another user needs it, and could not enter a private directory");
    let is_accepted = file.suppressions.iter().any(|comment| {
        comment.covers.contains(mention.span.start) && super::MOVABLE.contains(&comment.rule.as_str())
    });
    ensure!(!is_accepted, "a comment accepts one of its uses as it is");
    ensure!(!page.text(mention.span).contains("XXX"), "a `mktemp` template may match it");
    ensure!(!file.source.text[..mention.span.start].ends_with("]("), "it is the target of a link");
    Ok(())
}

/// Every access is at a mention, or goes through a variable or a `cd` that an earlier mention set.
fn is_spelled_out(page: &Page, group: &Group) -> bool {
    let is_at_mention = |access: &Access| {
        let next = group.mentions.partition_point(|mention| mention.span.end <= access.span.start);
        group.mentions.get(next).is_some_and(|mention| mention.span.overlaps(access.span))
    };
    let mut is_carried = false;
    group.accesses.iter().all(|access| {
        let is_spelled = is_at_mention(access);
        is_carried |= is_spelled
            && (matches!(access.effect, Effect::Name | Effect::Use | Effect::Consume)
                || page.text(access.span).contains(":-"));
        is_spelled || is_carried && path::temp_lines(page.text(access.span)).next().is_none()
    })
}

/// The text makes the path, and any directory above it. Otherwise something else counts on that place.
pub fn check_created(page: &Page, group: &Group) -> Result<()> {
    let Some(first) = group.accesses.iter().find(|access| access.effect.may_write()) else {
        bail!("this text does not create it, so whatever does would not follow");
    };
    let sweeps_first = group
        .accesses
        .iter()
        .take_while(|access| !access.effect.may_write())
        .any(|access| access.effect == Effect::Delete && path::is_pattern(&access.path));
    ensure!(!sweeps_first, "a pattern first deletes files that something else made");
    let below_root = path::below_temp(&first.path).unwrap_or_default();
    let is_redirect = page.file.source.text[..first.span.start].trim_end_matches([' ', '"']).ends_with('>');
    ensure!(
        path::components(below_root).len() == 1 || !is_redirect,
        "something else makes the directory that it is in"
    );
    Ok(())
}
