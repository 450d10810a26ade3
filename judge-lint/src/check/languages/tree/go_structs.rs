//! Go's tagged structs and composite literals.

use super::{Lowering, Node};
use crate::check::syntax::{ClassField, Entry, ExprId, ExprKind, MapOrder};

pub fn composite(go: &mut Lowering, ty: Option<Node>, body: Node, whole: Node) -> Option<ExprId> {
    let (at, elements) = (whole.span(), body.parts);
    let is_keyed = elements.first().is_some_and(|first| first.kind == "keyed_element");
    let is_map = ty.is_some_and(|ty| ty.kind == "map_type")
        || is_keyed && go.text(elements[0]).starts_with(['"', '`']);
    let is_list = ty.is_some_and(|ty| matches!(ty.kind, "slice_type" | "array_type"));
    // `[]T{}` stands for its type. A list whose items an excerpt has left out does not.
    let is_bare = elements.is_empty() && !go.text(body).contains('\n');
    if let Some(ty) = ty.filter(|&ty| is_list && is_bare && go.text(ty) != "[]string") {
        return Some(go.expr(ty));
    }
    if is_list || ty.is_none() && !is_keyed {
        let items = elements.iter().map(|element| item(go, ty, element)).collect();
        return Some(go.out.push(ExprKind::List(items), at));
    }
    if let Some(schema) = elements.iter().find_map(|&element| properties_of(go, element)) {
        return Some(go.expr(schema));
    }
    let mut entries: Vec<Entry> = Vec::new();
    for &element in elements {
        match element.parts[..] {
            [key, value] if is_map => {
                let (key, value) = (go.expr(key), item(go, ty, value));
                entries.push(go.out.keyed(key, value, element.span()));
            }
            [key, value] if is_keyed => entries.push(go.named(key, value, element)),
            _ => entries.extend(go.arguments(&[element])),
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

/// An item of a slice or map. `{1, "why"}` leaves its type out, and gives its fields by position.
fn item(go: &mut Lowering, holder: Option<Node>, element: Node) -> ExprId {
    let ty = holder.and_then(|it| it.child("element").or(it.child("value")));
    let body = element.part("literal_value").filter(|&body| body.part("keyed_element").is_none());
    let typed = ty.zip(body).filter(|(ty, _)| ty.kind != "struct_type");
    typed
        .and_then(|(ty, body)| composite(go, Some(ty), body, body))
        .unwrap_or_else(|| go.expr(element))
}

/// The `schema` in `Properties: schema.Properties`, which the literal around it only repackages.
fn properties_of<'t>(go: &Lowering, element: Node<'t>) -> Option<Node<'t>> {
    let [key, value] = element.parts[..] else { return None };
    let value = value.first()?;
    let is_copied = go.text(key).trim_matches('"').eq_ignore_ascii_case("properties")
        && (go.text_of(value, "field") == "Properties"
            || go.text_of(value, "index") == "\"properties\"");
    value.child("operand").filter(|_| is_copied)
}

pub fn fields(go: &mut Lowering, structure: Node) -> Vec<ClassField> {
    let mut fields = Vec::new();
    for &declaration in structure.part("field_declaration_list").map_or(&[][..], |list| list.parts)
    {
        let tag = go.text_of(declaration, "tag");
        let json = tag
            .split_once("json:\"")
            .and_then(|(_, rest)| rest.split('"').next())
            .unwrap_or_default();
        let wire = json.split(',').next().filter(|wire| !wire.is_empty());
        let names: Vec<_> = declaration.children("name").collect();
        let (is_embedded, ty) = (names.is_empty(), go.field(declaration, "type"));
        for name in if is_embedded { vec![declaration] } else { names } {
            go.note_type(go.text(name), declaration);
            let is_hidden = json == "-" || tag.contains("jsonschema:\"-\"");
            if is_hidden || !is_embedded && !go.text(name).starts_with(char::is_uppercase) {
                continue;
            }
            fields.push(ClassField {
                name: wire.unwrap_or(go.text(name)).into(),
                key: name.span(),
                span: declaration.span(),
                ty,
                has_default: json.contains(",omit") && !tag.contains("required")
                    || tag.contains("required:\"false\""),
                flatten: is_embedded && wire.is_none(),
                is_choice: tag.contains("enum:\"") || tag.contains("enum="),
                mark: None,
                rank: None,
                description: description(tag).to_owned(),
            });
        }
    }
    fields
}

/// From `description:"…"`, `jsonschema_description:"…"` or `jsonschema:"description=…"`.
fn description(tag: &str) -> &str {
    let after = tag.split_once("description:\"").or_else(|| tag.split_once("description="));
    after.and_then(|(_, rest)| rest.split('"').next()).unwrap_or_default()
}
