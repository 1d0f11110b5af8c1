//! Ways in which a file may reach a temp path without spelling it out. A move would leave them behind.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, bail, ensure};

use super::family::Family;
use crate::lint::access::path;
use crate::lint::document::Kind;
use crate::lint::project::File;
use crate::text::{Span, words};

/// Each is compared with each path that could move, and no real file comes near this.
const MAX_STRAYS: usize = 200;

#[derive(Default)]
pub struct Strays {
    /// Temp paths inside a longer word: `PATH=bin:/tmp/tools`, `-o/tmp/out`.
    embedded: HashSet<Family>,
    /// Temp paths that the file uses but does not make, so a program may derive them from one that it does.
    unmade: BTreeSet<String>,
    /// The commands that name the temp directory itself: `tar -C /tmp`, `PYTHONPATH=/tmp`.
    with_bare_root: Vec<(usize, Span)>,
}

impl Strays {
    pub fn of(file: &File) -> Self {
        let mut strays = Self::default();
        for (start, line) in path::temp_lines(&file.source.text) {
            let is_here = |at: &usize| !file.facts.is_out_of_reach(start + at);
            let slashes = line.match_indices('/').map(|(at, _)| at);
            strays.embedded.extend(slashes.filter_map(|at| embedded(line, at).filter(|_| is_here(&at))));
        }
        let accesses =
            || file.facts.accesses.iter().filter(|access| path::below_temp(&access.path).is_some());
        let made: HashSet<_> = accesses()
            .filter(|access| access.effect.may_write())
            .map(|access| Family::of(&access.path))
            .collect();
        strays.unmade = accesses()
            .filter(|access| !made.contains(&Family::of(&access.path)))
            .map(|access| access.path.clone())
            .collect();
        let commands = file.steps.iter().enumerate().filter(|(_, step)| step.kind != Kind::Prose);
        strays.with_bare_root = commands
            .filter(|(_, step)| names_bare_root(step.text.text()))
            .map(|(index, step)| (index, step.text.whole_span()))
            .collect();
        strays
    }

    pub fn has_bare_root(&self) -> bool {
        !self.with_bare_root.is_empty()
    }

    /// `steps` are those in which the families are used.
    pub fn check(&self, source: &str, families: &[Family], steps: &HashSet<usize>) -> Result<()> {
        let strays = self.embedded.len() + self.unmade.len() + self.with_bare_root.len();
        ensure!(strays <= MAX_STRAYS, "the file has more than {MAX_STRAYS} temp paths that it does not make");
        for family in families {
            let Family::Temp(name) = family else { continue };
            ensure!(
                !self.embedded.iter().any(|embedded| family.covers(embedded)),
                "it is also part of a longer word, such as a URL or a list of paths"
            );
            if let Some(other) = self
                .unmade
                .iter()
                .find(|other| !families.contains(&Family::of(other)) && may_derive(name, other))
            {
                bail!("`{other}` may be the same file, or be made from it");
            }
            let reaches = |(step, span): &(usize, Span)| {
                steps.contains(step) || words::occurrences(&source[span.range()], name).next().is_some()
            };
            ensure!(
                !self.with_bare_root.iter().any(reaches),
                "a command may reach it through the temp directory itself"
            );
        }
        Ok(())
    }
}

fn embedded(line: &str, at: usize) -> Option<Family> {
    let (before, rest) = line.split_at(at);
    let root = path::temp_root(rest).filter(|_| !path::can_start(line, at))?;
    let follows_flag = before.trim_end_matches(char::is_alphabetic).ends_with(" -");
    let name = rest[..root + path::length(&rest[root..])].trim_end_matches('_');
    (before.ends_with([':', '/', '_']) || follows_flag).then(|| Family::of(&path::normalise(name)))
}

pub fn names_bare_root(code: &str) -> bool {
    let is_bare = |line: &str, at: usize| {
        let root =
            path::temp_root(&line[at..]).filter(|_| path::can_start(line, at) && !line[..at].ends_with(":-"));
        root.is_some_and(|root| path::length(line[at + root..].trim_start_matches(['/', '"'])) == 0)
    };
    let commands = path::temp_lines(code)
        .filter(|(_, line)| !line.trim_start().starts_with('#') && !line.contains("mktemp"));
    commands.into_iter().any(|(_, line)| line.match_indices(['/', '$']).any(|(at, _)| is_bare(line, at)))
}

/// `app.sql` gives `app.sql.gz` and `page` gives `page-1.png`; `$name.json` and `{a,b}.json` may be `a.json`.
fn may_derive(name: &str, other: &str) -> bool {
    let loosely = Family::loosely(other);
    let other = path::components(path::below_temp(other).unwrap_or_default())[0];
    let stem = name.split(['.', '*', '%']).next().unwrap_or(name);
    let extends_stem = other.strip_prefix(stem).is_some_and(|rest| {
        !stem.is_empty() && (!rest.starts_with(char::is_alphabetic) || !stem.ends_with(char::is_alphanumeric))
    });
    extends_stem || loosely.is_some_and(|pattern| pattern.covers(&Family::Temp(name.to_owned())))
}
