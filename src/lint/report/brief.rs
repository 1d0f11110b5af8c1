//! A finding whose race and remedy have been told: its line, its other uses and its fix.

use std::io::{self, Write};

use super::snippet::Snippet;
use super::{Finding, Repair, Report, Site};
use crate::catalog::commands::Effect;
use crate::catalog::rule::Level;
use crate::text::inert;

const MAX_OTHER_USES: usize = 3;

pub fn write(
    report: &Report,
    finding: &Finding,
    repair: &Repair,
    colour: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (place, file) = (
        report.place(finding.site),
        &report.index.files[finding.site.file],
    );
    let (on, off) = match finding.level {
        _ if !colour => ("", ""),
        Level::Error => ("\x1b[31m", "\x1b[0m"),
        Level::Warning => ("\x1b[33m", "\x1b[0m"),
        Level::Note => ("\x1b[36m", "\x1b[0m"),
    };
    let (level, rule) = (finding.level.name(), &finding.rule.id);
    writeln!(out, "{on}{level}[{rule}]{off} {}", inert(&finding.message))?;
    let margin = " ".repeat(place.start.line.to_string().len() + 2);
    writeln!(out, "{margin}╭─[{}]", inert(&place.to_string()))?;
    let (snippet, _) = Snippet::new(String::new(), &file.facts.source, &[finding.site.span]);
    writeln!(out, " {} │ {}", place.start.line, snippet.text().trim())?;
    let origin = report
        .reached_from(finding)
        .map(|(path, line)| format!("Agents get here from {path}:{line}"));
    for note in [origin, other_uses(report, finding), about_the_fix(repair)]
        .into_iter()
        .flatten()
    {
        writeln!(out, "{margin}· {}", inert(&note))?;
    }
    writeln!(out)
}

fn other_uses(report: &Report, finding: &Finding) -> Option<String> {
    let describe = |site: &Site| match report.place(*site) {
        place if site.file == finding.site.file => {
            format!("{} on line {}", participle(site), place.start.line)
        }
        place => format!("{} at {place}", participle(site)),
    };
    let mut uses: Vec<_> = finding
        .related
        .iter()
        .take(MAX_OTHER_USES)
        .map(describe)
        .collect();
    let more = finding.related.len() - uses.len();
    uses.extend((more > 0).then(|| format!("and {more} more")));
    (!uses.is_empty()).then(|| format!("Also {}", uses.join(", ")))
}

pub fn about_the_fix(repair: &Repair) -> Option<String> {
    let fix = match repair {
        Repair::Manual => return None,
        Repair::Withheld(reason) => return Some(format!("No automatic fix: {reason}.")),
        Repair::Fix(fix) => fix,
    };
    let mut note = match &fix.risk {
        Some(risk) => format!("`--fix --unsafe-fixes` repairs this. Review it: {risk}."),
        None => "`--fix` repairs this.".into(),
    };
    if !fix.left.is_empty() {
        note += &format!(" In the same block, it leaves `{}`.", fix.left.join("`, `"));
    }
    Some(note)
}

pub fn participle(site: &Site) -> &'static str {
    match site.effect {
        None => "run",
        Some(Effect::Create | Effect::MakeDirectory | Effect::Lock) => "created",
        Some(Effect::Overwrite) => "written",
        Some(Effect::Append) => "appended to",
        Some(Effect::Edit) => "edited",
        Some(Effect::Delete) => "deleted",
        Some(Effect::Use) => "used",
        Some(Effect::Read | Effect::Consume | Effect::Enter) => "read",
        Some(Effect::Probe) => "tested",
        Some(Effect::PickNewest) => "picked",
        Some(Effect::Name) => "named",
    }
}
