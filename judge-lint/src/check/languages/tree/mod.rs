//! What Go, Java and C# share: tree-sitter, and the expressions that all three write alike.

mod csharp;
mod declarations;
mod go;
mod go_structs;
mod java;
mod java_builders;
mod strings;

use tree_sitter::{Node, Parser};

use crate::check::syntax::{Builder, Entry, ExprId, ExprKind, Key, MapOrder, Op, Span};

pub fn lower_go(builder: &mut Builder, source: &str) {
    lower(builder, source, &tree_sitter_go::LANGUAGE.into(), go::lower);
}

pub fn lower_java(builder: &mut Builder, source: &str) {
    lower(builder, source, &tree_sitter_java::LANGUAGE.into(), java::lower);
}

pub fn lower_csharp(builder: &mut Builder, source: &str) {
    lower(builder, source, &tree_sitter_c_sharp::LANGUAGE.into(), csharp::lower);
}

fn lower(builder: &mut Builder, source: &str, grammar: &tree_sitter::Language, own: Own) {
    let mut parser = Parser::new();
    let Some(tree) = parser.set_language(grammar).ok().and_then(|()| parser.parse(source, None))
    else {
        return builder.fail(0, "the parser gave up");
    };
    if tree.root_node().has_error() {
        let inward = std::iter::successors(Some(tree.root_node()), |node| {
            node.children(&mut node.walk()).find(Node::has_error)
        });
        builder.fail(inward.last().map_or(0, |node| node.start_byte()), "syntax error");
    }
    Lowering { out: builder, source, own }.expr(tree.root_node());
}

/// Lowers the nodes that are particular to one language, and gives `None` for the rest.
type Own = fn(&mut Lowering, Node) -> Option<ExprId>;

struct Lowering<'a> {
    out: &'a mut Builder,
    source: &'a str,
    own: Own,
}

fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

fn parts_of<'t>(node: Node<'t>, field: &str) -> Vec<Node<'t>> {
    node.child_by_field_name(field).map_or_else(Vec::new, parts)
}

fn part<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    parts(node).into_iter().find(|child| child.kind() == kind)
}

impl<'a> Lowering<'a> {
    fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    /// Where a piece that was cut from the source stands in it.
    fn span_of(&self, piece: &str) -> Option<Span> {
        let start = self.source.as_bytes().element_offset(piece.as_bytes().first()?)?;
        Some(start..start + piece.len())
    }

    fn text_of(&self, node: Node, field: &str) -> &'a str {
        node.child_by_field_name(field).map_or("", |child| self.text(child))
    }

    fn texts_of(&self, node: Node, field: &str) -> Vec<&'a str> {
        let mut cursor = node.walk();
        let children = node.children_by_field_name(field, &mut cursor);
        children.filter(Node::is_named).map(|child| self.text(child)).collect()
    }

    fn field(&mut self, node: Node, field: &str) -> Option<ExprId> {
        Some(self.expr(node.child_by_field_name(field)?))
    }

    fn all(&mut self, nodes: Vec<Node>) -> Vec<ExprId> {
        nodes.into_iter().map(|node| self.expr(node)).collect()
    }

    fn expr(&mut self, node: Node) -> ExprId {
        (self.own)(self, node).or_else(|| self.shared(node)).unwrap_or_else(|| {
            self.all(parts(node));
            self.out.opaque(node.byte_range())
        })
    }

    fn shared(&mut self, node: Node) -> Option<ExprId> {
        let at = node.byte_range();
        let kind = match node.kind() {
            "identifier"
            | "type_identifier"
            | "package_identifier"
            | "predefined_type"
            | "integral_type"
            | "floating_point_type"
            | "boolean_type"
            | "this" => return Some(self.out.name(self.text(node), at)),
            "true" | "false" | "boolean_literal" => ExprKind::Bool(self.text(node) == "true"),
            "nil" | "null_literal" => ExprKind::Null,
            "int_literal"
            | "float_literal"
            | "integer_literal"
            | "real_literal"
            | "decimal_integer_literal"
            | "decimal_floating_point_literal" => ExprKind::number(self.text(node)),
            "string_literal"
            | "interpreted_string_literal"
            | "raw_string_literal"
            | "verbatim_string_literal"
            | "character_literal"
            | "rune_literal" => {
                return Some(self.string(node));
            }
            "parenthesized_expression"
            | "unary_expression"
            | "pointer_type"
            | "await_expression"
            | "cast_expression"
            | "class_literal"
            | "typeof_expression"
            | "literal_element"
            | "type_elem"
            | "slice_type" => return Some(self.expr(parts(node).pop()?)),
            "type_assertion_expression" | "as_expression" | "postfix_unary_expression" => {
                return Some(self.expr(node.named_child(0)?));
            }
            "array_type" => {
                return self.field(node, "element").or_else(|| self.field(node, "type"));
            }
            "selector_expression"
            | "field_access"
            | "member_access_expression"
            | "qualified_type"
            | "scoped_type_identifier"
            | "qualified_name" => {
                let (object, name) = (self.expr(node.child(0)?), parts(node).pop()?);
                return Some(self.named_member(Some(object), name, node));
            }
            "generic_name" => return Some(self.named_member(None, node, node)),
            "generic_type" => {
                ExprKind::Generic(self.expr(node.child(0)?), self.all(parts(parts(node).pop()?)))
            }
            "ternary_expression" | "conditional_expression" => {
                ExprKind::Either(self.all(parts(node).split_off(1)))
            }
            "binary_expression" if self.text_of(node, "operator") == "+" => {
                let both = self.all(parts(node));
                return Some(self.out.concat(both, at));
            }
            "binary_expression" if self.text_of(node, "operator") == "??" => {
                ExprKind::Either(self.all(parts(node)))
            }
            "binary_expression" if matches!(self.text_of(node, "operator"), "==" | "!=") => {
                ExprKind::Compare(self.all(parts(node)))
            }
            "assignment_expression" => {
                let (target, value) = (self.field(node, "left")?, self.field(node, "right")?);
                self.out.assign(target, self.assignment_op(node), value, at.clone());
                ExprKind::Opaque
            }
            "return_statement" | "arrow_expression_clause" => {
                let value = parts(node).pop()?;
                let all =
                    if value.kind() == "expression_list" { parts(value) } else { vec![value] };
                let value = *self.all(all).first()?;
                self.out.returns(value);
                ExprKind::Opaque
            }
            "explicit_constructor_invocation" | "constructor_initializer" => {
                return self.base_call(node);
            }
            "block" => {
                let outer = self.out.enter_block(at.end);
                self.all(parts(node));
                self.out.leave(outer);
                ExprKind::Opaque
            }
            "function_declaration"
            | "method_elem"
            | "method_declaration"
            | "constructor_declaration"
            | "local_function_statement" => {
                return Some(self.function(node, "this"));
            }
            _ => return None,
        };
        Some(self.out.push(kind, at))
    }

    /// The schema that a helper such as `objectSchema(properties, required...)` gives back.
    fn helper_schema(&mut self, name: &str, args: &[Entry], at: &Span) -> Option<ExprId> {
        let name = name.to_ascii_lowercase();
        let lists_fields = |arg: &&Entry| match &self.out[arg.value].kind {
            ExprKind::Name { name, .. } => matches!(&**name, "properties" | "props"),
            ExprKind::Map(fields, _) => {
                let is_keyword =
                    |field: &Entry| matches!(field.name(), Some("type" | "properties"));
                fields.len() > 1
                    && !fields
                        .iter()
                        .any(|field| is_keyword(field) || self.out.text(field.value).is_some())
            }
            _ => false,
        };
        let is_helper = matches!(&*name, "obj" | "object")
            || name.ends_with("schema")
            || name.starts_with("schemaobj");
        let properties = args.iter().find(lists_fields).filter(|_| is_helper)?.value;
        Some(self.object_schema(properties, at))
    }

    /// A schema with these properties, whose `required` is out of sight.
    fn object_schema(&mut self, properties: ExprId, at: &Span) -> ExprId {
        let members = [("properties", properties), ("required", self.out.opaque(at.clone()))];
        let entry = |(key, value): (&str, _)| Entry {
            key: Key::Named(key.into(), at.clone()),
            value,
            span: 0..0,
        };
        self.out.push(ExprKind::Map(members.map(entry).into(), MapOrder::Kept), at.clone())
    }

    /// A pattern or a reference that takes all of a type's fields by position.
    fn by_position(&mut self, ty: Node, whole: Node) -> ExprId {
        let (ty, value) = (self.expr(ty), self.out.opaque(whole.byte_range()));
        let all = Entry { key: Key::Spread, ..self.out.positional(value) };
        self.out.call(ty, vec![all], whole.byte_range())
    }

    fn assignment_op(&self, node: Node) -> Op {
        if self.text_of(node, "operator") == "+=" { Op::Append } else { Op::Assign }
    }

    /// `name`, `object.name`, or either with C#'s `<T>`.
    fn named_member(&mut self, object: Option<ExprId>, name: Node, whole: Node) -> ExprId {
        let types = part(name, "type_argument_list");
        let word = self.text(types.and(name.child(0)).unwrap_or(name));
        let base = match object {
            Some(object) => self.out.member(object, word, name.byte_range()),
            None => self.out.name(word, name.byte_range()),
        };
        let Some(types) = types.map(|types| self.all(parts(types))) else { return base };
        self.out.push(ExprKind::Generic(base, types), whole.byte_range())
    }

    fn named(&mut self, key: Node, value: Node, whole: Node) -> Entry {
        let key = Key::Named(self.text(key).trim_start_matches('@').into(), key.byte_range());
        Entry { key, value: self.expr(value), span: whole.byte_range() }
    }

    fn arguments(&mut self, list: Vec<Node>) -> Vec<Entry> {
        let entry = |argument: Node| {
            let is_wrapped = matches!(argument.kind(), "argument" | "attribute_argument");
            let value = parts(argument).pop().filter(|_| is_wrapped).unwrap_or(argument);
            match argument.child_by_field_name("name").filter(|_| is_wrapped) {
                Some(name) => self.named(name, value, argument),
                None => {
                    let value = self.expr(value);
                    Entry { span: argument.byte_range(), ..self.out.positional(value) }
                }
            }
        };
        list.into_iter().map(entry).collect()
    }
}
