//! `claim run`, and the global store.

use std::fs;
use std::process::Child;

use super::conformance::count_to_200;
use super::{eventually, project, state};
use crate::support::{Run, Sandbox};

/// Starts `script` under a claim on `a`, and waits until it is running.
fn start(project: &Sandbox, flags: &str, script: &str) -> Child {
    let child = project.start_in(".", &format!("claim run a {flags} -- sh -c '{script}'"));
    eventually(|| project.root.join("started").exists());
    child
}

const SLEEPS_IN_A_CHILD: &str = "touch started; sleep 600; echo survived";

#[test]
fn any_ending_releases_the_claim() {
    let project = project("");
    assert_eq!(project.run("claim run a -- sh -c 'echo out; exit 7'").fails(7, "").stdout, "out\n");
    project.run("claim run a -- sh -c 'kill -9 $$'").fails(137, "");
    project.run("claim run a -- ./absent").fails(2, "cannot run ./absent");
    assert_eq!(state(&project, "a"), "free");
}

#[test]
fn a_refused_command_does_not_run() {
    let project = project("");
    project.run("claim acquire a").ok();
    project.run("claim run a --wait 50ms -- touch ran").fails(3, "is held");
    assert!(!project.root.join("ran").exists());
}

#[test]
fn signals_are_forwarded() {
    let project = project("");
    let child = start(&project, "", "trap \"exit 42\" TERM; touch started; while :; do sleep 0.1; done");
    Run::of(project.program("sh").args(["-c", &format!("kill {}", child.id())])).ok();
    assert_eq!((Run::after(child).code, state(&project, "a").as_str()), (42, "free"));
}

#[test]
fn the_lease_is_renewed_while_the_command_runs() {
    let project = project("");
    let child = start(&project, "--ttl 6s", "touch started; until [ -e stop ]; do sleep 0.1; done");
    let until = || project.run("claim status a --format json").json()["until"].as_str().unwrap().to_owned();
    let first = until();
    eventually(|| until() > first);
    project.write("stop", "");
    Run::after(child).ok();
}

// In these three, collecting the output ends only when the `sleep` that shares it is gone too.

#[test]
fn a_lost_lease_stops_the_command_and_its_children() {
    let project = project("");
    let child = start(&project, "--ttl 3s", SLEEPS_IN_A_CHILD);
    fs::remove_dir_all(project.root.join(".git/promptlint")).unwrap();
    assert_eq!(Run::after(child).fails(5, "the lease was lost").stdout, "");
}

#[test]
fn a_store_that_stays_busy_stops_the_command_too() {
    let project = project("");
    let child = start(&project, "--ttl 3s", SLEEPS_IN_A_CHILD);
    let _lock = super::sqlite::lock(&project);
    assert_eq!(Run::after(child).fails(5, "the lease was lost").stdout, "");
}

#[test]
fn the_command_does_not_outlive_a_killed_promptlint() {
    let project = project("");
    let mut child = start(&project, "", SLEEPS_IN_A_CHILD);
    child.kill().unwrap();
    assert_eq!(Run::after(child).stdout, "");
}

#[test]
fn a_global_key_excludes_across_repositories() {
    let project = project("");
    project.git("init -q ../unrelated");
    assert_eq!(count_to_200(&project, [".", "../unrelated"], "--global --key counter"), "200\n");
}

#[test]
fn a_global_token_needs_no_flag_and_no_repository_and_outlasts_prune() {
    let project = Sandbox::with(&[]);
    let token = project.run("claim acquire --global --key port:3000").ok();
    project.run("prune --older-than 0s").ok();
    project.run(&format!("claim done {token}")).ok();
    assert_eq!(state(&project, "--global --key port:3000"), "finished");
}
