//! The files in `rules/`: their examples, their remedies and the reference made from them.

use std::fs;

use crate::support::{Sandbox, repository_file};

fn rule_files() -> Vec<toml::Table> {
    let files = fs::read_dir(repository_file("rules"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    files
        .filter(|path| path.is_file())
        .map(|path| fs::read_to_string(path).unwrap().parse().unwrap())
        .collect()
}

fn rules_reported(text: &str) -> Vec<String> {
    let findings = Sandbox::with(&[("AGENTS.md", text)]).findings("--strict");
    findings
        .iter()
        .map(|finding| finding["rule"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn bad_examples_are_reported_and_good_ones_are_not() {
    for rule in rule_files() {
        let id = rule["id"].as_str().unwrap().to_owned();
        let examples = |kind: &str| {
            rule[kind]
                .as_array()
                .unwrap()
                .iter()
                .map(|text| text.as_str().unwrap())
        };
        assert!(
            examples("bad").count() > 0 && examples("good").count() > 0,
            "{id} lacks an example"
        );
        for text in examples("bad") {
            assert!(rules_reported(text).contains(&id), "{id} misses:\n{text}");
        }
        for text in examples("good") {
            assert_eq!(rules_reported(text), [""; 0], "in:\n{text}");
        }
    }
}

#[test]
fn every_rule_is_listed_and_explained() {
    let project = Sandbox::with(&[]);
    let list = project.run("rules").ok();
    for rule in rule_files() {
        let id = rule["id"].as_str().unwrap();
        assert!(list.contains(id));
        assert!(
            project
                .run(&format!("explain {id}"))
                .ok()
                .contains(rule["why"].as_str().unwrap())
        );
    }
    project
        .run("explain no-such")
        .fails(2, "there is no rule `no-such`");
}

#[test]
fn the_reference_is_current() {
    let generated = Sandbox::with(&[]).run("rules --markdown").stdout;
    let committed = fs::read_to_string(repository_file("docs/rules.md")).unwrap();
    assert!(
        generated == committed,
        "run `cargo run -- rules --markdown > docs/rules.md`"
    );
}

/// Every remedy of every rule, with a file name filled in.
fn remedies() -> Vec<String> {
    let of_rule = |rule: toml::Table| {
        let variants = rule
            .get("variant")
            .into_iter()
            .flat_map(|variants| variants.as_table().unwrap().values());
        let texts = variants
            .filter_map(|variant| variant.get("remedy"))
            .chain([&rule["remedy"]]);
        texts
            .map(|text| text.as_str().unwrap().replace("{name}", "notes.md"))
            .collect::<Vec<_>>()
    };
    rule_files().into_iter().flat_map(of_rule).collect()
}

#[test]
fn the_commands_in_remedies_run() {
    let project = Sandbox::repository(&[]);
    let remedies = remedies().join("\n");
    let commands: std::collections::BTreeSet<_> = remedies
        .lines()
        .filter_map(|line| line.strip_prefix("    promptlint "))
        .collect();
    assert!(commands.contains("scratch") && commands.contains("snapshot --file"));
    for command in commands {
        project.run(&command.replace("your-command", "true")).ok();
    }
}

#[test]
fn remedies_pass_the_check() {
    for remedy in remedies() {
        // As it is, and with its commands set off as code blocks.
        for text in [remedy.replace(":\n", ":\n\n"), remedy] {
            assert_eq!(rules_reported(&text), [""; 0], "in:\n{text}");
        }
    }
}
