//! Code actions: the fix, and a comment that ignores the finding.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use lsp_types::{CodeAction, CodeActionKind, Range, TextEdit, WorkspaceEdit};

use super::diagnostics::View;
use crate::lint::finding::Finding;
use crate::lint::fix::{self, Fix, Outside, Repair, ignore};
use crate::text::inert;

/// For the user to replace.
const REASON: &str = "TODO: why it is shared on purpose";

/// Each with the number of its file.
type Fixes<'f> = Vec<(usize, &'f Fix)>;

pub fn at(
    view: &View,
    path: &Path,
    range: Range,
    outside: &dyn Outside,
    repairs: &mut Option<Vec<Repair>>,
) -> Vec<CodeAction> {
    let mut actions = Vec::new();
    for (number, finding) in view.touching(path, range) {
        let repairs = repairs.get_or_insert_with(|| fix::plan(view.index, view.findings, outside));
        if let Repair::Fix(fix) = &repairs[number]
            && let fixes = with_companions((finding.site.file, fix), view.findings, repairs)
            && fixes.iter().all(|(file, _)| is_known_exactly(view, *file))
        {
            let risk = fixes.iter().find_map(|(_, fix)| fix.risk.as_ref());
            let title = match risk {
                Some(risk) => format!("Fix {} (unsafe: {risk})", finding.rule.id),
                None => format!("Fix {}", finding.rule.id),
            };
            actions.push(CodeAction {
                is_preferred: Some(risk.is_none()),
                ..action(view, finding, &title, &fixes)
            });
        }
        if let [Repair::Fix(comment)] =
            &ignore::plan(view.index, std::slice::from_ref(finding), REASON)[..]
        {
            let title = format!("Ignore this {}, with a reason", finding.rule.id);
            actions.push(action(
                view,
                finding,
                &title,
                &vec![(finding.site.file, comment)],
            ));
        }
    }
    actions
}

/// The editor may make something else of bytes that are not UTF-8.
fn is_known_exactly(view: &View, file: usize) -> bool {
    let file = &view.index.files[file];
    view.documents.at(&file.path).is_some()
        || !file.facts.source.text.contains(char::REPLACEMENT_CHARACTER)
}

/// Fixes that share an edit or a hand-off were planned to be made together.
fn with_companions<'f>(
    first: (usize, &'f Fix),
    findings: &[Finding],
    repairs: &'f [Repair],
) -> Fixes<'f> {
    let as_a_fix = |(finding, repair): (&Finding, &'f Repair)| match repair {
        Repair::Fix(fix) => Some((finding.site.file, fix)),
        _ => None,
    };
    let mut others: Fixes = findings.iter().zip(repairs).filter_map(as_a_fix).collect();
    let (mut chosen, mut unvisited) = (Vec::new(), vec![first]);
    while let Some((file, fix)) = unvisited.pop() {
        unvisited.extend(others.extract_if(.., |(other_file, other)| {
            let shares_an_edit =
                *other_file == file && other.edits.iter().any(|edit| fix.edits.contains(edit));
            shares_an_edit || fix.hand_off.is_some() && fix.hand_off == other.hand_off
        }));
        chosen.push((file, fix));
    }
    chosen
}

fn action(view: &View, finding: &Finding, title: &str, fixes: &Fixes) -> CodeAction {
    let edits = fixes
        .iter()
        .flat_map(|(file, fix)| fix.edits.iter().map(move |edit| (*file, edit)));
    let mut changes: HashMap<_, Vec<_>> = HashMap::new();
    for (file, edit) in edits.collect::<BTreeSet<_>>() {
        let edit = TextEdit::new(view.range(file, edit.span), edit.text.clone());
        changes.entry(view.uri(file)).or_default().push(edit);
    }
    CodeAction {
        title: inert(title),
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![view.diagnostic(finding)]),
        edit: Some(WorkspaceEdit::new(changes)),
        ..CodeAction::default()
    }
}
