//! Runs every case in `fixtures/cases`, whose README gives the format.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;

use crate::support::{Sandbox, repository_file};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    #[serde(rename = "text")]
    marked: String,
    pub path: Option<String>,
    #[serde(default)]
    pub args: String,
}

pub fn all() -> BTreeMap<String, Case> {
    let files = fs::read_dir(repository_file("fixtures/cases"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let tables = files.filter(|path| {
        path.extension()
            .is_some_and(|extension| extension == "toml")
    });
    tables
        .flat_map(|path| {
            toml::from_str::<BTreeMap<_, _>>(&fs::read_to_string(path).unwrap()).unwrap()
        })
        .collect()
}

impl Case {
    pub fn path(&self) -> &str {
        self.path.as_deref().unwrap_or("AGENTS.md")
    }

    /// The text without its marks, and each mark as `line:column-line:column rule`.
    pub fn unmark(&self) -> (String, Vec<String>) {
        let end_of = |text: &str| {
            format!(
                "{}:{}",
                text.split('\n').count(),
                text.rsplit('\n').next().unwrap().chars().count() + 1
            )
        };
        let mut pieces = self.marked.split('«');
        let (mut text, mut marks) = (pieces.next().unwrap().to_owned(), Vec::new());
        for piece in pieces {
            let (mark, rest) = piece.split_once('»').unwrap();
            let (rule, marked) = mark.split_once('|').unwrap();
            let start = end_of(&text);
            text += marked;
            marks.push(format!("{start}-{} {rule}", end_of(&text)));
            text += rest;
        }
        (text, marks)
    }

    /// The findings in `content`, in the form of the marks.
    pub fn check_in(&self, project: &Sandbox, content: impl AsRef<[u8]>) -> Vec<String> {
        project.write(self.path(), content);
        project.write("s/SKILL.md", "");
        let mark = |finding: &serde_json::Value| {
            let (at, rule) = (&finding["location"], finding["rule"].as_str().unwrap());
            format!(
                "{}:{}-{}:{} {rule}",
                at["line"], at["column"], at["end_line"], at["end_column"]
            )
        };
        let marks = project.findings(&self.args).iter().map(mark).collect();
        fs::remove_file(project.root.join(self.path())).unwrap();
        marks
    }
}

#[test]
fn findings_are_exactly_where_the_cases_mark_them() {
    let mut failures = Vec::new();
    for (name, case) in all() {
        let (text, expected) = case.unmark();
        let found = case.check_in(&Sandbox::with(&[]), text);
        if found != expected {
            failures.push(format!("{name}: expected {expected:?}, found {found:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
