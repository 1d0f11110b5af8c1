//! The repairs that stay within a shell block. `stdin` needs no file at all. Otherwise `directory` gives the
//! block a place of its own, which `cleanup` removes, or whose `leftovers` `printing` tells the reader of.
//! `rename` keeps a draft beside its target, and `template` mends a `mktemp` call.

mod cleanup;
mod directory;
mod leftovers;
mod naming;
mod printing;
pub mod rename;
pub mod scene;
mod stdin;
pub mod template;

use std::collections::HashSet;

use super::group::{Group, Page};
use super::{Edit, Risk, require};
use crate::catalog::commands::Effect;
use crate::lint::extract::Access;
use crate::lint::extract::document::Kind;
pub use naming::Naming;
use scene::Scene;

/// The repair of one block.
#[derive(Default)]
pub struct Change {
    pub edits: Vec<Edit>,
    /// Those that the block now runs.
    pub programs: Vec<&'static str>,
    /// How it behaves differently, but for the path.
    pub risk: Option<Risk>,
    /// The reader needs its files afterwards, and is told where they are.
    pub prints_its_place: bool,
    pub directories: usize,
}

pub fn change(scene: &Scene, naming: &Naming) -> Result<Change, Risk> {
    stdin::change(scene).map_or_else(|| directory::change(scene, naming), Ok)
}

/// The steps that name the group, if all are shell blocks and none counts on another's files.
pub fn homes(page: &Page, group: &Group) -> Result<Vec<usize>, Risk> {
    let is_block = |step: usize| page.facts.steps[step].kind == Kind::ShellBlock;
    require(is_block(group.accesses[0].step), Risk::OutsideBlock)?;
    require(
        group
            .accesses
            .iter()
            .any(|access| access.effect.may_write()),
        Risk::WrittenByReader,
    )?;
    let steps = group.mentions.iter().map(|mention| {
        let step = page.step_at(mention.span.start).map(|(step, _)| step);
        step.filter(|step| is_block(*step))
    });
    let mut steps: Vec<_> = steps.collect::<Option<_>>().ok_or(Risk::NamedElsewhere)?;
    steps.dedup();
    let by_step: Vec<_> = group.accesses.chunk_by(|a, b| a.step == b.step).collect();
    let are_apart =
        by_step.len() == 1 || by_step.iter().all(|accesses| makes_its_own(page, accesses));
    require(
        are_apart && by_step.iter().map(|accesses| &accesses[0].step).eq(&steps),
        Risk::NamedElsewhere,
    )?;
    Ok(steps)
}

fn makes_its_own(page: &Page, accesses: &[&Access]) -> bool {
    if starts_with_a_clone(page, accesses) {
        return true;
    }
    let mut made = HashSet::new();
    accesses.iter().all(|access| match access.effect {
        Effect::Overwrite => {
            made.insert(&access.name);
            true
        }
        Effect::Name => true,
        _ => made.contains(&access.name),
    }) && !made.is_empty()
}

/// A clone needs an empty place, so nothing in it comes from an earlier block.
fn starts_with_a_clone(page: &Page, accesses: &[&Access]) -> bool {
    let (clone, command) = (&accesses[0].name, page.line_before(accesses[0].span));
    let is_inside = |access: &&Access| {
        access
            .name
            .ancestors_and_self()
            .any(|above| above == clone.as_str())
    };
    command.trim_start().starts_with("git clone ") && accesses.iter().all(is_inside)
}
