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
mod risk;
pub mod template;
mod uses;

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use aho_corasick::{AhoCorasick, MatchKind};

use super::group::{Group, Page};
use super::neighbours::Neighbours;
use crate::catalog::programs::PROGRAMS;
use crate::catalog::vocabulary::NAMES;
use crate::lint::access::path;
use crate::lint::access::shape::Quoting;
use crate::lint::document::{Kind, has_shell_shebang};
use crate::text::{Span, words};
use block::Block;
pub use block::has_prompts;
pub use conduct::OtherCode;
pub use edits::{Move, preamble, unused_variable};
pub use risk::Risk;
use risk::require;

/// Plans the safe moves of one file, and keeps what they all need to know about it.
pub struct Planner<'a, 'p> {
    page: &'a Page<'p>,
    variable: &'a str,
    neighbours: &'a Neighbours<'a>,
    /// From the first place to the last of each file name, and of each variable.
    names: HashMap<&'a str, Span>,
    variables: HashMap<&'a str, Span>,
    splits_calls: bool,
    /// What some block does that may last, where a host keeps its shell.
    lasting_risk: Option<Risk>,
    /// From the first temp path to the last, if one is a script, which may look for the others beside it.
    around_scripts: Option<Span>,
    blocks: HashMap<usize, Result<Rc<Block<'p>>, Risk>>,
    /// By step, and by where in it the call starts.
    calls: HashMap<(usize, usize), Result<Call, Risk>>,
}

/// A call whose temp paths can all move.
#[derive(Clone)]
struct Call {
    /// Where the new line goes.
    line: usize,
    mentions: Vec<Range<usize>>,
    put_out: Vec<String>,
}

impl<'a, 'p> Planner<'a, 'p> {
    pub fn new(page: &'a Page<'p>, names: &[&'a str], variable: &'a str, neighbours: &'a Neighbours) -> Self {
        let source = page.file.source.text.as_str();
        let searcher = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(names)
            .expect("names are short");
        let names = extents(
            searcher.find_iter(source).map(|found| (found.start(), names[found.pattern().as_usize()])),
        );
        Self {
            page,
            variable,
            neighbours,
            names,
            variables: extents(words::variables(source)),
            splits_calls: call::file_splits_calls(source),
            lasting_risk: lasting_risk(page),
            around_scripts: around_scripts(page),
            blocks: HashMap::new(),
            calls: HashMap::new(),
        }
    }

    pub fn plan(&mut self, group: &Group) -> Result<Move, Risk> {
        let (page, first) = (self.page, group.accesses[0]);
        let (step, source) = (&page.file.steps[first.step], &page.file.source.text);
        self.check_is_confined(group, step.text.whole_span(), Risk::NamedElsewhere)?;
        let block =
            self.blocks.entry(first.step).or_insert_with(|| Block::of(step, source).map(Rc::new)).clone()?;
        let start = step.text.find(source, group.mentions[0].span).ok_or(Risk::NotPlain)?;
        let part = call::part_at(&block, start);
        self.check_is_confined(group, block.span(&part), Risk::SeveralCalls)?;
        if !self.calls.contains_key(&(first.step, part.start)) {
            self.calls.insert((first.step, part.start), self.prove(&block, first.step, &part));
        }
        let call = self.calls[&(first.step, part.start)].clone()?;
        self.lasting_risk.clone().map_or(Ok(()), Err)?;
        require(self.around_scripts.is_none_or(|all| is_within(all, block.span(&part))), Risk::Siblings)?;
        if let Some(code) = conduct::other_code(&block) {
            self.neighbours.check_out_of_reach(&group.families, &code)?;
        }

        let edit = |span: Span| {
            let mention =
                call.mentions.iter().find(|range| block.span(range) == span).ok_or(Risk::UseUnknown)?;
            Ok(edits::respelled(page.text(span), span, self.variable, block.shape.quoting(mention.start)))
        };
        let edits = group.mentions.iter().map(|mention| edit(mention.span)).collect::<Result<_, _>>()?;
        let planned = Move::new(group, call.line, call.mentions.len(), edits, &call.put_out);
        require(!(planned.prints() && has_shell_shebang(block.code)), Risk::LeftForOthers)?;
        Ok(planned)
    }

    /// Nothing beyond `within` has to do with the group.
    fn check_is_confined(&self, group: &Group, within: Span, otherwise: Risk) -> Result<(), Risk> {
        let (page, first) = (self.page, group.accesses[0]);
        let name = path::file_name(&first.path);
        // The other temp directories are chosen for being in memory, or for outlasting a restart.
        require(["/tmp/", "$TMPDIR/"].iter().any(|root| first.path.starts_with(root)), Risk::NotInTemp)?;
        require(page.file.steps[first.step].kind == Kind::ShellBlock, Risk::OutsideBlock)?;
        let is_confined = group.mentions.iter().all(|mention| within.contains(mention.span.start))
            && group.accesses.iter().all(|access| within.contains(access.span.start))
            && self.names.get(name).is_none_or(|extent| is_within(*extent, within));
        require(is_confined && !group.mentions.is_empty(), otherwise)?;
        require(group.mentions.iter().all(|mention| page.prompt(mention).is_raw()), Risk::NotPlain)?;
        require(!words::any_in(name, &NAMES.rendezvous), Risk::LeftForOthers)?;
        self.neighbours
            .document_naming(&group.families)
            .map_or(Ok(()), |document| Err(Risk::NamedBy(document)))?;
        require(!page.lists_tools(), Risk::AllowedTools)?;
        require(!self.neighbours.is_read_by_gemini(page.index), Risk::Gemini)
    }

    fn prove(&self, block: &Block, step: usize, part: &Range<usize>) -> Result<Call, Risk> {
        let (source, span) = (&self.page.file.source.text, block.span(part));
        require(!self.splits_calls || has_shell_shebang(block.code), Risk::SeveralCalls)?;
        call::check_is_one(block, part, source)?;
        conduct::check_is_tame(block)?;
        let uses = uses::check(block, part)?;
        let leaves =
            |variable: &&&str| self.variables.get(*variable).is_some_and(|extent| !is_within(*extent, span));
        uses.carriers
            .iter()
            .find(leaves)
            .map_or(Ok(()), |variable| Err(Risk::CarriedOff((*variable).to_owned())))?;

        let accesses = &self.page.file.facts.accesses;
        let accesses = &accesses[accesses.partition_point(|access| access.step < step)..];
        let is_a_file = |operand| {
            let mut here = accesses.iter().take_while(|access| access.step == step);
            here.any(|access| access.span.overlaps(block.span(operand)))
        };
        require(uses.operands.iter().all(is_a_file), Risk::UseUnknown)?;

        let mut in_code =
            uses.mentions.iter().filter(|range| block.shape.quoting(range.start) != Quoting::Comment);
        let first_use = in_code.next().ok_or(Risk::NotMadeFirst)?.start;
        let line = block.span(&(place_for_a_line(block, part, first_use)?..block.code.len())).start;
        require(edits::margin(source, line).trim_matches([' ', '\t', '>']).is_empty(), Risk::NotPlain)?;
        Ok(Call { line, mentions: uses.mentions, put_out: uses.put_out })
    }
}

/// The start of the nearest statement above `first_use` before which a new one cannot be observed.
fn place_for_a_line(block: &Block, part: &Range<usize>, first_use: usize) -> Result<usize, Risk> {
    let statements =
        block.commands.iter().filter(|command| !command.is_nested).map(|command| command.range.start);
    let above = statements.filter(|start| (part.start..=first_use).contains(start)).rev();
    let line =
        above.map(|start| block.shape.line_before(start)).find(|&line| conduct::is_unobserved(block, line));
    Ok(block.code.len() - block.code[line.ok_or(Risk::Observed)?..].trim_start().len())
}

fn lasting_risk(page: &Page) -> Option<Risk> {
    let source = &page.file.source.text;
    if sources_a_file(source) {
        Some(Risk::Meddles("source".into()))
    } else if source.contains("TMPDIR=") {
        Some(Risk::Meddles("TMPDIR=".into()))
    } else {
        page.strays.has_bare_root().then_some(Risk::OthersStay)
    }
}

fn sources_a_file(text: &str) -> bool {
    let words: Vec<_> = text.split(|c: char| c.is_whitespace() || ";&`(".contains(c)).collect();
    let takes_a_file = |pair: &[&str]| {
        let is_file = pair[1].trim_end_matches('.').contains(['/', '.', '$', '<']);
        ["source", ".", "eval"].contains(&pair[0]) && is_file
    };
    words.windows(2).any(takes_a_file) || text.lines().any(|line| line.trim_start().starts_with("source "))
}

fn around_scripts(page: &Page) -> Option<Span> {
    let in_temp =
        || page.file.facts.accesses.iter().filter(|access| path::below_temp(&access.path).is_some());
    let starts = || in_temp().map(|access| access.span.start);
    let has_script = in_temp().any(|access| PROGRAMS.is_script(&access.path));
    has_script.then_some(Span { start: starts().min()?, end: starts().max()? })
}

fn is_within(extent: Span, outer: Span) -> bool {
    outer.contains(extent.start) && outer.contains(extent.end)
}

fn extents<'t>(places: impl Iterator<Item = (usize, &'t str)>) -> HashMap<&'t str, Span> {
    let mut extents = HashMap::new();
    places.for_each(|(at, name)| extents.entry(name).or_insert(Span { start: at, end: at }).end = at);
    extents
}
