//! What is particular to PostgreSQL. `.ci/with-postgres` starts the server that these need.

use std::env;

use super::state;
use crate::support::{Run, Sandbox};

fn server() -> String {
    env::var("PROMPTLINT_TEST_POSTGRES").expect("run these tests under .ci/with-postgres")
}

fn sql(project: &Sandbox, statement: &str) {
    Run::of(project.program("psql").args([&project.environment[0].1, "--command", statement])).ok();
}

/// A project whose store is a new, empty schema.
pub fn project(settings: &str) -> Sandbox {
    let mut project = super::project(&format!("project = \"one\"\n{settings}"));
    let schema = format!("s{}", &blake3::hash(project.top.as_os_str().as_encoded_bytes()).to_hex()[..16]);
    project
        .environment
        .push(("PROMPTLINT_STORE", format!("{}?sslmode=disable&options=-csearch_path%3D{schema}", server())));
    sql(&project, &format!("CREATE SCHEMA {schema}"));
    project
}

fn with_url(project: &Sandbox, change: impl Fn(&str) -> String) -> Run {
    Run::of(project.command("claim list").env("PROMPTLINT_STORE", change(&project.environment[0].1)))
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
    sql(&project, "UPDATE promptlint_format SET version = 2");
    project.run("claim acquire a").fails(2, "from a newer promptlint");
}

#[test]
fn tls_is_as_strict_as_sslmode_asks() {
    // The server's certificate is self-signed, for `localhost`; the URL names 127.0.0.1.
    let (project, root) = (project(""), env::var("PROMPTLINT_TEST_CERTIFICATE").unwrap());
    let with = |options: &str| with_url(&project, |url| format!("{url}&{options}"));
    with("sslmode=prefer").ok();
    with("sslmode=require").ok();
    with("sslmode=verify-ca").fails(2, "TLS");
    with(&format!("sslmode=verify-ca&sslrootcert={root}")).ok();
    with(&format!("sslmode=verify-full&sslrootcert={root}")).fails(2, "TLS");
    with_url(&project, |url| {
        format!("{}&sslmode=verify-full&sslrootcert={root}", url.replace("127.0.0.1", "localhost"))
    })
    .ok();
}

#[test]
fn no_failure_shows_the_password() {
    let project = project("");
    for (change, message) in [("hunter2@", "password authentication failed"), ("hunter2@[", "not valid")] {
        let run = with_url(&project, |url| url.replacen('@', change, 1)).fails(2, message);
        assert!(!run.stderr.contains("hunter2"));
    }
}
