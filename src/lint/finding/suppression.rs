//! Applies the `promptlint: ignore` comments, and reports those that do nothing.

use std::collections::HashSet;

use crate::catalog::commands::Effect;
use crate::catalog::rule::Rule;
use crate::lint::project::Project;
use crate::lint::rules::{Fault, Site};

const UNUSED: &str = "unused-suppression";

pub fn apply(project: &Project, faults: &mut Vec<Fault>, runs_in: impl Fn(usize, &Rule) -> bool) {
    let mut comments = Comments { project, used: HashSet::new() };
    faults.retain_mut(|fault| comments.leave(fault));

    for (file, checked) in project.files.iter().enumerate().filter(|(_, checked)| checked.selected) {
        for (index, suppression) in checked.suppressions.iter().enumerate() {
            let fault = Fault::of_command(UNUSED, &suppression.rule, file, suppression.span);
            let fault = match project.workspace.catalog.rule(&suppression.rule) {
                None if suppression.rule.is_empty() => fault.variant("nameless"),
                None => fault.variant("unknown"),
                Some(rule)
                    if rule.id != UNUSED
                        && runs_in(file, rule)
                        && !comments.used.contains(&(file, index)) =>
                {
                    fault
                }
                Some(_) => continue,
            };
            faults.extend((!comments.silence(UNUSED, fault.site)).then_some(fault));
        }
    }
}

struct Comments<'p> {
    project: &'p Project<'p>,
    /// Each by its file, and its index there.
    used: HashSet<(usize, usize)>,
}

impl Comments<'_> {
    /// Takes the covered sites out of a fault. It stays if the same is done somewhere uncovered, but
    /// the reads of a file go with the write that was accepted.
    fn leave(&mut self, fault: &mut Fault) -> bool {
        fault.related.retain(|site| !self.silence(fault.rule, *site));
        let first = fault.site;
        if !self.silence(fault.rule, first) {
            return true;
        }
        let is_like = |site: &&Site| site.effect == first.effect || site.effect.is_some_and(Effect::writes);
        let next = fault.related.iter().filter(|site| site.file == first.file).find(is_like);
        next.map(|site| fault.site = *site).is_some()
    }

    fn silence(&mut self, rule: &str, site: Site) -> bool {
        let suppressions = self.project.files[site.file].suppressions.iter().enumerate();
        let covering = suppressions
            .filter(|(_, comment)| comment.covers.contains(site.span.start) && comment.rule == rule);
        covering.map(|(index, _)| self.used.insert((site.file, index))).count() > 0
    }
}
