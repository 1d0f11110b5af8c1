//! What a path is for, where that needs it to stay in one known place.

use super::group::{Group, Mention, Page};
use super::{Withheld, require};
use crate::catalog::commands::Effect;
use crate::catalog::cues::{Cue, Hit};
use crate::catalog::programs::PURPOSES;
use crate::catalog::vocabulary::NAMES;
use crate::config::Project;
use crate::lint::extract::document::Kind;
use crate::lint::extract::{Access, grammar};
use crate::lint::name::{Key, Scope, hole, meaning};
use crate::text::{self, words};

/// How far from a path a remark is taken to be about it.
const NEARBY: usize = 160;
const LONGEST_BLOCK: usize = 2000;
/// In words: "the temporary JSON file".
const LONGEST_OBJECT: usize = 4;
/// To allow a path for one of these is to say that it stays where it is.
const SHARING: [&str; 3] = ["fixed-temp-path", "weak-key", "unqualified-output"];

pub fn check(page: &Page, group: &Group, project: &Project) -> Result<(), Withheld> {
    group
        .accesses
        .iter()
        .try_for_each(|access| check_name(page, access, project))?;
    let is_disowned = |access: &&Access| is_of_a_disowned_daemon(page, access);
    require(!group.accesses.iter().any(is_disowned), Withheld::OfADaemon)?;
    require(!is_a_programs_default(page, group), Withheld::BuiltIn)?;
    let is_in_temp = group.accesses[0].name.is_in_temp();
    require(
        !is_in_temp || !page.strays.is_root_privileged,
        Withheld::Deliberate,
    )?;
    group
        .mentions
        .iter()
        .try_for_each(|mention| check_remarks(page, mention))
}

/// Its first use asks what an earlier run has left, it is only ever added to, or a later run is to profit from it.
pub fn is_kept_state(page: &Page, group: &Group) -> bool {
    let is_a_cache = |access: &&Access| is_a_tools_cache(page, access);
    if group.accesses.iter().any(is_a_cache) || is_pulled_later(page, group) {
        return true;
    }
    let mut effects = group
        .accesses
        .iter()
        .map(|access| access.effect)
        .filter(|effect| *effect != Effect::Name);
    effects.clone().next() == Some(Effect::Probe) || effects.all(|effect| effect == Effect::Append)
}

/// The manual of an option gives it as the default, and no code of the text falls back on it.
fn is_a_programs_default(page: &Page, group: &Group) -> bool {
    let is_a_fallback = |mention: &Mention| {
        let before = page
            .line_before(mention.span)
            .trim_end_matches(['"', '\'', ' ']);
        before.ends_with(['-', '=']) && page.quoting(mention.span).is_some()
    };
    let is_the_default = |mention: &Mention| {
        let before = page.line_before(mention.span);
        let label = column_head(page, mention).or(before.split_once("--").map(|(_, rest)| rest));
        label.is_some_and(|label| PURPOSES.defaults.are_in(label))
    };
    group.mentions.iter().any(is_the_default) && !group.mentions.iter().any(is_a_fallback)
}

fn column_head<'p>(page: &Page<'p>, mention: &Mention) -> Option<&'p str> {
    let above = text::tail(&page.source[..mention.span.start], LONGEST_BLOCK).lines();
    let head = above.rev().take_while(|row| row.starts_with('|')).last()?;
    let column = page.line_before(mention.span).matches('|').count();
    head.split('|').nth(column)
}

fn is_of_a_disowned_daemon(page: &Page, access: &Access) -> bool {
    let mut this_and_next_line = text::head(&page.source[access.span.end..], NEARBY)
        .lines()
        .take(2);
    access.is_of_a_daemon && this_and_next_line.any(|line| line.contains("disown"))
}

/// As in `GOCACHE=/tmp/go` and `--cache-dir /tmp/pip`.
fn is_a_tools_cache(page: &Page, access: &Access) -> bool {
    let before = page.source[..access.span.start].trim_end_matches(['=', '"', ' ']);
    let setting = before.rsplit([' ', '`', '\n']).next().unwrap_or_default();
    let is_a_variable = setting.contains("CACHE");
    let is_a_flag =
        setting.contains("-cache") && (setting == "--cache" || setting.ends_with("-dir"));
    access.effect == Effect::Use && (is_a_variable || is_a_flag)
}

/// A clone that another step brings up to date.
fn is_pulled_later(page: &Page, group: &Group) -> bool {
    let first = group.accesses[0];
    let is_pulled = |accesses: &[&Access]| {
        let step = page.facts.steps[accesses[0].step].text.text();
        step.contains("git pull") && !step.contains("git clone")
    };
    let mut by_step = group.accesses.chunk_by(|a, b| a.step == b.step);
    page.line_before(first.span).contains("git clone ") && by_step.any(is_pulled)
}

/// The text only touches it, so something else is waiting for it.
pub fn is_a_signal(page: &Page, group: &Group) -> bool {
    let is_touched = |access: &&Access| {
        let before = &page.source[..access.span.start];
        before.trim_end_matches([' ', '"']).ends_with("touch")
    };
    group.accesses.iter().all(is_touched)
}

/// `echo 0 > /tmp/turns`, and no other word of it.
pub fn is_a_flag(page: &Page, group: &Group) -> bool {
    let is_given_a_value = |access: &&Access| {
        if access.name.file_name().contains('.') || access.name.is_secret() {
            return false;
        }
        let mut words = page.line_before(access.span).split_whitespace();
        words.next() == Some("echo") && words.nth(1) == Some(">")
    };
    group.accesses.iter().all(is_given_a_value) && group.mentions.len() == group.accesses.len()
}

/// Later steps go on as if it had worked.
pub fn is_set_up_or_a_backup(group: &Group) -> bool {
    let first = group.accesses[0];
    first.is_set_up || words::any_in(first.name.file_name(), &NAMES.backups)
}

/// A step uses what was written, and soon after that the text says to "delete the temporary file".
pub fn is_cleaned_up_in_words(page: &Page, group: &Group) -> bool {
    let [_, .., last] = group.accesses[..] else {
        return false;
    };
    let lines = text::head(&page.source[last.span.end..], LONGEST_BLOCK).lines();
    !last.in_prose
        && lines
            .filter(|line| line.contains(" the temp"))
            .any(orders_a_clean_up)
}

fn orders_a_clean_up(line: &str) -> bool {
    let hits = grammar::cues(line);
    let is_of_temp_files = |verb: &Hit| {
        let object: Vec<_> = words::of(&line[verb.range.end..])
            .take(LONGEST_OBJECT)
            .collect();
        matches!(object[..], ["the", "temp" | "temporary", ..])
            && object.iter().any(|word| word.starts_with("file"))
    };
    let has_an_exception = hits
        .iter()
        .any(|hit| matches!(hit.cue, Cue::Forbid | Cue::Contrast));
    let mut orders = grammar::orders(line, &hits).into_iter();
    !has_an_exception && orders.any(|verb| verb.cue == Cue::Delete && is_of_temp_files(&verb))
}

/// The file shows `ssh HOST '<command>'`, with a blank for any of its steps.
pub fn may_send_steps_elsewhere(page: &Page) -> bool {
    let takes_any_command = |at: usize| {
        let call = text::head(&page.source[at..], NEARBY)
            .split(['`', '\n'])
            .next();
        let last_blank = hole::all(call.unwrap_or_default())
            .pop()
            .unwrap_or_default();
        matches!(
            last_blank.trim_matches(['<', '>', '{', '}']),
            "cmd" | "command"
        )
    };
    words::occurrences(page.source, "ssh").any(takes_any_command)
}

/// The file tells readers on Windows where their temp directory is.
pub fn is_for_windows_too(page: &Page) -> bool {
    ["`%TEMP%`", "`$env:TEMP`"]
        .iter()
        .any(|root| page.source.contains(root))
}

/// The block at `at` is for each item or agent, so its calls must not share a directory.
pub fn may_be_run_many_times(page: &Page, at: usize) -> bool {
    let lead_in = lead_in(page, at);
    PURPOSES.parallel.are_in(lead_in) || PURPOSES.detours.are_in(lead_in)
}

/// One prompt or block has many agents or calls make a file of one name.
pub fn is_written_in_parallel(page: &Page, access: &Access) -> bool {
    let step = &page.facts.steps[access.step];
    let lead_in = || lead_in(page, access.span.start);
    let is_made = access.effect.writes() || access.effect == Effect::Consume && !access.in_prose;
    let is_for_many = || {
        step.stance.is_in_a_code_block
            || step.kind == Kind::ShellBlock && PURPOSES.detours.are_in(lead_in())
    };
    is_made
        && access.name.key() == Key::Constant
        && PURPOSES.parallel.are_in(lead_in())
        && is_for_many()
}

/// It is in a block of data, such as JSON, that is introduced as settings.
fn is_in_settings(page: &Page, mention: &Mention) -> bool {
    let is_data = page.step_at(mention.span.start).is_none()
        && page.prompt(mention).is_code(mention.range.start);
    is_data && PURPOSES.settings.are_in(lead_in(page, mention.span.start))
}

/// The paragraph above the code block that `at` is in.
fn lead_in<'p>(page: &Page<'p>, at: usize) -> &'p str {
    let before = text::tail(&page.source[..at], LONGEST_BLOCK);
    let above = &before[..before.rfind("```").max(before.rfind("~~~")).unwrap_or(0)];
    above.trim_end().rsplit("\n\n").next().unwrap_or_default()
}

fn check_name(
    page: &Page,
    Access { name, effect, .. }: &Access,
    project: &Project,
) -> Result<(), Withheld> {
    let is_meeting_point =
        *effect == Effect::Lock || name.is_lock() || meaning::is_a_socket(name.file_name());
    require(!is_meeting_point, Withheld::MeetingPoint)?;
    require(!name.may_be_the_projects_own(), Withheld::ProjectsOwn)?;
    require(
        name.scope() != Some(Scope::Home) || name.is_scratch(),
        Withheld::UsersOwn,
    )?;
    require(
        name.is_in_temp() || !words::any_in(name.file_name(), &NAMES.path_lists),
        Withheld::ListsPaths,
    )?;
    match SHARING
        .iter()
        .any(|rule| project.allows(rule, name.as_str(), page.path))
    {
        true => Err(Withheld::Allowed(name.to_string())),
        false => Ok(()),
    }
}

fn check_remarks(page: &Page, mention: &Mention) -> Result<(), Withheld> {
    let before = text::tail(&page.source[..mention.span.start], NEARBY);
    let after = text::head(&page.source[mention.span.end..], NEARBY);
    let on_its_line =
        [before.rsplit('\n').next(), after.lines().next()].map(Option::unwrap_or_default);
    require(
        !on_its_line
            .iter()
            .any(|part| PURPOSES.outsiders.are_in(part))
            && !is_in_settings(page, mention),
        Withheld::Outsider,
    )?;

    // The text has a placeholder for the temp directory, and says itself how to fill that in.
    require(
        !page.text(mention.span).starts_with('<'),
        Withheld::Deliberate,
    )?;
    let is_prose = page
        .step_at(mention.span.start)
        .is_none_or(|(_, step)| matches!(step.kind, Kind::Prose | Kind::InlineCommand));
    let remarks: Vec<_> = if is_prose {
        [before.rsplit("\n\n").next(), after.split("\n\n").next()]
            .into_iter()
            .flatten()
            .collect()
    } else {
        around_a_command(before, on_its_line[1])
    };
    require(
        !remarks
            .iter()
            .any(|remark| PURPOSES.deliberate.are_in(remark)),
        Withheld::Deliberate,
    )?;
    let heading = page.prompt(mention).heading_above(mention.range.start);
    require(!PURPOSES.once.are_in(heading), Withheld::KeptState)?;
    require(
        !remarks.iter().any(|remark| PURPOSES.kept.are_in(remark)),
        Withheld::KeptState,
    )
}

/// The comments above it and after it, and what leads into its block.
fn around_a_command<'t>(before: &'t str, rest_of_line: &'t str) -> Vec<&'t str> {
    let (lead_in, code) = before.rsplit_once("```").unwrap_or(("", before));
    let comments = code
        .lines()
        .chain([rest_of_line])
        .filter_map(|line| Some(line.split_once("# ")?.1));
    comments
        .chain(lead_in.trim_end().rsplit("\n\n").next())
        .collect()
}
