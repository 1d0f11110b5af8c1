//! `package.json`.

use std::path::Path;

use serde_json::Value;

use super::{Package, Role, tasks};
use crate::snapshot::inventory::File;

const MANAGERS: [(&str, &[&str]); 3] = [
    ("pnpm", &["pnpm-lock.yaml", "pnpm-workspace.yaml"]),
    ("yarn", &["yarn.lock"]),
    ("bun", &["bun.lock", "bun.lockb"]),
];
const ENDINGS: [&str; 7] = ["ts", "tsx", "mts", "js", "jsx", "mjs", "cjs"];
/// Where an application starts, whose manifest names no file.
const USUAL_STARTS: [&str; 9] = [
    "src/main",
    "src/index",
    "src/server",
    "src/app",
    "src/app/layout",
    "app/layout",
    "index",
    "server",
    "app",
];

pub fn read(package: &mut Package, text: &str) -> Option<()> {
    let manifest: Value = serde_json::from_str(text).ok()?;
    let named = manifest["packageManager"].as_str().unwrap_or_default();
    let manager =
        (MANAGERS.iter()).find(|(name, marks)| named.starts_with(name) || package.has_any(marks));
    let is_real = |(_, body): &(_, &Value)| {
        body.as_str()
            .is_some_and(|body| !body.contains("no test specified"))
    };
    let scripts = manifest["scripts"]
        .as_object()
        .into_iter()
        .flatten()
        .filter(is_real);
    let runner = format!("{} run", manager.map_or("npm", |(name, _)| name));
    tasks::add(
        package,
        &runner,
        scripts.map(|(name, _)| name.as_str()).collect(),
    );

    let programs = strings(&manifest["bin"])
        .into_iter()
        .filter_map(|path| source_of(package, path));
    package.entries(Role::Program, programs.collect::<Vec<_>>());

    let exports = manifest["exports"].get(".").unwrap_or(&manifest["exports"]);
    let offered = [
        &manifest["source"],
        &manifest["main"],
        &manifest["module"],
        exports,
    ]
    .map(strings)
    .concat();
    let role = if offered.is_empty() && manifest["private"] == true {
        Role::Program
    } else {
        Role::Library
    };
    let start = (offered.into_iter().chain(USUAL_STARTS)).find_map(|path| source_of(package, path));
    let subpaths = manifest["exports"].as_object().into_iter().flatten();
    let others = subpaths.filter_map(|(_, built)| {
        strings(built)
            .into_iter()
            .find_map(|path| source_of(package, path))
    });
    package.entries(role, start.into_iter().chain(others).collect::<Vec<_>>());
    Some(())
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Object(values) => values.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// A manifest names what is built, as `dist/esm/cli.js`. Its source is the like of `src/cli.ts`.
fn source_of<'i>(package: &Package<'i>, built: &str) -> Option<&'i File> {
    let built = built.trim_start_matches("./");
    if built.ends_with(".json") || built.contains(".d.") {
        return None;
    }
    let stem = Path::new(built).with_extension("");
    let stem = stem.to_str()?;
    let tails = stem.match_indices('/').map(|(at, _)| &stem[at + 1..]);
    let in_source =
        tails.flat_map(|tail| ["src", "source"].map(|folder| format!("{folder}/{tail}")));
    let with_an_ending = |stem: String| {
        ENDINGS
            .iter()
            .find_map(|ending| package.file(&format!("{stem}.{ending}")))
    };
    (in_source.chain([stem.to_owned(), format!("{stem}/index")]))
        .find_map(with_an_ending)
        .or_else(|| package.file(built))
}
