//! Reads a file's text for the rules: only the blocks that they ask for, and keeps only what they need.

use std::sync::OnceLock;

use anyhow::{Context, Result};

use super::extract::document::MARK;
use super::extract::trigger::Triggers;
use super::extract::{self, FileFacts, Language, Shortcuts};
use super::panics::contained;
use super::rules::{self, Model};
use crate::config::Project;

/// What a file is read for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aim {
    /// It is only consulted, about the temp paths of other files.
    TempPaths,
    AllRules,
}

impl Aim {
    /// What the findings and fixes of one file need of the others.
    pub fn for_neighbours_of(facts: &FileFacts) -> Option<Self> {
        if facts.writes_shared_data_elsewhere() {
            return Some(Self::AllRules);
        }
        facts.uses_a_temp_path().then_some(Self::TempPaths)
    }
}

pub struct Engine<'p> {
    project: &'p Project,
    takes_shortcuts: bool,
    /// For what a default run reports, and for all that the rules can find.
    default_triggers: OnceLock<Triggers>,
    all_triggers: OnceLock<Triggers>,
    temp_triggers: OnceLock<Triggers>,
}

impl<'p> Engine<'p> {
    /// Without shortcuts, every block is parsed and every fact is kept.
    pub fn new(project: &'p Project, takes_shortcuts: bool) -> Self {
        Self {
            project,
            takes_shortcuts,
            default_triggers: OnceLock::new(),
            all_triggers: OnceLock::new(),
            temp_triggers: OnceLock::new(),
        }
    }

    /// `leads` gives the places where the text may lead to a file that nothing else has led to.
    pub fn analyse(
        &self,
        text: String,
        language: Language,
        aim: Aim,
        leads: &dyn Fn(&str) -> Vec<usize>,
    ) -> Result<FileFacts> {
        let analyse = || {
            let shortcuts = self.takes_shortcuts.then(|| Shortcuts {
                triggers: self.triggers_for(&text, aim),
                leads,
            });
            let facts =
                extract::analyse(text, language, self.project.catalog.commands(), shortcuts)?;
            Ok(if self.takes_shortcuts && !self.may_be_reported(&facts) {
                facts.summary()
            } else {
                facts
            })
        };
        contained(analyse).context("an internal error stopped its check; please report this")?
    }

    fn triggers_for(&self, text: &str, aim: Aim) -> &Triggers {
        if aim == Aim::TempPaths {
            return self
                .temp_triggers
                .get_or_init(|| Triggers::new(rules::temp_triggers(&self.project.catalog)));
        }
        let all = || rules::triggers(&self.project.catalog);
        // To tell whether a comment is unused, the strict rules have to run too.
        if self.project.reports_strict_rules()
            || memchr::memmem::find(text.as_bytes(), MARK.as_bytes()).is_some()
        {
            return self
                .all_triggers
                .get_or_init(|| Triggers::new(all().collect()));
        }
        self.default_triggers
            .get_or_init(|| Triggers::new(all().filter(|trigger| !trigger.is_strict).collect()))
    }

    fn may_be_reported(&self, facts: &FileFacts) -> bool {
        let has_a_fault_by_itself =
            || !rules::check(&Model::new(&self.project.catalog, vec![facts])).is_empty();
        facts.uses_a_temp_path()
            || !facts.suppressions.is_empty()
            || !facts.steps.is_empty() && has_a_fault_by_itself()
    }
}
