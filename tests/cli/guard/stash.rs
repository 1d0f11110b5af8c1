//! The stash.

use super::{Answer, Machine};

const PUSH: &str = "echo more >> notes.md && git stash -q";

#[test]
fn the_top_is_its_pusher_s_and_the_denial_names_one_s_own_entry() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    other.does(PUSH);
    let own = other.shell("git rev-parse stash");
    first.does("echo first >> notes.md && git stash push -q -m 'on: it'");
    for command in [
        "git stash pop",
        "git stash apply --index",
        "git stash drop -q 'stash@{0}'",
        "git stash clear",
        "cd / && git -C ~/second stash pop",
        "git stash && git stash pop && git stash pop",
    ] {
        assert!(
            other
                .may_not(command)
                .contains(&format!("`git stash apply {own}`"))
        );
    }
    for command in [
        "git stash list; git stash show -p",
        "git stash pop stash@{1}",
        &format!("git stash apply {own}"),
        "git stash && make && git stash pop",
        "git clone . ../new && cd ../new && git stash pop",
    ] {
        other.may(command);
    }
    first.does("git stash pop -q");
    other.does("git stash pop -q");
}

#[test]
fn a_push_counts_while_its_call_is_under_way() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.may("git stash && make && git stash pop");
    first.shell(PUSH);
    assert!(
        other
            .may_not("git stash pop")
            .contains("No entry is known to be yours")
    );
}

#[test]
fn an_entry_that_no_live_rival_pushed_may_be_taken() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.shell(PUSH);
    first.does("git stash");
    other.may("git stash pop");

    first.may("git stash");
    other.shell(PUSH);
    other.may("git stash pop");

    first.does("echo new >> notes.md && git stash -q");
    other.may_not("git stash pop");
    first.announce("SessionEnd");
    other.may("git stash pop");
}

#[test]
fn an_entry_that_two_may_have_pushed_is_nobody_s() {
    let machine = Machine::new();
    let (first, second) = (machine.session("first"), machine.session("second"));
    first.may("git stash");
    second.does(PUSH);
    second.may("git stash pop");
}

#[test]
fn a_push_from_a_new_branch_counts() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.does(&format!("git checkout -qb new && {PUSH}"));
    other.may_not("git stash pop");
}

#[test]
fn a_pop_after_a_push_of_nothing_is_told_how_to_give_the_entry_back() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.does(PUSH);
    other.does(&format!("{PUSH} && git stash pop -q && git restore ."));

    let command = "git stash -q && git stash pop -q";
    other.may(command);
    other.shell(command);
    let Answer::Note(note) = other.report(command, "") else {
        panic!("no note");
    };
    let remedy = note
        .split('`')
        .find(|part| part.starts_with("git stash store"));
    other.does(remedy.unwrap());
    other.may_not("git stash pop");
    first.does("git stash pop -q");
    assert_eq!(first.shell("cat notes.md"), "n\nmore");
}
