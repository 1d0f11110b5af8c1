//! Turns a file into steps. This is the only stage that knows Markdown, frontmatter and hosts' syntax.

mod clause;
mod code_block;
mod command_line;
mod context;
mod directive;
mod embedded;
mod outline;
mod paragraph;
mod prompt;

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::catalog::commands::CommandTable;
use crate::catalog::vocabulary::ARGUMENTS;
use crate::text::Excerpt;
pub use code_block::has_shell_shebang;
use context::Context;
pub use directive::{MARK, Suppression};
pub use embedded::frontmatter;
use outline::{Body, Outline};
pub use prompt::Prompt;

/// How deep Markdown is followed inside code blocks.
const MAX_NESTED_DOCUMENTS: usize = 8;

#[derive(Debug, Default)]
pub struct Document {
    /// In order.
    pub steps: Vec<Step>,
    pub suppressions: Vec<Suppression>,
    /// One for a Markdown file; one for each prompt string in TOML or JSON.
    pub prompts: Vec<Prompt>,
}

/// One thing that the text has its reader do, or warns against, or mentions.
#[derive(Debug)]
pub struct Step {
    pub text: Excerpt,
    pub kind: Kind,
    pub stance: Stance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    ShellBlock,
    /// A block for fish, which reads like other shells but sets variables in its own way.
    OtherShell,
    /// A command within a line of prose, with or without backticks.
    InlineCommand,
    /// Shell that the host runs before the reader sees anything: a hook, or pre-executed text.
    HostCommand,
    /// A clause of prose, with its commands blanked out.
    Prose,
    /// PowerShell or batch.
    WindowsShell,
    /// Python or JavaScript that the reader is told to run.
    Script,
    /// Python or JavaScript, which may be there only to teach an API.
    Program,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stance {
    pub mood: Mood,
    /// The step belongs to installation or other one-time set-up.
    pub set_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    Do,
    Dont,
    /// A description, a story or sample output.
    Mention,
    /// To be done, but on another host or in a container.
    Elsewhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Markdown,
    /// Prompts as the string values of some keys.
    Toml,
    Json,
}

impl Format {
    pub fn of(path: &Path) -> Self {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("toml") => Self::Toml,
            Some("json" | "jsonc") => Self::Json,
            _ => Self::Markdown,
        }
    }
}

/// Given the ranges of a Markdown file's blocks, says which of them need to be read.
pub type Choice<'c> = &'c mut dyn FnMut(&[Range<usize>]) -> Vec<bool>;

pub fn read(file: &Excerpt, format: Format, commands: &CommandTable, choice: Choice) -> Result<Document> {
    let mut reader = Reader { commands, read: Document::default() };
    let stance = Stance { mood: Mood::Do, set_up: false };
    let parts = embedded::parts(file, format);
    for hook in parts.hooks {
        reader.push(hook, Kind::HostCommand, Mood::Do, stance);
    }
    for (prompt, quotes) in parts.prompts {
        let outline = Outline::parse(prompt.text())?;
        let skipped = file.text().len() - prompt.text().len();
        let ranges: Vec<_> = outline
            .blocks
            .iter()
            .map(|block| skipped + block.range.start..skipped + block.range.end)
            .collect();
        let wanted = choice(&ranges);
        reader.markdown(&prompt, &outline, &|block| wanted[block], stance, 0)?;
        let read: Vec<_> = outline
            .blocks
            .iter()
            .zip(wanted)
            .filter(|(_, wanted)| *wanted)
            .map(|(block, _)| block.range.clone())
            .collect();
        reader.read.prompts.push(Prompt::new(prompt.clone(), quotes, outline, &read));
    }
    reader.read.steps.shrink_to_fit();
    reader.read.prompts.shrink_to_fit();
    Ok(reader.read)
}

/// The text with its code blocks and code spans blanked out.
pub fn without_code(text: &str) -> Result<String> {
    let mut plain = text.to_owned();
    for range in Outline::parse(text)?.code_ranges() {
        crate::text::fill(&mut plain, range, ' ');
    }
    Ok(plain)
}

struct Reader<'a> {
    commands: &'a CommandTable,
    read: Document,
}

impl Reader<'_> {
    fn markdown(
        &mut self,
        document: &Excerpt,
        outline: &Outline,
        is_wanted: &dyn Fn(usize) -> bool,
        outer: Stance,
        depth: usize,
    ) -> Result<()> {
        let mut context = Context::new(outline, outer);
        for (_, block) in outline.blocks.iter().enumerate().filter(|(index, _)| is_wanted(*index)) {
            match &block.body {
                Body::Prose | Body::Heading => {
                    let stance = context.stance(block);
                    let prose = outline.prose(block);
                    self.read.suppressions.extend(directive::in_html(
                        document,
                        prose.start,
                        &prose.masked,
                        &block.range,
                    ));
                    let one_per_line = depth > 0;
                    for (text, kind, mood) in paragraph::read(document, &prose, one_per_line, self.commands) {
                        self.push(text, kind, mood, stance);
                    }
                }
                Body::Code { info, lines } => {
                    let code = document.select(lines.iter().cloned());
                    let stance = context.stance(block);
                    let told_to_run = context.tells_to_run(block);
                    match code_block::read(&document.text()[info.clone()], code, told_to_run, self.commands) {
                        code_block::Content::Step(text, kind) => self.push(text, kind, Mood::Do, stance),
                        code_block::Content::Markdown(inner) => {
                            ensure!(
                                depth < MAX_NESTED_DOCUMENTS,
                                "code blocks nested deeper than the limit of {MAX_NESTED_DOCUMENTS} levels"
                            );
                            let outside = self.read.suppressions.len();
                            self.markdown(
                                &inner,
                                &Outline::parse(inner.text())?,
                                &|_| true,
                                stance,
                                depth + 1,
                            )?;
                            // An example of a comment must not silence the file that shows it.
                            let whole = inner.whole_span();
                            self.read.suppressions[outside..]
                                .iter_mut()
                                .filter(|shown| shown.covers == directive::WHOLE_FILE)
                                .for_each(|shown| shown.covers = whole);
                        }
                        code_block::Content::Other => {}
                    }
                }
                Body::Comment { next } => {
                    let comment = &document.text()[block.range.clone()];
                    self.read.suppressions.extend(directive::in_html(
                        document,
                        block.range.start,
                        comment,
                        next,
                    ));
                }
            }
        }
        Ok(())
    }

    fn push(&mut self, text: Excerpt, kind: Kind, own: Mood, around: Stance) {
        if kind == Kind::Prose && names_nothing(text.text()) {
            return;
        }
        let mood = match kind {
            Kind::HostCommand => Mood::Do, // The host does not read the warning around it.
            _ if own == Mood::Do => around.mood,
            _ => own,
        };
        if mood == Mood::Do && kind != Kind::Prose {
            self.read.suppressions.extend(directive::in_code(&text));
        }
        self.read.steps.push(Step { text, kind, stance: Stance { mood, ..around } });
    }
}

/// Most clauses hold no path, file name or variable, and say nothing of how a key is made.
fn names_nothing(clause: &str) -> bool {
    !clause.trim_end_matches(['.', ' ']).contains(['/', '\\', '$', '`', '.'])
        && !ARGUMENTS.shortening_words.iter().any(|word| clause.contains(word))
}
