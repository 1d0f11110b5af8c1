//! The triggers lose nothing: on generated files, the report is the one that parsing every block gives.

use fastrand::Rng;

use crate::support::Sandbox;

const FILES: usize = 1500;
const SKILLS: usize = 60;

/// `#` becomes the file's number, so that no two files share a temp path.
const NAMES: &[&str] = &[
    "/tmp/a#.md",
    "/tmp/b#-$PR",
    "$TMPDIR/c#",
    "/tmp/d#-$$",
    "~/out.json",
    "$HOME/notes/x.txt",
    "~/.cache/tmp.json",
    "../x.log",
    "body.md",
    "./plan.txt",
    "plan.txt",
    "out/plan.txt",
    "notes",
    "a.lock",
    "id_rsa",
    "$F",
    "\"${F}\"",
    "$D/y",
    "\"$D\"/plan.txt",
    "out/$F",
    "${F:-out/plan.txt}",
    "${D:-/tmp/e#}/z",
    "out",
    "~",
    "..",
    "web",
];

/// `@` becomes a name.
const COMMANDS: &[&str] = &[
    "du > @",
    "du >@",
    "du | tee @",
    "curl -o @ example.com",
    "sort \\\n  -u > @",
    "cp a @",
    "cat @",
    "rm -f @",
    "rm -r @ @",
    "F=@",
    "D=@",
    "export F=\"@\"",
    "F=$D/@",
    "D=$(mktemp -d)",
    "F=$(mktemp x.XXXXXX.md)",
    "F=logs/$$",
    "F=$(basename \"$1\")",
    "F=$(pgrep node)",
    "F=$(gh auth token)",
    "echo \"$F\" > @",
    "echo $D",
    "cd @",
    "kill $F",
    "for F in @; do du > $F; done",
    "[ -f @ ] || touch @",
    "touch \"$F.lock\"",
    "ls -t @ | head -1",
    "chmod 666 @",
    "chmod 644 @",
    "umask 000",
    "git stash",
    "git -C @ stash pop",
    "pkill -f @",
    "docker run --name @ x",
    "tmux new -s @",
    "screen -dmS @",
    "git config --global user.name x",
    "git worktree add @",
    "python -m http.server 8000",
    "make all",
    "du > @ # promptlint: ignore unqualified-output -- kept",
];

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}

fn block(rng: &mut Rng) -> String {
    match rng.u8(..10) {
        0 => format!(
            "{} `{}`.",
            pick(rng, &["Run", "Never run"]),
            pick(rng, COMMANDS)
        ),
        1 => format!(
            "{} `@`.",
            pick(rng, &["Save it to", "Then\nread", "Delete"])
        ),
        2 => pick(
            rng,
            &[
                "## Steps",
                "## Bad",
                "## Set-up",
                "<!-- promptlint: ignore weak-key -->",
            ],
        )
        .into(),
        _ => {
            let lines: Vec<_> = (0..rng.usize(1..4)).map(|_| pick(rng, COMMANDS)).collect();
            format!("```sh\n{}\n```", lines.join("\n"))
        }
    }
}

/// Few, so that the commands meet.
fn names(rng: &mut Rng, number: usize) -> [String; 3] {
    [(); 3].map(|()| pick(rng, NAMES).replace('#', &number.to_string()))
}

fn document(rng: &mut Rng, names: &[String]) -> String {
    let blocks: Vec<_> = (0..rng.usize(1..7)).map(|_| block(rng) + "\n\n").collect();
    let text = blocks.concat();
    let mut pieces = text.split('@');
    let start = pieces.next().unwrap().to_owned();
    pieces.fold(start, |text, piece| {
        text + &names[rng.usize(..names.len())] + piece
    })
}

#[test]
fn a_named_file_has_the_findings_and_fixes_that_a_whole_check_gives_it() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..SKILLS {
        let pages = ["SKILL.md", "one.md", "two.md"].map(|page| format!(".claude/skills/a/{page}"));
        let (project, names) = (Sandbox::with(&[]), names(&mut rng, 0));
        pages
            .iter()
            .for_each(|page| project.write(page, document(&mut rng, &names)));
        let mut whole = project.findings("");
        whole.retain(|finding| finding["location"]["path"] == pages[0]);
        // A hand-off is fixed only if all of its files are checked.
        let is_a_hand_off = |finding: &serde_json::Value| {
            ["hand-off", "--per worktree"]
                .iter()
                .any(|sign| finding.to_string().contains(sign))
        };
        if whole.iter().any(is_a_hand_off) {
            continue;
        }
        for flag in ["", "--force-exclude"] {
            let named = project.findings(&format!("{flag} {}", pages[0]));
            assert_eq!(
                named,
                whole,
                "{:#?}",
                pages.each_ref().map(|page| project.read(page))
            );
        }
    }
}

#[test]
fn findings_and_fixes_are_those_of_parsing_every_block() {
    let (project, mut rng) = (Sandbox::with(&[]), Rng::with_seed(1));
    for number in 0..FILES {
        let names = names(&mut rng, number);
        project.write(&format!("{number}/AGENTS.md"), document(&mut rng, &names));
    }
    for strictness in ["", "--strict"] {
        let quick = project.findings(strictness);
        let thorough = project.findings(&format!("{strictness} --no-shortcuts"));
        assert!(thorough.len() > FILES / 2, "too few to tell");
        let lost = thorough.iter().filter(|finding| !quick.contains(finding));
        let added = quick.iter().filter(|finding| !thorough.contains(finding));
        let shown = |finding: &serde_json::Value| {
            let text = project.read(finding["location"]["path"].as_str().unwrap());
            format!("{} {} in\n{text}", finding["rule"], finding["resource"])
        };
        let differences: Vec<_> = lost.chain(added).map(shown).collect();
        assert!(
            differences.is_empty(),
            "{strictness}\n{}",
            differences.join("\n")
        );
    }
}
