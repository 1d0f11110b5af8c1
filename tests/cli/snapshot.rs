//! `snapshot`: the page, its file, and `--verify`.

use std::fs;

use crate::support::{Run, Sandbox};

fn project() -> Sandbox {
    Sandbox::repository(&[
        (".agents/memory.md", "# Memory\n\nTabs, not spaces.\n"),
        (".agents/decisions.md", "- We use SQLite.\n"),
        ("src/notes.txt", "one\n"),
    ])
}

#[test]
fn the_page_says_where_it_stands() {
    let project = project();
    project.write("src/notes.txt", "two\n");
    project.write("new file", "");
    let (page, commit) = (
        project.run_in("src", "snapshot").ok(),
        project.git("rev-parse HEAD"),
    );
    let expected = format!(
        "# Snapshot\n\n- Repository: `project`\n- Worktree: `{}`\n- Branch: `main`\n- Commit: `{commit}`\n\n\
         ## Uncommitted files\n\n    ?? new file\n     M src/notes.txt\n\n## Recent commits\n\n    {} first\n\n\
         ## Project memory\n\n> # Memory\n>\n> Tabs, not spaces.\n\n## Decisions\n\n> - We use SQLite.\n",
        project.root.display(),
        &commit[..7]
    );
    assert!(page.starts_with(&expected), "{page}");
    assert_eq!(page, project.run("snapshot").ok());
}

#[test]
fn sixteen_at_once_each_read_back_their_own() {
    let project = project();
    project.git("worktree add -q --detach ../second");
    project.git("clone -q . ../elsewhere/project");
    project.git("-C ../elsewhere/project worktree add -q --detach ../second");
    let places = ["project", "second", "elsewhere/project", "elsewhere/second"];
    for (number, place) in places.iter().enumerate() {
        project.write(&format!("../{place}/only-{number}"), "");
    }
    let spawn = |number: usize| {
        (
            number,
            project.start_in(&format!("../{}", places[number]), "snapshot --file"),
        )
    };
    for (number, child) in (0..16).map(|run| spawn(run % 4)).collect::<Vec<_>>() {
        let page = fs::read_to_string(Run::after(child).ok()).unwrap();
        assert!(page.contains(&format!("only-{number}")) && page.matches("only-").count() == 1);
        assert_eq!(
            page,
            project
                .run_in(&format!("../{}", places[number]), "snapshot")
                .stdout
        );
    }
}

#[test]
fn verify_gives_the_reason() {
    let project = project();
    project.git("worktree add -q --detach ../second");
    project.write("src/notes.txt", "two\n");
    let file = project.run("snapshot --file").ok();
    let verify = format!("snapshot --verify {file}");
    project.run_in("src", &verify).ok();
    project
        .run_in("../second", &verify)
        .fails(1, "another worktree");

    project.write("src/notes.txt", "2wo\n");
    project
        .run(&verify)
        .fails(1, "uncommitted files have changed");
    assert_ne!(project.run("snapshot --file").ok(), file);
    project.write("src/notes.txt", "two\n");
    project.run(&verify).ok();

    project.write(
        "../edited.md",
        fs::read_to_string(&file).unwrap().replace("Tabs", "Spaces"),
    );
    project
        .run("snapshot --verify ../edited.md")
        .fails(1, "edited");
    project.git("commit -q --allow-empty -m second");
    project.run(&verify).fails(1, "HEAD has moved");
    project
        .run("snapshot --verify src/notes.txt")
        .fails(2, "not a whole snapshot");
}

#[test]
fn a_page_of_format_1_still_verifies() {
    let page = crate::support::repository_file("fixtures/formats/snapshot-1.md");
    project()
        .run(&format!("snapshot --verify '{}'", page.display()))
        .fails(1, "another worktree");
}

#[test]
fn a_page_saved_in_the_worktree_does_not_outdate_itself() {
    let project = project();
    let first = fs::read(project.run("snapshot --output ctx.md").ok()).unwrap();
    project.run("snapshot --verify ctx.md").ok();
    assert_eq!(
        fs::read(project.run("snapshot --output ctx.md").ok()).unwrap(),
        first
    );
}

#[test]
fn the_budget_bounds_the_whole_page() {
    let project = project();
    let numbered = |prefix| {
        (0..400)
            .map(|number| format!("{prefix} é {number}\n"))
            .collect::<String>()
    };
    project.write(".agents/memory.md", numbered("fact"));
    project.write(".agents/decisions.md", numbered("decision"));
    project.write(
        "lib.py",
        (0..400)
            .map(|number| format!("def f{number}(): pass\n"))
            .collect::<String>(),
    );
    for budget in [120, 121, 200, 777, 2000] {
        let page = project.run(&format!("snapshot --budget {budget}")).stdout;
        assert!(
            page.len() <= 4 * budget && page.contains("Cut to fit the budget: "),
            "{budget}: {page}"
        );
    }
    let page = project.run("snapshot --budget 500").ok();
    assert!(
        page.contains("fact é 0\n") && page.contains("decision é 399\n") && page.len() > 1800,
        "{page}"
    );
    project.run("snapshot --budget 10").fails(2, "too small");
}

#[test]
fn odd_places_work() {
    let project = project();
    project.git("commit -q --allow-empty -m second");
    project.git("init -q '../no commits'");
    project.git("worktree add -q --detach ../detached");
    project.git(&format!(
        "clone -q --depth 1 file://{} ../shallow",
        project.root.display()
    ));
    let page = |place| project.run_in(place, "snapshot").ok();
    assert!(page("../no commits").contains("no commits yet"));
    assert!(
        project
            .run_in("../no commits", "snapshot --file")
            .ok()
            .contains("/ctx-no-commits-init-")
    );
    assert!(
        page("../detached").contains("Repository: `project`")
            && page("../detached").contains("detached HEAD")
    );
    assert!(page("../shallow").contains(" second\n") && !page("../shallow").contains(" first\n"));

    let mut in_hook = project.command("snapshot");
    in_hook
        .current_dir(project.root.join("src"))
        .env("GIT_DIR", ".git")
        .env("GIT_INDEX_FILE", ".git/index");
    assert_eq!(Run::of(&mut in_hook).ok(), page("."));
}

#[test]
fn a_plain_directory_is_said_to_be_one_and_stays_one() {
    let project = Sandbox::with(&[("a", "1")]);
    let run = project
        .run("snapshot --file")
        .fails(0, "`promptlint init` adds them");
    let file = run.stdout.trim();
    assert!(
        file.contains("-nogit-")
            && fs::read_to_string(file)
                .unwrap()
                .contains("git facts are missing")
    );
    assert!(!project.root.join(".git").exists());
    project.write("a", "2");
    project
        .run(&format!("snapshot --verify {file}"))
        .fails(1, "stale");
}

#[test]
fn a_snapshot_takes_no_lock_and_changes_nothing() {
    let project = project();
    project.write("src/notes.txt", "one\n"); // Newer than the index, which `git status` would refresh.
    let index = || fs::read(project.root.join(".git/index")).unwrap();
    let before = index();
    project.run("snapshot --file").ok();
    assert_eq!(index(), before);
    project.write(".git/index.lock", "");
    assert!(
        project
            .run("snapshot")
            .ok()
            .contains("## Uncommitted files\n\nNone.")
    );
}

#[test]
fn the_notes_are_settings_and_stay_inside_the_project() {
    let project = Sandbox::repository(&[
        ("promptlint.toml", "snapshot.memory = \"NOTES\""),
        ("NOTES", "Mind the gap."),
    ]);
    assert!(project.run("snapshot").ok().contains("> Mind the gap."));
    project.write("../private", "secret");
    project.link(".agents/decisions.md", project.top.join("private"));
    project.run("snapshot").fails(2, "outside the project");
}

#[test]
fn the_notes_lead_only_to_what_is_tracked_or_markdown() {
    let project = Sandbox::repository(&[(".gitignore", ".env\n*.md"), ("nested/tracked", "")]);
    let secrets = [
        ".env",
        "untracked",
        "nested/*",
        ".git/secret.md",
        "nested/.git/secret.md",
    ];
    secrets
        .iter()
        .for_each(|path| project.write(path, "hunter2"));
    for secret in secrets {
        project.link("link.md", secret);
        for name in [secret, "link.md"] {
            project.write("promptlint.toml", format!("snapshot.decisions = {name:?}"));
            assert_eq!(
                project.run("snapshot").fails(2, "will not print").stdout,
                ""
            );
        }
        fs::remove_file(project.root.join("link.md")).unwrap();
    }
    project.write("link.md", "Ignored, but Markdown.");
    assert!(
        project
            .run("snapshot")
            .ok()
            .contains("> Ignored, but Markdown.")
    );
}
