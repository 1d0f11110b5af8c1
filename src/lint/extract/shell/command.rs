//! One simple command: what it runs in turn, and what its redirects and here-documents do.

use anyhow::Result;

use super::arguments::{self, Roles};
use super::variables::{self, Value};
use super::{Argument, Shell, heredoc, secrets, takes_output};
use crate::catalog::commands::{Effect, Private, Role, Runs, program_name};
use crate::catalog::vocabulary::ARGUMENTS;
use crate::lint::extract::{Derivation, Invocation, Word, derivation};
use crate::lint::syntax::shell::statement::{Command, Redirect};
use crate::text::{self, Excerpt};

/// `sudo env time xargs …` never goes further than this.
const MAX_WRAPPERS: usize = 8;
/// The program, and up to two subcommands.
pub const MAX_WORDS_TO_VERB: usize = 3;

/// What the program inside all wrappers does with its standard streams.
#[derive(Default)]
struct Streams {
    prints: Option<Private>,
    /// What a here-document is, and to which program.
    stdin: Option<(Role, String)>,
    is_out_of_reach: bool,
}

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

        let (first_access, captured) = (self.facts.accesses.len(), self.state.captured);
        self.state.captured |= command
            .redirects
            .iter()
            .any(|redirect| takes_output(source, redirect));
        self.state.is_conditional = command.is_conditional;
        let streams = match self.call(source, &words)? {
            true => Streams::default(),
            false => {
                let is_wrapped = words.len() > 1
                    && !self.variables.is_exact
                    && self.functions.runs_its_arguments(&words[0].value.text);
                self.run(
                    source,
                    &environment,
                    &words[usize::from(is_wrapped)..],
                    input,
                )?
            }
        };
        self.state.captured = captured;
        output.holds = streams.prints;

        let program = words.first().map_or("", |word| &word.value.text);
        let heredocs = self.redirects(source, &command.redirects, streams.prints)?;
        for heredoc in &heredocs {
            let guessed = heredoc::guess(
                source,
                heredoc,
                program,
                &self.facts.accesses[first_access..],
            );
            if streams.is_out_of_reach {
                self.facts
                    .out_of_reach
                    .push(source.span(heredoc.range.clone()));
            }
            if let Some((role, reader)) = streams
                .stdin
                .clone()
                .or(guessed.filter(|_| !streams.is_out_of_reach && !self.variables.is_exact))
            {
                self.apply(source, &reader, heredoc, "", role, None)?;
            }
        }

        let secret = heredocs.iter().find_map(|heredoc| heredoc.value.holds);
        let (is_plain, is_left_running) = (
            secrets::is_plain(program, &output),
            is_left_running(source, command, &words) && !self.waits_for_its_jobs,
        );
        let fetches = matches!(program, "curl" | "wget") || output.text.starts_with("git clone ");
        for access in &mut self.facts.accesses[first_access..] {
            access.is_copy |= ARGUMENTS
                .copying_commands
                .iter()
                .any(|copying| copying == program);
            access.is_fetched |= fetches && access.effect.writes();
            access.is_redirected |= program == "tee" && words.len() == 2;
            access.is_of_a_daemon |= is_left_running;
            if access.effect.writes() {
                (access.holds, access.is_plain) = (access.holds.or(secret), is_plain);
            }
            // `: > marker` is a script's way to touch a file.
            if access.effect == Effect::Overwrite && self.variables.in_script && output.text == ":"
            {
                access.effect = Effect::Create;
            }
        }
        Ok(output)
    }

    /// A file that `--body "$(cat FILE)"` or `kill $(cat FILE)` reads comes from an earlier step.
    fn evaluate_command_line(
        &mut self,
        source: &Excerpt,
        command: &Command,
    ) -> Result<Vec<Argument>> {
        let mut words: Vec<Argument> = Vec::new();
        for word in &command.words {
            let first_access = self.facts.accesses.len();
            let evaluated = self.evaluate(source, word)?;
            for access in &mut self.facts.accesses[first_access..] {
                if access.effect == Effect::Read
                    && (awaits_composed_text(&words) || is_a_kill(&words))
                {
                    access.effect = Effect::Consume;
                }
            }
            match words.is_empty() && !self.variables.is_exact {
                true => words = self.opening_words(source, evaluated),
                false => words.push(evaluated),
            }
        }
        Ok(words)
    }

    /// A variable may stand for the program: with its options, or by its name, as `$ADB` does.
    fn opening_words(&self, source: &Excerpt, first: Argument) -> Vec<Argument> {
        let (written, value) = (&source.text()[first.range.clone()], &first.value.text);
        let with_text = |text: &str| {
            let value = Value {
                text: text.to_owned(),
                ..first.value.clone()
            };
            Argument {
                value,
                ..first.clone()
            }
        };
        // A program's unknown is in braces.
        let name = value
            .strip_prefix('{')
            .map_or(variables::split(value).0, text::words::leading_identifier)
            .to_ascii_lowercase();
        if !value.contains('/') && self.table.goes_elsewhere(&name) {
            return vec![with_text(&name)];
        }
        if written.starts_with('$') && !value.contains("$(") && value.trim().contains(' ') {
            return value.split_whitespace().map(with_text).collect();
        }
        vec![first]
    }

    fn run(
        &mut self,
        source: &Excerpt,
        environment: &[Argument],
        mut words: &[Argument],
        input: &Value,
    ) -> Result<Streams> {
        let (mut streams, mut left) = (Streams::default(), None);
        // Blocks hold help text and output too, as in `(default: /tmp/x)`.
        let is_a_label =
            |word: &Argument| word.value.text.len() > 1 && word.value.text.ends_with(':');
        if words.first().is_some_and(is_a_label) && !self.variables.is_exact {
            words = &words[1..];
        }
        for _ in 0..MAX_WRAPPERS {
            let Some(first) = words.first() else { break };
            // Inline code may show a command's flags alone.
            let (program, arguments) = match first.value.text.starts_with('-') {
                true => ("", words),
                false => (program_name(&first.value.text), &words[1..]),
            };
            let texts: Vec<_> = arguments
                .iter()
                .map(|argument| argument.value.text.as_str())
                .collect();
            let roles = arguments::read(program, &texts, self.table);
            let stdin = roles
                .spec
                .and_then(|spec| spec.stdin)
                .filter(|_| roles.inner.is_none() || texts.contains(&"-"));
            streams.stdin = stdin.map(|role| (role, program.to_owned()));
            streams.prints = secrets::printed(program, arguments, &roles, input);
            self.link(source, program, words);
            self.touch_program(source, words);
            self.touch_arguments(source, &first.value.text, arguments, &roles, streams.prints)?;

            if let Some(inner) = roles.inner {
                for setting in arguments[..inner]
                    .iter()
                    .filter(|word| arguments::is_assignment(&word.value.text))
                {
                    self.touch_temp_paths(source, setting, Effect::Use);
                }
                left = left.or(self.leave_with(&roles));
                words = &arguments[inner..];
                continue;
            }
            let runs = roles.spec.and_then(|spec| spec.runs);
            streams.is_out_of_reach |=
                self.state.out_of_reach || matches!(runs, Some(Runs::Guarded | Runs::Elsewhere));
            if streams.is_out_of_reach {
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
                    ..self.invocation(source, words, &roles, input)
                });
                self.facts
                    .derivations
                    .extend(claimed_by_basename(source, words));
            }
            self.change_state(program, &texts, &roles);
            if !self.variables.is_exact || runs != Some(Runs::Guarded) {
                break;
            }
            words = self.under_the_lock(source, arguments, &roles)?;
        }
        if left.is_some() {
            self.state.directory = left;
        }
        Ok(streams)
    }

    fn invocation(
        &self,
        source: &Excerpt,
        words: &[Argument],
        roles: &Roles,
        input: &Value,
    ) -> Invocation {
        let word = |(index, argument): (usize, &Argument)| Word {
            value: argument.value.text.clone(),
            span: source.span(argument.range.clone()),
            is_operand: roles.operands.binary_search(&index).is_ok(),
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
            directory: self.state.directory.clone().map(Box::new),
            is_conditional: self.state.is_conditional,
            in_function: self.functions.is_inside_one(),
            in_new_repository: self.state.directory.is_some()
                || self.state.has_made_a_repository && !self.variables.in_script,
            span: source.span(words[0].range.start..words[words.len() - 1].range.end),
            step: self.step,
            is_set_up: self.state.has_signed_in,
            ..Invocation::default()
        }
    }
}

fn awaits_composed_text(words: &[Argument]) -> bool {
    let last = words.last().map_or("", |last| &last.value.text);
    last.starts_with("--") && text::words::any_in(last, &ARGUMENTS.composed_flags)
}

/// As opposed to a signal that only asks a daemon to reload, or whether it is there.
fn is_a_kill(words: &[Argument]) -> bool {
    let ends_it = |word: &Argument| {
        let signal = word.value.text.strip_prefix('-');
        signal.is_none_or(|signal| matches!(signal, "9" | "15" | "KILL" | "TERM" | "INT"))
    };
    words
        .first()
        .is_some_and(|program| program.value.text == "kill")
        && words.iter().all(ends_it)
}

fn is_left_running(source: &Excerpt, command: &Command, words: &[Argument]) -> bool {
    let ends = command
        .redirects
        .iter()
        .filter_map(Redirect::end)
        .chain(words.last().map(|word| word.range.end));
    let rest = source.text()[ends.max().unwrap_or(0)..].trim_start_matches(' ');
    rest.starts_with('&') && !rest.starts_with("&&")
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
