//! Weighs what speaks for and against a temp name being a run's own data, as one file uses it.
//!
//! Warnings, stories, sample output and steps on another machine never get here: their stance keeps them from
//! being read at all.

mod scripts;

use serde::Serialize;

use super::extract::{Sign, Signs};
use super::index::{File, Resource, Use};
use super::layout::{Audience, is_an_installer};
use super::name::{Key, Name, meaning};
use crate::catalog::commands::Effect;
use crate::catalog::vocabulary::NAMES;
use crate::text::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    Low,
    High,
}

/// The least weight for each.
const HIGH: i32 = 2;
const LOW: i32 = 1;

impl Sign {
    pub fn weight(self) -> i32 {
        self.described().0
    }

    pub fn meaning(self) -> &'static str {
        self.described().1
    }

    fn described(self) -> (i32, &'static str) {
        match self {
            Self::Changed => (
                4,
                "a step writes or deletes it, or takes it from an earlier step",
            ),
            Self::InCommand => (2, "a command is given it"),
            Self::SetInCommand => (2, "a command puts it in a variable"),
            Self::SetInScript => (1, "a script puts it in a variable"),
            Self::Labelled => (2, "a label gives it as a place for output"),
            Self::Template => (1, "it has a blank for the reader to fill in"),
            Self::Ordered => (1, "the sentence is an order"),
            Self::Destination => (1, "something goes to it"),
            Self::ToBeRead => (1, "the reader is to take something from it"),
            Self::Handled => (1, "the reader is to do something with it"),
            Self::InReadme => (-2, "a README describes more than it orders"),
            Self::Taught => (
                -3,
                "it is in a README's program, which nobody is told to run",
            ),
            Self::Brought => (-1, "it may stand for a file that the user brings"),
            Self::OnlyLookedAt => (-1, "it is only listed, looked for, or given to a dry run"),
            Self::SetUp => (
                -5,
                "set-up only makes the directory, or fetches an installer",
            ),
            Self::OthersFile => (
                -2,
                "it is a socket, a pid file, or the log or output of some other program",
            ),
            Self::Instance => (-2, "it has the date or number of one past run"),
            Self::HoldsOthers => (
                -2,
                "it only holds other names, which are judged by themselves",
            ),
            Self::OnPurpose => (
                -9,
                "it is shared on purpose: a lock, or a script's log, daemon or cache",
            ),
            Self::DefinedAsOwn => (-9, "the text has each run make up a part of it"),
            Self::Payload => (-9, "it is named as the proof of an attack"),
            Self::MadeUp => (-9, "a part of it is random, so it is one past run's"),
            Self::Elided => (-9, "a part of it is left out"),
        }
    }
}

impl Signs {
    /// `None` if too little speaks for it.
    pub fn confidence(&self) -> Option<Confidence> {
        match self.iter().map(Sign::weight).sum() {
            HIGH.. => Some(Confidence::High),
            LOW => Some(Confidence::Low),
            _ => None,
        }
    }
}

/// What a file's name says of all that is in it.
#[derive(Clone, Copy, Default)]
pub struct Genre {
    is_readme: bool,
    /// It is for one-time set-up.
    pub is_an_installer: bool,
}

impl Genre {
    pub fn of(file: &File) -> Self {
        Self {
            is_readme: file.audience == Audience::Readme,
            is_an_installer: !file.facts.steps.is_empty() && is_an_installer(&file.path),
        }
    }
}

/// What holds of a resource in whichever file, as finding that out takes a look at all its uses.
pub struct Scales<'r> {
    resource: &'r Resource<'r>,
    is_changed: bool,
    /// Only scripts change it.
    is_a_programs: bool,
    is_on_purpose: bool,
}

impl<'r> Scales<'r> {
    pub fn new(resource: &'r Resource) -> Self {
        let name = resource.name;
        let is_changed = resource.has(|effect| match effect {
            Effect::Enter if meaning::is_a_stand_in(name.file_name()) => false,
            Effect::Delete | Effect::Consume | Effect::Enter => !name.is_pattern(),
            // Most programs that are handed a socket connect to it.
            Effect::Use if meaning::is_a_socket(name.file_name()) => false,
            _ => effect.may_write() && !(name.is_pattern() && name.key() == Key::Constant),
        }) || resource.is_left_to_the_reader();
        let is_on_purpose =
            resource.has(|effect| effect == Effect::Lock) || scripts::mean_to_share(resource);
        let mut changers = resource
            .uses
            .iter()
            .filter(|used| used.access.effect.may_write())
            .peekable();
        Self {
            resource,
            is_changed,
            is_a_programs: changers.peek().is_some() && changers.all(|used| used.access.in_script),
            is_on_purpose,
        }
    }

    /// `uses` are those of one file.
    pub fn weigh(&self, uses: &[Use], genre: Genre) -> Signs {
        let (name, is_readme) = (self.resource.name, genre.is_readme);
        let acts_on_it = uses.iter().any(|used| used.access.effect != Effect::Name);
        // Two weak hints in two places are no strong one.
        let strongest = uses
            .iter()
            .map(|used| &used.access.signs)
            .max_by_key(|signs| signs.iter().map(Sign::weight).sum::<i32>());
        let mut signs = strongest.cloned().unwrap_or_default();
        let is_described = self.is_a_programs && is_readme;
        signs.add_if(is_described, Sign::OthersFile);
        let is_only_looked_for = acts_on_it && scripts::only_look_for(uses);
        signs.add_if(is_only_looked_for, Sign::OnlyLookedAt);
        if self.is_changed && acts_on_it && !is_described && !is_only_looked_for {
            signs.add(Sign::Changed);
        } else if name.is_pattern() && !takes_in_matches(name, uses) {
            // What else is done by pattern is for other rules.
            return Signs::default();
        } else {
            let is_taken_up = acts_on_it || signs.has(Sign::Handled);
            let is_an_input = is_taken_up && are_of_an_input(uses);
            signs.add_if(is_readme && !signs.has(Sign::InCommand), Sign::InReadme);
            // A text makes up a name for the user's file. A script is given it, in a variable.
            let may_be_brought = if uses[0].access.in_script {
                name.key() == Key::Weak
            } else {
                name.key() == Key::Constant && meaning::is_brought(name.file_name())
            };
            signs.add_if(is_an_input && may_be_brought, Sign::Brought);
            let is_a_log_to_come = !is_taken_up && !name.is_a_rendezvous();
            signs.add_if(
                meaning::is_anothers(name.below_root()) && !is_a_log_to_come,
                Sign::OthersFile,
            );
            signs.add_if(meaning::is_an_instance(name.below_root()), Sign::Instance);
            signs.add_if(self.resource.holds_others, Sign::HoldsOthers);
        }
        signs.add_if(
            (acts_on_it || genre.is_an_installer) && self.is_only_set_up(uses, genre),
            Sign::SetUp,
        );
        signs.add_if(
            is_readme && uses.iter().all(|used| used.access.is_only_shown),
            Sign::Taught,
        );
        signs.add_if(self.is_on_purpose, Sign::OnPurpose);
        signs.add_if(meaning::is_a_payload(name.file_name()), Sign::Payload);
        signs.add_if(meaning::was_made_up(name.below_root()), Sign::MadeUp);
        signs.add_if(
            uses.iter().all(|used| used.access.name.is_elided()),
            Sign::Elided,
        );
        signs
    }

    fn is_only_set_up(&self, uses: &[Use], genre: Genre) -> bool {
        let is_fetched = uses.iter().any(|used| used.access.is_fetched);
        if is_fetched && meaning::is_a_systems_package(self.resource.name.as_str()) {
            return true;
        }
        let installs = |name: &Name| words::any_in(name.file_name(), &NAMES.installers);
        let runs_an_installer =
            |used: &Use| used.access.effect == Effect::Consume && installs(&used.access.name);
        let fetches_an_installer =
            is_fetched && (installs(self.resource.name) || uses.iter().any(runs_an_installer));
        let only_makes_it =
            |used: &Use| matches!(used.access.effect, Effect::MakeDirectory | Effect::Name);
        let is_a_step_of_it = |used: &Use| {
            used.access.is_set_up
                && (fetches_an_installer
                    || only_makes_it(used) && used.access.name.key() == Key::Constant)
        };
        genre.is_an_installer && uses.iter().all(only_makes_it)
            || uses.len() == self.resource.uses.len() && uses.iter().all(is_a_step_of_it)
    }
}

/// `cat /tmp/audit-*.json`, as opposed to a look at all of `/tmp/*`.
fn takes_in_matches(name: &Name, uses: &[Use]) -> bool {
    let reads_it = |Use { access, .. }: &Use| {
        access.effect == Effect::Read && (!access.in_prose || access.signs.has(Sign::ToBeRead))
    };
    let only_lists_it = |Use { access, .. }: &Use| {
        matches!(access.effect, Effect::Name | Effect::Probe) && !access.in_prose
    };
    let folders = &name.as_str()[..name.as_str().len() - name.file_name().len()];
    name.file_name().starts_with(|c| c != '*')
        && !folders.contains('*')
        && uses.iter().any(reads_it)
        && uses
            .iter()
            .all(|used| reads_it(used) || only_lists_it(used))
}

/// What a command is given, and the reader is then told to look at, is that command's work.
fn are_of_an_input(uses: &[Use]) -> bool {
    let accesses = || uses.iter().map(|used| used.access);
    let mut since_a_command = accesses().skip_while(|access| access.in_prose);
    accesses()
        .all(|access| access.effect.reads() || access.effect == Effect::Name && access.in_prose)
        && !since_a_command.any(|access| access.signs.has(Sign::Ordered))
}
