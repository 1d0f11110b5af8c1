//! Kin and rivals, and each way in which a run ends.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use super::Machine;

const WRITE: &str = "ls > TMP/a";

#[test]
fn a_parent_and_its_subagent_are_kin_and_siblings_are_not() {
    let machine = Machine::new();
    let parent = machine.session("first");
    parent.does(WRITE);
    parent.does(WRITE);
    parent.subagent("one").does(WRITE);
    assert!(
        parent
            .subagent("two")
            .may_not(WRITE)
            .contains("subagent one of session first")
    );
    parent.does(WRITE);
    parent.subagent("two").does(WRITE);
}

#[test]
fn a_session_that_ends_takes_its_subagents_along() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.does("ls > TMP/b");
    first.subagent("one").does(WRITE);
    first.announce("SessionEnd");
    assert_eq!(machine.status()["runs"], json!([]));
    first.announce("SessionStart");
    other.may("ls > TMP/a; ls > TMP/b");
}

#[test]
fn a_subagent_leaves_its_names_to_its_parent_but_not_to_siblings_that_were_live() {
    let machine = Machine::new();
    let [parent, other] = machine.rivals();
    parent.subagent("beside").announce("SubagentStart");
    parent.subagent("one").does(WRITE);
    parent.subagent("one").announce("SubagentStop");
    other.may_not(WRITE);
    parent.subagent("beside").may_not(WRITE);
    let runs = machine.status()["runs"].as_array().unwrap().clone();
    let heir = runs.iter().find(|run| run["names"] != json!([])).unwrap();
    assert_eq!(
        [&heir["session"], &heir["agent"]],
        [&json!("first"), &Value::Null]
    );
    parent.subagent("later").may(WRITE);
}

#[test]
fn a_run_ends_when_it_has_been_idle() {
    for (config, seconds) in [("", 1800), ("guard.idle = '2m'", 120)] {
        let machine = Machine::with_config(config);
        let [first, other] = machine.rivals();
        first.does(WRITE);
        machine.let_seconds_pass(seconds - 60);
        // The parent is waiting for it.
        first.subagent("one").may("true");
        machine.let_seconds_pass(seconds - 60);
        other.may_not(WRITE);
        machine.let_seconds_pass(60);
        other.may(WRITE);
    }
}

#[test]
fn a_run_ends_with_its_host_s_process() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.shell(WRITE);
    let event = first.event("PreToolUse", "Bash", json!({ "command": WRITE }));
    machine.project.write("event", event.to_string());
    let host = r#"$| = 1; system("promptlint hook < event; echo asked"); sleep 600"#;
    let mut host = machine
        .project
        .program("perl")
        .args(["-e", host])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(host.stdout.take().unwrap()).lines().next();
    let while_it_lived = other.ask(WRITE);
    host.kill().unwrap();
    host.wait().unwrap();
    assert!(while_it_lived.is_a_denial());
    other.may(WRITE);
}

#[test]
fn a_session_that_the_user_has_cleared_stops_nobody() {
    let machine = Machine::new();
    let (old, new) = (machine.session("old"), machine.session("new"));
    old.does(WRITE);
    let mut event = new.event("SessionStart", "", Value::Null);
    event["source"] = "clear".into();
    new.send(&event);
    new.may(WRITE);
}

#[test]
fn a_late_report_does_not_revive_a_session() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.does(WRITE);
    first.announce("SessionEnd");
    first.send(&first.event("PostToolUseFailure", "Bash", json!({ "command": WRITE })));
    other.may(WRITE);
}
