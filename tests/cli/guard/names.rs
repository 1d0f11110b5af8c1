//! Shared names.

use std::io::Write;
use std::process::Stdio;

use serde_json::json;

use super::{Answer, Machine};
use crate::support::Run;

#[test]
fn a_denial_says_who_where_when_and_what_to_run() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.does("echo hunter2 > TMP/body.md");
    let reason = other.may_not("echo mine > TMP/body.md");
    let place = format!("session first, in {}", machine.project.root.display());
    for part in [
        &machine.spell("TMP/body.md"),
        &place,
        "wrote it at 20",
        "run `promptlint scratch`",
    ] {
        assert!(reason.contains(part), "{reason}");
    }
    let ledger = std::fs::read(machine.project.top.join("base/guard.sqlite3")).unwrap();
    assert!(!String::from_utf8_lossy(&ledger).contains("hunter2"));
}

#[test]
fn a_rival_may_not_overwrite_edit_or_delete_it_in_any_spelling() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.does("mkdir TMP/work && echo 1 > TMP/work/body.md && ln -s work TMP/link");
    for command in [
        "make 2>&1 | tee TMP/work/body.md",
        "cat > TMP/work/body.md <<'EOF'\ntext\nEOF",
        ": > TMP/work/../work/./body.md",
        "ls > TMP/link/body.md",
        "ls > \"${TMPDIR:-/tmp}/work/body.md\"",
        "ls > ../tmp/work/body.md",
        "ls > ~/tmp/work/body.md",
        "name=body; out=TMP/work/$name.md; ls > \"$out\"",
        "cd TMP/work && ls > body.md",
        "cd TMP/work; ls > \"$PWD/body.md\"",
        "sudo sh -c 'ls > TMP/work/body.md'",
        "save() { ls > \"$1\"; }; save TMP/work/body.md",
        "curl -sSo TMP/work/body.md example.com",
        "cp docs/body.md TMP/work",
        "cp notes.md TMP/work/body.md",
        "mv TMP/work/body.md mine.md",
        "python3 -c \"open('TMP/work/body.md', 'w').write('x')\"",
        "sed -i s/a/b/ TMP/work/body.md",
        "perl -pi -e s/a/b/ TMP/work/body.md",
        "rm TMP/work/body.md",
        "make >& TMP/work/body.md",
        "dd if=a of=TMP/work/body.md",
        "gzip TMP/work/body.md",
        "cp -t TMP/work body.md",
        "find TMP/ -name '*.md' -delete",
        "rm -f TMP/work/*.md",
        "rm -rf TMP/work/",
        "rm -r TMP/w?r*",
        "find TMP/work -name '*.md' -delete",
    ] {
        other.may_not(command);
    }
    let patch = "*** Begin Patch\n  *** Delete File: TMP/work/body.md\n*** End Patch";
    for (tool, input) in [
        ("Write", json!({ "file_path": "TMP/work/body.md" })),
        ("Edit", json!({ "path": "TMP/work/body.md" })),
        ("apply_patch", json!({ "command": patch })),
    ] {
        assert!(other.ask_tool(tool, input).is_a_denial(), "{tool}");
    }
    let input = json!({ "command": "ls > body.md", "dir_path": "../tmp/work" });
    let gemini = machine.project.pipe(
        "hook",
        &other
            .event("BeforeTool", "run_shell_command", input)
            .to_string(),
    );
    assert_eq!(gemini.json()["decision"], "deny");
}

#[test]
fn what_is_harmless_locked_or_in_doubt_passes() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.does("mkdir TMP/work && echo 1 > TMP/work/body.md && ln -s work/body.md TMP/link");
    for command in [
        "ls >> TMP/work/body.md",
        "ls | tee -a TMP/work/body.md",
        "mkdir -p TMP/work && touch TMP/work/body.md",
        "ls > TMP/work/body.md.2",
        "echo 'ls > TMP/work/body.md'",
        "# ls > TMP/work/body.md",
        "cat > run.sh <<'EOF'\n#!/bin/sh\nrm TMP/work/body.md\nEOF",
        "unused() { ls > TMP/work/body.md; }",
        "ls > TMP/work/$NAME.md",
        "ls > \"${OUT:-TMP/work/body.md}\"",
        "out=mine; [ -n \"$CI\" ] && out=TMP/work/body.md; ls > $out",
        "out=TMP/work/body.md; out=$(mktemp); ls > $out",
        "if true; then cd src; else cd TMP/work; fi; ls > body.md",
        "(cd TMP/work); ls > body.md",
        "cd TMP/work && cd \"$OTHER\" && ls > body.md",
        "cd TMP/work && cd - && ls > body.md",
        "cd TMP/work && env -C /srv rm body.md",
        "cd TMP/work && uv run --directory /srv rm body.md",
        "ssh host 'rm TMP/work/body.md'",
        "docker run image rm TMP/work/body.md",
        "flock TMP/lock sh -c 'ls > TMP/work/body.md'",
        "flock TMP/lock -c 'ls > TMP/work/body.md'",
        "promptlint claim run --key body -- rm TMP/work/body.md",
        "promptlint claim run --key body -- sh <<EOF\nrm TMP/work/body.md\nEOF",
        "cp notes.md TMP/work",
        "rm TMP/link",
        "rm 'TMP/work/*.md'",
        "out=TMP/work/body.md; read -r out; ls > $out",
        "rm -f TMP/work/*.log TMP/w*",
        "rmdir TMP/work",
        "rm -rf TMP/wor",
    ] {
        other.may(command);
    }
    for command in [
        "find TMP/work -mtime +7 -delete",
        "ls TMP/work | grep old | xargs rm",
        "cp -n a TMP/work/body.md",
        "rsync -an a TMP/work/body.md",
        "gzip -k TMP/work/body.md",
        "perl -Mstrict -ne print TMP/work/body.md",
        "[ -f TMP/work/body.md ] || curl -o TMP/work/body.md example.com",
    ] {
        assert!(!other.ask(command).is_a_denial(), "{command}");
    }
}

#[test]
fn only_temp_files_are_shared_names() {
    let machine = Machine::new();
    let (first, second) = (machine.session("first"), machine.session("second"));
    let private = first.shell("promptlint scratch --per worktree");
    for command in [
        "ls > notes.md",
        "ls > /dev/null",
        &format!("ls > {private}/a"),
    ] {
        first.does(command);
        second.does(command);
    }
}

#[test]
fn a_reader_from_another_session_gets_a_note() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.subagent("one").does("ls > TMP/body.md");
    assert!(
        other
            .ask("gh pr create --body-file TMP/body.md")
            .is_a_note_on("that agent's data")
    );
    assert!(
        other
            .ask_tool("Read", json!({ "file_path": "TMP/body.md" }))
            .is_a_note_on("session first")
    );
    first.subagent("two").may("cat TMP/body.md");

    let gemini =
        |name| other.send(&other.event(name, "read_file", json!({ "file_path": "TMP/body.md" })));
    assert_eq!(gemini("BeforeTool"), Answer::Silence);
    assert!(gemini("AfterTool").is_a_note_on("that agent's data"));
    assert_eq!(gemini("AfterTool"), Answer::Silence);
}

#[test]
fn a_denied_call_takes_nothing() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.does("ls > TMP/b");
    other.may_not("ls > TMP/a; ls > TMP/b");
    first.may("ls > TMP/a");
}

#[test]
fn a_name_is_free_when_its_file_is_absent() {
    let machine = Machine::new();
    let [first, other] = machine.rivals();
    first.does("ls > TMP/brief && rm TMP/brief");
    other.may("ls > TMP/brief");

    first.does("ls > TMP/kept; ls > TMP/removed");
    first.does("rm TMP/rem*");
    other.may("ls > TMP/removed");

    first.may("ls > TMP/refused");
    other.may_not("ls > TMP/refused");
    machine.let_seconds_pass(11);
    other.may("ls > TMP/refused");
    other.may_not("ls > TMP/kept");
}

#[test]
fn of_twelve_rivals_exactly_one_gets_a_new_name() {
    for _ in 0..5 {
        let machine = Machine::new();
        let start = |_| {
            let mut hook = machine.project.command("hook");
            hook.stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap()
        };
        let mut hooks: Vec<_> = (0..12).map(start).collect();
        for (number, hook) in hooks.iter_mut().enumerate() {
            let session = number.to_string();
            let event = machine.session(&session).event(
                "PreToolUse",
                "Bash",
                json!({ "command": "ls > TMP/a" }),
            );
            write!(hook.stdin.take().unwrap(), "{event}").unwrap();
        }
        let answers = hooks.into_iter().map(|hook| Answer::of(Run::after(hook)));
        assert_eq!(answers.filter(|answer| !answer.is_a_denial()).count(), 1);
    }
}

#[test]
fn the_config_can_allow_warn_or_turn_it_off() {
    for (config, is_warned) in [
        (
            "[[allow]]\nresource = '$TMPDIR/*.md'\nreason = 'on purpose'",
            false,
        ),
        (
            "[[allow]]\nresource = '/*/body.md'\nreason = 'on purpose'\nrules = ['fixed-temp-path']",
            false,
        ),
        ("guard.mode = 'off'", false),
        ("guard.mode = 'warn'", true),
    ] {
        let machine = Machine::with_config(config);
        let [first, other] = machine.rivals();
        first.does("ls > TMP/body.md");
        let answer = other.ask("ls > TMP/body.md");
        assert!(
            if is_warned {
                answer.is_a_note_on("session first")
            } else {
                answer == Answer::Silence
            },
            "{config}"
        );
    }
}
