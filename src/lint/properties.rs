//! What must hold for any text at all. The property tests and the fuzzers in `fuzz/` share these.

use std::collections::BTreeSet;
use std::io;
use std::sync::LazyLock;

use clap::ValueEnum;

use super::fix::{self, Repair};
use super::project::Project;
use super::report::{self, Format, Report};
use super::{finding, resource, state};
use crate::config::Workspace;

static WORKSPACE: LazyLock<Workspace> =
    LazyLock::new(|| Workspace::open_in("/no/such/project".into(), None).expect("there is no config"));

/// Each finding's rule and resource, with the text that its span covers.
pub type Found = Vec<(String, String, String)>;

/// `None` if the text is past a limit.
fn with_report<T>(name: &str, text: &str, sifts: bool, look: impl FnOnce(&Report) -> T) -> Option<T> {
    let project = Project::of_text(&WORKSPACE, name, text, sifts)
        .inspect_err(|error| assert!(error.to_string().contains("limit"), "{error}"))
        .ok()?;
    let resources = resource::join(&project.files);
    let findings = finding::find(&project, &resources);
    let map = state::map(&project, &resources, &findings);
    // The map is only ever drawn without the sieve.
    for format in report::state::Format::value_variants().iter().filter(|_| !sifts) {
        report::state::write(&project, &map, *format, &mut io::sink()).expect("the map can be shown");
    }
    Some(look(&Report {
        project: &project,
        findings: &findings,
        repairs: &fix::plan(&project, &findings),
        accepted: 0,
    }))
}

/// Panics unless every span lies on some of the text, and every format can show it.
pub fn check(name: &str, text: &str, sifts: bool) -> Option<Found> {
    with_report(name, text, sifts, |report| {
        for format in Format::value_variants() {
            report.write(*format, false, &mut io::sink()).expect("the report can be shown");
        }
        let sites = report.findings.iter().flat_map(|finding| finding.related.iter().chain([&finding.site]));
        sites.for_each(|site| assert!(!text[site.span.range()].is_empty(), "an empty span"));
        let found = |finding: &finding::Finding| {
            (finding.rule.id.clone(), finding.resource.clone(), text[finding.site.span.range()].to_owned())
        };
        report.findings.iter().map(found).collect()
    })
}

/// The text with every fix made. Panics if two edits overlap.
pub fn fix(name: &str, text: &str) -> Option<String> {
    with_report(name, text, true, |report| {
        let mut edits = BTreeSet::new();
        for repair in report.repairs {
            match repair {
                Repair::Fix(fix) => edits.extend(&fix.edits),
                Repair::Withheld(reason) => assert!(!reason.contains("internal error")),
                Repair::Manual => {}
            }
        }
        fix::apply::edited(text, &edits).expect("the edits can be made")
    })
}

#[cfg(test)]
mod tests;
