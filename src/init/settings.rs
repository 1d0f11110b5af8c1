//! Adds hooks to a host's JSON settings. Everything else in the file stays, byte for byte.

use anyhow::{Context, Result, bail};
use serde::Serialize;

use crate::lint::syntax::data::{Value, insertion, json};
use crate::text::{self, Excerpt};

/// For a teammate who lacks promptlint, this does nothing and succeeds. Some hosts deny a call whose hook fails.
const COMMAND: &str = "if command -v promptlint >/dev/null; then exec promptlint hook; fi";

pub struct Hook {
    pub event: &'static str,
    /// With `|` between them. Empty for an event that is about no tool.
    pub tools: &'static str,
    pub timeout: u32,
}

#[derive(Serialize)]
struct Group {
    #[serde(skip_serializing_if = "String::is_empty")]
    matcher: String,
    hooks: [Handler; 1],
}

#[derive(Serialize)]
struct Handler {
    r#type: &'static str,
    command: &'static str,
    timeout: u32,
}

/// The new text, and the events that got a hook.
pub fn with_hooks(old: &str, hooks: &[Hook]) -> Result<(String, Vec<&'static str>)> {
    let (mark, old) = old.split_at(old.len() - old.trim_start_matches('\u{feff}').len());
    if let Some(mistake) = json::mistake(old) {
        bail!("it is not valid JSON: {mistake}");
    }
    let mut text = if old.trim().is_empty() { "{}\n" } else { old }.to_owned();
    let mut events = Vec::new();
    for hook in hooks {
        let Some(matcher) = uncovered(&json::parse(&Excerpt::of(&text)), hook) else {
            continue;
        };
        let hooks = [Handler {
            r#type: "command",
            command: COMMAND,
            timeout: hook.timeout,
        }];
        text = insertion::append(&text, &["hooks", hook.event], &Group { matcher, hooks })
            .with_context(|| format!("`hooks.{}` is no list in an object", hook.event))?;
        events.push(hook.event);
    }
    Ok((format!("{mark}{text}"), events))
}

/// The matcher for the tools that do not call promptlint yet. `None` if all do.
fn uncovered(settings: &Value, hook: &Hook) -> Option<String> {
    let groups = last(settings, "hooks").and_then(|hooks| last(hooks, hook.event));
    let groups = groups
        .into_iter()
        .flat_map(Value::entries)
        .map(|(_, group)| group);
    let matchers: Vec<_> = (groups.filter(|group| calls_promptlint(group)))
        .map(|group| {
            last(group, "matcher")
                .and_then(Value::as_text)
                .map_or("", Excerpt::text)
        })
        .map(|matcher| matcher.trim_matches(['^', '(', ')', '$']))
        .collect();
    let is_covered = |tool: &&str| {
        let mut listed = matchers.iter().flat_map(|matcher| matcher.split('|'));
        listed.any(|listed| [*tool, "", "*", ".*"].contains(&listed))
    };
    let tools: Vec<_> = hook
        .tools
        .split('|')
        .filter(|tool| !is_covered(tool))
        .collect();
    (!tools.is_empty()).then(|| tools.join("|"))
}

/// Of two equal keys, hosts take the last.
fn last<'v>(object: &'v Value, key: &str) -> Option<&'v Value> {
    let entry = object.entries().into_iter().rfind(|(name, _)| *name == key);
    entry.map(|(_, value)| value)
}

fn calls_promptlint(group: &Value) -> bool {
    let texts = group
        .texts()
        .into_iter()
        .map(|(_, text)| text.content.text());
    let words: Vec<_> = texts.flat_map(text::words::of).collect();
    words.windows(2).any(|pair| pair == ["promptlint", "hook"])
}
