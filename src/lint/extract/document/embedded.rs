//! Takes prompts and hooks out of the formats that wrap them.

use super::Language;
use crate::lint::syntax::data::{Quotes, Value, json, toml, yaml};
use crate::lint::syntax::markdown;
use crate::text::Excerpt;

const TOML_PROMPTS: [&str; 2] = ["prompt", "developer_instructions"];
const JSON_PROMPTS: [&str; 2] = ["prompt", "template"];

#[derive(Default)]
pub struct Parts {
    /// Markdown.
    pub prompts: Vec<(Excerpt, Quotes)>,
    /// Shell that the host runs.
    pub hooks: Vec<Excerpt>,
}

pub fn parts(file: &Excerpt, language: Language) -> Parts {
    match language {
        Language::Toml => prompts(&toml::parse(file), &TOML_PROMPTS),
        Language::Json => prompts(&json::parse(file), &JSON_PROMPTS),
        Language::Markdown => {
            let body =
                markdown::frontmatter(file.text()).map_or(0, |head| head.end)..file.text().len();
            let hooks = setting(file, "hooks").map_or(Vec::new(), |hooks| commands(&hooks));
            Parts {
                prompts: vec![(file.slice(body), Quotes::Raw)],
                hooks,
            }
        }
    }
}

/// The value of a key in the frontmatter.
pub fn setting(file: &Excerpt, key: &str) -> Option<Value> {
    let head = markdown::frontmatter(file.text())?.yaml;
    // Most frontmatter lacks it, and need not be parsed.
    file.text()[head.clone()].find(key)?;
    yaml::parse(&file.slice(head)).take(key)
}

fn prompts(settings: &Value, keys: &[&str]) -> Parts {
    let texts = settings
        .texts()
        .into_iter()
        .filter(|(key, _)| key.is_some_and(|key| keys.contains(&key)));
    let mut prompts: Vec<_> = texts
        .map(|(_, text)| (text.content.clone(), text.quotes))
        .collect();
    prompts.sort_by_key(|(prompt, _)| prompt.whole_span());
    Parts {
        prompts,
        hooks: Vec::new(),
    }
}

/// Each `command`, and each block of text that is not a prompt.
fn commands(hooks: &Value) -> Vec<Excerpt> {
    let is_shell =
        |key, quotes| key == Some("command") || key != Some("prompt") && quotes == Quotes::Indented;
    let texts = hooks
        .texts()
        .into_iter()
        .filter(|(key, text)| is_shell(*key, text.quotes));
    texts.map(|(_, text)| text.content.clone()).collect()
}
