//! Random shell blocks behave as they did before their safe fix. `PROMPTLINT_TEST_BLOCKS` says how many fixed
//! ones to try.

use fastrand::Rng;
use rayon::prelude::*;

use super::rehearsal::{assert_same_behaviour, fenced};
use crate::support::Sandbox;

const QUICK_SAMPLE: usize = 100;
const BLOCKS_PER_PROJECT: usize = 100;

// In these, `@` is a temp path, `%` the start that all the block's names share, and `S` another statement.
const MAKERS: &[&str] = &[
    "echo one > @",
    "sort in.txt >@",
    "sort -r -o @ in.txt",
    "cp in.txt @",
    "cat in.txt | tee @",
    "printf 'x\\n' >| @",
    "ls missing 2> @",
    "echo $? > @",
    "sort in.txt > @ &\nwait",
    "{ echo a; echo b; } > @",
    "for i in 1 2; do echo $i; done > @",
    "cat > @ <<EOF\none $((1 + 1))\nEOF",
    "cat <<'EOF' > @\necho \"$0\" | wc -l\nEOF",
    "cat <<EOF |\none\nEOF\ntee @",
    "sort in.txt \\\n  > @",
    "curl -s -o @ \"file://$PWD/in.txt\"",
];
const USERS: &[&str] = &[
    "cat @",
    "cat @",
    "wc -l < @",
    "grep -c one @",
    "diff in.txt @",
    "sed -n 1p @",
    "sed -i s/one/two/ @",
    "stat -c %a @",
    "rm -f @",
    "cp @ copy.txt",
    "mv @ moved.txt",
    "echo see @",
    "n=$(cat @); echo \"$n\"",
    "while read -r line; do echo \"$line\"; done < @",
];
const KEPT_STATE: &[&str] = &[
    "echo more >> @",
    "touch @",
    "mkdir @ && echo first",
    "[ -f @ ] && echo again",
    "tee -a @ < in.txt",
    "cp -n in.txt @",
    "touch seen",
];
const OUT_OF_SIGHT: &[&str] = &[
    "cat <<EOF\n$(cat @)\nEOF",
    "sh <<'EOF'\ncat @\nEOF",
    "sh -c 'cat %a.txt'",
    "sh -c \"cat %a.txt\"",
    "echo @ | xargs cat",
    "cat where.txt | xargs cat; echo @ > where.txt",
    "dirname @ | wc -c",
    "cat %*",
    "sh ./peek.sh",
    "sh ./tidy.sh",
    "trap 'rm -f %a.txt' EXIT",
    "f=$(mktemp %note.XXXXXX.md)\necho x > \"$f\"; mv \"$f\" note.md",
    "f=$(mktemp %note.XXXXXX.md) && stat -c %a \"$f\" && rm \"$f\"",
];
const SHELL_STATE: &[&str] = &[
    "false",
    "true",
    "echo \"status $?\"",
    "[ \"${?}\" = 0 ] || echo failed",
    "echo \"last $_\"",
    "echo \"${PIPESTATUS:-} ${pipestatus:-} ${status:-}\"",
    "echo \"line ${LINENO:-}\"",
    "set -e",
    "set -C",
    "umask 077",
    "exit",
    "dir=docs",
    "echo \"in ${dir:-}\"",
    ". ./lib.sh; build",
    "eval \"d\"\"ir=docs\"",
    "export TMPDIR=missing",
    "# A note.\ntrue",
];
const COMPOUNDS: &[&str] = &[
    "if [ -f seen ]; then\nS\nelse\nS\nfi",
    "if S\nthen\nS\nfi",
    "for i in 1 2; do\nS\ndone",
    "case $? in\n0) S\n;;\n*) S\n;;\nesac",
    "(\nS\n)",
    "{\nS\n} | cat",
    "{ S\n} && { S\n}",
    "{ S\n} || { S\n}",
    "{ S\n} &\nwait",
    "out=$(\nS\n); echo \"$out\" | wc -l",
    "work() {\nS\n}\nS\nwork",
];
/// For statements of one line.
const JOINTS: &[&str] = &[
    "\n", "\n", "\n", "\n", "\n\n", "; ", " && ", " || ", " &&\n  ",
];

struct Generator {
    random: Rng,
    stem: String,
    has_variable: bool,
}

impl Generator {
    fn block(seed: usize) -> String {
        let mut random = Rng::with_seed(seed as u64);
        let has_variable = random.u8(..5) == 0;
        let mut generator = Self {
            random,
            stem: stem(seed),
            has_variable,
        };
        let mut block = if has_variable {
            format!("FILE={}a.txt\n", generator.stem)
        } else {
            String::new()
        };
        let first = generator.random.usize(..2);
        for position in 0..generator.random.usize(2..6) {
            let statement = if position == first {
                generator.one_of(MAKERS, 0)
            } else {
                generator.statement(0)
            };
            let joint = if statement.contains('\n') {
                "\n"
            } else {
                generator.pick(JOINTS)
            };
            block.extend([&*statement, joint]);
        }
        block + "true"
    }

    fn statement(&mut self, depth: usize) -> String {
        let templates = match self.random.u8(..if depth < 2 { 20 } else { 16 }) {
            0..4 => MAKERS,
            4..10 => USERS,
            10..12 => KEPT_STATE,
            12 => OUT_OF_SIGHT,
            13..16 => SHELL_STATE,
            _ => COMPOUNDS,
        };
        self.one_of(templates, depth)
    }

    fn one_of(&mut self, templates: &[&'static str], depth: usize) -> String {
        let template = self.pick(templates);
        let fill = |(at, c): (usize, char)| match c {
            '@' => self.path(),
            '%' if !template[..at].ends_with("-c ") => self.stem.clone(),
            'S' if templates == COMPOUNDS => self.statement(depth + 1),
            _ => c.to_string(),
        };
        template.char_indices().map(fill).collect()
    }

    fn path(&mut self) -> String {
        let stem = &self.stem;
        match self.random.u8(..30) {
            0..20 if self.has_variable => "\"$FILE\"".into(),
            0..20 => format!("{stem}a.txt"),
            20..25 => format!("\"{stem}a.txt\""),
            25 => format!("'{stem}a.txt'"),
            _ => format!("{stem}b.txt"),
        }
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }
}

fn stem(seed: usize) -> String {
    format!("/tmp/block{seed}-")
}

/// Only a block that runs `peek.sh` has one, as it keeps the path from moving.
fn beside(seed: usize, block: &str) -> Vec<(&'static str, String)> {
    let mut files = vec![
        ("in.txt", "one\ntwo\n".to_owned()),
        ("lib.sh", "build() { dir=docs; workdir=docs; }\n".to_owned()),
        ("tidy.sh", "rm -f copy.txt\n".to_owned()),
    ];
    files.extend(
        block
            .contains("peek.sh")
            .then(|| ("peek.sh", format!("cat {}a.txt\n", stem(seed)))),
    );
    files
}

#[test]
fn a_safe_fix_changes_only_the_path() {
    let wanted = std::env::var("PROMPTLINT_TEST_BLOCKS")
        .map_or(QUICK_SAMPLE, |count| count.parse().unwrap());
    let (mut generated, mut tried) = (0, 0);
    while tried < wanted {
        let project = Sandbox::with(&[]);
        let blocks: Vec<_> = (generated..generated + BLOCKS_PER_PROJECT)
            .map(|seed| (seed, fenced(&Generator::block(seed))))
            .collect();
        for (seed, block) in &blocks {
            project.write(&format!("{seed}/AGENTS.md"), block);
            beside(*seed, block)
                .iter()
                .for_each(|(path, text)| project.write(&format!("{seed}/{path}"), text));
        }
        assert!(project.run("check --fix").code < 2);

        let with_fix = |(seed, block)| (seed, block, project.read(&format!("{seed}/AGENTS.md")));
        let fixed: Vec<_> = blocks
            .into_iter()
            .map(with_fix)
            .filter(|(_, old, new)| old != new)
            .collect();
        assert!(!fixed.is_empty(), "no block has a safe fix");
        fixed.par_iter().for_each(|(seed, old, new)| {
            let files = beside(*seed, old);
            let files: Vec<_> = files
                .iter()
                .map(|(path, text)| (*path, text.as_str()))
                .collect();
            assert_same_behaviour(old, new, &files);
        });
        generated += BLOCKS_PER_PROJECT;
        tried += fixed.len();
    }
    println!("{tried} of {generated} blocks had a safe fix");
}
