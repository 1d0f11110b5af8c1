//! Lists the files in `rules/`, so that adding a rule needs no line of Rust.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=rules");
    let mut entries = Vec::new();
    for file in fs::read_dir("rules")? {
        if let Some(id) = file?.file_name().to_string_lossy().strip_suffix(".toml") {
            entries.push(format!(
                r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/{id}.toml"))"#
            ));
        }
    }
    entries.sort();
    let out = env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR");
    fs::write(
        Path::new(&out).join("rules.rs"),
        format!("[{}]", entries.join(",")),
    )
}
