//! The little of the tree that matters: commands, their words and their redirects. Control flow is flattened,
//! as any branch may be taken.

mod word;

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use anyhow::{Result, ensure};
use tree_sitter::Node;

use super::{MAX_DEPTH, mended};
use crate::lint::syntax::{named_children, range_in};
use crate::text::words;
use word::is_word;

pub enum Statement {
    Command(Command),
    Pipeline(Vec<Statement>),
    Group {
        body: Vec<Statement>,
        redirects: Vec<Redirect>,
        subshell: bool,
    },
    Function(Rc<Function>),
    /// A variable is declared to be a function's own.
    Local(Range<usize>),
    /// The words of a `[ … ]` test.
    Test(Vec<Word>),
    /// The head of a `for` loop, or an `export`, `local` or plain assignment.
    Assign {
        name: Range<usize>,
        values: Vec<Word>,
        exported: bool,
        /// `name+=text`, which is not for an array.
        extends: bool,
        is_conditional: bool,
    },
}

pub struct Function {
    pub name: Range<usize>,
    pub range: Range<usize>,
    pub body: Vec<Statement>,
}

#[derive(Default)]
pub struct Command {
    /// Each leading `NAME=value`.
    pub environment: Vec<Word>,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    /// It is in an `if` or a `case`, after `||`, or after a test.
    pub is_conditional: bool,
}

pub enum Redirect {
    File {
        operator: Range<usize>,
        target: Word,
    },
    Heredoc(Word),
}

impl Redirect {
    /// On its command's line.
    pub fn end(&self) -> Option<usize> {
        if let Self::File { target, .. } = self {
            Some(target.range.end)
        } else {
            None
        }
    }
}

pub struct Word {
    pub range: Range<usize>,
    pub parts: Vec<Part>,
}

pub enum Part {
    Literal(Range<usize>),
    /// `$name`, or `${name…}` with any operator.
    Variable(Range<usize>),
    Substitution(Vec<Statement>),
}

pub fn parse(text: &str) -> Result<Vec<Statement>> {
    let lowering = Lowering {
        text,
        depth: Cell::new(0),
        too_deep: Cell::new(false),
        in_branch: Cell::new(false),
    };
    let statements = lowering.children(mended::tree(text).root_node());
    ensure!(
        !lowering.too_deep.get(),
        "shell nested deeper than the limit of {MAX_DEPTH} levels"
    );
    Ok(statements)
}

struct Lowering<'t> {
    text: &'t str,
    depth: Cell<usize>,
    too_deep: Cell<bool>,
    in_branch: Cell<bool>,
}

/// `a && b > c | d` nests to the left, however flat it looks, so the depth of these is only their length.
fn is_chain(node: Node) -> bool {
    matches!(node.kind(), "list" | "pipeline" | "redirected_statement")
}

/// The nearest nodes below `node` that are `wanted`, in order.
fn nearest_within(node: Node, wanted: fn(Node) -> bool) -> Vec<Node> {
    let (mut found, mut pending) = (Vec::new(), named_children(node));
    pending.reverse();
    while let Some(next) = pending.pop() {
        if wanted(next) {
            found.push(next)
        } else {
            pending.extend(named_children(next).into_iter().rev())
        }
    }
    found
}

fn is_operation(node: Node) -> bool {
    node.kind().ends_with("_expression")
}

impl Lowering<'_> {
    fn nested(&self, lower: impl FnOnce()) {
        if self.depth.get() == MAX_DEPTH {
            return self.too_deep.set(true);
        }
        self.depth.set(self.depth.get() + 1);
        lower();
        self.depth.set(self.depth.get() - 1);
    }

    fn range(&self, node: Node) -> Range<usize> {
        range_in(self.text, node)
    }

    fn children(&self, node: Node) -> Vec<Statement> {
        let mut statements = Vec::new();
        self.nested(|| {
            named_children(node)
                .into_iter()
                .for_each(|child| self.statement(child, &mut statements))
        });
        statements
    }

    fn statement(&self, node: Node, out: &mut Vec<Statement>) {
        let branches = matches!(node.kind(), "if_statement" | "case_statement");
        self.branch_if(branches, || self.lower(node, out));
    }

    fn branch_if(&self, branches: bool, lower: impl FnOnce()) {
        let outer = self.in_branch.replace(self.in_branch.get() || branches);
        lower();
        self.in_branch.set(outer);
    }

    fn lower(&self, node: Node, out: &mut Vec<Statement>) {
        match node.kind() {
            "comment" => {}
            "command" => self.command(node, out),
            _ if is_chain(node) => self.nested(|| self.chain(node, out)),
            "subshell" | "command_substitution" | "process_substitution" => {
                out.push(Statement::Group {
                    body: self.children(node),
                    redirects: Vec::new(),
                    subshell: true,
                });
            }
            "compound_statement" | "do_group" | "while_statement" | "if_statement" => {
                out.push(Statement::Group {
                    body: self.children(node),
                    redirects: Vec::new(),
                    subshell: false,
                });
            }
            "test_command" => {
                let words = nearest_within(node, is_word)
                    .into_iter()
                    .map(|word| self.tested_word(word));
                out.push(Statement::Test(words.collect()));
            }
            "variable_assignment" => self.assignment(node, false, out),
            "declaration_command" => self.declaration(node, out),
            "function_definition" => {
                let name = node
                    .child_by_field_name("name")
                    .map_or(0..0, |name| self.range(name));
                out.push(Statement::Function(Rc::new(Function {
                    name,
                    range: self.range(node),
                    body: self.children(node),
                })));
            }
            "for_statement" => {
                let values = node
                    .children_by_field_name("value", &mut node.walk())
                    .map(|value| self.word(value))
                    .collect();
                let name = node
                    .child_by_field_name("variable")
                    .map_or(0..0, |name| self.range(name));
                out.push(Statement::Assign {
                    name,
                    values,
                    exported: false,
                    extends: false,
                    is_conditional: self.in_branch.get(),
                });
                self.nested(|| {
                    node.child_by_field_name("body")
                        .into_iter()
                        .for_each(|body| self.statement(body, out))
                });
            }
            "file_redirect" => {
                let mut command = Command::default();
                self.redirect(node, &mut command, out);
                out.push(Statement::Command(command));
            }
            _ => self.nested(|| {
                let inner = nearest_within(node, |inner| !is_operation(inner));
                inner
                    .into_iter()
                    .for_each(|inner| self.statement(inner, out));
            }),
        }
    }

    fn chain(&self, mut node: Node, out: &mut Vec<Statement>) {
        let mut links = Vec::new();
        while let Some(first) = node.named_child(0).filter(|&first| is_chain(first)) {
            links.push((node, 1));
            node = first;
        }
        links.push((node, 0));
        let start = out.len();
        for (link, done) in links.into_iter().rev() {
            let parts = &named_children(link)[done..];
            match link.kind() {
                "list" => parts.iter().for_each(|&part| {
                    let before = self.text[..self.range(part).start].trim_end();
                    let follows_a_test = matches!(out[start..].last(), Some(Statement::Test(_)));
                    self.branch_if(before.ends_with("||") || follows_a_test, || {
                        self.statement(part, out)
                    });
                }),
                "pipeline" => self.pipeline(parts, start, out),
                _ => self.redirected(parts, start, out),
            }
        }
    }

    /// The chain's statements so far are those of `out` from `start` on. The last of them feeds `parts`.
    fn pipeline(&self, parts: &[Node], start: usize, out: &mut Vec<Statement>) {
        let mut members = match (out.len() > start).then(|| out.pop()).flatten() {
            Some(Statement::Pipeline(members)) => members,
            first => first.into_iter().collect(),
        };
        // In `a 2>&1 | b | c || d`, the grammar gives all of `b | c || d` as one part.
        let mut after = Vec::new();
        for &part in parts {
            let mut statements = Vec::new();
            self.statement(part, &mut statements);
            let mut statements = statements.into_iter();
            match statements.next() {
                Some(Statement::Pipeline(more)) => members.extend(more),
                first => members.extend(first),
            }
            after.extend(statements);
        }
        out.push(Statement::Pipeline(members));
        out.append(&mut after);
    }

    fn declaration(&self, node: Node, out: &mut Vec<Statement>) {
        let keyword = words::leading_identifier(&self.text[self.range(node)]);
        for child in named_children(node) {
            if matches!(keyword, "local" | "declare" | "typeset") {
                out.push(Statement::Local(
                    self.range(child.child_by_field_name("name").unwrap_or(child)),
                ));
            }
            self.assignment(child, keyword == "export", out);
        }
    }

    fn assignment(&self, node: Node, exported: bool, out: &mut Vec<Statement>) {
        if let Some(name) = node.child_by_field_name("name") {
            let values = node
                .child_by_field_name("value")
                .map(|value| self.word(value));
            let after = &self.text[self.range(name).end..];
            out.push(Statement::Assign {
                name: self.range(name),
                values: values.into_iter().collect(),
                exported,
                extends: after.starts_with("+=") && !after.starts_with("+=("),
                is_conditional: self.in_branch.get(),
            });
        }
    }

    fn command(&self, node: Node, out: &mut Vec<Statement>) {
        let mut command = Command {
            is_conditional: self.in_branch.get(),
            ..Command::default()
        };
        let mut after = Vec::new();
        let mut end = self.range(node).start;
        for child in named_children(node) {
            // After a syntax error, the grammar runs on into the next line.
            let gap = self
                .text
                .get(end..self.range(child).start)
                .unwrap_or_default();
            if gap.contains('\n') && !gap.contains('\\') {
                out.push(Statement::Command(std::mem::take(&mut command)));
            }
            end = self.range(child).end;
            match child.kind() {
                "variable_assignment" => command.environment.push(self.word(child)),
                "file_redirect" | "herestring_redirect" => {
                    self.redirect(child, &mut command, &mut after)
                }
                "comment" => {}
                _ => self.push_word(child, &mut command.words),
            }
        }
        out.push(Statement::Command(command));
        out.append(&mut after);
    }

    /// The grammar hangs the redirect in `a && b > file` on the whole list. It belongs to `b`.
    fn redirected(&self, parts: &[Node], start: usize, out: &mut Vec<Statement>) {
        let (mut tail, mut after) = (Command::default(), Vec::new());
        for &part in parts {
            if part.kind().ends_with("_redirect") {
                self.redirect(part, &mut tail, &mut after);
            } else {
                self.statement(part, out);
            }
        }
        let mut last = out[start..].last_mut();
        while let Some(Statement::Pipeline(members)) = last {
            last = members.last_mut();
        }
        match last {
            Some(Statement::Command(command)) => {
                command.words.append(&mut tail.words);
                command.redirects.append(&mut tail.redirects);
            }
            Some(Statement::Group { redirects, .. }) => redirects.append(&mut tail.redirects),
            _ => after.insert(0, Statement::Command(tail)),
        }
        if let Some(group) = out[start..].last_mut() {
            self.feed_by_substitution(group);
        }
        out.append(&mut after);
    }

    /// `while …; done < <(list)` is `list | while …; done`.
    fn feed_by_substitution(&self, statement: &mut Statement) {
        let Statement::Group { redirects, .. } = statement else {
            return;
        };
        let is_its_input = |redirect: &mut Redirect| match redirect {
            Redirect::File { target, .. } => self.text[target.range.clone()].starts_with("<("),
            Redirect::Heredoc(_) => false,
        };
        let Some(Redirect::File { mut target, .. }) = redirects.pop_if(is_its_input) else {
            return;
        };
        let Some(Part::Substitution(body)) = target.parts.pop() else {
            return;
        };
        let list = Statement::Group {
            body,
            redirects: Vec::new(),
            subshell: true,
        };
        let group = std::mem::replace(statement, Statement::Pipeline(Vec::new()));
        *statement = Statement::Pipeline(vec![list, group]);
    }

    fn redirect(&self, node: Node, command: &mut Command, after: &mut Vec<Statement>) {
        let mut has_target = node.kind() != "file_redirect";
        for child in named_children(node) {
            match child.kind() {
                "file_redirect" => self.nested(|| self.redirect(child, command, after)),
                "heredoc_body" => command.redirects.push(Redirect::Heredoc(self.word(child))),
                _ if is_word(child) && !has_target => {
                    let operator = self.range(node).start..self.range(child).start;
                    command.redirects.push(Redirect::File {
                        operator,
                        target: self.word(child),
                    });
                    has_target = true;
                }
                _ if is_word(child) => match command.redirects.last_mut() {
                    Some(Redirect::File { target, .. })
                        if target.range.end == self.range(child).start =>
                    {
                        self.extend(target, child)
                    }
                    _ => self.push_word(child, &mut command.words),
                },
                _ => self.statement(child, after),
            }
        }
    }
}
