//! Puts on record what a word or a redirect does to a file.

use anyhow::Result;

use super::{Argument, Shell, State, locate};
use crate::catalog::commands::{Effect, Private};
use crate::lint::extract::{Access, Derivation};
use crate::lint::name::{Name, Scope, meaning, spelling, temp};
use crate::lint::syntax::shell::statement::Redirect;
use crate::text::Excerpt;

impl Shell<'_> {
    /// Records what the redirects do to files, and returns the here-documents.
    pub(super) fn redirects(
        &mut self,
        source: &Excerpt,
        redirects: &[Redirect],
        holds: Option<Private>,
    ) -> Result<Vec<Argument>> {
        let mut heredocs = Vec::new();
        for redirect in redirects {
            match redirect {
                Redirect::Heredoc(body) => heredocs.push(self.evaluate(source, body)?),
                Redirect::File { operator, target } => {
                    let operator = source.text()[operator.clone()].trim();
                    let effect = match operator {
                        ">&" if source.text()[target.range.clone()].contains(['/', '.']) => {
                            Effect::Overwrite
                        }
                        _ if operator.ends_with('&') => continue,
                        _ if self.uses_flock && opens_a_descriptor(operator) => Effect::Lock,
                        _ if operator.ends_with(">>") => Effect::Append,
                        _ if operator == ">" && self.state.no_clobber => Effect::Lock,
                        _ if operator.contains('>') => Effect::Overwrite,
                        _ => Effect::Read,
                    };
                    let target = self.evaluate(source, target)?;
                    let first_access = self.facts.accesses.len();
                    self.touch(
                        source,
                        &target,
                        &target.value.text,
                        effect,
                        holds.filter(|_| takes_output(source, redirect)),
                    );
                    for access in &mut self.facts.accesses[first_access..] {
                        access.is_redirected = true;
                    }
                }
            }
        }
        Ok(heredocs)
    }

    /// Records the temp paths inside a value such as `body=@/tmp/x` or `/tmp/bin:$PATH`.
    pub(super) fn touch_temp_paths(
        &mut self,
        source: &Excerpt,
        argument: &Argument,
        effect: Effect,
    ) {
        let text = &argument.value.text;
        for range in temp::paths(text) {
            let before = &text[..range.start];
            // A socket in the environment tells a client where its server listens.
            let effect = if effect == Effect::Use && text.ends_with(".sock") {
                Effect::Read
            } else {
                effect
            };
            if !before.contains([' ', '(']) {
                self.touch(source, argument, &text[range], effect, None);
            } else if ends_in_an_option_for_output(before) && !self.variables.is_exact {
                self.touch(source, argument, &text[range], Effect::Use, None);
            }
        }
    }

    /// Records an access to `name`, which is the value of `argument` or a part of it.
    pub(super) fn touch(
        &mut self,
        source: &Excerpt,
        argument: &Argument,
        name: &str,
        effect: Effect,
        holds: Option<Private>,
    ) {
        if self.state.out_of_reach && effect != Effect::Lock || name.is_empty() || name == "-" {
            return;
        }
        let written = &source.text()[argument.range.clone()];
        let inner = written
            .strip_prefix(['"', '\''])
            .and_then(|rest| rest.strip_suffix(&written[..1]));
        let shown = Some(name)
            .filter(|name| written.contains(name))
            .or(inner)
            .unwrap_or(written);
        let start = argument.range.start + written.rfind(shown).unwrap_or(0);
        let span = source.span(start..start + shown.len());
        let is_lock = effect == Effect::Lock
            || effect.writes() && spelling::components(name).any(meaning::is_lock);
        if is_lock && argument.value.is_shortened() {
            self.facts.derivations.push(Derivation {
                key: name.to_owned(),
                span,
            });
        }
        let access = Access::new(self.locate(name), effect, span, self.step);
        self.facts.accesses.push(Access {
            holds,
            is_a_cache: shown.contains("cache") || shown.contains("CACHE"),
            is_spelled_out: shown == name,
            private_mode: self.state.private_umask,
            ..access
        });
    }

    pub(super) fn locate(&self, written: &str) -> Name {
        let State {
            directory, folder, ..
        } = &self.state;
        let is_in_a_subfolder = || Name::parse(folder).scope() == Some(Scope::Checkout);
        if directory.is_none() && written.starts_with("../") && is_in_a_subfolder() {
            return Name::parse(&format!("{folder}{written}"));
        }
        locate(directory.as_ref(), written)
    }
}

/// As in `9> file`, where no standard stream goes.
fn opens_a_descriptor(operator: &str) -> bool {
    !operator.starts_with(['<', '>', '&', '1']) && !operator.starts_with("2>")
}

/// Whether the redirect takes standard output.
pub(super) fn takes_output(source: &Excerpt, redirect: &Redirect) -> bool {
    matches!(redirect, Redirect::File { operator, .. }
        if matches!(source.text()[operator.clone()].trim(), ">" | ">>" | ">|" | "1>" | "&>" | "&>>"))
}

/// `(--quiet --out `, as an array keeps them for some command.
fn ends_in_an_option_for_output(text: &str) -> bool {
    let mut words = text
        .trim_end_matches([' ', '=', '"'])
        .split([' ', '\n', '('])
        .filter(|word| !word.is_empty());
    let is_an_option = |word: &&str| word.starts_with('-');
    text.starts_with('(')
        && words.clone().next().as_ref().is_some_and(is_an_option)
        && (words.next_back().filter(is_an_option)).is_some_and(meaning::says_write)
}
