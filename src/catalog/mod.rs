//! What promptlint knows, as opposed to what it does: the data in `rules/`, compiled in.
//!
//! Each table is parsed on first use, so a run pays only for what it needs.

pub mod commands;
pub mod cues;
pub mod rule;
pub mod vocabulary;

use commands::{CommandSpec, CommandTable};
use rule::Rule;
use std::sync::OnceLock;

/// The built-in rules and command table, with a project's additions.
#[derive(Default)]
pub struct Catalog {
    own_rules: Vec<Rule>,
    own_commands: Vec<CommandSpec>,
    commands: OnceLock<CommandTable>,
}

impl Catalog {
    pub fn new(own_rules: Vec<Rule>, own_commands: Vec<CommandSpec>) -> Self {
        Self { own_rules, own_commands, commands: OnceLock::new() }
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        rule::BUILT_IN.iter().chain(&self.own_rules)
    }

    pub fn rule(&self, id: &str) -> Option<&Rule> {
        self.rules().find(|rule| rule.id == id)
    }

    pub fn commands(&self) -> &CommandTable {
        self.commands.get_or_init(|| CommandTable::with(&self.own_commands))
    }
}

fn parse<T: serde::de::DeserializeOwned>(data: &str) -> T {
    toml::from_str(data).expect("the tests load every file in rules/")
}
