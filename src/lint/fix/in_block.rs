//! The safe repair: a path that lives in one shell block moves into a directory which that block makes.

use std::collections::{HashMap, HashSet};

use aho_corasick::{AhoCorasick, MatchKind};
use anyhow::{Context, Result, anyhow, bail, ensure};

use super::Edit;
use super::group::{Group, Page};
use super::neighbours::Neighbours;
use crate::catalog::commands::Effect;
use crate::catalog::vocabulary::NAMES;
use crate::lint::access::shape::{Quoting, Shape};
use crate::lint::access::{Access, path};
use crate::lint::document::{Kind, has_shell_shebang};
use crate::lint::finding::wording::pastable_name;
use crate::text::{self, Span, words};

const NOT_PLAIN: &str = "the block is not plain shell";

/// One group's part in the repair of its block.
pub struct Move {
    pub step: usize,
    /// The start of the code on the line before which the directory has to exist.
    needed_at: usize,
    name: String,
    /// What to print below the directory, if the reader would otherwise never learn where it is.
    printed: Option<String>,
    pub edits: Vec<Edit>,
}

/// Plans the safe moves of one file, and keeps what they all need to know about it.
pub struct Planner<'a, 'p> {
    page: &'a Page<'p>,
    variable: &'a str,
    neighbours: &'a Neighbours<'a>,
    /// From the first place to the last of each file name, and of each variable.
    names: HashMap<&'a str, Span>,
    variables: HashMap<&'a str, Span>,
    blocks: HashMap<usize, Result<Block<'a>, &'static str>>,
}

struct Block<'t> {
    shape: Shape<'t>,
    /// Where the directory has to be made, if a line further down would come between a command and
    /// the test of its status.
    top: Option<usize>,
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
            blocks: HashMap::new(),
        }
    }

    /// The error says why the repair would not be safe.
    pub fn plan(&mut self, group: &Group) -> Result<Move> {
        let (page, first) = (self.page, group.accesses[0]);
        let (step, source) = (&page.file.steps[first.step], &page.file.source.text);
        let (within, name) = (step.text.whole_span(), path::file_name(&first.path));
        let leaves_block = |extent: &Span| !within.contains(extent.start) || !within.contains(extent.end);
        ensure!(path::temp_root(&first.path).is_some(), "something may expect it in the place where it is");
        ensure!(step.kind == Kind::ShellBlock, "it is used outside a shell block");
        let is_confined = group.mentions.iter().all(|mention| within.contains(mention.span.start))
            && group.accesses.iter().all(|access| access.step == first.step)
            && !self.names.get(name).is_some_and(leaves_block);
        ensure!(is_confined, "another block or sentence names it");
        ensure!(is_created_first(group), "the block does not create it before it uses it");
        if let Some(document) = self.neighbours.document_naming(&group.families) {
            bail!("{document} names it too");
        }
        page.check_allowed_tools()?;
        ensure!(
            !self.neighbours.is_read_by_gemini(page.index),
            "Gemini CLI reads this file, and refuses `$(…)`"
        );

        let code = step.text.text();
        let block = self.blocks.entry(first.step).or_insert_with(|| Block::of(code, page.text(within)));
        let Block { shape, top } = block.as_ref().map_err(|reason| anyhow!(*reason))?;
        let (mut edits, mut needed_at) = (Vec::new(), top.unwrap_or(code.len()));
        for mention in &group.mentions {
            let at = step
                .text
                .find(source, mention.span)
                .filter(|_| page.prompt(mention).is_raw())
                .context(NOT_PLAIN)?;
            if let Some((_, assigned)) = shape.assignment(at) {
                ensure!(
                    !self.variables.get(assigned).is_some_and(leaves_block),
                    "`${assigned}` carries it out of the block"
                );
            }
            let quoting = shape.quoting(at);
            let text = respelled(&page.text(mention.span)[mention.root..], self.variable, quoting);
            edits.push(Edit {
                span: mention.span,
                text: text.context("a variable would not be expanded where it stands")?,
            });
            if quoting != Quoting::Comment && at < needed_at {
                needed_at = shape.line_before(at);
            }
        }
        let needed_at = step.text.span(code.len() - code[needed_at..].trim_start().len()..code.len()).start;
        ensure!(margin(source, needed_at).trim_matches([' ', '\t', '>']).is_empty(), NOT_PLAIN);

        let printed = printed(group);
        ensure!(printed.is_none() || !has_shell_shebang(code), "the script leaves it for others to find");
        Ok(Move { step: first.step, needed_at, name: pastable_name(name), printed, edits })
    }
}

impl<'t> Block<'t> {
    /// `written` is the block as the file has it, with any console prompts.
    fn of(code: &'t str, written: &str) -> Result<Self, &'static str> {
        let names_a_terminal = |line: &str| {
            line.split_once('#').is_some_and(|(_, comment)| words::any_in(comment, &NAMES.terminals))
        };
        if has_prompts(written) || code.lines().any(names_a_terminal) {
            return Err("each of its commands may be a call of its own");
        }
        let is_slash_command =
            |line: &str| line.split_whitespace().next().is_some_and(|word| word.rfind('/') == Some(0));
        let shape = Shape::of(code).filter(|_| !code.lines().any(is_slash_command)).ok_or(NOT_PLAIN)?;
        let first = text::lines(code)
            .find(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
        Ok(Self {
            shape,
            top: first.map(|(at, _)| at).filter(|_| code.contains("$?") || code.contains("PIPESTATUS")),
        })
    }
}

fn extents<'t>(places: impl Iterator<Item = (usize, &'t str)>) -> HashMap<&'t str, Span> {
    let mut extents = HashMap::new();
    places.for_each(|(at, name)| extents.entry(name).or_insert(Span { start: at, end: at }).end = at);
    extents
}

/// The lines that make the directory for all the moves in one block, and print what they need printed.
pub fn preamble(page: &Page, moves: &[&Move], variable: &str) -> Edit {
    let earliest = moves.iter().min_by_key(|planned| planned.needed_at).expect("a block has a move");
    let stem = earliest.name.split('.').find(|part| !part.is_empty()).unwrap_or("work");
    let mut lines = vec![format!("{variable}=$(mktemp -d \"${{TMPDIR:-/tmp}}/{stem}.XXXXXX\")")];
    match moves.iter().filter_map(|planned| planned.printed.as_deref()).collect::<Vec<_>>()[..] {
        [] => {}
        [only] => lines.push(format!("echo \"${{{variable}:?}}{only}\"")),
        _ => lines.push(format!("echo \"${{{variable}:?}}\"")),
    }
    let at = earliest.needed_at;
    let next_line =
        [text::newline_near(&page.file.source.text, at), margin(&page.file.source.text, at)].concat();
    Edit { span: Span { start: at, end: at }, text: lines.join(&next_line) + &next_line }
}

/// A lower-case name, as hosts take upper-case ones for their own placeholders.
pub fn unused_variable(page: &Page) -> String {
    let names = ["dir", "workdir", "scratch_dir"]
        .map(String::from)
        .into_iter()
        .chain((2..).map(|number| format!("dir{number}")));
    names
        .into_iter()
        .find(|name| words::occurrences(&page.file.source.text, name).next().is_none())
        .expect("the names never end")
}

pub fn has_prompts(block: &str) -> bool {
    block.lines().any(|line| line.trim_start_matches([' ', '\t', '>']).starts_with("$ "))
}

/// The indentation and quote markers before an offset.
fn margin(source: &str, at: usize) -> &str {
    &source[text::line_start(source, at)..at]
}

fn respelled(below: &str, variable: &str, quoting: Quoting) -> Option<String> {
    let needs_no_quotes = below.replace("${", "").contains(['*', '?', '[', '{', '<', '\\']);
    match quoting {
        Quoting::Bare if needs_no_quotes => Some(format!("\"${{{variable}:?}}\"{below}")),
        Quoting::Bare => Some(format!("\"${{{variable}:?}}{below}\"")),
        Quoting::Expanding => Some(format!("${{{variable}:?}}{below}")),
        Quoting::Comment => Some(format!("${variable}{below}")),
        Quoting::Literal => None,
    }
}

/// Testing for a file or appending to it counts on an earlier run, even in a directory that is made here.
fn is_created_first(group: &Group) -> bool {
    let mut created: HashSet<&str> = HashSet::new();
    group.accesses.iter().all(|access| {
        let name = access.path.as_str();
        let is_within_created = || name.match_indices('/').any(|(at, _)| created.contains(&name[..at]));
        match access.effect {
            Effect::Name => true,
            Effect::Overwrite | Effect::Create | Effect::MakeDirectory => {
                created.insert(name);
                true
            }
            Effect::Probe | Effect::Append | Effect::Edit => created.contains(name),
            _ => {
                created.contains(name) || is_within_created() || path::is_pattern(name) && !created.is_empty()
            }
        }
    })
}

fn printed(group: &Group) -> Option<String> {
    let made = group.accesses.iter().find(|access| access.effect.writes())?;
    // Listing a directory does not read it back, and one that the block enters is a place for more work.
    let is_entered =
        group.accesses.iter().any(|access| access.effect == Effect::Consume && access.path == made.path);
    let is_spent = |access: &&Access| match access.effect {
        Effect::Read | Effect::Consume => {
            made.effect == Effect::Overwrite || access.path != made.path && !is_entered
        }
        effect => effect == Effect::Delete,
    };
    let below = &made.path[path::temp_root(&made.path)?..];
    let is_plain = below.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c))
        && path::variable_parts(below).is_empty();
    (!group.accesses.iter().any(is_spent)).then(|| if is_plain { below.to_owned() } else { String::new() })
}
