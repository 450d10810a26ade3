//! Go: tagged structs, composite literals and its statements.

use tree_sitter::Node;

use super::{Lowering, part, parts, parts_of};
use crate::check::syntax::{Class, ClassField, Entry, ExprId, ExprKind, Key, MapOrder, Op};

/// Conversions, and the helpers with which SDKs wrap an optional value.
const PASSES_ON: &[&str] = &["new", "string", "any", "F", "Ptr", "String", "Bool", "NewOpt"];

pub fn lower(go: &mut Lowering, node: Node) -> Option<ExprId> {
    let at = node.byte_range();
    match node.kind() {
        "import_spec" => {
            let path = go.text_of(node, "path").trim_matches('"');
            let is_version = |part: &str| {
                part.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok())
            };
            let package = path.rsplit('/').find(|part| !is_version(part))?;
            let alias = node.child_by_field_name("name").map(|alias| go.text(alias));
            if alias == Some(".") {
                go.out.import_all(path);
            }
            go.out.import(
                alias.unwrap_or(package.trim_start_matches("go-").trim_end_matches("-go")),
                path,
                None,
                at.clone(),
            );
        }
        "type_spec" | "type_alias" => {
            let ty = node.child_by_field_name("type")?;
            if ty.kind() == "struct_type" {
                return go.class(node, |go, class| class.fields = fields(go, ty));
            }
            if ty.kind() == "interface_type" {
                return go.class(node, |go, _| drop(go.all(parts(ty))));
            }
            let ty = go.expr(ty);
            go.out.bind_item(go.text_of(node, "name"), ty, at.clone());
        }
        "struct_type" => {
            let class =
                Class { fields: fields(go, node), name_span: at.clone(), ..Default::default() };
            return Some(go.out.push(ExprKind::Class(Box::new(class)), at));
        }
        "map_type" => return go.field(node, "value"),
        "method_declaration" => {
            let receiver = *parts_of(node, "receiver").first()?;
            let ty = go.text_of(receiver, "type").trim_start_matches('*');
            let outer = go.out.enter_class(ty.split('[').next()?, true);
            go.function(node, go.text_of(receiver, "name"));
            go.out.leave(outer);
        }
        "var_spec" | "const_spec" => {
            // A zero value stands for its type, which is what reflection reads from it.
            let value =
                parts_of(node, "value").first().copied().or(node.child_by_field_name("type"))?;
            let value = embedded_file(go, node).unwrap_or_else(|| go.expr(value));
            go.out.bind_item(go.text_of(node, "name"), value, at.clone());
        }
        "short_var_declaration" | "assignment_statement" => {
            for (target, value) in parts_of(node, "left").into_iter().zip(parts_of(node, "right")) {
                let value = go.expr(value);
                if node.kind() == "short_var_declaration" {
                    go.out.bind(go.text(target), value, at.clone());
                } else {
                    let target = go.expr(target);
                    go.out.assign(target, go.assignment_op(node), value, at.clone());
                }
            }
        }
        "index_expression" => {
            let (object, key) = (go.field(node, "operand")?, go.field(node, "index")?);
            return Some(go.out.index(object, key, at));
        }
        "type_conversion_expression" => return conversion(go, node),
        "call_expression" => return call(go, node),
        "composite_literal" => {
            return composite(
                go,
                node.child_by_field_name("type"),
                node.child_by_field_name("body")?,
                node,
            );
        }
        "literal_value" => return composite(go, None, node, node),
        _ => return None,
    }
    Some(go.out.opaque(at))
}

/// The name of the file that `//go:embed` reads into a variable.
fn embedded_file(go: &mut Lowering, spec: Node) -> Option<ExprId> {
    let before = go.source.get(..spec.start_byte())?.rsplit('\n').nth(1)?;
    let path = before.trim().strip_prefix("//go:embed ")?;
    Some(go.out.string(path, spec.byte_range()))
}

/// `[]byte(text)` is its operand; `Schema[T](x)` only looks like a conversion.
fn conversion(go: &mut Lowering, node: Node) -> Option<ExprId> {
    let operand = go.field(node, "operand")?;
    let Some(callee) = part(node, "generic_type").map(|callee| go.expr(callee)) else {
        return Some(operand);
    };
    Some(go.out.call(callee, vec![go.out.positional(operand)], node.byte_range()))
}

fn call(go: &mut Lowering, node: Node) -> Option<ExprId> {
    let list = parts_of(node, "arguments");
    let (function, at) = (node.child_by_field_name("function")?, node.byte_range());
    let name = go.text(function.child_by_field_name("field").unwrap_or(function));
    match (name, &list[..]) {
        ("make", [ty, ..]) if ty.kind() == "map_type" => {
            return Some(go.out.push(ExprKind::Map(Vec::new(), MapOrder::GoMap), at));
        }
        (_, &[only]) if PASSES_ON.contains(&name) => return Some(go.expr(only)),
        ("WriteString" | "WriteByte" | "WriteRune", [_]) => {
            let (builder, text) = (go.field(function, "operand")?, go.all(list));
            return Some(go.append(builder, text, false, at));
        }
        ("Fprintf" | "Fprint" | "Fprintln", [builder, rest @ ..]) => {
            let (builder, mut text) = (go.expr(*builder), go.all(rest.to_vec()));
            text = if name == "Fprintf" { go.filled(&text) } else { text };
            return Some(go.append(builder, text, name == "Fprintln", at));
        }
        ("Sprintf", _) => {
            let args = go.all(list);
            let text = go.filled(&args);
            return Some(go.out.push(ExprKind::Concat(text), at));
        }
        _ => {}
    }
    let mut callee = go.field(node, "function")?;
    let types = go.all(parts_of(node, "type_arguments"));
    if !types.is_empty() {
        callee = go.out.push(ExprKind::Generic(callee, types), node.byte_range());
    }
    let mut args = go.arguments(list);
    match (name, &mut args[..]) {
        ("Unmarshal" | "Decode", [.., target]) => {
            // Once it is filled in, a zero value is data and no longer stands for its type.
            let (target, data) = (target.value, go.out.opaque(at.clone()));
            go.out.assign(target, Op::Assign, data, at.clone());
        }
        ("NewParamsOneOfByParams", [fields]) => fields.value = eino_schema(go, fields),
        _ => {}
    }
    Some(go.out.call(callee, args, at))
}

/// eino takes a tool's properties alone, each with its own `Required` flag.
fn eino_schema(go: &mut Lowering, fields: &Entry) -> ExprId {
    let at = fields.span.clone();
    let members = [("properties", fields.value), ("required", go.out.opaque(at.clone()))];
    let entry = |(key, value): (&str, _)| Entry {
        key: Key::Named(key.into(), at.clone()),
        value,
        span: 0..0,
    };
    go.out.push(ExprKind::Map(members.map(entry).into(), MapOrder::Kept), at)
}

fn composite(go: &mut Lowering, ty: Option<Node>, body: Node, whole: Node) -> Option<ExprId> {
    let (at, elements) = (whole.byte_range(), parts(body));
    let is_keyed = elements.first().is_some_and(|first| first.kind() == "keyed_element");
    let is_map = ty.is_some_and(|ty| ty.kind() == "map_type")
        || is_keyed && go.text(elements[0]).starts_with(['"', '`']);
    let is_list = ty.is_some_and(|ty| matches!(ty.kind(), "slice_type" | "array_type"));
    if is_list || ty.is_none() && !is_keyed {
        let items = go.all(elements);
        return Some(go.out.push(ExprKind::List(items), at));
    }
    if let Some(schema) = elements.iter().find_map(|&element| properties_of(go, element)) {
        return Some(go.expr(schema));
    }
    let mut entries: Vec<Entry> = Vec::new();
    for element in elements {
        match parts(element)[..] {
            [key, value] if is_map => {
                let (key, value) = (go.expr(key), go.expr(value));
                entries.push(go.out.keyed(key, value, element.byte_range()));
            }
            [key, value] if is_keyed => entries.push(go.named(key, value, element)),
            _ => entries.extend(go.arguments(vec![element])),
        }
    }
    Some(match ty.filter(|_| !is_map).map(|ty| go.expr(ty)) {
        Some(ty) if entries.is_empty() => ty,
        Some(ty) => go.out.call(ty, entries, at),
        None => go.out.push(
            ExprKind::Map(entries, if is_map { MapOrder::GoMap } else { MapOrder::Kept }),
            at,
        ),
    })
}

/// The `schema` in `Properties: schema.Properties`, which the literal around it only repackages.
fn properties_of<'t>(go: &Lowering, element: Node<'t>) -> Option<Node<'t>> {
    let [key, value] = parts(element)[..] else { return None };
    let value = value.named_child(0)?;
    let is_copied = go.text(key).trim_matches('"').eq_ignore_ascii_case("properties")
        && (go.text_of(value, "field") == "Properties"
            || go.text_of(value, "index") == "\"properties\"");
    value.child_by_field_name("operand").filter(|_| is_copied)
}

fn fields(go: &mut Lowering, structure: Node) -> Vec<ClassField> {
    let mut fields = Vec::new();
    for declaration in part(structure, "field_declaration_list").map_or_else(Vec::new, parts) {
        let tag = go.text_of(declaration, "tag");
        let json = tag
            .split_once("json:\"")
            .and_then(|(_, rest)| rest.split('"').next())
            .unwrap_or_default();
        let wire = json.split(',').next().filter(|wire| !wire.is_empty());
        let names: Vec<_> = declaration
            .children_by_field_name("name", &mut declaration.walk())
            .filter(Node::is_named)
            .collect();
        let is_embedded = names.is_empty();
        for name in if is_embedded { vec![declaration] } else { names } {
            go.note_type(go.text(name), declaration);
            let is_hidden = json == "-" || tag.contains("jsonschema:\"-\"");
            if is_hidden || !is_embedded && !go.text(name).starts_with(char::is_uppercase) {
                continue;
            }
            fields.push(ClassField {
                name: wire.unwrap_or(go.text(name)).into(),
                key: name.byte_range(),
                span: declaration.byte_range(),
                ty: go.field(declaration, "type"),
                has_default: json.contains(",omit") && !tag.contains("required")
                    || tag.contains("required:\"false\""),
                flatten: is_embedded && wire.is_none(),
                is_choice: tag.contains("enum:\"") || tag.contains("enum="),
                mark: None,
            });
        }
    }
    fields
}
