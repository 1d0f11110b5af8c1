//! Tells a command's flags and their values from its operands.

use crate::catalog::commands::{CommandSpec, Effect, Role};
use crate::catalog::vocabulary::ARGUMENTS;
use crate::lint::name::temp;
use crate::text::words;

#[derive(Default)]
pub struct Options<'a> {
    /// The index of an argument, the part of it that is a flag's value, and that value's role.
    pub values: Vec<(usize, &'a str, Role)>,
    pub operands: Vec<usize>,
    /// The flags that take no value, with clusters taken apart.
    pub switches: Vec<String>,
}

/// `specs` are the entries for the subcommand, which has that many words, and for the program.
pub fn parse<'a>(arguments: &[&'a str], specs: &[&CommandSpec], subcommand: usize) -> Options<'a> {
    let mut parser = Parser {
        arguments,
        specs,
        next: 0,
        options: Options::default(),
    };
    // What follows the command that a wrapper runs is that command's own.
    let leading = specs
        .iter()
        .find(|spec| spec.wraps())
        .map(|spec| 1 + usize::from(spec.runs.is_some() && spec.first.is_some()));
    let (mut has_flags, mut plain_operands) = (true, 0);
    while let Some(&argument) = arguments.get(parser.next) {
        let is_a_bare_cluster = parser.next == 0 && specs.iter().any(|spec| spec.bare_cluster);
        parser.next += 1;
        let is_a_flag = argument.len() > 1 && argument.starts_with('-')
            || specs.iter().any(|spec| spec.flags.contains_key(argument));
        match argument {
            "--" if has_flags => has_flags = false,
            _ if has_flags && is_a_flag => parser.flag(argument),
            _ if is_a_bare_cluster => parser.bare_cluster(argument),
            "-" if leading.is_some() => has_flags = false,
            _ => {
                parser.options.operands.push(parser.next - 1);
                plain_operands += usize::from(!super::arguments::is_assignment(argument));
                has_flags &= leading.is_none_or(|leading| plain_operands < leading + subcommand);
            }
        }
    }
    parser.options
}

struct Parser<'a, 's> {
    arguments: &'s [&'a str],
    specs: &'s [&'s CommandSpec],
    next: usize,
    options: Options<'a>,
}

impl<'a> Parser<'a, '_> {
    fn role(&self, flag: &str) -> Option<Role> {
        self.specs.iter().find_map(|spec| spec.role_of(flag))
    }

    fn flag(&mut self, argument: &'a str) {
        let (flag, attached) = argument
            .split_once('=')
            .map_or((argument, None), |(flag, value)| (flag, Some(value)));
        let lists_every_letter = self.specs.iter().any(|spec| spec.values.is_some());
        let is_long =
            flag.starts_with("--") || flag.len() > "-x".len() && self.role(flag).is_some();
        if lists_every_letter && !is_long {
            return self.cluster(argument);
        }
        // Of any other program, it is only known that the last letter may take a value.
        let last_letter = flag
            .chars()
            .last()
            .filter(|_| !is_long)
            .and_then(|letter| self.role(&format!("-{letter}")));
        let joined = flag
            .get("-x".len()..)
            .filter(|rest| temp::root(rest).is_some());
        let next = self
            .arguments
            .get(self.next)
            .copied()
            .filter(|next| !next.starts_with('-'));
        let guessed = || {
            guess(flag, joined.or(attached).or(next)?, self.is_known())
                .filter(|_| is_long || !self.is_known())
        };
        match self.role(flag).or(last_letter).or_else(guessed) {
            Some(role) if joined.or(attached).or(next).is_some() => {
                self.take(joined.or(attached), role)
            }
            _ => self.options.switches.push(argument.to_owned()),
        }
    }

    /// In `-sSo FILE` and `-sSoFILE`, the first letter that takes a value takes the rest.
    fn cluster(&mut self, argument: &'a str) {
        for (at, letter) in argument.char_indices().skip(1) {
            let (flag, rest) = (format!("-{letter}"), &argument[at + letter.len_utf8()..]);
            match self.role(&flag) {
                Some(role) => return self.take(Some(rest).filter(|rest| !rest.is_empty()), role),
                None => self.options.switches.push(flag),
            }
        }
    }

    /// In `tar cfC FILE DIRECTORY`, the values follow in the order of their letters.
    fn bare_cluster(&mut self, letters: &str) {
        for flag in letters.chars().map(|letter| format!("-{letter}")) {
            match self.role(&flag) {
                Some(role) => self.take(None, role),
                None => self.options.switches.push(flag),
            }
        }
    }

    fn take(&mut self, attached: Option<&'a str>, role: Role) {
        self.next += usize::from(attached.is_none());
        let value = attached.or(self.arguments.get(self.next - 1).copied());
        self.options
            .values
            .extend(value.map(|value| (self.next - 1, value, role)));
    }

    fn is_known(&self) -> bool {
        self.specs
            .iter()
            .any(|spec| spec.operands.or(spec.first).is_some() || spec.runs.is_some())
    }
}

fn guess(flag: &str, value: &str, is_known: bool) -> Option<Role> {
    let flag = flag.strip_suffix(value).unwrap_or(flag);
    let effect = match () {
        () if words::any_in(flag, &ARGUMENTS.output_flags) => Effect::Overwrite,
        () if !is_known && says_what_it_writes(flag) => Effect::Overwrite,
        () if words::any_in(flag, &ARGUMENTS.composed_flags) => Effect::Consume,
        () if is_known => return None,
        () if words::any_in(flag, &ARGUMENTS.input_flags) => Effect::Read,
        () if temp::root(value).is_some()
            && (flag.starts_with("--") || flag.len() == "-x".len()) =>
        {
            Effect::Use
        }
        () => return None,
    };
    super::arguments::looks_like_path(value).then_some(Role::Path(effect))
}

/// `--render-body`, as opposed to `--create-body` and `--render-from`.
fn says_what_it_writes(flag: &str) -> bool {
    let parts = flag.trim_start_matches('-').split_once('-');
    parts.is_some_and(|(verb, object)| {
        matches!(verb, "render" | "generate" | "write")
            && words::any_in(object, &ARGUMENTS.composed_flags)
    })
}
