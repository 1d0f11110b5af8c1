//! What every store must do. Each test is given a way to make a project that uses the store.

use std::fs::File;
use std::io;
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use super::{NewProject, eventually, first_remark, state};
use crate::support::{Run, Sandbox};

for_each_store![
    a_refusal_says_who_and_until_when,
    a_refusal_and_the_list_say_what_for_where_and_what_next,
    once_stays_finished_until_reopened,
    the_default_can_be_claimed_again_once_stale,
    an_expired_token_is_worthless,
    a_name_cannot_pass_for_a_path,
    configs_that_differ_still_exclude,
    a_race_has_exactly_one_winner,
    overlapping_sets_are_taken_whole,
    sigkill_loses_no_acknowledged_claim,
    a_counter_under_claim_run_loses_no_increment,
    a_token_that_cannot_be_printed_is_given_back,
    a_long_wait_names_the_holder,
];

fn a_refusal_says_who_and_until_when(new: NewProject) {
    let project = new("");
    let token = project
        .run("claim acquire a ./a --holder \"o'neil'); DROP TABLE x; --\"")
        .ok();
    let refusal = project
        .run_in("../second", "claim acquire b a")
        .fails(3, "held by o'neil'); DROP TABLE x; -- since 20");
    assert!(
        refusal.stderr.contains(", until 20")
            && refusal.stderr.contains("--wait")
            && refusal.stdout.is_empty()
    );
    let listed = project.run("claim list --format json");
    assert_eq!(listed.json()["claims"].as_array().unwrap().len(), 1);
    assert!(!listed.stdout.contains(&token));

    project
        .run_in("../second", &format!("claim release {token}"))
        .ok();
    assert_eq!(state(&project, "a"), "free");
    project
        .run(&format!("claim release {token}"))
        .fails(5, "expired or unknown");
}

fn a_refusal_and_the_list_say_what_for_where_and_what_next(new: NewProject) {
    let project = new("");
    project
        .run("claim acquire 'my notes.md' --holder ada --note 'the \u{1b}[2Jparser' --ttl 30m")
        .ok();
    let details = format!(
        "(29m left), in {}, on branch main, for \"the ",
        project.root.display()
    );
    let refusal = project
        .run_in("../second", "claim acquire 'my notes.md'")
        .fails(3, &details)
        .fails(3, "`promptlint claim break 'my notes.md' --reason WHY`");
    assert!(!refusal.stderr.contains('\u{1b}'));
    let list = project.run("claim list");
    assert!(list.stdout.contains(&details) && list.stderr.contains("claim break"));

    let claim = &project.run("claim list --format json").json()["claims"][0];
    assert_eq!(claim["note"], "the \u{1b}[2Jparser");
    assert_eq!(claim["branch"], "main");
    assert_eq!(claim["worktree"], project.root.to_str().unwrap());
    assert!((1700..1800).contains(&claim["seconds_left"].as_u64().unwrap()));
}

fn once_stays_finished_until_reopened(new: NewProject) {
    let project = new("freshness = \"0s\"");
    let (acquire, reopen) = (
        "claim acquire knowledge/research/a.md",
        "claim reopen knowledge/research/a.md --reason 'wrong data'",
    );
    let token = project.run(acquire).ok();
    project.run(reopen).fails(3, "is held by");
    project.run(&format!("claim done {token}")).ok();
    project
        .run(&format!("claim release {token}"))
        .fails(5, "expired or unknown");
    project
        .run(&format!("{acquire} --wait 1h"))
        .fails(4, "finished for good");
    project.run(reopen).ok();
    project.run(reopen).fails(2, "nothing to reopen");
    project.run(acquire).ok();
    assert_eq!(
        project
            .run("claim status knowledge/research/a.md --format json")
            .json()["reopened"][0]["reason"],
        "wrong data"
    );
}

fn the_default_can_be_claimed_again_once_stale(new: NewProject) {
    let project = new("freshness = \"1h\"");
    project
        .run(&format!(
            "claim done {}",
            project.run("claim acquire a").ok()
        ))
        .ok();
    project.run("claim acquire a").fails(4, "is fresh until");
    project.write(
        "promptlint.toml",
        project.read("promptlint.toml").replace("1h", "1ms"),
    );
    project.run("claim acquire a").ok();
}

fn an_expired_token_is_worthless(new: NewProject) {
    let project = new("");
    let old = project.run("claim acquire a b").ok();
    project.run(&format!("claim renew {old}")).ok();
    project.run(&format!("claim renew {old} --ttl 1ms")).ok();
    eventually(|| state(&project, "b") == "free");
    project
        .run(&format!("claim renew {old}"))
        .fails(5, "expired");
    project.run("claim acquire a").ok();
    for action in ["renew", "done", "release"] {
        project
            .run(&format!("claim {action} {old}"))
            .fails(5, "expired");
    }
    assert_eq!(
        [state(&project, "a"), state(&project, "b")],
        ["held", "free"]
    );
}

fn a_name_cannot_pass_for_a_path(new: NewProject) {
    let project = new("");
    project.run("claim acquire a").ok();
    project
        .run("claim acquire --key a --key artifact:a --key path:a")
        .ok();
    project
        .run("claim acquire --key a")
        .fails(3, "key:a is held");
}

fn configs_that_differ_still_exclude(new: NewProject) {
    let project = new("freshness = \"0s\"");
    project.write(
        "../second/promptlint.toml",
        project
            .read("promptlint.toml")
            .replace("knowledge/research", "other"),
    );
    let acquire = "claim acquire knowledge/research/a.md";
    assert_eq!(
        project
            .run_in("../second", "claim key knowledge/research/a.md")
            .ok(),
        "artifact:knowledge/research/a.md"
    );
    let token = project.run(acquire).ok();
    project
        .run_in("../second", acquire)
        .fails(3, "research:a is held");
    project
        .run_in("../second", &format!("claim done {token}"))
        .ok();
    project.run_in("../second", acquire).fails(4, "for good");
}

fn a_token_that_cannot_be_printed_is_given_back(new: NewProject) {
    let project = new("");
    let closed_pipe = io::pipe().unwrap().1;
    let full_disk = File::create("/dev/full").ok().map(Stdio::from);
    for output in full_disk
        .into_iter()
        .chain([closed_pipe.into(), File::open("/dev/null").unwrap().into()])
    {
        Run::of(project.command("claim acquire a").stdout(output))
            .fails(2, "the claim was given back");
        assert_eq!(state(&project, "a"), "free");
    }
}

fn a_long_wait_names_the_holder(new: NewProject) {
    let project = new("");
    let token = project.run("claim acquire a --holder first").ok();
    let mut waiter = project.start_in(".", "claim acquire a --wait 1m");
    assert_eq!(
        first_remark(&mut waiter),
        "promptlint: waiting for artifact:a, which is held by first"
    );
    project.run(&format!("claim release {token}")).ok();
    Run::after(waiter).ok();
}

fn race(project: &Sandbox, racers: usize, arguments: impl Fn(usize) -> String) -> Vec<Run> {
    let start = |racer| project.start_in([".", "../second"][racer % 2], &arguments(racer));
    (0..racers)
        .map(start)
        .collect::<Vec<Child>>()
        .into_iter()
        .map(Run::after)
        .collect()
}

fn a_race_has_exactly_one_winner(new: NewProject) {
    for _ in 0..50 {
        let runs = race(&new(""), 32, |_| "claim acquire a".into());
        let tally = |code| runs.iter().filter(|run| run.code == code).count();
        assert_eq!(
            (tally(0), tally(3)),
            (1, 31),
            "{:?}",
            runs.iter().map(|run| &run.stderr).collect::<Vec<_>>()
        );
    }
}

fn overlapping_sets_are_taken_whole(new: NewProject) {
    let project = new("");
    let sets = ["a b c", "c b a", "c d", "d a"];
    let runs = race(&project, 16, |racer| {
        format!("claim run --wait 60s {} -- true", sets[racer % 4])
    });
    assert!(runs.iter().all(|run| run.code == 0));

    let runs = race(&project, 16, |racer| {
        format!("claim acquire {}", sets[racer % 4])
    });
    let winners: Vec<_> = (0..16).filter(|&racer| runs[racer].code == 0).collect();
    assert_eq!(winners.len(), 1, "every two of the sets overlap");
    assert_eq!(
        project.run("claim list").ok().lines().count(),
        sets[winners[0] % 4].split(' ').count()
    );
}

fn sigkill_loses_no_acknowledged_claim(new: NewProject) {
    let project = new("");
    let mut acknowledged = Vec::new();
    for round in 0..30 {
        let start = |racer| {
            (
                racer,
                project.start_in(
                    ".",
                    &format!("claim acquire {round}-{racer}-a {round}-{racer}-b"),
                ),
            )
        };
        let mut racers: Vec<_> = (0..4).map(start).collect();
        // Once one has its token, the others are at every stage of getting theirs.
        racers[0].1.wait().unwrap();
        thread::sleep(Duration::from_micros(200 * round));
        racers
            .iter_mut()
            .for_each(|(_, child)| child.kill().unwrap());
        let runs = racers
            .into_iter()
            .map(|(racer, child)| (racer, Run::after(child)));
        acknowledged.extend(
            runs.filter(|(_, run)| !run.stdout.is_empty())
                .map(|(racer, _)| format!(":{round}-{racer}-a ")),
        );
    }
    let list = project.run("claim list").ok();
    assert!(acknowledged.len() >= 30 && acknowledged.iter().all(|claim| list.contains(claim)));
    assert_eq!(
        list.matches("-a is held").count(),
        list.matches("-b is held").count()
    );
}

fn a_counter_under_claim_run_loses_no_increment(new: NewProject) {
    let project = new("");
    assert_eq!(
        count_to_200(&project, [".", "../second"], "counter"),
        "200\n"
    );
}

/// Eight workers, in two places, each add one to a file 25 times.
pub fn count_to_200(project: &Sandbox, places: [&str; 2], subject: &str) -> String {
    project.write("counter", "0\n");
    let counter = project.root.join("counter");
    let increment = format!(
        "claim run {subject} --wait 60s -- sh -c 'echo $(($(cat \"$0\") + 1)) > \"$0\"' {}",
        counter.display()
    );
    thread::scope(|scope| {
        for place in places.repeat(4) {
            let increment = &increment;
            scope.spawn(move || (0..25).for_each(|_| drop(project.run_in(place, increment).ok())));
        }
    });
    project.read("counter")
}
