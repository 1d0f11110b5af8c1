//! `--tree`, on every store.

use super::{NewProject, state};
use crate::support::Run;

for_each_store![
    a_tree_conflicts_at_above_and_below_by_whole_components,
    only_held_claims_conflict_with_a_tree,
    a_finished_tree_finishes_nothing,
    the_root_is_a_tree_too,
    a_tree_and_its_files_have_one_winner,
];

fn a_tree_conflicts_at_above_and_below_by_whole_components(new: NewProject) {
    let project = new("");
    let token = project.run("claim acquire --tree src/api").ok();
    for subject in [
        "src/api/a.rs",
        "src/api/v1/../b/c.rs",
        "src/api",
        "src",
        "--tree src/api/",
        "--tree src/api/v1",
        "--tree src",
        "free.md src/api/a.rs",
    ] {
        project
            .run_in("../second", &format!("claim acquire {subject}"))
            .fails(3, "tree:src/api/ is held");
    }
    let status = project
        .run("claim status src/api/a.rs --format json")
        .json();
    assert_eq!(
        [&status["state"], &status["through"]],
        ["held", "tree:src/api/"]
    );
    project
        .run("claim run free.md src/api.rs src/api2/a.rs --tree src/ap --key src/api -- true")
        .ok();

    project.run(&format!("claim release {token}")).ok();
    project.run("claim acquire src/api/v1/a.rs").ok();
    project
        .run("claim run --tree src -- true")
        .fails(3, "artifact:src/api/v1/a.rs is held");
    project.run("claim acquire --tree src/api/v2").ok();
}

fn only_held_claims_conflict_with_a_tree(new: NewProject) {
    let project = new("");
    let token = project
        .run("claim acquire knowledge/research/a.md knowledge/b.md")
        .ok();
    project.run(&format!("claim done {token}")).ok();
    project.run("claim acquire knowledge/c.md --ttl 1ms").ok();
    project
        .run("claim run --tree knowledge --wait 1m -- true")
        .ok();
    assert_eq!(state(&project, "knowledge/research/a.md"), "finished");
}

fn a_finished_tree_finishes_nothing(new: NewProject) {
    let project = new("");
    let token = project.run("claim acquire --tree knowledge/research").ok();
    project.run(&format!("claim done {token}")).ok();
    project
        .run("claim run knowledge/research/a.md -- true")
        .ok();
    project.run("claim acquire --tree knowledge/research").ok();
}

fn the_root_is_a_tree_too(new: NewProject) {
    let project = new("");
    project.run("claim acquire --tree .").ok();
    project
        .run_in("../second", "claim acquire deep/down/a.md")
        .fails(3, "claim break --tree ./ --reason");
    project.run("claim acquire --key release").ok();
    project.run("claim acquire --tree ..").fails(2, "outside");
}

fn a_tree_and_its_files_have_one_winner(new: NewProject) {
    let subjects = ["--tree a", "--tree a/b", "a/b/c", "--tree ."];
    for _ in 0..10 {
        let project = new("");
        let start = |subject| project.start_in(".", &format!("claim acquire {subject}"));
        let racers: Vec<_> = subjects.repeat(3).into_iter().map(start).collect();
        let mut codes: Vec<_> = racers
            .into_iter()
            .map(|racer| Run::after(racer).code)
            .collect();
        codes.sort_unstable();
        assert_eq!(codes, [[0].as_slice(), &[3; 11]].concat());
    }
}
