//! `unqualified-output`: working data under a constant name in the home directory, above the
//! checkout, in a shared scratchpad, or in the checkout itself.

use super::{Fault, Model};
use crate::catalog::commands::Effect;
use crate::catalog::vocabulary::NAMES;
use crate::lint::access::path;
use crate::lint::resource::{Key, Resource, Scope, Use};

const RULE: &str = "unqualified-output";

pub fn check<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    let constant = |resource: &&Resource| resource.key == Key::Constant && !path::is_pattern(resource.name);
    let resources = model.resources.iter().filter(constant);
    resources
        .flat_map(|resource| resource.by_file().filter_map(|uses| fault(model, resource, uses)))
        .collect()
}

fn fault<'p>(model: &Model, resource: &Resource, uses: &[Use]) -> Option<Fault<'p>> {
    let written = uses.iter().position(|used| {
        used.access.effect == Effect::Overwrite
            && !model.files[used.file].steps[used.access.step].stance.set_up
    })?;
    let later = |wanted: fn(Effect) -> bool| uses[written..].iter().any(|used| wanted(used.access.effect));
    let is_scratch = path::is_scratch(resource.name);
    let is_loose = resource.name.matches('/').count() == 1 && path::file_name(resource.name).contains('.');
    let is_working_data =
        is_scratch || !path::is_setting(resource.name) && (is_loose || later(Effect::reads));
    let shared_by = match resource.scope {
        Scope::Scratchpad => "all agents of the session",
        _ if uses[written].access.is_copy => return None,
        Scope::Home if is_working_data => "all of the user's runs",
        Scope::AboveCheckout if is_scratch || is_loose => "all sibling worktrees",
        Scope::Checkout if later(|effect| effect == Effect::Delete) || is_scratch && later(Effect::reads) => {
            "all agents in the checkout"
        }
        Scope::Checkout if is_stray(resource.name) => {
            return Some(Fault::of_uses(RULE, resource.name, uses).variant("unread"));
        }
        _ => return None,
    };
    Some(Fault::of_uses(RULE, resource.name, uses).detail(shared_by))
}

/// A file at the top of the checkout that is not one of the project's own.
fn is_stray(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.contains('.') && !name.contains('/') && !NAMES.deliverables.iter().any(|own| name.starts_with(own))
}
