//! `claim`. The conformance suite runs against SQLite, and against PostgreSQL in a build that has it.

mod conformance;
mod keys;
#[cfg(feature = "postgres")]
mod postgres;
mod run;
mod sqlite;
mod stress;

use crate::support::{Sandbox, eventually};

const RESEARCH: &str = "[[claims.namespace]]\nname = \"research\"\nprefix = \"knowledge/research\"\npolicy = \"once\"\n";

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
