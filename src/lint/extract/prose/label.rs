//! What the words straight before and after a path say that it is for, with no verb to say so.

use super::MARKUP;
use crate::catalog::cues::{self, Cue, Hit};
use crate::catalog::vocabulary::ARGUMENTS;
use crate::lint::extract::document::Stance;
use crate::lint::name::meaning;
use crate::text;

const MAX_LABEL_WORDS: usize = 5;

const LONGEST_PURPOSE: usize = 30;

/// "Temp file: X", "Captures → X", or X alone under "Output".
pub fn is_labelled(before: &str, hits: &[Hit], stance: &Stance, is_in_an_order: bool) -> bool {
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

/// The kind of order that a path goes on from, if it opens its item.
pub fn order_above(before: &str, stance: &Stance) -> Option<Cue> {
    // A clause that starts at its colon had a label that made a statement, as "Default" does.
    let has_a_label = before.contains(|c: char| c.is_alphabetic() || c == ':');
    let uninstalls = stance.set_up && stance.goes_on_from == Some(Cue::Delete);
    stance.goes_on_from.filter(|_| !has_a_label && !uninstalls)
}

/// What follows the path in "use X as the workspace" and "use X for temporary files".
pub fn gives_it_a_use(after: &str) -> bool {
    let purpose = after
        .strip_prefix("for ")
        .map(|rest| text::head(rest, LONGEST_PURPOSE));
    after.starts_with("as ") || purpose.is_some_and(|purpose| cues::has(purpose, Cue::Place))
}

/// What stands between the verb and the path in "build a gallery X".
pub fn is_a_new_thing(object: &str) -> bool {
    let noun = object.strip_prefix(" a ").or(object.strip_prefix(" an "));
    noun.is_some_and(|noun| !cues::has(noun, Cue::Filler) && !cues::has(noun, Cue::NoOrder))
}

/// "Screenshots go to X", or only "Screenshots to X".
fn is_where_output_goes(before: &str, hits: &[Hit]) -> bool {
    let is_terse = |subject: &&str| text::words::of(subject).nth(1).is_none();
    let subject = [" go to", " goes to", " go in", " goes in", " is"]
        .iter()
        .find_map(|verb| before.strip_suffix(verb))
        .or_else(|| before.strip_suffix(" to").filter(is_terse));
    subject.is_some_and(|subject| {
        let subject = subject.trim_end_matches(" files");
        hits.iter()
            .any(|hit| hit.cue == Cue::Place && hit.range.end == subject.len())
    })
}

/// The name in `shoot(path: X)`, or with `=` under any key that is not one for text.
pub fn tool_that_takes_a_path(before: &str) -> Option<&str> {
    let before = before.trim_end_matches(MARKUP);
    let label = before.strip_suffix([':', '='])?;
    let key = text::words::trailing_identifier(label.trim_end_matches(MARKUP));
    let (callee, _) = label.rsplit_once('(')?;
    let tool = text::words::trailing_identifier(callee);
    let is_a_keyword = !tool.is_empty() && before.ends_with('=');
    let names_a_path = text::words::any_in(key, &ARGUMENTS.path_keys)
        || is_a_keyword && !text::words::any_in(key, &ARGUMENTS.text_keys);
    (names_a_path && !meaning::is_remote(tool)).then_some(tool)
}
