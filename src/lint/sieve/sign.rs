//! The literals that a finding depends on, gathered from the rule data.

use crate::catalog::Catalog;
use crate::catalog::commands::program_name;
use crate::catalog::cues::{self, Cue};
use crate::catalog::vocabulary::{ARGUMENTS, NAMES};
use crate::lint::access::path;

#[derive(Clone)]
pub enum Sign {
    Always,
    Command(Command),
    /// A command that deletes, which makes any write of its operands matter.
    Deletion(Command),
    Mode,
    /// `head` or `tail`, which may pick the newest file.
    Picker,
    Home,
    Parent,
    Scratchpad,
    ScratchWord,
    LockWord,
    /// It keeps only a part of a path, which matters in the name of a lock.
    Shortening,
    /// A value that differs for every shell, or a substitution that may give one.
    Unique,
    Substitution,
}

#[derive(Clone)]
pub struct Command {
    pub name: String,
    /// The program and any subcommands, in lower case like the keyword.
    pub words: Vec<String>,
    pub keyword: Option<String>,
}

pub fn all(catalog: &Catalog) -> Vec<(String, Sign)> {
    let mut always: Vec<_> = path::temp_spellings()
        .iter()
        .map(|spelling| spelling.to_ascii_lowercase())
        .chain(cues::words(Cue::Newest))
        .collect();
    always.extend(["mktemp", "promptlint s", "umask"].map(String::from));
    let holds_another =
        |literal: &&String| always.iter().any(|other| other != *literal && literal.contains(other));
    let mut signs: Vec<_> = always
        .iter()
        .filter(|literal| !holds_another(literal))
        .map(|literal| (literal.clone(), Sign::Always))
        .collect();

    let mut add = |literals: &mut dyn Iterator<Item = &str>, sign: Sign| {
        signs.extend(literals.map(|literal| (literal.to_owned(), sign.clone())))
    };
    add(&mut ["chmod", "mkdir"].into_iter(), Sign::Mode);
    add(&mut ["head", "tail"].into_iter(), Sign::Picker);
    add(&mut ["~/", "=~", "$home", "${home}"].into_iter(), Sign::Home);
    add(&mut ["../", "=.."].into_iter(), Sign::Parent);
    add(&mut ["$$", "$random", "${random", "uuidgen"].into_iter(), Sign::Unique);
    add(&mut ["scratchpad"].into_iter(), Sign::Scratchpad);
    add(&mut ["$("].into_iter(), Sign::Substitution);
    add(&mut NAMES.scratch.iter().chain(&NAMES.messages).map(String::as_str), Sign::ScratchWord);
    add(&mut NAMES.locks.iter().map(String::as_str), Sign::LockWord);
    add(
        &mut ARGUMENTS
            .shortening_calls
            .iter()
            .chain(&ARGUMENTS.shortening_words)
            .map(String::as_str)
            .chain(["##*/"]),
        Sign::Shortening,
    );

    for rule in catalog.rules().filter(|rule| !rule.strict) {
        for found in rule
            .matches
            .iter()
            .filter(|found| !found.variant.as_ref().is_some_and(|name| rule.variants[name].strict))
        {
            signs.extend(
                found.command.iter().map(|name| command(name, found.keyword.as_deref(), Sign::Command)),
            );
        }
    }
    signs.extend(catalog.commands().deleting().map(|name| command(name, None, Sign::Deletion)));
    signs
}

/// The longest part of a command is taken to be the rarest, and is what is searched for.
fn command(name: &str, keyword: Option<&str>, sign: fn(Command) -> Sign) -> (String, Sign) {
    let words: Vec<_> = name.split_whitespace().map(|word| program_name(word).to_ascii_lowercase()).collect();
    let keyword = keyword.map(str::to_ascii_lowercase);
    let longest = words.iter().rev().chain(&keyword).max_by_key(|part| part.len()).cloned();
    (longest.unwrap_or_default(), sign(Command { name: name.to_owned(), words, keyword }))
}
