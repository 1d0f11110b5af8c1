//! The safe repair of `mktemp name.XXXXXX.md`: a directory, with the file inside.

use anyhow::{Context, Result, bail, ensure};

use super::Edit;
use super::group::Page;
use crate::catalog::commands::Effect;
use crate::lint::access::shape::Shape;
use crate::lint::access::{Invocation, path};
use crate::lint::document::Kind;
use crate::text::{self, Span};

pub fn plan(page: &Page, template: Span, variable: &str) -> Result<Edit> {
    let is_call = |command: &&Invocation| {
        command.program == "mktemp" && command.arguments.last().is_some_and(|last| last.span == template)
    };
    let call = page.file.facts.commands.iter().find(is_call).context("it is not a template with a suffix")?;
    let written = page.text(template).trim_matches(['"', '\'']);
    let (prefix, suffix) = written
        .rsplit_once("XXX")
        .filter(|(_, suffix)| !suffix.contains('/'))
        .context("it is not a template with a suffix")?;
    let flags: Vec<_> = call.arguments.iter().rev().skip(1).map(|flag| flag.value.as_str()).collect();
    ensure!(flags.is_empty() || flags == ["-t"], "the call has other options");
    ensure!(
        !written.contains(['"', '\'', '\\']) && !page.text(template).starts_with("'$"),
        "its quoting is unusual"
    );

    let (step, source) = (&page.file.steps[call.step], &page.file.source.text);
    ensure!(
        matches!(step.kind, Kind::ShellBlock | Kind::InlineCommand),
        "the host runs it, and stops at a command that is not allowed"
    );
    ensure!(page.file.prompts.iter().all(|prompt| prompt.is_raw()), "the string that holds it needs escapes");
    page.check_allowed_tools()?;

    let code = step.text.text();
    let assignment = || {
        let (range, assigned) = Shape::of(code)?.assignment(step.text.find(source, call.span)?)?;
        let (head, value) = code[range.clone()].split_once('=')?;
        let before = code[text::line_start(code, range.start)..range.start].trim_end();
        let is_alone = value.trim_matches('"') == format!("$({})", page.text(call.span))
            && !before.ends_with(['|', '!']);
        is_alone.then(|| (step.text.span(range), head, assigned))
    };
    let (span, head, assigned) = assignment().context("its output is not simply kept in a variable")?;

    let prefix = prefix.trim_end_matches('X');
    ensure!(!source.contains(&format!("{prefix}*")), "a pattern counts on its name");
    let prefix = match path::temp_root(prefix) {
        Some(root) => format!("${{TMPDIR:-/tmp}}{}", &prefix[root..]),
        None if flags.is_empty() => bail!("a directory would be left behind outside the temp directory"),
        None => format!("${{TMPDIR:-/tmp}}/{prefix}"),
    };
    let stem = Some(path::file_name(&prefix).trim_end_matches(['.', '-', '_']))
        .filter(|stem| !stem.is_empty())
        .unwrap_or("file");
    // `mktemp` made the file too, which matters unless the next thing is to overwrite it.
    let next = page
        .file
        .facts
        .accesses
        .iter()
        .find(|access| access.span.start >= span.end && page.text(access.span).contains(assigned));
    let touch = if next.is_some_and(|access| access.effect == Effect::Overwrite) {
        String::new()
    } else {
        format!(" && touch \"${assigned}\"")
    };
    Ok(Edit {
        span,
        text: format!(
            "{variable}=$(mktemp -d \"{prefix}XXXXXX\") && {head}=\"${{{variable}:?}}/{stem}{suffix}\"{touch}"
        ),
    })
}
