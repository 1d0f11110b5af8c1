//! Each limit, and each way to make a linter hang, under a cap of 1 GiB of memory.

use crate::support::{BINARY, RACE, Run, Sandbox};

/// `timeout` only turns a hang into a failure.
fn check(project: &Sandbox) -> Run {
    let capped = "ulimit -v 1048576 && exec timeout 300 \"$0\" check --format concise";
    Run::of(
        project
            .program("sh")
            .args(["-c", capped, BINARY])
            .env("RAYON_NUM_THREADS", "2"),
    )
}

fn beside_a_race(text: &str) -> Sandbox {
    Sandbox::with(&[("AGENTS.md", RACE), ("CLAUDE.md", text)])
}

fn is_refused(project: &Sandbox, limit: &str) {
    let run = check(project).fails(2, limit);
    assert!(
        run.stderr.contains("CLAUDE.md") && run.stdout.contains("AGENTS.md:1:11"),
        "{}",
        run.stdout
    );
}

fn shell(script: &str) -> String {
    format!("```sh\n{script}\n```\n")
}

#[test]
fn a_file_may_have_8_mib() {
    let line = "Plain words, fifteen or so to a line, with nothing in them to be found at all.\n\n";
    let mut text = line.repeat((8 << 20) / line.len() - 1) + RACE;
    text += &"\n".repeat((8 << 20) - text.len());
    assert!(
        check(&beside_a_race(&text))
            .fails(1, "")
            .stdout
            .contains("2 errors")
    );
    is_refused(&beside_a_race(&(text + "\n")), "limit of 8 MiB");

    let project = beside_a_race("");
    std::fs::File::create(project.root.join("CLAUDE.md"))
        .unwrap()
        .set_len(1 << 34)
        .unwrap();
    is_refused(&project, "limit of 8 MiB");
}

#[test]
fn nesting_is_limited() {
    is_refused(
        &beside_a_race(&shell(&format!(
            "{}du > /tmp/a{}",
            "$(".repeat(20_000),
            ")".repeat(20_000)
        ))),
        "limit of 100 levels",
    );
    let quoted = (0..12).fold("du > /tmp/a".to_owned(), |inner, level| {
        format!("sh <<'E{level}_'\n{inner}\nE{level}_")
    });
    is_refused(&beside_a_race(&shell(&quoted)), "limit of 8 levels");
}

#[test]
fn what_is_only_long_is_not_deep() {
    let chain = |link: &str| shell(&format!("{}pkill last", link.repeat(500)));
    for text in [
        chain("du > a && "),
        chain("du 2> a || "),
        chain("du 2> a | "),
        chain("du | sort > a && "),
        chain("sort < a 2>&1 | tee b > c || "),
        shell(&format!(
            "[[ {}-f a ]] && pkill last",
            "-f a && ".repeat(500)
        )),
        shell(&format!("(( {}1 )) && pkill last", "1 + ".repeat(500))),
        format!("{}Run `pkill last`.", "> ".repeat(50_000)),
        format!("{}Run `pkill last`.", "- ".repeat(5_000)),
        format!("```\nRun `pkill last`.\n\n{}|\n```\n", " ".repeat(400)),
        format!(
            "```\nRun `pkill last`.\n{}```\n",
            (0..40)
                .map(|step| format!("\n{}|\n", "    ".repeat(step)))
                .collect::<String>()
        ),
    ] {
        assert!(
            check(&beside_a_race(&text))
                .fails(1, "")
                .stdout
                .contains("pkill last"),
            "{}",
            &text[..60]
        );
    }
}

#[test]
fn markdown_in_code_blocks_is_followed_8_levels_deep() {
    let nested = |levels| {
        (0..levels).fold(RACE.to_owned(), |inner, level| {
            format!("{0}md\n{inner}{0}\n", "`".repeat(3 + level))
        })
    };
    assert!(
        check(&beside_a_race(&nested(8)))
            .stdout
            .contains("CLAUDE.md")
    );
    is_refused(&beside_a_race(&nested(500)), "limit of 8 levels");
}

#[test]
fn imports_end_after_5_hops_and_at_a_cycle() {
    let project = beside_a_race("@1.md\n");
    (1..=5).for_each(|hop| {
        project.write(
            &format!("{hop}.md"),
            format!("@CLAUDE.md @{hop}.md @{}.md\n", (hop + 1).min(5)),
        )
    });
    assert!(
        check(&project)
            .fails(1, "")
            .stdout
            .contains("Checked 7 files")
    );
    project.write("5.md", "@6.md\n");
    project.write("6.md", RACE);
    assert!(
        check(&project)
            .fails(2, "6.md: imported deeper than the limit of 5 hops")
            .stdout
            .contains("Checked 7 files")
    );
}

#[test]
fn variables_that_double_stay_small() {
    let doubling = format!(
        "a=/tmp/x\n{}du > $a",
        "a=$a$a\nb=$(echo $b $b)\n".repeat(200)
    );
    assert!(
        check(&beside_a_race(&shell(&doubling)))
            .fails(1, "")
            .stdout
            .len()
            < 2000
    );
    let fallbacks = format!(
        "Save it to /tmp/{}x{}.",
        "${a:-/".repeat(5_000),
        "}".repeat(5_000)
    );
    check(&beside_a_race(&fallbacks)).fails(1, "");
}

#[test]
fn a_fifo_is_refused_and_a_device_is_not_followed() {
    let project = Sandbox::with(&[("AGENTS.md", RACE)]);
    Run::of(project.program("mkfifo").arg("CLAUDE.md")).ok();
    project.link("GEMINI.md", "/dev/zero");
    is_refused(&project, "not a regular file");
    project
        .run("check /dev/zero")
        .fails(2, "not a regular file");
}

#[test]
fn symlink_loops_and_ways_out_lead_nowhere() {
    let project = Sandbox::with(&[
        ("AGENTS.md", "@../secret.md @out/secret.md\n"),
        ("../secret.md", RACE),
    ]);
    for (link, target) in [
        ("CLAUDE.md", "CLAUDE.md"),
        ("a/b", ".."),
        ("out", ".."),
        ("GEMINI.md", "../secret.md"),
    ] {
        project.link(link, target);
    }
    assert_eq!(check(&project).ok(), "Checked 1 file: no findings.");
    project
        .run("check GEMINI.md")
        .fails(2, "leads out of the project");
}

#[test]
fn a_long_line_is_read_to_its_end() {
    for repeated in ["save it to /tmp/a and ", "`git stash` ", ":*", "${a}"] {
        let line = format!(
            "Save it to /tmp/{} Then run `pkill last`.",
            repeated.repeat(5_000)
        );
        assert!(
            check(&beside_a_race(&line))
                .fails(1, "")
                .stdout
                .contains("pkill last"),
            "{repeated}"
        );
    }
}
