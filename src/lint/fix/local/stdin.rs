//! A file that only carries text to the next command is not needed.

use std::ops::Range;

use super::Change;
use super::scene::{Named, Scene, Touch};
use crate::catalog::commands::Effect;
use crate::catalog::programs::PROGRAMS;
use crate::lint::fix::block::{Block, call, conduct};
use crate::lint::fix::{Edit, Risk};
use crate::lint::syntax::shell::order::{Command, Joint};
use crate::text::{self, Span};

/// The two commands, and where each has the path.
struct Relay<'s> {
    writer: &'s Command,
    /// The operator with its target.
    redirect: Range<usize>,
    reader: &'s Command,
    /// The reader's text in the file, with `-` for the path.
    from_input: String,
}

pub fn change(scene: &Scene) -> Option<Change> {
    let (block, [path]) = (&scene.block, &scene.paths[..]) else {
        return None;
    };
    let [write, read, rest @ ..] = &path.touches[..] else {
        return None;
    };
    let is_all_there_is = path.mentions.len() == path.touches.len()
        && path.named == Named::Nowhere
        && !call::speaks_of_a_file(block, scene.page.source);
    let relay = relay(scene, write, read, &path.mentions.get(1)?.0).filter(|_| is_all_there_is)?;
    let mut edits = as_here_document(scene, &relay).or_else(|| as_pipe(scene, &relay))?;
    let risk = match rest {
        [] => None,
        [delete] => {
            edits.push(without_removal(scene, delete, relay.reader)?);
            Some(Risk::EndsOtherwise)
        }
        _ => return None,
    };
    conduct::ignores_statuses(block).then_some(Change {
        edits,
        risk,
        ..Change::default()
    })
}

fn relay<'s>(
    scene: &'s Scene,
    write: &Touch,
    read: &Touch,
    path: &Range<usize>,
) -> Option<Relay<'s>> {
    let (block, writer, reader) = (&scene.block, scene.command(write)?, scene.command(read)?);
    let [redirect] = &writer.redirects[..] else {
        return None;
    };
    let is_written =
        block.text(&redirect.operator).trim() == ">" && redirect.target.contains(&write.at);
    let is_simple = |command: &Command| !command.words.is_empty() && command.assignments.is_empty();
    let is_apart = !writer.is_nested
        && writer.after == Joint::Sequence
        && (reader.stands_alone() || opens_a_pipeline(reader));
    let word = reader
        .words
        .iter()
        .find(|word| word.contains(&path.start))?;
    let before = block.unquoted(&(reader.range.start..path.start));
    let mut before_on_a_line = before.split_whitespace().collect::<Vec<_>>().join(" ");
    before_on_a_line.extend(before.ends_with(char::is_whitespace).then_some(' '));
    let takes_input = PROGRAMS.takes_standard_input(&before_on_a_line)
        && block.unquoted(&(path.end..word.end)).is_empty()
        && reader.redirects.is_empty()
        && !block
            .arguments(reader)
            .iter()
            .any(|word| may_need_input(word));
    // With its input taken, `gh` can no longer ask for a title.
    let has = |starts: &[&str]| {
        block
            .arguments(reader)
            .iter()
            .any(|word| starts.iter().any(|start| word.starts_with(start)))
    };
    let would_ask = block.runs(reader, "gh")
        && has(&["create"])
        && !has(&["--title", "-t", "--fill", "release"]);
    let is_quoted_alone = block.text(word) == format!("\"{}\"", block.text(path));
    let (whole, replaced) = (
        block.span(&reader.range),
        block.span(if is_quoted_alone { word } else { path }),
    );
    let source = &scene.page.facts.source;
    (is_written && is_simple(writer) && is_simple(reader) && is_apart && takes_input && !would_ask)
        .then(|| Relay {
            writer,
            redirect: redirect.operator.start..redirect.target.end,
            reader,
            from_input: [whole.start..replaced.start, replaced.end..whole.end]
                .map(|part| source.as_saved(part))
                .join("-"),
        })
}

fn opens_a_pipeline(command: &Command) -> bool {
    command.before == Joint::Sequence
        && command.after == Joint::Pipe
        && !command.in_loop
        && !command.in_function
}

/// Something else is read from it, or an editor is started.
fn may_need_input(argument: &str) -> bool {
    ["-", "-e", "--edit", "--editor", "-p", "--patch"].contains(&argument)
        || argument.ends_with("@-")
        || argument.contains("$(")
}

/// `cat > FILE <<EOF`, with the reader right below its end.
fn as_here_document(scene: &Scene, relay: &Relay) -> Option<Vec<Edit>> {
    let Relay {
        writer,
        redirect,
        reader,
        ..
    } = relay;
    let block = &scene.block;
    let first_line = writer.range.start..text::line_end(block.code, writer.range.start);
    let end = block.shape.end_of_statement(writer.range.start);
    let around = [
        writer.words[0].end..redirect.start,
        redirect.end..first_line.end,
    ];
    let opening = around
        .map(|part| block.code.get(part).unwrap_or_default().trim())
        .concat();
    let is_plain = block.runs(writer, "cat")
        && writer.words.len() == 1
        && writer.before == Joint::Sequence
        && opening
            .strip_prefix("<<")
            .is_some_and(|delimiter| !delimiter.trim().contains(' '));
    let piped_to = reader.range.end..block.shape.end_of_statement(reader.range.start);
    let body = &block.code[first_line.end.min(end)..end];
    let is_next = is_next(block, end, reader)
        && block.ends_line(piped_to.end)
        && may_follow(block.text(&piped_to), &opening, body);
    let rest = Span {
        start: block.span(&(end - 1..end)).end,
        end: block.span(&(reader.range.start..piped_to.end)).end,
    };
    (is_plain && is_next).then(|| {
        vec![
            scene.replace(
                &first_line,
                format!("{} {opening}{}", relay.from_input, block.text(&piped_to)),
            ),
            Edit {
                span: rest,
                text: String::new(),
            },
        ]
    })
}

/// Whether the rest of the reader's pipeline, if any, can stand between a here-document's opening and its body.
fn may_follow(pipeline: &str, opening: &str, body: &str) -> bool {
    let is_one_plain_line = !pipeline.contains(['\n', '&']) && !pipeline.contains("<<");
    // That would now run beside the pipeline, which may empty its input.
    let runs_a_command =
        !opening.contains(['\'', '"']) && (body.contains("$(") || body.contains('`'));
    pipeline.is_empty() || is_one_plain_line && !runs_a_command
}

/// The reader ran whatever became of the writer, and still does.
fn as_pipe(scene: &Scene, relay: &Relay) -> Option<Vec<Edit>> {
    let Relay {
        writer,
        redirect,
        reader,
        ..
    } = relay;
    let block = &scene.block;
    let program = block.program(writer)?;
    let keeps_to_itself =
        program == "echo" || program == "printf" || PROGRAMS.may_be_given_a_path(&program);
    let is_strict = block
        .commands
        .iter()
        .any(|command| block.runs(command, "set"));
    let is_conditional = block.commands.iter().any(|command| {
        command.range.start <= writer.range.start
            && matches!(command.before, Joint::And | Joint::Or)
    });
    // The two now run side by side, and `git` locks its index.
    let statement = &block.code[block.shape.line_before(writer.range.start)..redirect.start];
    let keeps_to_itself =
        keeps_to_itself && !(block.runs(reader, "git") && statement.contains("git "));
    let is_last = writer.words.iter().all(|word| word.end <= redirect.start);
    let start = block.code[..redirect.start].trim_end_matches(' ').len();
    let joint = if block.code[..start].ends_with('\n') {
        "| "
    } else {
        " | "
    };
    let holds = keeps_to_itself
        && reader.stands_alone()
        && !is_strict
        && !is_conditional
        && is_last
        && is_next(block, redirect.end, reader);
    holds.then(|| {
        vec![scene.replace(
            &(start..reader.range.end),
            format!("{joint}{}", relay.from_input),
        )]
    })
}

fn is_next(block: &Block, end: usize, command: &Command) -> bool {
    block
        .code
        .get(end..command.range.start)
        .is_some_and(|gap| gap.trim().is_empty())
}

/// `rm FILE`, on a line of its own right below the reader.
fn without_removal(scene: &Scene, delete: &Touch, reader: &Command) -> Option<Edit> {
    let (block, command) = (&scene.block, scene.command(delete)?);
    let operands = block
        .arguments(command)
        .into_iter()
        .filter(|word| !word.starts_with('-'));
    let is_only_that = delete.access.effect == Effect::Delete
        && operands.count() == 1
        && command.stands_alone()
        && is_next(block, reader.range.end, command)
        && block.ends_line(command.range.end);
    let span = Span {
        start: block.span(&reader.range).end,
        end: block.span(&command.range).end,
    };
    is_only_that.then_some(Edit {
        span,
        text: String::new(),
    })
}
