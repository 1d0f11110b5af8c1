//! One simple command: what it touches, what it runs in turn, and how it changes the shell.

use anyhow::Result;

use super::arguments::{self, Roles};
use super::variables::Value;
use super::{Argument, Shell, takes_output};
use crate::catalog::commands::{Effect, Private, Role, Runs, program_name};
use crate::catalog::vocabulary::ARGUMENTS;
use crate::lint::extract::program::{self, Unknown};
use crate::lint::extract::{Derivation, Invocation, Language, Reading, Word, code, derivation};
use crate::lint::name::{Key, Name, meaning, spelling, temp};
use crate::lint::syntax::shell::has_shebang;
use crate::lint::syntax::shell::statement::{Command, Redirect};
use crate::text::{self, Excerpt};

/// `sudo env time xargs …` never goes further than this.
const MAX_WRAPPERS: usize = 8;
/// The program, and up to two subcommands.
const MAX_WORDS_TO_VERB: usize = 3;

/// What a here-document is, and to which program.
type Stdin = (Role, String);

impl Shell<'_> {
    pub(super) fn command(
        &mut self,
        source: &Excerpt,
        command: &Command,
        input: &Value,
    ) -> Result<Value> {
        let environment = self.evaluate_all(source, &command.environment)?;
        for setting in &environment {
            self.touch_temp_paths(source, setting, Effect::Use);
        }
        let words = self.evaluate_command_line(source, command)?;
        let mut output = Value::default();
        for word in &words {
            output.push(if output.text.is_empty() { "" } else { " " });
            output.push(&word.value.text);
            output.fed_by(&word.value.feeds);
        }

        let first_access = self.facts.accesses.len();
        let reachable = self.facts.out_of_reach.len();
        let captured = self.state.captured;
        self.state.captured |= command
            .redirects
            .iter()
            .any(|redirect| takes_output(source, redirect));
        let (holds, stdin) = match self.call(&words)? {
            true => (None, None),
            false => self.run(source, &environment, &words, input)?,
        };
        self.state.captured = captured;
        output.holds = holds;

        let is_out_of_reach = self.facts.out_of_reach.len() > reachable;
        for heredoc in self.redirects(source, &command.redirects, holds)? {
            self.facts
                .out_of_reach
                .extend(is_out_of_reach.then(|| source.span(heredoc.range.clone())));
            let is_named_as_shell = self.facts.accesses[first_access..]
                .iter()
                .any(|access| access.name.as_str().ends_with(".sh"));
            let is_script = (is_named_as_shell
                || has_shebang(&source.text()[heredoc.range.clone()]))
                && !self.state.out_of_reach;
            let is_saved = words
                .first()
                .is_some_and(|word| matches!(&*word.value.text, "cat" | "tee"));
            let saved = (is_script && is_saved).then(|| (Role::Shell, String::new()));
            if let Some((role, program)) = stdin.clone().or(saved) {
                self.apply(source, &program, &heredoc, "", role, None)?;
            }
        }
        if words
            .first()
            .is_some_and(|word| ARGUMENTS.copying_commands.contains(&word.value.text))
        {
            self.facts.accesses[first_access..]
                .iter_mut()
                .for_each(|access| access.is_copy = true);
        }
        let end = command
            .redirects
            .iter()
            .filter_map(Redirect::end)
            .chain(words.last().map(|word| word.range.end))
            .max();
        let rest = source.text()[end.unwrap_or(0)..].trim_start_matches(' ');
        if rest.starts_with('&') && !rest.starts_with("&&") {
            self.facts.accesses[first_access..]
                .iter_mut()
                .for_each(|access| access.is_of_a_daemon = true);
        }
        Ok(output)
    }

    /// A file that `--body "$(cat FILE)"` reads was composed in an earlier step.
    fn evaluate_command_line(
        &mut self,
        source: &Excerpt,
        command: &Command,
    ) -> Result<Vec<Argument>> {
        let mut words: Vec<Argument> = Vec::new();
        for word in &command.words {
            let first_access = self.facts.accesses.len();
            let flag = words
                .last()
                .map(|last| last.value.text.as_str())
                .filter(|last| last.starts_with("--"));
            let is_composed =
                flag.is_some_and(|flag| text::words::any_in(flag, &ARGUMENTS.composed_flags));
            words.push(self.evaluate(source, word)?);
            let reads = self.facts.accesses[first_access..]
                .iter_mut()
                .filter(|access| access.effect == Effect::Read);
            reads
                .filter(|_| is_composed)
                .for_each(|access| access.effect = Effect::Consume);
        }
        Ok(words)
    }

    /// Returns the private data that the command prints, and what it makes of a here-document.
    fn run(
        &mut self,
        source: &Excerpt,
        environment: &[Argument],
        mut words: &[Argument],
        input: &Value,
    ) -> Result<(Option<Private>, Option<Stdin>)> {
        let mut stdin = None;
        for _ in 0..MAX_WRAPPERS {
            let Some(first) = words.first() else { break };
            // Inline code may show a command's flags alone.
            let (program, arguments) = if first.value.text.starts_with('-') {
                ("", words)
            } else {
                (program_name(&first.value.text), &words[1..])
            };
            let texts: Vec<_> = arguments
                .iter()
                .map(|argument| argument.value.text.as_str())
                .collect();
            let reading = arguments::read(program, &texts, self.table);
            stdin = reading
                .spec
                .and_then(|spec| spec.stdin)
                .filter(|_| reading.inner.is_none() || texts.contains(&"-"))
                .map(|role| (role, program.to_owned()));
            self.link(source, program, words);
            if temp::root(&first.value.text).is_some() {
                let effect = if arguments.is_empty() && words.len() == 1 {
                    Effect::Read
                } else {
                    Effect::Consume
                };
                self.touch(source, first, &first.value.text, effect, None);
            }

            let holds = private_output(program, arguments, &reading, input);
            let is_slash_command = first.value.text.rfind('/') == Some(0);
            for (index, value, role) in &reading.roles {
                let role = match refine(program, &texts, value, *role) {
                    Role::Path(Effect::Use) if is_slash_command => Role::Path(Effect::Read),
                    role => role,
                };
                let swept = format!("{}/*", value.trim_end_matches('/'));
                let value = if program == "find" && role == Role::Path(Effect::Delete) {
                    &swept
                } else {
                    value
                };
                self.apply(source, program, &arguments[*index], value, role, holds)?;
            }
            if let Some((index, name)) = arguments::implied_output(program, &texts, &reading) {
                self.touch_implied(source, &arguments[index], &name);
            }
            let Some(inner) = reading.inner else {
                let runs = reading.spec.and_then(|spec| spec.runs);
                if self.state.out_of_reach || matches!(runs, Some(Runs::Guarded | Runs::Elsewhere))
                {
                    self.facts
                        .out_of_reach
                        .push(source.span(first.range.start..words[words.len() - 1].range.end));
                }
                if !self.state.out_of_reach && !program.is_empty() {
                    let environment = environment
                        .iter()
                        .map(|setting| setting.value.text.clone())
                        .collect();
                    self.facts.commands.push(Invocation {
                        environment,
                        ..self.invocation(source, words, &reading, input)
                    });
                    self.facts
                        .derivations
                        .extend(claimed_by_basename(source, words));
                }
                self.change_state(program, &texts, &reading);
                return Ok((holds, stdin));
            };
            for setting in arguments[..inner]
                .iter()
                .filter(|word| arguments::is_assignment(&word.value.text))
            {
                self.touch_temp_paths(source, setting, Effect::Use);
            }
            words = &arguments[inner..];
        }
        Ok((None, stdin))
    }

    fn apply(
        &mut self,
        source: &Excerpt,
        program: &str,
        argument: &Argument,
        value: &str,
        role: Role,
        holds: Option<Private>,
    ) -> Result<()> {
        let written = &source.text()[argument.range.clone()];
        let quote = usize::from(
            written.len() > 1
                && written.starts_with(['"', '\''])
                && written.ends_with(&written[..1]),
        );
        let quoted = || source.slice(argument.range.start + quote..argument.range.end - quote);
        match role {
            Role::Text => {}
            Role::Shell if !written.contains(' ') => {}
            Role::Shell => {
                let outer = self.state.clone();
                self.script(&quoted())?;
                self.state = outer;
            }
            Role::Code if self.state.out_of_reach => {}
            Role::Code => match Language::run_by(program) {
                Some(Language::Program(dialect)) => {
                    let mut reading = Reading {
                        step: self.step,
                        table: self.table,
                        facts: self.facts,
                        depth: self.depth,
                    };
                    let code = without_escapes(&quoted(), written.starts_with('"'));
                    program::read(
                        &code,
                        dialect,
                        Unknown(Effect::Use),
                        self.variables,
                        reading.deeper()?,
                    )?;
                }
                _ => self.facts.accesses.extend(code::read(&quoted(), self.step)),
            },
            Role::Mount => {
                let host_side = temp::paths(value)
                    .into_iter()
                    .find(|range| range.start == 0 || value[..range.start].ends_with("source="));
                host_side.into_iter().for_each(|range| {
                    self.touch(source, argument, &value[range], Effect::Read, None)
                });
            }
            Role::Execute => self.touch(source, argument, value, Effect::Consume, None),
            Role::Path(effect) => {
                let name = value
                    .rsplit_once('@')
                    .filter(|(before, _)| before.is_empty() || before.ends_with('='));
                let name = name.map_or(value, |(_, file)| file);
                self.touch(
                    source,
                    argument,
                    name.strip_prefix("file://").unwrap_or(name),
                    effect,
                    holds.filter(|_| effect.may_write()),
                );
            }
        }
        Ok(())
    }

    fn touch_implied(&mut self, source: &Excerpt, argument: &Argument, name: &str) {
        // In the checkout, a clone or a download is the project's own business.
        if self.locate(name).temp_directory().is_some() {
            self.touch(source, argument, name, Effect::Overwrite, None);
        }
    }

    fn invocation(
        &self,
        source: &Excerpt,
        words: &[Argument],
        reading: &Roles,
        input: &Value,
    ) -> Invocation {
        let word = |(index, argument): (usize, &Argument)| Word {
            value: argument.value.text.clone(),
            span: source.span(argument.range.clone()),
            is_operand: reading.operands.binary_search(&index).is_ok(),
        };
        let mut given = Value::default();
        given.fed_by(&input.feeds);
        given.fed_by(&input.text);
        words
            .iter()
            .for_each(|word| given.fed_by(&word.value.feeds));
        Invocation {
            exported: self.state.exported.text.clone(),
            program: program_name(&words[0].value.text).to_owned(),
            arguments: words[1..].iter().enumerate().map(word).collect(),
            feeds: given.feeds,
            span: source.span(words[0].range.start..words[words.len() - 1].range.end),
            step: self.step,
            ..Invocation::default()
        }
    }

    fn change_state(&mut self, program: &str, arguments: &[&str], reading: &Roles) {
        let operands: Vec<_> = arguments
            .iter()
            .copied()
            .filter(|argument| !argument.starts_with('-'))
            .collect();
        let is_private_mode =
            |mode: &&str| mode.ends_with("00") && mode.len() <= 4 || mode.starts_with("go-r");
        match (program, operands.as_slice()) {
            ("cd" | "pushd" | "popd", _) => {
                self.state.folder = operands
                    .first()
                    .map_or(String::new(), |to| format!("{to}/"));
                let directory = operands.first().map(|directory| self.locate(directory));
                self.state.directory =
                    directory.filter(|to| to.temp_directory().is_some() || to.key() == Key::PerRun);
            }
            ("set", _) => {
                self.state.no_clobber |= arguments == ["-C"] || arguments == ["-o", "noclobber"]
            }
            ("umask", [mask]) => {
                self.state.private_umask = mask.ends_with("77") || mask.ends_with("66")
            }
            ("chmod" | "mkdir" | "install", [mode, paths @ ..]) if is_private_mode(mode) => {
                let paths: Vec<_> = paths.iter().map(|name| self.locate(name)).collect();
                self.made_private.extend(paths);
            }
            ("echo" | "printf", [.., path])
                if self.functions.is_inside_one() && temp::root(path).is_some() =>
            {
                self.functions.printed = Some((*path).to_owned());
            }
            ("echo" | "printf" | "ls" | "realpath", _) if !self.state.captured => {
                self.variables.show(&operands.join(" "))
            }
            ("pwd", _) if !self.state.captured => self
                .variables
                .show(self.state.directory.as_ref().map_or("", Name::as_str)),
            // With no command of its own, `ssh host` or `flock 9` governs the lines after it.
            ("ssh", [_host]) if !arguments.contains(&"-T") => self.state.out_of_reach = true,
            (_, [.., last])
                if reading
                    .spec
                    .is_some_and(|spec| spec.runs == Some(Runs::Guarded)) =>
            {
                self.state.out_of_reach |= operands.len() <= 2
                    && last.parse::<u16>().is_ok()
                    && !arguments.contains(&"-u");
            }
            _ => {}
        }
    }
}

/// Between double quotes, the shell takes the backslash from `\"`.
fn without_escapes(code: &Excerpt, is_in_double_quotes: bool) -> Excerpt {
    let escapes = code
        .text()
        .match_indices("\\\"")
        .filter(|_| is_in_double_quotes)
        .map(|(at, _)| at);
    let mut start = 0;
    code.select(
        escapes
            .chain([code.text().len()])
            .map(|at| std::mem::replace(&mut start, at + 1)..at),
    )
}

/// `coord claim "doc:$(basename "$f")"`. What follows `--` is the work, not the key.
fn claimed_by_basename(source: &Excerpt, words: &[Argument]) -> Option<Derivation> {
    let is_verb = |word: &Argument| {
        !word.value.text.contains([' ', '$']) && derivation::names_a_lock(&word.value.text)
    };
    let verb = words.iter().take(MAX_WORDS_TO_VERB).position(is_verb)?;
    let mut keys = words[verb + 1..]
        .iter()
        .take_while(|word| word.value.text != "--");
    let key = keys.find(|word| word.value.is_shortened())?;
    Some(Derivation {
        key: key.value.text.clone(),
        span: source.span(key.range.clone()),
    })
}

/// The few cases where a flag changes what a command does to its operands in a way that the table
/// cannot say.
fn refine(program: &str, arguments: &[&str], value: &str, role: Role) -> Role {
    let has = |argument| arguments.contains(&argument);
    let is_a_starting_point = || {
        arguments
            .iter()
            .take_while(|word| !word.starts_with('-'))
            .any(|root| *root == value)
    };
    let is_operand = role == Role::Path(Effect::Read);
    match program {
        "mkdir" if !has("-p") && meaning::is_lock(spelling::file_name(value)) => {
            Role::Path(Effect::Lock)
        }
        "find" if !is_a_starting_point() => Role::Text,
        "find" if has("-delete") || has("rm") => Role::Path(Effect::Delete),
        "sed" if is_operand && arguments.iter().any(|argument| argument.starts_with("-i")) => {
            Role::Path(Effect::Edit)
        }
        _ => role,
    }
}

fn private_output(
    program: &str,
    arguments: &[Argument],
    reading: &Roles,
    input: &Value,
) -> Option<Private> {
    let dumps = arguments
        .iter()
        .take(MAX_WORDS_TO_VERB - 1)
        .any(|argument| argument.value.text == "dump");
    let reads_secret = reading.roles.iter().any(|(_, name, role)| {
        *role == Role::Path(Effect::Read) && meaning::is_secret(spelling::file_name(name))
    });
    match reading.spec.and_then(|spec| spec.prints) {
        Some(private) => Some(private),
        None if program == "env" && arguments.is_empty() => Some(Private::Dump),
        None if dumps => Some(Private::Dump),
        None if ARGUMENTS
            .passing_commands
            .iter()
            .any(|passing| passing == program) =>
        {
            let given = arguments.iter().find_map(|argument| argument.value.holds);
            input
                .holds
                .or(given)
                .or(reads_secret.then_some(Private::Secret))
        }
        None => None,
    }
}
