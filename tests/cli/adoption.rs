//! Fitting promptlint to a project: baselines, allowed resources, and its own rules and tools.

use std::fs;

use crate::support::{RACE, Sandbox, repository_file};

fn configured(config: &str, text: &str) -> Sandbox {
    Sandbox::with(&[("promptlint.toml", config), ("AGENTS.md", text)])
}

#[test]
fn a_baseline_leaves_only_new_findings_whatever_moves() {
    let project = Sandbox::repository(&[("AGENTS.md", RACE), ("docs/notes.txt", "")]);
    project
        .run("check --write-baseline known.json")
        .fails(0, "recorded 1 finding");
    project.write(
        "AGENTS.md",
        "# New\n\nFirst, execute `du -h > /tmp/sizes.txt`.\n",
    );
    assert!(
        project
            .run("check --baseline known.json")
            .ok()
            .ends_with("The baseline holds 1 more.")
    );

    project.write("promptlint.toml", "baseline = \"known.json\"");
    project.run_in("docs", "check ..").ok();
    project.write("CLAUDE.md", RACE);
    assert_eq!(project.found(""), ["CLAUDE.md:1 fixed-temp-path"]);
}

#[test]
fn rewriting_a_baseline_drops_what_is_mended_and_keeps_what_was_not_checked() {
    let project = Sandbox::with(&[
        ("CLAUDE.md", RACE),
        ("AGENTS.md", RACE),
        ("GEMINI.md", RACE),
    ]);
    project.run("check --write-baseline known.json").ok();
    project.write("GEMINI.md", "Mended.\n");
    project
        .run("check --write-baseline known.json GEMINI.md")
        .ok();
    let baseline: serde_json::Value = serde_json::from_str(&project.read("known.json")).unwrap();
    let paths: Vec<_> = baseline["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| &entry["path"])
        .collect();
    assert_eq!(paths, ["AGENTS.md", "CLAUDE.md"]);
}

#[test]
fn a_baseline_of_format_1_opens_whole() {
    let project = Sandbox::example();
    project.write(
        "known.json",
        fs::read(repository_file("fixtures/formats/baseline-1.json")).unwrap(),
    );
    assert_ne!(project.found("").len(), 0);
    assert_eq!(project.found("--baseline known.json"), [""; 0]);
}

#[test]
fn an_unusable_baseline_is_refused_untouched() {
    let project = Sandbox::with(&[("AGENTS.md", RACE), ("new.json", "{\"version\": 2}")]);
    project
        .run("check --baseline none.json")
        .fails(2, "cannot read the baseline none.json");
    project
        .run("check --baseline new.json")
        .fails(2, "from a newer promptlint");
    project
        .run("check --write-baseline AGENTS.md")
        .fails(2, "not a usable baseline");
    assert_eq!(project.read("AGENTS.md"), RACE);
}

#[test]
fn allow_covers_the_resources_that_its_glob_matches() {
    let text = "Run `mkdir /tmp/bar` and `du > /tmp/bar/a`.\nRun `du > /tmp/barn`.\n";
    let project = configured(
        "[[allow]]\nresource = \"/tmp/bar/*\"\nreason = \"the status bar polls it\"",
        text,
    );
    assert_eq!(project.found(""), ["AGENTS.md:2 fixed-temp-path"]);
    configured("[[allow]]\nresource = \"/tmp/a\"", "")
        .run("check")
        .fails(2, "missing field `reason`");
}

const OWN_RULE: &str = r#"
[[rule]]
id = "shared-database"
message = "every run resets `{resource}`"

[[rule.match]]
command = ["dbtool reset"]
with = '--db (?<name>\S+)'
"#;

#[test]
fn a_project_can_add_a_rule() {
    let project = configured(
        OWN_RULE,
        "Run `sudo ./dbtool reset --db dev`, or `dbtool reset --db $MINE`.\n",
    );
    assert!(
        project.run("check --format concise").stdout.starts_with(
            "AGENTS.md:1:11: warning[shared-database] every run resets `dev`\nChecked"
        )
    );
    assert!(
        project
            .run("explain shared-database")
            .ok()
            .contains("## shared-database")
    );
    for (mistake, message) in [
        (OWN_RULE.replace("(?<name>", "(("), "bad regex"),
        (
            OWN_RULE.replace("shared-database", "weak-key"),
            "there is a rule `weak-key` already",
        ),
        (OWN_RULE.replace("with =", "variant ="), "it has no variant"),
    ] {
        configured(&mistake, "").run("check").fails(2, message);
    }
}

#[test]
fn a_project_can_say_what_its_tools_write() {
    let text = "Run `acme pack -z ~/bundle.tar`.\n";
    assert_eq!(configured("", text).found(""), [""; 0]);
    let taught = configured(
        "[[command]]\nname = [\"acme pack\"]\nflags = { \"-z\" = \"overwrite\" }",
        text,
    );
    assert_eq!(taught.found(""), ["AGENTS.md:1 unqualified-output"]);
    configured("[[command]]\nname = [\"acme\"]\nlast = \"write\"", "")
        .run("check")
        .fails(2, "expected a role");
}

#[test]
fn a_strict_rule_is_a_note_unless_the_config_gives_it_a_level() {
    let text = "Run `vite --port 4000`.\n";
    assert_eq!(
        configured("strict = true", text).findings("")[0]["level"],
        "note"
    );
    assert_eq!(
        configured("rules.fixed-port = \"error\"", text).findings("")[0]["level"],
        "error"
    );
}

#[test]
fn a_comment_for_a_rule_that_is_off_is_not_unused() {
    let project = configured(
        "rules.weak-key = \"off\"",
        "<!-- promptlint: ignore weak-key -- why -->\nText.\n",
    );
    assert_eq!(project.found(""), [""; 0]);
}
