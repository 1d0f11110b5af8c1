//! `promptlint rules` and `promptlint explain`.

use anyhow::Result;

use super::{ConfigOption, print};
use crate::lint::report::reference;
use crate::text::inert;

#[derive(clap::Args)]
pub struct ListArguments {
    /// Print the whole rule reference as Markdown
    #[arg(long)]
    markdown: bool,
    #[command(flatten)]
    config: ConfigOption,
}

#[derive(clap::Args)]
pub struct ExplainArguments {
    rule: String,
    #[command(flatten)]
    config: ConfigOption,
}

pub fn list(arguments: &ListArguments) -> Result<u8> {
    let catalog = arguments.config.project()?.catalog;
    print_lines(&if arguments.markdown {
        reference::all(&catalog)
    } else {
        reference::table(&catalog)
    })
}

pub fn explain(arguments: &ExplainArguments) -> Result<u8> {
    let catalog = arguments.config.project()?.catalog;
    let rule = catalog.known_rule(&arguments.rule)?;
    print_lines(&reference::section(rule))
}

/// A project's own rules are users' text too.
fn print_lines(text: &str) -> Result<u8> {
    print(|out| {
        text.lines()
            .try_for_each(|line| writeln!(out, "{}", inert(line)))
    })?;
    Ok(0)
}
