//! `--format json`. Fields may be added, but none may change.

use std::io::{self, Write};

use serde::Serialize;

use super::{Finding, Report, Site};
use crate::catalog::rule::Level;

#[derive(Serialize)]
struct Document<'r> {
    version: u32,
    files: usize,
    findings: Vec<Entry<'r>>,
    problems: Vec<Problem<'r>>,
}

#[derive(Serialize)]
struct Entry<'r> {
    rule: &'r str,
    level: Level,
    resource: &'r str,
    message: &'r str,
    help: &'r str,
    witness: &'r [String],
    fingerprint: &'r str,
    location: Location,
    related: Vec<Location>,
}

#[derive(Serialize)]
struct Location {
    path: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    access: &'static str,
}

#[derive(Serialize)]
struct Problem<'r> {
    path: String,
    message: &'r str,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let project = report.project;
    let problems = project
        .problems
        .iter()
        .map(|problem| Problem { path: project.shown(&problem.path), message: &problem.message });
    let document = Document {
        version: 1,
        files: project.selected().count(),
        findings: report.findings.iter().map(|finding| entry(report, finding)).collect(),
        problems: problems.collect(),
    };
    crate::text::write_json(&document, out)
}

fn entry<'r>(report: &Report, finding: &'r Finding) -> Entry<'r> {
    Entry {
        rule: &finding.rule.id,
        level: finding.level,
        resource: &finding.resource,
        message: &finding.message,
        help: &finding.remedy,
        witness: &finding.witness,
        fingerprint: &finding.fingerprint,
        location: location(report, finding.site),
        related: finding.related.iter().map(|&site| location(report, site)).collect(),
    }
}

fn location(report: &Report, site: Site) -> Location {
    let place = report.place(site);
    Location {
        path: place.path,
        line: place.start.line,
        column: place.start.column,
        end_line: place.end.line,
        end_column: place.end.column,
        access: site.effect.map_or("run", |effect| effect.verb()),
    }
}
