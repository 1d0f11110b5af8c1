//! A finding survives what should not matter: names, headings, wrapping, lists, tables and comments.

use fastrand::Rng;

use crate::support::Sandbox;

const FILES: usize = 600;

/// Each with its rule. `@` becomes a name.
const COMMANDS: &[(&str, &str)] = &[
    ("fixed-temp-path", "du -s . > /tmp/@.txt"),
    ("fixed-temp-path", "acme finish /tmp/@.json"),
    ("fixed-temp-path", "make restore dest=/tmp/@"),
    ("weak-key", "gh pr diff 12 > /tmp/@-$PR.diff"),
    ("kill-by-name", "pkill -f @"),
    ("shared-stash", "git stash push -m @"),
    ("fixed-name", "tmux new-session -d -s @"),
    ("global-switch", "kubectl config use-context @"),
];
const SENTENCES: &[&str] = &[
    "Save the plan to `/tmp/@.md` before you go on.",
    "When the build is done, write your findings to /tmp/@.md and stop.",
];
const NAMES: &[&str] = &[
    "plan",
    "wrong-answers",
    "never",
    "bad_rows",
    "deprecated",
    "Summary",
    "returns",
];
/// Each holds a word that, in another place, marks a warning, sample output or another machine.
const LABELS: &[&str] = &[
    "Steps",
    "Find bad links",
    "Fix incorrect imports",
    "Deprecated API migration",
    "Unsafe code audit",
    "Handling blocked tasks",
    "Executing the plan",
    "Error message triage",
    "Test locally and in CI",
    "Never skip the review",
    "Attack surface review",
];

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn document(rng: &mut Rng, number: usize) -> (&'static str, String) {
    let (rule, command) = pick(rng, COMMANDS);
    let mut rewrapped = |text: &str| {
        text.split(' ')
            .map(|word| word.to_owned() + pick(rng, &[" ", " ", "\n"]))
            .collect::<String>()
    };
    let (sentence, inline) = (
        rewrapped(SENTENCES[number % SENTENCES.len()]),
        rewrapped("Then run this command:"),
    );
    let (rule, body) = match rng.u8(..6) {
        0 => ("fixed-temp-path", sentence),
        1 => (rule, format!("{inline}`{command}`")),
        2 => (rule, format!("1. Look around.\n2. Run `{command}`.\n")),
        3 => (
            rule,
            format!("| step | command |\n|---|---|\n| first | `{command}` |\n"),
        ),
        4 => (
            rule,
            format!(
                "- Run:\n  ```bash\n  # {}\n  {command}\n  ```\n",
                pick(rng, LABELS)
            ),
        ),
        _ => (
            rule,
            format!("<!-- {} -->\n```\n{command}\n```\n", pick(rng, LABELS)),
        ),
    };
    let text = format!(
        "# {}\n\n## {}\n\n{body}\n",
        pick(rng, LABELS),
        pick(rng, LABELS)
    );
    (
        rule,
        text.replace('@', &format!("{}{number}", pick(rng, NAMES))),
    )
}

#[test]
fn a_finding_survives_its_surroundings() {
    let (project, mut rng) = (Sandbox::with(&[]), Rng::with_seed(1));
    let documents: Vec<_> = (0..FILES)
        .map(|number| document(&mut rng, number))
        .collect();
    for (number, (_, text)) in documents.iter().enumerate() {
        project.write(&format!("{number}/AGENTS.md"), text);
    }
    let found = project.found("");
    let is_found = |number: usize, rule: &str| {
        found
            .iter()
            .any(|line| line.starts_with(&format!("{number}/")) && line.ends_with(rule))
    };
    let lost = documents
        .iter()
        .enumerate()
        .filter(|(number, (rule, _))| !is_found(*number, rule));
    let lost: Vec<_> = lost.map(|(_, (_, text))| text.as_str()).collect();
    assert!(
        lost.is_empty(),
        "{}",
        lost[..lost.len().min(5)].join("\n-----\n")
    );
}
