//! The stance that a block takes from what surrounds it: its lead-in, list, tags and headings.

use std::collections::HashMap;
use std::iter::successors;
use std::ops::Range;

use super::label::{Label, label_mood};
use super::{Mood, Stance, clause};
use crate::lint::syntax::markdown::{Block, Body, CODE, Outline};
use crate::text::{Excerpt, words};

pub struct Context<'o> {
    document: &'o Excerpt,
    outline: &'o Outline<'o>,
    outer: Stance,
    labels: HashMap<usize, Label>,
    labelled_tags: Vec<(Range<usize>, Mood)>,
}

impl<'o> Context<'o> {
    pub fn new(document: &'o Excerpt, outline: &'o Outline, outer: Stance) -> Self {
        let labelled_tags = (outline.tagged.iter())
            .filter_map(|(range, name)| {
                Some((range.clone(), label_mood(&name.replace(['-', '_'], " "))?))
            })
            .collect();
        Self {
            document,
            outline,
            outer,
            labels: HashMap::new(),
            labelled_tags,
        }
    }

    /// The nearest label decides, so "Good:" holds under the heading "Anti-patterns".
    pub fn stance(&mut self, block: &Block) -> Stance {
        let blocks = &self.outline.blocks;
        let lead = block
            .lead
            .filter(|&lead| matches!(block.body, Body::Code { .. }) || self.ends_in_colon(lead));
        let intros = successors(block.intro, |&intro| blocks[intro].intro);
        let near: Vec<_> = lead
            .into_iter()
            .chain(intros)
            .map(|index| self.label(index))
            .collect();
        let headings: Vec<_> = successors(block.heading, |&heading| blocks[heading].heading)
            .map(|index| self.label(index))
            .collect();
        let tag = self
            .labelled_tags
            .iter()
            .find(|(range, _)| range.contains(&block.range.start));
        let verdict = |label: &Label| Some((label.mood?, label.start));
        // "Run this:" asks for a command, whatever output its section goes on to show.
        let is_asked_for = near
            .first()
            .is_some_and(|label| label.says_run || label.is_an_order);
        let still_holds = |&(mood, _): &(Mood, usize)| mood != Mood::Mention || !is_asked_for;
        let may_be_a_cure =
            matches!(block.body, Body::Code { .. }) && lead.is_some() && !near[0].describes;
        let mut governing =
            (headings.iter()).filter(|heading| !(heading.says_symptom && may_be_a_cure));
        let is_a_description = self.is_translated(block)
            || self.only_names_commands(block)
            || near.first().is_some_and(|column| column.says_gloss) && self.is_beside_code(block);
        let decided = is_a_description
            .then_some((Mood::Mention, block.range.start))
            .or_else(|| near.iter().find_map(verdict))
            .or(tag.map(|(range, mood)| (*mood, range.start)))
            .or_else(|| governing.find_map(verdict).filter(still_holds))
            .filter(|_| self.outer.mood == Mood::Do);
        let nearest = near.first().or(headings.first());
        let row_says_place = self
            .row_head(block)
            .is_some_and(|head| self.label(head).says_place);
        Stance {
            mood: decided.map_or(self.outer.mood, |(mood, _)| mood),
            label: decided
                .map(|(_, at)| self.document.span(at..at).start)
                .or(self.outer.label),
            is_listed_as_a_place: row_says_place
                || nearest.map_or(self.outer.is_listed_as_a_place, |label| label.says_place),
            goes_on_from: nearest.map_or(self.outer.goes_on_from, |label| label.open_order),
            is_in_a_code_block: self.outer.is_in_a_code_block,
            set_up: self.outer.set_up || near.iter().chain(&headings).any(|label| label.set_up),
            is_listed_to_run: near.iter().any(|label| label.says_run),
            is_listed_to_follow: near.iter().any(|label| label.says_follow),
        }
    }

    /// The first cell of a row, if the block is the second.
    fn row_head(&self, cell: &Block) -> Option<usize> {
        let blocks = &self.outline.blocks;
        let before = blocks
            .partition_point(|block| block.range.start < cell.range.start)
            .checked_sub(1)?;
        (cell.column == Some(1) && blocks[before].column == Some(0)).then_some(before)
    }

    /// The row is about an option, a command or a function.
    fn is_beside_code(&self, cell: &Block) -> bool {
        self.row_head(cell).is_some_and(|head| {
            let head = self.outline.prose(&self.outline.blocks[head]).masked;
            head.starts_with(CODE) && words::of(&head).next().is_none()
        })
    }

    /// `git stash` in a first column is what its row is about. With a flag or a path, it is there to be copied.
    fn only_names_commands(&self, cell: &Block) -> bool {
        let text = &self.outline.text[cell.range.clone()];
        let is_in_a_name = |c: char| c.is_ascii_lowercase() || " `,".contains(c);
        cell.column == Some(0) && text.starts_with('`') && text.chars().all(is_in_a_name)
    }

    /// In a table of equivalents, the first column has the commands that the next one replaces.
    fn is_translated(&self, cell: &Block) -> bool {
        let program = |block: &Block| {
            let code = self.outline.text[block.range.clone()].strip_prefix('`')?;
            Some(words::leading_identifier(code)).filter(|word| code[word.len()..].starts_with(' '))
        };
        let blocks = &self.outline.blocks;
        let next =
            blocks.get(blocks.partition_point(|block| block.range.start <= cell.range.start));
        let beside = next.filter(|next| cell.column == Some(0) && next.column == Some(1));
        program(cell)
            .zip(beside.and_then(program))
            .is_some_and(|(old, new)| old != new)
    }

    /// As it is written.
    pub fn lead_in(&self, block: &Block) -> &str {
        block.lead.map_or("", |lead| {
            &self.outline.text[self.outline.blocks[lead].range.clone()]
        })
    }

    pub fn tells_to_run(&mut self, block: &Block) -> bool {
        block.lead.is_some_and(|lead| self.label(lead).says_run)
    }

    fn ends_in_colon(&self, index: usize) -> bool {
        clause::ends_in_colon(&self.outline.prose(&self.outline.blocks[index]).masked)
    }

    fn label(&mut self, index: usize) -> Label {
        let block = &self.outline.blocks[index];
        let read = || Label::of(block, &self.outline.prose(block).masked);
        *self.labels.entry(index).or_insert_with(read)
    }
}
