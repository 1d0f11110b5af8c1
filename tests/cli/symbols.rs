//! The symbol map in a snapshot.

use std::fs;

use crate::support::Sandbox;

fn map(project: &Sandbox, arguments: &str) -> Vec<String> {
    let page = project.run(&format!("snapshot {arguments}")).ok();
    let lines = page.split_once("## Symbol map\n\n").unwrap().1.lines();
    lines
        .take_while(|line| !line.is_empty())
        .map(|line| line.trim().to_owned())
        .collect()
}

/// A language's extension, a file that defines NAME, and a file that calls it from CALLER.
const LANGUAGES: [(&str, &str, &str); 10] = [
    (
        "rs",
        "\npub fn NAME() {}",
        "pub fn CALLER() { crate::lib::NAME(); }",
    ),
    ("py", "\ndef NAME(): pass", "def CALLER(): NAME()"),
    (
        "js",
        "\nexport function NAME() {}",
        "function CALLER() { NAME(); }",
    ),
    (
        "ts",
        "\nexport function NAME(): void {}",
        "function CALLER(): void { NAME(); }",
    ),
    (
        "tsx",
        "\nexport function NAME() { return <p/>; }",
        "function CALLER() { return <NAME/>; }",
    ),
    (
        "go",
        "package p\nfunc NAME() {}",
        "package p\nfunc CALLER() { NAME() }",
    ),
    (
        "java",
        "\nclass NAME {}",
        "class CALLER { Object o = new NAME(); }",
    ),
    ("c", "\nvoid NAME(void) {}", "void CALLER(void) { NAME(); }"),
    ("cpp", "\nvoid NAME() {}", "void CALLER() { lib::NAME(); }"),
    ("rb", "\ndef NAME\nend", "def CALLER\n  NAME()\nend"),
];

fn small_project((extension, definer, caller): (&str, &str, &str)) -> Sandbox {
    let project = Sandbox::with(&[]);
    for (name, users) in [("rare_thing", 1), ("used_thing", 3)] {
        project.write(
            &format!("{name}.{extension}"),
            definer.replace("NAME", name),
        );
        for user in 0..users {
            let text = caller
                .replace("NAME", name)
                .replace("CALLER", &format!("caller_{name}{user}"));
            project.write(&format!("calls_{name}{user}.{extension}"), text);
        }
    }
    project
}

#[test]
fn the_most_used_definition_ranks_first_unless_another_is_in_focus() {
    for language in LANGUAGES {
        let (project, extension) = (small_project(language), language.0);
        let plain = map(&project, "");
        assert_eq!(plain[0], format!("used_thing.{extension}"));
        assert!(
            plain[1].starts_with("2: ") && plain[1].contains("used_thing"),
            "{plain:?}"
        );
        assert_eq!(
            map(&project, &format!("--focus rare_thing.{extension}"))[0],
            format!("rare_thing.{extension}")
        );
    }
}

#[test]
fn main_and_the_parts_of_the_design_rank_above_a_helper_that_all_call() {
    let project = Sandbox::with(&[
        ("Cargo.toml", ""),
        ("src/main.rs", "fn main() { engine::Engine::start_up(); }"),
        ("src/text.rs", "pub fn line_end() {}"),
    ]);
    let steps: String = (0..6)
        .map(|step| format!("step{step}::take_step{step}();\n\n\n\n"))
        .collect();
    project.write(
        "src/engine.rs",
        format!("pub struct Engine;\nimpl Engine {{\n  pub fn start_up() {{\n{steps}}} }}"),
    );
    for step in 0..6 {
        project.write(
            &format!("src/step{step}.rs"),
            format!("pub fn take_step{step}() {{ text::line_end(); }}"),
        );
    }
    let files: Vec<_> = map(&project, "")
        .into_iter()
        .filter(|line| line.starts_with("src/"))
        .collect();
    assert_eq!(files[..2], ["src/main.rs", "src/engine.rs"]);
}

#[test]
fn signatures_are_given_and_values_never() {
    for (extension, source, signature) in [
        ("py", "KEY = 'hunter2'", "KEY = …"),
        ("py", "PIN: int = 4711  # hunter2", "PIN: int = …"),
        ("py", "KEY = (\n  hunter2\n)", "KEY = …"),
        (
            "py",
            "def f(a='hunter2', b: int | None = 4711): return 'hunter2'",
            "def f(a=…, b: int | None = …):",
        ),
        (
            "py",
            "def f(\n  a,  # hunter2\n  b: Literal['hunter2'],\n) -> T:\n  pass",
            "def f(a, b: Literal[…]) -> T:",
        ),
        (
            "py",
            "class A(B, key='hunter2'): pin = 4711",
            "class A(B, key=…):",
        ),
        (
            "js",
            "export const KEY = `hunter2`;",
            "export const KEY = …",
        ),
        (
            "js",
            "export const f = ({ a = 'hunter2' }) => 'hunter2';",
            "export const f = ({ a = … }) =>",
        ),
        (
            "js",
            "use({ key: 'hunter2', f(a = () => hunter2) {} });",
            "use({ key: …, f(a = …)",
        ),
        (
            "js",
            "/* hunter2 */ function f(a = /hunter2/) {}",
            "function f(a = …)",
        ),
        (
            "ts",
            "export type Key = 'hunter2' | Other;",
            "export type Key = … | Other;",
        ),
        ("ts", "enum Key { A = 'hunter2' }", "enum Key"),
        (
            "ts",
            "function f(a: string = 'hunter2'): number { return 4711; }",
            "function f(a: string = …): number",
        ),
        (
            "rs",
            "pub fn f(a: [u8; 4711]) -> &'static str { \"hunter2\" }",
            "pub fn f(a: [u8; …]) -> &'static str",
        ),
        (
            "rs",
            "macro_rules! key { () => { \"hunter2\" } }",
            "macro_rules! key",
        ),
        (
            "rs",
            "macro_rules! key (() => (hunter2));",
            "macro_rules! key (…);",
        ),
        (
            "go",
            "package p; func (r *T) F() string { return \"hunter2\" }",
            "package p; func (r *T) F() string",
        ),
        (
            "java",
            "@Key(\"hunter2\") public class A { int pin = 4711; }",
            "@Key(…) public class A",
        ),
        (
            "cpp",
            "int f(const char *key = \"hunter2\"); // hunter2",
            "int f(const char *key = …)",
        ),
        (
            "rb",
            "def f(a = 'hunter2', b: :hunter2) = 4711",
            "def f(a = …, b: …) =",
        ),
    ] {
        let map = map(&Sandbox::with(&[(&format!("a.{extension}"), source)]), "");
        assert_eq!(map[1..], [format!("1: {signature}")], "{source}");
    }
}

#[test]
fn uncommitted_files_and_what_they_use_rise() {
    let project = small_project(LANGUAGES[1]);
    project.commit_all();
    project.write("calls_rare_thing0.py", "def changed(): rare_thing()");
    let map = map(&project, "");
    let position = |file| map.iter().position(|line| line == file).unwrap();
    assert!(
        position("rare_thing.py") < position("used_thing.py"),
        "{map:?}"
    );
}

#[test]
fn a_name_that_many_files_define_counts_for_less() {
    let project = Sandbox::with(&[
        ("z.py", "def settle_up(): pass"),
        ("use.py", "settle_up()\nget_it()\nget_it()\nget_it()"),
    ]);
    (0..4).for_each(|number| project.write(&format!("a{number}.py"), "def get_it(): pass"));
    assert_eq!(map(&project, "")[0], "z.py");
}

#[test]
fn generated_minified_and_vendored_files_stay_out() {
    let project = Sandbox::repository(&[
        ("own.js", "function own() {}"),
        ("vendor/a.js", "function a() {}"),
        ("b.js", "// @generated\nfunction b() {}"),
        ("c.js", &"function c() {}".repeat(50)),
        ("d.js", "function d() {}"),
        (".gitattributes", "d.js linguist-generated"),
    ]);
    assert_eq!(map(&project, ""), ["own.js", "1: function own()"]);
}

#[test]
fn the_cache_follows_content_and_is_rebuilt_silently() {
    let project = Sandbox::repository(&[("a.py", "def one(): pass")]);
    let page = project.run("snapshot").stdout;
    let cache = project
        .top
        .join("base")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let intact = fs::read(&cache).unwrap();
    let mut damaged = intact.clone();
    damaged[intact.windows(3).position(|bytes| bytes == b"one").unwrap()] = b'x';
    fs::write(&cache, damaged).unwrap();
    let run = project.run("snapshot");
    assert_eq!(
        (run.stdout, run.stderr, fs::read(&cache).unwrap()),
        (page, String::new(), intact)
    );

    project.write("a.py", "def two(): pass");
    assert_eq!(map(&project, "")[1], "1: def two():");
}

#[test]
fn a_large_project_still_counts_the_calls_in_function_bodies() {
    let project = Sandbox::with(&[
        ("a.c", "void rare_thing(void) {\n}\n"),
        ("b.c", "\nvoid used_thing(void)\n{\n  return;\n}\n"),
        ("c.c", "void start(void) {\n  used_thing();\n}\n"),
    ]);
    (0..12).for_each(|number| {
        project.write(
            &format!("padding{number}.c"),
            format!("// {:97}\n", "").repeat(5000),
        )
    });
    assert_eq!(map(&project, "")[..2], ["b.c", "2: void used_thing(void)"]);
}
