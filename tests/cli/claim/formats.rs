//! SQLite stores that releases have written. Each fixture has a held claim, a finished one and a reopened one.

use std::time::Duration;
use std::{fs, thread};

use rusqlite::Connection;

use super::sqlite::STORE;
use super::{project, state};
use crate::support::{Run, Sandbox, repository_file};

fn with_store(format: u8) -> Sandbox {
    let project = project("");
    let fixture = repository_file(&format!("fixtures/formats/claims-{format}.sqlite3"));
    project.write(STORE, fs::read(fixture).unwrap());
    project
}

fn is_whole(project: &Sandbox, format: u8) {
    assert_eq!(state(project, "held.md"), "held");
    assert_eq!(state(project, "knowledge/research/done.md"), "finished");
    let reopened = project.run("claim status --key release").ok();
    assert!(reopened.ends_with("by fixture: shipped too soon"));
    project
        .run("claim acquire --tree .")
        .fails(3, "held.md is held");
    let token = repository_file(&format!("fixtures/formats/claims-{format}.token"));
    let token = fs::read_to_string(token).unwrap();
    project.run(&format!("claim release {token}")).ok();
}

#[test]
fn format_1_opens_whole_and_takes_a_number_that_its_release_refuses() {
    let project = with_store(1);
    is_whole(&project, 1);
    let store = Connection::open(project.root.join(STORE)).unwrap();
    let format = store.query_row("PRAGMA user_version", [], |row| row.get::<_, i64>(0));
    assert_eq!(format.unwrap(), 2);
}

#[test]
fn format_2_opens_whole() {
    let project = with_store(2);
    project
        .run("claim acquire src/a.rs")
        .fails(3, "for \"the parser\"");
    assert!(
        project
            .run("claim status broken.md")
            .ok()
            .ends_with("it crashed")
    );
    is_whole(&project, 2);
}

#[test]
fn eight_processes_migrate_at_once() {
    for _ in 0..10 {
        let project = with_store(1);
        let racers = [(); 8].map(|()| project.start_in(".", "claim acquire new.md"));
        let mut codes = racers.map(|racer| Run::after(racer).code);
        codes.sort_unstable();
        assert_eq!(codes, [0, 3, 3, 3, 3, 3, 3, 3]);
        is_whole(&project, 1);
    }
}

#[test]
fn a_process_that_is_killed_while_migrating_loses_nothing() {
    for round in 0..10 {
        let project = with_store(1);
        let store = project.root.join(STORE);
        // A reader holds the commit up, so the kill is sure to come after the migration has begun.
        let reader = Connection::open(&store).unwrap();
        let read = "BEGIN; SELECT count(*) FROM promptlint_claims";
        reader.execute_batch(read).unwrap();
        let mut migrator = project.start_in(".", "claim list");
        super::eventually(|| store.with_extension("sqlite3-journal").exists());
        if round > 0 {
            reader.execute_batch("COMMIT").unwrap();
            thread::sleep(Duration::from_millis(round * round));
        }
        migrator.kill().unwrap();
        migrator.wait().unwrap();
        drop(reader);
        is_whole(&project, 1);
    }
}
