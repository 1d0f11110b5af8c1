//! The commands that change the shell for those after them.

use super::Shell;
use super::arguments::Roles;
use super::variables::{Value, Variable};
use crate::catalog::commands::Runs;
use crate::lint::name::{Key, Name, temp};

/// What a subshell inherits, and does not pass back.
#[derive(Clone, Default)]
pub struct State {
    /// Unless the reading is exact, only where it is outside the checkout.
    pub directory: Option<Name>,
    /// Where `cd` has gone, as it was written. Scripts are looked for from there.
    pub folder: String,
    pub exported: Value,
    pub has_made_a_repository: bool,
    /// A person has to do that, so what follows it is set-up.
    pub has_signed_in: bool,
    pub private_umask: bool,
    /// `>` fails if the file exists, which makes it an atomic lock.
    pub no_clobber: bool,
    /// The rest runs under a lock, or on another host.
    pub out_of_reach: bool,
    /// Output goes to a variable or a file, not to the reader.
    pub captured: bool,
    /// What is piped to the innermost loop or group, until a `read` takes it.
    pub input: Value,
    /// The command that is being read may not be run.
    pub is_conditional: bool,
}

pub fn locate(directory: Option<&Name>, written: &str) -> Name {
    let is_relative =
        !written.starts_with(['/', '~', '$', '<', '{', '%']) && !written.contains(':');
    match directory {
        Some(directory) if is_relative => Name::parse(&format!("{directory}/{written}")),
        _ => Name::parse(written),
    }
}

/// What `printf '%s/a' /tmp` prints, if that is a temp path.
fn formatted_path(format: &str, values: &[&str]) -> Option<String> {
    let template = format.trim_end_matches("\\n").to_owned();
    let path = (values.iter()).fold(template, |text, value| text.replacen("%s", value, 1));
    (temp::root(&path).is_some() && !path.contains('%')).then_some(path)
}

impl Shell<'_> {
    pub(super) fn change_state(&mut self, program: &str, arguments: &[&str], roles: &Roles) {
        let operands: Vec<_> = arguments
            .iter()
            .copied()
            .filter(|argument| !argument.starts_with('-'))
            .collect();
        let is_private_mode =
            |mode: &&str| mode.ends_with("00") && mode.len() <= 4 || mode.starts_with("go-r");
        let takes_a_lock = roles
            .spec
            .is_some_and(|spec| spec.runs == Some(Runs::Guarded));
        match (program, operands.as_slice()) {
            ("cd" | "pushd" | "popd", _) if self.variables.is_exact => self.follow_cd(&operands),
            ("cd" | "pushd" | "popd", _) => {
                self.state.folder = operands
                    .first()
                    .map_or(String::new(), |to| format!("{to}/"));
                let directory = operands.first().map(|directory| self.locate(directory));
                self.state.directory =
                    directory.filter(|to| to.temp_directory().is_some() || to.key() == Key::PerRun);
            }
            ("read" | "unset", names) if self.variables.is_exact => names
                .iter()
                .for_each(|name| self.variables.set(name, Variable::default())),
            ("read", [.., name])
                if !self.state.input.feeds.is_empty() && !self.picks_by_directory =>
            {
                let value = std::mem::take(&mut self.state.input);
                self.variables.set(
                    name,
                    Variable {
                        value,
                        ..Variable::default()
                    },
                );
            }
            ("git", ["init" | "clone", ..]) => self.state.has_made_a_repository = true,
            ("gcloud" | "gh", ["auth", "login"]) | ("az", ["login"]) => {
                self.state.has_signed_in = true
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
            ("printf", [format, values @ ..])
                if self.functions.is_inside_one()
                    && !self.variables.is_exact
                    && let Some(path) = formatted_path(format, values) =>
            {
                self.functions.printed = Some(path);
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
            (_, [descriptor] | [_, descriptor])
                if takes_a_lock && descriptor.parse::<u16>().is_ok() =>
            {
                self.state.out_of_reach = !arguments.contains(&"-u");
            }
            _ => {}
        }
    }
}
