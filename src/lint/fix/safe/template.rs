//! The repair of `mktemp name.XXXXXX.md`: the file is made without its suffix, and then renamed. So it has the
//! place, the mode and the kind of name that it had where `mktemp` took the suffix.

use anyhow::{Context, Result, ensure};

use super::block::Block;
use super::conduct;
use super::risk::{Risk, require};
use crate::lint::access::Invocation;
use crate::lint::access::order::{Command, Joint};
use crate::lint::document::Kind;
use crate::lint::fix::Edit;
use crate::lint::fix::group::Page;
use crate::text::{Span, words};

/// The edits, and why they are not safe, if they are not.
pub fn plan(page: &Page, template: Span) -> Result<(Vec<Edit>, Option<Risk>)> {
    let is_call = |command: &&Invocation| {
        command.program == "mktemp" && command.arguments.last().is_some_and(|last| last.span == template)
    };
    let call = page.file.facts.commands.iter().find(is_call).context("it is not a template with a suffix")?;
    let written = page.text(template).trim_matches(['"', '\'']);
    let (prefix, suffix) = written
        .rsplit_once("XXX")
        .filter(|(_, suffix)| !suffix.contains('/'))
        .context("it is not a template with a suffix")?;
    ensure!(!suffix.contains('$'), "its suffix varies");
    let flags: Vec<_> = call.arguments.iter().rev().skip(1).map(|flag| flag.value.as_str()).collect();
    ensure!(flags.is_empty() || flags == ["-t"], "the call has other options");
    let is_literal_dollar = page.text(template).starts_with('\'') && written.contains('$');
    ensure!(!written.contains(['"', '\'', '\\', '`', '~']) && !is_literal_dollar, "its quoting is unusual");

    let (step, source) = (&page.file.steps[call.step], &page.file.source.text);
    ensure!(
        matches!(step.kind, Kind::ShellBlock | Kind::InlineCommand),
        "the host runs it, and stops at a command that is not allowed"
    );
    ensure!(page.file.prompts.iter().all(|prompt| prompt.is_raw()), "the string that holds it needs escapes");
    require(!page.lists_tools(), Risk::AllowedTools)?;

    let block = Block::of(step, source)?;
    let at = step.text.find(source, call.span).ok_or(Risk::NotPlain)?;
    let (command, variable) = block
        .commands
        .iter()
        .find_map(|command| Some((command, assigned(&block, command, at, page.text(call.span))?)))
        .context("its output is not simply kept in a variable")?;

    // `set -e` stops at a failed assignment only if that stands alone.
    let joint = if command.after == Joint::Sequence { ";" } else { " &&" };
    let rename =
        format!("{joint} mv \"${variable}\" \"${variable}{suffix}\" && {variable}=\"${variable}{suffix}\"");
    let rename = if suffix.starts_with(words::is_identifier_char) {
        rename.replace(&format!("${variable}{suffix}"), &format!("${{{variable}}}{suffix}"))
    } else {
        rename
    };
    let directory = if flags.is_empty() { "" } else { "${TMPDIR:-/tmp}/" };
    let end = block.span(&command.assignments[0]).end;
    let edits = vec![
        Edit { span: call.span, text: format!("mktemp \"{directory}{prefix}XXX\"") },
        Edit { span: Span { start: end, end }, text: rename },
    ];
    let is_observed = conduct::tells_its_place(&block);
    Ok((edits, conduct::check_is_tame(&block).and(require(!is_observed, Risk::Observed)).err()))
}

/// The variable, if the command does nothing but set it to the output of `call`, and more can follow it.
fn assigned<'p>(block: &Block<'p>, command: &Command, at: usize, call: &str) -> Option<&'p str> {
    let [assignment] = &command.assignments[..] else { return None };
    let (variable, value) = block.text(assignment).split_once('=').filter(|_| assignment.contains(&at))?;
    // These two hide the status of `mktemp`, which a list would now see.
    let is_declared = matches!(block.program(command).as_deref(), Some("export" | "local"));
    let stays_writable = command.words.is_empty()
        || is_declared && command.words.len() == 1 && command.after == Joint::Sequence;
    let can_be_continued = matches!(
        (command.before, command.after),
        (Joint::Sequence, Joint::Sequence) | (Joint::Sequence | Joint::And, Joint::And | Joint::Or)
    );
    let is_negated = block.code[..command.range.start].trim_end().ends_with('!');
    let is_alone = value.trim_matches('"') == format!("$({call})")
        && command.redirects.is_empty()
        && assignment.end == command.range.end;
    (stays_writable
        && can_be_continued
        && is_alone
        && !is_negated
        && words::leading_identifier(variable) == variable)
        .then_some(variable)
}
