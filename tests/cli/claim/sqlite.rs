//! What is particular to the embedded store.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;
use std::{env, fs};

use rusqlite::Connection;

use super::{first_remark, project, state};
use crate::support::{Run, Sandbox};

pub const STORE: &str = ".git/promptlint/claims.sqlite3";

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
fn a_newer_damaged_or_foreign_store_is_refused_untouched() {
    let project = project("");
    project.run("claim acquire a").ok();
    let intact = fs::read(store(&project)).unwrap();
    Connection::open(store(&project))
        .unwrap()
        .execute_batch("PRAGMA user_version = 3")
        .unwrap();
    is_refused_untouched(&project, "format 3, from a newer promptlint");

    project.write(
        STORE,
        [&intact[..4096], &vec![0xAA; intact.len() - 4096]].concat(),
    );
    is_refused_untouched(&project, "malformed");
    project.write(STORE, "not a database at all, but somebody's notes");
    is_refused_untouched(&project, "not a database");

    fs::remove_file(store(&project)).unwrap();
    Connection::open(store(&project))
        .unwrap()
        .execute_batch("CREATE TABLE mine (a)")
        .unwrap();
    is_refused_untouched(&project, "some other program's database");
}

#[test]
fn a_busy_store_means_waiting_and_saying_so() {
    let project = project("");
    project.run("claim list").ok();
    let lock = lock(&project);
    let mut child = project.start_in(".", "claim acquire a");
    assert!(first_remark(&mut child).ends_with("claims.sqlite3, which is busy or slow"));
    drop(lock);
    Run::after(child).ok();
}

#[test]
fn wait_bounds_the_wait_for_a_busy_store() {
    let project = project("");
    project.run("claim list").ok();
    let _lock = lock(&project);
    project
        .run("claim acquire a --wait 0s")
        .fails(2, "it is busy");
    project
        .run("claim run a --wait 100ms -- true")
        .fails(2, "it is busy");
}

#[test]
fn a_commit_that_is_held_up_does_not_use_up_the_lease() {
    let project = project("");
    project.run("claim list").ok();
    let reader = Connection::open(store(&project)).unwrap();
    reader
        .execute_batch("BEGIN; SELECT count(*) FROM promptlint_claims")
        .unwrap();
    let mut child = project.start_in(".", "claim acquire a --ttl 1s");
    first_remark(&mut child);
    let freed = UNIX_EPOCH.elapsed().unwrap().as_millis();
    reader.execute_batch("COMMIT").unwrap();
    Run::after(child).ok();
    let end: i64 = reader
        .query_row("SELECT expires_at FROM promptlint_claims", [], |row| {
            row.get(0)
        })
        .unwrap();
    assert!(end > freed as i64);
}

#[test]
fn old_git_finds_the_same_store_or_is_refused_by_its_version() {
    let mut project = project("");
    project.write("sub/file", "");
    project.run("claim acquire --key k").ok();
    let path = env::var("PATH").unwrap();
    project
        .environment
        .push(("PATH", format!("{}/old:{path}", project.root.display())));
    let install = |version: &str| {
        let echo_unknown_flag =
            r#"case $2 in --path-format=*) echo "$2"; shift 2; set -- rev-parse "$@";; esac"#;
        let banner = format!("[ $1 != version ] || exec echo git version {version}");
        let script =
            format!("#!/bin/sh\n{banner}\n{echo_unknown_flag}\nPATH='{path}' exec git \"$@\"\n");
        project.write_program("old/git", &script);
    };
    install("2.30.1 '(Apple Git-130)'");
    for directory in [".", "sub", "../second"] {
        project
            .run_in(directory, "claim acquire --key k")
            .fails(3, "is held");
    }
    install("2.9.5");
    project
        .run("claim acquire --key k")
        .fails(2, "git version 2.9.5 is too old: 2.18 or later is needed");
}

#[test]
fn a_store_that_cannot_be_written_names_the_setting() {
    let project = project("");
    project.write(".git/promptlint", "in the way");
    project.run("claim acquire a").fails(2, "PROMPTLINT_STORE");
}

/// As in Codex's sandbox, `.git` is mounted read-only.
#[test]
#[cfg(target_os = "linux")]
fn a_read_only_store_names_the_sandbox_and_its_setting() {
    let project = project("");
    let folder = project.root.join(".git/promptlint");
    let sandboxed = || {
        let script = r#"mount --bind -o ro .git .git && exec "$0" claim acquire a"#;
        Run::of(project.program("unshare").args([
            "-rm",
            "sh",
            "-c",
            script,
            crate::support::BINARY,
        ]))
        .fails(2, "Codex's keeps `.git` read-only")
        .fails(2, &format!("writable_roots = [{folder:?}]"))
    };
    sandboxed();
    project.run("claim list").ok();
    sandboxed();
    assert!(!project.top.join("base").exists(), "no other store is made");
}

#[test]
fn a_relative_store_starts_at_the_main_worktree_and_is_private() {
    let mut project = project("store = \"state/claims.db\"");
    project.run_in("../second", "claim acquire a").ok();
    let mode = |path| {
        fs::metadata(project.root.join(path))
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!([mode("state"), mode("state/claims.db")], [0o700, 0o600]);
    assert_eq!(state(&project, "a"), "held");
    project
        .environment
        .push(("PROMPTLINT_STORE", "other.db".into()));
    assert_eq!(state(&project, "a"), "free");
}

#[test]
fn a_tilde_starts_no_new_store_but_an_old_one_opens() {
    let mut project = project("store = \"~/claims.db\"");
    project
        .run("claim acquire a")
        .fails(2, "`~` is not expanded");
    assert!(!project.root.join("~").exists());

    project
        .environment
        .push(("PROMPTLINT_STORE", "./~/claims.db".into()));
    project.run("claim acquire a").ok();
    project.environment.pop();
    assert_eq!(state(&project, "a"), "held");
}

#[test]
fn no_message_about_a_url_shows_its_password() {
    let mut settings = vec![
        ("store = \"mysql://u:hunter2@h/d\"", "not `mysql://`"),
        (
            "store = \"postgres:/u:hunter2@h/d\"",
            "seems to name a server",
        ),
        (
            "store = \"host=h password=hunter2\"",
            "seems to name a server",
        ),
        ("store = postgres://u:hunter2@h/d", "line 2"),
    ];
    if !cfg!(feature = "postgres") {
        settings.push((
            "store = \"postgres://u:hunter2@h/d\"",
            "--features postgres",
        ));
    }
    for (setting, message) in settings {
        assert!(
            !project(setting)
                .run("claim list")
                .fails(2, message)
                .stderr
                .contains("hunter2")
        );
    }
}
