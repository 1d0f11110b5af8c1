//! Ways in which a file may reach a temp path without spelling it out. A move would leave them behind.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Withheld, require};
use crate::catalog::programs::PURPOSES;
use crate::lint::extract::document::Kind;
use crate::lint::extract::{Access, FileFacts};
use crate::lint::name::{Family, Key, Name, hole, spelling, temp};
use crate::text::{Span, words};

/// Each is compared with each path that could move, and no real file comes near this.
const MAX_STRAYS: usize = 200;

#[derive(Default)]
pub struct Strays<'p> {
    /// Temp paths inside a longer word: `PATH=bin:/tmp/tools`, `-o/tmp/out`.
    embedded: HashSet<Family>,
    /// Temp paths that the file uses but does not make, so a program may derive them from one that it does.
    unmade: BTreeMap<&'p str, &'p Name>,
    made: BTreeSet<Family>,
    /// The commands that name the temp directory itself: `tar -C /tmp`, `PYTHONPATH=/tmp`.
    with_bare_root: Vec<(usize, Span)>,
    /// The text counts on something that only the temp directory itself allows.
    pub is_root_privileged: bool,
}

impl<'p> Strays<'p> {
    pub fn of(facts: &'p FileFacts) -> Self {
        let mut strays = Self::default();
        for (start, line) in temp::lines(&facts.source.text) {
            strays.is_root_privileged |= names_bare_root(line) && PURPOSES.privileges.are_in(line);
            let is_here = |at: &usize| !facts.is_out_of_reach(start + at);
            let slashes = line.match_indices('/').map(|(at, _)| at);
            strays
                .embedded
                .extend(slashes.filter_map(|at| embedded(line, at).filter(|_| is_here(&at))));
        }
        let accesses = || {
            facts
                .accesses
                .iter()
                .filter(|access| access.name.is_in_temp())
        };
        strays.made = accesses()
            .filter(|access| access.effect.may_write())
            .map(|access| access.name.family())
            .collect();
        strays.unmade = accesses()
            .filter(|access| !strays.made.contains(&access.name.family()))
            .map(|access| (access.name.as_str(), &access.name))
            .collect();
        let commands = facts
            .steps
            .iter()
            .enumerate()
            .filter(|(_, step)| step.kind != Kind::Prose);
        strays.with_bare_root = commands
            .filter(|(_, step)| names_bare_root(step.text.text()))
            .map(|(index, step)| (index, step.text.whole_span()))
            .collect();
        strays
    }

    pub fn has_bare_root(&self) -> bool {
        !self.with_bare_root.is_empty()
    }

    /// A path that would stay, and from which one of these may be derived.
    fn origin_outside(&self, families: &[Family]) -> Option<&str> {
        let mut derived = (self.unmade.values()).filter(|name| families.contains(&name.family()));
        derived.find_map(|name| {
            let mut others = self.made.iter().filter(|made| !families.contains(made));
            others.find_map(|made| match made {
                Family::Temp(origin) if may_derive(origin, name) => Some(origin.as_str()),
                _ => None,
            })
        })
    }

    /// `accesses` are those to the families.
    pub fn check(
        &self,
        source: &str,
        families: &[Family],
        accesses: &[&Access],
    ) -> Result<(), Withheld> {
        let strays = self.embedded.len() + self.unmade.len() + self.with_bare_root.len();
        require(strays <= MAX_STRAYS, Withheld::TooManyStrays(MAX_STRAYS))?;
        if let Some(origin) = self.origin_outside(families) {
            return Err(Withheld::MayComeFrom(origin.to_owned()));
        }
        let steps: HashSet<_> = accesses.iter().map(|access| access.step).collect();
        let others = || (self.unmade.values()).filter(|other| !families.contains(&other.family()));
        for family in families {
            let Family::Temp(name) = family else { continue };
            require(
                !self.embedded.iter().any(|embedded| family.covers(embedded)),
                Withheld::InLongerWord,
            )?;
            if let Some(other) = others().find(|other| may_derive(name, other)) {
                return Err(Withheld::MayGive(other.to_string()));
            }
            let reaches = |(step, span): &(usize, Span)| {
                steps.contains(step)
                    || words::occurrences(&source[span.range()], name)
                        .next()
                        .is_some()
            };
            require(
                !self.with_bare_root.iter().any(reaches),
                Withheld::ThroughRoot,
            )?;
        }
        let respelling = |access: &&Access| others().find(|other| respells(other, &access.name));
        match accesses.iter().find_map(respelling) {
            Some(other) => Err(Withheld::MayGive(other.to_string())),
            None => Ok(()),
        }
    }
}

fn embedded(line: &str, at: usize) -> Option<Family> {
    let (before, rest) = line.split_at(at);
    let root = temp::root(rest).filter(|_| !spelling::can_start(line, at))?;
    let follows_flag = before.trim_end_matches(char::is_alphabetic).ends_with(" -");
    let name = rest[..root + spelling::length(&rest[root..])].trim_end_matches('_');
    (before.ends_with([':', '/', '_']) || follows_flag).then(|| Name::parse(name).family())
}

pub fn names_bare_root(code: &str) -> bool {
    let is_bare = |line: &str, at: usize| {
        let root = temp::root(&line[at..])
            .filter(|_| spelling::can_start(line, at) && !line[..at].ends_with(":-"));
        root.is_some_and(|root| {
            spelling::length(line[at + root..].trim_start_matches(['/', '"'])) == 0
        })
    };
    let commands = temp::lines(code)
        .filter(|(_, line)| !line.trim_start().starts_with('#') && !line.contains("mktemp"));
    commands.into_iter().any(|(_, line)| {
        line.match_indices(['/', '$'])
            .any(|(at, _)| is_bare(line, at))
    })
}

/// `app.sql` gives `app.sql.gz` and `page` gives `page-1.png`; `$name.json` and `{a,b}.json` may be `a.json`.
fn may_derive(name: &str, other: &Name) -> bool {
    // A program fills in all of `%(id)s`, and the text has to spell the result in some other way.
    if name.starts_with("%(") && other.key() > Key::Constant {
        return true;
    }
    let (loosely, other) = (other.loose_family(), other.top().unwrap_or_default());
    // `<worktree>` says what it stands for, and is no name of another path.
    let is_a_placeholder = other.starts_with('<') && hole::length(other) == Some(other.len());
    let loosely = loosely.filter(|_| !is_a_placeholder);
    let stem = name.split(['.', '*', '%']).next().unwrap_or(name);
    let extends_stem = other.strip_prefix(stem).is_some_and(|rest| {
        !stem.is_empty()
            && (!rest.starts_with(char::is_alphabetic) || !stem.ends_with(char::is_alphanumeric))
    });
    extends_stem || loosely.is_some_and(|pattern| pattern.covers(&Family::Temp(name.to_owned())))
}

/// `<repo>/<pr>` for `$REPO/$PR`, or `<folder>/plan.md` for `review/plan.md`.
fn respells(other: &Name, name: &Name) -> bool {
    let first_key = |name: &Name| {
        let hole = name.holes().next()?;
        let word = hole.trim_matches(|c: char| !c.is_alphanumeric());
        Some(word.to_lowercase())
    };
    let abridges_the_folder =
        other.is_nested() && name.is_nested() && other.file_name() == name.file_name();
    let patterns = other.loose_family().zip(name.loose_family());
    patterns.is_some_and(|(loose, own)| {
        abridges_the_folder && loose.covers(&own)
            || loose == own && first_key(other) == first_key(name)
    })
}
