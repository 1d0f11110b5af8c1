//! Claims as JSON.

use serde_json::{Value, json};

use crate::claim::key::Subject;
use crate::claim::ledger::{Claim, Event, State, Status};
use crate::text::time;

pub fn status(subject: &Subject, status: &Status) -> Value {
    let free = || json!({ "state": "free", "holder": null, "since": null, "until": null });
    let mut all = status.claim.as_ref().map_or_else(free, fields);
    let through = (status.claim.as_ref()).filter(|claim| claim.identity != subject.identity);
    if status.claim.is_none() || through.is_some() {
        all["key"] = json!(subject.key);
    }
    all["version"] = 1.into();
    all["policy"] = json!(subject.policy);
    all["through"] = json!(through.map(|claim| &claim.key));
    all["waiting"] = status.waiters.iter().map(fields).collect();
    all["reopened"] = status.history.reopenings.iter().map(event).collect();
    all["broken"] = (status.history.breaks.iter())
        .map(|broken| {
            let mut entry = event(&broken.event);
            entry["holder"] = json!(broken.holder);
            entry
        })
        .collect();
    all
}

pub fn list(claims: &[Claim], waiters: &[Claim]) -> Value {
    let each = |claims: &[Claim]| claims.iter().map(fields).collect::<Value>();
    json!({ "version": 1, "claims": each(claims), "waiting": each(waiters) })
}

fn fields(claim: &Claim) -> Value {
    let state = match claim.state {
        State::Awaited => "waiting",
        State::Held | State::Stopping => "held",
        State::Finished => "finished",
    };
    let known = |text: &str| json!((!text.is_empty()).then_some(text));
    json!({
        "key": claim.key,
        "tree": claim.identity.is_tree(),
        "state": state,
        "stopping": claim.state == State::Stopping,
        "holder": claim.holder.name,
        "note": known(&claim.holder.note),
        "worktree": known(&claim.holder.worktree),
        "branch": known(&claim.holder.branch),
        "since": time::stamp(claim.since),
        "until": claim.until.map(time::stamp),
        "seconds_left": claim.time_left().map(|left| left.as_secs()),
    })
}

fn event(event: &Event) -> Value {
    json!({ "at": time::stamp(event.at), "by": event.by, "reason": event.reason })
}
