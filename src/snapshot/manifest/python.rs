//! `pyproject.toml`, and the files that older projects have in its place.

use toml::{Table, Value};

use super::{Package, Purpose, Role};
use crate::snapshot::inventory::File;

/// These name the tools that a project uses.
const SETTINGS: [&str; 7] = [
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "tox.ini",
    "requirements.txt",
    "requirements-dev.txt",
    ".pre-commit-config.yaml",
];
const RUNNERS: [(&str, &str); 3] = [
    ("uv.lock", "uv run "),
    ("poetry.lock", "poetry run "),
    ("pdm.lock", "pdm run "),
];
/// Each with the word in the settings, or else the files, that show it to be in use.
const TOOLS: [(Purpose, &str, &str, &[&str]); 5] = [
    (
        Purpose::Test,
        "pytest",
        "pytest",
        &["pytest.ini", "conftest.py", "tests/conftest.py"],
    ),
    (Purpose::Test, "tox", "[tool.tox", &["tox.ini", "tox.toml"]),
    (Purpose::Test, "nox", "[tool.nox", &["noxfile.py"]),
    (
        Purpose::Lint,
        "ruff check",
        "ruff",
        &["ruff.toml", ".ruff.toml"],
    ),
    (Purpose::Lint, "flake8", "[flake8]", &[".flake8"]),
];
const MOST_SCRIPTS: usize = 8;
const USUAL_STARTS: [&str; 5] = [
    "manage.py",
    "main.py",
    "app.py",
    "src/main.py",
    "app/main.py",
];

pub fn read(package: &mut Package, text: &str) -> Option<()> {
    let manifest = Value::from(text.parse::<Table>().unwrap_or_default());
    let has_code = package
        .below("")
        .iter()
        .any(|file| file.name().ends_with(".py") && file.name() != "conf.py");
    has_code.then(|| {
        commands(package, &manifest);
        entries(package, &manifest);
    })
}

fn commands(package: &mut Package, manifest: &Value) {
    let settings: String = (SETTINGS.iter())
        .filter_map(|name| package.inventory.text(package.file(name)?))
        .collect();
    let runner = RUNNERS.iter().find(|(lock, _)| package.has_any(&[lock]));
    let runner = runner.map_or("", |(_, runner)| runner);
    for (purpose, command, word, files) in TOOLS {
        if settings.contains(word) || package.has_any(files) {
            package.command(purpose, format!("{runner}{command}"));
        }
    }
    // Its settings may name the files, which an argument would replace.
    let mypy = manifest.get("tool").and_then(|tools| tools.get("mypy"));
    if settings.contains("mypy]") || package.has_any(&["mypy.ini"]) {
        let files = mypy.and_then(|mypy| mypy.get("files")).map_or(" .", |_| "");
        package.command(Purpose::Lint, format!("{runner}mypy{files}"));
    }
    let has_a_tester = package
        .commands
        .iter()
        .any(|(purpose, _)| *purpose == Purpose::Test);
    let is_a_test = |file: &File| file.name().starts_with("test") && file.name().ends_with(".py");
    if !has_a_tester && package.below("").iter().any(is_a_test) {
        let command = if package.has_any(&["manage.py"]) {
            "manage.py test"
        } else {
            "-m unittest"
        };
        package.command(Purpose::Test, format!("{runner}python {command}"));
    }
    if manifest.get("build-system").is_some() || package.has_any(&["setup.py"]) {
        let command = runner.strip_suffix("run ").unwrap_or("python -m ");
        package.command(Purpose::Build, format!("{command}build"));
    }
}

fn entries(package: &mut Package, manifest: &Value) {
    let owners = [
        manifest.get("project"),
        manifest.get("tool").and_then(|tools| tools.get("poetry")),
    ];
    let scripts = owners
        .into_iter()
        .flatten()
        .filter_map(|owner| owner.get("scripts")?.as_table());
    // The older files have `name = module:function` on a line.
    let older = ["setup.cfg", "setup.py"].map(|name| {
        package
            .file(name)
            .and_then(|file| package.inventory.text(file))
    });
    let lines = older
        .iter()
        .flatten()
        .flat_map(|text| text.split("console_scripts").skip(1))
        .flat_map(|rest| rest.lines().take(MOST_SCRIPTS));
    let targets = lines
        .filter_map(|line| Some(line.rsplit_once('=')?.1).filter(|target| target.contains(':')));
    let modules = (scripts.flat_map(Table::values).filter_map(Value::as_str))
        .chain(targets)
        .filter_map(|script| script.split(':').next());
    let mut programs: Vec<_> = modules
        .filter_map(|module| file_of(package, module))
        .collect();
    programs.extend(USUAL_STARTS.iter().filter_map(|path| package.file(path)));

    let homes = ["", "src", "lib"].map(|home| package.folder.join(home));
    let of_top_packages = |name: &'static str| {
        let is_at_the_top = |file: &&File| {
            homes
                .iter()
                .any(|home| file.folder().parent() == Some(home))
        };
        (package
            .below("")
            .iter()
            .filter(move |file| file.name() == name && !file.is_test))
        .filter(is_at_the_top)
    };
    programs.extend(of_top_packages("__main__.py"));
    let name = owners
        .into_iter()
        .flatten()
        .find_map(|owner| owner.get("name")?.as_str());
    let namesake = name.and_then(|name| file_of(package, &name.to_lowercase().replace('-', "_")));
    let libraries = namesake.map_or_else(
        || of_top_packages("__init__.py").collect(),
        |file| vec![file],
    );
    package.entries(Role::Program, programs);
    package.entries(Role::Library, libraries);
}

fn file_of<'i>(package: &Package<'i>, module: &str) -> Option<&'i File> {
    let path = module.trim().replace('.', "/");
    let places = ["", "src/"]
        .map(|home| [".py", "/__init__.py"].map(|ending| format!("{home}{path}{ending}")));
    places.iter().flatten().find_map(|path| package.file(path))
}
