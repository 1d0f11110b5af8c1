//! What an agent is told. Hosts advise facts over orders, which a model may take for an injection.

use std::path::Path;
use std::time::Duration;

use super::ledger::Millis;
use super::ledger::collisions::{Collision, Kind};
use super::ledger::runs::RunId;
use crate::claim::ledger::Claim;
use crate::text::{self, inert, shell_word, time};

const MOST_TOLD: usize = 5;
const LONGEST_NOTE: usize = 200;

pub(super) fn denial(found: &[Collision], now: Millis) -> String {
    format!(
        "promptlint stopped this call, and none of it has run.\n{}",
        lines(found, now)
    )
}

pub(super) fn note(found: &[Collision], now: Millis) -> String {
    format!(
        "promptlint has seen that this call meets another agent's work.\n{}",
        lines(found, now)
    )
}

pub fn run(id: &RunId) -> String {
    let short = |id| text::head(id, 36);
    match (&*id.session, &*id.agent) {
        ("", _) => "a holder".to_owned(),
        (session, "") => format!("session {}", short(session)),
        (session, agent) => format!("subagent {} of session {}", short(agent), short(session)),
    }
}

pub(super) fn claim(claim: &Claim) -> String {
    let left = time::span(claim.time_left().unwrap_or_default());
    let purpose = match text::head(&claim.holder.note, LONGEST_NOTE) {
        "" => String::new(),
        note => format!(", for \"{note}\""),
    };
    let holder = text::head(&claim.holder.name, LONGEST_NOTE);
    format!(
        " The claim is {}, held by {holder}{purpose}, with {left} left.",
        claim.key
    )
}

fn lines(found: &[Collision], now: Millis) -> String {
    let mut lines: Vec<_> = found
        .iter()
        .take(MOST_TOLD)
        .map(|it| inert(&line(it, now)))
        .collect();
    if found.len() > MOST_TOLD {
        lines.push(format!(
            "`promptlint status` shows {} more.",
            found.len() - MOST_TOLD
        ));
    }
    lines.join("\n")
}

fn line(collision: &Collision, now: Millis) -> String {
    let Collision {
        kind,
        name,
        rival,
        rival_worktree,
        since,
        detail,
    } = collision;
    let ago = time::span(Duration::from_millis((now - since).max(0).unsigned_abs()));
    let who = format!("another agent ({}, in {rival_worktree})", run(rival));
    let when = format!("{} ({ago} ago)", time::stamp(*since));
    let path = shell_word(name);
    let owned = format!("{name} belongs to {who}, which wrote it at {when} and is still at work.");
    let if_gone =
        format!("If that agent has gone, the user can run `promptlint status --free {path}`.");
    match kind {
        Kind::Overwrite | Kind::Edit => {
            let file = Path::new(name)
                .file_name()
                .unwrap_or_default()
                .to_string_lossy();
            format!(
                "{owned} It would read your data for its own. Instead, run `promptlint scratch`, and use {file} in the \
                 private directory that it prints, in this step and all later ones. {if_gone}"
            )
        }
        Kind::Delete => format!(
            "{owned} Instead, remove only your own files, each by its name. `promptlint scratch` prints a private \
             directory that you can remove whole. {if_gone}"
        ),
        Kind::Read => format!(
            "{owned} What you read there is that agent's data, and may be about another task."
        ),
        Kind::Stash => {
            let advice = match &**detail {
                "" => "No entry is known to be yours. See `git stash list`, and name an entry only if you made it.".to_owned(),
                own => format!("To get your own work back, run `git stash apply {own}` instead."),
            };
            format!(
                "All worktrees of {name} share one stash, and this would take what {who} pushed at {when}. {advice}"
            )
        }
        Kind::Popped => format!(
            "What {who} pushed at {when} left the stash of {name} during this call. If `git stash` found nothing to \
             save, the pop has put that agent's changes into your worktree. `git stash store -m restored {detail}` \
             gives the entry back, and `git stash show -p {detail}` shows the changes that are not yours."
        ),
        Kind::Claim => format!(
            "{name} is claimed by {who} since {when}.{detail} Work on something else, or wait for your turn with \
             `promptlint claim acquire {}{path} --wait 10m`.",
            if Path::new(name).is_dir() {
                "--tree "
            } else {
                ""
            }
        ),
        Kind::Kill => format!(
            "`{name}` picks processes by name or port here, and {who} has been at work on this machine since {when}. \
             `kill` with the id of a process that you started would spare that agent's."
        ),
        Kind::Switch => format!(
            "This `{name}` command changes a setting for all of the user's agents, and {who} has been at work since \
             {when}. A flag or a variable on each command would leave that agent's target as it is."
        ),
    }
}
