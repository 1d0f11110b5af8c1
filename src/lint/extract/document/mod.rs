//! Turns a file into steps. This is the only part that knows prose, frontmatter and hosts' syntax.

mod address;
mod clause;
mod code_block;
mod command_line;
mod context;
mod directive;
mod embedded;
mod label;
mod open_order;
mod paragraph;
mod places;
mod prompt;
mod scene;
mod settings;
mod shown;
mod tool_call;

use std::borrow::Cow;

use anyhow::{Result, ensure};

use super::trigger::{Need, Places, Shortcuts, Triggers};
use super::{Language, Link};
use crate::catalog::commands::CommandTable;
use crate::catalog::cues::Cue;
use crate::catalog::vocabulary::ARGUMENTS;
use crate::lint::syntax::data::Quotes;
use crate::lint::syntax::markdown::{Block, Body, Outline};
use crate::lint::syntax::program::Dialect;
use crate::text::Excerpt;
pub use address::{has_a_prompts_settings, reads_like_a_prompt};
pub use clause::ends_in_colon;
use code_block::Content;
use context::Context;
pub use directive::{MARK, Suppression, logical_line};
pub use embedded::setting;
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
    /// Those that a manifest gives.
    pub links: Vec<Link>,
    pub mistake: Option<String>,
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
    /// A whole file.
    ShellScript,
    /// A command that a setting has the host run.
    Hook,
    /// A block for fish, which reads like other shells but sets variables in its own way.
    OtherShell,
    /// A command within a line of prose, with or without backticks.
    InlineCommand,
    /// Shell in a Markdown file that the host runs: a hook, or pre-executed text.
    HostCommand,
    /// A clause of prose, with its commands blanked out.
    Prose,
    /// PowerShell or batch.
    WindowsShell,
    /// Python or JavaScript that the reader is told to run.
    Script(Dialect),
    /// Python or JavaScript, which may be there only to teach an API.
    Program(Dialect),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stance {
    pub mood: Mood,
    /// The step belongs to installation or other one-time set-up.
    pub set_up: bool,
    /// What introduces its list says to run, or to follow, what is listed.
    pub is_listed_to_run: bool,
    pub is_listed_to_follow: bool,
    /// Its heading, column or lead-in says that it is a place for output.
    pub is_listed_as_a_place: bool,
    /// The kind of order that its lead-in breaks off, as "Save it to:" and "Read:" do.
    pub goes_on_from: Option<Cue>,
    pub is_in_a_code_block: bool,
    /// The offset in the file of what gave it its mood, if that is not its own sentence.
    pub label: Option<usize>,
}

impl Stance {
    /// In a code block, no step undoes what is said of the block as a whole.
    fn without(self, mood: Mood) -> Self {
        if self.mood != mood || self.is_in_a_code_block {
            return self;
        }
        Self {
            mood: Mood::Do,
            label: None,
            ..self
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mood {
    #[default]
    Do,
    Dont,
    /// A description, a story or sample output.
    Mention,
    /// To be done, but on another host or in a container.
    Elsewhere,
}

/// `None` if no trigger holds.
pub fn read(
    file: &Excerpt,
    language: Language,
    commands: &CommandTable,
    shortcuts: Option<Shortcuts>,
) -> Result<Option<Document>> {
    let parts = embedded::parts(file, language);
    let searched = match language {
        // In a string, an escape could hide a trigger.
        Language::Json | Language::Toml => None,
        // A command may be given as a list of words.
        Language::Program(_) => Some(Cow::from(file.text().replace(['"', '\'', ',', '['], " "))),
        _ => Some(Cow::from(file.text())),
    };
    let mut signs = shortcuts
        .zip(searched.as_deref())
        .and_then(|(shortcuts, text)| shortcuts.search(text));
    let has_hooks = !parts.commands.is_empty() || parts.prompts.len() > 1;
    if signs.as_ref().is_some_and(Places::is_empty) && !has_hooks {
        return Ok(None);
    }

    let read = Document {
        links: parts.links,
        mistake: parts.mistake,
        ..Document::default()
    };
    let mut reader = Reader {
        commands,
        triggers: shortcuts.map(|shortcuts| shortcuts.triggers),
        read,
        depth: 0,
    };
    let stance = Stance::default();
    for (command, kind) in parts.commands.into_iter().chain(script(file, language)) {
        reader.push(command, kind, Mood::Do, stance);
    }
    for (prompt, quotes) in parts.prompts {
        let start = file.text().len().saturating_sub(prompt.text().len());
        let signs = signs.take_if(|_| quotes == Quotes::Raw);
        let needed = signs.as_ref().map_or(prompt.text().len(), |signs| {
            signs.last().saturating_sub(start)
        });
        let outline = Outline::parse_past(prompt.text(), needed);
        let picked = match signs {
            Some(signs) => pick(signs, &outline, start),
            None => all(&outline),
        };
        let blocks: Vec<_> = picked.iter().map(|(block, _)| *block).collect();
        reader.markdown(&prompt, &outline, &picked, stance)?;
        reader
            .read
            .prompts
            .push(Prompt::new(prompt.clone(), quotes, &outline, &blocks));
    }
    Ok(Some(reader.read))
}

/// A script is one step.
fn script(file: &Excerpt, language: Language) -> Option<(Excerpt, Kind)> {
    let kind = match language {
        Language::Shell => Kind::ShellScript,
        Language::Windows => Kind::WindowsShell,
        Language::Program(dialect) => Kind::Script(dialect),
        Language::Markdown | Language::Toml | Language::Json => return None,
    };
    Some((file.clone(), kind))
}

/// The outline is of the file's text from `start` on.
fn pick<'o>(signs: Places, outline: &'o Outline, start: usize) -> Vec<(&'o Block, Need)> {
    let in_file = |block: &Block| start + block.range.start..start + block.range.end;
    let needs = signs.pick(&outline.blocks.iter().map(in_file).collect::<Vec<_>>());
    let blocks = outline.blocks.iter().zip(needs);
    blocks
        .filter_map(|(block, need)| Some((block, need?.from(start))))
        .collect()
}

fn all<'o>(outline: &'o Outline) -> Vec<(&'o Block, Need)> {
    outline
        .blocks
        .iter()
        .map(|block| (block, Need::Whole))
        .collect()
}

struct Reader<'a> {
    commands: &'a CommandTable,
    triggers: Option<&'a Triggers>,
    read: Document,
    /// How many code blocks the Markdown that is being read lies in.
    depth: usize,
}

impl Reader<'_> {
    fn markdown(
        &mut self,
        document: &Excerpt,
        outline: &Outline,
        blocks: &[(&Block, Need)],
        outer: Stance,
    ) -> Result<()> {
        let mut context = Context::new(document, outline, outer);
        for (block, need) in blocks {
            match &block.body {
                Body::Prose | Body::Heading => {
                    let (stance, prose) = (context.stance(block), outline.prose(block));
                    for range in &prose.comments {
                        let range = prose.start + range.start..prose.start + range.end;
                        let comment = &document.text()[range.clone()];
                        self.read.suppressions.extend(directive::in_html(
                            document,
                            range.start,
                            comment,
                            &block.range,
                        ));
                    }
                    let one_per_line = self.depth > 0;
                    for (text, kind, own) in
                        paragraph::read(document, &prose, one_per_line, self.commands)
                    {
                        let around = if own.is_the_remedy {
                            stance.without(Mood::Dont)
                        } else {
                            stance
                        };
                        self.push(text, kind, own.mood, around);
                    }
                }
                Body::Code { info, lines } => {
                    let (fence, code) = (
                        &document.text()[info.clone()],
                        document.select(lines.iter().cloned()),
                    );
                    let mut stance = context.stance(block);
                    if stance.mood == Mood::Elsewhere
                        && code_block::goes_elsewhere(code.text(), self.commands)
                    {
                        stance = stance.without(Mood::Elsewhere);
                    }
                    if shown::is_of_settings(code.text(), context.lead_in(block)) {
                        continue;
                    }
                    stance.is_listed_as_a_place =
                        stance.is_listed_as_a_place && !shown::is_a_listing(code.text());
                    let language = code_block::language(fence);
                    for path in places::of(&language, &code) {
                        let as_a_place = Stance {
                            is_listed_as_a_place: true,
                            ..stance
                        };
                        self.push(path, Kind::Prose, Mood::Do, as_a_place);
                    }
                    match code_block::read(
                        &language,
                        code,
                        context.tells_to_run(block),
                        self.commands,
                    ) {
                        Content::Step(text, Kind::ShellBlock) => {
                            self.push(need.cut(text, document), Kind::ShellBlock, Mood::Do, stance)
                        }
                        Content::Step(text, kind) => self.push(text, kind, Mood::Do, stance),
                        Content::Markdown(inner) if fence.is_empty() && self.depth > 0 => {
                            self.inner_markdown(&code_block::flush_left(&inner), stance)?;
                        }
                        Content::Markdown(inner) => self.inner_markdown(&inner, stance)?,
                        Content::Other => {}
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

    fn inner_markdown(&mut self, inner: &Excerpt, stance: Stance) -> Result<()> {
        ensure!(
            self.depth < MAX_NESTED_DOCUMENTS,
            "code blocks nested deeper than the limit of {MAX_NESTED_DOCUMENTS} levels"
        );
        let (outline, outside) = (Outline::parse(inner.text()), self.read.suppressions.len());
        let stance = Stance {
            is_in_a_code_block: true,
            ..stance
        };
        self.depth += 1;
        self.markdown(inner, &outline, &all(&outline), stance)?;
        self.depth -= 1;
        // An example of a comment must not silence the file that shows it.
        let shown = self.read.suppressions[outside..].iter_mut();
        shown
            .filter(|shown| shown.covers == directive::WHOLE_FILE)
            .for_each(|shown| shown.covers = inner.whole_span());
        Ok(())
    }

    fn push(&mut self, text: Excerpt, kind: Kind, own: Mood, around: Stance) {
        let is_unwatched =
            |triggers: &Triggers| names_nothing(text.text()) && !triggers.watch_clause(text.text());
        if kind == Kind::Prose && self.triggers.is_some_and(is_unwatched) {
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
        self.read.steps.push(Step {
            text,
            kind,
            stance: Stance {
                mood,
                label: around.label.filter(|_| own == Mood::Do),
                ..around
            },
        });
    }
}

/// Most clauses hold no path, file name or variable, and say nothing of how a key is made.
fn names_nothing(clause: &str) -> bool {
    !clause
        .trim_end_matches(['.', ' '])
        .contains(['/', '\\', '$', '`', '.'])
        && !ARGUMENTS
            .shortening_words
            .iter()
            .any(|word| clause.contains(word))
}
