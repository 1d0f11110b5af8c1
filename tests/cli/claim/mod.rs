//! `claim`. The conformance suite runs against SQLite, and against PostgreSQL in a build that has it.

/// Runs each function as a test of each store.
macro_rules! for_each_store {
    ($($test:ident),* $(,)?) => {
        mod sqlite {
            $(#[test] fn $test() { super::$test(crate::claim::project) })*
        }
        #[cfg(feature = "postgres")]
        mod postgres {
            $(#[test] fn $test() { super::$test(crate::claim::postgres::project) })*
        }
    };
}

mod breaks;
mod conformance;
mod formats;
mod keys;
#[cfg(feature = "postgres")]
mod postgres;
mod queue;
mod run;
mod sqlite;
mod stress;
mod trees;

use std::io::{BufRead, BufReader};
use std::process::Child;

use crate::support::{Sandbox, eventually};

const RESEARCH: &str = "[[claims.namespace]]\nname = \"research\"\nprefix = \"knowledge/research\"\npolicy = \"once\"\n";

type NewProject = fn(&str) -> Sandbox;

/// A repository with a second worktree at `../second`.
fn project(settings: &str) -> Sandbox {
    let project = Sandbox::repository(&[(
        "promptlint.toml",
        &format!("[claims]\n{settings}\n{RESEARCH}"),
    )]);
    project.git("worktree add -q --detach ../second");
    project
}

fn state(project: &Sandbox, subject: &str) -> String {
    project
        .run(&format!("claim status --format json {subject}"))
        .json()["state"]
        .as_str()
        .unwrap()
        .to_owned()
}

/// Waits for a line on standard error.
fn first_remark(child: &mut Child) -> String {
    BufReader::new(child.stderr.as_mut().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap()
}
