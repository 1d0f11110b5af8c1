//! Finds cue words in prose. `rules/data/cues.toml` says what each kind means.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "kebab-case")]
pub enum Cue {
    Forbid,
    Unable,
    Reject,
    Condemn,
    Contrast,
    Condition,
    Bad,
    Damning,
    Pointer,
    Good,
    Sample,
    Symptom,
    Speaker,
    Narrate,
    Plural,
    Predicate,
    Determiner,
    Leader,
    Passive,
    Source,
    Spot,
    Glance,
    TakeIn,
    Latest,
    Actor,
    NoOrder,
    Subject,
    Gloss,
    Destination,
    Filler,
    Execute,
    Direct,
    Write,
    Edit,
    Read,
    Delete,
    Follow,
    Duty,
    Produced,
    Exists,
    Newest,
    Object,
    Elsewhere,
    Machine,
    Here,
    Neutral,
    Outcome,
    Place,
    SetUp,
}

impl Cue {
    /// It adds nothing to what a label is about.
    pub fn is_neutral(self) -> bool {
        matches!(
            self,
            Self::Neutral | Self::Bad | Self::Sample | Self::Pointer | Self::Forbid
        )
    }

    pub fn is_verb(self) -> bool {
        matches!(
            self,
            Self::Execute | Self::Direct | Self::Write | Self::Edit | Self::Read | Self::Delete
        )
    }
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub cue: Cue,
    pub range: Range<usize>,
    pub is_english: bool,
}

/// Each cue under what it starts with.
type Lexicon = HashMap<Start, Vec<Entry>, foldhash::fast::FixedState>;
type Start = [u8; 3];

struct Entry {
    spelling: Cow<'static, str>,
    cue: Cue,
    /// More letters may follow it.
    is_stem: bool,
    is_english: bool,
}

static TABLES: LazyLock<BTreeMap<Cue, BTreeMap<String, String>>> =
    LazyLock::new(|| built_in!("cues"));

/// By how a cue starts. Apart, as most text has no need of the second.
static ASCII: LazyLock<Lexicon> = LazyLock::new(|| lexicon(true));
static NOT_ASCII: LazyLock<Lexicon> = LazyLock::new(|| lexicon(false));

/// English is full of these, and no cue starts with one.
const TYPOGRAPHY: &str = "—–→←“”’…·×≤≥§";

fn lexicon(starts_in_ascii: bool) -> Lexicon {
    let mut lexicon = Lexicon::default();
    for (&cue, languages) in TABLES.iter() {
        for (language, list) in languages {
            let words = list.split(',').map(str::trim);
            for word in words.filter(|word| word.as_bytes()[0].is_ascii() == starts_in_ascii) {
                let (is_stem, is_english) = (word.ends_with('*'), language == "en");
                for spelling in spellings(word.trim_end_matches('*')) {
                    let entries = lexicon.entry(start(spelling.as_bytes())).or_default();
                    entries.push(Entry {
                        spelling,
                        cue,
                        is_stem,
                        is_english,
                    });
                }
            }
        }
    }
    lexicon
}

/// The first three letters of an ASCII word, in lower case, or the first character of any other.
fn start(text: &[u8]) -> Start {
    let is_part = |&(index, byte): &(usize, &u8)| match text[0] {
        first if first.is_ascii() => byte.is_ascii_alphabetic(),
        first => index < first.leading_ones() as usize,
    };
    let mut start = Start::default();
    for (index, byte) in text
        .iter()
        .take(start.len())
        .enumerate()
        .take_while(is_part)
    {
        start[index] = byte.to_ascii_lowercase();
    }
    start
}

/// Every word of one kind, in lower case.
pub fn words(cue: Cue) -> impl Iterator<Item = String> {
    TABLES[&cue]
        .values()
        .flat_map(|list| list.split(','))
        .map(|word| word.trim().to_lowercase())
}

/// Only ASCII case is folded, so other scripts get their capitals spelled out.
fn spellings(word: &'static str) -> impl Iterator<Item = Cow<'static, str>> {
    let mut capitalised = Vec::new();
    if !word.is_ascii() {
        let (first, rest) = word.split_at(word.ceil_char_boundary(1));
        capitalised.extend([first.to_uppercase() + rest, word.to_uppercase()]);
        capitalised.dedup();
        capitalised.retain(|other| !other.eq_ignore_ascii_case(word));
    }
    [Cow::from(word)]
        .into_iter()
        .chain(capitalised.into_iter().map(Cow::from))
}

/// The cues in `text`, in order. One word can be several kinds of cue.
pub fn find(text: &str) -> Vec<Hit> {
    let (bytes, mut hits) = (text.as_bytes(), Vec::new());
    let may_start_a_word = |&at: &usize| match bytes[at] {
        byte if byte.is_ascii_alphabetic() => at == 0 || !bytes[at - 1].is_ascii_alphabetic(),
        byte if byte.is_ascii() => false,
        _ => text
            .get(at..)
            .is_some_and(|rest| !rest.starts_with(|c| TYPOGRAPHY.contains(c))),
    };
    for at in (0..bytes.len()).filter(may_start_a_word) {
        let lexicon = if bytes[at].is_ascii() {
            &ASCII
        } else {
            &NOT_ASCII
        };
        for entry in lexicon.get(&start(&bytes[at..])).into_iter().flatten() {
            let range = at..at + entry.spelling.len();
            let is_spelled = |there: &[u8]| there.eq_ignore_ascii_case(entry.spelling.as_bytes());
            if bytes.get(range.clone()).is_some_and(is_spelled) && entry.stands_at(text, &range) {
                hits.push(Hit {
                    cue: entry.cue,
                    range,
                    is_english: entry.is_english,
                });
            }
        }
    }
    hits.sort_by_key(|hit| (hit.range.start, std::cmp::Reverse(hit.range.end), hit.cue));
    let mut longest = 0..0;
    hits.retain(|hit| {
        if hit.range.end > longest.end {
            longest = hit.range.clone();
        }
        hit.range == longest
    });
    hits
}

impl Entry {
    fn stands_at(&self, text: &str, range: &Range<usize>) -> bool {
        // "The risks" and "its writes" are things, not statements.
        let follows = |article| text[..range.start].ends_with(article);
        let is_noun = matches!(self.cue, Cue::Narrate | Cue::Condemn)
            && text[..range.end].ends_with('s')
            && [" the ", " its ", " your ", " any "]
                .into_iter()
                .any(follows);
        (self.is_stem || is_word_edge(text, range.end))
            && is_word_edge(text, range.start)
            && !is_noun
    }
}

pub fn has(text: &str, cue: Cue) -> bool {
    find(text).iter().any(|hit| hit.cue == cue)
}

/// Whether a character belongs to a script that puts no spaces around its words or particles.
pub fn is_unspaced(c: char) -> bool {
    c >= '\u{2e80}'
}

fn is_word_edge(text: &str, at: usize) -> bool {
    // Most matches are inside an English word.
    if let Some([left, right]) = text.as_bytes().get(at.wrapping_sub(1)..=at)
        && left.is_ascii_alphabetic()
        && right.is_ascii_alphabetic()
    {
        return false;
    }
    let in_word = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    let (mut before, mut after) = (text[..at].chars().rev(), text[at..].chars());
    let joins = |c: char| matches!(c, '-' | '_' | '/' | '\'' | '.');
    match (before.next(), after.next()) {
        (Some(left), Some(right)) if in_word(left) && in_word(right) => false,
        (Some(left), Some(right)) if in_word(left) && joins(right) => {
            !after.next().is_some_and(in_word)
        }
        (Some(left), Some(right)) if joins(left) && in_word(right) => {
            !before.next().is_some_and(in_word)
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cues_are_whole_words() {
        assert!(has("NEVER do it", Cue::Forbid));
        assert!(!has("nevertheless, see never-land.md", Cue::Forbid));
    }

    #[test]
    fn the_longer_cue_wins() {
        assert!(!has("Don't forget the tests", Cue::Forbid));
    }

    #[test]
    fn capitals_match_in_any_script() {
        assert!(has("Сохраните отчёт", Cue::Write));
        assert!(has("Évitez cela", Cue::Forbid));
    }
}
