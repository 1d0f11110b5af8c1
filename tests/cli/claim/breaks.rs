//! `claim break`, on every store.

use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

use super::{NewProject, eventually, state};
use crate::support::{Run, Sandbox};

for_each_store![
    a_broken_claim_is_free_on_record_and_its_token_is_worthless,
    only_what_is_named_and_held_is_broken,
    a_broken_run_stops_its_command_before_anyone_gets_in,
    a_run_that_cannot_answer_keeps_the_claim_until_its_lease_ends,
    the_claim_of_a_killed_run_can_be_broken_without_waiting_for_its_lease,
];

fn a_broken_claim_is_free_on_record_and_its_token_is_worthless(new: NewProject) {
    let project = new("");
    let token = project.run("claim acquire a --key k --holder gone").ok();
    project
        .run_in(
            "../second",
            "claim break --key k --reason 'it crashed' --holder lead",
        )
        .fails(0, "artifact:a was taken from gone");
    project.run("claim acquire a --key k").ok();
    for action in ["renew", "done", "release"] {
        project
            .run(&format!("claim {action} {token}"))
            .fails(5, "by lead: it crashed");
    }
    let status = project.run("claim status a --format json").json();
    let record = &status["broken"][0];
    assert_eq!(
        [
            &status["state"],
            &record["holder"],
            &record["by"],
            &record["reason"]
        ],
        ["held", "gone", "lead", "it crashed"]
    );
}

fn only_what_is_named_and_held_is_broken(new: NewProject) {
    let project = new("");
    project
        .run("claim break a --reason r")
        .fails(2, "nothing to break");
    let token = project.run("claim acquire a").ok();
    project.run("claim break a").fails(2, "--reason");
    project.run(&format!("claim done {token}")).ok();
    project
        .run("claim break a --reason r")
        .fails(4, "was finished");

    project.run("claim acquire --tree src").ok();
    project
        .run("claim break src/a.rs --reason r")
        .fails(2, "claim break --tree src --reason");
    assert_eq!(state(&project, "src/a.rs"), "held");
    project.run("claim break src --reason r").ok();
    assert_eq!(state(&project, "src/a.rs"), "free");
}

/// A `claim run` of `a` whose command has begun to add to `log`, and which no SIGTERM ends.
fn stubborn_run(project: &Sandbox, ttl: &str) -> Child {
    let script = "trap \"\" TERM; while :; do echo first >> log; sleep 0.02; done";
    let run = project.start_in(".", &format!("claim run a --ttl {ttl} -- sh -c '{script}'"));
    eventually(|| project.root.join("log").exists());
    run
}

fn the_next_has_the_last_word(project: &Sandbox) {
    project
        .run("claim run a --wait 1m -- sh -c 'echo next >> log; sleep 0.2'")
        .ok();
    assert!(project.read("log").ends_with("first\nnext\n"));
}

fn a_broken_run_stops_its_command_before_anyone_gets_in(new: NewProject) {
    let project = new("");
    let run = stubborn_run(&project, "1h");
    project
        .run("claim break a --reason stuck")
        .fails(0, "will be free once");
    the_next_has_the_last_word(&project);
    Run::after(run).fails(5, "stuck, so the command was stopped");
}

fn a_run_that_cannot_answer_keeps_the_claim_until_its_lease_ends(new: NewProject) {
    let project = new("");
    let run = stubborn_run(&project, "6s");
    // Stopped inside a transaction, it would lock the store.
    let lock_free = || {
        kill_process(Pid::from_child(&run), Signal::STOP).unwrap();
        let is_free = project
            .run("claim acquire --key probe --ttl 1ms --wait 0s")
            .code
            != 2;
        if !is_free {
            kill_process(Pid::from_child(&run), Signal::CONT).unwrap();
        }
        is_free
    };
    eventually(lock_free);
    project.run("claim break a --reason stuck").ok();
    the_next_has_the_last_word(&project);
    kill_process(Pid::from_child(&run), Signal::CONT).unwrap();
    assert_eq!(Run::after(run).code, 5);
}

fn the_claim_of_a_killed_run_can_be_broken_without_waiting_for_its_lease(new: NewProject) {
    let project = new("");
    let mut run = stubborn_run(&project, "1h");
    run.kill().unwrap();
    run.wait().unwrap();
    project.run("claim break a --reason killed").ok();
    the_next_has_the_last_word(&project);
}
