//! The findings counted by rule, and where to start on them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::{Repair, Report};
use crate::text;

#[derive(Default, Serialize)]
struct Count<'r> {
    rule: &'r str,
    count: usize,
    safe_fixes: usize,
    unsafe_fixes: usize,
}

/// The most frequent first.
fn counts<'r>(report: &'r Report) -> Vec<Count<'r>> {
    let mut by_rule = BTreeMap::new();
    for (finding, repair) in report.findings.iter().zip(report.repairs()) {
        let rule = finding.rule.id.as_str();
        let count = by_rule.entry(rule).or_insert(Count {
            rule,
            ..Count::default()
        });
        count.count += 1;
        match repair {
            Repair::Fix(fix) if fix.risk.is_none() => count.safe_fixes += 1,
            Repair::Fix(_) => count.unsafe_fixes += 1,
            Repair::Manual | Repair::Withheld(_) => {}
        }
    }
    let mut counts: Vec<_> = by_rule.into_values().collect();
    counts.sort_by_key(|count| Reverse(count.count));
    counts
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let counts = counts(report);
    let digits = counts
        .first()
        .map_or(0, |most| most.count.to_string().len());
    let width = counts
        .iter()
        .map(|count| count.rule.len())
        .max()
        .unwrap_or(0);
    for Count {
        rule,
        count,
        safe_fixes,
        unsafe_fixes,
    } in counts
    {
        let fixable = match safe_fixes + unsafe_fixes {
            0 => "none fixable".to_owned(),
            all => format!("{all} fixable ({safe_fixes} safe)"),
        };
        writeln!(out, "{count:>digits$}  {rule:width$}  {fixable}")?;
    }
    Ok(())
}

pub fn write_json(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    text::write_json(&counts(report), out)
}

pub fn next_step(report: &Report) -> String {
    let counts = counts(report);
    let step = match &counts[..] {
        _ if counts.iter().any(|count| count.safe_fixes > 0) => {
            "make the safe fixes with `promptlint check --fix`".into()
        }
        _ if counts.iter().any(|count| count.unsafe_fixes > 0) => {
            "review the fixes with `promptlint check --diff --unsafe-fixes`".into()
        }
        [most, _, ..] => format!(
            "take one rule with `promptlint check --select {}`",
            most.rule
        ),
        _ => "mend these by hand".to_owned(),
    };
    format!(
        "Next, {step}.\nTo accept what is here for now, run `promptlint check --write-baseline promptlint-baseline.json`."
    )
}
