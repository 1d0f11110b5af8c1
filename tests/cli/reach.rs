//! The scripts, settings and documents that instructions lead to.

use serde_json::json;

use crate::support::{RACE, Sandbox};

const SHELL: &str = "#!/bin/sh\ndu > /tmp/sizes.txt\n";

/// Whether `target` is checked, in a project with it and the other files. Without shortcuts it is the same.
fn reaches(files: &[(&str, &str)], target: &str) -> bool {
    let project = Sandbox::with(files);
    project.write(
        target,
        if target.ends_with(".md") {
            ""
        } else {
            "#!/bin/sh\n"
        },
    );
    let listed = project.run("check --files").ok();
    assert_eq!(listed, project.run("check --files --no-shortcuts").ok());
    listed.lines().any(|line| line == target)
}

fn hook(command: &str) -> String {
    json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}).to_string()
}

#[test]
fn a_script_is_reached_if_the_reader_is_told_to_run_it() {
    for (text, is_reached) in [
        ("Run `tools/go.sh`.", true),
        ("Run tools/go.sh first.", true),
        ("```sh\ncd tools && ./go.sh --all\n```", true),
        (
            "```sh\nT=tools\n```\n\n```sh\nsudo bash \"$T/go.sh\"\n```",
            true,
        ),
        (
            "`bash \"$(git rev-parse --show-toplevel)/tools/go.sh\"`",
            true,
        ),
        ("| `./tools/go.sh` | builds it |\n|---|---|", true),
        ("Run these:\n\n- `tools/go.sh`", true),
        ("Before pushing run `tools/go.sh`.", true),
        ("CI signs it. For a local build run `tools/go.sh`.", true),
        (
            "End-to-end tests: `tools/go.sh`. Never edit the results.",
            true,
        ),
        ("`tools/go.sh` builds a fresh copy.", true),
        ("Real runs go through `bash tools/go.sh --all`.", true),
        ("| `tools/go.sh` | builds it |\n|---|---|", true),
        ("For a refactor, `tools/go.sh` compares the builds.", true),
        ("The driver is `tools/go.sh`; start it now.", true),
        ("本地启动用 `tools/go.sh`。", true),
        ("`tools/go.sh` is what CI starts.", false),
        ("- `tools/go.sh`: never run this", false),
        ("`tools/go.sh` runs inside the container.", false),
        ("## Legacy scripts\n\n- `tools/go.sh`", false),
        ("We replaced `tools/go.sh` with a target.", false),
        ("The list of targets is in `tools/go.sh`.", false),
        ("Files to update:\n\n- `tools/go.sh`", false),
        ("Never run `tools/go.sh`.", false),
        ("Ask the user to start it with `./tools/go.sh`.", false),
        ("Ask the user to confirm, and run `./tools/go.sh`.", true),
        ("The nightly job runs `tools/go.sh`.", false),
        ("Edit `tools/go.sh` to add a target.", false),
        (
            "```sh\ncat tools/go.sh\nssh build tools/go.sh\n# tools/go.sh\n```",
            false,
        ),
    ] {
        assert_eq!(
            reaches(&[("AGENTS.md", text)], "tools/go.sh"),
            is_reached,
            "{text}"
        );
    }
    assert!(!reaches(
        &[("README.md", "Run `tools/go.sh`.")],
        "tools/go.sh"
    ));
}

#[test]
fn a_map_of_the_code_offers_no_module_and_no_installer() {
    for target in ["src/tools/search.py", "tools/install.sh"] {
        let text = format!("- `{target}`: where it all starts");
        assert!(!reaches(&[("AGENTS.md", &text)], target), "{target}");
    }
}

#[test]
fn a_script_is_reached_through_whatever_runs_it() {
    for (command, is_reached) in [
        ("pnpm tsx src/go.ts", true),
        ("npx tsx@latest src/go.ts", true),
        ("node --env-file .env src/go.js", true),
        ("python3.12 src/go.py", true),
        ("conda run -n lab python src/go.py", true),
        ("doppler run -- src/go.sh", true),
        ("bash -c src/go.sh", true),
        ("grep python src/go.py", false),
        ("shellcheck -s bash src/go.sh", false),
        ("pnpm prettier src/go.ts", false),
        ("docker exec app python src/go.py", false),
    ] {
        let (text, target) = (
            format!("```sh\n{command}\n```"),
            command.rsplit(' ').next().unwrap(),
        );
        assert_eq!(
            reaches(&[("AGENTS.md", &text)], target),
            is_reached,
            "{command}"
        );
    }
}

#[test]
fn a_launcher_reaches_the_handler_that_it_is_given() {
    for (command, target, is_reached) in [
        ("hooks/run-hook.cmd review", "hooks/review", true),
        ("hooks/run-hook review", "hooks/review.sh", true),
        (
            "node hooks/dispatch.cjs review",
            "hooks/handlers/review.cjs",
            true,
        ),
        ("hooks/docker.sh review", "hooks/review.sh", false),
    ] {
        let (settings, launcher) = (hook(command), command.rsplit(' ').nth(1).unwrap());
        let files = [(".claude/settings.json", &*settings), (launcher, "")];
        assert_eq!(reaches(&files, target), is_reached, "{command}");
    }
}

#[test]
fn a_hook_reaches_its_powershell_script() {
    for command in [
        "pwsh -File hooks/go.ps1 now",
        "powershell -NoProfile -ExecutionPolicy Bypass -File hooks/go.ps1",
    ] {
        let settings = hook(command);
        assert!(
            reaches(&[(".claude/settings.json", &settings)], "hooks/go.ps1"),
            "{command}"
        );
    }
}

#[test]
fn a_document_is_reached_if_it_is_binding() {
    for (text, is_reached) in [
        ("Follow [the steps](docs/release.md#tagging).", true),
        ("Read `docs/release.md` before you tag.", true),
        ("Follow these:\n\n- docs/release.md", true),
        ("See docs/release.md for the history.", false),
        ("Do not follow docs/release.md.", false),
    ] {
        assert_eq!(
            reaches(&[("AGENTS.md", text)], "docs/release.md"),
            is_reached,
            "{text}"
        );
    }
}

#[test]
fn a_skill_bundles_its_scripts_but_not_its_tests_or_examples() {
    for (path, is_reached) in [
        ("s/scripts/go.py", true),
        ("s/go", true),
        ("s/scripts/test_go.py", false),
        ("s/tests/go.sh", false),
        ("s/examples/app.js", false),
        ("s/scripts/chart.min.js", false),
    ] {
        assert_eq!(reaches(&[("s/SKILL.md", "")], path), is_reached, "{path}");
    }
}

#[test]
fn hosts_variables_pick_the_right_one_of_two_namesakes() {
    let (settings, plugin) = (
        hook("\"$CLAUDE_PROJECT_DIR\"/scripts/go.sh"),
        hook("${CLAUDE_PLUGIN_ROOT}/scripts/go.sh"),
    );
    for (file, text, right, wrong) in [
        (
            ".claude/settings.json",
            &*settings,
            "scripts/go.sh",
            ".claude/scripts/go.sh",
        ),
        (
            "p/hooks/hooks.json",
            &plugin,
            "p/scripts/go.sh",
            "p/hooks/scripts/go.sh",
        ),
        (
            "AGENTS.md",
            "Run `~/.claude/kit/go.sh x`.",
            "src/kit/go.sh",
            "src/other/go.sh",
        ),
    ] {
        assert!(reaches(&[(file, text), (wrong, SHELL)], right), "{text}");
        assert!(!reaches(&[(file, text), (right, SHELL)], wrong), "{text}");
    }
}

#[test]
fn scripts_lead_to_what_they_source_call_and_import() {
    for (first, text, target) in [
        (
            "a.sh",
            "here=$(cd \"$(dirname \"$0\")\" && pwd)\n. \"$here/../lib/b.sh\"",
            "lib/b.sh",
        ),
        (
            "a.sh",
            "for part in \"$HERE\"/parts/*.sh; do source \"$part\"; done",
            "bin/parts/b.sh",
        ),
        ("a.sh", "python3 -m kit.b", "kit/b.py"),
        ("a.py", "from kit import b", "bin/kit/b.py"),
        (
            "a.py",
            "subprocess.run([sys.executable, str(Path(__file__).parent / 'b.py')])",
            "bin/b.py",
        ),
        ("a.ts", "import { b } from './b.js'", "bin/b.ts"),
        ("a.cjs", "require('../lib')", "lib/index.js"),
    ] {
        let (path, order) = (format!("bin/{first}"), format!("Run `bin/{first}`."));
        assert!(
            reaches(&[("AGENTS.md", &order), (&path, text)], target),
            "{text}"
        );
    }
    let only_names_it = [
        ("AGENTS.md", "Run `./a.sh`."),
        ("a.sh", "# ./b.sh\necho 'then ./b.sh'"),
    ];
    assert!(!reaches(&only_names_it, "b.sh"));
}

#[test]
fn an_import_in_a_code_block_leads_nowhere() {
    let text = "Run this:\n\n```python\nimport app\nopen('/tmp/a', 'w')\n```\n";
    assert!(!reaches(&[("AGENTS.md", text)], "app.py"));
}

#[test]
fn a_manual_about_agents_is_no_rule_file() {
    assert!(!reaches(&[], "docs/agents.md"));
    assert!(!reaches(&[], "site/docs/hosts/gemini.md"));
    assert!(reaches(&[], "docs/AGENTS.md"));
    assert!(reaches(&[], "api/agents.md"));
}

#[test]
fn commands_beside_agents_make_a_plugin() {
    assert!(reaches(
        &[("kit/agents/tester.md", "")],
        "kit/commands/ship.md"
    ));
    assert!(!reaches(&[], "kit/commands/ship.md"));
    assert!(!reaches(
        &[("docs/agents/tester.md", "")],
        "docs/commands/ship.md"
    ));
}

#[test]
fn a_folder_that_no_host_claims_holds_prompts_if_they_read_so() {
    let is_read = |path, text| {
        let listed = Sandbox::with(&[(path, text)]).run("check --files").ok();
        !listed.is_empty()
    };
    let (command, page) = (
        "---\ndescription: Ship it\n---\n",
        "---\ntitle: Ship\ndescription: How\n---\n",
    );
    for (path, text) in [
        ("kit/commands/ship.md", command),
        ("kit/commands/ship.md", "Ship $ARGUMENTS.\n"),
        (
            "agents/web/css/tester.md",
            "# Tester\n\nYou are a tester.\n",
        ),
        ("assets/style.mdc", "---\nalwaysApply: true\n---\n"),
        ("prompts/ship.md", ""),
        ("kit/slash-commands/ship.md", command),
        ("kit/notes/ship.md", "---\nargument-hint: VERSION\n---\n"),
        (".newhost/commands/ship.md", ""),
        (".claude/roles/mentor.md", ""),
    ] {
        assert!(is_read(path, text), "{path}");
    }
    for (path, text) in [
        ("kit/commands/ship.md", page),
        ("kit/commands/ship.md", "# ship\n\nUploads the build.\n"),
        ("docs/commands/ship.md", command),
        ("docs/prompts/ship.md", ""),
        ("docs/ship.md", "---\nargument-hint: VERSION\n---\n"),
        ("kit/user-agent/ship.md", command),
        ("rules-of-chess/ship.md", command),
        ("kit/notes/ship.md", command),
        (".github/workflows/ship.md", command),
        ("fixtures/commands/ship.md", command),
        ("prompts/CHANGELOG.md", ""),
        (".venv/lib/agents/ship.md", command),
    ] {
        assert!(!is_read(path, text), "{path}");
    }
}

#[test]
fn a_readme_that_only_looks_at_a_scripts_file_is_quiet() {
    let project = Sandbox::with(&[
        ("s/SKILL.md", ""),
        ("s/README.md", "```sh\ncat /tmp/sizes.txt\n```"),
        ("s/measure.sh", SHELL),
    ]);
    let findings = project.findings("");
    assert_eq!(findings.len(), 1);
    assert_eq!(findings[0]["location"]["path"], "s/measure.sh");
}

#[test]
fn manifests_name_prompts_and_hooks() {
    let manifest =
        r#"{"commands": ["./steps"], "agents": "./crew/a.md", "hooks": "./wiring.json"}"#;
    let files = [
        ("p/.claude-plugin/plugin.json", manifest),
        ("p/wiring.json", &hook("sh ${CLAUDE_PLUGIN_ROOT}/go.sh")),
    ];
    for target in ["p/steps/deep/a.md", "p/crew/a.md", "p/go.sh", "p/bin/tool"] {
        assert!(reaches(&files, target), "{target}");
    }
    assert!(!reaches(&files, "p/crew/b.md"));
}

#[test]
fn commands_in_settings_are_read_in_every_form() {
    for (path, text) in [
        (
            ".mcp.json",
            r#"{"mcpServers": {"a": {"args": ["-c", "du > /tmp/a"], "command": "sh"}}}"#,
        ),
        (
            ".github/hooks/a.json",
            r#"{"hooks": {"start": [{"bash": "du > /tmp/a"}]}}"#,
        ),
        (
            ".claude/settings.json",
            r#"{"hooks": {"Stop": [{"prompt": "Save it to /tmp/a."}]}}"#,
        ),
        (".codex/config.toml", r#"notify = ["tee", "/tmp/a"]"#),
    ] {
        assert_eq!(
            Sandbox::with(&[(path, text)]).found(""),
            [format!("{path}:1 fixed-temp-path")]
        );
    }
}

#[test]
fn fixtures_are_quiet_unless_they_are_asked_for() {
    let project = Sandbox::repository(&[
        ("tests/fixtures/bad/AGENTS.md", RACE),
        ("tests/bad/SKILL.md", RACE),
        ("tests/AGENTS.md", ""),
        (".claude/skills/test/SKILL.md", ""),
    ]);
    assert_eq!(
        project.run("check --files").ok(),
        ".claude/skills/test/SKILL.md\ntests/AGENTS.md"
    );
    assert_eq!(project.found("tests/fixtures/bad").len(), 1);
}

#[test]
fn a_finding_says_how_its_script_is_reached_and_speaks_its_language() {
    let project = Sandbox::with(&[
        (
            "AGENTS.md",
            "# Steps\n\nRun `./a.sh`, then read /tmp/out.txt.\n",
        ),
        ("a.sh", "./a.sh\npython3 b.py\n"),
        (
            "b.py",
            "import os\nopen(os.path.join('/tmp', 'out.txt'), 'w')\n",
        ),
    ]);
    for arguments in ["", "b.py", "--force-exclude b.py"] {
        let finding = project.findings(arguments).pop().unwrap();
        assert_eq!(finding["reached_from"], json!({"path": "a.sh", "line": 2}));
        assert_eq!(finding["related"][0]["path"], "AGENTS.md");
        assert!(
            finding["help"]
                .as_str()
                .unwrap()
                .contains("tempfile.mkdtemp")
        );
    }
    assert!(
        project
            .run("check")
            .stdout
            .contains("Agents get here from a.sh:2")
    );
    assert!(project.run("state").stdout.contains("b.py"));
    project.run("check --fix --unsafe-fixes");
    assert!(project.read("AGENTS.md").contains("/tmp/out.txt"));
}

#[test]
fn only_a_script_that_is_reached_is_checked_after_an_edit() {
    let project = Sandbox::repository(&[
        ("AGENTS.md", "Run `./a.sh`."),
        ("a.sh", SHELL),
        ("b.sh", SHELL),
    ]);
    assert_eq!(
        project.found("--force-exclude a.sh b.sh"),
        ["a.sh:2 fixed-temp-path"]
    );
    let answer = |file: &str| {
        project
            .pipe(
                "hook",
                &json!({"tool_input": {"file_path": file}}).to_string(),
            )
            .ok()
    };
    assert!(answer("a.sh").contains("/tmp/sizes.txt") && answer("b.sh").is_empty());
}

#[test]
fn scripts_can_be_left_unread() {
    let project = Sandbox::with(&[
        ("promptlint.toml", "scripts = false"),
        (
            ".claude-plugin/plugin.json",
            r#"{"commands": "./steps", "hooks": {"a": {"command": "du > /tmp/a"}}}"#,
        ),
        ("steps/a.md", "Run `./a.sh`."),
        ("a.sh", SHELL),
    ]);
    assert_eq!(project.run("check --files").ok(), "steps/a.md");
}

#[test]
fn odd_scripts_and_broken_settings_do_not_fail_the_check() {
    let too_deep = "$(\n".repeat(200) + "du > /tmp/a" + &")".repeat(200);
    let project = Sandbox::with(&[
        (
            "s/SKILL.md",
            "Run `./gone.sh`, `./out.sh` and `../../outside.sh`.",
        ),
        ("s/binary.sh", "\0\0du > /tmp/a"),
        ("s/half.py", "def broken(:\n    print('a'"),
        (
            "s/bundle.js",
            &"fs.writeFileSync('/tmp/a', '');".repeat(100),
        ),
        ("s/deep.sh", &too_deep),
        (
            ".claude/settings.json",
            "{\n// A comment is fine.\n\"a\": 1\n\"b\": 2\n}",
        ),
    ]);
    project.write("../outside.sh", SHELL);
    project.link("s/out.sh", "../../outside.sh");
    let run = project
        .run("check")
        .fails(0, ".claude/settings.json: not valid JSON");
    assert!(
        run.stderr.contains("line 4") && run.stdout.contains("no findings"),
        "{}",
        run.stderr
    );
}
