//! Every use of a temp path in one call: each is as a file, in this shell, after the call has made it anew.

use std::ops::Range;

use crate::catalog::programs::PROGRAMS;
use crate::lint::fix::block::Block;
use crate::lint::fix::block::conduct::variables_set;
use crate::lint::fix::{Risk, require};
use crate::lint::name::{Name, hole, spelling, temp};
use crate::lint::syntax::shell::order::{Command, Joint};
use crate::lint::syntax::shell::shape::Quoting;
use crate::text::{self, words};

const TRUNCATING: [&str; 3] = [">", ">|", "&>"];

pub struct Uses {
    /// Where the paths are spelled out, in order.
    pub mentions: Vec<Range<usize>>,
    /// The words that are taken for files, which the command table has to agree with.
    pub operands: Vec<Range<usize>>,
}

/// A path, spelled out or in a variable.
struct Reference {
    range: Range<usize>,
    name: Name,
}

enum Use {
    Makes,
    Redirects,
    Operand,
    /// Shown to the reader.
    Text,
}

pub fn check(block: &Block) -> Result<Uses, Risk> {
    let mentions = mentions(block)?;
    let mut references = Vec::new();
    for range in mentions
        .iter()
        .filter(|range| block.shape.quoting(range.start) != Quoting::Comment)
    {
        require(
            block.shape.quoting(range.start) != Quoting::Literal,
            Risk::NotExpanded,
        )?;
        let name = Name::parse(block.text(range));
        match carrier(block, range) {
            Some(variable) => {
                let uses = uses_of(block, variable, range)?;
                references.extend(uses.into_iter().map(|range| Reference {
                    range,
                    name: name.clone(),
                }));
            }
            None => references.push(Reference {
                range: range.clone(),
                name,
            }),
        }
        require(is_one_file(block, range, &mentions), Risk::NameVaries)?;
    }

    let uses = references
        .iter()
        .map(|reference| use_of(block, &reference.range))
        .collect::<Result<Vec<_>, _>>()?;
    let all = || references.iter().zip(&uses);
    let makers = || all().filter(|(_, (_, kind))| matches!(kind, Use::Makes));
    for (reference, (index, kind)) in all() {
        let mut makers = makers().filter(|(other, _)| other.name == reference.name);
        let is_made = match kind {
            Use::Makes => true,
            Use::Text => makers.next().is_some(),
            _ => makers.any(|(_, (maker, _))| has_ended(block, *maker, *index)),
        };
        require(is_made, Risk::NotMadeFirst)?;
    }
    let operands = all().filter(|(_, (_, kind))| matches!(kind, Use::Operand));
    Ok(Uses {
        operands: operands
            .map(|(reference, _)| reference.range.clone())
            .collect(),
        mentions,
    })
}

/// The one command has run to its end whenever the other starts.
fn has_ended(block: &Block, earlier: usize, later: usize) -> bool {
    let command = &block.commands[earlier];
    let always_runs = |command: &Command| {
        !command.is_nested && matches!(command.before, Joint::Sequence | Joint::Background)
    };
    let is_a_job = always_runs(command) && command.after == Joint::Background;
    let waits_for_all = |other: &Command| {
        block.runs(other, "wait")
            && other.words.len() == 1
            && always_runs(other)
            && other.after == Joint::Sequence
    };
    let between = block.commands.get(earlier..later).unwrap_or_default();
    command.precedes.contains(&later) || is_a_job && between.iter().any(waits_for_all)
}

/// The block names the temp directory in no other way, but to have `mktemp` make something there.
fn mentions(block: &Block) -> Result<Vec<Range<usize>>, Risk> {
    let mut rest = block.code.to_owned();
    let calls = block
        .commands
        .iter()
        .filter(|command| block.runs(command, "mktemp"));
    for word in calls.flat_map(|command| &command.words) {
        text::fill(&mut rest, word.clone(), ' ');
    }
    let mentions = temp::paths(&rest);
    mentions
        .iter()
        .for_each(|range| text::fill(&mut rest, range.clone(), ' '));
    let rest: String = rest
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .collect();
    require(
        temp::lines(&rest.replace(['"', '\'', '\\'], ""))
            .next()
            .is_none(),
        Risk::OthersStay,
    )?;
    Ok(mentions)
}

/// It lies directly in the usual temp directory, and means the same file wherever it is spelled.
fn is_one_file(block: &Block, mention: &Range<usize>, mentions: &[Range<usize>]) -> bool {
    let written = block.text(mention);
    let below = written[temp::root(written).unwrap_or(0)..]
        .strip_prefix('/')
        .unwrap_or("..");
    if spelling::components(below).count() > 1 || below == ".." || spelling::is_pattern(below) {
        return false;
    }
    let mut spellings = mentions
        .iter()
        .filter(|other| block.text(other).ends_with(below));
    let first = spellings.next().map_or(0, |first| first.start);
    let is_set_later = |variable: &str| {
        let is_bare = |&at: &usize| !block.code[..at].trim_end_matches('{').ends_with('$');
        words::occurrences(block.code, variable)
            .filter(is_bare)
            .any(|at| at > first)
    };
    let stays = |part: &str| match words::variables(part).next() {
        _ if part.starts_with("$(") || part == "$!" => false,
        Some((_, variable)) => {
            !is_set_later(variable) && !block.code.contains("shift") && variable != "SECONDS"
        }
        None => true,
    };
    spellings.next().is_none() || hole::all(below).into_iter().all(stays)
}

/// The variable, if the mention is all of the value in a plain assignment that always runs.
fn carrier<'p>(block: &Block<'p>, mention: &Range<usize>) -> Option<&'p str> {
    let stands_alone = |command: &&Command| command.words.is_empty() && command.stands_alone();
    let mut assignments = block
        .commands
        .iter()
        .filter(stands_alone)
        .flat_map(|command| &command.assignments);
    let (variable, value) = block
        .text(assignments.find(|range| range.contains(&mention.start))?)
        .split_once('=')?;
    (value.trim_matches('"') == block.text(mention)
        && words::leading_identifier(variable) == variable)
        .then_some(variable)
}

/// Each comes after the only assignment, and is quoted, as the new directory's name may hold a space.
fn uses_of(
    block: &Block,
    variable: &str,
    set_at: &Range<usize>,
) -> Result<Vec<Range<usize>>, Risk> {
    let carried_off = || Risk::CarriedOff(variable.to_owned());
    let settings = block
        .commands
        .iter()
        .flat_map(|command| variables_set(block, command));
    require(
        settings.filter(|name| name == variable).count() == 1,
        carried_off(),
    )?;
    let mut uses = Vec::new();
    for at in words::occurrences(block.code, variable) {
        let Some(start) = block.code[..at]
            .rfind('$')
            .filter(|&dollar| block.code[dollar + 1..at].chars().all(|c| "{#".contains(c)))
        else {
            continue;
        };
        let range = start..start + hole::length(&block.code[start..]).unwrap_or(1);
        let is_plain = [
            format!("${variable}"),
            format!("${{{variable}}}"),
            format!("${{{variable}:?}}"),
        ]
        .iter()
        .any(|form| form == block.text(&range));
        require(is_plain && set_at.end <= start, carried_off())?;
        let is_cleanup = || {
            block
                .holder(start)
                .is_some_and(|(_, command)| block.runs(command, "trap"))
        };
        match block.shape.quoting(start) {
            Quoting::Comment => {}
            Quoting::Literal if is_cleanup() && block.code[..start].ends_with('"') => {}
            Quoting::Expanding => uses.push(range),
            Quoting::Bare | Quoting::Literal => return Err(carried_off()),
        }
    }
    Ok(uses)
}

fn use_of(block: &Block, reference: &Range<usize>) -> Result<(usize, Use), Risk> {
    let (index, command) = block.holder(reference.start).ok_or(Risk::UseUnknown)?;
    require(!command.in_function, Risk::InFunction)?;
    let prefix_in = |word: &Range<usize>| {
        let is_last =
            reference.end <= word.end && block.unquoted(&(reference.end..word.end)).is_empty();
        is_last.then(|| block.unquoted(&(word.start..reference.start)))
    };
    if let Some(redirect) = command
        .redirects
        .iter()
        .find(|redirect| redirect.target.contains(&reference.start))
    {
        let operator = block
            .text(&redirect.operator)
            .trim()
            .trim_start_matches(char::is_numeric);
        require(
            prefix_in(&redirect.target).as_deref() == Some("") && operator != "<<<",
            Risk::UseUnknown,
        )?;
        return Ok((
            index,
            if TRUNCATING.contains(&operator) {
                Use::Makes
            } else {
                Use::Redirects
            },
        ));
    }

    let position = command
        .words
        .iter()
        .position(|word| word.contains(&reference.start))
        .ok_or(Risk::UseUnknown)?;
    let program = block.program(command).unwrap_or_default();
    if matches!(&*program, "echo" | "printf") && !command.is_captured {
        return Ok((index, Use::Text));
    }
    require(
        position > 0
            && prefix_in(&command.words[position]).is_some_and(|prefix| introduces_a_file(&prefix)),
        Risk::UseUnknown,
    )?;
    let arguments: Vec<_> = command.words[1..]
        .iter()
        .map(|word| block.text(word))
        .collect();
    // But for `tee`, a maker that fails leaves the old file, which a block that goes on may count on.
    let may_fail_unseen = program != "tee" && (command.after == Joint::Or || command.is_nested);
    if !may_fail_unseen
        && PROGRAMS
            .outputs(&program, &arguments)
            .contains(&(position - 1))
    {
        return Ok((index, Use::Makes));
    }
    let keeps_the_name = command.is_captured && PROGRAMS.may_print_a_name(&program, &arguments)
        || PROGRAMS.remembering.contains(arguments[0]);
    require(!keeps_the_name, Risk::GivenTo(program.clone()))?;
    let is_its_script = position == 1 && PROGRAMS.interpreters.contains(&program);
    let keeps_state = ["mkdir", "touch"].contains(&&*program);
    require(
        is_its_script || PROGRAMS.may_be_given_a_path(&program),
        if keeps_state {
            Risk::NotMadeFirst
        } else {
            Risk::GivenTo(program)
        },
    )?;
    Ok((index, Use::Operand))
}

/// Nothing, `--flag=`, `field=@` or `file://`.
fn introduces_a_file(prefix: &str) -> bool {
    let key = prefix
        .strip_suffix('@')
        .or(prefix.strip_suffix("file://"))
        .unwrap_or(prefix);
    key.is_empty()
        || key.strip_suffix('=').is_some_and(|key| {
            key.chars()
                .all(|c| words::is_identifier_char(c) || c == '-')
        })
}
