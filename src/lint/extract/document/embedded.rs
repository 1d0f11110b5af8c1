//! Takes prompts and hooks out of the formats that wrap them.

use super::{Kind, settings};
use crate::lint::extract::{Language, Link};
use crate::lint::syntax::data::{Quotes, Value, json, toml, yaml};
use crate::lint::syntax::markdown;
use crate::text::Excerpt;

const TOML_PROMPTS: [&str; 2] = ["prompt", "developer_instructions"];
const JSON_PROMPTS: [&str; 2] = ["prompt", "template"];

#[derive(Default)]
pub struct Parts {
    /// Markdown.
    pub prompts: Vec<(Excerpt, Quotes)>,
    /// What the host runs.
    pub commands: Vec<(Excerpt, Kind)>,
    pub links: Vec<Link>,
    pub mistake: Option<String>,
}

pub fn parts(file: &Excerpt, language: Language) -> Parts {
    match language {
        Language::Toml => of_settings(&toml::parse(file), &TOML_PROMPTS),
        Language::Json => Parts {
            mistake: json::mistake(file.text()),
            ..of_settings(&json::parse(file), &JSON_PROMPTS)
        },
        Language::Markdown => {
            let body =
                markdown::frontmatter(file.text()).map_or(0, |head| head.end)..file.text().len();
            let hooks = setting(file, "hooks").unwrap_or_default();
            let mut prompts = prompts(&hooks, &["prompt"]);
            prompts.push((file.slice(body), Quotes::Raw));
            Parts {
                prompts,
                commands: commands(&hooks),
                ..Parts::default()
            }
        }
        Language::Shell | Language::Windows | Language::Program(_) => Parts::default(),
    }
}

/// The value of a key in the frontmatter.
pub fn setting(file: &Excerpt, key: &str) -> Option<Value> {
    let head = markdown::frontmatter(file.text())?.yaml;
    // Most frontmatter lacks it, and need not be parsed.
    file.text()[head.clone()].find(key)?;
    yaml::parse(&file.slice(head)).take(key)
}

/// The prompts in a block of YAML that shows a call of an agent, one after the other.
pub fn task_prompts(block: &Excerpt) -> Option<Excerpt> {
    let calls_an_agent = ["subagent", "Task:", "Agent:", "agent:"]
        .iter()
        .any(|sign| block.text().contains(sign));
    if !calls_an_agent {
        return None;
    }
    let mut all = Excerpt::default();
    for (prompt, quotes) in prompts(&yaml::parse(block), &["prompt"]) {
        if quotes == Quotes::Indented {
            all.push(&prompt, 0..prompt.text().len());
        }
    }
    Some(all)
}

fn of_settings(settings: &Value, prompt_keys: &[&str]) -> Parts {
    Parts {
        prompts: prompts(settings, prompt_keys),
        commands: settings::commands(settings),
        links: settings::links(settings, ""),
        mistake: None,
    }
}

fn prompts(settings: &Value, keys: &[&str]) -> Vec<(Excerpt, Quotes)> {
    let texts = settings
        .texts()
        .into_iter()
        .filter(|(key, _)| key.is_some_and(|key| keys.contains(&key)));
    let mut prompts: Vec<_> = texts
        .map(|(_, text)| (text.content.clone(), text.quotes))
        .collect();
    prompts.sort_by_key(|(prompt, _)| prompt.whole_span());
    prompts
}

/// Each `command`, and each block of text that is not a prompt.
fn commands(hooks: &Value) -> Vec<(Excerpt, Kind)> {
    let is_shell =
        |key, quotes| key == Some("command") || key != Some("prompt") && quotes == Quotes::Indented;
    let texts = hooks
        .texts()
        .into_iter()
        .filter(|(key, text)| is_shell(*key, text.quotes));
    texts
        .map(|(_, text)| (text.content.clone(), Kind::HostCommand))
        .collect()
}
