//! Applies the `promptlint: ignore` comments.

use std::collections::HashSet;

use crate::catalog::commands::Effect;
use crate::catalog::rule::Rule;
use crate::lint::index::Index;
use crate::lint::rules::{Fault, Site, unused_suppression};
use crate::text::Span;

pub fn apply(index: &Index, faults: &mut Vec<Fault>, runs_in: impl Fn(usize, &Rule) -> bool) {
    let mut comments = Comments {
        index,
        used: HashSet::new(),
    };
    let unused: Vec<_> = faults
        .extract_if(.., |fault| fault.rule == unused_suppression::RULE)
        .collect();
    faults.retain_mut(|fault| comments.leave(fault));
    for fault in unused {
        let Site { file, span, .. } = fault.site;
        let had_no_chance = index
            .project
            .catalog
            .rule(&fault.resource)
            .is_some_and(|rule| !runs_in(file, rule));
        let is_used = comments
            .used
            .contains(&(file, span, fault.resource.as_str()));
        if !had_no_chance && !is_used && !comments.silence(fault.rule, fault.site) {
            faults.push(fault);
        }
    }
}

struct Comments<'p> {
    index: &'p Index<'p>,
    /// Each by its file, its place and its rule.
    used: HashSet<(usize, Span, &'p str)>,
}

impl Comments<'_> {
    /// Takes the covered sites out of a fault. It stays if the same is done somewhere uncovered, but
    /// the reads of a file go with the write that was accepted.
    fn leave(&mut self, fault: &mut Fault) -> bool {
        fault
            .related
            .retain(|site| !self.silence(fault.rule, *site));
        let first = fault.site;
        if !self.silence(fault.rule, first) {
            return true;
        }
        let is_like =
            |site: &&Site| site.effect == first.effect || site.effect.is_some_and(Effect::writes);
        let next = fault
            .related
            .iter()
            .filter(|site| site.file == first.file)
            .find(is_like);
        next.map(|site| fault.site = *site).is_some()
    }

    fn silence(&mut self, rule: &str, site: Site) -> bool {
        let comments = self.index.files[site.file].facts.suppressions.iter();
        let covering = comments
            .filter(|comment| comment.covers.contains(site.span.start) && comment.rule == rule);
        covering
            .map(|comment| self.used.insert((site.file, comment.span, &comment.rule)))
            .count()
            > 0
    }
}
