//! What a baseline accepts, and what it does not.

use std::fs;

use crate::support::{RACE, Sandbox, repository_file};

const SKILL: &str = ".claude/skills/sizes/SKILL.md";

fn with_baseline(text: &str) -> Sandbox {
    let project = Sandbox::repository(&[(SKILL, text)]);
    project
        .run("check --write-baseline known.json")
        .fails(0, "put `baseline = \"known.json\"`");
    project.write("promptlint.toml", "baseline = \"known.json\"");
    project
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
fn a_new_write_to_an_accepted_path_is_reported_where_it_stands() {
    let project = with_baseline(RACE);
    project.write(SKILL, format!("{RACE}\nRead `/tmp/sizes.txt`.\n"));
    assert_eq!(project.found(""), [""; 0]);
    project.write(SKILL, format!("{RACE}\nRun `df > /tmp/sizes.txt`.\n"));
    assert_eq!(project.found(""), [format!("{SKILL}:3 fixed-temp-path")]);
    project.write(SKILL, format!("Run `df > /tmp/sizes.txt`.\n\n{RACE}"));
    assert_eq!(project.found(""), [format!("{SKILL}:1 fixed-temp-path")]);
}

#[test]
fn an_entry_that_lists_no_writes_accepts_any_number() {
    let project = with_baseline(RACE);
    let mut baseline: serde_json::Value =
        serde_json::from_str(&project.read("known.json")).unwrap();
    let entry = baseline["findings"][0].as_object_mut().unwrap();
    entry.retain(|key, _| key != "line" && key != "writes");
    project.write("known.json", baseline.to_string());
    project.write(SKILL, format!("{RACE}\nRun `df > /tmp/sizes.txt`.\n"));
    assert_eq!(project.found(""), [""; 0]);
}

#[test]
fn a_renamed_folder_stays_accepted_and_a_copy_is_new() {
    let project = with_baseline(RACE);
    project.git("mv .claude/skills/sizes .claude/skills/usage");
    assert_eq!(project.found(""), [""; 0]);
    project.write(".claude/skills/weights/SKILL.md", RACE);
    assert_eq!(
        project.found(""),
        [".claude/skills/weights/SKILL.md:1 fixed-temp-path"]
    );

    let project = with_baseline(RACE);
    project.write("AGENTS.md", RACE);
    assert_eq!(project.found("AGENTS.md"), ["AGENTS.md:1 fixed-temp-path"]);
}

#[test]
fn another_file_does_not_inherit_the_entry_of_a_deleted_one() {
    let project = with_baseline(RACE);
    project.git("rm -qr .claude");
    project.write("AGENTS.md", "Run `df > /tmp/sizes.txt`.\n");
    assert_eq!(project.found(""), ["AGENTS.md:1 fixed-temp-path"]);
}

#[test]
fn writing_one_rule_keeps_the_entries_of_the_others() {
    let project = with_baseline(&format!("{RACE}\nRun `pkill node`.\n"));
    project
        .run("check --select kill-by-name --write-baseline known.json")
        .ok();
    assert_eq!(project.found(""), [""; 0]);
    assert_eq!(project.found("--no-baseline").len(), 2);
}
