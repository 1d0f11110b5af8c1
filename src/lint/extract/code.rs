//! Reads code that no grammar here covers, such as PowerShell and batch, as far as temp paths and the calls on
//! their line.

use std::ops::Range;

use super::Access;
use crate::catalog::commands::Effect;
use crate::catalog::vocabulary::{ARGUMENTS, NAMES};
use crate::lint::name::{Name, meaning, spelling, temp};
use crate::text::{self, Excerpt, words};

/// No real script names more temp paths than this through variables.
const MAX_VARIABLES: usize = 64;
const LONGEST_KEY: usize = 80;

/// Whether the code is a test or a piece of an application, rather than something to run.
pub fn only_teaches(code: &str) -> bool {
    let is_a_transcript = code.lines().any(|line| line.starts_with(">>> "));
    is_a_transcript || contains_any(&code.to_lowercase(), &ARGUMENTS.program_text)
}

pub fn read(code: &Excerpt, step: usize) -> Vec<Access> {
    let mut accesses = Vec::new();
    let mut variables: Vec<(&str, Name)> = Vec::new();
    for (start, line) in text::lines(code.text()) {
        if ["#", "//", "REM ", "::"]
            .iter()
            .any(|comment| line.trim_start().starts_with(comment))
        {
            continue;
        }
        let mut paths = paths(line);
        if paths.is_empty() {
            paths.extend(lock_file(line));
        }
        let assigned = assigned_variable(line);
        for (variable, value) in variables
            .iter()
            .filter(|(variable, _)| Some(*variable) != assigned)
        {
            paths.extend(
                words::occurrences(line, variable)
                    .take(1)
                    .map(|at| (at..at + variable.len(), value.clone())),
            );
        }
        if paths.is_empty() {
            continue;
        }
        let effect = effect(line);
        if let (Some(variable), Effect::Name) = (assigned, effect) {
            variables.retain(|(known, _)| *known != variable);
            variables.truncate(MAX_VARIABLES);
            variables.push((variable, paths[0].1.clone()));
        }
        for (range, path) in paths {
            let span = code.span(start + range.start..start + range.end);
            accesses.push(Access {
                is_fetched: line.contains("-OutFile"),
                ..Access::new(path, effect, span, step)
            });
        }
    }
    accesses
}

/// Those that a text in any language spells out.
pub fn temp_names(text: &str) -> impl Iterator<Item = Name> {
    temp::lines(text)
        .flat_map(|(_, line)| paths(line))
        .map(|(_, name)| name)
}

/// The temp paths on a line, spelled out or joined to the temp directory by a call.
fn paths(line: &str) -> Vec<(Range<usize>, Name)> {
    if ["mkdtemp", "mkstemp", "NamedTemporary", "TemporaryDirectory"]
        .iter()
        .any(|call| line.contains(call))
    {
        return Vec::new();
    }
    let mut paths: Vec<_> = (temp::paths(line).into_iter())
        .map(|range| {
            let after = line[range.end..].trim_start_matches(['"', '\'', ' ']);
            // What is appended to the literal is a key of some kind.
            let key = after.strip_prefix('+').map(|key| {
                format!(
                    "{{{}}}",
                    text::head(key, LONGEST_KEY).trim().replace(['{', '}'], "")
                )
            });
            let path = format!("{}{}", &line[range.clone()], key.unwrap_or_default());
            (range, Name::parse(&path))
        })
        .collect();
    if paths.is_empty() {
        paths.extend(joined_path(line));
    }
    paths
}

/// A lock matters wherever it is kept.
fn lock_file(line: &str) -> Option<(Range<usize>, Name)> {
    let end = line.find(".lock\"").or(line.find(".lock'"))? + ".lock".len();
    let start = line[..end].rfind(['"', '\''])? + 1;
    meaning::is_lock(spelling::file_name(&line[start..end]))
        .then(|| (start..end, Name::parse(&line[start..end])))
}

/// `join(os.tmpdir(), "x")`, `Join-Path $env:TEMP "x"` and the like.
fn joined_path(line: &str) -> Option<(Range<usize>, Name)> {
    let (start, root) = NAMES
        .temp_expressions
        .iter()
        .find_map(|root| Some((line.find(root.as_str())?, root)))?;
    let after = line[start + root.len()..].trim_start_matches([')', '}', ',', ' ', '/', '+', 'f']);
    let in_template = line[start + root.len()..].starts_with("}/");
    let name = if in_template {
        line[start + root.len() + 1..].into()
    } else {
        after.strip_prefix(['"', '\'', '`'])
    }?;
    let length = spelling::length(name);
    let end = line.len() - name.len() + length;
    let is_whole = !line[end..]
        .trim_start_matches(['"', '\'', ' '])
        .starts_with(['+', ',']);
    (length > 0 && is_whole).then(|| {
        (
            start..end,
            Name::parse(&format!("{}/{}", temp::DIRECTORY, &name[..length])),
        )
    })
}

pub fn assigned_variable(line: &str) -> Option<&str> {
    let (target, value) = line.split_once('=')?;
    // PowerShell may give it a type: `[string]$Name`.
    let name = target
        .split_whitespace()
        .last()?
        .rsplit(']')
        .next()?
        .trim_start_matches('$');
    let is_plain =
        target.split_whitespace().count() <= 2 && words::leading_identifier(name) == name;
    (is_plain && !name.is_empty() && !value.starts_with('=') && !line.trim_end().ends_with(','))
        .then_some(name)
}

fn effect(line: &str) -> Effect {
    // Words inside the path, as in `/tmp/export.csv`, say nothing about the call.
    let mut call = line.to_ascii_lowercase();
    temp::paths(line)
        .into_iter()
        .for_each(|range| text::fill(&mut call, range, ' '));
    let call = if assigned_variable(line).is_some() {
        call.split_once('=').map_or("", |(_, value)| value)
    } else {
        &call
    };
    [
        (&ARGUMENTS.printing_calls, Effect::Name),
        (&ARGUMENTS.deleting_calls, Effect::Delete),
        (&ARGUMENTS.writing_calls, Effect::Overwrite),
        (&ARGUMENTS.probing_calls, Effect::Probe),
        (&ARGUMENTS.reading_calls, Effect::Read),
    ]
    .into_iter()
    .find_map(|(calls, effect)| contains_any(call, calls).then_some(effect))
    .unwrap_or(Effect::Name)
}

fn contains_any(text: &str, fragments: &[String]) -> bool {
    fragments.iter().any(|fragment| text.contains(fragment))
}
