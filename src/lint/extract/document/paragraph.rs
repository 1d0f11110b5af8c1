//! The steps within a paragraph: its clauses, and the commands that stand in them.

use std::ops::Range;

use super::clause::{self, Clause};
use super::{Kind, Mood, command_line, label, tool_call};
use crate::catalog::commands::CommandTable;
use crate::catalog::cues::{self, Cue};
use crate::lint::extract::grammar::{self, is_third_person};
use crate::lint::syntax::markdown::{CODE, Prose};
use crate::text::{self, Excerpt};

/// How far the words around a command can be from it, and how long one without backticks can be.
const NEARBY: usize = 1000;
const LONGEST_SPEAKER: usize = 20;
/// In "if you `git stash`, …" the command is the condition, and not what to do then.
const MAX_WORDS_INTO_CONDITION: usize = 4;

/// In Japanese and Korean, these make what they follow the subject or the condition of a statement.
const TOPIC_PARTICLES: [&str; 5] = ["は", "すると", "는", "은", "하면"];

/// What a step's own sentence says of it.
#[derive(Clone, Copy)]
pub struct Own {
    pub mood: Mood,
    /// It is what to do instead, even in a list of mistakes.
    pub is_the_remedy: bool,
}

/// A command within the paragraph.
struct Command {
    /// With its delimiters.
    outer: Range<usize>,
    inner: Range<usize>,
    kind: Kind,
}

pub fn read(
    document: &Excerpt,
    prose: &Prose,
    one_per_line: bool,
    table: &CommandTable,
) -> Vec<(Excerpt, Kind, Own)> {
    let mut paragraph = document.slice(prose.start..prose.start + prose.masked.len());
    let mut masked = prose.masked.clone();
    prose
        .comments
        .iter()
        .for_each(|comment| paragraph.blank(comment.clone()));
    for marker in quote_markers(paragraph.text()) {
        paragraph.blank(marker.clone());
        if !masked[marker.clone()].starts_with(CODE) {
            text::fill(&mut masked, marker, ' ');
        }
    }
    let mut commands: Vec<_> = prose
        .code_spans
        .iter()
        .filter_map(|span| quoted(paragraph.text(), span))
        .collect();
    commands.extend(injected(&masked));
    commands.extend(tool_call::commands(&masked).map(|call| Command {
        outer: call.whole,
        inner: call.command,
        kind: Kind::InlineCommand,
    }));
    commands.extend(bare(&masked, table));
    commands.sort_by_key(|command| command.outer.start);
    commands.dedup_by(|later, earlier| later.outer.start < earlier.outer.end);

    let mut words = paragraph.clone();
    for command in &commands {
        masked.replace_range(
            command.outer.clone(),
            &CODE.to_string().repeat(command.outer.len()),
        );
        words.blank(command.outer.clone());
    }

    let mut steps = Vec::new();
    let mut commands = commands.into_iter().peekable();
    let mut labelled = None;
    let is_an_entry = is_an_entry_of_a_diary(&masked);
    for range in clause::sentences(&masked, one_per_line) {
        let sentence = &masked[range.clone()];
        labelled = label::opening_label(sentence).or(labelled);
        let quoted = is_quotation(sentence).then_some(Mood::Mention);
        let gloss = start_of_gloss(sentence).map(|at| range.start + at);
        for mut clause in clause::clauses(sentence) {
            if clause.mood == Mood::Do {
                let is_a_lesson = steps.is_empty() && clause.verb.is_some();
                let recorded = (is_an_entry && !is_a_lesson).then_some(Mood::Mention);
                clause.mood = quoted.or(labelled).or(recorded).unwrap_or_default();
            }
            // An item that starts with "Always" is itself the mistake.
            let is_the_remedy =
                labelled == Some(Mood::Do) || !steps.is_empty() && clause.insists(sentence);
            let own = |mood| Own {
                mood,
                is_the_remedy,
            };
            let within = range.start + clause.range.start..range.start + clause.range.end;
            let split = (gloss.filter(|_| clause.mood == Mood::Do))
                .map_or(within.end, |at| at.clamp(within.start, within.end));
            let parts = [
                (within.start..split, clause.mood),
                (split..within.end, Mood::Mention),
            ];
            for (part, mood) in parts.into_iter().filter(|(part, _)| !part.is_empty()) {
                steps.push((words.slice(part), Kind::Prose, own(mood)));
            }
            while let Some(command) = commands.next_if(|command| command.outer.start < within.end) {
                let place = command.outer.start.saturating_sub(range.start)
                    ..command.outer.end - range.start;
                let mood = command_mood(sentence, &clause, place);
                steps.push((one_line(&paragraph, command.inner), command.kind, own(mood)));
            }
        }
    }
    steps
}

/// "`./cover.sh`: generate a report in X" says what the command does, however much it sounds like an order.
fn start_of_gloss(sentence: &str) -> Option<usize> {
    let code = sentence.trim_start_matches([' ', '*']).strip_prefix(CODE)?;
    let after = code.trim_start_matches([CODE, '*', ' ']);
    if !after.starts_with([':', '：', '—', '–']) && !after.starts_with("- ") {
        return None;
    }
    // "`X`: never use it" is about the code too.
    Some(if cues::has(after, Cue::Forbid) {
        0
    } else {
        sentence.len() - after.len()
    })
}

/// It starts with a date, so it tells what happened, unless it opens with an order.
fn is_an_entry_of_a_diary(paragraph: &str) -> bool {
    text::starts_like(paragraph.trim_start_matches(['*', '[', '(']), "0000-00-00")
}

/// "User: read it", or "Response: `{…}`".
fn is_quotation(sentence: &str) -> bool {
    let start = text::head(sentence.trim_start(), LONGEST_SPEAKER);
    let label = start.split_once([':', '：']).map_or("", |(label, _)| label);
    text::words::of(label).count() == 1 && cues::has(label, Cue::Speaker)
}

/// With no verb to ask for it, a command that plays a part in a statement is only talked about:
/// "`git stash pop` drops the entry", "the token overrides `gh auth switch`".
fn command_mood(sentence: &str, clause: &Clause, place: Range<usize>) -> Mood {
    let (before, after) = (
        text::tail(&sentence[..place.start], NEARBY),
        text::head(&sentence[place.end..], NEARBY),
    );
    let lead = before.trim_end();
    let is_passed_over = (lead.ends_with(" to") || lead.ends_with(" over"))
        && lead.to_ascii_lowercase().contains("prefer ");
    if is_passed_over || lead.ends_with("~~") && after.starts_with("~~") {
        return Mood::Dont;
    }
    let label = lead
        .strip_suffix(':')
        .and_then(|label| label.rsplit(' ').next());
    if clause.mood == Mood::Do
        && clause.verb.is_none()
        && label.is_some_and(|label| cues::has(label, Cue::Sample))
    {
        return Mood::Mention;
    }
    if clause.mood == Mood::Do && label.is_some() && after.starts_with(" would ") {
        return Mood::Mention;
    }
    if clause.mood != Mood::Do || clause.verb.is_some_and(|verb| verb < place.start) {
        return clause.mood;
    }
    let since_pause = before
        .rsplit([',', ':', ';', '—', '→', '，', '、', '：', '；'])
        .next()
        .unwrap_or(before);
    if cues::has(since_pause, Cue::Condition)
        && text::words::of(since_pause).count() <= MAX_WORDS_INTO_CONDITION
    {
        return Mood::Mention;
    }
    let ends_word = |c: char| !c.is_ascii_alphabetic() && c != '\'';
    // Skip the rest of a list of commands, which share their verb.
    let skipped = [' ', '\n', '*', '/', CODE];
    let (before, after) = (
        before.trim_end_matches(skipped),
        after.trim_start_matches(skipped),
    );
    let previous = before.rsplit(ends_word).next().unwrap_or_default();
    let next = after.split(ends_word).next().unwrap_or_default();

    let is_subject = (is_third_person(next) || cues::has(next, Cue::Predicate))
        && !cues::has(next, Cue::Outcome);
    let is_object = is_third_person(previous) && !cues::has(previous, Cue::Contrast)
        || cues::has(previous, Cue::Determiner)
        || previous.starts_with(char::is_lowercase)
            && matches!(before.rsplit(' ').nth(1), Some("a" | "an" | "A" | "An"));
    let is_a_definition =
        (lead.strip_suffix('=')).is_some_and(|term| term.trim_end().ends_with(CODE));
    let joins_on = || {
        cues::find(next).iter().any(|hit| {
            matches!(
                hit.cue,
                Cue::Filler | Cue::Leader | Cue::Condition | Cue::Outcome
            ) || hit.cue.is_verb()
        })
    };
    let is_topic = before.is_empty() && (after.starts_with('+') || !next.is_empty() && !joins_on());
    let is_anothers = |verb| {
        sentence
            .get(place.end..verb)
            .is_some_and(|gap| gap.contains('—'))
    };
    let is_marked_as_one = clause.verb.is_none_or(is_anothers)
        && TOPIC_PARTICLES
            .iter()
            .any(|particle| after.starts_with(particle));
    let is_told_of = grammar::tells_a_story(lead)
        || grammar::tells_what_code_does(lead.rsplit('—').next().unwrap_or(lead))
        || grammar::is_a_deed_as_subject(lead, after)
        || grammar::tells_what_it_once_did(after);
    if is_subject || is_marked_as_one || is_object || is_topic || is_told_of || is_a_definition {
        Mood::Mention
    } else {
        Mood::Do
    }
}

/// The `>` markers that start the later lines of a quoted paragraph.
fn quote_markers(paragraph: &str) -> Vec<Range<usize>> {
    let marker_length = |line: &str| line.len() - line.trim_start_matches([' ', '\t', '>']).len();
    text::lines(paragraph)
        .skip(1)
        .map(|(at, line)| at..at + marker_length(line))
        .collect()
}

/// A code span, if it holds more than a name.
fn quoted(paragraph: &str, span: &Range<usize>) -> Option<Command> {
    let code = &paragraph[span.clone()];
    let ticks = code.len() - code.trim_start_matches('`').len();
    let inner = span.start + ticks..span.end - ticks;
    let before = &paragraph[..span.start];
    if before
        .strip_suffix('!')
        .is_some_and(|rest| rest.is_empty() || rest.ends_with(char::is_whitespace))
    {
        return Some(Command {
            outer: span.start - 1..span.end,
            inner,
            kind: Kind::HostCommand,
        });
    }
    command_line::is_inline_command(&paragraph[inner.clone()]).then(|| Command {
        outer: span.clone(),
        inner,
        kind: Kind::InlineCommand,
    })
}

/// Gemini's `!{command}`.
fn injected(masked: &str) -> Vec<Command> {
    let mut commands = Vec::new();
    let mut open = None;
    let mut depth = 0;
    for (at, brace) in masked.match_indices(['{', '}']) {
        match open {
            None if brace == "{" && masked[..at].ends_with('!') => open = Some(at),
            Some(_) if brace == "{" => depth += 1,
            Some(_) if depth > 0 => depth -= 1,
            Some(start) => {
                commands.push(Command {
                    outer: start - 1..at + 1,
                    inner: start + 1..at,
                    kind: Kind::HostCommand,
                });
                open = None;
            }
            None => {}
        }
    }
    commands
}

/// Commands typed without backticks: at the start of a line, or after a colon or "run".
fn bare(masked: &str, table: &CommandTable) -> Vec<Command> {
    let mut commands: Vec<Command> = Vec::new();
    let mut starts: Vec<_> = text::lines(masked).map(|(at, _)| at).collect();
    starts.extend(
        masked
            .match_indices([':', '>'])
            .map(|(at, _)| at + 1)
            .filter(|&at| opens_command(masked, at)),
    );
    starts.extend(
        cues::find(masked)
            .iter()
            .filter(|hit| hit.cue == Cue::Execute)
            .map(|hit| hit.range.end),
    );
    starts.sort_unstable();
    for start in starts {
        let rest = masked[start..].trim_start_matches([' ', '*']);
        let rest = rest.strip_prefix("$ ").unwrap_or(rest);
        let start = masked.len() - rest.len();
        if commands.last().is_some_and(|last| start < last.outer.end) {
            continue;
        }
        if let Some(length) = command_line::leading_command(text::head(rest, NEARBY), table) {
            let range = start..start + length;
            commands.push(Command {
                outer: range.clone(),
                inner: range,
                kind: Kind::InlineCommand,
            });
        }
    }
    commands
}

/// Whether the colon or `>` before `at` ends a label or an opening tag, not a URL or a redirect.
fn opens_command(masked: &str, at: usize) -> bool {
    if masked[..at].ends_with(':') {
        masked[at..].starts_with([' ', '*'])
    } else {
        masked[at..].starts_with(char::is_alphabetic) && !masked[..at].ends_with(" >")
    }
}

/// An inline command as the shell would get it: wrapped lines joined, and a table's `\|` a pipe.
fn one_line(paragraph: &Excerpt, range: Range<usize>) -> Excerpt {
    if !paragraph.text()[range.clone()].contains(['\n', '|']) {
        return paragraph.slice(range);
    }
    let mut command = Excerpt::default();
    let mut start = range.start;
    for (at, special) in paragraph.text()[range.clone()].match_indices(['\n', '|']) {
        let at = range.start + at;
        let escaped = at > start && paragraph.text()[..at].ends_with('\\');
        let from = at - usize::from(escaped);
        command.push(paragraph, start..from);
        command.push_as(
            if special == "|" { "|" } else { " " },
            paragraph,
            from..at + 1,
        );
        start = at + 1;
    }
    command.push(paragraph, start..range.end);
    command
}
