//! The rules. They see resources and commands: no Markdown, and no I/O.

mod command;
mod lossy_key;
mod lost_update;
mod lost_variable;
mod newest_file;
mod phrase;
mod racy_lock;
mod read_back;
mod shared_cleanup;
mod temp_path;
mod unportable_mktemp;
mod unqualified_output;
pub mod unused_suppression;
mod world_readable;

use super::extract::trigger::{Hit, Trigger};
use super::extract::{FileFacts, Invocation};
use super::index::{self, Index, Resource, Use};
use super::name::Name;
use super::weigh::{Confidence, Genre};
use crate::catalog::Catalog;
use crate::catalog::commands::Effect;
use crate::text::Span;
pub use command::shared_by;
pub use temp_path::triggers as temp_triggers;

/// How many uses in other files a fault points to.
const OTHER_FILES_SHOWN: usize = 10;

const CHECKS: &[Check] = &[
    temp_path::CHECK,
    unqualified_output::CHECK,
    world_readable::CHECK,
    lost_variable::CHECK,
    unportable_mktemp::CHECK,
    shared_cleanup::CHECK,
    newest_file::CHECK,
    racy_lock::CHECK,
    lossy_key::CHECK,
    lost_update::CHECK,
    command::CHECK,
    phrase::CHECK,
    unused_suppression::CHECK,
];

/// The part of a rule that is code. Its level, wording and examples are in `rules/`.
struct Check {
    /// The text without which it can find nothing. Other blocks are not read.
    triggers: fn(&Catalog) -> Vec<Trigger>,
    faults: for<'p> fn(&Model<'p>) -> Vec<Fault<'p>>,
}

/// All that a rule may look at.
pub struct Model<'p> {
    catalog: &'p Catalog,
    files: Vec<&'p FileFacts>,
    resources: Vec<Resource<'p>>,
    /// One for each file.
    genres: Vec<Genre>,
}

impl<'p> Model<'p> {
    pub fn new(catalog: &'p Catalog, files: Vec<&'p FileFacts>) -> Self {
        Self {
            catalog,
            resources: index::join(&files),
            genres: vec![Genre::default(); files.len()],
            files,
        }
    }

    pub fn of(index: &'p Index) -> Self {
        Self {
            genres: index.files.iter().map(Genre::of).collect(),
            ..Self::new(&index.project.catalog, index.facts())
        }
    }

    /// One kind of fact, each with its file.
    fn each<T: 'p>(&self, kind: fn(&FileFacts) -> &Vec<T>) -> impl Iterator<Item = (usize, &'p T)> {
        let files = self.files.iter().enumerate();
        files.flat_map(move |(file, facts)| kind(facts).iter().map(move |fact| (file, fact)))
    }

    fn commands(&self) -> impl Iterator<Item = (usize, &'p Invocation)> {
        self.each(|facts| &facts.commands)
    }
}

/// What a rule found, before settings and wording make it a finding.
pub struct Fault<'c> {
    pub rule: &'c str,
    /// Which of the rule's wordings applies, if not the main one.
    pub variant: Option<&'c str>,
    pub resource: String,
    /// If that is a path.
    pub name: Option<&'c Name>,
    pub detail: String,
    pub confidence: Confidence,
    pub site: Site,
    pub related: Vec<Site>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub file: usize,
    pub span: Span,
    /// `None` for a command as a whole.
    pub effect: Option<Effect>,
}

impl From<&Use<'_>> for Site {
    fn from(used: &Use) -> Self {
        Self {
            file: used.file,
            span: used.access.span,
            effect: Some(used.access.effect),
        }
    }
}

impl<'c> Fault<'c> {
    fn new(rule: &'c str, resource: &str, site: Site) -> Self {
        let (resource, detail) = (resource.to_owned(), String::new());
        Self {
            rule,
            variant: None,
            resource,
            name: None,
            detail,
            confidence: Confidence::High,
            site,
            related: Vec::new(),
        }
    }

    fn of_command(rule: &'c str, resource: &str, file: usize, span: Span) -> Self {
        Self::new(
            rule,
            resource,
            Site {
                file,
                span,
                effect: None,
            },
        )
    }

    fn of_name(rule: &'c str, name: &'c Name, site: Site) -> Self {
        Self {
            name: Some(name),
            ..Self::new(rule, name.as_str(), site)
        }
    }

    fn of_use(rule: &'c str, used: &Use<'c>) -> Self {
        Self::of_name(rule, &used.access.name, used.into())
    }

    /// At the first write among one file's `uses`, else at the first use.
    fn of_uses(rule: &'c str, name: &'c Name, uses: &[Use]) -> Self {
        let first =
            |wanted: fn(Effect) -> bool| uses.iter().find(|used| wanted(used.access.effect));
        let primary = first(Effect::may_write)
            .or(first(|effect| effect != Effect::Name))
            .unwrap_or(&uses[0]);
        Self {
            related: uses.iter().map(Site::from).collect(),
            ..Self::of_name(rule, name, primary.into())
        }
    }

    fn variant(self, variant: &'static str) -> Self {
        Self {
            variant: Some(variant),
            ..self
        }
    }

    fn detail(self, detail: impl Into<String>) -> Self {
        Self {
            detail: detail.into(),
            ..self
        }
    }
}

/// Points each file's fault for one resource at the others.
fn cross_reference(faults: &mut [Fault]) {
    let sites: Vec<_> = faults
        .iter()
        .take(OTHER_FILES_SHOWN + 1)
        .map(|fault| fault.site)
        .collect();
    for fault in faults {
        let file = fault.site.file;
        fault.related.extend(
            sites
                .iter()
                .filter(|site| site.file != file)
                .take(OTHER_FILES_SHOWN),
        );
    }
}

/// Every fault, whatever the settings.
pub fn check<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    CHECKS
        .iter()
        .flat_map(|check| (check.faults)(model))
        .collect()
}

pub fn triggers(catalog: &Catalog) -> impl Iterator<Item = Trigger> {
    CHECKS.iter().flat_map(|check| (check.triggers)(catalog))
}

/// One fault for each rule, resource and file.
pub fn merge(mut faults: Vec<Fault>) -> Vec<Fault> {
    faults.sort_by(|a, b| {
        (a.site.file, a.rule, &a.resource, a.site).cmp(&(b.site.file, b.rule, &b.resource, b.site))
    });
    faults.dedup_by(|later, first| {
        let same = (later.site.file, later.rule, &later.resource)
            == (first.site.file, first.rule, &first.resource);
        if same {
            first.related.push(later.site);
            first.related.append(&mut later.related);
        }
        same
    });
    for Fault { site, related, .. } in &mut faults {
        related.sort_by_key(|other| (other.file != site.file, *other));
        related.dedup_by_key(|other| (other.file, other.span));
        related.retain(|other| (other.file, other.span) != (site.file, site.span));
    }
    faults
}
