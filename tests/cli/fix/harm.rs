//! The ways in which a fix that looks safe does harm.

use super::rehearsal::{assert_same_behaviour, fenced};
use crate::support::Sandbox;

const READ_BACK: &str = "echo a > /tmp/o.txt\ncat /tmp/o.txt";

/// Why the first finding has no safe fix.
fn objection(files: &[(&str, &str)]) -> String {
    let project = Sandbox::repository(files);
    let report = project.run("check").stdout;
    assert_eq!(project.run("check --diff").stdout, "", "{files:?}");
    report.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_objections(cases: &[(&str, &str)]) {
    for (block, expected) in cases {
        let report = objection(&[("AGENTS.md", &fenced(block))]);
        assert!(report.contains(expected), "{block}\n{report}");
    }
}

#[track_caller]
fn assert_is_fixed_without_harm(block: &str) {
    let (before, project) = (fenced(block), Sandbox::with(&[]));
    project.write("AGENTS.md", &before);
    project.run("check --fix").fails(0, "fixed");
    assert_same_behaviour(&before, &project.read("AGENTS.md"), &[]);
}

#[test]
fn a_path_that_is_not_certainly_made_anew_stays() {
    let kept = "may be kept state or an input";
    assert_objections(&[
        ("if mkdir /tmp/deploying; then echo go; fi", kept),
        ("touch /tmp/o.txt\ncat /tmp/o.txt", kept),
        ("date | tee -a /tmp/o.txt", "kept from one run to the next"),
        ("[ -f old ] || date > /tmp/o.txt\ncat /tmp/o.txt", kept),
        ("cat /tmp/o.txt\ndate > /tmp/o.txt", kept),
        ("curl -C - -o /tmp/o.txt example.com\ncat /tmp/o.txt", kept),
        ("cp -t build /tmp/a.md /tmp/b.md", "No automatic fix"),
        ("tar -xf a.tar -C /tmp/tree", "may count on where it is"),
        (
            "STATE=/tmp/feed\nmkdir -p \"$STATE\"\npoll --state-dir \"$STATE\"",
            kept,
        ),
    ]);
}

#[test]
fn a_new_line_goes_only_where_nothing_can_observe_it() {
    let observed = "last status or argument";
    assert_objections(&[
        ("mkdir out\ncd \"$_\" && pwd > /tmp/o.txt", observed),
        ("mkdir out\ncd \"${_}\" && pwd > /tmp/o.txt", observed),
        ("echo $? > /tmp/o.txt", observed),
        ("echo $LINENO > /tmp/o.txt", observed),
        ("cat <<EOF |\nhello\nEOF\ntee /tmp/o.txt", "not plain shell"),
        ("set -x\ndate > /tmp/o.txt", "`set` may change or show"),
    ]);
    assert_is_fixed_without_harm(
        "false | true\necho \"${PIPESTATUS:-} ${pipestatus:-} $?\" > /tmp/o.txt\ncat /tmp/o.txt",
    );
    assert_is_fixed_without_harm(&format!("dir=mine\n{READ_BACK}\necho $dir"));
}

#[test]
fn every_use_is_in_one_call_and_one_shell() {
    assert_objections(&[
        (
            "# Call 1:\nmake | tee /tmp/o.txt\n\n# Call 2:\ngrep ERROR /tmp/o.txt",
            "a call of its own",
        ),
        (
            "make > /tmp/o.txt &\ntail -f /tmp/o.txt",
            "a call of its own",
        ),
        (
            "work() { date > /tmp/o.txt; }\nexport -f work\nbash -c work",
            "a function uses it",
        ),
        ("work() { date > /tmp/o.txt; }\nwork", "a function uses it"),
        (
            "date > /tmp/o.txt\nsh -c \"cat /tmp/o.txt\"",
            "not simply as a file",
        ),
        (
            "source ./lib.sh\ndate > /tmp/o.txt\nbuild\nrm /tmp/o.txt",
            "`source` may change or show",
        ),
    ]);
}

#[test]
fn a_script_that_may_reach_the_path_keeps_it_in_place() {
    let block = fenced("echo a > /tmp/o.txt\nsh ./v.sh");
    for (script, ignored, expected) in [
        ("cat /tmp/o.txt", "v.sh", "v.sh names it too"),
        (
            "# Check the fingerprint.\ncat /tmp/o.txt",
            "",
            "v.sh names it too",
        ),
        (
            r#"{"version": 1, "resources": ["/tmp/o.txt"]}"#,
            "",
            "v.sh names it too",
        ),
        ("cat \"$TMPDIR/$1\"", "v.sh", "may run v.sh"),
        ("cd /tmp && cat o.*", "", "v.sh names it too"),
        ("cd /tmp && cat o.*", "v.sh", "may run v.sh"),
    ] {
        let report = objection(&[
            ("AGENTS.md", &block),
            ("v.sh", script),
            (".gitignore", ignored),
        ]);
        assert!(report.contains(expected), "{script}\n{report}");
    }
    assert!(objection(&[("AGENTS.md", &block)]).contains("v.sh, which is not in the project"));
}

#[test]
fn a_saved_report_is_no_dependant() {
    for command in [
        "check --format json",
        "check --format sarif",
        "check --format gitlab",
        "state --format json",
    ] {
        let project = Sandbox::with(&[("AGENTS.md", &fenced(READ_BACK))]);
        project.write("saved.json", project.run(command).stdout);
        project.run("check --fix").fails(0, "fixed 1 finding");
    }
}

#[test]
fn a_template_keeps_its_mode_and_its_distinct_names() {
    assert_is_fixed_without_harm(
        "f=$(mktemp /tmp/key.XXXXXX.pem)\necho a > \"$f\"\nmv \"$f\" key.pem",
    );
    assert_is_fixed_without_harm(
        "mkdir -p notes\nfor i in 1 2 3; do\n  f=$(mktemp /tmp/note.XXXXXX.md)\n  mv \"$f\" notes/\ndone\nls notes | wc -l",
    );
}

#[test]
fn a_sentence_is_never_written_into_a_script() {
    let script = "# Collect\ngit log > /tmp/log.txt\n\n# Count\nwc -l /tmp/log.txt\n";
    for (name, text) in [
        ("count.sh", script),
        ("Makefile", script),
        (".cursorrules", "{\"rules\": \"Save it to /tmp/a.md\"}"),
        ("count.md", &format!("#!/bin/sh\n{script}")),
    ] {
        let project = Sandbox::with(&[(name, text)]);
        let run = project
            .run(&format!("check --fix --unsafe-fixes {name}"))
            .fails(1, "");
        assert!(name == "count.sh" || run.stdout.contains("not known to be prose"));
        assert_eq!(project.read(name), text);
    }
}

#[test]
fn a_failure_that_is_tolerated_may_leave_the_old_file_in_use() {
    let kept = "may be kept state or an input";
    assert_objections(&[
        (
            "curl -fo /tmp/o.txt example.com || echo stale\ncat /tmp/o.txt",
            kept,
        ),
        (
            "if ! cp a.txt /tmp/o.txt; then echo stale; fi\ncat /tmp/o.txt",
            kept,
        ),
        ("curl \"${flags[@]}\" -o /tmp/o.txt example.com", kept),
        ("date | tee \"$mode\" /tmp/o.txt", kept),
        ("cp a.conf /tmp/conf.d", kept),
    ]);
}

#[test]
fn the_new_name_gets_into_no_data() {
    assert_objections(&[
        (
            "date > /tmp/o.txt\nsha256sum /tmp/o.txt > new.sum",
            "`sha256sum` may count",
        ),
        (
            "date > /tmp/o.txt\ngit config core.excludesFile /tmp/o.txt",
            "or a setting, which may need it",
        ),
    ]);
}

#[test]
fn the_shell_stays_the_same_and_can_enter_the_directory() {
    for command in [
        "umask 177",
        "newgrp docker",
        "sudo -i",
        "poetry shell",
        "bash",
    ] {
        assert_objections(&[(
            &format!("date > /tmp/o.txt\n{command}\ncat /tmp/o.txt"),
            "may change or show",
        )]);
    }
}

#[test]
fn other_blocks_of_the_file_have_a_say() {
    for (other, expected) in [
        (
            "echo 'import o' > /tmp/check.py\npython3 /tmp/check.py",
            "beside it",
        ),
        ("find /tmp -name '*.py'", "in another way too"),
        ("source envsetup", "`source` may change"),
        ("export TMPDIR=.tmp", "`TMPDIR=` may change"),
    ] {
        let report = objection(&[("AGENTS.md", &(fenced(other) + &fenced("date > /tmp/o.py")))]);
        assert!(report.contains(expected), "{other}\n{report}");
    }
}

#[test]
fn a_file_that_is_only_glanced_at_has_its_new_path_printed() {
    let project = Sandbox::with(&[("AGENTS.md", &fenced("du > /tmp/o.txt\ntail -2 /tmp/o.txt"))]);
    assert!(
        project
            .run("check --diff")
            .stdout
            .contains("echo \"${o_dir:?}/o.txt\"")
    );
}

#[test]
fn code_may_put_the_path_together_from_two_files() {
    let block = fenced("date > /tmp/o.txt\nmake show");
    let files = [
        ("AGENTS.md", &*block),
        ("paths.mk", "WORK = /tmp"),
        ("Makefile", "show:; cat $(WORK)/o.txt"),
    ];
    assert!(objection(&files).contains("may run paths.mk"));
    let block = fenced("date > /tmp/o.txt\nbash -e ../bin/publish");
    assert!(objection(&[("AGENTS.md", &block)]).contains("publish, which is not in the project"));
}

#[test]
fn a_template_whose_rename_could_differ_stays() {
    assert_objections(&[
        ("f=$(mktemp /tmp/a.XXXXXX.$RANDOM.md)", "its suffix varies"),
        (
            "export f=$(mktemp /tmp/a.XXXXXX.md) && echo go",
            "not simply kept in a variable",
        ),
    ]);
}
