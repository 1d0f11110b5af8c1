//! The rules. They see resources and commands: no Markdown, and no I/O.

mod command;
mod lossy_key;
mod lost_variable;
mod newest_file;
mod racy_lock;
mod shared_cleanup;
mod temp_path;
mod unportable_mktemp;
mod unqualified_output;
mod world_readable;

use super::access::Invocation;
use super::project::File;
use super::resource::{Resource, Use};
use crate::catalog::Catalog;
use crate::catalog::commands::Effect;
use crate::text::Span;

/// How many uses in other files a fault points to.
const OTHER_FILES_SHOWN: usize = 10;

type Check = for<'p> fn(&Model<'p>) -> Vec<Fault<'p>>;

const RULES: &[Check] = &[
    temp_path::check,
    unqualified_output::check,
    world_readable::check,
    lost_variable::check,
    unportable_mktemp::check,
    shared_cleanup::check,
    newest_file::check,
    racy_lock::check,
    lossy_key::check,
    command::check,
];

/// All that a rule may look at.
pub struct Model<'p> {
    pub catalog: &'p Catalog,
    pub files: &'p [File],
    pub resources: &'p [Resource<'p>],
}

impl Model<'_> {
    fn commands(&self) -> impl Iterator<Item = (usize, &Invocation)> {
        let files = self.files.iter().enumerate();
        files.flat_map(|(index, file)| file.facts.commands.iter().map(move |command| (index, command)))
    }
}

/// What a rule found, before settings and wording make it a finding.
pub struct Fault<'c> {
    pub rule: &'c str,
    /// Which of the rule's wordings applies, if not the main one.
    pub variant: Option<&'c str>,
    pub resource: String,
    pub detail: String,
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
        Self { file: used.file, span: used.access.span, effect: Some(used.access.effect) }
    }
}

impl<'c> Fault<'c> {
    fn new(rule: &'c str, resource: &str, site: Site) -> Self {
        Self {
            rule,
            variant: None,
            resource: resource.to_owned(),
            detail: String::new(),
            site,
            related: Vec::new(),
        }
    }

    pub fn of_command(rule: &'c str, resource: &str, file: usize, span: Span) -> Self {
        Self::new(rule, resource, Site { file, span, effect: None })
    }

    /// At the first write among one file's `uses`, else at the first use.
    fn of_uses(rule: &'c str, name: &str, uses: &[Use]) -> Self {
        let first = |wanted: fn(Effect) -> bool| uses.iter().find(|used| wanted(used.access.effect));
        let primary = first(Effect::may_write).or(first(|effect| effect != Effect::Name)).unwrap_or(&uses[0]);
        Self { related: uses.iter().map(Site::from).collect(), ..Self::new(rule, name, primary.into()) }
    }

    pub fn variant(self, variant: &'static str) -> Self {
        Self { variant: Some(variant), ..self }
    }

    fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }
}

/// Points each file's fault for one resource at the others.
fn cross_reference(faults: &mut [Fault]) {
    let sites: Vec<_> = faults.iter().take(OTHER_FILES_SHOWN + 1).map(|fault| fault.site).collect();
    for fault in faults {
        let file = fault.site.file;
        fault.related.extend(sites.iter().filter(|site| site.file != file).take(OTHER_FILES_SHOWN));
    }
}

/// Every fault, whatever the settings.
pub fn check<'p>(model: &Model<'p>) -> Vec<Fault<'p>> {
    RULES.iter().flat_map(|rule| rule(model)).collect()
}

/// One fault for each rule, resource and file.
pub fn merge(mut faults: Vec<Fault>) -> Vec<Fault> {
    faults.sort_by(|a, b| {
        (a.site.file, a.rule, &a.resource, a.site).cmp(&(b.site.file, b.rule, &b.resource, b.site))
    });
    faults.dedup_by(|later, first| {
        let same =
            (later.site.file, later.rule, &later.resource) == (first.site.file, first.rule, &first.resource);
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
