//! What promptlint knows, as opposed to what it does: the data in `rules/`, compiled in.
//!
//! Each table is parsed on first use, so a run pays only for what it needs.

/// A file of `rules`, or all the rules, as `build.rs` has prepared them.
macro_rules! built_in {
    ($name:literal $(as $type:ty)?) => {
        serde_json::from_str$(::<$type>)?(include_str!(concat!(env!("OUT_DIR"), "/", $name, ".json")))
            .expect("the tests load every file in rules/")
    };
}

pub mod commands;
pub mod cues;
pub mod functions;
pub mod hosts;
pub mod pattern;
mod phrases;
pub mod programs;
pub mod rule;
pub mod vocabulary;

use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};

use commands::{CommandSpec, CommandTable};
use rule::Rule;

/// Loads the tables that a check needs last, while its caller starts on the others.
pub fn load_ahead() {
    std::thread::spawn(|| {
        std::sync::LazyLock::force(&vocabulary::NAMES);
        std::sync::LazyLock::force(&vocabulary::ARGUMENTS);
        std::sync::LazyLock::force(&rule::BUILT_IN);
        cues::find("a")
    });
}

/// The built-in rules and command table, with a project's additions.
#[derive(Default)]
pub struct Catalog {
    own_rules: Vec<Rule>,
    own_commands: Vec<CommandSpec>,
    commands: OnceLock<CommandTable>,
}

impl Catalog {
    pub fn new(own_rules: Vec<Rule>, own_commands: Vec<CommandSpec>) -> Result<Self> {
        let mut catalog = Self {
            own_commands,
            ..Self::default()
        };
        for rule in own_rules {
            let id = &rule.id;
            ensure!(catalog.rule(id).is_none(), "there is a rule `{id}` already");
            ensure!(
                !rule.matches.is_empty() || !rule.phrases.is_empty(),
                "the rule `{id}` needs a `[[rule.match]]`"
            );
            rule.validate()
                .with_context(|| format!("bad rule `{id}`"))?;
            catalog.own_rules.push(rule);
        }
        Ok(catalog)
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        rule::BUILT_IN.iter().chain(&self.own_rules)
    }

    pub fn rule(&self, id: &str) -> Option<&Rule> {
        self.rules().find(|rule| rule.id == id)
    }

    /// For an id that a user gave.
    pub fn known_rule(&self, id: &str) -> Result<&Rule> {
        let likeness = |rule: &&Rule| (strsim::jaro_winkler(id, &rule.id) * 1000.0) as u32;
        self.rule(id).with_context(|| {
            let nearest = self.rules().max_by_key(likeness).map_or("", |rule| &rule.id);
            format!("there is no rule `{id}`; the nearest is `{nearest}`, and `promptlint rules` lists them")
        })
    }

    pub fn commands(&self) -> &CommandTable {
        self.commands
            .get_or_init(|| CommandTable::with(&self.own_commands))
    }
}
