//! Splits prose into sentences, and a sentence into stretches of one mood.
//!
//! "Never skip the tests: run X" forbids one thing and asks for another, so a cue reaches only as
//! far as its clause. The text here has its code spans masked.

use std::ops::Range;

use super::{Mood, scene};
use crate::catalog::cues::{self, Cue, Hit};
use crate::lint::extract::grammar;
use crate::lint::syntax::markdown::CODE;
use crate::text::{self, words};

const LONGEST_ASIDE: usize = 300;

pub struct Clause {
    pub range: Range<usize>,
    pub mood: Mood,
    /// Where the first verb that directs the reader stands.
    pub verb: Option<usize>,
}

impl Clause {
    /// "Always run X", "Instead, use X".
    pub fn insists(&self, sentence: &str) -> bool {
        let lead = self
            .verb
            .map_or("", |verb| &sentence[self.range.start..verb]);
        let mut words = words::of(lead);
        words
            .next()
            .is_some_and(|word| cues::has(word, Cue::Contrast))
            && words.next().is_none()
    }
}

pub fn ends_in_colon(text: &str) -> bool {
    text.trim_end_matches(['*', '_', ' ', '\n'])
        .ends_with([':', '：'])
}

pub fn sentences(text: &str, one_per_line: bool) -> Vec<Range<usize>> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        let (before, after) = (&text[..at], &text[end..]);
        let ends = match c {
            '。' | '！' | '？' => true,
            '.' | '!' | '?' => {
                after
                    .trim_start_matches(['*', '"', ')'])
                    .starts_with([' ', '\n'])
                    && !["e.g", "i.e", "etc", "vs", " ", "."]
                        .iter()
                        .any(|short| before.ends_with(short))
            }
            '\n' => {
                let next = after.trim_start_matches([' ', '>']);
                let starts_afresh = next.starts_with(|c: char| {
                    c.is_uppercase() || matches!(c, '*' | '<' | '❌' | '✅')
                });
                !before.ends_with('\\')
                    && (one_per_line && !after.starts_with(' ') || starts_afresh)
            }
            _ => false,
        };
        if ends || end == text.len() {
            if text[start..end].contains(|c: char| !c.is_whitespace() && c != '*') {
                sentences.push(start..end);
            }
            start = end;
        }
    }
    sentences
}

#[derive(Clone, Copy, PartialEq)]
enum Pause {
    /// A comma or a bracket.
    Short,
    Colon,
    /// A semicolon or a dash.
    Long,
}

/// What is in force at a point of the sentence.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Directing,
    Forbidding,
    /// Ruling one thing out; the state to go back to is kept aside.
    Rejecting,
    Narrating,
}

pub fn clauses(sentence: &str) -> Vec<Clause> {
    let hits = grammar::cues(sentence);
    let mut splitter = Splitter {
        sentence,
        hits: &hits,
        clauses: Vec::new(),
        start: 0,
        first_verb: None,
        verb: None,
        state: State::Directing,
        resumed: State::Directing,
        in_condition: false,
        in_purpose: opens_with_a_purpose(sentence),
        pause: None,
    };
    let mut pauses = pauses(sentence).peekable();
    for (index, hit) in hits.iter().enumerate() {
        while let Some((at, pause)) = pauses.next_if(|&(at, _)| at < hit.range.start) {
            splitter.pause(at, pause);
        }
        splitter.cue(index);
    }
    pauses.for_each(|(at, pause)| splitter.pause(at, pause));
    splitter.switch(sentence.len(), State::Directing);
    let mut clauses = splitter.clauses;
    if scene::is_elsewhere(sentence, &hits) {
        clauses
            .iter_mut()
            .filter(|clause| clause.mood == Mood::Do)
            .for_each(|clause| clause.mood = Mood::Elsewhere);
    }
    clauses
}

/// In "To show that it is old, run X", "is" narrates nothing.
fn opens_with_a_purpose(sentence: &str) -> bool {
    let rest = sentence
        .trim_start_matches([' ', '\n', '*'])
        .strip_prefix("To ");
    rest.is_some_and(|rest| {
        rest.contains(',') && !cues::has(words::leading_identifier(rest), Cue::Determiner)
    })
}

fn pauses(sentence: &str) -> impl Iterator<Item = (usize, Pause)> {
    sentence.char_indices().filter_map(|(at, c)| {
        let spaced = || {
            sentence[at + c.len_utf8()..]
                .trim_start_matches('*')
                .starts_with([' ', '\n'])
        };
        let pause = match c {
            '，' | '、' | '(' | ')' | '（' | '）' => Pause::Short,
            ',' if spaced() => Pause::Short,
            '：' => Pause::Colon,
            ':' if spaced() => Pause::Colon,
            '；' | '—' | '→' => Pause::Long,
            ';' if spaced() => Pause::Long,
            '-' | '–' if spaced() && sentence[..at].ends_with([' ', '-']) => Pause::Long,
            _ => return None,
        };
        Some((at, pause))
    })
}

struct Splitter<'s> {
    sentence: &'s str,
    hits: &'s [Hit],
    clauses: Vec<Clause>,
    start: usize,
    first_verb: Option<usize>,
    /// The latest verb of the clause.
    verb: Option<usize>,
    state: State,
    resumed: State,
    in_condition: bool,
    in_purpose: bool,
    /// The last pause since the state changed.
    pause: Option<(usize, Pause)>,
}

impl Splitter<'_> {
    fn pause(&mut self, at: usize, pause: Pause) {
        (self.in_condition, self.in_purpose) = (false, false);
        match (self.state, pause) {
            // What is ruled out may be spelled out in brackets.
            (State::Rejecting, _) if self.sentence[at..].starts_with("(`") => {}
            (State::Rejecting, _) => self.switch(at, self.resumed),
            (State::Forbidding, Pause::Long) | (State::Narrating, Pause::Colon | Pause::Long) => {
                self.switch(at, State::Directing)
            }
            // What follows from a prohibition is not forbidden itself.
            (State::Forbidding, Pause::Short) if self.sentence[at..].starts_with(", so ") => {
                self.switch(at, State::Narrating)
            }
            (State::Forbidding, Pause::Short) if self.closes_its_brackets(at) => {
                self.switch(at, self.resumed)
            }
            (State::Forbidding, Pause::Colon) if self.ends_an_aside(at) => {
                self.switch(at, State::Directing)
            }
            _ => {}
        }
        self.pause = Some((at, pause));
    }

    /// "(never from a cache)" forbids nothing after it.
    fn closes_its_brackets(&self, at: usize) -> bool {
        let Some(rest) = self.sentence[at..].strip_prefix(')') else {
            return false;
        };
        let before = text::tail(&self.sentence[..self.start], LONGEST_ASIDE);
        let since = text::tail(&self.sentence[self.start..at], LONGEST_ASIDE);
        let began_in_them = before.rfind('(') > before.rfind(')') && !since.contains('(');
        // "Old way (never use):" forbids what it introduces.
        began_in_them && !rest.trim_start_matches(['*', ' ']).starts_with([':', CODE])
    }

    /// In "stop it by its port, never with `X`: `Y`", the colon goes on from the order.
    fn ends_an_aside(&self, colon: usize) -> bool {
        let follows_an_order = self.sentence[..self.start].ends_with(", ")
            && (self.clauses.last()).is_some_and(|last| last.mood == Mood::Do);
        follows_an_order && self.sentence[..colon].ends_with(CODE)
    }

    fn cue(&mut self, index: usize) {
        let hit = &self.hits[index];
        let at = hit.range.start;
        match hit.cue {
            Cue::Condition => self.in_condition = true,
            Cue::Forbid | Cue::Reject | Cue::Narrate | Cue::Condemn if self.in_condition => {}
            Cue::Narrate if self.in_purpose => {}
            Cue::Forbid => self.interrupt(at, State::Forbidding),
            Cue::Reject => self.interrupt(at, State::Rejecting),
            // As in 出力される, it is the ending of the verb before it.
            Cue::Narrate if self.state == State::Directing && self.is_an_ending(index) => {
                let earlier_order = self.first_verb.filter(|first| Some(*first) != self.verb);
                let start = earlier_order
                    .and(self.pause)
                    .map_or(self.start, |(pause, _)| pause);
                self.switch(start, State::Narrating);
            }
            Cue::Narrate if self.state == State::Directing => match (self.verb, self.pause) {
                (None, Some((pause, Pause::Colon))) => self.switch(pause, State::Narrating),
                (None, _) => self.switch(self.start_of_statement(at), State::Narrating),
                (Some(verb), Some((pause, _))) if verb < pause => {
                    self.switch(pause, State::Narrating)
                }
                _ => {}
            },
            Cue::Condemn => {
                let start = self
                    .start_of_aside(at)
                    .unwrap_or(0)
                    .max(self.start_of_statement(at));
                self.interrupt(start, State::Forbidding);
                if self.sentence[at..].starts_with(cues::is_unspaced) {
                    // These languages put the negation last, so it closes its clause.
                    self.switch(hit.range.end, State::Directing);
                }
            }
            // A reference orders nothing that comes after it.
            Cue::Read if self.sentence[..hit.range.end].ends_with("(see") => {}
            Cue::Contrast if self.state != State::Narrating => self.switch(at, State::Directing),
            cue if cue.is_verb() && grammar::is_imperative(self.sentence, self.hits, index) => {
                self.verb(hit)
            }
            _ => {}
        }
    }

    fn is_an_ending(&self, index: usize) -> bool {
        let (hit, before) = (&self.hits[index], self.hits[..index].last());
        self.sentence[hit.range.clone()].starts_with("され")
            && before.is_some_and(|verb| verb.cue.is_verb() && verb.range.end == hit.range.start)
            && !self.sentence[hit.range.end..].contains(char::is_alphabetic)
    }

    fn verb(&mut self, hit: &Hit) {
        let at = hit.range.start;
        let after = &self.sentence[hit.range.end..];
        let is_one_of_several = after.starts_with(',') || after.starts_with(" or ");
        let opens_clause = self.pause.is_some_and(|(pause_at, pause)| {
            let between = &self.sentence[pause_at..at];
            let near = !between.contains(CODE) && between.split_whitespace().count() <= 3;
            // In "never read, write or delete X", the comma only continues a list.
            near && (pause != Pause::Short
                || matches!(hit.cue, Cue::Execute | Cue::Direct) && !is_one_of_several
                || between.trim() == "," && after.starts_with(" it")
                || self.state == State::Narrating)
        });
        if opens_clause && self.state != State::Directing {
            self.switch(at, State::Directing);
        }
        self.first_verb.get_or_insert(at);
        self.verb = Some(at);
    }

    /// What stands in brackets is an aside, after an order or if it has a topic of its own.
    fn start_of_aside(&self, at: usize) -> Option<usize> {
        let near = text::tail(&self.sentence[..at], LONGEST_ASIDE);
        let bracket = at - near.len() + near.rfind(['(', ')', '（', '）'])?;
        let follows_an_order = self.first_verb.is_some_and(|verb| verb < bracket);
        let is_apart = follows_an_order || self.sentence[bracket..at].contains(['は', '은', '는']);
        (is_apart && self.sentence[bracket..].starts_with(['(', '（'])).then_some(bracket)
    }

    /// The last long pause, unless that only ends an aside between the subject and the verb at `verb`.
    fn start_of_statement(&self, verb: usize) -> usize {
        let ends_an_aside = |at: usize| {
            self.sentence[at..verb].trim_end() == "—"
                && self.first_verb.is_none()
                && text::tail(&self.sentence[..at], LONGEST_ASIDE).contains('—')
        };
        self.pause
            .filter(|&(at, pause)| pause == Pause::Long && !ends_an_aside(at))
            .map_or(self.start, |(at, _)| at)
    }

    /// Keeps the state that is to be resumed.
    fn interrupt(&mut self, at: usize, state: State) {
        if self.state != State::Rejecting {
            self.resumed = self.state;
        }
        self.switch(at, state);
    }

    fn switch(&mut self, at: usize, state: State) {
        let at = at.max(self.start);
        if state == self.state && at < self.sentence.len() {
            return;
        }
        let mood = match self.state {
            State::Directing => Mood::Do,
            State::Forbidding | State::Rejecting => Mood::Dont,
            State::Narrating => Mood::Mention,
        };
        if at > self.start {
            self.clauses.push(Clause {
                range: self.start..at,
                mood,
                verb: self.first_verb,
            });
        }
        (self.start, self.state) = (at, state);
        (self.first_verb, self.verb, self.pause) = (None, None, None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mood at each `X`.
    fn moods(sentence: &str) -> Vec<Mood> {
        let clauses = clauses(sentence);
        let mood_at = |at| {
            clauses
                .iter()
                .find(|clause| clause.range.contains(&at))
                .unwrap()
                .mood
        };
        sentence
            .match_indices('X')
            .map(|(at, _)| mood_at(at))
            .collect()
    }

    #[test]
    fn a_prohibition_ends_with_its_clause() {
        assert_eq!(moods("Never guess: run X"), [Mood::Do]);
        assert_eq!(moods("Never read, write or delete X"), [Mood::Dont]);
        assert_eq!(moods("Do not use X; use X"), [Mood::Dont, Mood::Do]);
        assert_eq!(
            moods("Never use X, so save it to X"),
            [Mood::Dont, Mood::Do]
        );
        assert_eq!(moods("Save it to X, not X"), [Mood::Do, Mood::Dont]);
        assert_eq!(moods("Instead of X, save it to X"), [Mood::Dont, Mood::Do]);
    }

    #[test]
    fn a_prohibition_in_brackets_ends_with_them() {
        assert_eq!(
            moods("Fetch it (never from X), and save it to X"),
            [Mood::Dont, Mood::Do]
        );
        assert_eq!(moods("Never (I mean never) write to X"), [Mood::Dont]);
        assert_eq!(moods("The old way (never use it): X"), [Mood::Dont]);
        assert_eq!(
            moods("It writes a log (never a dump) to X"),
            [Mood::Mention]
        );
        assert_eq!(moods("Never save it (or a copy) to X"), [Mood::Dont]);
    }

    #[test]
    fn a_condition_forbids_nothing() {
        assert_eq!(moods("If you don't have it, save it to X"), [Mood::Do]);
    }

    #[test]
    fn a_trailing_negation_reaches_back() {
        assert_eq!(moods("X is forbidden here"), [Mood::Dont]);
        assert_eq!(moods("X ではなく X に保存する"), [Mood::Dont, Mood::Do]);
    }

    #[test]
    fn a_description_is_no_instruction() {
        assert_eq!(moods("The daemon writes X"), [Mood::Mention]);
        assert_eq!(moods("Read what the daemon writes to X"), [Mood::Do]);
    }
}
