//! `--format sarif`: SARIF 2.1.0, with all that GitHub's code scanning requires.

use std::collections::BTreeMap;
use std::io::{self, Write};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_sarif::sarif::{
    self, ArtifactLocation, Invocation, Location, Message, MultiformatMessageString, Notification,
    PhysicalLocation, Region, ReportingConfiguration, ReportingDescriptor, ResultLevel, Run, Sarif,
    Tool, ToolComponent,
};

use super::{Finding, Place, Report, Site, reference};
use crate::catalog::rule::{Level, Rule};
use crate::lint::index::Problem;
use crate::text::{self, inert};

const ESCAPED_IN_URIS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// GitHub's limits.
const LONGEST_DESCRIPTION: usize = 1024;
const MOST_RELATED: usize = 100;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let index = report.index;
    let rules: Vec<_> = index.project.catalog.rules().map(descriptor).collect();
    let driver = ToolComponent::builder()
        .name("promptlint")
        .version(env!("CARGO_PKG_VERSION"))
        .rules(rules)
        .build();
    let notification = |problem: &Problem| {
        let file = PhysicalLocation::builder()
            .artifact_location(artifact(&index.rooted(&problem.path)))
            .build();
        let locations = vec![Location::builder().physical_location(file).build()];
        Notification::builder()
            .level("error")
            .message(message(&problem.message))
            .locations(locations)
            .build()
    };
    let invocation = Invocation::builder()
        .execution_successful(index.problems.is_empty())
        .tool_execution_notifications(index.problems.iter().map(notification).collect::<Vec<_>>())
        .build();
    let run = Run::builder()
        .tool(Tool::builder().driver(driver).build())
        .column_kind("unicodeCodePoints")
        .invocations(vec![invocation])
        .results(
            report
                .findings
                .iter()
                .map(|finding| result(report, finding))
                .collect::<Vec<_>>(),
        )
        .build();
    text::write_json(
        &Sarif::builder()
            .schema(SCHEMA)
            .version("2.1.0")
            .runs(vec![run])
            .build(),
        out,
    )
}

fn descriptor(rule: &Rule) -> ReportingDescriptor {
    // A project's own rule may have only an id.
    let first = |texts: &[&String]| {
        let text = texts
            .iter()
            .find(|text| !text.is_empty())
            .unwrap_or(&&rule.id)
            .replace('\n', " ");
        MultiformatMessageString::builder()
            .text(crate::text::head(&text, LONGEST_DESCRIPTION))
            .build()
    };
    let help = reference::section(rule);
    ReportingDescriptor::builder()
        .id(&rule.id)
        .short_description(first(&[&rule.summary]))
        .full_description(first(&[&rule.why, &rule.summary]))
        .help(
            MultiformatMessageString::builder()
                .text(&help)
                .markdown(&help)
                .build(),
        )
        .default_configuration(
            ReportingConfiguration::builder()
                .level(rule.level.name())
                .build(),
        )
        .build()
}

fn result(report: &Report, finding: &Finding) -> sarif::Result {
    let level = match finding.level {
        Level::Error => ResultLevel::Error,
        Level::Warning => ResultLevel::Warning,
        Level::Note => ResultLevel::Note,
    };
    let related = |(site, id): (&Site, i64)| {
        let access = message(site.effect.map_or("run", |effect| effect.verb()));
        Location::builder()
            .id(id)
            .message(access)
            .physical_location(physical(report, *site))
            .build()
    };
    // `upload-sarif` adds GitHub's own key, and warns if that is there already.
    let fingerprints = [("promptlint/v1".to_owned(), finding.fingerprint.clone())];
    sarif::Result::builder()
        .rule_id(&finding.rule.id)
        .level(level)
        .message(message(&finding.message))
        .locations(vec![
            Location::builder()
                .physical_location(physical(report, finding.site))
                .build(),
        ])
        .related_locations(
            finding
                .related
                .iter()
                .zip(1..)
                .take(MOST_RELATED)
                .map(related)
                .collect::<Vec<_>>(),
        )
        .partial_fingerprints(BTreeMap::from(fingerprints))
        .build()
}

fn physical(report: &Report, site: Site) -> PhysicalLocation {
    let Place { path, start, end } = report.rooted_place(site);
    let region = Region::builder()
        .start_line(start.line as i64)
        .start_column(start.column as i64)
        .end_line(end.line as i64)
        .end_column(end.column as i64);
    PhysicalLocation::builder()
        .artifact_location(artifact(&path))
        .region(region.build())
        .build()
}

fn artifact(path: &str) -> ArtifactLocation {
    ArtifactLocation::builder()
        .uri(utf8_percent_encode(path, ESCAPED_IN_URIS).to_string())
        .build()
}

/// In a SARIF message, brackets make a link and braces a placeholder.
fn message(text: &str) -> Message {
    let escaped = inert(text)
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]");
    Message::builder()
        .text(escaped.replace('{', "{{").replace('}', "}}"))
        .build()
}
