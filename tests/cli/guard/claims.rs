//! Claims bind those who have not asked.

use serde_json::json;

use super::Machine;

const EDIT: &str = "sed -i s/a/b/ src/a.rs";

#[test]
fn a_rival_s_claim_stops_a_change_by_any_tool() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.does("promptlint claim acquire src/a.rs --tree docs --note 'the parser'");
    for rival in [other, machine.session("in the same worktree")] {
        let reason = rival.may_not(EDIT);
        assert!(
            ["session first", "the parser", "--wait 10m"]
                .iter()
                .all(|part| reason.contains(part)),
            "{reason}"
        );
    }
    for command in [
        "echo more >> src/a.rs",
        "cd src && cp b.rs a.rs",
        "rm -r src",
        "sed -i s/a/b/ src/*.rs",
        "git mv src/a.rs src/c.rs",
        "git checkout HEAD src/a.rs",
        "git restore -SW src/a.rs",
        "git mv -f notes.md src/a.rs",
        "patch src/a.rs fix.diff",
        "promptlint claim acquire src/a.rs\nls > src/a.rs",
        "promptlint claim acquire src/a.rs || true; ls > src/a.rs",
        "ls > docs/new/page.md",
        "ls > ../project/src/a.rs",
        "promptlint claim run src/b.rs -- sed -i s/a/b/ src/a.rs",
        "promptlint claim acquire src && sed -i s/a/b/ src/a.rs",
        "promptlint claim run src/a.rs -- true; sed -i s/a/b/ src/a.rs",
    ] {
        other.may_not(command);
    }
    assert!(other.may_not("rm -r src").contains("claim acquire --tree "));
    other.may("git checkout docs/branch");
    for (tool, input) in [
        ("Edit", json!({ "file_path": "src/a.rs" })),
        ("write_file", json!({ "file_path": "docs/a.md" })),
        (
            "apply_patch",
            json!({ "command": "*** Update File: notes.md\n*** Move to: src/a.rs" }),
        ),
    ] {
        assert!(other.ask_tool(tool, input).is_a_denial(), "{tool}");
    }
}

#[test]
fn its_holder_its_kin_and_those_who_ask_for_it_pass() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.does("promptlint claim acquire src/a.rs");
    first.may(EDIT);
    first.subagent("one").may(EDIT);
    for command in [
        "cat src/a.rs > src/b.rs",
        "rm src/*.md",
        "git rm --dry-run src/a.rs; git restore --staged src/a.rs",
        "token=$(promptlint claim acquire src/a.rs 2>&1) || exit 1\nls > src/a.rs",
        "set -eu; promptlint claim acquire src/a.rs; ls > src/a.rs",
        "git worktree remove ../second",
        "promptlint claim acquire src/a.rs --wait 1m && sed -i s/a/b/ src/a.rs",
        "promptlint claim run --tree src -- sh -c 'ls > src/a.rs'",
    ] {
        other.may(command);
    }
    let context = "*** Update File: notes.md\n@@\n *** Delete File: src/a.rs\n+x";
    assert!(
        !other
            .ask_tool("apply_patch", json!({ "command": context }))
            .is_a_denial()
    );
}

#[test]
fn a_claim_that_is_tied_to_no_live_run_stops_only_other_worktrees() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.shell("promptlint claim acquire src/a.rs");
    first.may(EDIT);
    other.may_not(EDIT);

    first.does("promptlint claim acquire src/b.rs");
    machine.let_seconds_pass(1800);
    machine.session("after a crash").may("rm src/b.rs");
    other.may_not("rm src/b.rs");
}

#[test]
fn a_claim_is_released_when_its_session_ends() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.shell("promptlint claim acquire notes.md");
    let subagent = first.subagent("one");
    subagent
        .does("promptlint claim acquire src/a.rs; promptlint claim acquire --global --key port");
    subagent.announce("SubagentStop");
    other.may_not(EDIT);
    first.announce("SessionEnd");
    other.may(EDIT);
    other
        .shell("promptlint claim acquire src/a.rs && promptlint claim acquire --global --key port");
    other.may_not("rm notes.md");
}

#[test]
fn a_claim_from_a_worktree_that_has_gone_is_still_its_session_s() {
    let machine = Machine::new();
    let [parent, elsewhere] = machine.rivals();
    let subagent = super::Agent {
        session: parent.session,
        ..elsewhere.subagent("one")
    };
    subagent.does("promptlint claim acquire src/a.rs");
    parent.shell("git worktree remove ../second");
    machine.let_seconds_pass(1800);
    parent.may(EDIT);
    parent.announce("SessionEnd");
    assert_eq!(parent.shell("promptlint claim list"), "");
}
