//! Working a long report down: counts, one rule at a time, and ignore comments.

use crate::support::{RACE, Sandbox};

const MIXED: &str = "Run `du > /tmp/sizes.txt`.\n\nRun `pkill node`.\n\nRun `vite --port 4000`.\n";

fn mixed() -> Sandbox {
    Sandbox::with(&[("AGENTS.md", MIXED), ("tools/AGENTS.md", RACE)])
}

#[test]
fn rules_can_be_selected_and_ignored() {
    let project = mixed();
    assert_eq!(
        project.found("--select kill-by-name,fixed-port"),
        ["AGENTS.md:3 kill-by-name", "AGENTS.md:5 fixed-port"]
    );
    assert_eq!(
        project.found("--ignore fixed-temp-path"),
        ["AGENTS.md:3 kill-by-name"]
    );
    assert_eq!(
        project.found("--select weak-key --ignore weak-key"),
        [""; 0]
    );
    project
        .run("check --ignore kill-name")
        .fails(2, "the nearest is `kill-by-name`");
}

#[test]
fn a_comment_for_a_rule_that_was_left_out_is_not_unused() {
    let text = format!("<!-- promptlint: ignore fixed-temp-path -- polled -->\n{RACE}");
    assert_eq!(
        Sandbox::with(&[("AGENTS.md", &text)]).found("--ignore fixed-temp-path"),
        [""; 0]
    );
}

#[test]
fn exclude_adds_to_that_of_the_config() {
    let project = mixed();
    assert_eq!(
        project.found("--exclude /AGENTS.md"),
        ["tools/AGENTS.md:1 fixed-temp-path"]
    );
    project.write("promptlint.toml", "exclude = [\"tools\"]");
    assert_eq!(
        project.found("--exclude /AGENTS.md --exclude other"),
        [""; 0]
    );
}

#[test]
fn statistics_give_a_line_for_each_rule() {
    let run = mixed().run("check --statistics").fails(1, "");
    assert_eq!(
        run.stdout,
        "2  fixed-temp-path  2 fixable (0 safe)\n1  kill-by-name     none fixable\n"
    );
    assert_eq!(
        mixed().run("check --statistics --format json").json()[0],
        serde_json::json!({"rule": "fixed-temp-path", "count": 2, "safe_fixes": 0, "unsafe_fixes": 2})
    );
}

#[test]
fn exit_zero_forgives_findings_and_no_error() {
    let project = mixed();
    assert!(
        project
            .run("check --exit-zero")
            .ok()
            .contains("kill-by-name")
    );
    project
        .run("check --exit-zero missing.md")
        .fails(2, "missing.md");
}

#[test]
fn quiet_leaves_the_findings_alone() {
    let run = mixed()
        .run("check -q --format concise --select kill-by-name")
        .fails(1, "");
    assert_eq!(run.stdout.lines().count(), 1);
    let run = Sandbox::with(&[("AGENTS.md", "Be brief.\n")]).run("check --quiet");
    assert_eq!((run.code, run.stdout + &run.stderr), (0, String::new()));
}

#[test]
fn a_long_report_tells_each_race_once_and_ends_with_the_next_step() {
    let text: String = (0..40)
        .map(|number| format!("Run `du > /tmp/{number}.txt`.\nRead `/tmp/{number}.txt`.\n\n"))
        .collect();
    let report = Sandbox::with(&[("AGENTS.md", &text)]).run("check").stdout;
    assert!(report.lines().count() <= 12 * 40, "{report}");
    assert_eq!(report.matches("How it goes wrong").count(), 1);
    assert!(report.contains("AGENTS.md:118:11") && report.contains("Also read on line 119"));
    let end: Vec<_> = report.lines().rev().take(5).collect();
    assert!(end[4].starts_with("40  fixed-temp-path"), "{end:?}");
    assert!(end[1].contains("promptlint check --diff --unsafe-fixes"));
}

#[test]
fn advice_names_promptlint_only_where_readers_have_it() {
    let advice = |path: &str, config: &str| {
        let project = Sandbox::with(&[(path, RACE), ("promptlint.toml", config)]);
        project.findings("")[0]["help"]
            .as_str()
            .unwrap()
            .contains("promptlint")
    };
    assert!(advice(".claude/skills/a/SKILL.md", ""));
    assert!(!advice(
        ".claude/skills/a/SKILL.md",
        "fix.style = \"mktemp\""
    ));
    assert!(!advice("skills/a/SKILL.md", ""));
    assert!(advice("skills/a/SKILL.md", "fix.style = \"promptlint\""));
}

/// Checks that the findings go and that only comments come.
#[track_caller]
fn ignored(path: &str, text: &str) -> String {
    let project = Sandbox::with(&[(path, text), ("skills/a/SKILL.md", "Be brief.\n")]);
    assert_ne!(project.found("").len(), 0);
    project
        .run("check --add-ignore 'one run at a time'")
        .fails(0, "ignored");
    assert_eq!(project.found(""), [""; 0]);
    project
        .read(path)
        .replace("promptlint: ignore ", "")
        .replace(" -- one run at a time", "")
}

#[test]
fn an_added_comment_stands_where_it_covers_least_and_breaks_nothing() {
    for (before, after) in [
        (
            RACE,
            "<!-- fixed-temp-path -->\nRun `du > /tmp/sizes.txt`.\n",
        ),
        (
            "- Look.\r\n- Run `pkill node`.\r\n",
            "- Look.\r\n- Run `pkill node`. <!-- kill-by-name -->\r\n",
        ),
        (
            "1. Run:\n\n   ```sh\n   pkill \\\n     node\n   ```\n",
            "1. Run:\n\n   <!-- kill-by-name -->\n   ```sh\n   pkill \\\n     node\n   ```\n",
        ),
        (
            "| step | run |\n|---|---|\n| stop | `pkill node` |\n",
            "| step | run |\n|---|---|\n| stop | `pkill node` <!-- kill-by-name --> |\n",
        ),
    ] {
        assert_eq!(ignored("AGENTS.md", before), after);
    }
}

#[test]
fn a_script_gets_a_comment_in_its_own_language() {
    assert_eq!(
        ignored(
            "skills/a/run.sh",
            "if true; then\n  du \\\n    > /tmp/sizes.txt\nfi\n"
        ),
        "if true; then\n  # fixed-temp-path\n  du \\\n    > /tmp/sizes.txt\nfi\n"
    );
    assert_eq!(
        ignored(
            "skills/a/run.js",
            "fs.writeFileSync('/tmp/a.json', data);\n"
        ),
        "// fixed-temp-path\nfs.writeFileSync('/tmp/a.json', data);\n"
    );
}

#[test]
fn no_comment_goes_into_data() {
    let settings = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "du > /tmp/sizes.txt"}]}]}}"#;
    let project = Sandbox::with(&[(".claude/settings.json", settings)]);
    project
        .run("check --add-ignore why")
        .fails(1, "no comment can stand at 1 finding");
    assert_eq!(project.read(".claude/settings.json"), settings);
    project
        .run("check --add-ignore 'a --> b'")
        .fails(2, "it has to fit in a comment");
}
