//! The scripts that a command runs or sources.

use super::{Argument, Shell};
use crate::catalog::hosts::HOSTS;
use crate::lint::extract::{Language, Link, LinkKind};
use crate::lint::name::{hole, temp};
use crate::text::{Excerpt, words};

impl Shell<'_> {
    /// `words` are the command, with none of its wrappers left.
    pub(super) fn link(&mut self, source: &Excerpt, program: &str, words: &[Argument]) {
        let first = &words[0].value.text;
        let is_unknown = hole::length(first) == Some(first.len());
        let is_python = program.starts_with("python");
        match words {
            [_, flag, module, ..] if is_python && flag.value.text == "-m" => {
                let span = source.span(module.range.clone());
                self.facts
                    .links
                    .push(Link::to_python_module(&module.value.text, span));
            }
            [_, script, ..] if is_unknown || matches!(program, "source" | ".") => {
                self.link_to(source, script)
            }
            // A launcher of the project's own.
            [_, script, ..]
                if Language::ends_like_a_script(first)
                    && Language::ends_like_a_script(&script.value.text) =>
            {
                self.link_to(source, script)
            }
            [_, script, ..]
                if is_an_interpreter(program) && self.table.find(program, &[]).is_none() =>
            {
                self.link_to(source, script)
            }
            [_, inner, script, ..] | [_, _, inner, script, ..]
                if HOSTS.package_managers.contains(program)
                    && is_an_interpreter(&inner.value.text) =>
            {
                self.link_to(source, script)
            }
            [_, name, ..] => self.link_to_handler(source, first, name),
            _ => {}
        }
        self.link_to(source, &words[0]);
    }

    /// `hooks/run-hook review`.
    fn link_to_handler(&mut self, source: &Excerpt, launcher: &str, name: &Argument) {
        let Some((folder, file)) = launcher.rsplit_once('/') else {
            return;
        };
        let is_a_launcher = launcher.contains("hook") && words::any_in(file, &HOSTS.launcher_words);
        if self.state.out_of_reach || !is_a_launcher {
            return;
        }
        let (span, name) = (source.span(name.range.clone()), &name.value.text);
        let places = [
            format!("{folder}/{name}"),
            format!("{folder}/handlers/{name}"),
        ];
        self.facts
            .links
            .extend(places.map(|path| Link::new(LinkKind::Handler, &path, span)));
    }

    fn link_to(&mut self, source: &Excerpt, word: &Argument) {
        let path = &word.value.text;
        let runs_here = !self.state.out_of_reach || self.uses_flock;
        if runs_here
            && (path.contains('/') || Language::ends_like_a_script(path))
            && temp::root(path).is_none()
        {
            let folder = if path.starts_with(['/', '~', '$', '{', '<']) {
                ""
            } else {
                &self.state.folder
            };
            let span = source.span(word.range.clone());
            self.facts
                .links
                .push(Link::new(LinkKind::Run, &format!("{folder}{path}"), span));
        }
    }
}

/// Of any version, as `python3.12` and `tsx@latest` are.
fn is_an_interpreter(program: &str) -> bool {
    let name = program.split('@').next().unwrap_or(program);
    Language::run_by(name.trim_end_matches(".exe")).is_some()
}
