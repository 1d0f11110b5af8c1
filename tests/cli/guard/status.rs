//! `status`, `status --free` and `prune`.

use std::fs;

use serde_json::json;

use super::Machine;
use crate::support::repository_file;

#[test]
fn it_shows_the_runs_what_they_hold_and_where_they_met() {
    let machine = Machine::new();
    assert_eq!(
        machine.project.run("status").ok(),
        "0 live runs\n0 collisions stopped, 0 noted"
    );
    let [first, other] = machine.rivals();
    first.does("ls > TMP/a; promptlint claim acquire notes.md; echo >> notes.md; git stash -q");
    other.may_not("rm TMP/a");
    other.ask("cat TMP/a");

    let (text, status) = (machine.project.run("status").ok(), machine.status());
    for part in [
        "2 live runs",
        "claim artifact:notes.md",
        "    stash ",
        "1 collision stopped, 1 noted",
        "stopped delete /",
    ] {
        assert!(text.contains(part), "{text}");
    }
    let (holder, collision) = (&status["runs"][1], &status["collisions"][0]);
    assert_eq!(holder["names"][0]["path"], machine.spell("TMP/a"));
    assert_eq!(holder["claims"], json!(["artifact:notes.md"]));
    assert_eq!(
        holder["stashes"][0]["commit"],
        first.shell("git rev-parse stash")
    );
    assert_eq!(
        [
            &collision["outcome"],
            &collision["kind"],
            &collision["run"]["session"],
            &collision["rival"]["session"]
        ],
        ["stopped", "delete", "other", "first"]
    );
}

#[test]
fn a_person_can_free_a_name() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.does("ls > TMP/a; ls > TMP/ab");
    assert_eq!(
        machine.project.run("status --free ../tmp/a").ok(),
        machine.spell("TMP/a")
    );
    machine
        .project
        .run("status --free ../tmp/a")
        .fails(2, "nothing to free");
    other.may("ls > TMP/a");
    other.may_not("ls > TMP/ab");
}

#[test]
fn prune_trims_the_ledger_and_spares_live_runs() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.does("ls > TMP/a");
    other.may_not("rm TMP/a");
    other.announce("SessionEnd");
    let rows = || {
        ["runs", "names", "collisions"].map(|table| {
            let count = format!("SELECT count(*) FROM {table}");
            machine
                .ledger()
                .query_row(&count, [], |row| row.get::<_, i64>(0))
                .unwrap()
        })
    };
    machine.project.run("prune").ok();
    assert_eq!(rows(), [2, 1, 1]);
    machine.project.run("prune --older-than 0s").ok();
    assert_eq!(rows(), [1, 1, 0]);
}

#[test]
fn a_ledger_of_format_1_opens() {
    let machine = Machine::new();
    machine.project.run("status").ok();
    let fixture = fs::read(repository_file("fixtures/formats/guard-1.sqlite3")).unwrap();
    machine.project.write("../base/guard.sqlite3", fixture);
    assert_eq!(machine.status()["collisions"][0]["name"], "/tmp/pr-body.md");
}
