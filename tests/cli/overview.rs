//! What a snapshot says of the project: commands, entry points, layout and agent files.

use crate::support::Sandbox;

fn section(project: &Sandbox, title: &str) -> Vec<String> {
    let page = project.run("snapshot").ok();
    let rest = page
        .split_once(&format!("## {title}\n\n"))
        .unwrap_or_default()
        .1;
    let lines = rest.lines().take_while(|line| !line.is_empty());
    lines
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect()
}

#[track_caller]
fn says(files: &[(&str, &str)], commands: &[&str], entries: &[&str]) {
    let project = Sandbox::repository(files);
    assert_eq!(section(&project, "Commands"), commands);
    assert_eq!(section(&project, "Entry points"), entries);
}

#[test]
fn a_cargo_workspace_has_one_set_of_commands() {
    says(
        &[
            ("Cargo.toml", "[workspace]\nmembers = ['crates/*']"),
            ("crates/app/Cargo.toml", "[[bin]]\npath = './src/start.rs'"),
            ("crates/app/src/start.rs", ""),
            ("crates/core/Cargo.toml", "[package]"),
            ("crates/core/src/lib.rs", ""),
            ("examples/demo/Cargo.toml", "[package]"),
            ("examples/demo/src/main.rs", ""),
        ],
        &[
            "test cargo test --workspace",
            "build cargo build --workspace",
            "lint cargo clippy --workspace --all-targets",
        ],
        &[
            "crates/app/src/start.rs program",
            "crates/core/src/lib.rs library",
        ],
    );
}

#[test]
fn npm_scripts_go_by_name_and_built_files_by_their_source() {
    let manifest = r#"{"main": "./dist/cjs/index.js", "bin": {"x": "dist/cli.js"}, "scripts": {
        "test": "TOKEN=hunter2 vitest", "test:watch": "", "build": "", "build:docs": "", "lint": "", "test; rm x": ""}}"#;
    let files = [
        ("web app/package.json", &*format!("\u{feff}{manifest}")),
        ("web app/pnpm-lock.yaml", ""),
        ("web app/src/index.ts", ""),
        ("web app/src/cli.ts", ""),
    ];
    says(
        &files,
        &[
            "test cd 'web app' && pnpm run test",
            "build cd 'web app' && pnpm run build",
            "lint cd 'web app' && pnpm run lint",
        ],
        &["web app/src/cli.ts program", "web app/src/index.ts library"],
    );
    assert!(
        !Sandbox::repository(&files)
            .run("snapshot")
            .ok()
            .contains("hunter2")
    );
}

#[test]
fn python_tools_are_known_by_their_settings() {
    says(
        &[
            (
                "pyproject.toml",
                "[build-system]\n[project]\nname = 'My-Tool'\nscripts.x = 'my_tool.cli:main'\n[tool.ruff]\n[tool.pytest]",
            ),
            ("uv.lock", ""),
            ("src/my_tool/__init__.py", ""),
            ("src/my_tool/cli.py", ""),
        ],
        &[
            "test uv run pytest",
            "build uv build",
            "lint uv run ruff check",
        ],
        &[
            "src/my_tool/cli.py program",
            "src/my_tool/__init__.py library",
        ],
    );
}

#[test]
fn tasks_come_before_a_language_s_own_commands() {
    says(
        &[
            ("go.mod", "module example.com/tool/v2\r\n"),
            (
                "Makefile",
                "build := no\r\nlint = a:b\r\n.PHONY: vet\r\ncheck all: x\r\n\ttest: no\r\n",
            ),
            ("justfile", "# test: no\n@lint target='x':\n  ruff\n"),
            ("cmd/tool/main.go", "package main\nfunc main() {}"),
            ("tool.go", "package tool"),
            ("other.go", "package tool // and longer"),
        ],
        &[
            "test make check",
            "test go test ./...",
            "build make all",
            "build go build ./...",
            "lint just lint",
            "lint go vet ./...",
        ],
        &["cmd/tool/main.go program", "tool.go library"],
    );
}

#[test]
fn a_manifest_that_is_broken_ignored_or_linked_is_passed_over() {
    let project = Sandbox::repository(&[
        (".gitignore", "justfile"),
        ("package.json", "{"),
        ("sub/Makefile", ""),
    ]);
    project.write("justfile", "test:");
    project.write("../outside/Makefile", "test-hunter2:");
    project.link("Makefile", "../outside/Makefile");
    std::fs::remove_dir_all(project.root.join("sub")).unwrap();
    project.link("sub", "../outside");
    assert!(!project.run("snapshot").ok().contains("## Commands"));
}

#[test]
fn the_layout_opens_the_folders_that_hold_the_code() {
    let code = "x = 1\n".repeat(1000);
    let project = Sandbox::repository(&[
        ("src/shop/cart/a.py", &code),
        ("src/shop/cart/b.py", &code),
        ("src/shop/pay.py", &code),
        ("src/shop/tiny.py", ""),
        ("tests/unit/test_a.py", &code),
        ("tests/test_b.py", &code),
        ("docs/guide.md", "Read me."),
        ("vendor/big.js", &code),
    ]);
    assert_eq!(
        section(&project, "Layout"),
        [
            "docs/ 1 file, 1 kB, Markdown",
            "src/shop/ 4 files, 18 kB, Python",
            "src/shop/cart/ 2 files, 12 kB, Python",
            "src/shop/cart/a.py 6 kB",
            "src/shop/cart/b.py 6 kB",
            "src/shop/pay.py 6 kB",
            "tests/ 2 files, 12 kB, Python",
        ]
    );
}

#[test]
fn agent_files_are_named_with_what_they_rule() {
    let paths = [
        "api/AGENTS.md",
        "CLAUDE.md",
        "README.md",
        ".claude/commands/ship.md",
        ".claude/settings.json",
        ".claude/skills/tidy/SKILL.md",
        ".claude/skills/tidy/notes.md",
        "tests/fixtures/AGENTS.md",
    ];
    let project = Sandbox::repository(&paths.map(|path| (path, "hunter2")));
    assert_eq!(
        section(&project, "Agent files"),
        [
            "CLAUDE.md rules",
            "api/AGENTS.md rules for api/",
            ".claude/settings.json settings",
            ".claude/skills/tidy/SKILL.md skill",
            ".claude/commands/ship.md prompt",
        ]
    );
    assert!(!project.run("snapshot").ok().contains("hunter2"));
}
