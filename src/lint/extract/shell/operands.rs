//! What a command does to the paths among its words, and the code that it is given.

use anyhow::Result;

use super::arguments::{self, Roles};
use super::{Argument, Shell};
use crate::catalog::commands::{Effect, Private, Role, program_name};
use crate::catalog::cues::{self, Cue};
use crate::catalog::vocabulary::ARGUMENTS;
use crate::lint::extract::program::{self, Purpose};
use crate::lint::extract::sql::{self, Server};
use crate::lint::extract::{Language, Reading, Sign, code};
use crate::lint::name::{Key, hole, meaning, spelling, temp};
use crate::text::Excerpt;

impl Shell<'_> {
    /// By itself on a line, a path is more often shown than run. A program in `bin` was installed there.
    pub(super) fn touch_program(&mut self, source: &Excerpt, words: &[Argument]) {
        let path = &words[0].value.text;
        let is_a_script = || Language::ends_like_a_script(path);
        if temp::root(path).is_some()
            && (is_a_script() || words.len() > 1 && !path.contains("/bin/"))
        {
            self.touch(source, &words[0], path, Effect::Consume, None);
        }
    }

    /// `called` is the command's first word.
    pub(super) fn touch_arguments(
        &mut self,
        source: &Excerpt,
        called: &str,
        arguments: &[Argument],
        roles: &Roles,
        prints: Option<Private>,
    ) -> Result<()> {
        let (program, is_slash_command) = (program_name(called), called.rfind('/') == Some(0));
        let texts: Vec<_> = arguments
            .iter()
            .map(|argument| argument.value.text.as_str())
            .collect();
        let first_access = self.facts.accesses.len();
        for (index, value, role) in &roles.roles {
            let role = match refine(program, &texts, roles, *index, *role) {
                Role::Path(Effect::Use) if is_slash_command => Role::Path(Effect::Read),
                role => role,
            };
            let swept = match (program, role) {
                ("find", Role::Path(effect)) => found(value, &texts, effect),
                _ => None,
            };
            self.apply(
                source,
                program,
                &arguments[*index],
                swept.as_ref().unwrap_or(value),
                role,
                prints,
            )?;
        }
        if !is_slash_command
            && !roles
                .spec
                .is_some_and(|spec| spec.inert || spec.runs.is_some())
        {
            let own = arguments
                .iter()
                .enumerate()
                .take(roles.inner.unwrap_or(arguments.len()));
            for (_, argument) in own.filter(|(index, _)| !roles.is_understood(*index)) {
                self.touch_within(source, program, argument);
            }
        }
        if program == "mktemp" && !self.variables.is_exact {
            arguments
                .iter()
                .for_each(|argument| self.touch_parent(source, argument));
        }
        // In the checkout, a clone or a download is the project's own business.
        let implied = arguments::implied_output(program, &texts, roles);
        if let Some((index, name)) =
            implied.filter(|(_, name)| self.locate(name).temp_directory().is_some())
        {
            self.touch(source, &arguments[index], &name, Effect::Overwrite, None);
        }

        let only_shows_or_keeps = matches!(program, "cat" | "open" | "xdg-open")
            && !self.state.captured
            || program == "git" && texts.first() == Some(&"add");
        for access in &mut self.facts.accesses[first_access..] {
            let is_looked_at = only_shows_or_keeps && access.name.may_be_the_projects_own();
            access.signs.add_if(is_looked_at, Sign::OnlyLookedAt);
        }
        let only_looks = matches!(program, "ls" | "du") || texts.contains(&"--dry-run");
        for access in self.facts.accesses[first_access..]
            .iter_mut()
            .filter(|access| access.name.is_in_temp())
        {
            access.signs.add_if(is_slash_command, Sign::Brought);
            if only_looks {
                access.effect = Effect::Read;
                access.signs.add(Sign::OnlyLookedAt);
            }
        }
        Ok(())
    }

    /// A folder that `mktemp` is given, by itself or in a template, is there to hold private names.
    fn touch_parent(&mut self, source: &Excerpt, argument: &Argument) {
        let path = argument.value.text.trim_start_matches("--tmpdir=");
        let folder = match path.rsplit_once('/') {
            Some((folder, template)) if template.contains("XXX") => folder,
            _ => path,
        };
        if temp::root(folder).is_some_and(|root| root < folder.len()) {
            self.touch(
                source,
                argument,
                &format!("{folder}/$(mktemp)"),
                Effect::Name,
                None,
            );
        }
    }

    /// A temp path is handed over even as a part of an argument, as in `dest=/tmp/x` or a URL's query.
    fn touch_within(&mut self, source: &Excerpt, program: &str, argument: &Argument) {
        let is_a_prompt = || {
            ARGUMENTS
                .agent_commands
                .iter()
                .any(|agent| agent == program)
        };
        let text = &argument.value.text;
        for range in temp::paths(text) {
            let scheme = spelling::scheme_at_the_end(&text[..range.start]);
            let before = text[..range.start - scheme.len()].trim_end_matches(['"', '\'', '\\']);
            let is_a_value = before.ends_with('=') && !before.contains(' ')
                || spelling::ends_in_an_option(before);
            if sql::is_exported(text, range.start, Server::of(program)) {
                self.touch(source, argument, &text[range], Effect::Overwrite, None);
            } else if is_a_value || range == (0..text.len()) {
                self.touch(source, argument, &text[range], Effect::Use, None);
            } else if before.trim_end().ends_with("\":") {
                // In JSON it is as often the input of a test, which nothing opens.
                let first_access = self.facts.accesses.len();
                self.touch(source, argument, &text[range], Effect::Read, None);
                self.facts.accesses[first_access..]
                    .iter_mut()
                    .for_each(|access| access.signs.add(Sign::Brought));
            } else if is_a_prompt() && !self.variables.is_exact && !cues::has(before, Cue::Forbid) {
                self.touch(source, argument, &text[range], Effect::Read, None);
            }
        }
    }

    pub(super) fn apply(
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
            Role::Shell if !written.contains(' ') && !Language::ends_like_a_script(value) => {}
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
                        Purpose::Run,
                        self.variables,
                        reading.deeper()?,
                    )?;
                }
                _ if self.variables.is_exact => {}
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
                    spelling::without_scheme(name),
                    effect,
                    holds.filter(|_| effect.may_write()),
                );
            }
        }
        Ok(())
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

/// The few cases where a flag changes what a command does to its operands in a way that the table
/// cannot say.
fn refine(program: &str, arguments: &[&str], roles: &Roles, index: usize, role: Role) -> Role {
    let has = |flag: &str| {
        arguments.contains(&flag) || roles.switches.iter().any(|switch| switch == flag)
    };
    let is_a_starting_point = || {
        arguments[..=index]
            .iter()
            .all(|word| !word.starts_with('-'))
    };
    let is_the_archive = || {
        roles.operands.binary_search(&index).is_err()
            && !matches!(arguments[index.saturating_sub(1)], "-T" | "-X")
    };
    let value = arguments[index];
    let is_operand = role == Role::Path(Effect::Read);
    match program {
        "mkdir" if !has("-p") && meaning::is_lock(spelling::file_name(value)) => {
            Role::Path(Effect::Lock)
        }
        "tar" if is_operand && (has("-c") || has("--create")) && is_the_archive() => {
            Role::Path(Effect::Overwrite)
        }
        "find" if !is_operand => role,
        "find" if !is_a_starting_point() => Role::Text,
        "find" if has("-delete") || has("rm") => Role::Path(Effect::Delete),
        "sed" if is_operand && arguments.iter().any(|argument| argument.starts_with("-i")) => {
            Role::Path(Effect::Edit)
        }
        _ => role,
    }
}

/// What `find` takes from a folder, if that is not just the folder as a whole.
fn found(folder: &str, arguments: &[&str], effect: Effect) -> Option<String> {
    let has_alternatives = arguments
        .iter()
        .any(|word| matches!(*word, "-o" | "-or" | "!" | "-not"));
    let own = arguments.windows(2).find_map(|pair| match pair {
        ["-name" | "-iname", name] if hole::best_key(name) > Key::Weak => Some(*name),
        _ => None,
    });
    let all = (effect == Effect::Delete).then_some("*");
    let entries = own.filter(|_| !has_alternatives).or(all)?;
    Some(format!("{}/{entries}", folder.trim_end_matches('/')))
}
