//! What a safe move writes.

use crate::catalog::commands::Effect;
use crate::lint::extract::Access;
use crate::lint::finding::wording::pastable_name;
use crate::lint::fix::Edit;
use crate::lint::fix::group::{Group, Page};
use crate::lint::name::{Key, Name, temp};
use crate::lint::syntax::shell::shape::Quoting;
use crate::text::{self, Span, words};

/// One group's part in the repair of its call.
pub struct Move {
    /// Where in the file the directory is made. The moves of one call share it.
    pub line: usize,
    /// How many edits all the moves of the call need to have between them.
    pub edits_in_call: usize,
    pub edits: Vec<Edit>,
    name: String,
    /// What to print below the directory, if the reader would otherwise never learn where it is.
    printed: Option<String>,
}

impl Move {
    pub(super) fn new(
        group: &Group,
        line: usize,
        edits_in_call: usize,
        edits: Vec<Edit>,
        put_out: &[Name],
    ) -> Self {
        let name = pastable_name(group.accesses[0].name.file_name());
        Self {
            line,
            edits_in_call,
            edits,
            name,
            printed: printed(group, put_out),
        }
    }

    pub(super) fn prints(&self) -> bool {
        self.printed.is_some()
    }
}

/// The lines that make the directory for all the moves in one call, and print what they need printed.
pub fn preamble(page: &Page, moves: &[&Move], variable: &str) -> Edit {
    let earliest = moves
        .iter()
        .min_by_key(|planned| planned.edits[0].span)
        .expect("a call has a move");
    let stem = earliest
        .name
        .split('.')
        .find(|part| !part.is_empty())
        .unwrap_or("work");
    let mut lines = vec![format!(
        "{variable}=$(mktemp -d \"${{TMPDIR:-/tmp}}/{stem}.XXXXXX\")"
    )];
    match moves
        .iter()
        .filter_map(|planned| planned.printed.as_deref())
        .collect::<Vec<_>>()[..]
    {
        [] => {}
        [only] => lines.push(format!("echo \"${{{variable}:?}}{only}\"")),
        _ => lines.push(format!("echo \"${{{variable}:?}}\"")),
    }
    let at = earliest.line;
    let next_line = [page.facts.source.newline_near(at), margin(page.source, at)].concat();
    Edit {
        span: Span { start: at, end: at },
        text: lines.join(&next_line) + &next_line,
    }
}

/// A lower-case name, as hosts take upper-case ones for their own placeholders.
pub fn unused_variable(page: &Page) -> String {
    let names = ["dir", "workdir", "scratch_dir"]
        .map(String::from)
        .into_iter()
        .chain((2..).map(|number| format!("dir{number}")));
    names
        .into_iter()
        .find(|name| words::occurrences(page.source, name).next().is_none())
        .expect("the names never end")
}

/// The indentation and quote markers before an offset.
pub(super) fn margin(source: &str, at: usize) -> &str {
    &source[text::line_start(source, at)..at]
}

pub(super) fn respelled(written: &str, span: Span, variable: &str, quoting: Quoting) -> Edit {
    let below = &written[temp::root(written).unwrap_or(0)..];
    let needs_no_quotes = below
        .replace("${", "")
        .contains(['*', '?', '[', '{', '<', '\\']);
    let text = match quoting {
        Quoting::Bare if needs_no_quotes => format!("\"${{{variable}:?}}\"{below}"),
        Quoting::Bare => format!("\"${{{variable}:?}}{below}\""),
        Quoting::Comment => format!("${variable}{below}"),
        Quoting::Expanding | Quoting::Literal => format!("${{{variable}:?}}{below}"),
    };
    Edit { span, text }
}

fn printed(group: &Group, put_out: &[Name]) -> Option<String> {
    let made = group
        .accesses
        .iter()
        .find(|access| access.effect.writes())?;
    let is_spent = |access: &&Access| {
        matches!(access.effect, Effect::Consume | Effect::Delete) || put_out.contains(&access.name)
    };
    let below = format!("/{}", made.name.below_root());
    let is_plain = below
        .chars()
        .all(|c| c.is_alphanumeric() || "/._-".contains(c))
        && made.name.key() == Key::Constant;
    (!group.accesses.iter().any(is_spent)).then(|| if is_plain { below } else { String::new() })
}
