//! The scripts that a clause tells its reader to run, and the documents that it tells them to follow.

use std::ops::Range;

use super::document::{Kind, Mood, Step};
use super::grammar;
use super::offer::is_offered;
use super::{Language, Link, LinkKind};
use crate::catalog::cues::{self, Cue};
use crate::catalog::hosts::HOSTS;
use crate::lint::name::spelling;
use crate::text;

const LONGEST_REQUEST: usize = 200;

pub fn read(step: &Step, source: &str) -> Vec<Link> {
    match (step.kind, step.stance.mood) {
        (Kind::Prose, Mood::Do | Mood::Mention) => in_a_clause(step, source),
        (Kind::InlineCommand, Mood::Mention) => in_a_command(step, source).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// One that is only talked about, and so is not read as shell.
fn in_a_command(step: &Step, source: &str) -> Option<Link> {
    let command = step.text.text();
    let (range, kind) = files(command).into_iter().next()?;
    let is_run = kind == LinkKind::Run
        && (command[..range.start].split_whitespace())
            .all(|word| word == "run" || Language::run_by(word).is_some());
    let (path, at) = (&command[range.clone()], step.text.whole_span().start);
    (is_run && is_offered(path, source, at, &step.stance))
        .then(|| Link::new(kind, path, step.text.span(range)))
}

fn in_a_clause(step: &Step, source: &str) -> Vec<Link> {
    let (clause, mood) = (step.text.text(), step.stance.mood);
    let files = files(clause);
    if files.is_empty() {
        return Vec::new();
    }
    let mut words = clause.to_owned();
    files
        .iter()
        .for_each(|(range, _)| text::fill(&mut words, range.clone(), '`'));
    let hits = cues::find(&words);
    let says = |cue| hits.iter().any(|hit| hit.cue == cue);
    let orders = |cue| {
        let is_an_order =
            |index: usize| hits[index].cue == cue && grammar::is_imperative(&words, &hits, index);
        mood == Mood::Do && (0..hits.len()).any(is_an_order)
    };
    let opens_it =
        |range: &Range<usize>| words[..range.start].chars().all(|c| !c.is_alphanumeric());
    let is_meant = |(range, kind): &(Range<usize>, LinkKind)| match kind {
        LinkKind::Run if is_for_the_user(&words[..range.start]) => false,
        LinkKind::Run => {
            let is_listed = opens_it(range) && step.stance.is_listed_to_run;
            let is_a_command =
                clause[range.clone()].starts_with("./") && (mood == Mood::Do || opens_it(range));
            let at = step.text.span(range.clone()).start;
            let is_worked_on = || {
                [Cue::Read, Cue::Write, Cue::Edit, Cue::Delete]
                    .into_iter()
                    .any(orders)
            };
            is_a_command
                || is_listed
                || orders(Cue::Execute)
                || orders(Cue::Direct)
                || is_offered(&clause[range.clone()], source, at, &step.stance) && !is_worked_on()
        }
        _ => {
            let is_listed = opens_it(range) && step.stance.is_listed_to_follow;
            let is_binding = says(Cue::Follow)
                || orders(Cue::Read)
                    && (says(Cue::Duty) || is_kept_for_agents(&clause[range.clone()]));
            is_listed || mood == Mood::Do && is_binding || orders(Cue::Execute)
        }
    };
    let link = |(range, kind): (Range<usize>, _)| {
        Link::new(kind, &clause[range.clone()], step.text.span(range))
    };
    files.into_iter().filter(is_meant).map(link).collect()
}

/// The words that may be the path of a script or of a document.
fn files(clause: &str) -> Vec<(Range<usize>, LinkKind)> {
    let (mut files, mut at) = (Vec::new(), 0);
    while at < clause.len() {
        let is_a_label = clause[at..].starts_with(['[', '*', '@']);
        let length = if is_a_label {
            0
        } else {
            spelling::length(&clause[at..])
        };
        let path = clause[at..at + length]
            .split('#')
            .next()
            .unwrap_or_default()
            .trim_end_matches('*');
        files.extend(
            kind(path, clause[..at].ends_with('`')).map(|kind| (at..at + path.len(), kind)),
        );
        at = clause.ceil_char_boundary(at + length.max(1));
    }
    files
}

fn kind(path: &str, is_code: bool) -> Option<LinkKind> {
    if path.ends_with(".md") {
        return Some(LinkKind::Follow);
    }
    let lacks_an_ending = is_code
        && path.contains('/')
        && !spelling::file_name(path).contains('.')
        && !path.ends_with('/');
    (lacks_an_ending || Language::ends_like_a_script(path)).then_some(LinkKind::Run)
}

/// "Ask the user to start it with". People do not run it side by side.
fn is_for_the_user(lead: &str) -> bool {
    let lead = text::tail(lead, LONGEST_REQUEST).to_ascii_lowercase();
    let request = lead.rsplit([',', ';', ':']).next().unwrap_or_default();
    request.contains("ask the user to ")
        && !request.contains(" and ")
        && !request.contains(" then ")
}

/// It is in a plugin, or in a folder such as `rules`.
fn is_kept_for_agents(path: &str) -> bool {
    path.contains("PLUGIN_ROOT")
        || spelling::components(path).any(|folder| HOSTS.plugin_folders.contains(folder))
}
