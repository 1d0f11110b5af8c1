//! The formats for CI services, and that a checked file's text cannot act in any format.

use serde_json::json;

use crate::support::{RACE, Sandbox};

#[test]
fn github_gets_one_annotation_for_each_finding_and_problem() {
    let project = Sandbox::repository(&[("a,b/AGENTS.md", "Run `du > /tmp/50%`.\n")]);
    insta::assert_snapshot!(
        project
            .run_in("a,b", "check --format github . gone.md")
            .fails(2, "gone.md")
            .stdout
    );
}

#[test]
fn sarif_has_what_code_scanning_needs() {
    let project = Sandbox::repository(&[
        ("é x/AGENTS.md", RACE),
        ("CLAUDE.md", "Read `/tmp/sizes.txt`.\n"),
    ]);
    let sarif = project
        .run_in("é x", "check --format sarif")
        .fails(1, "")
        .json();
    let (run, result) = (&sarif["runs"][0], &sarif["runs"][0]["results"][0]);
    assert_eq!(
        (&sarif["version"], &run["columnKind"]),
        (&json!("2.1.0"), &json!("unicodeCodePoints"))
    );
    assert!(
        sarif["$schema"]
            .as_str()
            .unwrap()
            .starts_with("https://docs.oasis-open.org/")
    );
    for rule in run["tool"]["driver"]["rules"].as_array().unwrap() {
        assert!(
            ["shortDescription", "fullDescription", "help"]
                .iter()
                .all(|key| !rule[key]["text"].as_str().unwrap().is_empty())
        );
    }
    let region = json!({"startLine": 1, "startColumn": 11, "endLine": 1, "endColumn": 25});
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "%C3%A9%20x/AGENTS.md"}, "region": region})
    );
    assert_eq!(
        result["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "CLAUDE.md"
    );
    assert_eq!(
        result["partialFingerprints"],
        serde_json::json!({ "promptlint/v1": project.findings("'é x'")[0]["fingerprint"] })
    );
}

#[test]
fn gitlab_gets_a_code_quality_report() {
    insta::assert_snapshot!(
        Sandbox::example()
            .run("check --format gitlab")
            .fails(1, "")
            .stdout
    );
}

#[test]
fn machine_formats_print_an_empty_report() {
    let project = Sandbox::with(&[]);
    assert_eq!(project.run("check --format gitlab").json(), json!([]));
    assert_eq!(
        project.run("check --format sarif").json()["runs"][0]["results"],
        json!([])
    );
}

#[test]
fn text_from_a_file_stays_text() {
    let hostile =
        "```sh\n::error::x; du > '/tmp/a##[error]\x1b[2J`[l](http://e)\n::warning::y'\n```\n";
    let project = Sandbox::with(&[("::notice::z\n::debug::/AGENTS.md", hostile)]);
    let checks = ["full", "concise", "json", "github", "sarif", "gitlab"]
        .map(|format| format!("check --format {format}"));
    let others = [
        "check --files",
        "check ::error::gone",
        "state",
        "state --format mermaid",
        "state --format json",
    ]
    .map(String::from);
    for arguments in checks.into_iter().chain(others) {
        let run = project.run(&arguments);
        let output = run.stdout + &run.stderr;
        assert!(
            output.contains("notice") || output.contains("gone"),
            "{arguments}: {output}"
        );
        assert!(
            !output.contains('\x1b') && !output.contains("##["),
            "{arguments}: {output}"
        );
        let commands = output
            .lines()
            .filter(|line| line.trim_start().starts_with("::"));
        assert_eq!(
            commands.count(),
            usize::from(arguments.ends_with("github")),
            "{arguments}: {output}"
        );
    }
    let message =
        project.run("check --format sarif").json()["runs"][0]["results"][0]["message"]["text"]
            .clone();
    assert!(
        message.as_str().unwrap().contains(r"'\[l\](http"),
        "{message}"
    );
}

#[test]
fn no_output_carries_a_control_or_direction_character() {
    let acting = "\u{7f}\u{85}\u{9b}\u{61c}\u{200f}\u{2028}\u{202e}\u{2067}";
    let path = format!("/tmp/a{acting}.txt");
    let project = Sandbox::repository(&[("AGENTS.md", &format!("```sh\ndu > '{path}'\n```\n"))]);
    project
        .run(&format!("claim acquire a --holder '{acting}'"))
        .ok();
    let checks = ["full", "concise", "json", "github", "sarif", "gitlab"]
        .map(|name| format!("check --format {name}"));
    let others = [
        "state",
        "state --format mermaid",
        "state --format json",
        "claim list --format json",
    ];
    for arguments in checks.iter().map(String::as_str).chain(others) {
        let output = project.run(arguments).stdout;
        assert!(
            !output.is_empty() && !output.contains(|c| acting.contains(c)),
            "{arguments}: {output:?}"
        );
    }
    assert_eq!(
        project.run("claim list --format json").json()["claims"][0]["holder"],
        acting
    );
}
