//! Fills in a rule's texts.

use crate::lint::name::{hole, spelling};

/// In one pass, so that a resource that itself holds `{name}` stays as it is.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some(at) = rest.find('{') {
        let (slot, value) = values
            .iter()
            .find(|(slot, _)| rest[at..].starts_with(slot))
            .unwrap_or(&("{", "{"));
        filled.extend([&rest[..at], value]);
        rest = &rest[at + slot.len()..];
    }
    filled + rest
}

/// The resource's file name without its key, and without anything that a shell would act on.
pub fn pastable_name(resource: &str) -> String {
    let mut name = spelling::file_name(resource).to_owned();
    for part in hole::all(spelling::file_name(resource)) {
        name = name.replacen(part, "", 1);
    }
    name.retain(|c| c.is_alphanumeric() || "._-".contains(c));
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let stem = stem.trim_matches(['-', '_']);
    format!(
        "{}{extension}",
        if stem.is_empty() { "output" } else { stem }
    )
}
