//! The full report: the source with its uses labelled, the witness, and the remedy.

use std::io::{self, Write};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, Severity};

use super::snippet::Snippet;
use super::{Finding, Repair, Report, Site};
use crate::catalog::commands::Effect;
use crate::catalog::rule::Level;
use crate::text::{self, inert};

/// More labels than this bury the message.
const MAX_LABELS: usize = 6;

pub fn write(report: &Report, colour: bool, out: &mut dyn Write) -> io::Result<()> {
    let theme = if colour {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    // Wrapping would break the commands that are there to be pasted.
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_context_lines(0)
        .with_wrap_lines(false);
    for (finding, repair) in report.findings.iter().zip(report.repairs()) {
        let mut rendered = String::new();
        handler
            .render_report(&mut rendered, diagnostic(report, finding, repair).as_ref())
            .map_err(io::Error::other)?;
        writeln!(out, "{rendered}")?;
    }
    Ok(())
}

fn diagnostic(report: &Report, finding: &Finding, repair: &Repair) -> miette::Report {
    let file = &report.index.files[finding.site.file];
    let (here, elsewhere): (Vec<&Site>, _) = finding
        .related
        .iter()
        .partition(|site| site.file == finding.site.file);

    // One label for each thing that is done, before any second of a kind.
    let mut sites = vec![&finding.site];
    let mut rest = here.clone();
    while sites.len() < MAX_LABELS && !rest.is_empty() {
        let is_new = |site: &&Site| sites.iter().all(|shown| label(shown) != label(site));
        sites.push(rest.remove(rest.iter().position(is_new).unwrap_or(0)));
    }
    let spans: Vec<_> = sites.iter().map(|site| site.span).collect();
    let (snippet, ranges) = Snippet::new(
        inert(&report.index.shown(&file.path)),
        &file.facts.source,
        &spans,
    );
    let labels = sites
        .iter()
        .zip(ranges)
        .enumerate()
        .map(|(index, (site, range))| match index {
            0 => LabeledSpan::new_primary_with_span(Some(label(site)), range),
            _ => LabeledSpan::at(range, label(site)),
        });

    let origin = report.reached_from(finding);
    let mut help =
        Vec::from_iter(origin.map(|(path, line)| format!("Agents get here from {path}:{line}")));
    if !finding.witness.is_empty() {
        help.push("How it goes wrong:".to_owned());
        help.extend(
            finding
                .witness
                .iter()
                .zip(1..)
                .map(|(event, number)| format!("  {number}. {event}")),
        );
    }
    if !rest.is_empty() {
        help.push(format!(
            "This file has {} of it.",
            text::count(rest.len(), "more use")
        ));
    }
    help.extend(
        elsewhere
            .iter()
            .map(|site: &&Site| format!("Also {} at {}", participle(site), report.place(**site))),
    );
    help.extend(finding.remedy.lines().map(str::to_owned));
    help.extend(match repair {
        Repair::Manual => None,
        Repair::Withheld(reason) => Some(format!("No automatic fix: {reason}.")),
        Repair::Fix(fix) => Some(
            fix.risk
                .as_ref()
                .map_or("`--fix` repairs this.".into(), |risk| {
                    format!("`--fix --unsafe-fixes` repairs this. Review it: {risk}.")
                }),
        ),
    });

    let severity = match finding.level {
        Level::Error => Severity::Error,
        Level::Warning => Severity::Warning,
        Level::Note => Severity::Advice,
    };
    let diagnostic = MietteDiagnostic {
        help: (!help.is_empty()).then(|| {
            help.iter()
                .map(|line| inert(line))
                .collect::<Vec<_>>()
                .join("\n")
        }),
        ..MietteDiagnostic::new(inert(&finding.message))
            .with_code(inert(&format!(
                "{}[{}]",
                finding.level.name(),
                finding.rule.id
            )))
            .with_severity(severity)
            .with_labels(labels)
    };
    miette::Report::new(diagnostic).with_source_code(snippet)
}

fn label(site: &Site) -> String {
    format!("{} here", participle(site))
}

fn participle(site: &Site) -> &'static str {
    match site.effect {
        None => "run",
        Some(Effect::Create | Effect::MakeDirectory | Effect::Lock) => "created",
        Some(Effect::Overwrite) => "written",
        Some(Effect::Append) => "appended to",
        Some(Effect::Edit) => "edited",
        Some(Effect::Delete) => "deleted",
        Some(Effect::Use) => "used",
        Some(Effect::Read | Effect::Consume) => "read",
        Some(Effect::Probe) => "tested",
        Some(Effect::PickNewest) => "picked",
        Some(Effect::Name) => "named",
    }
}
