//! What is particular to the embedded store.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Duration;

use rusqlite::Connection;

use super::{project, state};
use crate::support::{Run, Sandbox, repository_file};

const STORE: &str = ".git/promptlint/claims.sqlite3";

fn store(project: &Sandbox) -> PathBuf {
    project.root.join(STORE)
}

pub fn lock(project: &Sandbox) -> Connection {
    let connection = Connection::open(store(project)).unwrap();
    connection.execute_batch("BEGIN EXCLUSIVE").unwrap();
    connection
}

fn is_refused_untouched(project: &Sandbox, message: &str) {
    let before = fs::read(store(project)).unwrap();
    project.run("claim acquire b").fails(2, message);
    assert_eq!(fs::read(store(project)).unwrap(), before);
}

#[test]
fn a_store_of_format_1_opens_whole() {
    let project = project("");
    project.write(STORE, fs::read(repository_file("fixtures/formats/claims-1.sqlite3")).unwrap());
    assert_eq!(
        [state(&project, "held.md"), state(&project, "knowledge/research/done.md")],
        ["held", "finished"]
    );
    assert!(project.run("claim status --key release").ok().ends_with("by fixture: shipped too soon"));
    let token = fs::read_to_string(repository_file("fixtures/formats/claims-1.token")).unwrap();
    project.run(&format!("claim release {token}")).ok();
}

#[test]
fn a_newer_damaged_or_foreign_store_is_refused_untouched() {
    let project = project("");
    project.run("claim acquire a").ok();
    let intact = fs::read(store(&project)).unwrap();
    Connection::open(store(&project)).unwrap().execute_batch("PRAGMA user_version = 2").unwrap();
    is_refused_untouched(&project, "format 2, from a newer promptlint");

    project.write(STORE, [&intact[..4096], &vec![0xAA; intact.len() - 4096]].concat());
    is_refused_untouched(&project, "malformed");
    project.write(STORE, "not a database at all, but somebody's notes");
    is_refused_untouched(&project, "not a database");

    fs::remove_file(store(&project)).unwrap();
    Connection::open(store(&project)).unwrap().execute_batch("CREATE TABLE mine (a)").unwrap();
    is_refused_untouched(&project, "some other program's database");
}

#[test]
fn a_busy_store_means_waiting() {
    let project = project("");
    project.run("claim list").ok();
    let lock = lock(&project);
    let mut child = project.start_in(".", "claim acquire a");
    std::thread::sleep(Duration::from_millis(500));
    assert!(child.try_wait().unwrap().is_none());
    drop(lock);
    Run::after(child).ok();
}

#[test]
fn a_store_that_cannot_be_written_names_the_setting() {
    let project = project("");
    project.write(".git/promptlint", "in the way");
    project.run("claim acquire a").fails(2, "PROMPTLINT_STORE");
}

#[test]
fn a_relative_store_starts_at_the_main_worktree_and_is_private() {
    let mut project = project("store = \"state/claims.db\"");
    project.run_in("../second", "claim acquire a").ok();
    let mode = |path| fs::metadata(project.root.join(path)).unwrap().permissions().mode() & 0o777;
    assert_eq!([mode("state"), mode("state/claims.db")], [0o700, 0o600]);
    assert_eq!(state(&project, "a"), "held");
    project.environment.push(("PROMPTLINT_STORE", "other.db".into()));
    assert_eq!(state(&project, "a"), "free");
}

#[test]
fn no_message_about_a_url_shows_its_password() {
    let mut settings = vec![
        ("store = \"mysql://u:hunter2@h/d\"", "not `mysql://`"),
        ("store = postgres://u:hunter2@h/d", "line 2"),
    ];
    if !cfg!(feature = "postgres") {
        settings.push(("store = \"postgres://u:hunter2@h/d\"", "--features postgres"));
    }
    for (setting, message) in settings {
        assert!(!project(setting).run("claim list").fails(2, message).stderr.contains("hunter2"));
    }
}
