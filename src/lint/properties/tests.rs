use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Found, check, fix};

const FILE: &str = "AGENTS.md";

/// Pieces of every syntax that is read, to be put together in any order.
fn scraps() -> impl Strategy<Value = String> {
    const SCRAPS: &str = "\n~\n\n~\r\n~ ~\t~\u{a0}~`~```~```sh\n~```python\n~> ~- ~1. ~| ~|---|~# ~<step>~<!-- ~ -->~---\n~hooks:\n~ command: ~\"~'~\\~$~$(~)~${~}~<<EOF\n~EOF\n~ > ~ && ~;~=~/tmp/~$TMPDIR/~a.md~é~表~mktemp ~XXXXXX~rm ~cd ~sh -c ~git stash~save it to ~never ~!~prompt = ~\"\"\"~promptlint: ignore ~weak-key~$$~x=~$x~<n>~*";
    let scrap = prop_oneof![9 => select(SCRAPS.split('~').map(String::from).collect::<Vec<_>>()), 1 => any::<char>().prop_map(String::from)];
    prop::collection::vec(scrap, 0..60).prop_map(|scraps| scraps.concat())
}

/// Likewise for scripts and settings.
fn scraps_of_code() -> impl Strategy<Value = String> {
    const SCRAPS: &str = "\n~\n    ~ ~(~)~[~]~{~}~,~.~:~;~=~ + ~ / ~ % ~ or ~ ?? ~=>~'~\"~`~f\"~${~\\~\\n~%s~é~a~b~f(~def f(a, b='/tmp/b'):~function f(a) {~f() {~local ~$1~return ~import ~from ~'/tmp/a'~\"du > /tmp/é\"~'sh', '-c', ~'w'~open(~join(~tmpdir()~.format(~.parent~subprocess.run(~spawn(~python -c ~# promptlint: ignore ~\"command\": ~\"args\": [~\"source\": ";
    let scrap = select(SCRAPS.split('~').map(String::from).collect::<Vec<_>>());
    prop::collection::vec(scrap, 0..50).prop_map(|scraps| scraps.concat())
}

/// Well-formed instructions, some of them faulty.
fn documents() -> impl Strategy<Value = String> {
    let name = || {
        select(
            &[
                "/tmp/a.md",
                "/tmp/é-$PR",
                "~/out.json",
                "~/.cache/tmp.json",
                "../x.log",
                "body.md",
                "notes",
                "$F",
                "$D/y",
                "a.lock",
            ][..],
        )
    };
    let templates = [
        "du > @",
        "cat @",
        "rm -f @",
        "F=@",
        "D=@",
        "D=$(mktemp -d)",
        "F=logs/$$",
        "[ -f @ ] || touch @",
        "ls -t @ | head -1",
        "chmod 666 @",
        "git stash",
        "pkill -f @",
        "docker run --name @ x",
        "make all",
    ];
    let command = move || {
        (select(templates.to_vec()), name())
            .prop_map(|(template, name)| template.replace('@', name))
    };
    let block = prop_oneof![
        3 => prop::collection::vec(command(), 1..4).prop_map(|lines| format!("```sh\n{}\n```", lines.join("\n"))),
        1 => (select(&["Run", "Never run"][..]), command()).prop_map(|(verb, command)| format!("{verb} `{command}`.")),
        1 => (select(&["Save it to", "Then\nread", "Delete"][..]), name()).prop_map(|(verb, name)| format!("{verb} `{name}`.")),
        1 => select(&["# Steps", "## Bad", "## Set-up", "Some words."][..]).prop_map(String::from),
    ];
    prop::collection::vec(block, 1..7).prop_map(|blocks| blocks.join("\n\n") + "\n")
}

fn found(text: &str) -> Found {
    check(FILE, text, true).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 400, ..ProptestConfig::default() })]

    #[test]
    fn no_text_panics(text in scraps(), name in select(&[FILE, "a.toml", "a.json"][..])) {
        check(name, &text, false);
        prop_assert!(fix(name, &text).is_some());
    }

    #[test]
    fn no_script_panics(text in scraps_of_code()) {
        for name in ["a.sh", "a.py", "a.js", "a.ts", "a.ps1", "a.json"] {
            check(name, &text, true);
        }
    }

    #[test]
    fn every_span_lies_on_what_it_names(text in documents()) {
        for (rule, resource, covered) in found(&text) {
            let is_through_a_variable = covered.contains("$F") || covered.contains("$D");
            prop_assert!(covered.contains(&resource) || is_through_a_variable, "{rule}: {covered:?} for {resource:?}");
        }
    }

    #[test]
    fn a_quote_or_a_list_item_around_it_keeps_the_findings(text in documents()) {
        let wrapped = |first: &str, rest: &str| first.to_owned() + &text.trim_end().replace('\n', &format!("\n{rest}"));
        prop_assert_eq!(found(&wrapped("> ", "> ")), found(&text));
        prop_assert_eq!(found(&wrapped("1. ", "   ")), found(&text));
    }

    #[test]
    fn the_shortcuts_change_no_finding(text in documents()) {
        prop_assert_eq!(check(FILE, &text, true), check(FILE, &text, false));
    }

    #[test]
    fn a_fix_adds_no_finding(text in documents()) {
        let before = found(&text);
        let fixed = fix(FILE, &text).unwrap();
        let is_old = |(rule, resource, _): &(String, String, String)| before.iter().any(|old| old.0 == *rule && (old.1 == *resource || !resource.starts_with('/')));
        prop_assert!(found(&fixed).iter().all(is_old), "{fixed}");
    }
}
