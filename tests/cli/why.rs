//! `promptlint why`, and the confidence of a finding.

use crate::support::{RACE, Sandbox};

#[test]
fn it_says_how_a_file_is_reached_or_why_not() {
    let project = Sandbox::repository(&[
        ("AGENTS.md", "# Steps\n\nRun `./a.sh`.\n"),
        ("a.sh", "./b.sh\n"),
        ("b.sh", ""),
        ("c.sh", ""),
        ("docs/a.md", ""),
        ("old/AGENTS.md", ""),
        ("built/AGENTS.md", ""),
        ("fixtures/AGENTS.md", ""),
        (".gitignore", "built"),
        ("promptlint.toml", "exclude = ['old']"),
    ]);
    for (file, expected) in [
        ("AGENTS.md", "is read as an agent file"),
        (
            "b.sh",
            "a script, reached from a.sh:1, and that from AGENTS.md:3",
        ),
        ("c.sh", "no agent file, hook or script runs it"),
        ("docs/a.md", "no host reads it"),
        ("old/AGENTS.md", "the config excludes it"),
        ("built/AGENTS.md", "git ignores it"),
        ("fixtures/AGENTS.md", "a test fixture"),
    ] {
        let said = project.run(&format!("why {file}")).ok();
        assert!(said.contains(expected), "{said}");
    }
    project.run("why gone.md").fails(2, "cannot read gone.md");
    project.run("why AGENTS.md:9").fails(2, "has no line 9");
}

#[test]
fn it_gives_the_evidence_for_a_line() {
    let text = format!(
        "{RACE}\nRun `view /tmp/photo.jpg`.\n\n## Bad examples\n\n```sh\npkill node\n```\n\n```yaml\na: /tmp/a\n```\n"
    );
    let project = Sandbox::with(&[("AGENTS.md", &text)]);
    for (line, expected) in [
        (
            "1:11",
            &[
                "overwrite /tmp/sizes.txt",
                "+4 a step writes",
                "high confidence",
                "error[fixed-temp-path]",
            ][..],
        ),
        (
            "3",
            &[
                "+2 a command is given it",
                "-1 it may stand for",
                "low confidence",
                "note[fixed-temp-path]",
            ],
        ),
        (
            "8",
            &["a warning or a bad example, by line 5", "No finding"],
        ),
        ("12", &["in no block that is read"]),
    ] {
        let said = project.run(&format!("why AGENTS.md:{line}")).ok();
        assert!(expected.iter().all(|part| said.contains(part)), "{said}");
    }
}

#[test]
fn a_finding_of_low_confidence_is_a_strict_note() {
    let project = Sandbox::with(&[(
        "AGENTS.md",
        &format!("{RACE}\nRun `view /tmp/photo.jpg`.\n"),
    )]);
    let brief = |arguments| {
        let findings = project.findings(arguments);
        Vec::from_iter(
            findings
                .iter()
                .map(|finding| format!("{} {}", finding["level"], finding["confidence"])),
        )
    };
    assert_eq!(brief(""), [r#""error" "high""#]);
    assert_eq!(brief("--strict"), [r#""error" "high""#, r#""note" "low""#]);
}

#[test]
fn it_says_that_an_installer_only_makes_its_directory() {
    let project = Sandbox::with(&[(".claude/commands/setup.md", "Run `mkdir -p /tmp/spool`.\n")]);
    let said = project.run("why .claude/commands/setup.md:1").ok();
    assert!(said.contains("set-up only makes the directory"), "{said}");
    assert!(said.contains("low confidence"), "{said}");
}
