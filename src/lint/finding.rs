//! Runs the rules, and turns their faults into findings: with a level, words and a fingerprint.

use super::access::path;
use super::discover::Audience;
use super::project::Project;
use super::resource;
pub use super::rules::Site;
use super::rules::{self, Fault, Model};
use crate::catalog::rule::{Files, Level, Rule};

pub struct Finding<'p> {
    pub rule: &'p Rule,
    pub level: Level,
    pub resource: String,
    pub message: String,
    pub witness: Vec<String>,
    pub remedy: String,
    /// The same for as long as the file has this fault with this resource.
    pub fingerprint: String,
    pub site: Site,
    pub related: Vec<Site>,
}

/// The findings in the selected files, by file and position.
pub fn find<'p>(project: &'p Project) -> Vec<Finding<'p>> {
    let resources = resource::join(&project.files);
    let mut faults = rules::check(&Model { files: &project.files, resources: &resources });
    faults.retain(|fault| project.files[fault.site.file].selected);
    faults.sort_by_key(|fault| (fault.site.file, fault.site.span, fault.rule));
    faults.into_iter().filter_map(|fault| finding(project, fault)).collect()
}

fn finding<'p>(project: &'p Project, fault: Fault) -> Option<Finding<'p>> {
    let file = &project.files[fault.site.file];
    let rule = project.workspace.catalog.rule(fault.rule).expect("every rule has a file in rules/");
    let level =
        project.workspace.config.rules.get(fault.rule).map_or(Some(rule.level), |setting| setting.level())?;
    let level = match (file.audience, rule.files) {
        (Audience::Agent, _) => level,
        (Audience::Readme, Files::Both) => level.min(Level::Warning),
        (Audience::Readme, Files::Agent) => return None,
    };

    let variant = fault.variant.map(|name| &rule.variants[name]);
    let name = pastable_name(&fault.resource);
    let fill = |template: &String| {
        fill(template, &[("{resource}", &fault.resource), ("{detail}", &fault.detail), ("{name}", &name)])
    };
    let identity = [fault.rule, &project.rooted(&file.path), &fault.resource].join("\0");
    Some(Finding {
        rule,
        level,
        message: fill(variant.and_then(|variant| variant.message.as_ref()).unwrap_or(&rule.message)),
        witness: variant
            .and_then(|variant| variant.witness.as_ref())
            .unwrap_or(&rule.witness)
            .iter()
            .map(fill)
            .collect(),
        remedy: fill(variant.and_then(|variant| variant.remedy.as_ref()).unwrap_or(&rule.remedy)),
        fingerprint: blake3::hash(identity.as_bytes()).to_hex()[..16].to_owned(),
        resource: fault.resource,
        site: fault.site,
        related: fault.related,
    })
}

/// In one pass, so that a resource that itself holds `{name}` stays as it is.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some(at) = rest.find('{') {
        let (slot, value) =
            values.iter().find(|(slot, _)| rest[at..].starts_with(slot)).unwrap_or(&("{", "{"));
        filled.extend([&rest[..at], value]);
        rest = &rest[at + slot.len()..];
    }
    filled + rest
}

/// The resource's file name without its key, and without anything that a shell would act on.
fn pastable_name(resource: &str) -> String {
    let mut name = path::file_name(resource).to_owned();
    for part in path::variable_parts(path::file_name(resource)) {
        name = name.replacen(part, "", 1);
    }
    name.retain(|c| c.is_alphanumeric() || "._-".contains(c));
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let stem = stem.trim_matches(['-', '_']);
    format!("{}{extension}", if stem.is_empty() { "output" } else { stem })
}
