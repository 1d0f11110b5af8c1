//! The command table, held against the programs themselves.

use std::collections::BTreeSet;
use std::fs;

use crate::support::{Run, Sandbox, repository_file};

/// Those that Debian has, and that say so when a flag lacks its value.
const PROGRAMS: &str = "base64 cmp cp curl cut diff du env file flock grep head install ln ls mkdir mkfifo mv nice \
    paste patch rsync sed shred sort stat stdbuf tail tar tee timeout touch truncate uniq wget xargs";

/// The letters that take a value, by the table.
fn listed(table: &toml::Table, program: &str) -> BTreeSet<char> {
    let names_it = |entry: &&toml::Value| {
        entry["name"]
            .as_array()
            .unwrap()
            .iter()
            .any(|name| name.as_str() == Some(program))
    };
    let entry = table["command"]
        .as_array()
        .unwrap()
        .iter()
        .find(names_it)
        .unwrap();
    let with_roles = entry
        .get("flags")
        .into_iter()
        .flat_map(|flags| flags.as_table().unwrap().keys());
    let flags = with_roles
        .map(String::as_str)
        .chain(entry["values"].as_str().unwrap().split_whitespace());
    flags
        .filter(|flag| !flag.starts_with("--"))
        .flat_map(|flag| flag.chars().skip(1))
        .collect()
}

#[test]
#[cfg(target_os = "linux")]
fn the_letters_that_take_a_value_are_the_programs_own() {
    let table = fs::read_to_string(repository_file("rules/data/commands.toml"))
        .unwrap()
        .parse()
        .unwrap();
    let sandbox = Sandbox::with(&[]);
    let says = |program: &str, arguments: &[&str], phrases: &[&str]| {
        let output = sandbox.program(program).args(arguments).output();
        let complaint = output
            .unwrap_or_else(|error| panic!("{program}: {error}"))
            .stderr;
        phrases
            .iter()
            .any(|phrase| String::from_utf8_lossy(&complaint).contains(phrase))
    };
    for program in PROGRAMS.split_whitespace() {
        // A switch leaves the next word to be refused, so that the program does nothing.
        let takes_a_value = |letter: &char| {
            let flag = format!("-{letter}");
            !says(
                program,
                &[&flag, "--no-such-flag"],
                &[
                    "unrecognized option",
                    "invalid option",
                    "unknown option",
                    "is unknown",
                ],
            ) && says(
                program,
                &[&flag],
                &[
                    "requires an argument",
                    "requires parameter",
                    "missing argument",
                ],
            )
        };
        let real: BTreeSet<_> = ('a'..='z').chain('A'..='Z').filter(takes_a_value).collect();
        let only_on_macos = if program == "base64" { "o" } else { "" };
        let listed = listed(&table, program)
            .into_iter()
            .filter(|letter| !only_on_macos.contains(*letter));
        assert_eq!(listed.collect::<BTreeSet<_>>(), real, "{program}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn what_is_said_to_be_written_is_what_the_program_writes() {
    for command in [
        "cp -i /tmp/in /tmp/out",
        "cp -t /tmp/folder /tmp/in",
        "rsync -ai /tmp/in /tmp/out",
        "install -m600 /tmp/in /tmp/out",
        "tar -zcf /tmp/out /tmp/in",
        "tar czvf /tmp/out /tmp/in",
        "git archive -o /tmp/out --format tar HEAD",
        "curl -so/tmp/out file:///tmp/in",
        "timeout -k 1 5 cp /tmp/in /tmp/out",
        "env -C . -u A tee /tmp/out < /tmp/in",
        "echo a | xargs -L 1 sh -c 'cp /tmp/in /tmp/out'",
        "nice -n 5 sort -uo /tmp/out /tmp/in",
        "touch -r /tmp/in /tmp/out",
        "uniq -f 1 /tmp/in /tmp/out",
        "grep -e a /tmp/in > /tmp/out",
        "sed -n -e p -- /tmp/in > /tmp/out",
    ] {
        let project = Sandbox::repository(&[("AGENTS.md", &format!("```sh\n{command}\n```\n"))]);
        project.write("../t/in", "a\n");
        project.write("../t/folder/.keep", "");
        let moved = command.replace("/tmp/", &format!("{}/t/", project.top.display()));
        Run::of(project.program("sh").args(["-c", &moved])).ok();
        let written = if project.top.join("t/out").exists() {
            "/tmp/out"
        } else {
            "/tmp/folder"
        };
        assert!(
            written == "/tmp/out" || project.top.join("t/folder/in").exists(),
            "{command}"
        );

        let findings = project.findings("");
        let writes = findings.iter().filter(|finding| {
            ["overwrite", "create"].contains(&finding["location"]["access"].as_str().unwrap())
        });
        assert_eq!(
            writes
                .map(|finding| &finding["resource"])
                .collect::<Vec<_>>(),
            [written],
            "{command}"
        );
    }
}
