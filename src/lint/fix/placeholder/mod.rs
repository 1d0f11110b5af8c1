//! The repair across steps. No variable survives from one call to the next, so the reader makes a directory
//! once and writes it wherever a placeholder stands.

mod directory;
mod gateway;
mod rewrite;
mod sentence;
mod spelling;
pub mod variable;

use std::collections::HashSet;
use std::ops::Range;

use super::allusion::Allusion;
use super::group::{Group, Mention, Page};
use super::{Withheld, obstacles, purpose, require};
use crate::catalog::commands::Effect;
use crate::catalog::programs::PROGRAMS;
use crate::config::FixStyle;
use crate::lint::extract::Access;
use crate::lint::extract::document::Kind;
use crate::lint::name::hole;
use crate::lint::syntax::shell::has_shebang;
use crate::text::{self, words};
pub use directory::Directory;
use rewrite::Rewrite;

/// Uses that are nearer to each other than this, in bytes, are taken for steps of one procedure.
const WITHIN_SIGHT: usize = 2500;

/// A remark quotes one of the first few uses.
const MAX_QUOTED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sharing {
    PerRun,
    /// For a hand-off between files.
    PerWorktree,
}

/// What moves into the directory for one finding.
#[derive(Clone)]
pub struct Move {
    /// In order. Once there is room for it, there is one at least.
    rewrites: Vec<Rewrite>,
    pub sharing: Sharing,
    allusions: Vec<Allusion>,
    /// Where in its prompt the last step is that may make it. Those below need the work of one above.
    last_made: usize,
    /// A command makes it as a directory or goes on in it, and would do so with a placeholder left unfilled.
    pub is_entered: bool,
    /// The text ends by deleting it.
    is_removed: bool,
    /// The `SKILL.md` that this file belongs to writes the path too.
    pub follows_its_skill: bool,
}

impl Move {
    pub fn of(page: &Page, group: &Group, sharing: Sharing) -> Result<Self, Withheld> {
        let is_quoted = |access: &&Access| is_in_a_template(page, access);
        require(!group.accesses.iter().all(is_quoted), Withheld::InTemplate)?;
        let is_in_a_script = |access: &&Access| is_in_a_script(page, access);
        require(
            !group.accesses.iter().any(is_in_a_script),
            Withheld::InScript,
        )?;
        let is_shared = |access: &&Access| purpose::is_written_in_parallel(page, access);
        require(!group.accesses.iter().any(is_shared), Withheld::InParallel)?;
        let loses_its_key = !is_made_in_each_step(group);
        let rewrite = |mention: &Mention| {
            let written = mention.below(page);
            let below = if loses_its_key {
                without_process_keys(&written)
            } else {
                written.clone()
            };
            require(
                below == written || !page.source.contains(&below),
                Withheld::NamesMerge,
            )?;
            Ok(Rewrite::new(
                page,
                mention,
                below,
                group.has_access_at(mention),
            ))
        };
        let meant = group
            .mentions
            .iter()
            .filter(|mention| rewrite::is_meant(page, group, mention));
        // What reads as a warning may then be the step that makes it.
        let is_written = group.accesses.iter().any(|access| access.effect.writes());
        let leaves_prose_behind = || {
            let mut in_prose = (group.mentions.iter()).filter(|mention| page.is_in_prose(mention));
            in_prose.any(|mention| !rewrite::is_meant(page, group, mention))
        };
        require(is_written || !leaves_prose_behind(), Withheld::NotCreated)?;
        let last_write = (group.accesses.iter()).rfind(|access| access.effect.may_write());
        let is_up_to_it =
            |mention: &&Mention| last_write.is_none_or(|write| mention.span.start < write.span.end);
        Ok(Self {
            last_made: (meant.clone().rfind(is_up_to_it)).map_or(0, |mention| mention.range.start),
            allusions: meant
                .clone()
                .flat_map(|mention| mention.allusions.clone())
                .collect(),
            rewrites: meant.map(rewrite).collect::<Result<_, Withheld>>()?,
            sharing,
            follows_its_skill: false,
            is_entered: group.accesses.iter().any(|access| enters_it(page, access)),
            is_removed: ends_deleted(page, group) || purpose::is_cleaned_up_in_words(page, group),
        })
    }

    pub fn check_room(&self, page: &Page) -> Result<(), Withheld> {
        let first = self.rewrites.first().ok_or(Withheld::PutTogether)?;
        require(
            page.facts.prompts[first.prompt].has_room_for_a_paragraph(),
            Withheld::NoRoom,
        )?;
        require(
            self.rewrites
                .iter()
                .all(|rewrite| rewrite.prompt == first.prompt),
            Withheld::SeveralPrompts,
        )
    }

    fn first(&self) -> &Rewrite {
        &self.rewrites[0]
    }

    fn last(&self) -> &Rewrite {
        &self.rewrites[self.rewrites.len() - 1]
    }

    /// From the first word of its prompt that changes to the last path.
    fn extent(&self) -> Range<usize> {
        let allusions = self.allusions.iter().map(|allusion| allusion.at);
        allusions.fold(self.first().at, usize::min)..self.last().at
    }

    pub fn and(mut self, other: Self) -> Self {
        self.rewrites.extend(other.rewrites);
        self.rewrites.sort_by_key(|rewrite| rewrite.span);
        self.allusions.extend(other.allusions);
        Self {
            last_made: self.last_made.max(other.last_made),
            is_entered: self.is_entered || other.is_entered,
            is_removed: self.is_removed && other.is_removed,
            follows_its_skill: self.follows_its_skill || other.follows_its_skill,
            ..self
        }
    }
}

/// The command that makes the directory, as `allowed-tools` would name it.
pub fn program(style: FixStyle) -> &'static str {
    match style {
        FixStyle::Promptlint => "promptlint scratch",
        FixStyle::Mktemp => "mktemp",
    }
}

/// A remark may follow that quotes a command from above, or a variant of one that hands it over.
fn ends_deleted(page: &Page, group: &Group) -> bool {
    let code = |access: &Access| page.facts.steps[access.step].text.text();
    let repeats = |access: &Access, earlier: &Access| {
        let is_inline = page.facts.steps[access.step].kind == Kind::InlineCommand;
        let is_a_variant = [access, earlier]
            .iter()
            .all(|used| used.effect == Effect::Consume && !used.in_prose);
        earlier.step < access.step
            && (is_a_variant || is_inline && code(earlier).contains(code(access)))
    };
    let is_a_repetition = |access: &Access| {
        let mut first_few = group.accesses.iter().take(MAX_QUOTED);
        access.effect != Effect::Delete && first_few.any(|earlier| repeats(access, earlier))
    };
    let last = group
        .accesses
        .iter()
        .rfind(|access| access.effect != Effect::Name && !is_a_repetition(access));
    last.is_some_and(|last| last.effect == Effect::Delete && !last.name.is_nested())
}

/// In a document that this one shows: in a code block, or in a quote with headings of its own.
fn is_in_a_template(page: &Page, access: &Access) -> bool {
    let above = text::tail(&page.source[..access.span.start], WITHIN_SIGHT).lines();
    let mut quoted = above.rev().map_while(|line| line.strip_prefix('>'));
    let line = page.line_before(access.span);
    let is_a_tool_call = line.starts_with("mcp__") && line.contains('(');
    page.facts.steps[access.step].stance.is_in_a_code_block && !is_a_tool_call
        || quoted.any(|line| line.trim_start().starts_with("## "))
}

/// A program would make a directory under the unfilled name, and carry on.
fn is_in_a_script(page: &Page, access: &Access) -> bool {
    let step = &page.facts.steps[access.step];
    let is_a_program = matches!(step.kind, Kind::Program(_) | Kind::Script(_));
    has_shebang(step.text.text()) || is_a_program && access.effect == Effect::MakeDirectory
}

fn enters_it(page: &Page, access: &Access) -> bool {
    let command = (page.line_before(access.span).rsplit(['`', '&', ';', '|'])).next();
    let command = command.unwrap_or_default();
    let makes_it =
        words::any_in(command, &PROGRAMS.entering) || page.follows_a_directory_flag(access);
    !access.in_prose && makes_it && !obstacles::is_a_slash_command(command)
}

/// No step counts on a name that another has made, so it does no harm if that differs from call to call.
fn is_made_in_each_step(group: &Group) -> bool {
    let keyed = || {
        group.accesses.iter().filter(|access| {
            access.name.holes().any(is_a_process_key) && access.effect != Effect::Name
        })
    };
    let writing: HashSet<_> = keyed()
        .filter(|access| access.effect.may_write())
        .map(|access| access.step)
        .collect();
    keyed().all(|access| writing.contains(&access.step))
}

fn is_a_process_key(hole: &str) -> bool {
    hole == "$$" || hole.contains("RANDOM")
}

/// Without the keys that would differ in the next call.
fn without_process_keys(path: &str) -> String {
    let mut below = path.to_owned();
    for key in hole::all(path)
        .into_iter()
        .filter(|hole| is_a_process_key(hole))
    {
        let with_separator = ["-", ".", "_"]
            .map(|separator| format!("{separator}{key}"))
            .into_iter()
            .find(|keyed| below.contains(keyed));
        below = with_separator.map_or_else(
            || below.replacen(key, "run", 1),
            |keyed| below.replacen(&keyed, "", 1),
        );
    }
    below
}
