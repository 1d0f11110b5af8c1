//! `init --host`, and the packages that hold the same hooks.

use std::fs;

use serde_json::Value;

use crate::support::{Run, Sandbox, repository_file};

const HOSTS: [(&str, &str, &str); 3] = [
    ("claude", ".claude/settings.json", ".claude/skills"),
    ("codex", ".codex/hooks.json", ".agents/skills"),
    ("gemini", ".gemini/settings.json", ".agents/skills"),
];

fn shipped(path: &str) -> String {
    fs::read_to_string(repository_file(path)).unwrap()
}

#[test]
fn it_says_what_it_changed_and_changes_nothing_a_second_time() {
    for (host, settings, skills) in HOSTS {
        let project = Sandbox::repository(&[]);
        project
            .run(&format!("init --host {host}"))
            .fails(0, &format!("SessionEnd to {settings}"));
        assert_eq!(
            project.read(&format!("{skills}/promptlint/SKILL.md")),
            shipped("skills/promptlint/SKILL.md")
        );
        project.commit_all();
        assert_eq!(
            project
                .run(&format!("init --host {host}"))
                .fails(0, "nothing to change")
                .stdout,
            ""
        );
        assert_eq!(project.git("status --short"), "");
        assert_eq!(project.found(""), [""; 0]);
    }
}

#[test]
fn what_is_there_stays_byte_for_byte() {
    let old = "\u{feff}{\r\n\t\"z\": 1.50, // why\r\n\t\"hooks\": {\r\n\t\t\"PreToolUse\": [{\"hooks\": []}],\r\n\t\t\"PostToolUse\": [\r\n\
        \t\t\t{\"matcher\": \"Edit|Write\", \"hooks\": [{\"command\": \"promptlint hook\"}]} // ours\r\n\t\t]\r\n\t}\r\n}";
    let project = Sandbox::repository(&[
        (".claude/settings.json", old),
        (".claude/skills/promptlint/SKILL.md", "Ours."),
    ]);
    project.run("init --host claude").fails(0, "is kept");
    let new = project.read(".claude/settings.json");
    let mut rest = new.chars();
    assert!(old.chars().all(|kept| rest.any(|c| c == kept)), "{new}");
    assert_eq!(new.matches('\n').count(), new.matches("\r\n").count());
    let plain = new
        .replace('\u{feff}', "")
        .replace("// why", "")
        .replace("// ours", "");
    let hooks = &serde_json::from_str::<Value>(&plain).unwrap()["hooks"];
    assert_eq!(
        hooks["PostToolUse"][1]["matcher"],
        "Bash|MultiEdit|NotebookEdit"
    );
    assert_eq!(hooks["PreToolUse"].as_array().unwrap().len(), 2);
    assert_eq!(project.read(".claude/skills/promptlint/SKILL.md"), "Ours.");
}

#[test]
fn a_hook_of_one_s_own_is_not_doubled() {
    let own = r#"{"hooks": {}, "hooks": {"BeforeTool": [
        {"matcher": "^(run_shell_command|write_file)$", "hooks": [{"command": "\"$HOME/bin/promptlint\" hook"}]},
        {"matcher": "replace|read_file", "hooks": [{"command": "promptlint", "args": ["hook"]}]}]}}"#;
    let project = Sandbox::repository(&[(".gemini/settings.json", own)]);
    project
        .run("init --host gemini")
        .fails(0, "added hooks for AfterTool, ");
    project
        .run("init --host gemini")
        .fails(0, "nothing to change");
}

#[test]
fn settings_that_cannot_be_parsed_are_left_untouched() {
    for (settings, cause) in [
        ("{\"hooks\": ", "not valid JSON"),
        ("{\"hooks\": []}", "no list in an object"),
        ("[]", "no list"),
    ] {
        let project = Sandbox::repository(&[(".gemini/settings.json", settings)]);
        project
            .run("init --host gemini")
            .fails(2, "is left as it is")
            .fails(2, cause);
        assert_eq!(project.git("status --short"), "");
    }
}

#[test]
fn a_teammate_who_lacks_promptlint_is_not_blocked() {
    let project = Sandbox::repository(&[]);
    project.run("init --host claude").ok();
    let settings: Value = serde_json::from_str(&project.read(".claude/settings.json")).unwrap();
    let command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
        .as_str()
        .unwrap();
    let run = Run::of(
        project
            .program("/bin/sh")
            .args(["-c", command])
            .env("PATH", &project.root),
    );
    assert_eq!((run.code, run.stdout + &run.stderr), (0, String::new()));
}

#[test]
fn codex_gets_its_sandbox_setting_but_no_machine_s_path_is_committed() {
    let project = Sandbox::repository(&[]);
    let setting = format!(
        "writable_roots = [{:?}]",
        project.root.join(".git/promptlint")
    );
    project.run("init --host codex").ok();
    assert!(
        project.read(".codex/config.toml").contains(&setting)
            && project.root.join(".git/promptlint").is_dir()
    );
    assert_eq!(
        project.git("status --short --untracked-files=all .codex"),
        "?? .codex/hooks.json"
    );

    let project = Sandbox::repository(&[(".codex/config.toml", "model = 'ours'")]);
    project
        .run("init --host codex")
        .fails(0, "sandbox_workspace_write.writable_roots = [");
    assert_eq!(project.read(".codex/config.toml"), "model = 'ours'");
}

#[test]
fn the_plugin_and_the_extension_hold_what_init_writes() {
    let project = Sandbox::repository(&[]);
    project.run("init --host claude --host gemini").ok();
    for (host, manifest) in [
        ("claude", ".claude-plugin/plugin.json"),
        ("gemini", "gemini-extension.json"),
    ] {
        let packed = |path| shipped(&format!("plugins/{host}/{path}"));
        assert_eq!(
            packed("hooks/hooks.json"),
            project.read(&format!(".{host}/settings.json"))
        );
        assert_eq!(
            packed("skills/promptlint/SKILL.md"),
            shipped("skills/promptlint/SKILL.md")
        );
        let manifest: Value = serde_json::from_str(&packed(manifest)).unwrap();
        assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
    }
}
