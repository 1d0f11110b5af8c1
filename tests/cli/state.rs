//! `state`: the map of what is shared.

use crate::support::Sandbox;

fn project() -> Sandbox {
    Sandbox::with(&[
        (
            ".claude/commands/plan.md",
            "Save the plan to `/tmp/plan.md`. Run `git stash`.\n",
        ),
        (
            ".claude/commands/build.md",
            "Read `/tmp/plan.md`, and then run `rm /tmp/plan.md`.\n",
        ),
        (
            "a/SKILL.md",
            "Run `du > /tmp/pr-$PR.txt` and `du > /tmp/$(uuidgen)`.\n",
        ),
        (
            "b/SKILL.md",
            "Run `df > /tmp/pr-$PR.txt` and `df > README.md`.\n",
        ),
    ])
}

#[test]
fn the_table_shows_hand_offs_and_rival_writers() {
    insta::assert_snapshot!(project().run("state").ok());
}

#[test]
fn the_graph_joins_files_through_resources() {
    insta::assert_snapshot!(project().run("state --format mermaid").ok());
}

#[test]
fn the_json_keeps_its_fields() {
    insta::assert_snapshot!(
        project()
            .run("state --format json .claude/commands/build.md")
            .ok()
    );
}

#[test]
fn a_name_cannot_act_in_the_graph() {
    let project = Sandbox::with(&[(
        "\"]-->x[\"<b>```/AGENTS.md",
        "Run `du > '/tmp/a\"]%%{x}'`.\n",
    )]);
    let graph = project.run("state --format mermaid").ok();
    assert_eq!(
        (graph.matches('"').count(), graph.matches("-->").count()),
        (4, 1)
    );
    assert!(!graph.contains(['`', '%']) && !graph.contains("<b>"));
}

#[test]
fn a_large_graph_is_cut_to_what_github_draws() {
    let project = Sandbox::with(&[]);
    project.write(
        "AGENTS.md",
        (0..600)
            .map(|number| format!("- Run `du > /tmp/{number}`\n"))
            .collect::<String>(),
    );
    let graph = project.run("state --format mermaid").ok();
    assert!(graph.matches("-->").count() < 500 && graph.contains("Cut here"));
}
