//! What was made of one line, and the evidence that decided.

use super::extract::document::{Kind, Mood, Step};
use super::extract::{Access, FileFacts};
use super::finding::Finding;
use super::index::{self, File, Index, Use};
use super::layout::Audience;
use super::name::{Key, Scope};
use super::weigh::{Confidence, Genre, Scales};
use crate::text::{self, Span};

const LONGEST_QUOTE: usize = 70;

/// How a file comes to be read, and as what.
pub fn file(index: &Index, file: &File) -> String {
    let kind = match file.audience {
        _ if file.facts.language.is_script() => "a script",
        Audience::Settings => "settings",
        Audience::Readme => "a README",
        Audience::Agent | Audience::Script => "an agent file",
    };
    let mut chain = Vec::new();
    let mut origin = file.reached_from.as_ref();
    while let Some(from) = origin.filter(|_| chain.len() < index.files.len()) {
        chain.push(format!("{}:{}", index.shown(&from.path), from.line));
        origin = index
            .find(&from.path)
            .and_then(|file| index.files[file].reached_from.as_ref());
    }
    if chain.is_empty() {
        format!("is read as {kind}, by its name or its folder")
    } else {
        format!(
            "is read as {kind}, reached from {}",
            chain.join(", and that from ")
        )
    }
}

/// `line` is its span. The file has been read without shortcuts.
pub fn line(index: &Index, file: usize, line: Span, findings: &[Finding]) -> Vec<String> {
    let facts = &*index.files[file].facts;
    let mut said: Vec<_> = facts
        .steps
        .iter()
        .filter_map(|step| self::step(facts, step, line))
        .collect();
    if said.is_empty() {
        said.push("It is in no block that is read: it is frontmatter, a comment, data, or another language.".into());
    }
    let resources = index::join(&index.facts());
    for access in facts
        .accesses
        .iter()
        .filter(|access| access.span.overlaps(line))
    {
        said.push(format!(
            "{} {}: {}",
            access.effect.verb(),
            access.name,
            standing(access)
        ));
        let is_it = |used: &Use| std::ptr::eq(used.access, access);
        let resource = resources
            .iter()
            .find(|resource| resource.uses.iter().any(is_it));
        let Some(resource) = resource
            .filter(|resource| resource.scope == Scope::Temp && resource.name.key() < Key::PerRun)
        else {
            continue;
        };
        let uses: Vec<_> = resource
            .uses
            .iter()
            .filter(|used| used.file == file)
            .copied()
            .collect();
        let signs = Scales::new(resource).weigh(&uses, Genre::of(&index.files[file]));
        said.extend(
            signs
                .iter()
                .map(|sign| format!("  {:+} {}", sign.weight(), sign.meaning())),
        );
        said.push(match signs.confidence() {
            Some(Confidence::High) => format!(
                "  = {} is a run's data, with high confidence",
                resource.name
            ),
            Some(Confidence::Low) => format!(
                "  = {} may be a run's data, with low confidence",
                resource.name
            ),
            None => format!("  = too little says that {} is a run's data", resource.name),
        });
    }
    let commands = facts
        .commands
        .iter()
        .filter(|command| command.span.overlaps(line));
    said.extend(
        commands.map(|command| format!("run {}", text::head(&command.line(), LONGEST_QUOTE))),
    );
    if facts.is_out_of_reach(line.end.saturating_sub(1)) {
        said.push("What it runs is on another machine, in a container or under a lock.".into());
    }
    let comments = facts
        .suppressions
        .iter()
        .filter(|comment| comment.covers.overlaps(line));
    said.extend(comments.map(|comment| {
        format!(
            "The comment on line {} ignores {}.",
            line_of(facts, comment.span.start),
            comment.rule
        )
    }));
    said.extend(verdicts(file, line, findings));
    said
}

fn step(facts: &FileFacts, step: &Step, line: Span) -> Option<String> {
    let pieces = text::lines(step.text.text()).filter(|(_, piece)| !piece.is_empty());
    let (_, piece) = pieces
        .into_iter()
        .find(|&(at, piece)| step.text.span(at..at + piece.len()).overlaps(line))?;
    let is_blank = !piece.contains(char::is_alphanumeric);
    let kind = match step.kind {
        Kind::Prose if is_blank => return None,
        _ if is_blank => {
            return Some(
                "It is set aside: a comment disowns it, or it is output in a console session."
                    .into(),
            );
        }
        Kind::Prose => "a clause",
        Kind::InlineCommand => "a command in prose",
        Kind::Hook | Kind::HostCommand => "a command that the host runs",
        Kind::ShellBlock | Kind::ShellScript | Kind::OtherShell | Kind::WindowsShell => "shell",
        Kind::Script(_) => "code to run",
        Kind::Program(_) => "code that may only teach",
    };
    let mood = match step.stance.mood {
        Mood::Do if step.stance.set_up => "to be done once, as set-up",
        Mood::Do => "taken as meant",
        Mood::Dont => "a warning or a bad example",
        Mood::Mention => "a description, a story or sample output",
        Mood::Elsewhere => "for another machine",
    };
    let by = step
        .stance
        .label
        .map(|at| format!(", by line {}", line_of(facts, at)));
    Some(format!(
        "\"{}\" is {kind}: {mood}{}",
        text::head(piece.trim(), LONGEST_QUOTE),
        by.unwrap_or_default()
    ))
}

fn standing(access: &Access) -> String {
    let scope = match access.name.scope() {
        Some(Scope::Temp) => "in a temp directory",
        Some(Scope::Home) => "in the home directory",
        Some(Scope::AboveCheckout) => "above the checkout",
        Some(Scope::Scratchpad) => "in a scratchpad",
        Some(Scope::Checkout) => "in the checkout",
        None => return "not in any shared directory that is known".into(),
    };
    let key = match access.name.key() {
        Key::Constant => "the same for every run",
        Key::Weak => "keyed by something that two runs can share",
        Key::Session => "keyed by process or session",
        Key::PerRun => "different for every run",
    };
    format!("{scope}, {key}")
}

fn verdicts(file: usize, line: Span, findings: &[Finding]) -> Vec<String> {
    let touches_it = |finding: &&Finding| {
        let mut sites = finding.related.iter().chain([&finding.site]);
        finding.site.file == file && sites.any(|site| site.file == file && site.span.overlaps(line))
    };
    let verdict = |finding: &Finding| {
        format!(
            "{}[{}] {}",
            finding.level.name(),
            finding.rule.id,
            finding.message
        )
    };
    let verdicts: Vec<_> = findings.iter().filter(touches_it).map(verdict).collect();
    if verdicts.is_empty() {
        vec!["No finding, even with --strict.".into()]
    } else {
        verdicts
    }
}

fn line_of(facts: &FileFacts, offset: usize) -> usize {
    facts.source.position(offset).line
}
