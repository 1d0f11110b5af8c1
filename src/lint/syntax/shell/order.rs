//! The commands of a script, and which are certain to run before which.

use std::ops::Range;

use tree_sitter::Node;

use super::MAX_DEPTH;
use crate::lint::syntax::{children, range_in};
use crate::text;

/// A simple command, or the redirects of a compound one. The commands within it come next in the list.
#[derive(Default)]
pub struct Command {
    pub range: Range<usize>,
    /// Each `name=value`, or the variable of a loop.
    pub assignments: Vec<Range<usize>>,
    pub words: Vec<Range<usize>>,
    pub redirects: Vec<Redirect>,
    /// The name of the function that it defines.
    pub defines: Option<Range<usize>>,
    /// How it is joined to the commands before and after it.
    pub before: Joint,
    pub after: Joint,
    /// The indexes of the commands that can only start once it has run.
    pub precedes: Range<usize>,
    /// Its output goes into a pipe, a file or a substitution.
    pub is_captured: bool,
    pub is_nested: bool,
    pub in_function: bool,
    pub in_loop: bool,
}

impl Command {
    /// It runs whenever the script gets that far, and nothing hangs on its status.
    pub fn stands_alone(&self) -> bool {
        !self.is_nested && [self.before, self.after] == [Joint::Sequence; 2]
    }
}

pub struct Redirect {
    pub operator: Range<usize>,
    pub target: Range<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Joint {
    #[default]
    Sequence,
    And,
    Or,
    Pipe,
    Background,
}

pub fn commands(text: &str, root: Node) -> Option<Vec<Command>> {
    let mut reader = Reader {
        text,
        commands: Vec::new(),
        depth: 0,
    };
    reader.sequence(&children(root), &[])?;
    Some(reader.commands)
}

struct Reader<'t> {
    text: &'t str,
    commands: Vec<Command>,
    depth: usize,
}

/// The commands of one sequence, by index. The grammar groups `a && b > c` and here-documents wrongly, so
/// only their order and the operators between them are taken from it.
#[derive(Default)]
struct Chain {
    members: Vec<usize>,
    next_joint: Joint,
}

impl Reader<'_> {
    /// Each of the `branches` may or may not run, after all of the `statements`.
    fn sequence(&mut self, statements: &[Node], branches: &[Vec<Node>]) -> Option<()> {
        let mut chain = Chain::default();
        statements
            .iter()
            .try_for_each(|&node| self.link(node, &mut chain))?;
        let end_of_chain = self.commands.len();
        branches
            .iter()
            .try_for_each(|branch| self.sequence(branch, &[]))?;
        for (position, &index) in chain.members.iter().enumerate() {
            let next = chain
                .members
                .get(position + 1)
                .copied()
                .unwrap_or(end_of_chain);
            self.commands[index].precedes = self.successors(&chain.members, position, end_of_chain);
            let command = &self.commands[index];
            let takes_output = |redirect: &Redirect| self.takes_output(redirect);
            if command.after == Joint::Pipe || command.redirects.iter().any(takes_output) {
                self.commands[index..next]
                    .iter_mut()
                    .for_each(|command| command.is_captured = true);
            }
            self.commands[index + 1..next]
                .iter_mut()
                .for_each(|command| command.is_nested = true);
        }
        Some(())
    }

    fn repeated(&mut self, statements: &[Node], branches: &[Vec<Node>]) -> Option<()> {
        let first = self.commands.len();
        self.sequence(statements, branches)?;
        self.commands[first..]
            .iter_mut()
            .for_each(|command| command.in_loop = true);
        Some(())
    }

    fn successors(&self, members: &[usize], position: usize, end_of_chain: usize) -> Range<usize> {
        let command = |position: usize| &self.commands[members[position]];
        let run_of = |joints: &[Joint]| {
            let last = (position..members.len()).find(|&at| !joints.contains(&command(at).after));
            last.unwrap_or(members.len() - 1)
        };
        let index_after =
            |position: usize| members.get(position + 1).copied().unwrap_or(end_of_chain);
        let joints = (0..=position).rev().map(|at| command(at).before);
        let end_of_list = run_of(&[Joint::Pipe, Joint::And, Joint::Or]);
        let end = match joints.into_iter().find(|joint| *joint != Joint::Pipe) {
            Some(Joint::Or) => return 0..0,
            Some(Joint::And) => index_after(run_of(&[Joint::Pipe, Joint::And])),
            _ if command(end_of_list).after == Joint::Background => index_after(end_of_list),
            _ => self.commands.len(),
        };
        index_after(run_of(&[Joint::Pipe]))..end
    }

    fn takes_output(&self, redirect: &Redirect) -> bool {
        let operator = self.text[redirect.operator.clone()].trim();
        let stays_on_screen = operator.ends_with('&') && &self.text[redirect.target.clone()] == "2";
        operator.contains('>') && !operator.starts_with('2') && !stays_on_screen
    }

    fn link(&mut self, node: Node, chain: &mut Chain) -> Option<()> {
        match node.kind() {
            "&&" => self.join(chain, Joint::And),
            "||" => self.join(chain, Joint::Or),
            "|" | "|&" => self.join(chain, Joint::Pipe),
            "&" => self.join(chain, Joint::Background),
            ";;" | ";&" | ";;&" => None,
            _ if !node.is_named() || node.kind() == "comment" => Some(()),
            "list" | "pipeline" | "negated_command" | "redirected_statement" => {
                self.nested(|reader| {
                    let parts = children(node);
                    if parts[0].kind().ends_with("_redirect") {
                        reader.begin(node, chain);
                    }
                    parts
                        .into_iter()
                        .try_for_each(|part| reader.link(part, chain))
                })
            }
            "file_redirect" | "herestring_redirect" => self.redirect(node, *chain.members.last()?),
            "heredoc_redirect" => self.nested(|reader| reader.heredoc(node, chain)),
            _ => self.nested(|reader| reader.command(node, chain)),
        }
    }

    fn join(&mut self, chain: &mut Chain, joint: Joint) -> Option<()> {
        self.commands[*chain.members.last()?].after = joint;
        chain.next_joint = joint;
        Some(())
    }

    fn begin(&mut self, node: Node, chain: &mut Chain) -> usize {
        chain.members.push(self.commands.len());
        let before = std::mem::take(&mut chain.next_joint);
        self.commands.push(Command {
            range: self.range(node),
            before,
            ..Command::default()
        });
        self.commands.len() - 1
    }

    fn command(&mut self, node: Node, chain: &mut Chain) -> Option<()> {
        let (index, parts) = (self.begin(node, chain), children(node));
        let is_arithmetic = parts.first().is_some_and(|first| first.kind() == "((");
        match node.kind() {
            "command" | "declaration_command" | "unset_command" | "variable_assignments" => {
                self.simple(&parts, chain)
            }
            "variable_assignment" => self.simple(&[node], chain),
            "test_command" => self.test(node, index),
            "compound_statement" if is_arithmetic => self.substitutions(node),
            "compound_statement" | "subshell" => self.sequence(&parts, &[]),
            "if_statement" => {
                let (condition, rest) =
                    parts.split_at(parts.iter().position(|part| part.kind() == "then")?);
                let (others, then): (Vec<Node>, Vec<Node>) = rest
                    .iter()
                    .partition(|part| part.kind().ends_with("_clause"));
                let branches: Vec<_> = [then]
                    .into_iter()
                    .chain(others.into_iter().map(children))
                    .collect();
                self.sequence(condition, &branches)
            }
            "while_statement" => {
                let (body, condition) = parts.split_last()?;
                self.repeated(condition, &[children(*body)])
            }
            "for_statement" => {
                self.commands[index].assignments =
                    vec![self.range(node.child_by_field_name("variable")?)];
                let (body, head) = parts.split_last()?;
                head.iter().try_for_each(|&word| self.substitutions(word))?;
                self.repeated(&children(*body), &[])
            }
            "case_statement" => parts.into_iter().try_for_each(|part| self.case_part(part)),
            "function_definition" if node.child_by_field_name("redirect").is_none() => {
                self.commands[index].defines = Some(self.range(node.child_by_field_name("name")?));
                self.sequence(&[node.child_by_field_name("body")?], &[])?;
                self.commands[index + 1..]
                    .iter_mut()
                    .for_each(|command| command.in_function = true);
                Some(())
            }
            _ => None,
        }
    }

    fn simple(&mut self, parts: &[Node], chain: &mut Chain) -> Option<()> {
        let mut previous: Option<Node> = None;
        for &part in parts.iter().filter(|part| part.kind() != "comment") {
            // After some pipelines, the grammar runs on into the next line.
            if previous
                .is_some_and(|previous| self.breaks_line(previous.end_byte()..part.start_byte()))
            {
                self.begin(part, chain);
            }
            previous = Some(part);
            let (index, range) = (*chain.members.last()?, self.range(part));
            self.commands[index].range.end = range.end;
            match part.kind() {
                "file_redirect" | "herestring_redirect" => self.redirect(part, index)?,
                "subshell" => return None,
                "variable_assignment" => {
                    self.commands[index].assignments.push(range);
                    self.substitutions(part)?;
                }
                _ => self.word(part, index)?,
            }
        }
        Some(())
    }

    fn test(&mut self, node: Node, index: usize) -> Option<()> {
        children(node)
            .into_iter()
            .try_for_each(|part| match part.kind() {
                "redirected_statement" => None,
                kind if kind.ends_with("_expression") => {
                    self.nested(|reader| reader.test(part, index))
                }
                _ => self.word(part, index),
            })
    }

    fn case_part(&mut self, node: Node) -> Option<()> {
        if node.kind() != "case_item" {
            return self.substitutions(node);
        }
        let mut parts = children(node);
        parts.pop_if(|last| matches!(last.kind(), ";;" | ";&" | ";;&"));
        let (patterns, body) = parts.split_at(parts.iter().position(|part| part.kind() == ")")?);
        patterns
            .iter()
            .try_for_each(|&pattern| self.substitutions(pattern))?;
        self.sequence(body, &[])
    }

    /// The grammar takes the words after a redirect's target for more targets.
    fn redirect(&mut self, node: Node, index: usize) -> Option<()> {
        let is_word =
            |part: &Node| part.is_named() && !matches!(part.kind(), "file_descriptor" | "comment");
        let words: Vec<_> = children(node).into_iter().filter(is_word).collect();
        let Some(first) = words.first() else {
            return Some(());
        };
        if self.breaks_line(node.start_byte()..first.start_byte()) {
            return None;
        }
        let joined = 1 + words
            .windows(2)
            .take_while(|pair| pair[0].end_byte() == pair[1].start_byte())
            .count();
        let target = first.start_byte()..self.range(words[joined - 1]).end;
        self.commands[index].redirects.push(Redirect {
            operator: node.start_byte()..target.start,
            target,
        });
        words[..joined]
            .iter()
            .try_for_each(|&word| self.substitutions(word))?;
        words.windows(2).skip(joined - 1).try_for_each(|pair| {
            let is_on_the_line = !self.breaks_line(pair[0].end_byte()..pair[1].start_byte());
            is_on_the_line.then(|| self.word(pair[1], index))?
        })
    }

    fn heredoc(&mut self, node: Node, chain: &mut Chain) -> Option<()> {
        let (index, parts) = (*chain.members.last()?, children(node));
        let start = parts
            .iter()
            .position(|part| part.kind() == "heredoc_start")?;
        let [rest_of_line @ .., body, end] = &parts[start + 1..] else {
            return None;
        };
        let (first_line, range) = (
            text::line_end(self.text, parts[start].end_byte()),
            self.range(*end),
        );
        let delimiter = self.text[self.range(parts[start])].replace(['"', '\'', '\\'], "");
        let indent: &[char] = if parts[start - 1].kind() == "<<-" {
            &['\t']
        } else {
            &[]
        };
        let (at, last_line) = text::lines(&self.text[first_line..])
            .find(|(_, line)| line.trim_start_matches(indent) == delimiter)?;
        let spills_over = rest_of_line
            .last()
            .is_some_and(|last| last.end_byte() > first_line + 1);
        if spills_over || first_line + at + last_line.len() != range.end {
            return None;
        }

        if self.text[self.range(parts[start])] == delimiter {
            let content = self.text[first_line..range.start]
                .replace("\\\\", "")
                .replace("\\`", "")
                .replace("\\$", "");
            let parsed = children(*body)
                .into_iter()
                .filter(|part| part.kind() == "command_substitution")
                .count();
            if content.contains('`') || content.matches("$(").count() != parsed {
                return None;
            }
            self.substitutions(*body)?;
        }
        let is_argument = |part: &Node| {
            node.children_by_field_name("argument", &mut node.walk())
                .any(|word| word == *part)
        };
        rest_of_line.iter().try_for_each(|part| {
            if is_argument(part) {
                self.word(*part, index)
            } else {
                self.link(*part, chain)
            }
        })
    }

    /// The grammar cuts some words in two.
    fn word(&mut self, node: Node, index: usize) -> Option<()> {
        let range = self.range(node);
        match self.commands[index].words.last_mut() {
            Some(last) if last.end == range.start => last.end = range.end,
            _ => self.commands[index].words.push(range),
        }
        self.substitutions(node)
    }

    fn substitutions(&mut self, node: Node) -> Option<()> {
        let parts = children(node);
        if !matches!(node.kind(), "command_substitution" | "process_substitution") {
            return self.nested(|reader| {
                parts
                    .into_iter()
                    .try_for_each(|part| reader.substitutions(part))
            });
        }
        // Quoting works differently between backticks.
        if parts[0].kind().contains('`') {
            return None;
        }
        let first = self.commands.len();
        self.nested(|reader| reader.sequence(&parts, &[]))?;
        self.commands[first..]
            .iter_mut()
            .for_each(|command| command.is_captured = true);
        Some(())
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Option<()>) -> Option<()> {
        self.depth += 1;
        (self.depth <= MAX_DEPTH).then(|| read(self))??;
        self.depth -= 1;
        Some(())
    }

    fn breaks_line(&self, gap: Range<usize>) -> bool {
        self.text
            .get(gap)
            .is_some_and(|gap| gap.replace("\\\n", "").contains('\n'))
    }

    fn range(&self, node: Node) -> Range<usize> {
        range_in(self.text, node)
    }
}
