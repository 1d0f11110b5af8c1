//! Fitting promptlint to a project: levels, allowed resources, and its own rules and tools.

use crate::support::Sandbox;

fn configured(config: &str, text: &str) -> Sandbox {
    Sandbox::with(&[("promptlint.toml", config), ("AGENTS.md", text)])
}

#[test]
fn allow_covers_the_resources_that_its_glob_matches() {
    let text = "Run `mkdir /tmp/bar` and `du > /tmp/bar/a`.\nRun `du > /tmp/barn`.\n";
    let project = configured(
        "[[allow]]\nresource = \"/tmp/bar/*\"\nreason = \"the status bar polls it\"",
        text,
    );
    assert_eq!(project.found(""), ["AGENTS.md:2 fixed-temp-path"]);
    configured("[[allow]]\nresource = \"/tmp/a\"", "")
        .run("check")
        .fails(2, "missing field `reason`");
}

const TWO_RULES: &str = "Run `du > /tmp/sizes.txt`.\nRun `pkill node`.\n";

fn in_two_files(config: &str) -> Sandbox {
    let project = configured(config, TWO_RULES);
    project.write("vendor/AGENTS.md", TWO_RULES);
    project
}

#[test]
fn allow_can_be_narrowed_to_rules_and_files() {
    let allow = "[[allow]]\nresource = \"*\"\nreason = \"not ours\"\n";
    assert_eq!(
        in_two_files(&format!(
            "{allow}rules = [\"kill-by-name\"]\npaths = [\"vendor\"]"
        ))
        .found(""),
        [
            "AGENTS.md:1 fixed-temp-path",
            "AGENTS.md:2 kill-by-name",
            "vendor/AGENTS.md:1 fixed-temp-path"
        ]
    );
    in_two_files(&format!("{allow}rules = [\"kill-by-nam\"]"))
        .run("check")
        .fails(2, "line 4: there is no rule `kill-by-nam`");
}

#[test]
fn an_override_sets_levels_for_some_files_and_the_last_one_wins() {
    let project = in_two_files(
        r#"
        rules.kill-by-name = "error"
        override = [
            { paths = ["AGENTS.md"], rules = { fixed-temp-path = "off", kill-by-name = "off" } },
            { paths = ["vendor/"], rules = { kill-by-name = "note" } },
        ]"#,
    );
    assert_eq!(project.found(""), ["vendor/AGENTS.md:2 kill-by-name"]);
    assert_eq!(project.findings("")[0]["level"], "note");
    project.commit_all();
    project.run_in("vendor", "check").ok();
}

const OWN_RULE: &str = r#"
[[rule]]
id = "shared-database"
message = "every run resets `{resource}`"

[[rule.match]]
command = ["dbtool reset"]
with = '--db (?<name>\S+)'
"#;

#[test]
fn a_project_can_add_a_rule() {
    let project = configured(
        OWN_RULE,
        "Run `sudo ./dbtool reset --db dev`, or `dbtool reset --db $MINE`.\n",
    );
    assert!(
        project.run("check --format concise").stdout.starts_with(
            "AGENTS.md:1:11: warning[shared-database] every run resets `dev`\nChecked"
        )
    );
    assert!(
        project
            .run("explain shared-database")
            .ok()
            .contains("## shared-database")
    );
    for (mistake, message) in [
        (OWN_RULE.replace("(?<name>", "(("), "bad regex"),
        (
            OWN_RULE.replace("shared-database", "weak-key"),
            "there is a rule `weak-key` already",
        ),
        (OWN_RULE.replace("with =", "variant ="), "it has no variant"),
    ] {
        configured(&mistake, "").run("check").fails(2, message);
    }
}

#[test]
fn a_project_can_say_what_its_tools_write() {
    let text = "Run `acme pack -z ~/bundle.tar`.\n";
    assert_eq!(configured("", text).found(""), [""; 0]);
    let taught = configured(
        "[[command]]\nname = [\"acme pack\"]\nflags = { \"-z\" = \"overwrite\" }",
        text,
    );
    assert_eq!(taught.found(""), ["AGENTS.md:1 unqualified-output"]);
    configured("[[command]]\nname = [\"acme\"]\nlast = \"write\"", "")
        .run("check")
        .fails(2, "expected a role");
}

#[test]
fn a_strict_rule_is_a_note_unless_the_config_gives_it_a_level() {
    let text = "Run `vite --port 4000`.\n";
    assert_eq!(
        configured("strict = true", text).findings("")[0]["level"],
        "note"
    );
    assert_eq!(
        configured("rules.fixed-port = \"error\"", text).findings("")[0]["level"],
        "error"
    );
}

#[test]
fn a_comment_for_a_rule_that_is_off_is_not_unused() {
    let project = configured(
        "rules.weak-key = \"off\"",
        "<!-- promptlint: ignore weak-key -- why -->\nText.\n",
    );
    assert_eq!(project.found(""), [""; 0]);
}
