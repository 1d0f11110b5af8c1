//! `lost-variable`: a per-run path that one shell call makes and a later call cannot know.

use super::{Check, Fault, Hit, Model, Site, Trigger};
use crate::catalog::Catalog;
use crate::catalog::commands::Effect;
use crate::lint::extract::{PATH_MAKERS, is_private_name};
use crate::lint::index::{Resource, Use};
use crate::lint::name::{Scope, hole};

pub(super) const CHECK: Check = Check { triggers, faults };

const RULE: &str = "lost-variable";

fn triggers(_: &Catalog) -> Vec<Trigger> {
    vec![
        Trigger::on(PATH_MAKERS),
        Trigger::on(["$$", "$(", "$RANDOM", "${RANDOM"])
            .when(may_make_up_a_value)
            .for_path_variables(),
    ]
}

fn may_make_up_a_value(hit: &Hit) -> bool {
    let is_made_up = || match hole::length(hit.onward()) {
        Some(length) => is_private_name(&hit.onward()[..length]),
        None => is_private_name(&hit.onward().replace('\n', " ")),
    };
    hit.line_before().contains('=') && is_made_up()
}

fn faults<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let mut faults = Vec::new();
    for (file, carried) in model.each(|facts| &facts.carried) {
        let fault = Fault::of_command(RULE, &carried.variable, file, carried.used_at)
            .detail(&carried.variable);
        let related = vec![Site {
            file,
            span: carried.set_at,
            effect: Some(Effect::Name),
        }];
        faults.push(Fault { related, ..fault });
    }
    for resource in model
        .resources
        .iter()
        .filter(|resource| resource.scope == Scope::Temp)
    {
        faults.extend(
            resource
                .by_file()
                .filter_map(|uses| respelled(model, resource, uses)),
        );
    }
    faults
}

/// `/tmp/out-$$.txt`, spelled out again in a later call, is another file.
fn respelled<'p>(model: &Model, resource: &Resource<'p>, uses: &[Use]) -> Option<Fault<'p>> {
    let key = resource
        .name
        .holes()
        .find(|hole| *hole == "$$" || hole.contains("RANDOM"))?;
    let spells_it =
        |used: &Use| model.files[used.file].source.text[used.access.span.range()].contains(key);
    let mut written_in = None;
    let lost = uses
        .iter()
        .filter(|used| used.access.effect != Effect::Name)
        .find(|used| {
            if used.access.effect.may_write() {
                written_in = Some(used.access.step);
            }
            written_in.is_some_and(|step| step != used.access.step) && spells_it(used)
        })?;
    let related = uses.iter().map(Site::from).collect();
    Some(Fault {
        related,
        ..Fault::of_name(RULE, resource.name, lost.into()).detail(key)
    })
}
