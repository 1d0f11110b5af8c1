//! `Cargo.toml`.

use toml::{Table, Value};

use super::{Package, Purpose, Role};
use crate::snapshot::inventory::File;

pub fn read(package: &mut Package, text: &str) -> Option<()> {
    let manifest: Table = text.parse().ok()?;
    let members = manifest.get("workspace").and_then(|it| it.get("members"));
    let scope = if members.is_some() {
        " --workspace"
    } else {
        ""
    };
    package.command(Purpose::Test, format!("cargo test{scope}"));
    package.command(Purpose::Build, format!("cargo build{scope}"));
    package.command(Purpose::Lint, format!("cargo clippy{scope} --all-targets"));

    let declared = manifest.get("bin").and_then(Value::as_array);
    let paths = declared
        .into_iter()
        .flatten()
        .filter_map(path_of)
        .chain(["src/main.rs"]);
    let mut programs: Vec<_> = paths.filter_map(|path| package.file(path)).collect();
    let is_a_program = |file: &&File| {
        file.name() == "main.rs" || file.folder().ends_with("bin") && file.name().ends_with(".rs")
    };
    programs.extend(package.below("src/bin").iter().filter(is_a_program));
    package.entries(Role::Program, programs);
    let library = manifest
        .get("lib")
        .and_then(path_of)
        .unwrap_or("src/lib.rs");
    package.entries(Role::Library, package.file(library));
    Some(())
}

fn path_of(target: &Value) -> Option<&str> {
    target.get("path")?.as_str()
}
