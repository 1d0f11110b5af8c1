//! Whatever is wrong, the call goes through, and `status` says why.

use std::fs;

use serde_json::json;

use super::Machine;

const WRITE: &str = "ls > TMP/a";

#[track_caller]
fn passes_because(cause: &str, spoil: impl FnOnce(&Machine) -> Option<rusqlite::Connection>) {
    let machine = Machine::new();
    let [first, _] = machine.rivals();
    first.does(WRITE);
    let _lock = spoil(&machine);
    let event = machine
        .session("other")
        .event("PreToolUse", "Bash", json!({ "command": WRITE }));
    assert_eq!(machine.project.pipe("hook", &event.to_string()).ok(), "");
    machine.project.run("status").fails(2, cause);
    assert!(
        machine.status()["problems"][0]
            .as_str()
            .unwrap()
            .contains(cause)
    );
}

#[test]
fn a_locked_ledger() {
    passes_because("locked", |machine| {
        let lock = machine.ledger();
        lock.execute_batch("BEGIN EXCLUSIVE").unwrap();
        Some(lock)
    });
}

#[test]
fn a_damaged_or_newer_ledger() {
    passes_because("not a database", |machine| {
        machine
            .project
            .write("../base/guard.sqlite3", "Somebody's notes, and no ledger.");
        None
    });
    passes_because("format 2, from a newer promptlint", |machine| {
        machine
            .ledger()
            .execute_batch("PRAGMA user_version = 2")
            .unwrap();
        None
    });
}

#[test]
fn a_ledger_that_cannot_be_written() {
    passes_because("cannot use the guard's ledger", |machine| {
        let path = machine.project.top.join("base/guard.sqlite3");
        fs::remove_file(&path)
            .and_then(|()| fs::create_dir(&path))
            .unwrap();
        None
    });
}

#[test]
fn a_bad_config() {
    passes_because("bad config", |machine| {
        machine
            .project
            .write("promptlint.toml", "guard.mode = 'strict'");
        None
    });
}

#[test]
fn odd_input() {
    let machine = Machine::new();
    let agent = machine.session("first");
    let call = |input| agent.event("PreToolUse", "Bash", input).to_string();
    for input in [
        String::new(),
        "[]".to_owned(),
        r#"{"session_id": 7, "hook_event_name": "PreToolUse"}"#.to_owned(),
        r#"{"session_id": "s", "hook_event_name": "PreToolUse", "cwd": "/no/such/place"}"#
            .to_owned(),
        call(json!("text")),
        call(json!({ "command": ["a", 1] })),
        call(json!({ "command": "ls > TMP/\u{0}; cat <<EOF\n'\"$(" })),
        call(json!({ "command": "$(".repeat(5000) + &")".repeat(5000) })),
    ] {
        assert_eq!(machine.project.pipe("hook", &input).ok(), "");
    }
    assert!(
        machine
            .project
            .run("status")
            .ok()
            .contains("The hook last failed")
    );
}
