//! `--add-ignore`: the comments that accept a finding where it stands.

use std::collections::HashMap;

use super::{Edit, Fix, Repair, Withheld};
use crate::lint::extract::FileFacts;
use crate::lint::extract::document::{MARK, Prompt, logical_line};
use crate::lint::finding::{Finding, Site};
use crate::lint::index::Index;
use crate::lint::rules::unused_suppression;
use crate::lint::syntax::markdown::{Body, Outline};
use crate::lint::syntax::program::Dialect;
use crate::lint::syntax::{Language, Literals};
use crate::text::{self, Span};

/// One for each of `findings`, which are in the order of their files.
pub fn plan(index: &Index, findings: &[Finding], reason: &str) -> Vec<Repair> {
    let in_file = |findings: &[Finding]| {
        let mut places = Places::new(&index.files[findings[0].site.file].facts);
        let repair = |finding: &Finding| {
            let directive = format!("{MARK} ignore {} -- {reason}", finding.rule.id);
            // The reads of a file go with its writes.
            let is_reported = |site: &Site| {
                site.effect == finding.site.effect
                    || site.effect.is_some_and(|effect| effect.writes())
            };
            let edits = finding
                .sites()
                .filter(is_reported)
                .map(|site| places.comment(site.span, &directive));
            match edits.collect::<Option<_>>() {
                _ if finding.rule.id == unused_suppression::RULE => Repair::Manual,
                Some(edits) => Repair::Fix(Fix::new(edits, None)),
                None => Repair::Withheld(Withheld::NoRoom),
            }
        };
        findings.iter().map(repair).collect::<Vec<_>>()
    };
    findings
        .chunk_by(|a, b| a.site.file == b.site.file)
        .flat_map(in_file)
        .collect()
}

/// Where one file can take a comment.
struct Places<'f> {
    facts: &'f FileFacts,
    literals: Literals,
    /// By the index of their prompt.
    outlines: HashMap<usize, Outline<'f>>,
}

impl<'f> Places<'f> {
    fn new(facts: &'f FileFacts) -> Self {
        Self {
            facts,
            literals: Literals::of(facts.language, &facts.source.text),
            outlines: HashMap::new(),
        }
    }

    fn comment(&mut self, site: Span, directive: &str) -> Option<Edit> {
        match self.facts.language {
            Language::Shell | Language::Windows | Language::Program(Dialect::Python) => {
                self.in_script(site, &format!("# {directive}"))
            }
            Language::Program(_) => self.in_script(site, &format!("// {directive}")),
            Language::Markdown | Language::Toml | Language::Json => {
                self.in_prompt(site, &format!("<!-- {directive} -->"))
            }
        }
    }

    fn in_script(&self, site: Span, comment: &str) -> Option<Edit> {
        let source = &self.facts.source;
        let start = logical_line(&source.text, site.start).start;
        let line = &source.text[start..text::line_end(&source.text, start)];
        let text = [
            &line[..text::indent(line)],
            comment,
            source.newline_near(start),
        ]
        .concat();
        (!self.literals.contain(start)).then(|| Edit::insert(start, text))
    }

    /// On a line of its own above the block. In a list or a table that would cover more, so there it ends the text.
    fn in_prompt(&mut self, site: Span, comment: &str) -> Option<Edit> {
        let (facts, file) = (self.facts, &self.facts.source);
        let first = Span {
            end: file.text.ceil_char_boundary(site.start + 1),
            ..site
        };
        let holds_it = |(number, prompt): (usize, &'f Prompt)| {
            Some((number, prompt, prompt.text.find(&file.text, first)?))
        };
        let (number, prompt, at) = facts.prompts.iter().enumerate().find_map(holds_it)?;
        let text = prompt.text.text();
        let outline = self
            .outlines
            .entry(number)
            .or_insert_with(|| Outline::parse(text));
        let block = outline
            .blocks
            .iter()
            .find(|block| block.range.contains(&at))?;
        let line = text::line_start(text, block.range.start);
        let margin = &text[line..block.range.start];
        match &block.body {
            Body::Prose if !margin.is_empty() => {
                let comment = if block.column.is_some() {
                    comment.replace('|', "\\|")
                } else {
                    comment.into()
                };
                prompt.insertion(file, block.range.end, &format!(" {comment}"))
            }
            Body::Code { info, .. } if !info.is_empty() => {
                let next_margin = margin.replace(|c: char| c != '>' && !c.is_whitespace(), " ");
                prompt.insertion(
                    file,
                    block.range.start,
                    &format!("{comment}\n{next_margin}"),
                )
            }
            _ => prompt.insertion(file, line, &format!("{comment}\n")),
        }
        .map(|(span, text)| Edit { span, text })
    }
}
