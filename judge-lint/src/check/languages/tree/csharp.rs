//! C#: records, classes, object initialisers and calls.

use tree_sitter::Node;

use super::{Lowering, part, parts, parts_of};
use crate::check::syntax::{Class, ClassField, Entry, ExprId, ExprKind, Inheritance, MapOrder};

pub fn lower(cs: &mut Lowering, node: Node) -> Option<ExprId> {
    let at = node.byte_range();
    let kind = match node.kind() {
        "using_directive" => {
            cs.out.import_all(cs.text(parts(node).pop()?));
            ExprKind::Opaque
        }
        "class_declaration" | "record_declaration" | "struct_declaration" | "enum_declaration" => {
            return cs.class(node, |cs, class| read_class(cs, node, class));
        }
        "property_declaration" => {
            let value = node.child_by_field_name("value")?;
            let value = cs.expr(if value.kind() == "arrow_expression_clause" {
                parts(value).pop()?
            } else {
                value
            });
            cs.out.bind_item(cs.text_of(node, "name"), value, at.clone());
            ExprKind::Opaque
        }
        "nullable_type" => {
            let inner = cs.field(node, "type")?;
            return Some(cs.out.wrapped("Nullable", inner, at));
        }
        "interpolated_string_expression" => return Some(cs.interpolated(node)),
        "invocation_expression" => {
            let (callee, args) =
                (cs.field(node, "function")?, cs.arguments(parts_of(node, "arguments")));
            return Some(cs.out.call(callee, args, at));
        }
        "object_creation_expression" | "implicit_object_creation_expression" => {
            let ty = cs.field(node, "type").unwrap_or_else(|| implied_type(cs, node));
            let mut args = cs.arguments(part(node, "argument_list").map_or_else(Vec::new, parts));
            let members = part(node, "initializer_expression").map_or_else(Vec::new, parts);
            args.extend(members.into_iter().map(|member| initialiser(cs, member)));
            match cs.out.last_name(ty) {
                Some("Dictionary" | "JsonObject" | "JObject") => {
                    ExprKind::Map(args, MapOrder::Kept)
                }
                Some("SortedDictionary") => ExprKind::Map(args, MapOrder::Sorted),
                _ => return Some(cs.out.call(ty, args, at)),
            }
        }
        "anonymous_object_creation_expression" => {
            ExprKind::Map(anonymous_members(cs, node), MapOrder::Kept)
        }
        "implicit_array_creation_expression"
        | "array_creation_expression"
        | "collection_element"
        | "expression_element" => return Some(cs.expr(parts(node).pop()?)),
        "initializer_expression" | "collection_expression" => ExprKind::List(cs.all(parts(node))),
        _ => return None,
    };
    Some(cs.out.push(kind, at))
}

/// `Verdict v = new(1, "why")` takes its type from the declaration, and `=> new(..)` from the method.
fn implied_type(cs: &mut Lowering, node: Node) -> ExprId {
    let holder = node.parent().filter(|parent| {
        matches!(
            parent.kind(),
            "variable_declarator" | "return_statement" | "arrow_expression_clause"
        )
    });
    let ty = std::iter::successors(holder, Node::parent).take(6).find_map(|outer| {
        outer.child_by_field_name("type").or(outer.child_by_field_name("returns"))
    });
    match ty {
        Some(ty) => cs.expr(ty),
        None => cs.out.name("New", node.byte_range()),
    }
}

/// `Name = value`, `["key"] = value` or `{ "key", value }`.
fn initialiser(cs: &mut Lowering, member: Node) -> Entry {
    match (member.kind(), &parts(member)[..]) {
        ("assignment_expression", &[key, value]) if key.kind() == "identifier" => {
            cs.named(key, value, member)
        }
        ("assignment_expression" | "initializer_expression", &[key, value]) => {
            let inner = cs
                .arguments(parts(key))
                .pop()
                .filter(|_| key.kind() == "element_binding_expression");
            let (key, value) =
                (inner.map_or_else(|| cs.expr(key), |inner| inner.value), cs.expr(value));
            cs.out.keyed(key, value, member.byte_range())
        }
        _ => cs.arguments(vec![member]).remove(0),
    }
}

fn anonymous_members(cs: &mut Lowering, node: Node) -> Vec<Entry> {
    let tokens: Vec<_> =
        node.children(&mut node.walk()).filter(|token| !token.is_extra()).collect();
    let members = tokens.split(|token| matches!(token.kind(), "," | "{" | "}")).skip(1);
    let entry = |member: &[Node]| {
        let (&key, &value) = (member.first()?, member.last()?);
        Some(Entry { span: key.start_byte()..value.end_byte(), ..cs.named(key, value, node) })
    };
    members.filter_map(entry).collect()
}

/// The text of an attribute's arguments.
fn attribute<'a>(cs: &Lowering<'a>, node: Node, names: &[&str]) -> Option<&'a str> {
    let lists = parts(node).into_iter().filter(|list| list.kind() == "attribute_list");
    let found = lists.flat_map(parts).find(|found| names.contains(&cs.text_of(*found, "name")))?;
    Some(
        part(found, "attribute_argument_list")
            .map_or("", |list| cs.text(list).trim_matches(['(', ')'])),
    )
}

fn read_class(cs: &mut Lowering, node: Node, class: &mut Class) {
    class.is_enum = node.kind() == "enum_declaration";
    class.inheritance = Inheritance::OwnFirst;
    let base = part(node, "base_list").and_then(|bases| bases.named_child(0));
    class.bases = cs.all(
        base.map(|base| base.child_by_field_name("type").unwrap_or(base)).into_iter().collect(),
    );
    let positional = part(node, "parameter_list").filter(|_| node.kind() == "record_declaration");
    class.defaults_last = positional.is_some();
    let mut ranked = Vec::new();
    for member in positional.map_or_else(Vec::new, parts).into_iter().chain(parts_of(node, "body"))
    {
        let rank =
            attribute(cs, member, &["JsonPropertyOrder"]).and_then(|rank| rank.parse::<i32>().ok());
        ranked.extend(field(cs, member).map(|field| (rank.unwrap_or(0), field)));
        if rank.is_some() {
            class.pinned = Some("`JsonPropertyOrder` sets the order, so change it there");
        }
        cs.expr(member);
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    class.fields = ranked.into_iter().map(|(_, field)| field).collect();
}

fn field(cs: &mut Lowering, member: Node) -> Option<ClassField> {
    let has_modifier =
        |word| parts(member).iter().any(|part| part.kind() == "modifier" && cs.text(*part) == word);
    let is_property = member.kind() == "property_declaration"
        && has_modifier("public")
        && !has_modifier("static");
    if !is_property && member.kind() != "parameter"
        || attribute(cs, member, &["JsonIgnore"]) == Some("")
    {
        return None;
    }
    let name = member.child_by_field_name("name")?;
    let renamed = attribute(cs, member, &["JsonPropertyName", "JsonProperty"])
        .and_then(|args| args.split('"').nth(1));
    Some(ClassField {
        name: renamed.unwrap_or(cs.text(name)).into(),
        key: name.byte_range(),
        span: member.byte_range(),
        ty: cs.field(member, "type"),
        has_default: !is_property && member.end_byte() > name.end_byte(),
        ..ClassField::default()
    })
}
