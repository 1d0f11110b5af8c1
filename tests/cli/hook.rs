//! `hook`: each host's after-edit event.

use serde_json::{Value, json};

use crate::support::{RACE, Sandbox};

fn after(project: &Sandbox, event: &str, input: &Value) -> String {
    project
        .pipe(
            "hook",
            &json!({ "hook_event_name": event, "cwd": project.root, "tool_input": input })
                .to_string(),
        )
        .ok()
}

fn context(response: &str) -> String {
    serde_json::from_str::<Value>(response).unwrap()["hookSpecificOutput"]["additionalContext"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn each_host_gets_the_findings_in_what_it_edited() {
    let project = Sandbox::repository(&[("AGENTS.md", RACE), ("CLAUDE.md", "Run `git stash`.\n")]);
    let patch = "*** Begin Patch\n*** Update File: old.md\n*** Move to: AGENTS.md\n*** Delete File: CLAUDE.md\n*** End Patch\n";
    for (event, input) in [
        (
            "PostToolUse",
            json!({ "file_path": project.root.join("AGENTS.md") }),
        ),
        ("AfterTool", json!({ "file_path": "AGENTS.md" })),
        ("PostToolUse", json!({ "command": patch })),
        (
            "PostToolUse",
            json!({ "command": "*** Begin Patch\n  *** Add File: AGENTS.md\n+x" }),
        ),
        ("PostToolUse", json!({ "path": "AGENTS.md" })),
    ] {
        let response = after(&project, event, &input);
        assert!(response.contains(&format!("\"hookEventName\": \"{event}\"")));
        let context = context(&response);
        assert!(
            context.contains("AGENTS.md:1:11: fixed-temp-path")
                && context.contains("promptlint scratch")
                && !context.contains("stash")
        );
    }
}

#[test]
fn an_edit_in_another_worktree_is_checked_there() {
    let project = Sandbox::repository(&[]);
    project.git("worktree add -q --detach .claude/worktrees/one");
    project.write(".claude/worktrees/one/AGENTS.md", RACE);
    assert!(
        after(
            &project,
            "PostToolUse",
            &json!({ "file_path": ".claude/worktrees/one/AGENTS.md" })
        )
        .contains("fixed-temp-path")
    );
}

#[test]
fn anything_else_is_silent_and_succeeds() {
    let project = Sandbox::repository(&[
        ("AGENTS.md", RACE),
        ("CLAUDE.md", "Clean.\n"),
        ("notes.md", RACE),
        ("a.py", RACE),
    ]);
    for path in ["CLAUDE.md", "notes.md", "a.py", "gone.md"] {
        assert_eq!(
            after(&project, "PostToolUse", &json!({ "file_path": path })),
            ""
        );
    }
    assert_eq!(
        project
            .pipe("hook", "not JSON")
            .fails(0, "not a hook's JSON")
            .stdout,
        ""
    );
    project.run("check --write-baseline known.json").ok();
    for config in ["baseline = \"known.json\"", "broken ="] {
        project.write("promptlint.toml", config);
        assert_eq!(
            after(
                &project,
                "PostToolUse",
                &json!({ "file_path": "AGENTS.md" })
            ),
            ""
        );
    }
}

#[test]
fn a_long_report_fits_what_hosts_keep() {
    let project = Sandbox::with(&[]);
    project.write(
        "AGENTS.md",
        (0..500)
            .map(|number| format!("- Run `du > /tmp/{number}`\n"))
            .collect::<String>(),
    );
    let context = context(&after(
        &project,
        "PostToolUse",
        &json!({ "file_path": "AGENTS.md" }),
    ));
    assert!(context.len() < 10_000 && context.ends_with(" more.\n"));
}
