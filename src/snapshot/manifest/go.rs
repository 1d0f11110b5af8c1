//! `go.mod`.

use super::{Package, Purpose, Role};
use crate::snapshot::inventory::File;

const LINTER_SETTINGS: [&str; 3] = [".golangci.yml", ".golangci.yaml", ".golangci.toml"];

pub fn read(package: &mut Package, text: &str) -> Option<()> {
    package.command(Purpose::Test, "go test ./...");
    package.command(Purpose::Build, "go build ./...");
    let has_linter = package.has_any(&LINTER_SETTINGS);
    package.command(
        Purpose::Lint,
        if has_linter {
            "golangci-lint run"
        } else {
            "go vet ./..."
        },
    );

    let (inventory, folder) = (package.inventory, package.folder);
    let sources =
        (package.below("").iter()).filter(|file| file.name().ends_with(".go") && !file.is_test);
    let may_be_a_program = |file: &&File| {
        let is_named_as_its_folder = file.path.file_stem() == file.folder().file_name();
        file.name() == "main.go"
            || file.folder() == folder
            || is_named_as_its_folder && file.path.iter().any(|name| name == "cmd")
    };
    let is_a_program = |file: &&File| {
        inventory
            .text(file)
            .is_some_and(|text| text.contains("\nfunc main()") && !text.contains("build ignore"))
    };
    let programs: Vec<_> = sources
        .clone()
        .filter(may_be_a_program)
        .filter(is_a_program)
        .collect();
    let has_a_program_at_the_top = programs.iter().any(|file| file.folder() == folder);
    package.entries(Role::Program, programs);
    if has_a_program_at_the_top {
        return Some(());
    }

    // A library starts in the file that has its name, or else in its largest.
    let module = text.lines().find_map(|line| line.strip_prefix("module "))?;
    let has_its_name = |file: &File| {
        module
            .trim()
            .split(['/', '-', '.'])
            .any(|word| file.name().strip_suffix(".go") == Some(word))
    };
    let at_the_top = sources.filter(|file| file.folder() == folder);
    package.entries(
        Role::Library,
        at_the_top.max_by_key(|file| (has_its_name(file), file.size)),
    );
    Some(())
}
