//! All that one file says about paths which have to move together: each place where it spells one
//! out, and each access.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::family::Family;
use super::strays::Strays;
use crate::lint::access::{Access, path};
use crate::lint::document::{self, Kind, Prompt, Step};
use crate::lint::project::{self, File};
use crate::text::{Span, words};

/// Comparing patterns with names is quadratic, and no real file comes near this.
const MAX_PATTERNS: usize = 200;

/// A file that has something to repair.
pub struct Page<'p> {
    pub index: usize,
    pub file: &'p File,
    pub frontmatter: &'p str,
    pub strays: Strays,
    lists_tools: OnceLock<bool>,
}

pub struct Mention {
    /// An index into the file's prompts, and the range in that prompt.
    pub prompt: usize,
    pub range: Range<usize>,
    pub span: Span,
    /// The part that a private directory replaces: the temp directory, or all but the file name.
    pub root: usize,
}

#[derive(Default)]
pub struct Group<'p> {
    pub families: Vec<Family>,
    /// Both in the order of the text.
    pub mentions: Vec<Mention>,
    pub accesses: Vec<&'p Access>,
}

impl<'p> Page<'p> {
    pub fn new(index: usize, file: &'p File) -> Self {
        Self {
            index,
            file,
            frontmatter: &file.source.text[document::frontmatter(&file.source.text).unwrap_or_default()],
            strays: Strays::of(file),
            lists_tools: OnceLock::new(),
        }
    }

    /// A skill that lists its allowed tools would prompt, or stop, at a new command.
    pub fn lists_tools(&self) -> bool {
        let lists_tools =
            |text: &str| text[document::frontmatter(text).unwrap_or_default()].contains("\nallowed-tools:");
        let skill = || {
            self.file.path.ancestors().skip(1).find_map(|folder| project::read(&folder.join("SKILL.md")).ok())
        };
        *self
            .lists_tools
            .get_or_init(|| lists_tools(self.frontmatter) || skill().is_some_and(|skill| lists_tools(&skill)))
    }

    pub fn text(&self, span: Span) -> &'p str {
        &self.file.source.text[span.range()]
    }

    pub fn prompt(&self, mention: &Mention) -> &Prompt {
        &self.file.prompts[mention.prompt]
    }

    /// The index of the innermost step at an offset: a command rather than the clause around it.
    pub fn step_at(&self, offset: usize) -> Option<(usize, &'p Step)> {
        let steps = &self.file.steps;
        let started = steps[..steps.partition_point(|step| step.text.whole_span().start <= offset)]
            .iter()
            .enumerate()
            .rev();
        let mut near = started.skip_while(|(_, step)| {
            matches!(step.kind, Kind::InlineCommand | Kind::HostCommand)
                && !step.text.whole_span().contains(offset)
        });
        near.next().filter(|(_, step)| step.text.whole_span().contains(offset))
    }

    /// Every place where `find` finds something in a prompt, given as a range and the length of its root.
    pub fn mentions(&self, find: impl Fn(&str) -> Vec<(Range<usize>, usize)>) -> Vec<Mention> {
        let prompts = self.file.prompts.iter().enumerate();
        prompts
            .flat_map(|(prompt, Prompt { text, .. })| {
                find(text.text()).into_iter().map(move |(range, root)| Mention {
                    prompt,
                    span: text.span(range.clone()),
                    range,
                    root,
                })
            })
            .collect()
    }

    /// The groups of temp paths, and one for each of the `other` names.
    pub fn groups(&self, other: &[&str]) -> Vec<Group<'p>> {
        let mut mentions = self.mentions(temp_paths);
        other.iter().for_each(|name| mentions.extend(self.mentions(|text| spellings(text, name))));
        let mut accesses: Vec<_> = (self.file.facts.accesses.iter())
            .filter(|access| path::temp_root(&access.path).is_some() || other.contains(&access.path.as_str()))
            .collect();

        accesses.sort_by_key(|access| access.span);

        let mut sets = Sets::default();
        let of_mentions: Vec<_> = mentions
            .iter()
            .map(|mention| sets.add(Family::of(&path::normalise(self.text(mention.span)))))
            .collect();
        let of_accesses: Vec<_> = accesses.iter().map(|access| sets.add(Family::of(&access.path))).collect();
        // `/tmp/$name.txt` is spelled as one family and resolved to another.
        let spelled: HashMap<_, _> =
            mentions.iter().map(|mention| mention.span.start).zip(&of_mentions).collect();
        for (access, &family) in accesses.iter().zip(&of_accesses) {
            spelled.get(&access.span.start).into_iter().for_each(|&&written| sets.join(written, family));
        }
        sets.join_covered();

        let mut groups: Vec<Group> = sets.families.iter().map(|_| Group::default()).collect();
        mentions
            .into_iter()
            .zip(of_mentions)
            .for_each(|(mention, family)| groups[sets.leader(family)].mentions.push(mention));
        accesses
            .into_iter()
            .zip(of_accesses)
            .for_each(|(access, family)| groups[sets.leader(family)].accesses.push(access));
        (0..groups.len())
            .for_each(|family| groups[sets.leader(family)].families.push(sets.families[family].clone()));
        groups.retain(|group| !group.accesses.is_empty());
        groups
    }
}

impl Group<'_> {
    pub fn has_access_at(&self, mention: &Mention) -> bool {
        self.accesses
            .get(self.accesses.partition_point(|access| access.span.end <= mention.span.start))
            .is_some_and(|access| access.span.overlaps(mention.span))
    }
}

fn temp_paths(text: &str) -> Vec<(Range<usize>, usize)> {
    let lines = path::temp_lines(text);
    let ranges = lines.flat_map(|(at, line)| {
        path::temp_paths(line).into_iter().map(move |range| at + range.start..at + range.end)
    });
    ranges.map(|range| (range.clone(), path::temp_root(&text[range]).unwrap_or(0))).collect()
}

/// `name` and `./name`, or `~/name` and `$HOME/name`.
fn spellings(text: &str, name: &str) -> Vec<(Range<usize>, usize)> {
    let (below, prefixes) =
        name.strip_prefix('~').map_or((name, &["./", ""][..]), |below| (below, &["~", "$HOME", "${HOME}"]));
    let whole = |(at, _)| {
        let start = prefixes.iter().find_map(|prefix| text[..at].strip_suffix(prefix))?.len();
        let end = at + below.len();
        let is_whole = path::can_start(text, start)
            && path::length(&text[end..]) == 0
            && !text[end..].starts_with(words::is_identifier_char);
        is_whole.then(|| (start..end, end - start - path::file_name(name).len()))
    };
    text.match_indices(below).filter_map(whole).collect()
}

/// Disjoint sets of families.
#[derive(Default)]
struct Sets {
    families: Vec<Family>,
    indexes: HashMap<Family, usize>,
    parents: Vec<usize>,
}

impl Sets {
    fn add(&mut self, family: Family) -> usize {
        *self.indexes.entry(family).or_insert_with_key(|family| {
            self.families.push(family.clone());
            self.parents.push(self.parents.len());
            self.parents.len() - 1
        })
    }

    fn leader(&self, mut member: usize) -> usize {
        while self.parents[member] != member {
            member = self.parents[member];
        }
        member
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.leader(one), self.leader(other));
        self.parents[one.max(other)] = one.min(other);
    }

    fn join_covered(&mut self) {
        let all = 0..self.families.len();
        let patterns: Vec<_> = all.clone().filter(|&index| self.families[index].varies()).collect();
        for other in all {
            // With too many to compare, any of them may cover any name.
            let covers = |&&pattern: &&usize| {
                patterns.len() > MAX_PATTERNS || self.families[pattern].covers(&self.families[other])
            };
            let covering: Vec<_> = patterns.iter().take(MAX_PATTERNS).filter(covers).copied().collect();
            covering.into_iter().for_each(|pattern| self.join(pattern, other));
        }
    }
}
