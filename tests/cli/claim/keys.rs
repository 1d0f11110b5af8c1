//! Keys, namespaces and `claim audit`.

use super::{RESEARCH, project};
use crate::support::Sandbox;

#[test]
fn a_namespace_covers_whole_leading_components() {
    let project = project("");
    for (path, key) in [
        (
            "scripts/research/training/README.md",
            "artifact:scripts/research/training/README.md",
        ),
        (
            "scripts/research/evals/README.md",
            "artifact:scripts/research/evals/README.md",
        ),
        ("knowledge/research/a/note.md", "research:a/note"),
        ("knowledge/research/b/note.md", "research:b/note"),
        ("knowledge/research/a/note", "research:./a/note"),
        (
            "knowledge/research-old/x.md",
            "artifact:knowledge/research-old/x.md",
        ),
    ] {
        assert_eq!(project.run(&format!("claim key {path}")).ok(), key);
    }
}

#[test]
fn every_spelling_of_a_file_agrees() {
    let project = project("");
    project.write("knowledge/research/a/other.md", "");
    project.link("shortcut", "knowledge/research/a");
    project.link("dangling", "shortcut/note.md");
    project.git("worktree add -q --detach nested");
    let file = "knowledge/research/a/note.md";
    for (directory, spelling) in [
        (".", format!("./{file}")),
        (".", format!("x/../{file}")),
        (".", format!("{}/{file}", project.root.display())),
        (".", "shortcut/note.md".into()),
        (".", "shortcut/../a/note.md".into()),
        (".", "dangling".into()),
        (".", format!("../second/{file}")),
        (".", format!("nested/{file}")),
        ("knowledge/research", "a/note.md".into()),
        ("../second", file.into()),
    ] {
        assert_eq!(
            project
                .run_in(directory, &format!("claim key '{spelling}'"))
                .ok(),
            "research:a/note",
            "{spelling}"
        );
    }
}

#[test]
fn case_folds_when_git_says_so() {
    let project = project("");
    project.git("config core.ignorecase false");
    assert_eq!(project.run("claim key Été.md").ok(), "artifact:Été.md");
    project.git("config core.ignorecase true");
    assert_eq!(
        project.run("claim key Knowledge/Research/Été.MD").ok(),
        "research:été"
    );
}

/// Codex's sandbox makes an empty one wherever it may write.
#[test]
fn a_git_folder_that_is_no_repository_changes_no_key() {
    let project = project("");
    project.write("web/a.md", "");
    std::fs::create_dir(project.root.join("web/.git")).unwrap();
    assert_eq!(project.run("claim key web/a.md").ok(), "artifact:web/a.md");
    project.write("web/.git/HEAD", "");
    assert_eq!(project.run("claim key web/a.md").ok(), "artifact:web/a.md");
}

#[test]
fn a_namespace_in_another_repository_stops_no_other_claim() {
    let project = project("");
    project.git("init -q knowledge");
    assert_eq!(project.run("claim key a.md").ok(), "artifact:a.md");
    project
        .run("claim key knowledge/research/a.md")
        .fails(2, "outside the repository");
}

#[test]
fn what_is_not_the_repositorys_is_refused() {
    let project = project("");
    project.link("out", &project.top);
    project.link("loop", "loop");
    project.git("init -q inner");
    for path in ["../x", "out/x", "inner/x"] {
        project
            .run(&format!("claim key {path}"))
            .fails(2, "outside the repository");
    }
    project.run("claim key loop").fails(2, "too many levels");
    project
        .run("claim acquire --global a")
        .fails(2, "--global takes --key");
    Sandbox::with(&[])
        .run("claim acquire --key a")
        .fails(2, "not in a git repository");
}

#[test]
fn namespaces_that_could_share_a_key_are_a_config_error() {
    let with = |more: &str| {
        Sandbox::repository(&[("promptlint.toml", &format!("{RESEARCH}{more}"))]).run("claim key a")
    };
    with(&RESEARCH.replace("knowledge", "k")).fails(2, "two namespaces are named `research`");
    with("[[claims.namespace]]\nname = \"artifact\"\nprefix = \"a\"").fails(2, "reserved");
    with("[[claims.namespace]]\nname = \"research:a\"\nprefix = \"a\"").fails(2, "may hold only");
}

#[test]
fn audit_catches_a_living_document_in_a_once_namespace() {
    let project = project("living = [\"INDEX.md\"]");
    project.write("scripts/research/README.md", "");
    project.write("knowledge/research/a/note.md", "");
    assert_eq!(
        project.run("claim audit").ok(),
        "default  scripts/research/README.md  artifact:scripts/research/README.md"
    );
    project.write("knowledge/research/INDEX.md", "");
    let audit = project
        .run("claim audit --format json")
        .fails(1, "knowledge/research/INDEX.md would be locked")
        .json();
    assert_eq!(
        audit["documents"][0],
        serde_json::json!({"path": "knowledge/research/INDEX.md", "key": "research:INDEX", "policy": "once"})
    );
}
