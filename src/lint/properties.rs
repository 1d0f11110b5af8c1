//! What must hold for any text at all. The property tests and the fuzzers in `fuzz/` share these.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::ValueEnum;

use super::engine::{Aim, Engine};
use super::extract::Language;
use super::fix::{self, Inquiry, Outside, Repair, Survey, Withheld};
use super::index::{File, Index};
use super::layout::Audience;
use super::report::{self, Format, Report, Style};
use super::{finding, state};
use crate::config::Project;

static PROJECT: LazyLock<Project> = LazyLock::new(Project::default);
static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new(&PROJECT, true));

/// The surroundings of a project of one file.
struct Nothing;

impl Outside for Nothing {
    fn survey(&self, _: &Inquiry) -> Survey {
        Survey::default()
    }

    fn text(&self, _: &Path) -> Option<String> {
        None
    }

    fn symlinks(&self) -> &[(PathBuf, PathBuf)] {
        &[]
    }

    fn identity(&self, _: &Path) -> Option<(u64, u64)> {
        None
    }
}

/// Each finding's rule and resource, with the text that its span covers.
pub type Found = Vec<(String, String, String)>;

/// `None` if the text is past a limit.
fn with_report<T>(
    name: &str,
    text: &str,
    takes_shortcuts: bool,
    look: impl FnOnce(&Report) -> T,
) -> Option<T> {
    let (path, thorough) = (PathBuf::from(name), Engine::new(&PROJECT, false));
    let facts = if takes_shortcuts { &ENGINE } else { &thorough }.analyse(
        text.to_owned(),
        Language::of(&path, text),
        Aim::AllRules,
        &|_| Vec::new(),
    );
    let facts = facts
        .inspect_err(|error| assert!(error.to_string().contains("limit"), "{error}"))
        .ok()?;
    let file = File {
        path: path.into(),
        audience: Audience::Agent,
        selected: true,
        imports: Vec::new(),
        reached_from: None,
        facts: facts.shared(),
    };
    let index = Index::new(&PROJECT, vec![file], Vec::new());
    let findings = finding::find(&index);
    // The map is only ever drawn without shortcuts.
    for format in report::state::Format::value_variants()
        .iter()
        .filter(|_| !takes_shortcuts)
    {
        let map = state::map(&index, &findings);
        report::state::write(&index, &map, *format, &mut io::sink()).expect("the map can be shown");
    }
    Some(look(&Report::new(&index, &findings, 0, &Nothing)))
}

/// Panics unless every span lies on some of the text, and every format can show it.
pub fn check(name: &str, text: &str, takes_shortcuts: bool) -> Option<Found> {
    with_report(name, text, takes_shortcuts, |report| {
        for format in Format::value_variants() {
            report
                .write(
                    Style {
                        format: *format,
                        ..Style::default()
                    },
                    &mut io::sink(),
                )
                .expect("the report can be shown");
        }
        let sites = report
            .findings
            .iter()
            .flat_map(|finding| finding.related.iter().chain([&finding.site]));
        sites.for_each(|site| assert!(!text[site.span.range()].is_empty(), "an empty span"));
        let found = |finding: &finding::Finding| {
            (
                finding.rule.id.clone(),
                finding.resource.clone(),
                text[finding.site.span.range()].to_owned(),
            )
        };
        report.findings.iter().map(found).collect()
    })
}

/// The text with every fix made. Panics if two edits overlap.
pub fn fix(name: &str, text: &str) -> Option<String> {
    with_report(name, text, true, |report| {
        let mut edits = BTreeSet::new();
        for repair in report.repairs() {
            match repair {
                Repair::Fix(fix) => edits.extend(&fix.edits),
                Repair::Withheld(reason) => assert!(!matches!(reason, Withheld::InternalError)),
                Repair::Manual => {}
            }
        }
        fix::edited(text, &edits).expect("the edits can be made")
    })
}

#[cfg(test)]
mod tests;
