//! Runs the texts in `fixtures/races` as two agents would, before and after they are fixed.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::support::{BINARY, Run, Sandbox, repository_file};

/// In a fixture, `whoami-run` prints the run's name, and `think` is where run B overtakes run A.
fn project(files: &[(&str, &str)]) -> Sandbox {
    let mut project = Sandbox::repository(files);
    for (name, script) in [
        ("whoami-run", "echo \"data of $RUN\""),
        (
            "think",
            "[ $RUN = B ] || RUN=B $SHELL -c \"$OTHER\" >/dev/null",
        ),
    ] {
        project.write(&format!("../bin/{name}"), format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(
            project.top.join("bin").join(name),
            fs::Permissions::from_mode(0o755),
        )
        .unwrap();
    }
    project.write("../temp/.keep", "");
    let (top, tools) = (
        project.top.display(),
        Path::new(BINARY).parent().unwrap().display(),
    );
    let path = format!("{top}/bin:{tools}:{}", std::env::var("PATH").unwrap());
    project.environment = vec![("TMPDIR", format!("{top}/temp")), ("PATH", path)];
    project
}

/// The shell blocks of a text, as a reader in `directory` would type them.
fn calls(project: &Sandbox, text: &str, directory: &str) -> Vec<String> {
    let sentence = text
        .lines()
        .find(|line| line.contains("the printed directory"));
    let made = sentence.map(|sentence| {
        Run::of(
            project
                .program("sh")
                .args(["-c", sentence.split('`').nth(1).unwrap()])
                .current_dir(project.root.join(directory)),
        )
        .ok()
    });
    let (mut blocks, mut in_block) = (Vec::<String>::new(), false);
    for event in Parser::new(text) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => {
                blocks.push(String::new());
                in_block = true;
            }
            Event::End(TagEnd::CodeBlock) => in_block = false,
            Event::Text(code) if in_block => blocks.last_mut().unwrap().push_str(&code),
            _ => {}
        }
    }
    blocks
        .iter()
        .map(|block| match &made {
            Some(made) => format!("SCRATCH={made}\n{}", block.replace("<scratch>", made)),
            None => block.clone(),
        })
        .collect()
}

/// What runs A and B print when they take turns at each block, each call in a new shell.
fn interleave(
    project: &Sandbox,
    shell: &str,
    paths: &[&str],
    directories: [&str; 2],
) -> [String; 2] {
    let of_run = |directory| {
        paths
            .iter()
            .flat_map(|path| calls(project, &project.read(path), directory))
            .collect::<Vec<_>>()
    };
    let calls = directories.map(of_run);
    let mut printed = [String::new(), String::new()];
    for (of_a, of_b) in calls[0].iter().zip(&calls[1]) {
        for (run, (name, block)) in [("A", of_a), ("B", of_b)].into_iter().enumerate() {
            let mut call = project.program(shell);
            call.args(["-c", block])
                .current_dir(project.root.join(directories[run]));
            printed[run] +=
                &Run::of(call.env("RUN", name).env("SHELL", shell).env("OTHER", of_b)).ok();
        }
    }
    printed
}

fn assert_is_mended(files: &[(&str, &str)], config: &str, second_directory: &str) {
    for shell in ["bash", "dash"] {
        let project = project(files);
        project.write("promptlint.toml", config);
        project.git("worktree add -q --detach ../second");
        let paths: Vec<_> = files.iter().map(|(path, _)| *path).collect();
        let [a, b] = interleave(&project, shell, &paths, [".", second_directory]);
        assert!(
            a.contains("data of B") && a == b,
            "{files:?} has no race under {shell}: {a}"
        );
        project.run("check --fix --unsafe-fixes").ok();
        let mended = interleave(&project, shell, &paths, [".", second_directory]);
        assert_eq!(
            mended,
            [b.replace("of B", "of A"), b],
            "{}",
            project.read(paths[0])
        );
    }
}

#[test]
fn each_run_reads_its_own_data_after_the_fix() {
    for fixture in fs::read_dir(repository_file("fixtures/races")).unwrap() {
        let text = fs::read_to_string(fixture.unwrap().path()).unwrap();
        for config in ["", "fix.style = \"mktemp\""] {
            assert_is_mended(&[("AGENTS.md", &text)], config, ".");
        }
    }
}

#[test]
fn a_hand_off_stays_within_its_worktree_after_the_fix() {
    let writer = (
        "AGENTS.md",
        "```sh\nwhoami-run > ${TMPDIR:-/tmp}/plan.md\n```\n",
    );
    let reader = ("CLAUDE.md", "```sh\ncat ${TMPDIR:-/tmp}/plan.md\n```\n");
    assert_is_mended(&[writer, reader], "", "../second");
}
