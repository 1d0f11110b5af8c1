//! The safe repairs. The main one moves the paths that live in one shell call into a directory which that
//! call makes. It is safe only when all of this is shown, and whatever is not understood is a `risk`:
//!
//! - `block`: the text parses whole;
//! - `call`: it is run as one call;
//! - `conduct`: nothing in it can observe the new line, or set the new variable;
//! - `uses`: each path is made anew before it is used, and is used only as a file;
//! - here: nothing else names the path, or can reach it.

mod block;
mod call;
mod conduct;
mod edits;
mod template;
mod uses;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use aho_corasick::{AhoCorasick, MatchKind};

use super::group::{Group, Page};
use super::hosts::Hosts;
use super::neighbours::Neighbours;
use super::{Edit, Risk, Withheld, require};
use crate::catalog::programs::PROGRAMS;
use crate::catalog::vocabulary::NAMES;
use crate::lint::extract::document::Kind;
use crate::lint::name::{Name, temp};
use crate::lint::syntax::shell::has_shebang;
use crate::lint::syntax::shell::shape::Quoting;
use crate::text::{Span, words};
use block::Block;
pub use conduct::OtherCode;
pub use edits::{Move, preamble, unused_variable};

/// Plans the safe moves of one file, and keeps what they all need to know about it.
pub struct Planner<'a, 'p> {
    page: &'a Page<'p>,
    variable: &'a str,
    neighbours: &'a Neighbours<'a>,
    hosts: &'a Hosts<'a>,
    limits_tools: OnceCell<bool>,
    file_names: &'a [&'a str],
    /// Most files have no block that gets far enough to need these.
    names: OnceCell<Extents<'a>>,
    variables: OnceCell<Extents<'a>>,
    splits_calls: OnceCell<bool>,
    lasting_risk: OnceCell<Option<Risk>>,
    around_scripts: OnceCell<Option<Span>>,
    blocks: HashMap<usize, Result<Rc<Block<'p>>, Risk>>,
    /// By step, and by where in it the call starts.
    calls: HashMap<(usize, usize), Result<Call, Risk>>,
}

/// From the first place to the last of each name.
type Extents<'t> = HashMap<&'t str, Span>;

/// A call whose temp paths can all move.
#[derive(Clone)]
struct Call {
    /// Where the new line goes.
    line: usize,
    mentions: Vec<Range<usize>>,
    put_out: Vec<Name>,
}

impl<'a, 'p> Planner<'a, 'p> {
    pub fn new(
        page: &'a Page<'p>,
        file_names: &'a [&'a str],
        variable: &'a str,
        neighbours: &'a Neighbours,
        hosts: &'a Hosts,
    ) -> Self {
        Self {
            page,
            variable,
            neighbours,
            hosts,
            limits_tools: Default::default(),
            file_names,
            names: Default::default(),
            variables: Default::default(),
            splits_calls: Default::default(),
            lasting_risk: Default::default(),
            around_scripts: Default::default(),
            blocks: Default::default(),
            calls: Default::default(),
        }
    }

    pub fn plan(&mut self, group: &Group) -> Result<Move, Risk> {
        let (page, first) = (self.page, group.accesses[0]);
        let (step, source) = (&page.facts.steps[first.step], page.source);
        self.check_is_confined(group, step.text.whole_span(), Risk::NamedElsewhere)?;
        let block = self
            .blocks
            .entry(first.step)
            .or_insert_with(|| Block::of(step, source).map(Rc::new))
            .clone()?;
        let start = step
            .text
            .find(source, group.mentions[0].span)
            .ok_or(Risk::NotPlain)?;
        let part = call::part_at(&block, start);
        self.check_is_confined(group, block.span(&part), Risk::SeveralCalls)?;
        if !self.calls.contains_key(&(first.step, part.start)) {
            self.calls.insert(
                (first.step, part.start),
                self.prove(&block, first.step, &part),
            );
        }
        let call = self.calls[&(first.step, part.start)].clone()?;
        self.lasting_risk
            .get_or_init(|| lasting_risk(page))
            .clone()
            .map_or(Ok(()), Err)?;
        let around_scripts = self.around_scripts.get_or_init(|| around_scripts(page));
        require(
            around_scripts.is_none_or(|all| is_within(all, block.span(&part))),
            Risk::Siblings,
        )?;
        if let Some(code) = conduct::other_code(&block) {
            self.neighbours.check_out_of_reach(&group.families, &code)?;
        }

        let edit = |span: Span| {
            let mention = call
                .mentions
                .iter()
                .find(|range| block.span(range) == span)
                .ok_or(Risk::UseUnknown)?;
            Ok(edits::respelled(
                page.text(span),
                span,
                self.variable,
                block.shape.quoting(mention.start),
            ))
        };
        let edits = group
            .mentions
            .iter()
            .map(|mention| edit(mention.span))
            .collect::<Result<_, _>>()?;
        let planned = Move::new(group, call.line, call.mentions.len(), edits, &call.put_out);
        require(
            !(planned.prints() && has_shebang(block.code)),
            Risk::LeftForOthers,
        )?;
        Ok(planned)
    }

    /// The edits for a `mktemp` template, and why they are not safe, if they are not.
    pub fn template(&self, span: Span) -> Result<(Vec<Edit>, Option<Risk>), Withheld> {
        template::plan(self.page, span, self.limits_tools())
    }

    fn limits_tools(&self) -> bool {
        *self
            .limits_tools
            .get_or_init(|| self.hosts.limits_tools(self.page.number))
    }

    /// Nothing beyond `within` has to do with the group.
    fn check_is_confined(&self, group: &Group, within: Span, otherwise: Risk) -> Result<(), Risk> {
        let (page, first) = (self.page, group.accesses[0]);
        let name = first.name.file_name();
        // The other temp directories are chosen for being in memory, or for outlasting a restart.
        require(
            matches!(first.name.temp_directory(), Some("/tmp" | temp::DIRECTORY)),
            Risk::NotInTemp,
        )?;
        require(
            page.facts.steps[first.step].kind == Kind::ShellBlock,
            Risk::OutsideBlock,
        )?;
        let is_confined = group
            .mentions
            .iter()
            .all(|mention| within.contains(mention.span.start))
            && group
                .accesses
                .iter()
                .all(|access| within.contains(access.span.start))
            && self
                .names
                .get_or_init(|| name_extents(page.source, self.file_names))
                .get(name)
                .is_none_or(|extent| is_within(*extent, within));
        require(is_confined && !group.mentions.is_empty(), otherwise)?;
        require(
            group
                .mentions
                .iter()
                .all(|mention| page.prompt(mention).is_raw()),
            Risk::NotPlain,
        )?;
        require(!words::any_in(name, &NAMES.rendezvous), Risk::LeftForOthers)?;
        self.neighbours
            .document_naming(&group.families)
            .map_or(Ok(()), |document| Err(Risk::NamedBy(document)))?;
        require(!self.limits_tools(), Risk::AllowedTools)?;
        require(!self.hosts.gemini_reads(page.number), Risk::Gemini)
    }

    fn prove(&self, block: &Block, step: usize, part: &Range<usize>) -> Result<Call, Risk> {
        let (source, span) = (self.page.source, block.span(part));
        let splits_calls = self
            .splits_calls
            .get_or_init(|| call::file_splits_calls(source));
        require(!splits_calls || has_shebang(block.code), Risk::SeveralCalls)?;
        call::check_is_one(block, part, source)?;
        conduct::check_is_tame(block)?;
        let uses = uses::check(block, part)?;
        let variables = || {
            self.variables
                .get_or_init(|| extents(words::variables(self.page.source)))
        };
        let leaves = |variable: &&&str| {
            variables()
                .get(*variable)
                .is_some_and(|extent| !is_within(*extent, span))
        };
        uses.carriers
            .iter()
            .find(leaves)
            .map_or(Ok(()), |variable| {
                Err(Risk::CarriedOff((*variable).to_owned()))
            })?;

        let accesses = &self.page.facts.accesses;
        let accesses = &accesses[accesses.partition_point(|access| access.step < step)..];
        let is_a_file = |operand| {
            let mut here = accesses.iter().take_while(|access| access.step == step);
            here.any(|access| access.span.overlaps(block.span(operand)))
        };
        require(uses.operands.iter().all(is_a_file), Risk::UseUnknown)?;

        let mut in_code = uses
            .mentions
            .iter()
            .filter(|range| block.shape.quoting(range.start) != Quoting::Comment);
        let first_use = in_code.next().ok_or(Risk::NotMadeFirst)?.start;
        let line = block
            .span(&(place_for_a_line(block, part, first_use)?..block.code.len()))
            .start;
        require(
            edits::margin(source, line)
                .trim_matches([' ', '\t', '>'])
                .is_empty(),
            Risk::NotPlain,
        )?;
        Ok(Call {
            line,
            mentions: uses.mentions,
            put_out: uses.put_out,
        })
    }
}

/// The start of the nearest statement above `first_use` before which a new one cannot be observed.
fn place_for_a_line(block: &Block, part: &Range<usize>, first_use: usize) -> Result<usize, Risk> {
    let statements = block
        .commands
        .iter()
        .filter(|command| !command.is_nested)
        .map(|command| command.range.start);
    let above = statements
        .filter(|start| (part.start..=first_use).contains(start))
        .rev();
    let line = above
        .map(|start| block.shape.line_before(start))
        .find(|&line| conduct::is_unobserved(block, line));
    Ok(block.code.len() - block.code[line.ok_or(Risk::Observed)?..].trim_start().len())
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

fn is_within(extent: Span, outer: Span) -> bool {
    outer.contains(extent.start) && outer.contains(extent.end)
}

fn name_extents<'t>(source: &str, names: &[&'t str]) -> Extents<'t> {
    let searcher = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .kind(Some(aho_corasick::AhoCorasickKind::NoncontiguousNFA)) // The quickest to build.
        .build(names)
        .expect("names are short");
    extents(
        searcher
            .find_iter(source)
            .map(|found| (found.start(), names[found.pattern().as_usize()])),
    )
}

fn extents<'t>(places: impl Iterator<Item = (usize, &'t str)>) -> Extents<'t> {
    let mut extents = HashMap::new();
    places.for_each(|(at, name)| {
        extents
            .entry(name)
            .or_insert(Span { start: at, end: at })
            .end = at
    });
    extents
}
