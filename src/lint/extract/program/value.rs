//! What an expression yields, as far as that is a string or a list of strings.

use std::ops::Range;

use crate::lint::name::{Key, hole, meaning, temp};
use crate::text::{self, Excerpt};

/// More is dropped, so that `a = a + a`, repeated, costs nothing.
const MAX_TEXT: usize = 4096;
const MAX_PARTS: usize = 64;
const LONGEST_HOLE: usize = 60;
const PROCESS_IDS: [&str; 4] = ["process.pid", "process.ppid", "os.getpid()", "os.getppid()"];

#[derive(Clone, Default)]
pub struct Value {
    /// With a hole in braces for whatever is not known.
    pub text: String,
    /// Where it is used.
    pub range: Range<usize>,
    /// The pieces of a string or the items of a list, each with where it is written.
    pub parts: Vec<(String, Range<usize>)>,
    pub is_list: bool,
}

impl Value {
    pub fn known(text: &str, range: Range<usize>) -> Self {
        let text = text::head(text, MAX_TEXT).to_owned();
        Self {
            parts: vec![(text.clone(), range.clone())],
            text,
            range,
            is_list: false,
        }
    }

    /// It is named for the input that tells runs apart best, or else for how it is `written`.
    pub fn unknown(written: &str, range: Range<usize>, inputs: &[Self]) -> Self {
        let plain = text::head(written, LONGEST_HOLE).replace(|c| "{}\"'`$\n".contains(c), "");
        let own = format!("{{{}}}", plain.trim());
        let holes: Vec<_> = inputs
            .iter()
            .flat_map(|input| hole::all(&input.text))
            .collect();
        let telling = match holes.iter().map(|&hole| (hole::key(hole), hole)).max() {
            Some((key, best)) if key > Key::Weak => (key > hole::key(&own)).then_some(best),
            // Tidying an id does not take its fallback away.
            _ => holes
                .into_iter()
                .find(|hole| hole::is_an_id_with_a_fallback(hole))
                .filter(|_| hole::key(&own) < Key::PerRun && !meaning::is_digest(&own)),
        };
        Self::known(telling.unwrap_or(&own), range)
    }

    /// Lists within it are spread out.
    pub fn list(items: Vec<Self>, range: Range<usize>) -> Self {
        let parts = |item: Self| {
            if item.is_list {
                item.parts
            } else {
                vec![(item.text, item.range)]
            }
        };
        let parts: Vec<_> = items.into_iter().flat_map(parts).take(MAX_PARTS).collect();
        let words: Vec<_> = parts.iter().map(|(word, _)| word.as_str()).collect();
        let text = format!(
            "{{{}}}",
            text::head(&words.join(" "), LONGEST_HOLE).replace(['{', '}'], "")
        );
        Self {
            text,
            range,
            parts,
            is_list: true,
        }
    }

    pub fn joined(pieces: Vec<Self>, range: Range<usize>) -> Self {
        if pieces.iter().any(|piece| piece.is_list) {
            return Self::list(pieces, range);
        }
        let text: String = pieces.iter().map(|piece| piece.text.as_str()).collect();
        let parts: Vec<_> = pieces.into_iter().flat_map(|piece| piece.parts).collect();
        let whole = Self::known(&text, range);
        if parts.len() > MAX_PARTS || text.len() > MAX_TEXT {
            whole
        } else {
            Self { parts, ..whole }
        }
    }

    pub fn path(components: &[Self], range: Range<usize>) -> Self {
        let texts: Vec<_> = components.iter().map(|part| part.text.as_str()).collect();
        Self::known(&texts.join("/"), range)
    }

    /// Each `%s` and each hole of the template takes the next of the values.
    pub fn formatted(template: &str, values: &Self, range: Range<usize>) -> Self {
        let (mut filled, mut rest) = (String::new(), template);
        for (value, _) in &values.parts {
            let Some(at) = rest.find(['%', '{']) else {
                break;
            };
            let length = match &rest[at..] {
                percent if percent.starts_with('%') => percent
                    .find(char::is_alphabetic)
                    .map(|end| percent.ceil_char_boundary(end + 1)),
                brace => hole::length(brace),
            };
            filled.extend([&rest[..at], value]);
            rest = &rest[at + length.unwrap_or(1)..];
        }
        Self::known(&(filled + rest), range)
    }

    /// A temp path counts even as a fallback. Any other constant one is kept as the shell writes it.
    pub fn either(mut choices: Vec<Self>, range: Range<usize>) -> Self {
        choices.retain(|choice| !choice.range.is_empty());
        if choices.first().is_some_and(Self::is_always_set) {
            choices.truncate(1);
        }
        let value = match (choices.iter().position(Self::is_temp), &choices[..]) {
            (Some(index), _) => choices.swap_remove(index),
            (None, [first, last]) if first.is_a_hole() && last.is_a_constant() => {
                let name = first.text.trim_matches(['$', '{', '}']);
                Self::known(&format!("${{{name}:-{}}}", last.text), range.clone())
            }
            (None, [first, last]) if first.is_a_hole() && last.is_a_runs_own() => last.clone(),
            (None, _) => choices.into_iter().next().unwrap_or_default(),
        };
        Self { range, ..value }
    }

    pub fn is_temp(&self) -> bool {
        temp::root(&self.text).is_some()
    }

    pub fn is_a_hole(&self) -> bool {
        !self.is_list && hole::length(&self.text) == Some(self.text.len())
    }

    /// As the key `"session_id"` does.
    pub fn names_an_id(&self) -> bool {
        self.is_a_constant() && hole::key(&self.text) > Key::Weak
    }

    fn is_always_set(&self) -> bool {
        self.text == "${HOME}" || self.is_a_process_id() || hole::is_given_to_each_hook(&self.text)
    }

    fn is_a_process_id(&self) -> bool {
        PROCESS_IDS.contains(&self.text.trim_matches(['{', '}']))
    }

    fn is_a_runs_own(&self) -> bool {
        self.is_a_hole() && (hole::key(&self.text) == Key::PerRun || self.is_a_process_id())
    }

    fn is_a_constant(&self) -> bool {
        !self.text.is_empty() && hole::all(&self.text).is_empty()
    }

    /// Itself, or the items of a list.
    pub fn items(&self) -> Vec<(&str, Range<usize>)> {
        match self.is_list {
            true => self
                .parts
                .iter()
                .map(|(text, range)| (text.as_str(), range.clone()))
                .collect(),
            false => vec![(&self.text, self.range.clone())],
        }
    }

    /// Where each part is written. A wrapper only adds its program to what a caller below gives it, so that is
    /// counted as a part of the call.
    fn places(&self) -> Vec<Range<usize>> {
        let mut ranges = self.parts.iter().map(|(_, range)| range);
        let call = ranges.find(|range| self.is_list && range.start >= self.range.end);
        let place = |(text, range): &(String, Range<usize>)| match call {
            Some(call) if self.range.contains(&range.start) && !text.contains('/') => call.clone(),
            _ => range.clone(),
        };
        self.parts.iter().map(place).collect()
    }

    /// As the shell would get it. The items of a list are quoted.
    pub fn command_line(&self, source: &Excerpt) -> Excerpt {
        let places = self.places();
        let is_in_order =
            (places.windows(2)).all(|pair| pair[0] == pair[1] || pair[0].end <= pair[1].start);
        let mut line = Excerpt::default();
        for ((text, _), range) in self.parts.iter().zip(&places) {
            let range = if is_in_order { range } else { &self.range };
            match self.is_list {
                true => line.push_as(
                    &format!("{0}{text}{0} ", quote_for(text)),
                    source,
                    range.clone(),
                ),
                false if source.text()[range.clone()] == *text => line.push(source, range.clone()),
                false => line.push_as(text, source, range.clone()),
            }
        }
        line
    }
}

/// In a temp directory, or in the home directory.
pub fn is_in_a_shared_place(path: &str) -> bool {
    temp::root(path).is_some() || path.starts_with("~/") || path.starts_with("${HOME}/")
}

/// What makes one shell word of a text.
pub fn quote_for(text: &str) -> &'static str {
    if text.contains('\'') { "\"" } else { "'" }
}
