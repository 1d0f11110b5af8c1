//! Reads a clause such as "save it to /tmp/x": each path takes its effect from the nearest verb.

mod label;
mod paths;

use std::ops::Range;

use super::document::{Stance, Step};
use super::shell::Variables;
use super::{Access, MAX_BYTES_TO_READ_BACK, Sign, Signs, grammar};
use crate::catalog::commands::Effect;
use crate::catalog::cues::{self, Cue, Hit};
use crate::lint::name::{Key, Name, meaning, spelling};
use crate::text;
use label::{gives_it_a_use, is_a_new_thing, is_labelled, order_above, tool_that_takes_a_path};

/// A path further from its verb than this belongs to some other thought.
const MAX_WORDS_FROM_VERB: usize = 16;
/// Likewise in cues, in verbs before it, and in bytes up to a verb that comes last.
const MAX_CUES_AWAY: usize = 8;
const MAX_WORDS_FROM_ORDER: usize = 7;
const MAX_WORDS_TO_TEMPLATE: usize = 4;
const MAX_VERBS_BACK: usize = 2;
const MAX_BYTES_TO_VERB: usize = 300;

const MARKUP: [char; 8] = [' ', '\n', '`', '*', '(', ',', '"', '\''];

/// `earlier` are the accesses of the steps above.
pub fn read(step: &Step, index: usize, variables: &Variables, earlier: &[Access]) -> Vec<Access> {
    let (text, start) = (step.text.text(), step.text.whole_span().start);
    let is_an_output = |path: &str| {
        let mut recent = (earlier.iter().rev())
            .take_while(|access| access.span.end + MAX_BYTES_TO_READ_BACK > start);
        recent.any(|access| access.is_redirected && access.name.as_str() == path)
    };
    let paths = paths::find(text, is_an_output);
    if paths.is_empty() {
        return Vec::new();
    }
    let clause = Clause::new(text, &paths);
    let access = |range: Range<usize>| {
        let (name, span) = (
            Name::parse(&variables.resolve(&text[range.clone()])),
            step.text.span(range.clone()),
        );
        let place = Place::new(&clause, range, &step.stance);
        let effect = place.effect();
        Access {
            in_prose: true,
            is_spelled_out: true,
            signs: place.signs(&name, effect, &step.stance),
            ..Access::new(name, effect, span, index)
        }
    };
    let takes_in = clause.hits.iter().any(|hit| hit.cue == Cue::TakeIn);
    let matters = |Access { name, signs, .. }: &Access| {
        !name.may_be_the_projects_own() || name.is_lock() || takes_in && signs.has(Sign::ToBeRead)
    };
    paths.into_iter().map(access).filter(matters).collect()
}

struct Clause<'t> {
    text: &'t str,
    /// The text with its paths and code spans masked.
    words: String,
    hits: Vec<Hit>,
    verbs: Vec<Hit>,
    says_produced: bool,
    says_newest: bool,
}

impl<'t> Clause<'t> {
    fn new(text: &'t str, paths: &[Range<usize>]) -> Self {
        let mut words = text.to_owned();
        for range in paths::code_spans(text).chain(paths.iter().cloned()) {
            text::fill(&mut words, range, '`');
        }
        let hits = grammar::cues(&words);
        Self {
            text,
            verbs: grammar::orders(&words, &hits),
            says_produced: hits.iter().any(|hit| hit.cue == Cue::Produced),
            says_newest: hits.iter().any(|hit| hit.cue == Cue::Newest),
            words,
            hits,
        }
    }
}

/// One path, and the words around it.
struct Place<'c> {
    clause: &'c Clause<'c>,
    range: Range<usize>,
    before: &'c str,
    after: &'c str,
    near: &'c [Hit],
    /// The one that says what is done to it.
    verb: Option<&'c Hit>,
    /// The last verb before it, of whatever kind.
    order: Option<&'c Hit>,
    /// The kind of order above its list, if it has none of its own.
    above: Option<Cue>,
    /// The one in whose call it stands as a path.
    tool: Option<&'c str>,
}

impl<'c> Place<'c> {
    fn new(clause: &'c Clause, range: Range<usize>, stance: &Stance) -> Self {
        let Clause {
            words, hits, verbs, ..
        } = clause;
        let before = words[..range.start].trim_end_matches(MARKUP);
        let order = verbs[..verbs.partition_point(|verb| verb.range.end <= range.start)].last();
        Self {
            clause,
            before,
            order,
            above: order_above(before, stance).filter(|_| order.is_none()),
            tool: tool_that_takes_a_path(before),
            after: words[range.end..].trim_start_matches(['`', ' ', '*']),
            near: near(hits, range.start),
            verb: verb_for(&range, verbs, words),
            range,
        }
    }

    fn effect(&self) -> Effect {
        let Clause { text, words, .. } = self.clause;
        let path = &text[self.range.clone()];
        let is_many = path.ends_with('/') || spelling::is_pattern(path);
        let is_target =
            (self.verb).is_some_and(|verb| is_destination(&self.range, verb, self.near, words));
        let is_run = (self.order)
            .is_some_and(|verb| verb.cue == Cue::Execute && verb.range.end == self.before.len());
        let appends = self
            .verb
            .is_some_and(|verb| self.spelling(verb).eq_ignore_ascii_case("append"));
        let is_a_source = self.order.is_some()
            && self.follows(Cue::Source)
            && spelling::file_name(path).contains('.')
            && !is_many;
        let above = self
            .above
            .filter(|cue| matches!(cue, Cue::Read | Cue::Delete));
        match self.verb.map(|verb| verb.cue).or(above) {
            Some(Cue::Write) if is_run => Effect::Overwrite,
            _ if self.precedes(Cue::Exists) => Effect::Probe,
            _ if self.tool.is_some_and(meaning::says_write) => Effect::Overwrite,
            Some(Cue::Read) if is_many && self.clause.says_newest => Effect::PickNewest,
            None if is_many && self.order.is_some() && self.follows(Cue::Latest) => {
                Effect::PickNewest
            }
            Some(Cue::Edit) if is_target => Effect::Edit,
            Some(Cue::Write) if is_target && appends => Effect::Append,
            Some(Cue::Write) if is_target => Effect::Overwrite,
            Some(Cue::Read) if self.clause.says_produced => Effect::Consume,
            _ if is_a_source => Effect::Read,
            Some(Cue::Delete) => Effect::Delete,
            _ if self.is_the_readers_work() => Effect::Consume,
            Some(Cue::Read) => Effect::Read,
            _ => Effect::Name,
        }
    }

    fn signs(&self, name: &Name, effect: Effect, stance: &Stance) -> Signs {
        let reach = if effect.reads() {
            MAX_WORDS_FROM_VERB
        } else {
            MAX_WORDS_FROM_ORDER
        };
        let since_order = (self.order)
            .map(|verb| &self.clause.words[verb.range.end..self.range.start])
            .filter(|between| between.split_whitespace().nth(reach).is_none())
            // In "Output: unpacked to X", the verb is a label.
            .filter(|between| {
                !between
                    .strip_prefix(':')
                    .is_some_and(grammar::is_a_statement)
            });
        let receives = self.follows(Cue::Destination)
            || self.follows(Cue::Direct) && gives_it_a_use(self.after)
            || since_order.is_some_and(is_a_new_thing);
        let is_a_template = is_a_template(name, &self.clause.text[self.range.clone()]);
        let is_labelled = is_labelled(self.before, self.near, stance, self.order.is_some())
            || self.is_an_argument()
            || matches!(self.above, Some(Cue::Write | Cue::Edit))
            || is_a_template && self.order.is_none() && self.is_listed(stance);
        let is_a_glance = self
            .verb
            .or(self.order)
            .is_some_and(|verb| cues::has(self.spelling(verb), Cue::Glance));
        let is_read_if_there = effect == Effect::Probe && self.is_then_read();
        let is_taken_from = effect == Effect::Read && !is_a_glance || is_read_if_there;
        let mut signs = Signs::default();
        signs.add_if(is_labelled, Sign::Labelled);
        signs.add_if(
            is_a_template && since_order.is_some() && !is_a_glance,
            Sign::Template,
        );
        let is_filled = receives && (!effect.reads() || self.before.ends_with(" into"));
        signs.add_if(is_filled, Sign::Destination);
        let is_verb_last = self
            .verb
            .is_some_and(|verb| verb.range.start >= self.range.end);
        let is_ordered_apart = is_verb_last || is_read_if_there || self.above == Some(Cue::Read);
        signs.add_if(since_order.is_some() || is_ordered_apart, Sign::Ordered);
        signs.add_if(is_taken_from, Sign::ToBeRead);
        let is_its_object =
            since_order.is_some() && !receives && !is_a_glance && !stance.is_in_a_code_block;
        signs.add_if(
            is_its_object && effect == Effect::Name && self.may_be_handled(name),
            Sign::Handled,
        );
        signs
    }

    /// It is a file of data, and not what an order steers away from: "over X", "out of X".
    fn may_be_handled(&self, name: &Name) -> bool {
        meaning::has_an_outputs_ending(name.file_name())
            && !self.follows(Cue::NoOrder)
            && !self.before.ends_with(" of")
    }

    /// "If X exists, read it".
    fn is_then_read(&self) -> bool {
        let Clause { words, verbs, .. } = self.clause;
        let next = verbs.get(verbs.partition_point(|verb| verb.range.start < self.range.end));
        next.is_some_and(|verb| {
            let object = text::words::of(&words[verb.range.end..]).next();
            verb.cue == Cue::Read
                && object == Some("it")
                && !cues::has(self.spelling(verb), Cue::Glance)
        })
    }

    /// "X, which you wrote".
    fn is_the_readers_work(&self) -> bool {
        let says_so = |hit: &Hit| {
            hit.cue == Cue::Produced
                && hit.range.start > self.range.end
                && self.spelling(hit).starts_with("you ")
        };
        self.near.iter().any(says_so)
    }

    /// It stands alone, or after a short label: "Fallback: a table in X".
    fn is_listed(&self, stance: &Stance) -> bool {
        let is_terse = text::words::of(self.before)
            .nth(MAX_WORDS_TO_TEMPLATE)
            .is_none();
        // A clause that starts at its colon had a label that made a statement, as "Default" does.
        let has_a_label = self.before.find([':', '：']).is_some_and(|colon| colon > 0);
        (self.before.is_empty() || has_a_label && is_terse)
            && !stance.is_in_a_code_block
            && !grammar::is_a_statement(self.before)
    }

    /// A call in a code span is only shown, unless the clause is an order, or a call of an agent's tool and no more.
    fn is_an_argument(&self) -> bool {
        let in_its_span = self.clause.text[..self.range.start].rsplit('`').next();
        let is_alone = !self.clause.words.contains(char::is_alphabetic);
        let is_meant =
            |tool: &str| self.order.is_some() || is_alone && tool.starts_with(char::is_uppercase);
        self.tool.is_some()
            || in_its_span
                .and_then(tool_that_takes_a_path)
                .is_some_and(is_meant)
    }

    fn follows(&self, cue: Cue) -> bool {
        self.near
            .iter()
            .any(|hit| hit.cue == cue && hit.range.end == self.before.len())
    }

    fn precedes(&self, cue: Cue) -> bool {
        let next = self.clause.words.len() - self.after.len();
        self.near
            .iter()
            .any(|hit| hit.cue == cue && hit.range.start == next)
    }

    fn spelling(&self, hit: &Hit) -> &str {
        &self.clause.words[hit.range.clone()]
    }
}

/// `review-<topic>.md`, as opposed to a variable that a program fills in, or the mere start of a path.
fn is_a_template(name: &Name, written: &str) -> bool {
    let is_whole = written.ends_with('/') || name.file_name().contains('.');
    let is_a_blank = |hole: &str| hole.starts_with(['<', '{']);
    name.key() == Key::Weak && name.holes().all(is_a_blank) && is_whole
}

/// The few cues on either side of an offset.
fn near(hits: &[Hit], at: usize) -> &[Hit] {
    let next = hits.partition_point(|hit| hit.range.start < at);
    &hits[next.saturating_sub(MAX_CUES_AWAY)..hits.len().min(next + MAX_CUES_AWAY)]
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
    let names_a_place = |hit: &Hit| {
        hit.cue == Cue::Destination && (verb.range.end..path.start).contains(&hit.range.start)
    };
    let is_an_example_of_one = before.ends_with("for example") && hits.iter().any(names_a_place);
    is_near
        && (follows(Cue::Destination)
            || is_an_example_of_one
            || before.len() == verb.range.end
            || before.ends_with([':', '→'])
            || before.ends_with("->")
            || is_in_brackets)
}

fn is_kana_or_hangul(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{ac00}'..='\u{d7af}')
}
