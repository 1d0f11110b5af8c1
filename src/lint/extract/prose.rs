//! Reads a clause such as "save it to /tmp/x": each path takes its effect from the nearest verb.

use std::ops::Range;

use super::document::{Stance, Step};
use super::shell::Variables;
use super::{Access, Sign, grammar};
use crate::catalog::commands::Effect;
use crate::catalog::cues::{self, Cue, Hit};
use crate::catalog::vocabulary::ARGUMENTS;
use crate::lint::name::{Name, meaning, spelling, temp};
use crate::text;

/// A path further from its verb than this belongs to some other thought.
const MAX_WORDS_FROM_VERB: usize = 16;
/// Likewise in cues, in verbs before it, and in bytes up to a verb that comes last.
const MAX_CUES_AWAY: usize = 8;
const MAX_WORDS_FROM_ORDER: usize = 7;
const MAX_LABEL_WORDS: usize = 5;
const MAX_VERBS_BACK: usize = 2;
const MAX_BYTES_TO_VERB: usize = 300;
const LONGEST_PURPOSE: usize = 30;

const MARKUP: [char; 8] = [' ', '\n', '`', '*', '(', ',', '"', '\''];

pub fn read(
    Step {
        text: clause,
        stance,
        ..
    }: &Step,
    step: usize,
    variables: &Variables,
) -> Vec<Access> {
    let text = clause.text();
    let paths = paths(text);
    if paths.is_empty() {
        return Vec::new();
    }
    let mut words = text.to_owned();
    for range in code_spans(text).chain(paths.iter().cloned()) {
        text::fill(&mut words, range, '`');
    }
    let hits = grammar::cues(&words);
    let verbs = grammar::orders(&words, &hits);
    let says_produced = hits.iter().any(|hit| hit.cue == Cue::Produced);
    let says_newest = hits.iter().any(|hit| hit.cue == Cue::Newest);
    let access = |range: Range<usize>| {
        let verb = verb_for(&range, &verbs, &words);
        let after = words[range.end..].trim_start_matches(['`', ' ', '*']);
        let hits = near(&hits, range.start);
        let is_tested = hits
            .iter()
            .any(|hit| hit.cue == Cue::Exists && hit.range.start == words.len() - after.len());
        let is_many =
            text[range.clone()].ends_with('/') || spelling::is_pattern(&text[range.clone()]);
        let is_target = verb.is_some_and(|verb| is_destination(&range, verb, hits, &words));
        let says =
            |word| verb.is_some_and(|verb| words[verb.range.clone()].eq_ignore_ascii_case(word));
        let before = words[..range.start].trim_end_matches(MARKUP);
        let is_run = verbs
            .iter()
            .any(|verb| verb.cue == Cue::Execute && verb.range.end == before.len());
        let effect = match verb.map(|verb| verb.cue) {
            Some(Cue::Write) if is_run => Effect::Overwrite,
            _ if is_tested => Effect::Probe,
            Some(Cue::Read) if is_many && says_newest => Effect::PickNewest,
            Some(Cue::Edit) if is_target => Effect::Edit,
            Some(Cue::Write) if is_target && says("append") => Effect::Append,
            Some(Cue::Write) if is_target => Effect::Overwrite,
            Some(Cue::Delete) => Effect::Delete,
            Some(Cue::Read) if says_produced => Effect::Consume,
            Some(Cue::Read) => Effect::Read,
            _ => Effect::Name,
        };
        let name = Name::parse(&variables.resolve(&text[range.clone()]));
        let follows = |cue| {
            hits.iter()
                .any(|hit| hit.cue == cue && hit.range.end == before.len())
        };
        let earlier = &verbs[..verbs.partition_point(|verb| verb.range.end <= range.start)];
        let reach = if effect.reads() {
            MAX_WORDS_FROM_VERB
        } else {
            MAX_WORDS_FROM_ORDER
        };
        let is_ordered = earlier.last().is_some_and(|verb| {
            words[verb.range.end..range.start]
                .split_whitespace()
                .nth(reach)
                .is_none()
        });
        let is_in_an_order = !earlier.is_empty();
        // The call may stand in a code span, which `words` masks.
        let call = if is_in_an_order { text } else { &words };
        let is_labelled = is_labelled(before, hits, stance, is_in_an_order)
            || is_a_path_argument(&call[..range.start]);
        let mut access = Access {
            in_prose: true,
            ..Access::new(name, effect, clause.span(range), step)
        };
        access.signs.add_if(is_labelled, Sign::Labelled);
        let receives = follows(Cue::Destination)
            || follows(Cue::Direct) && gives_it_a_use(after)
            || earlier.last().is_some_and(|verb| {
                is_a_new_thing(&words[verb.range.end..before.len().max(verb.range.end)])
            });
        access
            .signs
            .add_if(receives && !effect.reads(), Sign::Destination);
        access.signs.add_if(is_ordered, Sign::Ordered);
        // "See X" and "check X" are as often about what something else has left.
        access.signs.add_if(
            effect == Effect::Read && !says("see") && !says("check"),
            Sign::ToBeRead,
        );
        access
    };
    let matters = |Access { name, .. }: &Access| !name.may_be_the_projects_own() || name.is_lock();
    paths.into_iter().map(access).filter(matters).collect()
}

/// "Temp file: X", "Captures → X", or X alone under "Output".
fn is_labelled(before: &str, hits: &[Hit], stance: &Stance, is_in_an_order: bool) -> bool {
    let Some(label) = before
        .trim_end_matches(MARKUP)
        .strip_suffix([':', '：', '=', '→'])
    else {
        return stance.is_listed_as_a_place && !before.contains(char::is_alphabetic)
            || is_where_output_goes(before, hits);
    };
    let is_its_end = |hit: &Hit| {
        let start = if is_in_an_order { hit.range.start } else { 0 };
        hit.range.end <= label.len()
            && text::words::of(&label[start..])
                .nth(MAX_LABEL_WORDS)
                .is_none()
    };
    let names_a_place = hits
        .iter()
        .any(|hit| hit.cue == Cue::Place && is_its_end(hit));
    // In a code block, such a line is more often output or a setting.
    names_a_place && !stance.is_in_a_code_block
}

/// What follows the path in "use X as the workspace" and "use X for temporary files".
fn gives_it_a_use(after: &str) -> bool {
    let purpose = after
        .strip_prefix("for ")
        .map(|rest| text::head(rest, LONGEST_PURPOSE));
    after.starts_with("as ") || purpose.is_some_and(|purpose| cues::has(purpose, Cue::Place))
}

/// What stands between the verb and the path in "build a gallery X".
fn is_a_new_thing(object: &str) -> bool {
    let noun = object.strip_prefix(" a ").or(object.strip_prefix(" an "));
    noun.is_some_and(|noun| !cues::has(noun, Cue::Filler) && !cues::has(noun, Cue::NoOrder))
}

/// "Screenshots go to X".
fn is_where_output_goes(before: &str, hits: &[Hit]) -> bool {
    let subject = [" go to", " goes to", " go in", " goes in", " to"]
        .iter()
        .find_map(|verb| before.strip_suffix(verb));
    subject.is_some_and(|subject| {
        hits.iter()
            .any(|hit| hit.cue == Cue::Place && hit.range.end == subject.len())
    })
}

/// `shoot(path: X)`, or with `=` under any key that is not one for text.
fn is_a_path_argument(before: &str) -> bool {
    let before = before.trim_end_matches(MARKUP);
    let Some(label) = before.strip_suffix([':', '=']) else {
        return false;
    };
    let key = text::words::trailing_identifier(label.trim_end_matches(MARKUP));
    let Some((callee, _)) = label.rsplit_once('(') else {
        return false;
    };
    let tool = text::words::trailing_identifier(callee);
    let is_a_keyword = !tool.is_empty() && before.ends_with('=');
    let names_a_path = text::words::any_in(key, &ARGUMENTS.path_keys)
        || is_a_keyword && !text::words::any_in(key, &ARGUMENTS.text_keys);
    names_a_path && !meaning::is_remote(tool)
}

/// The few cues on either side of an offset.
fn near(hits: &[Hit], at: usize) -> &[Hit] {
    let next = hits.partition_point(|hit| hit.range.start < at);
    &hits[next.saturating_sub(MAX_CUES_AWAY)..hits.len().min(next + MAX_CUES_AWAY)]
}

/// Temp paths anywhere, and other paths where a code span holds nothing else. Prose names the
/// project's own files all the time, so a relative one must be named like a scratch file.
fn paths(text: &str) -> Vec<Range<usize>> {
    let mut paths = temp::paths(text);
    let temp_count = paths.len();
    for span in code_spans(text) {
        let code = &text[span.clone()];
        let next_temp = paths[..temp_count].partition_point(|temp| temp.end <= span.start);
        let holds_temp = paths[..temp_count]
            .get(next_temp)
            .is_some_and(|temp| temp.start < span.end);
        // A link to another document goes up as often as down.
        let is_above_the_checkout = code.starts_with("../") && !code.ends_with(".md");
        let is_relative = !code.starts_with(['~', '$', '<', '{']) && !is_above_the_checkout;
        let matters = if is_relative {
            let file_name = spelling::file_name(code);
            meaning::is_scratch(file_name)
                || meaning::is_lock(file_name)
                || code.contains("scratchpad/")
        } else {
            code.contains('/')
        };
        if !holds_temp && matters && spelling::length(code) == code.len() {
            paths.push(span);
        }
    }
    paths.sort_by_key(|range| range.start);
    paths
}

fn code_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut ticks = text.match_indices('`').map(|(at, _)| at);
    std::iter::from_fn(move || Some(ticks.next()? + 1..ticks.next()?))
}

/// The verb before the path. Japanese, Korean and German may put it after instead.
fn verb_for<'h>(path: &Range<usize>, verbs: &'h [Hit], words: &str) -> Option<&'h Hit> {
    let (before, after) =
        verbs.split_at(verbs.partition_point(|verb| verb.range.start < path.start));
    let is_specific =
        |verb: &&Hit| matches!(verb.cue, Cue::Write | Cue::Edit | Cue::Read | Cue::Delete);
    let next = after.iter().take(MAX_CUES_AWAY).find(is_specific);
    let is_verb_last = next.is_some_and(|verb| {
        text::head(&words[path.end..verb.range.end], MAX_BYTES_TO_VERB).contains(is_kana_or_hangul)
    });
    let previous = before
        .iter()
        .rev()
        .take(MAX_VERBS_BACK)
        .find(is_specific)
        .filter(|_| !is_verb_last);
    previous.or(next.filter(|verb| !verb.is_english))
}

/// "Copy it to X" writes X. "Copy it from X" does not.
fn is_destination(path: &Range<usize>, verb: &Hit, hits: &[Hit], words: &str) -> bool {
    if !verb.is_english {
        return true;
    }
    let before = words[..path.start].trim_end_matches(MARKUP);
    let is_near = words[verb.range.end..path.start]
        .split_whitespace()
        .nth(MAX_WORDS_FROM_VERB)
        .is_none();
    let follows = |cue| {
        hits.iter()
            .any(|hit| hit.cue == cue && hit.range.end == before.len())
    };
    // "Output: installed to X" has a label, and no order.
    if words[verb.range.end..path.start]
        .trim_start_matches('*')
        .strip_prefix(':')
        .is_some_and(|rest| rest.contains(char::is_alphabetic))
    {
        return false;
    }
    let is_in_brackets = words[before.len()..path.start].contains('(');
    is_near
        && (follows(Cue::Destination)
            || before.len() == verb.range.end
            || before.ends_with([':', '→'])
            || before.ends_with("->")
            || is_in_brackets)
}

fn is_kana_or_hangul(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{ac00}'..='\u{d7af}')
}
