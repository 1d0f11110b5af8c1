//! The language server.

mod editor;

use editor::Editor;
use serde_json::json;

use crate::support::{BINARY, RACE, Run, Sandbox, repository_file};

#[test]
fn diagnostics_follow_the_unsaved_text_in_utf_16() {
    let project = Sandbox::repository(&[
        ("AGENTS.md", "Clean.\n"),
        ("é x/CLAUDE.md", "😀 Read `/tmp/sizes.txt`.\n"),
    ]);
    let mut editor = Editor::start(&project);
    assert!(editor.open("AGENTS.md", "Clean.\n").is_empty());
    let found = editor.change(
        "AGENTS.md",
        "# Steps\r\n\r\n😀 Run `du > /tmp/sizes.txt`.\r\n",
    );
    let range =
        json!({ "start": { "line": 2, "character": 13 }, "end": { "line": 2, "character": 27 } });
    assert_eq!(
        [&found[0]["code"], &found[0]["severity"], &found[0]["range"]],
        [&json!("fixed-temp-path"), &json!(1), &range]
    );
    let related = &found[0]["relatedInformation"][0]["location"];
    assert_eq!(related["uri"], editor.uri("é x/CLAUDE.md"));
    assert_eq!(related["range"]["start"]["character"], 9);

    let place =
        json!({ "textDocument": { "uri": editor.uri("AGENTS.md") }, "position": range["start"] });
    let hover = editor.ask("textDocument/hover", place);
    assert!(
        hover["result"]["contents"]["value"]
            .as_str()
            .unwrap()
            .contains("2. run B overwrites it")
    );
    assert!(editor.change("AGENTS.md", "Clean again.\n").is_empty());
    assert_eq!(editor.quit(), Some(0));
}

#[test]
fn they_are_what_check_says() {
    let project = Sandbox::example();
    let (findings, mut editor) = (project.findings(""), Editor::start(&project));
    assert!(findings.len() > 1);
    for in_file in findings.chunk_by(|a, b| a["location"]["path"] == b["location"]["path"]) {
        let path = in_file[0]["location"]["path"].as_str().unwrap();
        let shown = editor.open(path, &project.read(path));
        let shown = shown.iter().map(|it| {
            (
                &it["message"],
                it["range"]["start"]["line"].as_u64().map(|line| line + 1),
            )
        });
        assert!(
            shown.eq(in_file
                .iter()
                .map(|it| (&it["message"], it["location"]["line"].as_u64()))),
            "{path}"
        );
    }
}

#[test]
fn only_instructions_get_any_even_if_they_were_never_saved() {
    let project = Sandbox::repository(&[("notes.md", RACE), ("app.py", "open('/tmp/a', 'w')")]);
    let mut editor = Editor::start(&project);
    assert!(editor.open("notes.md", RACE).is_empty());
    assert!(editor.open("app.py", &project.read("app.py")).is_empty());
    assert_eq!(editor.open("new/AGENTS.md", RACE).len(), 1);
}

#[test]
fn they_follow_the_config_the_baseline_and_related_files() {
    let project = Sandbox::repository(&[("AGENTS.md", RACE), ("CLAUDE.md", "Clean.\n")]);
    let mut editor = Editor::start(&project);
    editor.open("AGENTS.md", RACE);
    project.write("CLAUDE.md", "Read `/tmp/sizes.txt`.\n");
    editor.diagnostics("AGENTS.md", |all| all[0]["relatedInformation"] != json!([]));

    let mut save = |path, text: &str, wanted: fn(&[serde_json::Value]) -> bool| {
        project.write(path, text);
        editor.tell(
            "textDocument/didSave",
            json!({ "textDocument": { "uri": editor.uri(path) } }),
        );
        editor.diagnostics("AGENTS.md", wanted);
    };
    project.run("check --write-baseline known.json").ok();
    save("promptlint.toml", "broken =", <[_]>::is_empty);
    save(
        "promptlint.toml",
        "rules.fixed-temp-path = 'warning'",
        |all| all.len() == 1 && all[0]["severity"] == 2,
    );
    save(
        "promptlint.toml",
        "baseline = 'known.json'",
        <[_]>::is_empty,
    );
    save("known.json", r#"{"version": 1, "findings": []}"#, |all| {
        all.len() == 1
    });
}

#[test]
fn the_actions_are_the_fix_and_a_comment() {
    let block =
        "```sh\nmake > /tmp/make.log 2> /tmp/make.err\ntail /tmp/make.log /tmp/make.err\n```\n";
    for (text, is_safe) in [(block, true), (RACE, false)] {
        let project = Sandbox::repository(&[("AGENTS.md", text)]);
        let mut editor = Editor::start(&project);
        let found = editor.open("AGENTS.md", text);
        let [fix, ignore] = &editor.actions("AGENTS.md", &found[0])[..] else {
            panic!()
        };
        assert_eq!(
            fix["title"].as_str().unwrap().contains("(unsafe: "),
            !is_safe
        );
        let ignored = editor.apply(ignore, "AGENTS.md", text);
        assert!(editor.change("AGENTS.md", &ignored).is_empty());
        project.run("check --fix --unsafe-fixes").ok();
        assert_eq!(
            editor.apply(fix, "AGENTS.md", text),
            project.read("AGENTS.md")
        );
    }
}

#[test]
fn the_fix_of_a_hand_off_changes_all_its_files() {
    let project = Sandbox::repository(&[
        ("AGENTS.md", RACE),
        ("sub/AGENTS.md", "Run `cat /tmp/sizes.txt`.\n"),
    ]);
    let mut editor = Editor::start(&project);
    let found = editor.open("AGENTS.md", RACE);
    let changes = editor.actions("AGENTS.md", &found[0])[0]["edit"]["changes"].clone();
    assert!(
        changes[editor.uri("sub/AGENTS.md")].is_array()
            && changes[editor.uri("AGENTS.md")].is_array()
    );
}

#[test]
fn a_fix_fits_the_disk_as_it_is_now() {
    let reader = "Run `cat /tmp/sizes.txt`.\n";
    let project = Sandbox::repository(&[("AGENTS.md", RACE), ("sub/AGENTS.md", reader)]);
    let mut editor = Editor::start(&project);
    let found = editor.open("AGENTS.md", RACE);
    editor.actions("AGENTS.md", &found[0]);
    let longer = format!("# A title\n\n{reader}");
    project.write("sub/AGENTS.md", &longer);
    let fix = &editor.actions("AGENTS.md", &found[0])[0];
    assert!(
        editor
            .apply(fix, "sub/AGENTS.md", &longer)
            .starts_with("# A title\n\nRun `promptlint")
    );

    project.write("sub/AGENTS.md", [b"\xe9 ", reader.as_bytes()].concat());
    assert_eq!(editor.actions("AGENTS.md", &found[0]).len(), 1);
}

#[test]
fn a_link_and_its_target_are_two_documents_and_a_mark_takes_a_column() {
    let project = Sandbox::repository(&[("AGENTS.md", RACE)]);
    project.link("CLAUDE.md", "AGENTS.md");
    let mut editor = Editor::start(&project);
    let found = editor.open("AGENTS.md", &format!("\u{feff}{RACE}"));
    assert_eq!(found[0]["range"]["start"]["character"], 11);
    assert!(editor.open("CLAUDE.md", "Clean.\n").is_empty());
    assert!(
        editor.actions("AGENTS.md", &found[0])[0]["edit"]["changes"][editor.uri("AGENTS.md")]
            .is_array()
    );
}

#[test]
fn a_script_is_checked_once_it_is_saved_even_after_git_init() {
    let project = Sandbox::with(&[("CLAUDE.md", "Run `sh go.sh`.\n")]);
    let (mut editor, script) = (Editor::start(&project), "du > /tmp/sizes.txt\n");
    editor.open("CLAUDE.md", &project.read("CLAUDE.md"));
    editor.open("go.sh", script);
    project.git("init -q ..");
    project.write("go.sh", script);
    editor.tell(
        "textDocument/didSave",
        json!({ "textDocument": { "uri": editor.uri("go.sh") } }),
    );
    editor.diagnostics("go.sh", |all| all.len() == 1);
}

#[test]
fn a_bad_message_or_file_does_not_end_it() {
    let project = Sandbox::repository(&[("AGENTS.md", "")]);
    let mut editor = Editor::start(&project);
    editor.write(b"nonsense\r\nContent-Length: 3\r\n\r\n{]\xff");
    editor.tell("textDocument/didOpen", json!({ "textDocument": 7 }));
    assert_eq!(
        editor.ask("textDocument/hover", json!([]))["error"]["code"],
        -32602
    );
    assert_eq!(
        editor.ask("textDocument/rename", json!({}))["error"]["code"],
        -32601
    );
    editor.open("AGENTS.md", "");
    let too_deep = format!(
        "```sh\n{}du > /tmp/a{}\n```\n",
        "( ".repeat(500),
        " )".repeat(500)
    );
    assert!(
        editor.change("AGENTS.md", &too_deep)[0]["message"]
            .as_str()
            .unwrap()
            .starts_with("not checked: ")
    );
    assert_eq!(
        editor.change("AGENTS.md", RACE)[0]["code"],
        "fixed-temp-path"
    );
}

#[test]
#[ignore = "needs Neovim, which .ci/run installs"]
fn neovim_shows_an_unsaved_race_and_applies_the_fix() {
    let project = Sandbox::repository(&[("AGENTS.md", "# Steps\n")]);
    let mut neovim = project.program("nvim");
    neovim
        .args(["--headless", "--clean", "-l"])
        .arg(repository_file("tests/cli/lsp/neovim.lua"))
        .arg(BINARY)
        .env("TMPDIR", &project.top);
    let buffer = Run::of(&mut neovim).ok();
    assert!(
        buffer.contains("mktemp -d") && !buffer.contains("/tmp/make.log"),
        "{buffer}"
    );
    assert_eq!(project.read("AGENTS.md"), "# Steps\n");
}
