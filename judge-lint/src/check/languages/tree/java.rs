//! Java: records, classes, AI service interfaces and calls.

use tree_sitter::Node;

use super::{Lowering, part, parts, parts_of};
use crate::check::syntax::{Class, ClassField, ExprId, ExprKind, Inheritance, MapOrder};

const MAPS: &[(&str, MapOrder)] = &[
    ("Map", MapOrder::Hashed),
    ("HashMap", MapOrder::Hashed),
    ("TreeMap", MapOrder::Sorted),
    ("LinkedHashMap", MapOrder::Kept),
    ("ImmutableMap", MapOrder::Kept),
];

/// LangChain4j annotations that have a model produce a method's return type.
const AI_SERVICE: &[&str] =
    &["UserMessage", "SystemMessage", "AiService", "RegisterAiService", "Agent"];

pub fn lower(java: &mut Lowering, node: Node) -> Option<ExprId> {
    let at = node.byte_range();
    match node.kind() {
        "import_declaration" => {
            let path = java.text(part(node, "scoped_identifier")?);
            match path.rsplit_once('.') {
                _ if part(node, "asterisk").is_some() => java.out.import_all(path),
                Some((package, name)) => java.out.import(name, package, Some(name), at.clone()),
                None => {}
            }
        }
        "class_declaration" | "record_declaration" | "enum_declaration" => {
            return java.class(node, |java, class| read_class(java, node, class));
        }
        "interface_declaration" => interface(java, node),
        "annotation" => {
            let (name, args) =
                (java.field(node, "name")?, java.arguments(parts_of(node, "arguments")));
            return Some(java.out.call(name, args, at));
        }
        "element_value_array_initializer" | "array_initializer" => {
            let items = java.all(parts(node));
            return Some(java.out.push(ExprKind::List(items), at));
        }
        "method_invocation" => {
            let object = java.field(node, "object");
            let callee = java.named_member(object, node.child_by_field_name("name")?, node);
            let is_factory = java.text_of(node, "name") == "of";
            return Some(call(java, node, callee, object.filter(|_| is_factory)));
        }
        "object_creation_expression" => {
            let ty = java.field(node, "type")?;
            java.all(part(node, "class_body").into_iter().collect());
            return Some(call(java, node, ty, Some(ty)));
        }
        _ => return None,
    }
    Some(java.out.opaque(at))
}

/// A call, or the collection that it makes if `made` names one.
fn call(java: &mut Lowering, node: Node, callee: ExprId, made: Option<ExprId>) -> ExprId {
    let args = java.arguments(parts_of(node, "arguments"));
    let made = made.and_then(|ty| java.out.last_name(ty));
    let kind = match MAPS.iter().find(|(name, _)| Some(*name) == made) {
        Some(&(_, order)) => {
            let pairs = args.as_chunks().0.iter();
            let entries = pairs.map(|[key, value]| {
                java.out.keyed(key.value, value.value, key.span.start..value.span.end)
            });
            ExprKind::Map(entries.collect(), order)
        }
        None if made == Some("List") => ExprKind::List(args.iter().map(|arg| arg.value).collect()),
        // `new ParameterizedTypeReference<T>() {}` stands for its type.
        None if args.is_empty() && made.is_some_and(|name| name.ends_with("TypeReference")) => {
            return callee;
        }
        None => return java.out.call(callee, args, node.byte_range()),
    };
    java.out.push(kind, node.byte_range())
}

fn annotation<'t>(java: &Lowering, node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    let is_named = |found: &Node| {
        names.contains(&java.text_of(*found, "name").rsplit('.').next().unwrap_or_default())
    };
    parts(part(node, "modifiers")?).into_iter().find(is_named)
}

fn quoted<'a>(java: &Lowering<'a>, annotation: Node) -> impl Iterator<Item = &'a str> + use<'a> {
    java.text(annotation).split('"').skip(1).step_by(2)
}

fn read_class(java: &mut Lowering, node: Node, class: &mut Class) {
    class.is_enum = node.kind() == "enum_declaration";
    class.inheritance = Inheritance::FirstBaseFirst;
    class.bases = java.all(parts_of(node, "superclass"));
    for component in parts_of(node, "parameters") {
        class.fields.extend(field(java, component, component));
    }
    for member in parts_of(node, "body") {
        let is_static = part(member, "modifiers")
            .is_some_and(|all| java.text(all).split_whitespace().any(|word| word == "static"));
        if let Some(declarator) = member.child_by_field_name("declarator").filter(|_| !is_static) {
            class.fields.extend(field(java, member, declarator));
        }
        java.expr(member);
    }
    if let Some(order) = annotation(java, node, &["JsonPropertyOrder"]) {
        let listed: Vec<_> = quoted(java, order).collect();
        class.fields.sort_by_key(|field| {
            listed.iter().position(|name| *name == &*field.name).unwrap_or(usize::MAX)
        });
        class.pinned = Some("`@JsonPropertyOrder` sets the order, so change it there");
    }
}

fn field(java: &mut Lowering, declaration: Node, declarator: Node) -> Option<ClassField> {
    let name = declarator.child_by_field_name("name")?;
    if annotation(java, declaration, &["JsonIgnore"]).is_some() {
        return None;
    }
    let renamed = annotation(java, declaration, &["JsonProperty", "SerializedName"]);
    Some(ClassField {
        name: renamed
            .and_then(|renamed| quoted(java, renamed).next())
            .unwrap_or(java.text(name))
            .into(),
        key: name.byte_range(),
        span: declaration.byte_range(),
        ty: java.field(declaration, "type"),
        has_default: annotation(java, declaration, &["Nullable"]).is_some(),
        ..ClassField::default()
    })
}

/// An interface stands for its methods' return types, as that is what an AI service asks for.
fn interface(java: &mut Lowering, node: Node) {
    let mut returned = Vec::new();
    for member in parts_of(node, "body") {
        if let Some(ty) =
            (member.kind() == "method_declaration").then(|| java.field(member, "type")).flatten()
        {
            match annotation(java, member, AI_SERVICE).or(annotation(java, node, AI_SERVICE)) {
                Some(mark) => {
                    let callee = java.out.name("AiServices", mark.byte_range());
                    java.out.call(callee, vec![java.out.positional(ty)], mark.byte_range());
                }
                None => returned.push(ty),
            }
        }
        java.expr(member);
    }
    let returned = java.out.push(ExprKind::List(returned), node.byte_range());
    java.out.bind_item(java.text_of(node, "name"), returned, node.byte_range());
}
