//! The commands in a host's settings, and the files that a plugin's manifest names.

use super::Kind;
use crate::catalog::hosts::HOSTS;
use crate::lint::extract::program::quote_for;
use crate::lint::extract::{Link, LinkKind};
use crate::lint::syntax::data::Value;
use crate::text::Excerpt;

/// In the order of the file.
pub fn commands(settings: &Value) -> Vec<(Excerpt, Kind)> {
    let mut found = Vec::new();
    for (key, value) in settings.entries() {
        let arguments = settings
            .get("args")
            .filter(|_| matches!(key, "command" | "exec"));
        match value {
            Value::Text(text) if HOSTS.windows_keys.contains(key) => {
                found.push((text.content.clone(), Kind::WindowsShell))
            }
            Value::Text(text) if HOSTS.command_keys.contains(key) && arguments.is_none() => {
                found.push((text.content.clone(), Kind::Hook));
            }
            Value::Text(_) | Value::List(_) if HOSTS.command_keys.contains(key) => {
                found.push((
                    command_line([value].into_iter().chain(arguments)),
                    Kind::Hook,
                ));
            }
            _ => found.extend(commands(value)),
        }
    }
    found
}

/// Words that are run with no shell.
fn command_line<'v>(words: impl Iterator<Item = &'v Value>) -> Excerpt {
    let mut words: Vec<_> = words
        .flat_map(Value::texts)
        .map(|(_, text)| &text.content)
        .collect();
    words.retain(|word| !word.text().is_empty());
    // `args` may come first, and a span cannot run backwards.
    let start = words.iter().map(|word| word.whole_span()).min();
    let mut line = Excerpt::default();
    for (index, word) in words.iter().enumerate() {
        let (quote, length) = (quote_for(word.text()), word.text().len());
        if index == 0 && Some(word.whole_span()) != start {
            line.push_as(&format!("{quote}{}{quote} ", word.text()), words[1], 0..1);
            continue;
        }
        line.push_as(quote, word, 0..1);
        line.push(word, 0..length);
        line.push_as(&format!("{quote} "), word, length - 1..length);
    }
    line
}

/// `folder` is that of the plugin that a marketplace's entry is about.
pub fn links(settings: &Value, folder: &str) -> Vec<Link> {
    let text = |value: Option<&Value>| {
        value
            .and_then(Value::as_text)
            .map(|text| text.text().to_owned())
    };
    let root = text(
        settings
            .get("metadata")
            .and_then(|metadata| metadata.get("pluginRoot")),
    );
    let inner = root
        .or(text(settings.get("source")))
        .map(|own| format!("{folder}{own}/"));
    let inner = inner.as_deref().unwrap_or(folder);
    let mut found = Vec::new();
    for (key, value) in settings.entries() {
        let (kind, folder) = match key {
            "source" => (Some(LinkKind::Plugin), folder),
            _ if HOSTS.prompt_keys.contains(key) => (Some(LinkKind::Prompts), inner),
            _ if HOSTS.settings_keys.contains(key) => (Some(LinkKind::Settings), inner),
            _ => (None, inner),
        };
        let items = if let Value::List(items) = value {
            items
        } else {
            std::slice::from_ref(value)
        };
        for (kind, path) in kind
            .into_iter()
            .cycle()
            .zip(items.iter().filter_map(Value::as_text))
        {
            found.push(Link::new(
                kind,
                &format!("{folder}{}", path.text()),
                path.whole_span(),
            ));
        }
        found.extend(links(value, inner));
    }
    found
}
