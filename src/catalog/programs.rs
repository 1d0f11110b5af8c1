//! What a safe fix may take for granted. The data files describe each list.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

use super::phrases::Phrases;

pub static PROGRAMS: LazyLock<Programs> = LazyLock::new(|| built_in!("programs"));
pub static CALLS: LazyLock<Calls> = LazyLock::new(|| built_in!("calls"));
pub static PURPOSES: LazyLock<Purposes> = LazyLock::new(|| built_in!("purposes"));

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Programs {
    pub self_contained: HashSet<String>,
    pub extensible: HashSet<String>,
    prints_names: HashSet<String>,
    plain_filters: HashMap<String, Filter>,
    pub remembering: HashSet<String>,
    pub harmless: HashSet<String>,
    pub interpreters: HashSet<String>,
    script_endings: Vec<String>,
    pub setting: HashSet<String>,
    pub meddling: HashSet<String>,
    pub new_shells: HashSet<String>,
    pub new_shell_subcommands: HashSet<String>,
    pub telltale_variables: HashSet<String>,
    pub status_variables: HashSet<String>,
    pub entering: Vec<String>,
    pub glancing: HashSet<String>,
    pub carrying: HashSet<String>,
    standard_input: HashMap<String, Vec<String>>,
    maker: Vec<Maker>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Calls {
    pub in_the_file: Phrases,
    pub nearby: Phrases,
    pub detached: Phrases,
    pub single: Phrases,
    pub in_a_comment: Phrases,
    pub hints: Phrases,
    pub doubtful: Phrases,
    pub about_a_file: Phrases,
    pub parsed: Phrases,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Purposes {
    pub deliberate: Phrases,
    pub kept: Phrases,
    pub defaults: Phrases,
    pub once: Phrases,
    pub outsiders: Phrases,
    pub settings: Phrases,
    pub parallel: Phrases,
    pub privileges: Phrases,
    pub detours: Phrases,
    pub choices: Phrases,
    pub jumps: Phrases,
    pub hosted: Phrases,
    pub own_worktree: Phrases,
    pub generated: Phrases,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Filter {
    letters: String,
    operands: usize,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
struct Maker {
    name: String,
    output: Option<Output>,
    output_flags: HashSet<String>,
    switches: HashSet<String>,
    flags: HashSet<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Output {
    All,
    /// Of exactly two. Unless it has the first one's extension, it may be a directory to copy into.
    Second,
}

impl Programs {
    pub fn is_known(&self, program: &str) -> bool {
        self.may_be_given_a_path(program)
            || self.harmless.contains(program)
            || self.interpreters.contains(program)
    }

    pub fn is_script(&self, name: &str) -> bool {
        self.script_endings
            .iter()
            .any(|ending| name.ends_with(ending))
    }

    pub fn may_be_given_a_path(&self, program: &str) -> bool {
        self.self_contained.contains(program) || self.extensible.contains(program)
    }

    pub fn may_print_a_name(&self, program: &str, arguments: &[&str]) -> bool {
        let is_plain = |Filter { letters, operands }: &Filter| {
            let (flags, others): (Vec<&str>, Vec<&str>) =
                arguments.iter().partition(|word| word.starts_with('-'));
            let is_known = |flag: &&str| {
                flag[1..]
                    .chars()
                    .all(|c| letters.contains(c) || c.is_ascii_digit())
            };
            // What a variable holds could be several operands.
            flags.iter().all(is_known)
                && others.len() == *operands
                && !others.iter().any(|word| word.starts_with('$'))
        };
        self.prints_names.contains(program)
            && !self.plain_filters.get(program).is_some_and(is_plain)
    }

    /// Whether a `-` after this start of a command stands for standard input.
    pub fn takes_standard_input(&self, start: &str) -> bool {
        let mut commands = self.standard_input.iter();
        commands.any(|(command, flags)| {
            start
                .strip_prefix(command)
                .is_some_and(|rest| rest.starts_with(' '))
                && flags.iter().any(|flag| start.ends_with(flag))
        })
    }

    /// The indexes of the arguments that name a file which the command makes anew. None, if anything about
    /// the command is unknown.
    pub fn outputs(&self, program: &str, arguments: &[&str]) -> Vec<usize> {
        let maker = self.maker.iter().find(|maker| maker.name == program);
        maker
            .and_then(|maker| maker.outputs(arguments))
            .unwrap_or_default()
    }
}

impl Maker {
    fn outputs(&self, arguments: &[&str]) -> Option<Vec<usize>> {
        let (mut outputs, mut operands) = (Vec::new(), Vec::new());
        let mut remaining = arguments.iter().enumerate();
        while let Some((index, argument)) = remaining.next() {
            // What a variable holds could be a flag, or several operands.
            if argument.starts_with('$') || argument.contains("[@]") || argument.contains("$@") {
                return None;
            }
            let word = argument.trim_matches(['"', '\'']);
            if !word.starts_with('-') {
                operands.push(index);
                continue;
            }
            let Some((flag, is_attached)) = self.flag_with_a_value(word)? else {
                continue;
            };
            let value = if is_attached {
                index
            } else {
                remaining.next()?.0
            };
            outputs.extend(self.output_flags.contains(&flag).then_some(value));
        }
        let extension =
            |index: usize| Path::new(arguments[index].trim_matches(['"', '\''])).extension();
        let may_be_a_flag = |&index: &usize| arguments[index].starts_with("\"$");
        match (self.output, &operands[..]) {
            (Some(Output::Second), &[first, second]) => {
                let is_a_file =
                    extension(second).is_some() && extension(second) == extension(first);
                outputs.extend(is_a_file.then_some(second));
            }
            (_, [_, _, ..]) if operands.iter().any(may_be_a_flag) => return None,
            (Some(Output::All), _) => outputs.extend(operands),
            _ => {}
        }
        Some(outputs)
    }

    /// The flag in `word` that takes a value, if any does, and whether the value is in `word` too. `None` if
    /// a flag is unknown.
    fn flag_with_a_value(&self, word: &str) -> Option<Option<(String, bool)>> {
        let flags: Vec<_> = match word.split_once('=') {
            Some((flag, _)) if word.starts_with("--") => vec![(flag.to_owned(), true)],
            _ if word.starts_with("--") => vec![(word.to_owned(), false)],
            _ => word
                .char_indices()
                .skip(1)
                .map(|(at, c)| (format!("-{c}"), at + 1 < word.len()))
                .collect(),
        };
        match flags
            .into_iter()
            .find(|(flag, _)| !self.switches.contains(flag))
        {
            Some((flag, _))
                if !self.flags.contains(&flag) && !self.output_flags.contains(&flag) =>
            {
                None
            }
            found => Some(found),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::PROGRAMS;

    #[test]
    fn a_command_makes_a_file_only_if_all_its_flags_are_known() {
        for (line, expected) in [
            ("curl -fsSLo out -H -o url", &[1][..]),
            ("curl --output=out url", &[0]),
            ("curl -C - -o out url", &[]),
            ("curl $FLAGS -o out url", &[]),
            ("tee a b", &[0, 1]),
            ("tee -ia a", &[]),
            ("tee a --append", &[]),
            ("cp a.txt b.txt", &[1]),
            ("cp a folder", &[]),
            ("cp -t build a.md b.md", &[]),
            ("cp -n a b.txt", &[]),
            ("touch a", &[]),
        ] {
            let words: Vec<_> = line.split(' ').collect();
            assert_eq!(PROGRAMS.outputs(words[0], &words[1..]), expected, "{line}");
        }
    }
}
