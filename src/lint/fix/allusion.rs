//! Prose and comments that say where a file goes without naming it: "Extract it to /tmp".

use std::ops::Range;

use super::Edit;
use super::group::{Mention, Page};
use crate::lint::extract::document::{Kind, Mood, Step};
use crate::lint::name::{spelling, temp};
use crate::lint::syntax::shell::shape::Quoting;
use crate::text::Span;

/// How far an allusion can be from the path that it is about.
const NEARBY: usize = 250;
const IN_ITS_PARAGRAPH: usize = 500;
const LEAD_INS: [&str; 8] = [
    "-dir ", " to ", " in ", " into ", " under ", "(to ", " use ", "(use ",
];

#[derive(Clone, Copy)]
pub struct Allusion {
    /// In its prompt.
    pub at: usize,
    /// It is about any call, so the variable of one block cannot take its place.
    pub is_general: bool,
    span: Span,
    is_bare_prose: bool,
}

impl Allusion {
    pub fn edit(&self, directory: &str) -> Edit {
        let text = if self.is_bare_prose {
            format!("`{directory}`")
        } else {
            directory.to_owned()
        };
        Edit {
            span: self.span,
            text,
        }
    }
}

/// Gives each allusion to the nearest of the mentions, which are in order.
pub fn attach(page: &Page, mentions: &mut [Mention]) {
    for found in page.mentions(bare_roots) {
        let at = found.span.start;
        let Some((_, step)) = page.step_at(at) else {
            continue;
        };
        let is_general = is_a_flag_alone(step);
        let is_a_remark = if step.kind == Kind::Prose || is_general {
            step.stance.mood == Mood::Do
        } else {
            step.kind == Kind::ShellBlock && page.quoting(found.span) == Some(Quoting::Comment)
        };
        let next = mentions.partition_point(|mention| mention.span.start < at);
        let is_near = |index: &usize| {
            let beside = mentions
                .get(*index)
                .filter(|mention| mention.prompt == found.prompt);
            let gap = beside.map(|mention| {
                &page.source[at.min(mention.span.start)..at.max(mention.span.start)]
            });
            gap.is_some_and(|gap| {
                let reach = if gap.lines().any(str::is_empty) {
                    NEARBY
                } else {
                    IN_ITS_PARAGRAPH
                };
                gap.len() < reach && !gap.contains("\n##")
            })
        };
        let nearest = [Some(next), next.checked_sub(1)]
            .into_iter()
            .flatten()
            .find(is_near);
        if let Some(index) = nearest.filter(|_| is_a_remark) {
            let is_bare_prose = !page.prompt(&found).is_code(found.range.start);
            mentions[index].allusions.push(Allusion {
                at: found.range.start,
                is_general,
                span: found.span,
                is_bare_prose,
            });
        }
    }
}

/// `--local-dir /tmp`, in a sentence.
fn is_a_flag_alone(step: &Step) -> bool {
    step.kind == Kind::InlineCommand && step.text.text().starts_with("--")
}

fn bare_roots(text: &str) -> Vec<(Range<usize>, usize)> {
    let in_line = |(start, line): (usize, &str)| -> Vec<_> {
        let bare = |(at, _): (usize, &str)| {
            let root = temp::root(&line[at..])?;
            let is_led_to = LEAD_INS
                .iter()
                .any(|word| line[..at].trim_end_matches('`').ends_with(word));
            let is_bare = spelling::length(line[at + root..].trim_start_matches('/')) == 0;
            (is_led_to && is_bare).then_some((
                start + at..start + at + root + usize::from(line[at + root..].starts_with('/')),
                root,
            ))
        };
        line.match_indices('/').filter_map(bare).collect()
    };
    let names_others = |line: &str| line.contains("TMPDIR") || line.contains("TEMP%");
    let lines = temp::lines(text).filter(|(_, line)| !names_others(line));
    lines.flat_map(in_line).collect()
}
