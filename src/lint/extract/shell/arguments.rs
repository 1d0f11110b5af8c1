//! Works out what each argument of a command is for: from the command table, else from its name.

use crate::catalog::commands::{CommandSpec, CommandTable, Effect, Role, Runs};
use crate::catalog::vocabulary::ARGUMENTS;
use crate::lint::name::{hole, spelling, temp};
use crate::text::words;

const MAX_SUBCOMMANDS: usize = 3;
/// How far before an operand a word may say what it is for.
const MAX_OPERANDS_BACK: usize = 4;

pub struct Roles<'t> {
    pub spec: Option<&'t CommandSpec>,
    /// The index of an argument, the part of it that has a role, and that role.
    pub roles: Vec<(usize, String, Role)>,
    /// The indexes of the subcommands and other operands.
    pub operands: Vec<usize>,
    /// The argument at which a wrapped command starts.
    pub inner: Option<usize>,
}

pub fn read<'t>(program: &str, arguments: &[&str], table: &'t CommandTable) -> Roles<'t> {
    let base = table.find(program, &[]).map(|(spec, _)| spec);
    let leading: Vec<_> = split(arguments, &[base])
        .1
        .into_iter()
        .take(MAX_SUBCOMMANDS)
        .map(|index| arguments[index])
        .collect();
    let (spec, subcommand) = table
        .find(program, &leading)
        .map_or((None, 0), |(spec, length)| (Some(spec), length));
    let (mut roles, all_operands) = split(arguments, &[spec, base]);
    let operands = &all_operands[subcommand.min(all_operands.len())..];

    let runs_script = spec.is_some_and(|spec| spec.first == Some(Role::Execute))
        && !roles
            .iter()
            .any(|(_, _, role)| matches!(role, Role::Shell | Role::Code));
    let mut inner = None;
    match spec.and_then(|spec| spec.runs) {
        Some(Runs::Here) => {
            let skipped = usize::from(spec.is_some_and(|spec| spec.first.is_some()));
            inner = operands
                .iter()
                .copied()
                .filter(|&index| !is_assignment(arguments[index]))
                .nth(skipped);
        }
        Some(Runs::Guarded) => {
            let lock = operands
                .first()
                .map(|&index| (index, arguments[index].to_owned(), Role::Path(Effect::Lock)));
            roles = lock.into_iter().collect();
        }
        Some(Runs::Elsewhere) => roles.retain(|(_, _, role)| *role == Role::Mount),
        None if runs_script => inner = operands.first().copied(),
        None => {
            let values: Vec<_> = operands.iter().map(|&index| arguments[index]).collect();
            for (position, &index) in operands.iter().enumerate() {
                let role =
                    spec.and_then(|spec| listed_role(spec, arguments, position, operands.len()));
                roles.push((
                    index,
                    arguments[index].to_owned(),
                    role.unwrap_or_else(|| guess_operand(program, &values, position)),
                ));
            }
        }
    }
    roles.retain(|(index, ..)| inner.is_none_or(|inner| *index < inner));
    roles.sort_by_key(|(index, ..)| *index);
    Roles {
        spec,
        roles,
        operands: all_operands,
        inner,
    }
}

/// The flags' values with their roles, and the indexes of the operands.
fn split(
    arguments: &[&str],
    specs: &[Option<&CommandSpec>],
) -> (Vec<(usize, String, Role)>, Vec<usize>) {
    let listed = |flag: &str| {
        specs
            .iter()
            .flatten()
            .find_map(|spec| spec.flags.get(flag))
            .copied()
    };
    let is_known = specs
        .iter()
        .flatten()
        .any(|spec| spec.operands.or(spec.first).is_some() || spec.runs.is_some());
    let (mut roles, mut operands) = (Vec::new(), Vec::new());
    let mut remaining = arguments.iter().copied().enumerate().peekable();
    while let Some((index, argument)) = remaining.next() {
        if !argument.starts_with('-') && listed(argument).is_none() {
            operands.push(index);
            continue;
        }
        let (flag, attached) = argument
            .split_once('=')
            .map_or((argument, None), |(flag, value)| (flag, Some(value)));
        let is_long = flag.starts_with("--");
        // In `curl -sSo FILE`, the last letter takes the value.
        let clustered = flag
            .chars()
            .last()
            .filter(|_| !is_long)
            .and_then(|letter| listed(&format!("-{letter}")));
        let value = attached.or(remaining
            .peek()
            .map(|&(_, next)| next)
            .filter(|next| !next.starts_with('-')));
        let Some(value) = value else { continue };
        let guessed = || guess_flag(flag, value, is_known).filter(|_| is_long || !is_known);
        if let Some(role) = listed(flag).or(clustered).or_else(guessed) {
            let index = if attached.is_some() {
                index
            } else {
                remaining.next().map_or(index, |(index, _)| index)
            };
            roles.push((index, value.to_owned(), role));
        }
    }
    (roles, operands)
}

fn listed_role(
    spec: &CommandSpec,
    arguments: &[&str],
    position: usize,
    count: usize,
) -> Option<Role> {
    let switched = spec
        .switches
        .iter()
        .find(|(switch, _)| arguments.contains(&switch.as_str()));
    (spec.first.filter(|_| position == 0))
        .or(spec.last.filter(|_| position > 0 && position + 1 == count))
        .or(switched.map(|(_, role)| *role))
        .or(spec.operands)
}

fn guess_flag(flag: &str, value: &str, is_known: bool) -> Option<Role> {
    let effect = if words::any_in(flag, &ARGUMENTS.output_flags) {
        Effect::Overwrite
    } else if words::any_in(flag, &ARGUMENTS.composed_flags) {
        Effect::Consume
    } else if is_known {
        return None;
    } else if words::any_in(flag, &ARGUMENTS.input_flags) {
        Effect::Read
    } else if flag.starts_with("--") && temp::root(value).is_some() {
        Effect::Use
    } else {
        return None;
    };
    looks_like_path(value).then_some(Role::Path(effect))
}

/// `shooter capture FILE` and `convert.py IN OUT` write. `analyse FILE` is only handed an input.
fn guess_operand(program: &str, operands: &[&str], position: usize) -> Role {
    let (earlier, operand) = (&operands[..position], operands[position]);
    if !looks_like_path(operand) {
        return Role::Text;
    }
    let nearby = || earlier.iter().rev().take(MAX_OPERANDS_BACK);
    let mut verbs = std::iter::once(&program).chain(nearby().filter(|word| !word.contains(' ')));
    let writes = verbs
        .any(|word| words::any_in(spelling::file_name(word), &ARGUMENTS.writing_commands))
        || position + 1 == operands.len() && nearby().any(|word| looks_like_path(word))
        || words::any_in(spelling::file_name(operand), &ARGUMENTS.output_flags);
    Role::Path(if writes && temp::root(operand).is_some() {
        Effect::Use
    } else {
        Effect::Read
    })
}

/// The argument that gives its name to a file which the command makes, and that file's path:
/// `cp notes.md /tmp/`, `git clone URL`, `curl -O URL`.
pub fn implied_output(
    program: &str,
    arguments: &[&str],
    reading: &Roles,
) -> Option<(usize, String)> {
    let operands: Vec<_> = reading
        .operands
        .iter()
        .map(|&index| arguments[index])
        .collect();
    let has_destination = reading
        .roles
        .iter()
        .any(|(.., role)| matches!(role, Role::Path(effect) if effect.writes()));
    let is_temp_root =
        |name: &str| temp::root(name).is_some_and(|root| root >= name.trim_end_matches('/').len());
    let (directory, source) = match (program, operands.as_slice()) {
        ("cp" | "mv", [source, directory]) if is_temp_root(directory) => (*directory, *source),
        ("git", ["clone", url]) => (".", url.trim_end_matches(".git")),
        ("wget", [url]) if !has_destination => (".", *url),
        ("curl", [url])
            if arguments
                .iter()
                .any(|flag| flag.starts_with('-') && flag.ends_with('O')) =>
        {
            (".", *url)
        }
        _ => return None,
    };
    let name = spelling::file_name(source.trim_end_matches('/'));
    (!spelling::is_pattern(name) && hole::all(name).is_empty())
        .then_some((*reading.operands.last()?, format!("{directory}/{name}")))
}

fn looks_like_path(word: &str) -> bool {
    word.contains(['/', '.']) || word.starts_with('$')
}

pub fn is_assignment(word: &str) -> bool {
    let name = words::leading_identifier(word);
    !name.is_empty() && word[name.len()..].starts_with('=')
}
