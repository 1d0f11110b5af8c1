//! `scratch`, `prune` and `init`.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::io::ioctl_fionbio;

use crate::support::{BINARY, Run, Sandbox, eventually};

fn age(path: impl AsRef<Path>) {
    File::open(path)
        .unwrap()
        .set_modified(SystemTime::now() - Duration::from_secs(8 * 24 * 3600))
        .unwrap();
}

#[test]
fn every_call_gets_a_new_empty_directory() {
    let project = Sandbox::with(&[("promptlint.toml", "not even read")]);
    let paths: HashSet<_> = (0..8)
        .map(|_| PathBuf::from(project.run("scratch").ok()))
        .collect();
    assert_eq!(paths.len(), 8);
    assert!(
        paths
            .iter()
            .all(|path| path.starts_with(project.top.join("base"))
                && path.read_dir().unwrap().count() == 0)
    );
}

#[test]
fn a_label_is_only_a_label() {
    let project = Sandbox::with(&[]);
    let path = PathBuf::from(project.run("scratch --label '../my $(notes)'").ok());
    assert_eq!(path.parent().unwrap(), project.top.join("base"));
    assert!(
        path.file_name()
            .unwrap()
            .to_str()
            .unwrap()
            .starts_with("my-notes-")
    );
}

#[test]
fn a_worktree_has_one_directory_of_its_own() {
    let project = Sandbox::repository(&[("sub/a", "")]);
    project.git("worktree add -q ../other");
    let from = |directory| project.run_in(directory, "scratch --per worktree").ok();
    assert_eq!(from("."), from("sub"));
    assert_ne!(from("."), from("../other"));
}

#[test]
fn the_default_bases_are_under_the_temp_and_runtime_directories() {
    let project = Sandbox::with(&[]);
    let with_runtime = |runtime: &Path, arguments| {
        let mut command = project.command(arguments);
        Run::of(
            command
                .env("PROMPTLINT_DIR", "")
                .env("TMPDIR", &project.top)
                .env("XDG_RUNTIME_DIR", runtime),
        )
        .ok()
    };
    let scratch_base = format!("{}/promptlint-", project.top.display());
    assert!(with_runtime(&project.top, "scratch").starts_with(&scratch_base));
    assert!(
        with_runtime(&project.top, "snapshot --file")
            .starts_with(&format!("{}/promptlint/ctx-", project.top.display()))
    );
    assert!(
        with_runtime(&project.top.join("absent"), "snapshot --file").starts_with(&scratch_base)
    );
}

#[test]
fn everything_is_private_whatever_the_umask() {
    let project = Sandbox::with(&[("a.py", "def a(): pass\n")]);
    let script = "umask 000; for job in init scratch 'scratch --per worktree' 'snapshot --file' \
        'snapshot --output ../out/page.md'; do \"$0\" $job || exit; done";
    Run::of(project.program("sh").args(["-c", script, BINARY])).ok();
    for made in ["base", "out", "project/.agents", "project/promptlint.toml"] {
        for entry in walkdir::WalkDir::new(project.top.join(made)) {
            let entry = entry.unwrap();
            let mode = fs::metadata(entry.path()).unwrap().permissions().mode() & 0o777;
            assert_eq!(
                mode,
                if entry.path().is_dir() { 0o700 } else { 0o600 },
                "{}",
                entry.path().display()
            );
        }
    }
}

#[test]
fn a_base_that_is_not_private_is_refused() {
    let project = Sandbox::with(&[]);
    let (base, real) = (project.top.join("base"), project.top.join("real"));
    fs::create_dir(&real).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o700)).unwrap();
    symlink(&real, &base).unwrap();
    for job in ["scratch", "snapshot --file", "prune"] {
        project.run(job).fails(2, "is a symlink");
    }
    Run::of(
        project
            .command("scratch")
            .env("PROMPTLINT_DIR", base.join("")),
    )
    .fails(2, "is a symlink");

    fs::set_permissions(&real, fs::Permissions::from_mode(0o750)).unwrap();
    Run::of(project.command("scratch").env("PROMPTLINT_DIR", &real))
        .fails(2, "is open to other users");
    assert_eq!(real.read_dir().unwrap().count(), 0);
}

#[test]
fn prune_goes_by_last_use() {
    let project = Sandbox::repository(&[]);
    let [unused, written_in, reprinted, snapshot] = [
        "scratch",
        "scratch",
        "scratch --per worktree",
        "snapshot --file",
    ]
    .map(|job| project.run(job).ok());
    fs::write(format!("{written_in}/fresh"), "").unwrap();
    [&unused, &written_in, &reprinted, &snapshot]
        .into_iter()
        .for_each(age);
    project.run("scratch --per worktree").ok();

    assert_eq!(project.run("prune --older-than 9d").ok(), "");
    assert_eq!(project.run("prune").ok(), format!("{snapshot}\n{unused}"));
    assert_eq!(
        [unused, written_in, reprinted, snapshot].map(|path| Path::new(&path).exists()),
        [false, true, true, false]
    );
}

#[test]
fn prune_spares_what_comes_into_use_while_it_runs() {
    let project = Sandbox::with(&[]);
    let [first, written_in, reprinted] = [
        "scratch --label a",
        "scratch --label b",
        "scratch --per worktree",
    ]
    .map(|job| project.run(job).ok());
    [&first, &written_in, &reprinted].into_iter().for_each(age);

    // A full pipe holds it up as it prints the first that it has removed.
    let (mut reader, mut writer) = std::io::pipe().unwrap();
    ioctl_fionbio(&writer, true).unwrap();
    while writer.write(b"\n").is_ok() {}
    ioctl_fionbio(&writer, false).unwrap();
    let mut prune = project.command("prune").stdout(writer).spawn().unwrap();
    eventually(|| !Path::new(&first).exists());
    fs::write(format!("{written_in}/plan"), "").unwrap();
    project.run("scratch --per worktree").ok();

    assert_eq!(std::io::read_to_string(&mut reader).unwrap().trim(), first);
    assert!(prune.wait().unwrap().success());
    assert!(Path::new(&written_in).join("plan").exists() && Path::new(&reprinted).exists());
}

#[test]
fn prune_removes_only_what_promptlint_made() {
    let project = Sandbox::with(&[("precious/file", "")]);
    let [holds_link, replaced] = ["scratch"; 2].map(|job| project.run(job).ok());
    symlink(project.root.join("precious"), format!("{holds_link}/link")).unwrap();
    fs::remove_dir(&replaced).unwrap();
    symlink(project.root.join("precious"), &replaced).unwrap();
    project.write("../base/run-0123456789abcdef/file", "");
    project.write("../base/ctx-project-nogit-0123456789abcdef.md", "mine");

    assert_eq!(project.run("prune --older-than 0s").ok(), holds_link);
    assert!(project.root.join("precious/file").exists());
    assert_eq!(project.top.join("base").read_dir().unwrap().count(), 3);
}

#[test]
fn init_writes_what_is_absent_and_keeps_the_rest() {
    let project = Sandbox::with(&[(".agents/memory.md", "Mine.\n")]);
    let run = project.run("init").fails(0, "`git init` was run");
    assert_eq!(run.stdout.lines().count(), 2);
    assert_eq!(
        project.git("status --short -uall"),
        "?? .agents/decisions.md\n?? .agents/memory.md\n?? promptlint.toml"
    );
    assert_eq!(project.read(".agents/memory.md"), "Mine.\n");
    project.run("init").fails(0, "nothing to write");
}

#[test]
fn the_examples_that_init_writes_are_valid_once_uncommented() {
    let project = Sandbox::repository(&[]);
    project.run("init").ok();
    let config = project.read("promptlint.toml");
    let settings = config
        .lines()
        .filter(|line| line.contains(['=', '[']))
        .map(|line| line.trim_start_matches("# "));
    project.write("promptlint.toml", settings.collect::<Vec<_>>().join("\n"));
    project.run("snapshot").ok();
}

#[test]
fn a_plain_directory_needs_no_git_even_below_an_empty_git_folder() {
    let project = Sandbox::with(&[]);
    let before = project.run("scratch --per worktree").ok();
    fs::create_dir(project.top.join(".git")).unwrap();
    let mut without_git = project.command("scratch --per worktree");
    assert_eq!(Run::of(without_git.env("PATH", "")).ok(), before);
}
