//! A file as people really save it gives what a clean one gives, and so does any way of running.

use crate::cases;
use crate::support::{RACE, Run, Sandbox};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}"
        .encode_utf16()
        .chain(text.encode_utf16())
        .flat_map(unit)
        .collect()
}

fn savings(text: &str) -> [(&'static str, Vec<u8>); 7] {
    [
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("a BOM", format!("\u{feff}{text}").into()),
        (
            "UTF-16 LE",
            utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        ),
        ("UTF-16 BE", utf16(text, u16::to_be_bytes)),
        ("no final newline", text.trim_end_matches('\n').into()),
        (
            "non-breaking spaces",
            text.replace(" /", "\u{a0}/")
                .replace("git ", "git\u{a0}")
                .into(),
        ),
    ]
}

#[test]
fn every_case_holds_however_it_is_saved() {
    let project = Sandbox::with(&[]);
    for (name, case) in cases::all() {
        let (text, expected) = case.unmark();
        for (saving, bytes) in savings(&text) {
            assert_eq!(
                case.check_in(&project, bytes),
                expected,
                "{name} with {saving}"
            );
        }
    }
}

#[test]
fn columns_count_characters_and_an_invalid_byte_hides_nothing() {
    let project = Sandbox::with(&[]);
    project.write(
        "日本 é/claude.md",
        [b"caf\xe9\n\n", "-\t表é: `du\t>\t/tmp/é`\n".as_bytes()].concat(),
    );
    let location = &project.findings("")[0]["location"];
    let expected = serde_json::json!({"path": "日本 é/claude.md", "line": 3, "column": 13, "end_line": 3, "end_column": 19, "access": "overwrite"});
    assert_eq!(*location, expected);
}

#[test]
fn the_config_and_the_baseline_are_read_however_they_are_saved() {
    let project = Sandbox::with(&[("AGENTS.md", RACE)]);
    project.run("check --write-baseline known.json").ok();
    for ((_, config), (saving, baseline)) in savings("baseline = \"known.json\"\n")
        .into_iter()
        .zip(savings(&project.read("known.json")))
        .filter(|(_, (saving, _))| *saving != "CR")
    // TOML forbids it.
    {
        project.write("promptlint.toml", config);
        project.write("known.json", baseline);
        assert_eq!(project.found(""), [""; 0], "with {saving}");
    }
}

#[test]
fn neither_the_shortcuts_nor_the_threads_change_the_report() {
    let project = Sandbox::with(&[]);
    cases::all().iter().for_each(|(name, case)| {
        project.write(&format!("{name}/{}", case.path()), case.unmark().0)
    });
    let report = |flag: &str, threads| {
        Run::of(
            project
                .command(&format!("check --format json {flag}"))
                .env("RAYON_NUM_THREADS", threads),
        )
        .fails(1, "")
        .stdout
    };
    assert!(report("", "8") == report("--no-shortcuts", "8"));
    assert!(report("", "8") == report("", "1"));
}
