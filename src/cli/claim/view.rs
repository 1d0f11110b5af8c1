//! Claims as text.

use std::io::{self, Write};

use crate::claim::key::Subject;
use crate::claim::ledger::{Claim, Event, Holder, State, Status};
use crate::text::{inert, time};

/// `spelling` names the claim on a command line.
pub fn refusal(claim: &Claim, spelling: &str) -> String {
    let advice = match (claim.state, claim.until) {
        (State::Held, _) => &advice_on_held(spelling),
        (State::Stopping, _) => "Wait for that with `--wait 1m`.",
        (State::Awaited, _) => "Work on something else, or queue up with `--wait 10m`.",
        (State::Finished, Some(_)) => {
            "Read the result first. To redo it sooner, use `promptlint claim reopen` with `--reason`."
        }
        (State::Finished, None) => {
            "Leave it. If it must be redone, use `promptlint claim reopen` with `--reason`."
        }
    };
    format!("{}. {advice}", sentence(claim))
}

pub fn advice_on_held(spelling: &str) -> String {
    format!(
        "Work on something else, or wait for it with `--wait 10m`. Only if the holder is gone: {}",
        break_command(spelling)
    )
}

pub fn break_command(spelling: &str) -> String {
    inert(&format!("`promptlint claim break {spelling} --reason WHY`"))
}

pub fn broken(claim: &Claim) -> String {
    let (key, holder) = (&claim.key, &claim.holder.name);
    inert(&match claim.state {
        State::Stopping => format!(
            "{key} is broken, and will be free once the command of {holder} has stopped, in {} at most",
            time::span(claim.time_left().unwrap_or_default())
        ),
        _ => format!("{key} was taken from {holder}, and is free"),
    })
}

pub fn status(subject: &Subject, status: &Status, out: &mut dyn Write) -> io::Result<()> {
    let key = inert(&subject.key);
    let first = match &status.claim {
        None => format!("{key} is free"),
        Some(claim) if claim.identity == subject.identity => sentence(claim),
        Some(claim) => format!("{key} is not free: {}", sentence(claim)),
    };
    let history = &status.history;
    let reopenings = (history.reopenings.iter()).map(|it| (it.at, event("reopened", it)));
    let breaks = history.breaks.iter().map(|it| {
        let verb = format!("held by {}, and broken", it.holder);
        (it.event.at, event(&verb, &it.event))
    });
    let mut record: Vec<_> = reopenings.chain(breaks).collect();
    record.sort_by_key(|(at, _)| *at);
    [first]
        .into_iter()
        .chain(status.waiters.iter().map(sentence))
        .chain(record.into_iter().map(|(_, line)| line))
        .try_for_each(|line| writeln!(out, "{line}"))
}

pub fn event(verb: &str, Event { at, by, reason }: &Event) -> String {
    inert(&format!("{verb} at {} by {by}: {reason}", time::stamp(*at)))
}

pub fn sentence(claim: &Claim) -> String {
    let (key, holder, since) = (&claim.key, &claim.holder.name, time::stamp(claim.since));
    let held = |until| {
        let left = time::span(claim.time_left().unwrap_or_default());
        format!("{key} is held by {holder} since {since}, until {until} ({left} left)")
    };
    let fact = match (claim.state, claim.until.map(time::stamp)) {
        (State::Awaited, _) => format!("{key} is awaited by {holder} since {since}"),
        (_, None) => format!("{key} was finished for good by {holder} at {since}"),
        (State::Held | State::Stopping, Some(until)) => held(until),
        (State::Finished, Some(until)) => {
            format!("{key} was finished by {holder} at {since}, and is fresh until {until}")
        }
    };
    let stopping = match claim.state {
        State::Stopping => "; it is broken, and will be free once its command has stopped",
        _ => "",
    };
    inert(&format!("{fact}{}{stopping}", details(&claim.holder)))
}

fn details(holder: &Holder) -> String {
    let Holder {
        name,
        note,
        worktree,
        branch,
    } = holder;
    let mut details = String::new();
    // The default name has it already.
    if !name.ends_with(worktree) {
        details += &format!(", in {worktree}");
    }
    if !branch.is_empty() {
        details += &format!(", on branch {branch}");
    }
    if !note.is_empty() {
        details += &format!(", for \"{note}\"");
    }
    details
}
