//! `check --fix`: what it writes, what it leaves, and when it holds back.

mod generated;
mod harm;
mod rehearsal;
mod writing;

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;

use crate::support::{RACE, Sandbox, repository_file};

const ALL: &str = "check --fix --unsafe-fixes";
const BLOCK: &str = "```sh\ndu > /tmp/sizes.txt\ncat /tmp/sizes.txt\n```\n";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    path: Option<String>,
    #[serde(default)]
    beside: BTreeMap<String, String>,
    #[serde(default)]
    safe: bool,
    before: String,
    after: Option<String>,
    withheld: Option<String>,
}

/// Runs every case with its file saved in the way that `save` says.
fn check_cases(save: fn(&str) -> String) {
    let cases: BTreeMap<String, Case> =
        toml::from_str(&fs::read_to_string(repository_file("fixtures/fixes.toml")).unwrap())
            .unwrap();
    for (name, case) in cases {
        let (path, before) = (
            case.path.as_deref().unwrap_or("AGENTS.md"),
            save(&case.before),
        );
        let project = Sandbox::with(&[(path, &before)]);
        case.beside
            .iter()
            .for_each(|(path, text)| project.write(path, text));
        let after = case.after.as_deref().map_or(before.clone(), save);
        project.run("check --fix");
        assert_eq!(
            &project.read(path),
            if case.safe { &after } else { &before },
            "{name}"
        );
        let run = project.run(ALL);
        assert_eq!(project.read(path), after, "{name}");
        match case.withheld {
            Some(reason) => assert!(
                run.code == 1 && run.stdout.contains(&reason),
                "{name}: {}",
                run.stdout
            ),
            None => assert_eq!(run.code, 0, "{name}: {}", run.stdout),
        }
    }
}

#[test]
fn each_case_becomes_exactly_what_it_should() {
    check_cases(str::to_owned);
}

#[test]
fn a_bom_and_crlf_stay() {
    check_cases(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
}

#[test]
fn lone_carriage_returns_stay() {
    check_cases(|text| text.replace('\n', "\r"));
}

#[test]
fn a_distant_procedure_gets_a_reminder_and_not_the_sentence_again() {
    let between = "Some other rule.\n\n".repeat(200);
    let text = format!(
        "## Plan\n\nSave it to /tmp/plan.md.\n\n{between}## Review\n\nSave it to /tmp/review.md.\n"
    );
    let project = Sandbox::with(&[("AGENTS.md", &text)]);
    assert_eq!(project.run("check --fix --unsafe-fixes").code, 0);
    let fixed = project.read("AGENTS.md");
    assert!(
        fixed.starts_with("## Plan\n\nRun `promptlint scratch` once"),
        "{fixed}"
    );
    assert!(
        fixed.contains("## Review\n\nUnless an earlier step has made"),
        "{fixed}"
    );
}

#[test]
fn one_sentence_on_removal_serves_distant_procedures() {
    let procedure = |name| {
        format!("## {name}\n\nSave it to /tmp/{name}.md. Delete /tmp/{name}.md afterwards.\n\n")
    };
    let text = [
        procedure("plan"),
        "Some other rule.\n\n".repeat(200),
        procedure("review"),
    ]
    .concat();
    let project = Sandbox::with(&[("AGENTS.md", &text)]);
    assert_eq!(project.run("check --fix --unsafe-fixes").code, 0);
    let fixed = project.read("AGENTS.md");
    assert_eq!(fixed.matches("promptlint scratch").count(), 1, "{fixed}");
    assert_eq!(fixed.matches("Remove the directory").count(), 1, "{fixed}");
}

#[test]
fn a_block_is_safe_only_if_nothing_else_has_a_say() {
    let risk = |files: &[(&str, &str)]| {
        Sandbox::with(files).findings("")[0]["fix"]["risk"]
            .as_str()
            .unwrap_or("none")
            .to_owned()
    };
    let with_tools = format!("---\nallowed-tools: Bash(du:*)\n---\n{BLOCK}");
    for (files, expected) in [
        (&[("AGENTS.md", BLOCK), ("CLAUDE.md", BLOCK)][..], "none"),
        (
            &[
                ("AGENTS.md", BLOCK),
                ("CLAUDE.md", "Run `sed -i 1d /tmp/sizes.txt`."),
            ],
            "separates worktrees",
        ),
        (
            &[(
                "AGENTS.md",
                &BLOCK.replace("cat", "# In a second terminal\ncat"),
            )],
            "a call of its own",
        ),
        (&[("GEMINI.md", BLOCK)], "Gemini"),
        (&[("more.md", BLOCK), ("GEMINI.md", "@more.md\n")], "Gemini"),
        (
            &[
                ("AGENTS.md", BLOCK),
                (
                    ".gemini/settings.json",
                    r#"{"context": {"fileName": "AGENTS.md"}}"#,
                ),
            ],
            "Gemini",
        ),
        (&[("a/SKILL.md", &with_tools)], "allowed-tools"),
        (
            &[
                ("AGENTS.md", BLOCK),
                ("docs/guide.md", "See /tmp/sizes.txt."),
            ],
            "docs/guide.md names it",
        ),
        (
            &[("AGENTS.md", &format!("{BLOCK}\nAttach `sizes.txt`.\n"))],
            "another block or sentence",
        ),
        (
            &[("AGENTS.md", &BLOCK.replace("du >", "du >>"))],
            "may not make it anew",
        ),
        (
            &[("AGENTS.md", &BLOCK.replace("```sh", "```fish"))],
            "outside a shell block",
        ),
        (
            &[(
                "AGENTS.md",
                &BLOCK.replace("\ndu", "\n$ du").replace("\ncat", "\n$ cat"),
            )],
            "a call of its own",
        ),
        (
            &[(
                "AGENTS.md",
                &BLOCK.replace("cat /tmp/sizes.txt", "cat '/tmp/sizes.txt'"),
            )],
            "would not be expanded",
        ),
    ] {
        assert!(risk(files).contains(expected), "{files:?}: {}", risk(files));
    }
}

#[test]
fn a_page_of_a_skill_stays_within_the_skills_tools() {
    let project = Sandbox::with(&[
        ("a/more.md", BLOCK),
        ("a/SKILL.md", "---\nallowed-tools: Read\n---\n"),
    ]);
    assert!(project.run(ALL).stdout.contains("`allowed-tools`"));
    assert_eq!(project.read("a/more.md"), BLOCK);
}

#[test]
fn a_grant_does_not_leave_work_for_a_second_run() {
    let with_tools = format!("---\nallowed-tools: Bash(du:*)\n---\n{BLOCK}");
    let other = BLOCK.replace("sizes", "more");
    let project = Sandbox::with(&[("a/more.md", &other), ("a/SKILL.md", &with_tools)]);
    project.run(ALL);
    assert_eq!(project.run("check --diff --unsafe-fixes").stdout, "");
}

#[test]
fn a_fix_says_what_it_leaves_in_its_block() {
    let block = "```sh\nflock /tmp/build.lock make\ndu > /tmp/sizes.txt\ncat /tmp/sizes.txt /tmp/limits.txt\n```\n";
    let project = Sandbox::with(&[("AGENTS.md", block)]);
    let left = &project.findings("")[0]["fix"]["left"];
    assert!(left.to_string().contains("/tmp/limits.txt"), "{left}");
    assert!(project.run("check").stdout.contains("In the same block"));
}

#[test]
fn a_fix_says_what_it_leaves_in_a_program() {
    let program =
        "```python\nopen('/tmp/sum.txt', 'w').write(open('/tmp/terms.txt').read())\n```\n";
    let text = format!("Run this:\n\n{program}\nThen run `cat /tmp/sum.txt`.\n");
    let findings = Sandbox::with(&[("AGENTS.md", &text)]).findings("");
    let left: Vec<_> = findings
        .iter()
        .map(|found| &found["fix"]["left"][0])
        .collect();
    assert!(left.contains(&&"/tmp/terms.txt".into()), "{findings:?}");
}

#[test]
fn one_name_in_two_skills_is_no_hand_off() {
    let reader = "Read `/tmp/sizes.txt`.\n";
    let writer = format!("{RACE}{reader}");
    let project = Sandbox::with(&[
        ("skills/a/SKILL.md", &writer),
        ("skills/b/SKILL.md", reader),
    ]);
    project.run(ALL).fails(1, "in 1 file");
    assert!(!project.read("skills/a/SKILL.md").contains("worktree"));
    assert_eq!(project.read("skills/b/SKILL.md"), reader);
}

#[test]
fn a_named_file_keeps_what_another_reads_from_the_home_directory() {
    let writer = BLOCK.replace("/tmp/sizes", "~/scratch");
    let project = Sandbox::with(&[
        (".claude/skills/a/SKILL.md", &writer),
        (".claude/skills/a/next.md", "Run `cat ~/scratch.txt`.\n"),
    ]);
    project
        .run(&format!("{ALL} .claude/skills/a/SKILL.md"))
        .fails(1, "");
    assert_eq!(project.read(".claude/skills/a/SKILL.md"), writer);
}

fn hand_off() -> Sandbox {
    Sandbox::with(&[
        ("AGENTS.md", RACE),
        ("CLAUDE.md", "Read `/tmp/sizes.txt`. Run `df > /tmp/own`.\n"),
    ])
}

#[test]
fn a_hand_off_changes_in_all_its_files() {
    let project = hand_off();
    assert!(
        project
            .run("check")
            .stdout
            .contains("separates worktrees but not two agents in one")
    );
    project.run(ALL).fails(0, "fixed 3 findings in 2 files");
    assert!(
        project
            .read("AGENTS.md")
            .starts_with("Run `promptlint scratch --per worktree` once")
    );
    assert!(
        project
            .read("CLAUDE.md")
            .ends_with("Read `<worktree-scratch>/sizes.txt`. Run `df > \"<scratch>/own\"`.\n")
    );
}

#[test]
fn a_hand_off_changes_in_none_if_one_file_cannot() {
    let project = hand_off();
    assert!(
        project
            .run(&format!("{ALL} AGENTS.md"))
            .stdout
            .contains("hand-off with CLAUDE.md, which is not being fixed")
    );
    let broken = b"Read `/tmp/sizes.txt`. \xff\n";
    project.write("CLAUDE.md", broken);
    project
        .run(ALL)
        .fails(1, "CLAUDE.md was left alone: it is not valid UTF-8");
    assert_eq!(
        (
            project.read("AGENTS.md").as_str(),
            &fs::read(project.root.join("CLAUDE.md")).unwrap()[..]
        ),
        (RACE, &broken[..])
    );
    assert_eq!(fs::read_dir(&project.root).unwrap().count(), 2);
}

#[test]
fn the_diff_writes_nothing_and_git_applies_it() {
    let files = [
        (
            "a b/AGENTS.md",
            &*format!("\u{feff}{}", BLOCK.replace('\n', "\r\n")),
        ),
        ("CLAUDE.md", "Run `df > /tmp/own`."),
        ("c/AGENTS.md", &BLOCK.replace('\n', "\r")),
    ];
    let (patched, fixed) = (Sandbox::repository(&files), Sandbox::with(&files));
    patched.write(
        "../patch",
        patched
            .run("check --diff --unsafe-fixes")
            .fails(1, "")
            .stdout,
    );
    assert_eq!(patched.git("status --porcelain"), "");
    patched.git("apply ../patch");
    fixed.run(ALL).ok();
    files
        .iter()
        .for_each(|(path, _)| assert_eq!(patched.read(path), fixed.read(path)));
}

#[test]
fn what_the_baseline_accepts_is_not_fixed_and_the_baseline_is_no_dependant() {
    let project = Sandbox::with(&[("AGENTS.md", BLOCK)]);
    project.run("check --write-baseline known.json").ok();
    project.run("check --fix --baseline known.json").ok();
    assert_eq!(project.read("AGENTS.md"), BLOCK);
    project.run("check --fix").fails(0, "fixed 1 finding");
}

#[test]
fn standard_input_cannot_be_fixed() {
    Sandbox::with(&[])
        .run("check --fix -")
        .fails(2, "standard input cannot be fixed");
}
