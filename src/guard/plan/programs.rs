//! Where the guard has to be more exact than a finding does: what a copy into a folder is called, that a move takes
//! its source away, how far a delete reaches, and which flags make a command harmless.

use super::steps::{Disk, Step};
use crate::catalog::commands::Effect::{self, Delete, Edit, Overwrite};
use crate::lint::extract::{Invocation, Word};
use crate::lint::name::spelling;

/// The flags of sed and perl that take no value, and so may stand before `i` in a cluster.
const BEFORE_IN_PLACE: &str = "0123456789Ealnprsuwz";

pub(super) struct Program<'a> {
    pub command: &'a Invocation,
    /// The text that the command is a part of.
    pub call: &'a str,
    pub disk: &'a Disk<'a>,
}

impl Program<'_> {
    /// All that it changes by its words, if it is one of these programs.
    pub fn changes(&self) -> Option<Vec<Step>> {
        let words = self.command.arguments.iter();
        let operands: Vec<_> = words.clone().filter(|word| word.is_operand).collect();
        let program = self.command.program.trim_start_matches('\\');
        Some(match (program, &operands[..]) {
            _ if self.has("", "--dry-run") => Vec::new(),
            ("rmdir", _) => Vec::new(),
            ("cp" | "mv" | "ln" | "rsync", _)
                if self.has("n", "--no-clobber") || self.has("u", "--update") =>
            {
                Vec::new()
            }
            ("ln", _) if !self.has("f", "--force") => Vec::new(),
            ("rm" | "unlink", files) => self.each(files, Delete, self.has("rR", "--recursive")),
            ("cp" | "install", files) if !self.has("d", "--directory") => self.copies(files)?.1,
            ("mv", files) => self.moves(files)?,
            ("find", _) => self.sweep().into_iter().collect(),
            ("gzip" | "gunzip" | "xz" | "bzip2", files)
                if !self.has("cklt", "--keep") && !self.has("", "--stdout") =>
            {
                self.each(files, Delete, false)
            }
            ("dd", _) => {
                let outputs =
                    words.filter_map(|word| Some((word.value.strip_prefix("of=")?, word)));
                outputs
                    .map(|(file, word)| self.step(file, word, Overwrite))
                    .collect()
            }
            ("patch", [file, ..]) if !self.has("o", "--output") => self.each(&[file], Edit, false),
            ("sed" | "gsed" | "perl", files) if self.is_in_place() => {
                let script = usize::from(!self.has("ef", "--expression"));
                let files = files.iter().copied().filter(|word| !word.value.is_empty());
                self.each(&files.skip(script).collect::<Vec<_>>(), Edit, false)
            }
            ("git", [verb, files @ ..]) if !self.has("C", "--git-dir") => {
                self.in_git(&verb.value, files)?
            }
            _ => return None,
        })
    }

    fn in_git(&self, verb: &str, files: &[&Word]) -> Option<Vec<Step>> {
        let leaves_the_files = self.has("S", "--staged") && !self.has("W", "--worktree");
        match verb {
            "rm" | "mv" if self.has("n", "--cached") => None,
            "rm" => Some(self.each(files, Delete, self.has("r", ""))),
            "mv" => self.moves(files),
            // The other words are branches.
            "restore" | "checkout" if !leaves_the_files && !self.has("bB", "--orphan") => {
                let mut steps = self.each(files, Edit, false);
                steps.retain(|step| step.name.is_pattern() || self.disk.is_a_file(&step.name));
                Some(steps)
            }
            _ => None,
        }
    }

    fn has(&self, letters: &str, long: &str) -> bool {
        self.flags().any(|flag| match flag.strip_prefix('-') {
            Some(name) => name.split('=').next() == long.strip_prefix("--"),
            None => (flag.chars().take_while(char::is_ascii_alphanumeric))
                .any(|letter| letters.contains(letter)),
        })
    }

    /// Without their first dash.
    fn flags(&self) -> impl Iterator<Item = &str> {
        let words = self
            .command
            .arguments
            .iter()
            .filter(|word| !word.is_operand);
        words.filter_map(|word| word.value.strip_prefix('-'))
    }

    fn is_in_place(&self) -> bool {
        let is_it = |flag: &str| {
            flag.trim_start_matches(|c| BEFORE_IN_PLACE.contains(c))
                .starts_with('i')
        };
        self.flags().any(is_it) || self.has("", "--in-place")
    }

    fn step(&self, file: &str, word: &Word, effect: Effect) -> Step {
        Step {
            name: self.command.locate(file),
            effect,
            is_deep: false,
            at: word.span.start,
        }
    }

    fn each(&self, words: &[&Word], effect: Effect, is_deep: bool) -> Vec<Step> {
        let sure = words
            .iter()
            .filter(|word| !spelling::is_pattern(&word.value) || self.means_all_that_match(word));
        sure.map(|word| Step {
            is_deep,
            ..self.step(&word.value, word, effect)
        })
        .collect()
    }

    /// Under a test it may stand for only some of them, and in quotes it is no pattern.
    fn means_all_that_match(&self, pattern: &Word) -> bool {
        let written = &self.call[pattern.span.range()];
        let before = written.find(['*', '?']).map_or("", |at| &written[..at]);
        !self.command.is_conditional && before.matches(['"', '\'']).count().is_multiple_of(2)
    }

    fn moves(&self, operands: &[&Word]) -> Option<Vec<Step>> {
        let (sources, mut steps) = self.copies(operands)?;
        steps.extend(self.each(sources, Delete, true));
        Some(steps)
    }

    /// The sources, and what becomes of them.
    fn copies<'w>(&'w self, operands: &'w [&'w Word]) -> Option<(&'w [&'w Word], Vec<Step>)> {
        let flagged = self
            .command
            .arguments
            .windows(2)
            .find(|pair| pair[0].value == "-t");
        let (target, sources) = match flagged {
            Some(pair) => (&pair[1], operands),
            None if self.has("t", "--target-directory") => return None,
            None => operands
                .split_last()
                .map(|(last, others)| (*last, others))?,
        };
        let place = self.command.locate(&target.value);
        if sources.len() == 1 && !target.value.ends_with('/') && !self.disk.is_a_folder(&place) {
            return Some((sources, vec![self.step(&target.value, target, Overwrite)]));
        }
        let names = sources
            .iter()
            .map(|source| spelling::file_name(source.value.trim_end_matches('/')));
        let files = names
            .filter(|name| !spelling::is_pattern(name))
            .map(|name| format!("{}/{name}", target.value));
        Some((
            sources,
            files
                .map(|file| self.step(&file, target, Overwrite))
                .collect(),
        ))
    }

    /// What `find` deletes, if it chooses by name alone.
    fn sweep(&self) -> Option<Step> {
        let (folder, rest) = self.command.arguments.split_first()?;
        let words: Vec<_> = rest.iter().map(|word| word.value.as_str()).collect();
        let (mut rest, mut pattern, mut levels) = (&words[..], "*", "**/");
        loop {
            rest = match rest {
                ["-name", name, rest @ ..] if pattern == "*" => {
                    pattern = name;
                    rest
                }
                ["-maxdepth", "1", rest @ ..] => {
                    levels = "";
                    rest
                }
                ["-type", "f", rest @ ..] | ["-mindepth", "1", rest @ ..] => rest,
                ["-delete"] | ["-exec", "rm", ..] => break,
                _ => return None,
            };
        }
        Some(self.step(
            &format!("{}/{levels}{pattern}", folder.value),
            folder,
            Delete,
        ))
    }
}
