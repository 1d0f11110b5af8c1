//! `--format gitlab`: a Code Quality report.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::{Finding, Report};
use crate::catalog::rule::Level;
use crate::text;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let entry = |finding: &Finding| {
        let place = report.rooted_place(finding.site);
        let severity = match finding.level {
            Level::Error => "major",
            Level::Warning => "minor",
            Level::Note => "info",
        };
        json!({
            "description": text::inert(&finding.message),
            "check_name": finding.rule.id,
            "fingerprint": finding.fingerprint,
            "severity": severity,
            "location": { "path": place.path, "lines": { "begin": place.start.line, "end": place.end.line } },
        })
    };
    text::write_json(&report.findings.iter().map(entry).collect::<Value>(), out)
}
