//! Turns the TOML in `rules/` into JSON, which is several times as quick to load. All rules go into one
//! list, so that adding one needs no line of Rust. Each can be loaded alone too.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let rules = files("rules")?.into_iter().map(|file| parse(&file));
    let rules = rules.collect::<Result<Vec<_>, _>>()?;
    fs::write(out.join("rules.json"), serde_json::to_string(&rules)?)?;
    for file in [files("rules")?, files("rules/data")?].concat() {
        let name = out.join(file.file_name().expect("it was listed"));
        fs::write(
            name.with_extension("json"),
            serde_json::to_string(&parse(&file)?)?,
        )?;
    }
    Ok(())
}

fn files(folder: &str) -> Result<Vec<PathBuf>, Box<dyn Error>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        files.push(entry?.path());
    }
    files.retain(|file| file.extension().is_some_and(|ending| ending == "toml"));
    files.sort();
    Ok(files)
}

fn parse(file: &Path) -> Result<toml::Table, Box<dyn Error>> {
    let table = fs::read_to_string(file)?.parse();
    Ok(table.map_err(|error| format!("{}: {error}", file.display()))?)
}
