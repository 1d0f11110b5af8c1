//! Fair waiting, on every store.

use std::process::Child;

use super::{NewProject, eventually};
use crate::support::{BINARY, Run, Sandbox};

for_each_store![
    waiters_are_served_in_the_order_they_came,
    a_newcomer_passes_only_waiters_that_it_does_not_conflict_with,
    a_dead_waiter_is_passed,
    a_waiter_that_gives_up_leaves_at_once,
    a_holder_does_not_wait_behind_one_who_waits_for_it,
];

/// Returns once it is in the queue. When its turn comes, it adds its name to `order`.
fn queue_up(project: &Sandbox, name: &str, subjects: &str) -> Child {
    let waiter = project.start_in(
        ".",
        &format!("claim run {subjects} --holder {name} --wait 2m -- sh -c 'echo {name} >> order'"),
    );
    eventually(|| (project.run("claim list").stdout).contains(&format!("awaited by {name} ")));
    waiter
}

fn waiters_are_served_in_the_order_they_came(new: NewProject) {
    let project = new("");
    let token = project.run("claim acquire src/a").ok();
    let wishes = [
        "src/a",
        "--tree src",
        "src/b src/a",
        "src/a src/b",
        "src/b",
        "--tree .",
    ];
    let waiters: Vec<_> = (wishes.iter().enumerate())
        .map(|(number, wish)| queue_up(&project, &number.to_string(), wish))
        .collect();
    project.run(&format!("claim release {token}")).ok();
    for waiter in waiters {
        Run::after(waiter).ok();
    }
    assert_eq!(project.read("order"), "0\n1\n2\n3\n4\n5\n");
}

fn a_newcomer_passes_only_waiters_that_it_does_not_conflict_with(new: NewProject) {
    let project = new("");
    let token = project.run("claim acquire src/a").ok();
    let waiter = queue_up(&project, "patient", "--tree src");
    project
        .run("claim acquire src/b")
        .fails(3, "tree:src/ is awaited by patient");
    project.run("claim acquire docs/b").ok();
    let status = project.run("claim status src/b --format json").json();
    assert_eq!(status["waiting"][0]["holder"], "patient");
    project.run(&format!("claim release {token}")).ok();
    Run::after(waiter).ok();
}

fn a_dead_waiter_is_passed(new: NewProject) {
    let project = new("");
    let token = project.run("claim acquire a").ok();
    let mut dead = queue_up(&project, "dead", "a");
    let living = queue_up(&project, "living", "a");
    dead.kill().unwrap();
    dead.wait().unwrap();
    project.run(&format!("claim release {token}")).ok();
    Run::after(living).ok();
    assert_eq!(project.read("order"), "living\n");
    assert_eq!(project.run("claim list").ok(), "");
}

fn a_waiter_that_gives_up_leaves_at_once(new: NewProject) {
    let project = new("");
    project.run("claim acquire a").ok();
    project
        .run("claim acquire a b --wait 200ms")
        .fails(3, "is held");
    project.run("claim acquire b").ok();
}

fn a_holder_does_not_wait_behind_one_who_waits_for_it(new: NewProject) {
    let project = new("");
    project.write(
        "inner",
        "touch begun; until [ -e go ]; do sleep 0.02; done\n\
         \"$1\" claim run b --wait 20s -- sh -c 'echo nested >> order'",
    );
    let outer = project.start_in(".", &format!("claim run a -- sh inner {BINARY}"));
    eventually(|| project.root.join("begun").exists());
    let waiter = queue_up(&project, "both", "a b");
    project.write("go", "");
    Run::after(outer).ok();
    Run::after(waiter).ok();
    assert_eq!(project.read("order"), "nested\nboth\n");

    let first = project.run("claim acquire a --holder me").ok();
    let waiter = queue_up(&project, "both", "a b");
    let second = project.run("claim acquire b --holder me").ok();
    for token in [first, second] {
        project.run(&format!("claim release {token}")).ok();
    }
    Run::after(waiter).ok();
}
