//! `promptlint hook`: the guard's answer to a host's event, and the findings after an edit.

mod findings;

use std::io::{self, Read};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde_json::{Value, json};

use super::{ConfigOption, print, tell};
use crate::guard::event::{Event, Moment};
use crate::guard::{self, Answer, fault};
use crate::text;

/// After this the call goes through, whatever the guard is waiting for.
const PATIENCE: Duration = Duration::from_millis(850);
/// As much as the main thread has, for which the limits on nesting are set.
const STACK: usize = 8 << 20;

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
    let event = Arc::new(Event::parse(&text::decode(&input))?);
    let mut context = match ask_the_guard(&event, config)
        .inspect_err(report)
        .unwrap_or_default()
    {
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

fn ask_the_guard(event: &Arc<Event>, config: Option<&Path>) -> Result<Option<Answer>> {
    let (sender, answer) = mpsc::channel();
    // Nobody waits for a session that has ended, and its claims are worth the time.
    let patience = if event.moment == Some(Moment::SessionEnd) {
        PATIENCE * 3
    } else {
        PATIENCE
    };
    let (event, config) = (event.clone(), config.map(Path::to_owned));
    let work = move || sender.send(guard::respond(&event, config.as_deref()));
    thread::Builder::new().stack_size(STACK).spawn(work)?;
    answer.recv_timeout(patience).map_err(|error| match error {
        mpsc::RecvTimeoutError::Timeout => {
            anyhow!("the guard ran out of time: its ledger or a claim store is locked or slow")
        }
        mpsc::RecvTimeoutError::Disconnected => anyhow!("the guard met a bug"),
    })?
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
