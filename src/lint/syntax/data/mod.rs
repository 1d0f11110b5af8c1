//! JSON, YAML and TOML, as one kind of tree whose strings remember where they came from.
//!
//! Hosts put up with a good deal, so each parser gives what it can make of a file that has a mistake in it.

pub mod insertion;
pub mod json;
mod string;
pub mod toml;
pub mod yaml;

use crate::text::Excerpt;

/// Nothing that a host reads lies deeper.
const MAX_DEPTH: usize = 32;

#[derive(Default)]
pub enum Value {
    Text(Text),
    List(Vec<Value>),
    /// In the order of the file.
    Map(Vec<(String, Value)>),
    #[default]
    Other,
}

pub struct Text {
    pub content: Excerpt,
    pub quotes: Quotes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    /// None, or triple quotes.
    Raw,
    Escaped,
    /// Single quotes, or a plain YAML value: there is no way to write a line break.
    OneLine,
    /// The lines below a `|` or `>` in YAML.
    Indented,
}

impl Value {
    pub fn take(self, key: &str) -> Option<Self> {
        let Self::Map(entries) = self else {
            return None;
        };
        entries
            .into_iter()
            .find(|(name, _)| name == key)
            .map(|(_, value)| value)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries()
            .into_iter()
            .find(|(name, _)| *name == key)
            .map(|(_, value)| value)
    }

    /// The items of a list have an empty key.
    pub fn entries(&self) -> Vec<(&str, &Self)> {
        match self {
            Self::Map(entries) => entries
                .iter()
                .map(|(key, value)| (key.as_str(), value))
                .collect(),
            Self::List(items) => items.iter().map(|item| ("", item)).collect(),
            Self::Text(_) | Self::Other => Vec::new(),
        }
    }

    pub fn as_text(&self) -> Option<&Excerpt> {
        if let Self::Text(text) = self {
            Some(&text.content)
        } else {
            None
        }
    }

    /// Every string at any depth, with the key that it is the value of, if any.
    pub fn texts(&self) -> Vec<(Option<&str>, &Text)> {
        self.texts_under(None)
    }

    fn texts_under<'v>(&'v self, key: Option<&'v str>) -> Vec<(Option<&'v str>, &'v Text)> {
        match self {
            Self::Text(text) => vec![(key, text)],
            Self::List(items) => items.iter().flat_map(Self::texts).collect(),
            Self::Map(entries) => entries
                .iter()
                .flat_map(|(key, value)| value.texts_under(Some(key)))
                .collect(),
            Self::Other => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first string under `key`, and what the file has in the place of its `/tmp/a`.
    fn read(parse: fn(&Excerpt) -> Value, file: &str) -> (String, &str) {
        let value = parse(&Excerpt::of(file));
        let (_, text) = value
            .texts()
            .into_iter()
            .find(|(key, _)| *key == Some("key"))
            .expect(file);
        let at = text.content.text().find("/tmp/a").expect(file);
        (
            text.content.text().to_owned(),
            &file[text.content.span(at..at + "/tmp/a".len()).range()],
        )
    }

    #[test]
    fn json_with_escapes_comments_and_mistakes() {
        let escaped = r#"{"a": [{"key": "é\ud83d\ude00\r\n\/tmp\/a"}]}"#;
        assert_eq!(
            read(json::parse, escaped),
            ("é😀\n/tmp/a".into(), r"\/tmp\/a")
        );
        for file in [
            "{\n// \"key\": \"old\"\n\"key\": \"/tmp/a\",\n}",
            r#"{"text": "\"key\": \"old\"", "key": "/tmp/a"}"#,
            r#"{"a": {{name}}, "b": 1 "c": {"key": "/tmp/a"}"#,
        ] {
            assert_eq!(read(json::parse, file), ("/tmp/a".into(), "/tmp/a"));
        }
    }

    #[test]
    fn toml_in_all_its_strings() {
        for (file, expected) in [
            (
                "key = \"\"\"\nsay \\\n   \\U0001F600 \"/tmp/a\" \"\"\"",
                "say 😀 \"/tmp/a\" ",
            ),
            ("a = { \"key\" = 'C:\\n /tmp/a' }", "C:\\n /tmp/a"),
            (
                "text = '''\nkey = 'old'\n'''\nbroken =\n[b]\nkey = \"/tmp/a\"",
                "/tmp/a",
            ),
        ] {
            assert_eq!(read(toml::parse, file), (expected.into(), "/tmp/a"));
        }
    }

    #[test]
    fn yaml_in_all_its_styles() {
        for (file, expected) in [
            ("é: 表\nkey: du\n  > /tmp/a # note", "du > /tmp/a"),
            ("a: [{key: 'it''s /tmp/a'}]", "it's /tmp/a"),
            ("key: >-\n  du\n  > /tmp/a\n\n  ls\n", "du > /tmp/a\nls"),
            (
                "- key: |\n    if a; then\n      du > /tmp/a\n    fi\n",
                "if a; then\n  du > /tmp/a\nfi\n",
            ),
            ("key: \"\\x41\\\n  \\\"/tmp/a\\\"\"", "A\"/tmp/a\""),
            (
                "about: Use when: [é] it fits\nkey: echo \"é: b\" > /tmp/a",
                "echo \"é: b\" > /tmp/a",
            ),
        ] {
            assert_eq!(read(yaml::parse, file), (expected.into(), "/tmp/a"));
        }
    }
}
