//! The map of shared state, as a table, a Mermaid graph or JSON.

use std::collections::BTreeSet;
use std::io::{self, Write};

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::{Place, Site};
use crate::lint::index::Index;
use crate::lint::state::{Role, Shared};
use crate::text::{self, inert};

const ROLES: [(Role, &str); 3] = [
    (Role::Writes, "writes"),
    (Role::Reads, "reads"),
    (Role::Deletes, "deletes"),
];

/// GitHub draws no graph with more than 500 edges or 50,000 characters.
const MAX_EDGES: usize = 400;
const MAX_GRAPH_BYTES: usize = 45_000;
const LONGEST_LABEL: usize = 120;

/// A longer name pushes only its own row out of line.
const WIDEST_COLUMN: usize = 48;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    /// A graph that GitHub draws
    Mermaid,
    Json,
}

pub fn write(index: &Index, map: &[Shared], format: Format, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Table => table(index, map, out),
        Format::Mermaid => out.write_all(mermaid(index, map).as_bytes()),
        Format::Json => text::write_json(&json(index, map), out),
    }
}

fn key(shared: &Shared) -> &'static str {
    if shared.is_constant {
        "constant"
    } else {
        "weak"
    }
}

fn table(index: &Index, map: &[Shared], out: &mut dyn Write) -> io::Result<()> {
    if map.is_empty() {
        return writeln!(out, "No shared state.");
    }
    let names = map
        .iter()
        .map(|shared| shared.name.width())
        .filter(|&width| width <= WIDEST_COLUMN);
    let width = names.fold("RESOURCE".len(), usize::max);
    let mut row = |scope: &str, key: &str, name: &str, user: &str| {
        let padding = " ".repeat(width.saturating_sub(name.width()));
        writeln!(
            out,
            "{}",
            inert(&format!("{scope:10}  {key:8}  {name}{padding}  {user}"))
        )
    };
    row("SCOPE", "KEY", "RESOURCE", "USE")?;
    for shared in map {
        let uses = ROLES.iter().flat_map(|&(role, verb)| {
            shared
                .sites(role)
                .map(move |site| format!("{verb:7}  {}", Place::of(index, site)))
        });
        let mut remarks: Vec<_> = shared.rules.iter().copied().collect();
        remarks.extend(
            shared
                .has_several_writers()
                .then_some("several files write it"),
        );
        remarks.extend(shared.is_hand_off().then_some("a hand-off between files"));
        let mut head = [shared.reach.name(), key(shared), shared.name];
        for line in uses.chain((!remarks.is_empty()).then(|| format!("({})", remarks.join("; ")))) {
            let [scope, key, name] = std::mem::take(&mut head);
            row(scope, key, name, &line)?;
        }
    }
    Ok(())
}

fn mermaid(index: &Index, map: &[Shared]) -> String {
    let mut graph = "flowchart LR\n".to_owned();
    // What joins files comes first, in case the graph has to be cut.
    let mut map: Vec<_> = map.iter().collect();
    map.sort_by_key(|shared| !(shared.has_several_writers() || shared.is_hand_off()));
    let (mut files, mut edges) = (BTreeSet::new(), 0);
    for (number, shared) in map.iter().enumerate() {
        graph += &format!(
            "  r{number}[(\"{}<br>{}, {}\")]\n",
            label(shared.name),
            shared.reach.name(),
            key(shared)
        );
        for &(role, file) in shared.users.keys() {
            if edges == MAX_EDGES || graph.len() > MAX_GRAPH_BYTES {
                return graph + "  more[\"Cut here. promptlint state lists the rest.\"]\n";
            }
            edges += 1;
            if files.insert(file) {
                graph += &format!(
                    "  f{file}[\"{}\"]\n",
                    label(&index.shown(&index.files[file].path))
                );
            }
            graph += &match role {
                Role::Writes => format!("  f{file} -->|writes| r{number}\n"),
                Role::Reads => format!("  r{number} -->|read by| f{file}\n"),
                Role::Deletes => format!("  f{file} -.->|deletes| r{number}\n"),
            };
        }
    }
    if map.is_empty() {
        graph + "  none[\"No shared state\"]\n"
    } else {
        graph
    }
}

/// As entity codes, nothing can end the label, the graph or a fence around it.
fn label(name: &str) -> String {
    let escape = |c: char| {
        if c.is_alphanumeric() || " /.-".contains(c) {
            c.to_string()
        } else {
            format!("#{};", u32::from(c))
        }
    };
    inert(name)
        .chars()
        .take(LONGEST_LABEL)
        .map(escape)
        .collect()
}

fn json(index: &Index, map: &[Shared]) -> Value {
    let location = |site: Site| {
        let place = Place::of(index, site);
        json!({ "path": place.path, "line": place.start.line, "column": place.start.column })
    };
    let entry = |shared: &Shared| {
        let mut entry = json!({
            "resource": shared.name,
            "scope": shared.reach.name(),
            "key": key(shared),
            "hand_off": shared.is_hand_off(),
            "rules": shared.rules,
        });
        ROLES
            .iter()
            .for_each(|&(role, verb)| entry[verb] = shared.sites(role).map(location).collect());
        entry
    };
    json!({ "version": 1, "resources": map.iter().map(entry).collect::<Value>() })
}
