//! `check`: its reports, exit codes, settings and errors.

use crate::support::{RACE, Run, Sandbox};

fn example(arguments: &str) -> Run {
    Sandbox::example().run(&format!("check {arguments}"))
}

#[test]
fn the_full_report_teaches() {
    insta::assert_snapshot!(example("").stdout);
}

#[test]
fn the_concise_report_has_a_line_for_each_finding() {
    insta::assert_snapshot!(example("--format concise").stdout);
}

#[test]
fn the_json_report_keeps_its_fields() {
    insta::assert_snapshot!(example("--format json").stdout);
}

#[test]
fn a_named_file_is_checked_against_the_rest() {
    let project = Sandbox::with(&[
        ("AGENTS.md", RACE),
        ("CLAUDE.md", "Read `/tmp/sizes.txt`.\n"),
    ]);
    let findings = project.findings("CLAUDE.md");
    assert_eq!(findings.len(), 1);
    assert_eq!(findings[0]["related"][0]["path"], "AGENTS.md");
}

#[test]
fn a_finding_points_to_ten_other_files_at_most() {
    let project = Sandbox::with(&[]);
    (0..15).for_each(|number| project.write(&format!("{number}/AGENTS.md"), RACE));
    assert!(
        project
            .findings("")
            .iter()
            .all(|finding| finding["related"].as_array().unwrap().len() == 10)
    );
}

#[test]
fn readmes_get_warnings_at_most_and_no_agent_rules() {
    let project = Sandbox::with(&[("README.md", "Run `du > /tmp/a` and `du > ~/sizes.txt`.\n")]);
    let findings = project.findings("");
    assert_eq!(
        (findings.len(), &findings[0]["level"]),
        (1, &"warning".into())
    );
    assert_eq!(project.run("check").code, 1);
    assert_eq!(project.run("check --fail-on error").code, 0);
}

#[test]
fn the_config_sets_levels() {
    let project = Sandbox::with(&[
        ("AGENTS.md", RACE),
        ("promptlint.toml", "[rules]\nfixed-temp-path = \"note\"\n"),
    ]);
    assert_eq!(project.findings("")[0]["level"], "note");
    assert_eq!(project.run("check").code, 0);
    project.write("other.toml", "rules.fixed-temp-path = \"off\"");
    assert_eq!(project.found("--config other.toml"), [""; 0]);
}

#[test]
fn a_bad_config_is_pointed_at() {
    for (config, message) in [
        ("\nexcldue = []", "line 2"),
        (
            "[rules]\n\nno-such = \"off\"",
            "line 3: there is no rule `no-such`",
        ),
        ("rules.weak-key = \"loud\"", "unknown variant `loud`"),
        ("exclude = [\"a[\"]", "bad `exclude` pattern"),
    ] {
        Sandbox::with(&[("promptlint.toml", config)])
            .run("check")
            .fails(2, message);
    }
    Sandbox::with(&[])
        .run("check --config none.toml")
        .fails(2, "cannot read none.toml");
}

#[test]
fn a_missing_file_does_not_stop_the_others() {
    let run = Sandbox::with(&[("AGENTS.md", RACE)]).run("check --format json gone.md AGENTS.md");
    let report = run.fails(2, "gone.md: cannot read it: No such file").json();
    assert_eq!(report["problems"][0]["path"], "gone.md");
    assert_eq!(report["findings"].as_array().unwrap().len(), 1);
}

#[test]
fn no_files_is_said_and_is_no_failure() {
    let run = Sandbox::with(&[])
        .run("check --format json")
        .fails(0, "no instruction file");
    assert_eq!(
        run.json(),
        serde_json::json!({"version": 1, "files": 0, "findings": [], "problems": []})
    );
}

#[test]
fn standard_input_stands_in_for_its_file() {
    let project = Sandbox::with(&[("README.md", "Clean.\n")]);
    let run = project.pipe("check --format concise --stdin-filename README.md -", RACE);
    assert!(
        run.stdout
            .starts_with("README.md:1:11: warning[fixed-temp-path]"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_closed_pipe_is_quiet() {
    let project = Sandbox::with(&[]);
    project.write(
        "AGENTS.md",
        (0..500)
            .map(|number| format!("- Run `du > /tmp/{number}`\n"))
            .collect::<String>(),
    );
    let mut child = project.start_in(".", "check");
    drop(child.stdout.take());
    let run = Run::after(child);
    assert_eq!((run.code, run.stderr.as_str()), (1, ""));
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let project = Sandbox::with(&[("AGENTS.md", RACE)]);
    let on_terminal = |no_color| {
        let mut script = project.program("script");
        script.args([
            "-qc",
            &format!("'{}' check", crate::support::BINARY),
            "/dev/null",
        ]);
        Run::of(script.env("NO_COLOR", no_color)).stdout
    };
    assert!(on_terminal("").contains('\x1b'));
    assert!(
        on_terminal("1").contains("error[fixed-temp-path]") && !on_terminal("1").contains('\x1b')
    );
}

#[test]
fn a_file_that_is_named_twice_is_checked_once() {
    assert_eq!(
        Sandbox::with(&[("AGENTS.md", RACE)]).found("AGENTS.md ./AGENTS.md ."),
        ["AGENTS.md:1 fixed-temp-path"]
    );
}
