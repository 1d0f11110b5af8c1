//! A repair within a block is safe only when all of this is shown, and whatever is not understood is a `risk`:
//!
//! - `block`: the text parses whole, is run as one call, and nothing in it can observe the new line or set the new
//!   variable;
//! - `uses`: each path is made anew before it is used, and is used only as a file;
//! - here: nothing else names the path, or can reach it.

mod uses;

use std::cell::OnceCell;

use super::block::conduct;
use super::group::Page;
use super::local::scene::{Named, Path, Scene};
use super::neighbours::Neighbours;
use super::{Risk, require};
use crate::catalog::programs::PROGRAMS;
use crate::lint::name::temp;
use crate::text::Span;

/// Keeps what the proofs in one file all need to know about it.
pub struct Prover<'a> {
    neighbours: &'a Neighbours<'a>,
    lasting_risk: OnceCell<Option<Risk>>,
    around_scripts: OnceCell<Option<Span>>,
}

impl<'a> Prover<'a> {
    pub fn new(neighbours: &'a Neighbours) -> Self {
        Self {
            neighbours,
            lasting_risk: OnceCell::new(),
            around_scripts: OnceCell::new(),
        }
    }

    pub fn check(&self, scene: &Scene) -> Result<(), Risk> {
        let (page, block) = (scene.page, &scene.block);
        scene
            .paths
            .iter()
            .try_for_each(|path| self.check_is_its_own(page, path))?;
        require(block.names_its_programs(), Risk::NotPlain)?;
        conduct::check_is_tame(block)?;
        let uses = uses::check(block)?;
        // Files that lie side by side may count on that.
        require(
            uses.mentions.len() == scene.mentions().count(),
            Risk::OthersStay,
        )?;
        require(
            uses.operands.iter().all(|operand| {
                scene
                    .touches()
                    .any(|touch| touch.access.span.overlaps(block.span(operand)))
            }),
            Risk::UseUnknown,
        )?;

        self.lasting_risk
            .get_or_init(|| lasting_risk(page))
            .clone()
            .map_or(Ok(()), Err)?;
        let whole = block.step.text.whole_span();
        let around_scripts = self.around_scripts.get_or_init(|| around_scripts(page));
        require(
            around_scripts.is_none_or(|all| whole.contains(all.start) && whole.contains(all.end)),
            Risk::Siblings,
        )?;
        let Some(code) = conduct::other_code(block) else {
            return Ok(());
        };
        let mut paths = scene.paths.iter();
        paths.try_for_each(|path| {
            self.neighbours
                .check_out_of_reach(&path.group.families, &code)
        })
    }

    fn check_is_its_own(&self, page: &Page, path: &Path) -> Result<(), Risk> {
        // The other temp directories are chosen for being in memory, or for outlasting a restart.
        require(
            matches!(path.name().temp_directory(), Some("/tmp" | temp::DIRECTORY)),
            Risk::NotInTemp,
        )?;
        require(path.named == Named::Nowhere, Risk::NamedElsewhere)?;
        require(!path.name().is_a_rendezvous(), Risk::LeftForOthers)?;
        let interested = self
            .neighbours
            .interested(page.number, &path.group.families);
        interested.map_or(Ok(()), |(_, file)| Err(Risk::NamedBy(file)))
    }
}

/// What some block does that may last, where a host keeps its shell.
fn lasting_risk(page: &Page) -> Option<Risk> {
    let source = page.source;
    if sources_a_file(source) {
        Some(Risk::Meddles("source".into()))
    } else if source.contains("TMPDIR=") {
        Some(Risk::Meddles("TMPDIR=".into()))
    } else {
        page.strays.has_bare_root().then_some(Risk::OthersStay)
    }
}

fn sources_a_file(text: &str) -> bool {
    let is_a_gap = |c: char| c.is_whitespace() || ";&`(".contains(c);
    let takes_a_file = |command: &str, at: usize| {
        let operand = text[at + command.len()..]
            .split(is_a_gap)
            .next()
            .unwrap_or_default();
        let starts_its_line = text[..at].trim_end_matches([' ', '\t']).ends_with('\n');
        operand.trim_end_matches('.').contains(['/', '.', '$', '<'])
            || starts_its_line && command == "source "
    };
    ["source ", ". ", "eval "].into_iter().any(|command| {
        memchr::memmem::find_iter(text.as_bytes(), command)
            .any(|at| text[..at].ends_with(is_a_gap) && takes_a_file(command, at))
    })
}

/// From the first temp path to the last, if one is a script, which may look for the others beside it.
fn around_scripts(page: &Page) -> Option<Span> {
    let in_temp = || {
        page.facts
            .accesses
            .iter()
            .filter(|access| access.name.is_in_temp())
    };
    let starts = || in_temp().map(|access| access.span.start);
    let has_script = in_temp().any(|access| PROGRAMS.is_script(access.name.as_str()));
    has_script.then_some(Span {
        start: starts().min()?,
        end: starts().max()?,
    })
}
