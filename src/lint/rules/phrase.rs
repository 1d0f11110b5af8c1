//! The rules that match what a sentence orders in words: all that they know is in their TOML.

use super::{Check, Fault, Model, Trigger};
use crate::catalog::Catalog;
use crate::catalog::pattern::Phrase;
use crate::catalog::rule::Rule;
use crate::lint::extract::document::{Kind, Mood, Step};

pub(super) const CHECK: Check = Check { triggers, faults };

fn phrases(catalog: &Catalog) -> impl Iterator<Item = (&Rule, &Phrase)> {
    catalog
        .rules()
        .flat_map(|rule| rule.phrases.iter().map(move |phrase| (rule, phrase)))
}

fn triggers(catalog: &Catalog) -> Vec<Trigger> {
    phrases(catalog)
        .map(|(rule, phrase)| Trigger::phrase(&phrase.keywords).strict(rule.strict))
        .collect()
}

fn faults<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let is_an_order =
        |(_, step): &(usize, &Step)| step.kind == Kind::Prose && step.stance.mood == Mood::Do;
    let (phrases, mut faults) = (phrases(model.catalog).collect::<Vec<_>>(), Vec::new());
    for (file, Step { text, .. }) in model.each(|facts| &facts.steps).filter(is_an_order) {
        let lowercase = text.text().to_ascii_lowercase().replace(['\n', '*'], " ");
        for (rule, phrase) in &phrases {
            let Some(range) = phrase.find(&lowercase) else {
                continue;
            };
            let resource = phrase
                .resource
                .as_deref()
                .unwrap_or(&text.text()[range.clone()]);
            faults.push(Fault::of_command(
                &rule.id,
                resource,
                file,
                text.span(range),
            ));
        }
    }
    faults
}
