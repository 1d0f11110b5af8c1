//! Python, JavaScript and TypeScript as one small tree: how strings are put together, and where they go.
//! Control flow is flattened, as any branch may be taken.

use std::ops::Range;
use std::rc::Rc;

use tree_sitter::{Language, Node};

use super::{named_children, range_in};

/// What lies deeper is left out.
const MAX_DEPTH: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    Python,
    JavaScript,
    TypeScript,
}

pub struct Expression {
    pub range: Range<usize>,
    pub form: Form,
}

pub enum Form {
    /// A stretch of a string, or a number.
    Literal,
    Escape,
    /// A string with what is filled into it, or `a + b`.
    Joined(Vec<Expression>),
    /// `a / b`.
    Below(Vec<Expression>),
    /// `a % b`.
    Formatted(Vec<Expression>),
    /// `a or b`, and the two results of a condition.
    Either(Vec<Expression>),
    /// A list, a tuple, or a record of pairs.
    List(Vec<Expression>),
    /// An entry of a record, a field of a class, or an argument with a name.
    Pair(Range<usize>, Box<Expression>),
    Variable,
    /// `object.name` or `object["name"]`.
    Member(Box<Expression>, Range<usize>),
    Call(Box<Expression>, Vec<Expression>),
    Assign(Range<usize>, Box<Expression>),
    /// The variable of a loop, and what it goes through.
    Each(Range<usize>, Box<Expression>),
    /// Its loops, and then its body. Their variables are its own.
    Comprehension(Vec<Expression>),
    Function(Rc<Function>),
    Return(Vec<Expression>),
    /// Each module that it may mean, as its language writes it.
    Import(Vec<String>),
    Other(Vec<Expression>),
}

pub struct Function {
    pub name: Option<Range<usize>>,
    /// It is called by being named, as a getter is.
    pub is_a_property: bool,
    pub parameters: Vec<Parameter>,
    pub body: Expression,
}

pub struct Parameter {
    pub name: Range<usize>,
    pub default: Option<Expression>,
    /// `*args` or `...args`.
    pub takes_the_rest: bool,
}

pub fn parse(text: &str, dialect: Dialect) -> Expression {
    Lowering { text, depth: 0 }.expression(tree(text, dialect).root_node())
}

pub(super) fn tree(text: &str, dialect: Dialect) -> tree_sitter::Tree {
    let grammar: Language = match dialect {
        Dialect::Python => tree_sitter_python::LANGUAGE.into(),
        Dialect::JavaScript => tree_sitter_javascript::LANGUAGE.into(),
        Dialect::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    };
    super::tree(grammar, text)
}

/// The grammars never give one name to two different kinds of node, so this serves them all.
#[derive(Clone, Copy)]
struct Lowering<'t> {
    text: &'t str,
    depth: usize,
}

/// The first of the fields that the node has.
fn field<'n>(node: Node<'n>, names: &[&str]) -> Option<Node<'n>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

impl Lowering<'_> {
    fn expression(self, node: Node) -> Expression {
        let inner = Self {
            depth: self.depth + 1,
            ..self
        };
        let form = match self.depth {
            MAX_DEPTH => Form::Other(Vec::new()),
            _ => inner
                .form(node)
                .unwrap_or_else(|| Form::Other(inner.children(node))),
        };
        Expression {
            range: range_in(self.text, node),
            form,
        }
    }

    fn children(self, node: Node) -> Vec<Expression> {
        let is_code =
            |child: &Node| !matches!(child.kind(), "comment" | "string_start" | "string_end");
        let children = named_children(node).into_iter().filter(is_code);
        children.map(|child| self.expression(child)).collect()
    }

    fn form(self, node: Node) -> Option<Form> {
        let part = |names: &[&str]| field(node, names).map(|part| Box::new(self.expression(part)));
        let key = |names: &[&str]| field(node, names).map(|part| self.unquoted(part));
        Some(match node.kind() {
            "identifier" | "this" | "shorthand_property_identifier" => Form::Variable,
            "string_content" if node.named_child_count() > 0 => {
                Form::Joined(self.with_escapes(node))
            }
            "string_content" | "string_fragment" | "integer" | "number" => Form::Literal,
            "escape_sequence" | "escape_interpolation" => Form::Escape,
            "string" | "template_string" | "concatenated_string" => {
                Form::Joined(self.children(node))
            }
            "interpolation" if node.child_by_field_name("format_specifier").is_some() => {
                return None;
            }
            "interpolation"
            | "template_substitution"
            | "parenthesized_expression"
            | "await"
            | "await_expression"
            | "as_expression"
            | "satisfies_expression"
            | "non_null_expression"
            | "spread_element"
            | "list_splat" => Form::Either(vec![self.expression(node.named_child(0)?)]),
            "binary_operator" | "binary_expression" | "boolean_operator" => self.operation(node)?,
            "conditional_expression" => Form::Either(self.conditional(node, 1)),
            "ternary_expression" => Form::Either(self.conditional(node, 0)),
            "list" | "array" | "tuple" | "dictionary" | "object" => Form::List(self.children(node)),
            "pair" | "keyword_argument" | "field_definition" | "public_field_definition" => {
                Form::Pair(key(&["key", "name", "property"])?, part(&["value"])?)
            }
            "attribute" | "member_expression" | "subscript" | "subscript_expression" => {
                let name = key(&["attribute", "property", "subscript", "index"])?;
                Form::Member(part(&["object", "value"])?, name)
            }
            "call" | "call_expression" | "new_expression" => {
                let arguments = match field(node, &["arguments"])? {
                    list if matches!(list.kind(), "arguments" | "argument_list") => {
                        self.children(list)
                    }
                    only => vec![self.expression(only)],
                };
                Form::Call(part(&["function", "constructor"])?, arguments)
            }
            // Its defaults are assignments.
            "variable_declarator" if field(node, &["name"])?.kind() == "object_pattern" => {
                return None;
            }
            "assignment"
            | "assignment_expression"
            | "named_expression"
            | "variable_declarator"
            | "object_assignment_pattern" => {
                Form::Assign(key(&["left", "name"])?, part(&["right", "value"])?)
            }
            "augmented_assignment" | "augmented_assignment_expression" => {
                field(node, &["operator"]).filter(|operator| operator.kind() == "+=")?;
                let both = Expression {
                    range: range_in(self.text, node),
                    form: Form::Joined(self.children(node)),
                };
                Form::Assign(key(&["left"])?, Box::new(both))
            }
            // A path in it is only data.
            "assert_statement" => Form::Other(Vec::new()),
            "function_definition"
            | "function_declaration"
            | "function_expression"
            | "arrow_function"
            | "method_definition"
            | "lambda" => Form::Function(Rc::new(self.function(node)?)),
            "for_statement" | "for_in_statement" => {
                let (items, body) = (part(&["right"])?, part(&["body"])?);
                let head = Expression {
                    range: items.range.clone(),
                    form: Form::Each(key(&["left"])?, items),
                };
                Form::Other(vec![head, *body])
            }
            "for_in_clause" => Form::Each(key(&["left"])?, part(&["right"])?),
            "list_comprehension" | "set_comprehension" | "generator_expression" => {
                let mut parts = self.children(node);
                let body = parts.len().min(1);
                parts.rotate_left(body);
                Form::Comprehension(parts)
            }
            "return_statement" => Form::Return(self.children(node)),
            "import_statement" | "import_from_statement" | "export_statement" => {
                self.import(node)?
            }
            _ => return None,
        })
    }

    fn operation(self, node: Node) -> Option<Form> {
        let form = match field(node, &["operator"])?.kind() {
            "+" => Form::Joined,
            "/" => Form::Below,
            "%" => Form::Formatted,
            "or" | "||" | "??" => Form::Either,
            _ => return None,
        };
        Some(form(self.children(node)))
    }

    /// The condition is evaluated too, but is no result.
    fn conditional(self, node: Node, condition: usize) -> Vec<Expression> {
        let mut parts = self.children(node);
        if condition < parts.len() {
            let test = parts.remove(condition);
            parts.push(Expression {
                range: test.range.start..test.range.start,
                form: Form::Other(vec![test]),
            });
        }
        parts
    }

    /// Python's grammar has no node for the text between a string's escapes.
    fn with_escapes(self, node: Node) -> Vec<Expression> {
        let literal = |range| Expression {
            range,
            form: Form::Literal,
        };
        let whole = range_in(self.text, node);
        let (mut pieces, mut copied) = (Vec::new(), whole.start);
        for escape in self.children(node) {
            pieces.push(literal(copied..escape.range.start));
            copied = escape.range.end;
            pieces.push(escape);
        }
        pieces.push(literal(copied..whole.end));
        pieces
    }

    fn function(self, node: Node) -> Option<Function> {
        let parameter = |node: Node| {
            let name = field(node, &["name", "left", "pattern"])
                .or(node.named_child(0))
                .unwrap_or(node);
            let takes_the_rest = [node, name]
                .iter()
                .any(|part| matches!(part.kind(), "list_splat_pattern" | "rest_pattern"));
            let name = name
                .named_child(0)
                .filter(|_| takes_the_rest)
                .unwrap_or(name);
            Parameter {
                name: range_in(self.text, name),
                default: field(node, &["value", "right"]).map(|value| self.expression(value)),
                takes_the_rest,
            }
        };
        let listed = field(node, &["parameters"])
            .map(named_children)
            .into_iter()
            .flatten();
        let parameters = listed
            .chain(field(node, &["parameter"]))
            .filter(|node| node.kind() != "comment");
        let written = |node| &self.text[range_in(self.text, node)];
        let decorator = node
            .prev_named_sibling()
            .filter(|above| above.kind() == "decorator");
        Some(Function {
            is_a_property: written(node).starts_with("get ")
                || decorator.is_some_and(|it| written(it).ends_with("property")),
            name: field(node, &["name"]).map(|name| range_in(self.text, name)),
            parameters: parameters.map(parameter).collect(),
            body: self.expression(field(node, &["body"])?),
        })
    }

    fn import(self, node: Node) -> Option<Form> {
        let written = |node: Node| self.text[self.unquoted(node)].to_owned();
        if let Some(source) = field(node, &["source"]) {
            return Some(Form::Import(vec![written(source)]));
        }
        let package = field(node, &["module_name"]).map(written);
        let below = |name: Node| match (&package, written(field(name, &["name"]).unwrap_or(name))) {
            (Some(package), name) if package.ends_with('.') => format!("{package}{name}"),
            (Some(package), name) => format!("{package}.{name}"),
            (None, name) => name,
        };
        let mut modules: Vec<_> = node
            .children_by_field_name("name", &mut node.walk())
            .map(below)
            .collect();
        modules.extend(package);
        (!modules.is_empty()).then_some(Form::Import(modules))
    }

    fn unquoted(self, node: Node) -> Range<usize> {
        let range = range_in(self.text, node);
        let is_quote = |c| c == '"' || c == '\'';
        let inner = self.text[range.clone()]
            .strip_prefix(is_quote)
            .and_then(|rest| rest.strip_suffix(is_quote));
        inner.map_or(range.clone(), |_| range.start + 1..range.end - 1)
    }
}
