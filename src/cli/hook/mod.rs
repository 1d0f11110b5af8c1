//! `promptlint hook`: the guard's answer to a host's event, and the findings after an edit.

mod findings;

use std::io::{self, Read};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{process, thread};

use anyhow::{Result, anyhow};
use serde_json::{Value, json};

use super::{ConfigOption, print, tell};
use crate::guard::event::{Event, Moment};
use crate::guard::{self, Answer, fault};
use crate::text;

/// After this the call goes through, whatever the guard is waiting for.
const PATIENCE: Duration = Duration::from_millis(850);

/// Any other exit code would show as an error, or stop the agent's call.
pub fn run(config: &ConfigOption) -> u8 {
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| respond(config.config.as_deref())));
    if let Err(error) = outcome.unwrap_or_else(|_| Err(anyhow!("it met a bug"))) {
        report(&error);
    }
    0
}

fn report(error: &anyhow::Error) {
    fault::keep(&format!("{error:#}"));
    tell(&format!("error: {error:#}"));
}

fn respond(config: Option<&Path>) -> Result<()> {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    let event = Event::parse(&text::decode(&input))?;
    let deadline = give_up_after(patience(&event));
    let answer = guard::respond(&event, config);
    drop(deadline);
    let mut context = match answer.inspect_err(report).unwrap_or_default() {
        Some(Answer::Deny(reason)) => return reply(&denial(&event, &reason)),
        Some(Answer::Note(note)) => note + "\n",
        None => String::new(),
    };
    if matches!(event.moment, Some(Moment::After) | None) {
        context += &findings::after(&event, config)
            .inspect_err(report)
            .unwrap_or_default();
    }
    if context.is_empty() {
        return Ok(());
    }
    reply(
        &json!({ "hookSpecificOutput": { "hookEventName": event.name, "additionalContext": context } }),
    )
}

/// No call waits for a session that has ended, and its claims are worth the time.
fn patience(event: &Event) -> Duration {
    match event.moment {
        Some(Moment::SessionEnd) => PATIENCE * 3,
        _ => PATIENCE,
    }
}

/// Ends the process in silence, unless the result is dropped first.
fn give_up_after(patience: Duration) -> Sender<()> {
    let (cancel, cancelled) = mpsc::channel();
    thread::spawn(move || {
        if cancelled.recv_timeout(patience) == Err(RecvTimeoutError::Timeout) {
            // An answer that is being printed is printed whole.
            let _out = io::stdout().lock();
            report(&anyhow!(
                "the guard ran out of time: its ledger or a claim store is locked or slow"
            ));
            process::exit(0);
        }
    });
    cancel
}

/// There is no answer that allows a call, since that would skip the user's own prompt.
fn denial(event: &Event, reason: &str) -> Value {
    if event.name == "BeforeTool" {
        return json!({ "decision": "deny", "reason": reason });
    }
    json!({ "hookSpecificOutput": {
        "hookEventName": event.name,
        "permissionDecision": "deny",
        "permissionDecisionReason": reason,
    } })
}

fn reply(answer: &Value) -> Result<()> {
    print(|out| text::write_json(answer, out))
}
