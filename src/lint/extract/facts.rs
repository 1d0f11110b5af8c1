//! All that is known of one file, from its text alone.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, OnceLock};

use super::document::{Document, Prompt, Step, Suppression};
use super::{Language, Link, Signs};
use crate::catalog::commands::{Effect, Private, program_name};
use crate::catalog::programs::PURPOSES;
use crate::lint::name::{Family, Key, Name};
use crate::text::{Source, Span};

/// A command holds no more others than this, in its substitutions.
const MAX_INNER_COMMANDS: usize = 8;

#[derive(Debug, Default)]
pub struct FileFacts {
    pub source: Source,
    pub language: Language,
    pub links: Vec<Link>,
    /// What is wrong with its JSON, and where.
    pub mistake: Option<String>,
    /// The temp paths that it spells out anywhere, whatever it says of them.
    pub mentions: BTreeSet<Family>,
    /// One for a Markdown file; one for each prompt string in TOML or JSON.
    pub prompts: Vec<Prompt>,
    /// In order.
    pub steps: Vec<Step>,
    pub suppressions: Vec<Suppression>,
    /// These four are what it has its reader do on this machine, outside any lock.
    pub accesses: Vec<Access>,
    pub commands: Vec<Invocation>,
    pub carried: Vec<Carried>,
    pub derivations: Vec<Derivation>,
    /// The commands that run on another host or under a lock.
    pub(super) out_of_reach: Vec<Span>,
    pub(super) is_for_hosted_agents: OnceLock<bool>,
}

impl FileFacts {
    /// Most files have none, and share one value.
    pub fn shared(self) -> Arc<Self> {
        static NONE: LazyLock<Arc<FileFacts>> = LazyLock::new(Arc::default);
        let is_empty =
            self.source.text.is_empty() && self.mentions.is_empty() && self.accesses.is_empty();
        if is_empty && self.language == Language::Markdown {
            NONE.clone()
        } else {
            Arc::new(self)
        }
    }

    /// It has a section for an agent that runs on its vendor's machines.
    pub fn is_for_hosted_agents(&self) -> bool {
        *self.is_for_hosted_agents.get_or_init(|| {
            let mut headings = self
                .source
                .text
                .lines()
                .filter(|line| line.starts_with("##"));
            headings.any(|heading| PURPOSES.hosted.are_in(heading))
        })
    }

    pub(super) fn take_over(&mut self, document: Document) {
        self.links.extend(document.links);
        (self.steps, self.prompts) = (document.steps, document.prompts);
        (self.suppressions, self.mistake) = (document.suppressions, document.mistake);
        self.out_of_reach.sort_unstable();
        self.accesses.shrink_to_fit();
        self.commands.shrink_to_fit();
        self.steps.shrink_to_fit();
    }

    /// Takes back the latest access, if that only put the name in a variable.
    pub(super) fn forget_naming(&mut self, name: &Name) {
        self.accesses
            .pop_if(|access| access.effect == Effect::Name && access.name == *name);
    }

    pub fn is_out_of_reach(&self, offset: usize) -> bool {
        let started = &self.out_of_reach[..self
            .out_of_reach
            .partition_point(|span| span.start <= offset)];
        started
            .iter()
            .rev()
            .take(MAX_INNER_COMMANDS)
            .any(|span| span.contains(offset))
    }

    /// Only temp paths make one file's findings depend on another file.
    pub fn uses_a_temp_path(&self) -> bool {
        let mut shared = self
            .accesses
            .iter()
            .filter(|access| access.name.is_in_temp() && access.name.key() < Key::PerRun);
        shared.any(|access| access.effect != Effect::Name || access.signs.iter().next().is_some())
    }

    /// Outside the temp directory and the project's own files. Its fix must not take that from another file.
    pub fn writes_shared_data_elsewhere(&self) -> bool {
        let is_such_a_write = |access: &Access| {
            access.effect.may_write() && access.is_shared_data() && !access.name.is_in_temp()
        };
        let may_have_a_finding = !self.steps.is_empty();
        may_have_a_finding && self.accesses.iter().any(is_such_a_write)
    }

    /// What other files depend on, without the text.
    pub fn summary(mut self) -> Self {
        self.accesses.retain(Access::is_shared_data);
        self.accesses.shrink_to_fit();
        Self {
            language: self.language,
            links: self.links,
            mistake: self.mistake,
            mentions: self.mentions,
            accesses: self.accesses,
            ..Self::default()
        }
    }
}

#[derive(Debug)]
pub struct Access {
    /// With known variables and `cd` resolved.
    pub name: Name,
    pub effect: Effect,
    pub span: Span,
    /// An index into the file's steps.
    pub step: usize,
    /// The private data that goes into it, if any does.
    pub holds: Option<Private>,
    /// An existing file is put in place, rather than a program's output.
    pub is_copy: bool,
    /// The text has it as it is, and not through a variable.
    pub is_spelled_out: bool,
    /// It is in a program that nobody is told to run.
    pub is_only_shown: bool,
    /// It is the target of a redirect, or of a plain `tee`.
    pub is_redirected: bool,
    /// Its variable says so.
    pub is_a_cache: bool,
    /// It is downloaded.
    pub is_fetched: bool,
    /// The step keeps it from other users.
    pub private_mode: bool,
    pub is_set_up: bool,
    /// In a script or a hook, which is one process.
    pub in_script: bool,
    pub in_prose: bool,
    /// It is the output of a command that is left running.
    pub is_of_a_daemon: bool,
    /// What goes into it is spelled out, and is no secret.
    pub is_plain: bool,
    pub signs: Signs,
}

impl Access {
    pub(super) fn new(name: Name, effect: Effect, span: Span, step: usize) -> Self {
        Self {
            name,
            effect,
            span,
            step,
            holds: None,
            is_copy: false,
            is_spelled_out: false,
            is_only_shown: false,
            is_redirected: false,
            is_a_cache: false,
            is_fetched: false,
            private_mode: false,
            is_set_up: false,
            in_script: false,
            in_prose: false,
            is_of_a_daemon: false,
            is_plain: false,
            signs: Signs::default(),
        }
    }

    fn is_shared_data(&self) -> bool {
        self.name.scope().is_some() && !self.name.may_be_the_projects_own()
    }
}

/// A command, without wrappers such as `sudo`.
#[derive(Debug, Default)]
pub struct Invocation {
    /// A `NAME=` for each variable that its call has exported so far.
    pub exported: String,
    /// Each leading `NAME=value`.
    pub environment: Vec<String>,
    pub program: String,
    pub arguments: Vec<Word>,
    /// The commands whose output it is given, by a pipe or in an argument.
    pub feeds: String,
    /// Where it runs, if that is known.
    pub directory: Option<Box<Name>>,
    pub is_conditional: bool,
    pub in_function: bool,
    /// The call has made or entered a repository of its own.
    pub in_new_repository: bool,
    pub span: Span,
    pub step: usize,
    pub is_set_up: bool,
}

impl Invocation {
    /// The arguments that are neither flags nor known to be their values.
    pub fn operands(&self) -> impl Iterator<Item = &str> {
        self.arguments
            .iter()
            .filter(|word| word.is_operand)
            .map(|word| word.value.as_str())
    }

    /// Whether it runs `command`, which is a program with any subcommands: `git stash`.
    pub fn runs(&self, command: &str) -> bool {
        let (mut words, mut operands) = (
            command.split(' ').filter(|word| !word.is_empty()),
            self.operands(),
        );
        let may_be_it = command.starts_with(&self.program) || command.as_bytes().contains(&b'/');
        may_be_it
            && words.next().map(program_name) == Some(&self.program)
            && words.all(|word| operands.next() == Some(word))
    }

    /// The file that one of its words means.
    pub fn locate(&self, word: &str) -> Name {
        super::shell::locate(self.directory.as_deref(), word)
    }

    /// The command on one line, unquoted.
    pub fn line(&self) -> String {
        let arguments = self.arguments.iter().map(|word| &word.value);
        let words = self
            .environment
            .iter()
            .chain([&self.program])
            .chain(arguments);
        words.map(String::as_str).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    /// Unquoted, with known variables resolved.
    pub value: String,
    pub span: Span,
    pub is_operand: bool,
}

/// The name of a lock or a claim, made from only a part of a path.
#[derive(Debug)]
pub struct Derivation {
    /// What the name is kept in or given to.
    pub key: String,
    pub span: Span,
}

/// A variable that one shell call sets and a later call uses, with its value never printed.
#[derive(Debug)]
pub struct Carried {
    pub variable: String,
    pub set_at: Span,
    pub used_at: Span,
}
