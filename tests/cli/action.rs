//! The GitHub Action's script, with the runner's variables set and a release on disk.
//! `.ci/installs` covers the build that it falls back on.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{BINARY, RACE, Run, Sandbox, repository_file};

fn release(project: &Sandbox, version: &str, script: &str) {
    project.write(
        "../built/promptlint",
        format!("#!/bin/sh\n{script}\nexec '{BINARY}' \"$@\"\n"),
    );
    fs::set_permissions(
        project.top.join("built/promptlint"),
        fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    let folder = format!("../server/owner/promptlint/releases/download/v{version}");
    Run::of(
        project
            .program("bash")
            .arg(repository_file("action/pack"))
            .args(["../built/promptlint", &folder]),
    )
    .ok();
}

fn project() -> Sandbox {
    let project = Sandbox::repository(&[
        ("AGENTS.md", RACE),
        ("a b/SKILL.md", "Run `git stash`.\n"),
        ("c/SKILL.md", "Run `vite --port 4000`.\n"),
    ]);
    release(&project, env!("CARGO_PKG_VERSION"), "");
    project
}

fn act(project: &Sandbox, inputs: &[(&str, &str)]) -> Run {
    let mut script = project.program("bash");
    script
        .arg(repository_file("action/run"))
        .env("RUNNER_TEMP", &project.top)
        .env("ACTION_REPOSITORY", "owner/promptlint");
    script.env(
        "GITHUB_SERVER_URL",
        format!("file://{}/server", project.top.display()),
    );
    for (variable, file) in [
        ("GITHUB_OUTPUT", "../output"),
        ("GITHUB_STEP_SUMMARY", "../summary"),
    ] {
        project.write(file, "");
        script.env(variable, file);
    }
    // Only what action.yml passes on can be set.
    let definition = fs::read_to_string(repository_file("action.yml")).unwrap();
    for (input, value) in inputs {
        let line = definition
            .lines()
            .find(|line| line.ends_with(&format!(": ${{{{ inputs.{input} }}}}")))
            .unwrap();
        script.env(line.trim().split(':').next().unwrap(), value);
    }
    Run::of(&mut script)
}

/// The exit code and the `findings` output.
fn outcome(project: &Sandbox, inputs: &[(&str, &str)]) -> (i32, usize) {
    let run = act(project, inputs);
    (
        run.code,
        project
            .read("../output")
            .trim()
            .strip_prefix("findings=")
            .expect(&run.stderr)
            .parse()
            .unwrap(),
    )
}

#[test]
fn it_annotates_and_summarises() {
    let project = project();
    assert!(
        act(&project, &[])
            .fails(1, "")
            .stdout
            .starts_with("::error file=AGENTS.md,line=1")
    );
    insta::assert_snapshot!(project.read("../summary"));
}

#[test]
fn each_input_has_its_effect() {
    let project = project();
    project.write("other.toml", "rules.fixed-temp-path = \"off\"");
    project.run("check --write-baseline known.json").ok();
    for (inputs, expected) in [
        (&[][..], (1, 2)),
        (&[("paths", "a b\n\nc\n")], (1, 1)),
        (&[("paths", "AGENTS.md c")], (1, 1)),
        (&[("config", "other.toml")], (1, 1)),
        (&[("config", "other.toml"), ("fail-on", "error")], (0, 1)),
        (&[("baseline", "known.json")], (0, 0)),
        (&[("strict", "true")], (1, 3)),
        (&[("sarif-file", "out/report.sarif")], (1, 2)),
    ] {
        assert_eq!(outcome(&project, inputs), expected, "{inputs:?}");
    }
    assert_eq!(
        project.read("out/report.sarif"),
        project.run("check --format sarif").stdout
    );

    release(&project, "9.9.9", "echo the other release >&2");
    act(&project, &[("version", "v9.9.9")]).fails(1, "the other release");
}

#[test]
fn an_input_is_never_run_or_taken_for_an_option() {
    let project = project();
    for input in [
        "paths", "config", "baseline", "fail-on", "strict", "version",
    ] {
        for value in ["$(touch ran); touch ran", "--fix --unsafe-fixes"] {
            assert_eq!(act(&project, &[(input, value)]).code, 2, "{input}: {value}");
        }
    }
    assert_eq!(project.git("status --porcelain"), "");
}

#[test]
fn a_download_that_does_not_match_its_checksum_is_not_run() {
    let project = project();
    release(&project, "9.9.9", "touch ran");
    let files = fs::read_dir(
        project
            .top
            .join("server/owner/promptlint/releases/download/v9.9.9"),
    )
    .unwrap();
    let checksum = files.map(|file| file.unwrap().path()).max().unwrap();
    fs::write(&checksum, "0000  archive\n").unwrap();
    assert!(
        act(&project, &[("version", "9.9.9")])
            .fails(2, "")
            .stdout
            .contains("does not match its checksum")
    );
    fs::remove_file(checksum).unwrap();
    assert!(
        act(&project, &[("version", "9.9.9")])
            .fails(2, "")
            .stdout
            .contains("has no checksum")
    );
    assert!(!project.root.join("ran").exists());
}

#[test]
fn a_release_that_does_not_run_here_gives_way_to_a_build() {
    let mut project = project();
    release(&project, env!("CARGO_PKG_VERSION"), "exit 127");
    let build =
        format!("#!/bin/sh\nfor root do :; done\nln -s '{BINARY}' \"$root/bin/promptlint\"\n");
    project.write_program("../tools/cargo", &build);
    let path = format!(
        "{}/tools:{}",
        project.top.display(),
        std::env::var("PATH").unwrap()
    );
    project.environment.push(("PATH", path));
    let run = act(&project, &[]).fails(1, "");
    assert!(
        run.stdout.contains("does not run here") && run.stdout.contains("::error file=AGENTS.md")
    );
}
