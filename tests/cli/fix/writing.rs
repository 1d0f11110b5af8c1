//! How `--fix` replaces a file while other things happen to it.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Child;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};
use walkdir::WalkDir;

use super::{ALL, BLOCK};
use crate::support::{Run, Sandbox};

/// Enough for a run to be caught while it writes.
const MANY: usize = 200;

#[test]
fn a_file_that_changes_meanwhile_is_left_alone() {
    // The baseline is read after the files, so a FIFO there holds the run at that point.
    let project = Sandbox::with(&[("AGENTS.md", BLOCK)]);
    Run::of(project.program("mkfifo").arg("baseline")).ok();
    let child = project.start_in(".", "check --fix --baseline baseline");
    let mut baseline = fs::File::create(project.root.join("baseline")).unwrap();
    project.write("AGENTS.md", "Rewritten.\n");
    fs::remove_file(project.root.join("baseline")).unwrap();
    let empty = r#"{"version": 1, "findings": []}"#;
    project.write("baseline", empty);
    baseline.write_all(empty.as_bytes()).unwrap();
    drop(baseline);
    assert!(
        Run::after(child)
            .stderr
            .contains("it changed after it was read")
    );
    assert_eq!(project.read("AGENTS.md"), "Rewritten.\n");
}

#[test]
fn the_mode_and_a_symlink_stay() {
    let project = Sandbox::with(&[("AGENTS.md", BLOCK)]);
    project.link("CLAUDE.md", "AGENTS.md");
    fs::set_permissions(
        project.root.join("AGENTS.md"),
        fs::Permissions::from_mode(0o750),
    )
    .unwrap();
    project.run("check --fix CLAUDE.md").ok();
    assert!(
        project.root.join("CLAUDE.md").is_symlink() && project.read("AGENTS.md").contains("mktemp")
    );
    assert_eq!(
        fs::metadata(project.root.join("AGENTS.md"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o750
    );
}

#[test]
fn hard_links_stay_joined() {
    let project = Sandbox::with(&[("AGENTS.md", BLOCK)]);
    fs::hard_link(
        project.root.join("AGENTS.md"),
        project.root.join("CLAUDE.md"),
    )
    .unwrap();
    project.run("check --fix").fails(0, "fixed 2 findings");
    assert_eq!(
        fs::metadata(project.root.join("CLAUDE.md"))
            .unwrap()
            .nlink(),
        2
    );
    assert_eq!(project.read("CLAUDE.md").matches("mktemp").count(), 1);
}

fn many_blocks() -> Sandbox {
    let project = Sandbox::with(&[]);
    (0..MANY).for_each(|number| project.write(&format!("{number:03}/AGENTS.md"), BLOCK));
    project
}

/// Without a pause, as the moment is short.
fn wait_until(child: &mut Child, has_happened: impl Fn() -> bool) {
    while !has_happened() && child.try_wait().unwrap().is_none() {}
}

fn has_started_writing(project: &Sandbox) -> bool {
    fs::read_dir(project.root.join("000")).unwrap().count() > 1
        || project.read("000/AGENTS.md") != BLOCK
}

fn terminate(mut child: Child) {
    if child.try_wait().unwrap().is_none() {
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
    }
    Run::after(child);
}

fn while_stopped(child: &mut Child, act: impl FnOnce()) {
    if child.try_wait().unwrap().is_some() {
        return act();
    }
    let pid = Pid::from_child(child);
    kill_process(pid, Signal::STOP).unwrap();
    let has_halted = WaitIdOptions::STOPPED | WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    waitid(WaitId::Pid(pid), has_halted).unwrap();
    act();
    kill_process(pid, Signal::CONT).unwrap();
}

fn count_files(project: &Sandbox) -> usize {
    WalkDir::new(&project.root)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .count()
}

#[test]
fn an_edit_during_the_run_is_kept() {
    let project = many_blocks();
    let mut child = project.start_in(".", "check --fix --format concise");
    wait_until(&mut child, || has_started_writing(&project));
    // Stopped, it cannot swap a file between the opening and the write, where no rename can keep the edit.
    while_stopped(&mut child, || {
        for number in 0..MANY {
            let path = project.root.join(format!("{number:03}/AGENTS.md"));
            let mut file = fs::File::options().append(true).open(path).unwrap();
            file.write_all(b"Mine.\n").unwrap();
        }
    });
    Run::after(child);
    assert!((0..MANY).all(|number| {
        project
            .read(&format!("{number:03}/AGENTS.md"))
            .ends_with("Mine.\n")
    }));
}

#[test]
fn a_signal_leaves_no_draft() {
    let project = many_blocks();
    let mut child = project.start_in(".", "check --fix");
    wait_until(&mut child, || has_started_writing(&project));
    terminate(child);
    assert_eq!(count_files(&project), MANY);
}

#[test]
fn a_signal_leaves_no_half_of_a_hand_off() {
    let (writer, reader) = (
        "Save the plan to /tmp/plan.md.\n",
        "Read the plan from /tmp/plan.md.\n",
    );
    let project = Sandbox::with(&[("AGENTS.md", writer)]);
    (1..MANY).for_each(|number| project.write(&format!("{number:03}/AGENTS.md"), reader));
    let mut child = project.start_in(".", ALL);
    wait_until(&mut child, || project.read("001/AGENTS.md") != reader);
    terminate(child);
    let readers = (1..MANY).map(|number| format!("{number:03}/AGENTS.md"));
    assert!(
        readers
            .chain(["AGENTS.md".to_owned()])
            .all(|path| !project.read(&path).contains("/tmp"))
    );
    assert_eq!(count_files(&project), MANY);
}
