//! Named tasks: Make's targets, just's recipes, and any others that go by their names.

use super::{Package, Purpose};

/// For each purpose, of one manifest.
const MOST_TASKS: usize = 3;
/// The most usual first.
const NAMES: [(Purpose, &[&str]); 3] = [
    (Purpose::Test, &["test", "tests", "unit", "spec", "e2e"]),
    (Purpose::Build, &["build", "all", "compile"]),
    (
        Purpose::Lint,
        &["lint", "check", "typecheck", "clippy", "vet"],
    ),
];
/// A task with such a word never ends, or changes the files.
const UNFIT: [&str; 10] = [
    "watch", "dev", "debug", "ui", "fix", "update", "sync", "clean", "deploy", "publish",
];

pub fn read_makefile(package: &mut Package, text: &str) -> Option<()> {
    let rules = text.lines().filter_map(head_of_a_rule);
    let mut targets: Vec<_> = rules.flat_map(str::split_whitespace).collect();
    // By GNU's custom, that is what runs the tests.
    if targets.contains(&"check") && !targets.contains(&"test") {
        package.command(Purpose::Test, "make check");
        targets.retain(|target| *target != "check");
    }
    add(package, "make", targets);
    Some(())
}

pub fn read_justfile(package: &mut Package, text: &str) -> Option<()> {
    let heads = text.lines().filter_map(head_of_a_rule);
    let recipes = heads.filter_map(|head| head.trim_start_matches('@').split_whitespace().next());
    add(package, "just", recipes.collect());
    Some(())
}

/// What stands before the colon, unless the line sets a variable.
fn head_of_a_rule(line: &str) -> Option<&str> {
    let (head, rest) = line.split_once(':')?;
    let is_an_assignment = rest.trim_start_matches(':').starts_with('=')
        || head
            .split_whitespace()
            .take(2)
            .any(|word| word.ends_with('='))
        || head.split_whitespace().next()?.contains('=');
    (!line.starts_with([' ', '\t', '#']) && !is_an_assignment).then_some(head)
}

pub fn add(package: &mut Package, runner: &str, mut tasks: Vec<&str>) {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_:".contains(c);
    tasks.retain(|task| {
        task.chars().all(is_plain) && !words(task).any(|word| UNFIT.contains(&word))
    });
    tasks.sort_unstable();
    tasks.dedup();
    for (purpose, names) in NAMES {
        let rank = |task: &str| {
            names
                .iter()
                .position(|name| words(task).next() == Some(name))
        };
        let mut fitting: Vec<_> = (tasks.iter())
            .filter_map(|task| Some((words(task).count(), rank(task)?, task)))
            .collect();
        fitting.sort_unstable();
        // `build` most likely runs every `build:…`.
        let has_one_for_all =
            purpose != Purpose::Test && fitting.first().is_some_and(|(words, ..)| *words == 1);
        fitting.retain(|(words, ..)| *words == 1 || !has_one_for_all);
        for (.., task) in fitting.into_iter().take(MOST_TASKS) {
            package.command(purpose, format!("{runner} {task}"));
        }
    }
}

fn words(task: &str) -> impl Iterator<Item = &str> {
    task.split(['-', '_', ':'])
}
