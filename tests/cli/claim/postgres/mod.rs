//! What is particular to PostgreSQL. `.ci/with-postgres` starts the server that these need.

mod tls;

use std::io::{Read, Write};
use std::net::TcpListener;
use std::process::{Child, Stdio};
use std::{env, fs};

use super::{first_remark, state};
use crate::support::{Run, Sandbox, repository_file};

fn server() -> String {
    env::var("PROMPTLINT_TEST_POSTGRES").expect("run these tests under .ci/with-postgres")
}

fn sql(project: &Sandbox, statement: &str) {
    Run::of(
        project
            .program("psql")
            .args([&project.environment[0].1, "--command", statement]),
    )
    .ok();
}

/// A project whose store is a new, empty schema.
pub fn project(settings: &str) -> Sandbox {
    let mut project = super::project(&format!("project = \"one\"\n{settings}"));
    let schema = format!(
        "s{}",
        &blake3::hash(project.top.as_os_str().as_encoded_bytes()).to_hex()[..16]
    );
    project.environment.push((
        "PROMPTLINT_STORE",
        format!(
            "{}?sslmode=disable&options=-csearch_path%3D{schema}",
            server()
        ),
    ));
    sql(&project, &format!("CREATE SCHEMA {schema}"));
    project
}

fn with_url(project: &Sandbox, change: impl Fn(&str) -> String) -> Run {
    Run::of(
        project
            .command("claim list")
            .env("PROMPTLINT_STORE", change(&project.environment[0].1)),
    )
}

#[test]
fn rows_are_scoped_by_a_required_project() {
    let project = project("");
    project.run("claim acquire a").ok();
    project.write("promptlint.toml", "claims.project = \"two\"");
    assert_eq!(state(&project, "a"), "free");
    project.write("promptlint.toml", "");
    project.run("claim list").fails(2, "needs `claims.project`");
}

#[test]
fn case_is_always_folded() {
    let project = project("");
    project.run("claim acquire README.md").ok();
    project.run("claim acquire readme.md").fails(3, "is held");
}

#[test]
fn a_newer_store_is_refused() {
    let project = project("");
    project.run("claim list").ok();
    sql(&project, "UPDATE promptlint_format SET version = 3");
    project
        .run("claim acquire a")
        .fails(2, "from a newer promptlint");
}

#[test]
fn a_store_of_format_1_opens_whole_for_eight_at_once() {
    let project = project("");
    let tables = fs::read_to_string(repository_file("src/claim/store/format-1.sql")).unwrap();
    let lease = blake3::hash(b"0123").to_hex();
    sql(
        &project,
        &format!(
            "BEGIN; {tables}
            CREATE TABLE promptlint_format (version BIGINT NOT NULL);
            INSERT INTO promptlint_format VALUES (1);
            INSERT INTO promptlint_claims VALUES
                ('one', 'path:a/held', 'artifact:a/held', 'old', 0, '{lease}', 9e12, 1, 9e12, NULL),
                ('one', 'path:done', 'artifact:done', 'old', 1, NULL, 1, 1, 2, 2);
            INSERT INTO promptlint_reopenings VALUES ('one', 'key:release', 3, 'old', 'too soon');
            COMMIT"
        ),
    );
    for racer in [(); 8].map(|()| project.start_in(".", "claim acquire --tree a")) {
        Run::after(racer).fails(3, "artifact:a/held is held by old");
    }
    assert_eq!(state(&project, "done"), "finished");
    assert!(
        project
            .run("claim status --key release")
            .ok()
            .ends_with("too soon")
    );
    project.run("claim release 0123").ok();
}

/// The lock that a transaction of project `name` takes, held until the process is killed.
fn lock(project: &Sandbox, name: &str) -> Child {
    let mut psql = project.program("psql");
    psql.args([&project.environment[0].1, "--tuples-only", "--no-align"]);
    let mut psql = psql
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let statement =
        format!("SELECT pg_advisory_lock(hashtextextended('promptlint project {name}', 0));");
    writeln!(psql.stdin.as_ref().unwrap(), "{statement}").unwrap();
    psql.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    psql
}

#[test]
fn wait_bounds_the_wait_for_a_busy_store() {
    let project = project("");
    project.write("promptlint.toml", "claims.project = \"busy\"");
    let lock = lock(&project, "busy");
    project
        .run("claim acquire a --wait 1s")
        .fails(2, "it is busy");
    let mut waiter = project.start_in(".", "claim acquire a");
    assert!(first_remark(&mut waiter).contains("waiting for the PostgreSQL claim store"));
    Run::after(lock).ok();
    Run::after(waiter).ok();
}

#[test]
fn a_slow_commit_does_not_use_up_the_lease() {
    let project = project("");
    project.write("promptlint.toml", "claims.project = \"slow\"");
    project.run("claim list").ok();
    sql(
        &project,
        "CREATE FUNCTION nap() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(2); RETURN NULL; END'; \
         CREATE CONSTRAINT TRIGGER slow AFTER INSERT ON promptlint_claims INITIALLY DEFERRED \
         FOR EACH ROW EXECUTE FUNCTION nap()",
    );
    project.run("claim acquire a --ttl 1s --wait 0s").ok();
    assert_eq!(state(&project, "a"), "held");
}

#[test]
fn a_silent_server_times_out() {
    let (project, silent) = (project(""), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("postgres://u@{}/d", silent.local_addr().unwrap());
    with_url(&project, |_| format!("{url}?connect_timeout=1")).fails(2, "timed out");
    Run::of(
        project
            .command("claim acquire a --wait 0s")
            .env("PROMPTLINT_STORE", url),
    )
    .fails(2, "timed out");
}

#[test]
fn an_option_is_named_and_a_password_never_is() {
    let project = project("");
    for (change, message) in [
        ("hunter2@", "password authentication failed"),
        ("?hunter2=x@", "password authentication failed"),
        ("hunter2@[", "not valid"),
        ("@x?hunter2=x@", "may be part of a password"),
    ] {
        let run = with_url(&project, |url| url.replacen('@', change, 1)).fails(2, message);
        assert!(!run.stderr.contains("hunter2"));
    }
    for (options, message) in [
        ("sslpassword=hunter2", "`sslpassword` is not supported"),
        ("made_up=hunter2", "`made_up` is not supported"),
        ("port=hunter2", "`port` is not a port"),
        (
            "keepalives=hunter2",
            "`keepalives` is not supported, or not with that value",
        ),
        ("sslmode=hunter2", "`sslmode` must be"),
        ("password=a&hunter2=b", "may be part of a password"),
        ("password=a&hunter2", "may be part of a password"),
    ] {
        let run = with_url(&project, |url| format!("{url}&{options}")).fails(2, message);
        assert!(!run.stderr.contains("hunter2"));
    }
    Run::of(project.command("claim list").env("PGSSLCRL", "list.crl"))
        .fails(2, "PGSSLCRL may ask for a check");
}
