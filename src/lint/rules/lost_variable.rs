//! `lost-variable`: a per-run path that one shell call makes and a later call cannot know.

use super::{Fault, Model, Site};
use crate::catalog::commands::Effect;
use crate::lint::access::path;
use crate::lint::resource::{Resource, Scope, Use};

const RULE: &str = "lost-variable";

pub fn check<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let mut faults = Vec::new();
    for (file, checked) in model.files.iter().enumerate() {
        for carried in &checked.facts.carried {
            let mut fault =
                Fault::of_command(RULE, &carried.variable, file, carried.used_at).detail(&carried.variable);
            fault.related.push(Site { file, span: carried.set_at, effect: Some(Effect::Name) });
            faults.push(fault);
        }
    }
    for resource in model.resources.iter().filter(|resource| resource.scope == Scope::Temp) {
        faults.extend(resource.by_file().filter_map(|uses| respelled(model, resource, uses)));
    }
    faults
}

/// `/tmp/out-$$.txt`, spelled out again in a later call, is another file.
fn respelled<'p>(model: &Model, resource: &Resource, uses: &[Use]) -> Option<Fault<'p>> {
    let key = path::variable_parts(resource.name)
        .into_iter()
        .find(|part| *part == "$$" || part.contains("RANDOM"))?;
    let spells_it = |used: &&Use| model.files[used.file].source.text[used.access.span.range()].contains(key);
    let mut written_in = None;
    let lost = uses.iter().find(|used| {
        if used.access.effect.may_write() {
            written_in = Some(used.access.step);
        }
        used.access.effect != Effect::Name
            && spells_it(used)
            && written_in.is_some_and(|step| step != used.access.step)
    })?;
    let related = uses.iter().map(Site::from).collect();
    Some(Fault { related, ..Fault::new(RULE, resource.name, lost.into()).detail(key) })
}
