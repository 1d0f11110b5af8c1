//! Imports point one way, and the core imports nothing that touches files or processes.

use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

/// Each may use only those before it.
const CRATE: &str =
    "text platform git catalog config lint workspace scratch snapshot claim guard init lsp cli";
const CORE: &str = "panics name syntax layout extract reach index weigh rules engine finding fix state why report properties";
const OPEN_TO_THE_CORE: [&str; 4] = ["text", "catalog", "config", "lint"];

/// Each use of a module of `folder` from within it, as the path of the file, its module, and the one used.
fn uses(folder: &str, prefix: &str) -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut uses = Vec::new();
    for entry in WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&root).unwrap();
        let Some(module) = path.to_str().unwrap().strip_suffix(".rs") else {
            continue;
        };
        let levels: Vec<_> = module.trim_end_matches("/mod").split('/').collect();
        let pattern = format!(
            r"(?m)(?:{prefix}|^use (?:super::){{{}}})\{{?([a-z_]+)",
            levels.len()
        );
        let text = std::fs::read_to_string(entry.path()).unwrap();
        for used in Regex::new(&pattern).unwrap().captures_iter(&text) {
            uses.push((
                format!("{folder}/{module}.rs"),
                levels[0].to_owned(),
                used[1].to_owned(),
            ));
        }
    }
    assert!(!uses.is_empty());
    uses
}

#[test]
fn imports_point_one_way() {
    for (folder, prefix, order) in [
        ("src", "crate::", CRATE),
        ("src/lint", "crate::lint::", CORE),
    ] {
        let rank = |module: &str| order.split(' ').position(|listed| listed == module);
        for (file, module, used) in uses(folder, prefix) {
            let is_a_root = ["lib", "main", "mod"].contains(&&*module);
            assert!(
                is_a_root || rank(&module).is_some(),
                "{module} has no place in the order"
            );
            assert!(
                is_a_root || rank(&used) <= rank(&module),
                "{file} uses {used}"
            );
        }
    }
}

#[test]
fn the_core_uses_nothing_that_does_input_or_output() {
    for (file, module, used) in uses("src", "crate::") {
        assert!(
            module != "lint" || OPEN_TO_THE_CORE.contains(&&*used),
            "{file} uses {used}"
        );
    }
}
