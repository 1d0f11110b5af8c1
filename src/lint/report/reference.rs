//! The rules described: a table, one rule, or the whole of `docs/rules.md`.

use crate::catalog::Catalog;
use crate::catalog::rule::{Files, Rule};
use crate::lint::finding::wording::fill;

pub fn table(catalog: &Catalog) -> String {
    let width = catalog.rules().map(|rule| rule.id.len()).max().unwrap_or(0);
    let row = |rule: &Rule| {
        format!(
            "{:width$}  {:7}  {}\n",
            rule.id,
            rule.level.name(),
            rule.summary
        )
    };
    catalog.rules().map(row).collect()
}

pub fn all(catalog: &Catalog) -> String {
    let mut page =
        "# Rules\n\n<!-- Generated from rules/ by `promptlint rules --markdown`. -->\n\n\
        | rule | level | files | reports |\n|---|---|---|---|\n"
            .to_owned();
    for rule in catalog.rules() {
        let id = &rule.id;
        page += &format!(
            "| [`{id}`](#{id}) | {} | {} | {} |\n",
            rule.level.name(),
            files(rule),
            rule.summary
        );
    }
    catalog
        .rules()
        .fold(page, |page, rule| page + "\n" + &section(rule))
}

pub fn section(rule: &Rule) -> String {
    let example = |text: &str| {
        fill(
            text,
            &[
                ("{resource}", "the name"),
                ("{detail}", "key"),
                ("{name}", "file"),
            ],
        )
    };
    let fenced = |label: &str, language: &str, texts: &[String]| {
        let blocks = texts
            .iter()
            .map(|text| format!("````{language}\n{text}\n````"));
        (!texts.is_empty())
            .then(|| label.to_owned())
            .into_iter()
            .chain(blocks)
            .collect::<Vec<_>>()
            .join("\n\n")
    };
    let witness = rule
        .witness
        .iter()
        .zip(1..)
        .map(|(event, number)| format!("{number}. {}", example(event)));
    let remedy: Vec<_> = (!rule.remedy.is_empty())
        .then(|| example(&rule.remedy))
        .into_iter()
        .collect();
    let parts = [
        format!("## {}", rule.id),
        format!(
            "{}. Level: {}. Files: {}.",
            rule.summary,
            rule.level.name(),
            files(rule)
        ),
        rule.why.clone(),
        witness.collect::<Vec<_>>().join("\n"),
        fenced("Remedy:", "text", &remedy),
        fenced("Bad:", "markdown", &rule.bad),
        fenced("Good:", "markdown", &rule.good),
    ];
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("\n\n")
        + "\n"
}

fn files(rule: &Rule) -> &'static str {
    match rule.files {
        Files::Agent if rule.strict => "agent files, with `--strict`",
        Files::Agent => "agent files",
        Files::Both => "agent files and READMEs",
    }
}
