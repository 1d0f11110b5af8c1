//! One place where a path is spelled, and how a placeholder has to be written there.

use super::spelling::Spelling;
use crate::catalog::commands::Effect;
use crate::catalog::cues::{self, Cue};
use crate::lint::extract::document::{Kind, Mood};
use crate::lint::fix::group::{Group, Mention, Page};
use crate::lint::fix::{Edit, quoted};
use crate::lint::name::{meaning, spelling};
use crate::lint::syntax::shell::has_prompts;
use crate::lint::syntax::shell::shape::Quoting;
use crate::text::{self, Span};

/// In bytes, from a label to the example that it is about.
const NEAR_LABEL: usize = 200;
const LONGEST_CLAUSE: usize = 500;

/// It is planned before it is known what the file's placeholder will be called.
#[derive(Clone)]
pub struct Rewrite {
    pub prompt: usize,
    pub at: usize,
    pub span: Span,
    pub setting: Setting,
    /// The reader hands it to a tool or to another agent, with no shell between.
    pub is_for_a_tool: bool,
    below: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// Outside code, where a placeholder would read as an HTML tag. It may be the rest of a URL.
    Prose(&'static str),
    /// Code that is there to be read.
    Shown,
    /// A word of shell, where `<scratch>/a` would be two redirects. It gets this quote.
    Word(&'static str),
    /// A word in a string that another shell is given.
    InnerWord(&'static str),
    /// A string in which the shell expands variables.
    Expanding,
    /// Any other string, language or data.
    Inert,
}

impl Rewrite {
    /// `is_a_file` if a command takes it as one.
    pub fn new(page: &Page, mention: &Mention, below: String, is_a_file: bool) -> Self {
        let (mut span, setting) = (mention.span, Setting::of(page, mention, is_a_file));
        if let Setting::Prose(scheme) = setting {
            span.start -= scheme.len();
        }
        Self {
            prompt: mention.prompt,
            at: mention.range.start,
            span,
            setting,
            is_for_a_tool: page.step_at(mention.span.start).is_some_and(|(_, step)| {
                step.kind == Kind::Prose
                    && (is_a_file || step.stance.is_in_a_code_block)
                    && step.stance.mood == Mood::Do
            }),
            below,
        }
    }

    pub fn edit(&self, spelling: &Spelling) -> Edit {
        let below = &self.below;
        let path = match self.setting {
            Setting::Prose(scheme) => format!("`{scheme}{}{below}`", spelling.shown()),
            Setting::Shown | Setting::Inert => spelling.shown() + below,
            Setting::Word(quote) | Setting::InnerWord(quote) => {
                quoted(&spelling.in_shell(), below, quote)
            }
            Setting::Expanding => spelling.in_shell() + below,
        };
        Edit {
            span: self.span,
            text: path,
        }
    }

    pub fn takes_a_variable(&self) -> bool {
        !matches!(self.setting, Setting::Inert | Setting::InnerWord(_))
    }
}

impl Setting {
    fn of(page: &Page, mention: &Mention, is_a_file: bool) -> Self {
        let (prompt, before) = (page.prompt(mention), &page.source[..mention.span.start]);
        if !prompt.is_code(mention.range.start) {
            return Self::Prose(spelling::scheme_at_the_end(before));
        }
        let quote = if prompt.is_raw() { "\"" } else { "\\\"" };
        let is_a_word = is_a_file && before.ends_with([' ', '>']);
        match page.quoting(mention.span) {
            Some(Quoting::Bare) => Self::Word(quote),
            Some(Quoting::Expanding) if is_a_word => Self::InnerWord("'"),
            Some(Quoting::Literal) if is_a_word => Self::InnerWord(quote),
            Some(Quoting::Expanding) => Self::Expanding,
            Some(Quoting::Comment) => Self::Shown,
            None if page.is_in_prose(mention) => Self::Shown,
            Some(Quoting::Literal) | None => Self::Inert,
        }
    }
}

/// Warnings, bad examples and the output of a past run are about the old path.
pub fn is_meant(page: &Page, group: &Group, mention: &Mention) -> bool {
    let is_of_a_past_run = meaning::is_an_instance(page.text(mention.span))
        && !meaning::is_an_instance(group.accesses[0].name.as_str())
        && (group.access_at(mention))
            .is_none_or(|access| access.in_prose && access.effect == Effect::Name);
    if is_of_a_past_run {
        return false;
    }
    let Some((_, step)) = page.step_at(mention.span.start) else {
        return true;
    };
    let whole = step.text.whole_span();
    if step.kind == Kind::Prose {
        let clause = text::head(step.text.text(), LONGEST_CLAUSE);
        let is_about_the_file = || cues::has(clause, Cue::Delete) || cues::has(clause, Cue::Read);
        return step.stance.mood != Mood::Dont || is_about_the_file();
    }
    // A command that stays behind by mistake breaks the procedure, so a distant warning does not count.
    let is_labelled_bad = step.stance.mood == Mood::Dont
        && step
            .stance
            .label
            .is_none_or(|label| whole.start < label + NEAR_LABEL);
    let is_disowned =
        step.text.find(page.source, mention.span).is_none() && !group.has_access_at(mention);
    !is_labelled_bad && (!is_disowned || has_prompts(page.text(whole)))
}
