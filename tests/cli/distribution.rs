//! What ships beside the program: the skill, the schema and completions.

use std::fs;

use crate::support::{Run, Sandbox, repository_file};

fn shipped(path: &str) -> String {
    fs::read_to_string(repository_file(path)).unwrap()
}

#[test]
fn the_skill_passes_a_strict_check() {
    let project = Sandbox::with(&[("a/SKILL.md", &shipped("skills/promptlint/SKILL.md"))]);
    assert_eq!(
        project.run("check --strict").ok(),
        "Checked 1 file: no findings."
    );
}

#[test]
fn the_schema_is_current() {
    let generated = Sandbox::with(&[]).run("schema").stdout;
    assert!(
        generated == shipped("promptlint.schema.json"),
        "run `cargo run -- schema > promptlint.schema.json`"
    );
}

#[test]
fn every_setting_is_accepted() {
    let project = Sandbox::with(&[("promptlint.toml", &shipped("fixtures/every-setting.toml"))]);
    assert!(project.run("rules").ok().contains("shared-database"));
}

#[test]
fn bash_completes_commands() {
    let project = Sandbox::with(&[]);
    project.write("complete", project.run("completions bash").ok());
    let script = ". ./complete; COMP_WORDS=(promptlint sna) COMP_CWORD=1; _promptlint promptlint sna promptlint; echo $COMPREPLY";
    assert_eq!(
        Run::of(project.program("bash").args(["-c", script])).ok(),
        "snapshot"
    );
}

#[test]
fn the_npm_package_and_its_binaries_have_this_version() {
    let package: serde_json::Value = serde_json::from_str(&shipped("npm/package.json")).unwrap();
    let binaries = package["optionalDependencies"]
        .as_object()
        .unwrap()
        .values();
    assert!(
        binaries
            .chain([&package["version"]])
            .all(|version| version == env!("CARGO_PKG_VERSION"))
    );
}
