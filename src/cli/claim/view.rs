//! Claims as text and as JSON.

use std::io::{self, Write};
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use super::arguments::Format;
use crate::claim::key::Subject;
use crate::claim::ledger::{Claim, Reopening, State};
use crate::claim::store::Millis;
use crate::config::claims::Policy;
use crate::text::{inert, write_json};

pub fn refusal(claim: &Claim) -> String {
    let advice = match (claim.state, claim.until) {
        (State::Held, _) => "Work on something else, or wait for it with `--wait 10m`.",
        (State::Finished, Some(_)) => {
            "Read the result first. To redo it sooner, use `promptlint claim reopen` with `--reason`."
        }
        (State::Finished, None) => {
            "Leave it. If it must be redone, use `promptlint claim reopen` with `--reason`."
        }
    };
    format!("{}. {advice}", sentence(claim))
}

pub fn status(
    subject: &Subject,
    claim: Option<&Claim>,
    history: &[Reopening],
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    if let Format::Json = format {
        let free = || json!({ "key": subject.key, "state": "free", "holder": null, "since": null, "until": null });
        let mut status = claim.map_or_else(free, fields);
        status["version"] = 1.into();
        status["policy"] = json!(subject.policy);
        status["reopened"] = history
            .iter()
            .map(|event| json!({ "at": time(event.at), "by": event.by, "reason": event.reason }))
            .collect();
        return write_json(&status, out);
    }
    writeln!(
        out,
        "{}",
        claim.map_or_else(|| inert(&format!("{} is free", subject.key)), sentence)
    )?;
    let reopened = |event: &Reopening| {
        inert(&format!(
            "reopened at {} by {}: {}",
            time(event.at),
            event.by,
            event.reason
        ))
    };
    history
        .iter()
        .try_for_each(|event| writeln!(out, "{}", reopened(event)))
}

pub fn list(claims: &[Claim], format: Format, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Json => write_json(
            &json!({ "version": 1, "claims": claims.iter().map(fields).collect::<Value>() }),
            out,
        ),
        Format::Text => claims
            .iter()
            .try_for_each(|claim| writeln!(out, "{}", sentence(claim))),
    }
}

pub fn audit(
    documents: &[(String, Subject)],
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    if let Format::Json = format {
        let documents = documents.iter().map(
            |(path, subject)| json!({ "path": path, "key": subject.key, "policy": subject.policy }),
        );
        return write_json(
            &json!({ "version": 1, "documents": documents.collect::<Value>() }),
            out,
        );
    }
    documents.iter().try_for_each(|(path, subject)| {
        let policy = if subject.policy == Policy::Once {
            "once"
        } else {
            "default"
        };
        writeln!(out, "{policy:7}  {}  {}", inert(path), inert(&subject.key))
    })
}

fn sentence(
    Claim {
        key,
        holder,
        state,
        since,
        until,
    }: &Claim,
) -> String {
    let (since, until) = (time(*since), until.map(time));
    inert(&match (state, until) {
        (_, None) => format!("{key} was finished for good by {holder} at {since}"),
        (State::Held, Some(until)) => {
            format!("{key} is held by {holder} since {since}, until {until}")
        }
        (State::Finished, Some(until)) => {
            format!("{key} was finished by {holder} at {since}, and is fresh until {until}")
        }
    })
}

fn fields(claim: &Claim) -> Value {
    let state = if claim.state == State::Held {
        "held"
    } else {
        "finished"
    };
    json!({ "key": claim.key, "state": state, "holder": claim.holder, "since": time(claim.since), "until": claim.until.map(time) })
}

fn time(at: Millis) -> String {
    const END_OF_YEAR_9999: Millis = 253_402_300_799_000;
    humantime::format_rfc3339_seconds(
        UNIX_EPOCH + Duration::from_millis(at.clamp(0, END_OF_YEAR_9999).unsigned_abs()),
    )
    .to_string()
}
