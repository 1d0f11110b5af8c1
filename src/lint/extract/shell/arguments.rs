//! Works out what each argument of a command is for: from the command table, else from its name.

use super::options::{self, Options};
use crate::catalog::commands::{CommandSpec, CommandTable, Effect, Role, Runs};
use crate::catalog::vocabulary::ARGUMENTS;
use crate::lint::name::{hole, meaning, spelling, temp};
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
    pub switches: Vec<String>,
    /// The argument at which a wrapped command starts.
    pub inner: Option<usize>,
}

impl Roles<'_> {
    /// Whether the argument's role accounts for any temp path in it.
    pub fn is_understood(&self, argument: usize) -> bool {
        let found = self
            .roles
            .binary_search_by_key(&argument, |(index, ..)| *index);
        found.is_ok_and(|at| match &self.roles[at] {
            (.., Role::Text) => false,
            (_, value, Role::Path(_)) => {
                temp::root(value.rsplit('@').next().unwrap_or(value)).is_some()
            }
            _ => true,
        })
    }
}

pub fn read<'t>(program: &str, arguments: &[&str], table: &'t CommandTable) -> Roles<'t> {
    let base = table.find(program, &[]).map(|(spec, _)| spec);
    let leading = options::parse(arguments, base.as_slice(), 0)
        .operands
        .into_iter()
        .take(MAX_SUBCOMMANDS);
    let leading: Vec<_> = leading.map(|index| arguments[index]).collect();
    let (spec, subcommand) = table
        .find(program, &leading)
        .map_or((None, 0), |(spec, length)| (Some(spec), length));
    let specs: Vec<_> = spec.into_iter().chain(base).collect();
    let Options {
        values,
        operands: all_operands,
        switches,
    } = options::parse(arguments, &specs, subcommand);
    let mut roles: Vec<_> = values
        .into_iter()
        .map(|(index, value, role)| (index, value.to_owned(), role))
        .collect();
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
            // With `grep -e PATTERN` or `cp -t DIRECTORY`, a flag has taken the place of an operand.
            let has_flag = |flags: &[String]| {
                arguments.iter().any(|argument| {
                    flags
                        .iter()
                        .any(|flag| argument.split('=').next() == Some(flag))
                })
            };
            let shift = usize::from(spec.is_some_and(|spec| has_flag(&spec.instead_of_first)));
            let has_a_target = roles
                .iter()
                .any(|(.., role)| *role == Role::Path(Effect::Create));
            let values: Vec<_> = operands.iter().map(|&index| arguments[index]).collect();
            for (position, &index) in operands.iter().enumerate() {
                let role = spec.and_then(|spec| {
                    listed_role(
                        spec,
                        &switches,
                        position + shift,
                        operands.len() + shift,
                        has_a_target,
                    )
                });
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
        switches,
        inner,
    }
}

fn listed_role(
    spec: &CommandSpec,
    switches: &[String],
    position: usize,
    count: usize,
    has_a_target: bool,
) -> Option<Role> {
    let switched = switches.iter().find_map(|switch| spec.switches.get(switch));
    (spec.first.filter(|_| position == 0))
        .or(spec
            .last
            .filter(|_| position > 0 && position + 1 == count && !has_a_target))
        .or(switched.copied())
        .or(spec.operands)
}

/// `shooter capture FILE`, `convert.py IN OUT` and `speak "Good morning" a.mp3` write.
/// `analyse FILE` is only handed an input.
fn guess_operand(program: &str, operands: &[&str], position: usize) -> Role {
    let (earlier, operand) = (&operands[..position], operands[position]);
    if !looks_like_path(operand) {
        return Role::Text;
    }
    // After `--`, flags are those of the command that is run.
    match earlier.last().filter(|word| word.starts_with("--")) {
        Some(flag) if words::any_in(flag, &ARGUMENTS.output_flags) => {
            return Role::Path(Effect::Overwrite);
        }
        Some(flag) if words::any_in(flag, &ARGUMENTS.input_flags) => {
            return Role::Path(Effect::Read);
        }
        _ => {}
    }
    let nearby = || earlier.iter().rev().take(MAX_OPERANDS_BACK);
    let mut verbs = std::iter::once(&program).chain(nearby().filter(|word| !word.contains(' ')));
    let writes = verbs
        .any(|word| words::any_in(spelling::file_name(word), &ARGUMENTS.writing_commands))
        || position + 1 == operands.len() && nearby().any(|word| is_an_input(word))
        || is_speech(earlier, operand)
        || words::any_in(spelling::file_name(operand), &ARGUMENTS.output_flags);
    Role::Path(if writes && temp::root(operand).is_some() {
        Effect::Use
    } else {
        Effect::Read
    })
}

/// As opposed to a subcommand that takes one, such as `tides.load`.
fn is_an_input(word: &str) -> bool {
    let ending = word.rsplit('.').next().unwrap_or(word);
    looks_like_path(word) && !ARGUMENTS.reading_commands.iter().any(|verb| verb == ending)
}

/// A sentence, and then a sound file.
fn is_speech(earlier: &[&str], operand: &str) -> bool {
    matches!(earlier, [only] if only.contains(' ') || !only.is_ascii())
        && meaning::is_sound(operand)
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
        ("cp" | "mv" | "scp", [source, directory])
        | ("adb" | "docker" | "kubectl", ["pull" | "cp", source, directory])
            if is_temp_root(directory) =>
        {
            (*directory, source.rsplit(':').next()?)
        }
        ("git", ["clone", url]) => (".", url.trim_end_matches(".git")),
        ("wget", [url]) if !has_destination => (".", *url),
        ("curl", [url]) if reading.switches.iter().any(|flag| flag == "-O") => (".", *url),
        _ => return None,
    };
    let name = spelling::file_name(source.trim_end_matches('/'));
    (!spelling::is_pattern(name) && hole::all(name).is_empty())
        .then_some((*reading.operands.last()?, format!("{directory}/{name}")))
}

pub fn looks_like_path(word: &str) -> bool {
    word.contains(['/', '.']) || word.starts_with('$')
}

pub fn is_assignment(word: &str) -> bool {
    let name = words::leading_identifier(word);
    !name.is_empty() && word[name.len()..].starts_with('=')
}
