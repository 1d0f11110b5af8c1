//! Findings as text, for people and for programs.

pub mod agent;
mod brief;
mod github;
mod gitlab;
mod json;
mod pretty;
pub mod reference;
mod sarif;
mod snippet;
pub mod state;
mod tally;

use std::cell::OnceCell;
use std::io::{self, Write};

use super::finding::{Finding, Site};
use super::fix::{self, Outside, Repair};
use super::index::Index;
use crate::catalog::rule::Level;
use crate::text::{self, Position};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// The source, the race and the remedy
    #[default]
    Full,
    /// One line for each finding
    Concise,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// A GitLab Code Quality report
    Gitlab,
}

/// With this many findings, the full report ends with their counts.
const LONG_REPORT: usize = 10;

#[derive(Clone, Copy, Default)]
pub struct Style {
    pub format: Format,
    pub colour: bool,
    /// A line for each rule, in place of the findings.
    pub only_counts: bool,
    /// The findings, and nothing after them.
    pub is_quiet: bool,
}

pub struct Report<'p> {
    pub index: &'p Index<'p>,
    pub findings: &'p [Finding<'p>],
    /// How many more are in the baseline.
    accepted: usize,
    outside: &'p dyn Outside,
    repairs: OnceCell<Vec<Repair>>,
}

/// A site as a reader finds it. `end` is just past the last character.
struct Place {
    path: String,
    start: Position,
    end: Position,
}

impl<'p> Report<'p> {
    pub fn new(
        index: &'p Index,
        findings: &'p [Finding],
        accepted: usize,
        outside: &'p dyn Outside,
    ) -> Self {
        Self {
            index,
            findings,
            accepted,
            outside,
            repairs: OnceCell::new(),
        }
    }

    /// One for each finding. They are planned only if they are asked for.
    pub fn repairs(&self) -> &[Repair] {
        self.repairs
            .get_or_init(|| fix::plan(self.index, self.findings, self.outside))
    }

    pub fn write(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        match style.format {
            Format::Json if style.only_counts => return tally::write_json(self, out),
            _ if style.only_counts => tally::write(self, out)?,
            Format::Full => pretty::write(self, style.colour, out)?,
            Format::Concise => self.concise(out)?,
            Format::Github => github::write(self, out)?,
            Format::Json => return json::write(self, out),
            Format::Sarif => return sarif::write(self, out),
            Format::Gitlab => return gitlab::write(self, out),
        }
        if style.is_quiet || style.only_counts && !self.findings.is_empty() {
            return Ok(());
        }
        let is_long = style.format == Format::Full && self.findings.len() >= LONG_REPORT;
        if is_long {
            tally::write(self, out)?;
            writeln!(out)?;
        }
        writeln!(out, "{}", self.summary())?;
        if is_long {
            writeln!(out, "{}", tally::next_step(self))?;
        }
        Ok(())
    }

    fn concise(&self, out: &mut dyn Write) -> io::Result<()> {
        for (finding, repair) in self.findings.iter().zip(self.repairs()) {
            let fixable = match repair {
                Repair::Fix(fix) if fix.risk.is_some() => " (unsafe fix)",
                Repair::Fix(_) => " (safe fix)",
                _ => "",
            };
            let line = format!(
                "{}: {}[{}] {}{fixable}",
                self.place(finding.site),
                finding.level.name(),
                finding.rule.id,
                finding.message
            );
            writeln!(out, "{}", text::inert(&line))?;
        }
        Ok(())
    }

    fn summary(&self) -> String {
        let tally = |level: Level| {
            let number = self
                .findings
                .iter()
                .filter(|finding| finding.level == level)
                .count();
            (number > 0).then(|| text::count(number, level.name()))
        };
        let levels: Vec<_> = [Level::Error, Level::Warning, Level::Note]
            .into_iter()
            .filter_map(tally)
            .collect();
        let found = if levels.is_empty() {
            "no findings".to_owned()
        } else {
            levels.join(", ")
        };
        let mut summary = format!(
            "Checked {}: {found}.",
            text::count(self.index.selected().count(), "file")
        );
        let fixable = |is_safe| {
            self.repairs()
                .iter()
                .filter(
                    |repair| matches!(repair, Repair::Fix(fix) if fix.risk.is_none() == is_safe),
                )
                .count()
        };
        summary += &match (fixable(true), fixable(false)) {
            (0, 0) => String::new(),
            (safe, 0) => format!(" `--fix` repairs {safe}."),
            (0, risky) => format!(" `--fix --unsafe-fixes` repairs {risky}."),
            (safe, risky) => {
                format!(" `--fix` repairs {safe}, and {risky} more with `--unsafe-fixes`.")
            }
        };
        if self.accepted > 0 {
            summary += &format!(" The baseline holds {} more.", self.accepted);
        }
        if !self.index.problems.is_empty() {
            summary += &format!(
                " Could not check {}.",
                text::count(self.index.problems.len(), "file")
            );
        }
        summary
    }

    fn reached_from(&self, finding: &Finding) -> Option<(String, usize)> {
        let origin = self.index.files[finding.site.file].reached_from.as_ref()?;
        Some((self.index.shown(&origin.path), origin.line))
    }

    fn place(&self, site: Site) -> Place {
        Place::of(self.index, site)
    }

    /// CI services want paths from the root of the repository, wherever the check ran.
    fn rooted_place(&self, site: Site) -> Place {
        Place {
            path: self.index.rooted(&self.index.files[site.file].path),
            ..self.place(site)
        }
    }
}

impl Place {
    fn of(index: &Index, site: Site) -> Self {
        let file = &index.files[site.file];
        Self {
            path: index.shown(&file.path),
            start: file.facts.source.position(site.span.start),
            end: file.facts.source.position(site.span.end),
        }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.path, self.start.line, self.start.column)
    }
}
