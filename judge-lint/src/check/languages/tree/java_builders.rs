//! Java has no map literal. These are the calls that stand in for one.

use super::{Lowering, Node};
use crate::check::syntax::{Entry, ExprId, ExprKind, Key, MapOrder, Op};

/// Types, and Jackson's factory methods.
const MAPS: &[(MapOrder, &[&str])] = &[
    (MapOrder::Hashed, &["Map", "HashMap", "ConcurrentHashMap"]),
    (MapOrder::Sorted, &["TreeMap", "ImmutableSortedMap"]),
    (
        MapOrder::Kept,
        &[
            "LinkedHashMap", "ImmutableMap", "JsonObject", "JSONObject", "createObjectNode",
            "objectNode",
        ],
    ),
];
const LISTS: &[&str] = &["List", "ArrayList", "Arrays", "ImmutableList", "JsonArray", "JSONArray"];
const PUTS: &[&str] = &["put", "set", "putAdditionalProperty"];

fn map_order(name: &str) -> Option<MapOrder> {
    MAPS.iter().find(|(_, names)| names.contains(&name)).map(|row| row.0)
}

/// The collection that `new T(..)`, `T.of(..)` or a factory method makes, if `made` names one.
pub fn collection(java: &Lowering, made: &str, args: &[Entry]) -> Option<ExprKind> {
    if LISTS.contains(&made) {
        return Some(ExprKind::List(args.iter().map(|arg| arg.value).collect()));
    }
    let order = map_order(made)?;
    let pair = |[key, value]: &[Entry; 2]| {
        java.out.keyed(key.value, value.value, key.span.start..value.span.end)
    };
    let is_entry = |arg: &Entry| java.out.last_name(arg.value) == Some("entry");
    let entries = match args {
        _ if args.iter().all(is_entry) => {
            let inside = |arg: &Entry| java.out.entries(arg.value).first_chunk().map(pair);
            args.iter()
                .filter_map(|arg| Some(Entry { span: arg.span.clone(), ..inside(arg)? }))
                .collect()
        }
        [copied] => vec![Entry { key: Key::Spread, ..copied.clone() }],
        _ => args.as_chunks().0.iter().map(pair).collect(),
    };
    Some(ExprKind::Map(entries, order))
}

/// Jackson's `node.putObject("key")` and `putArray` set a member, and give it back.
pub fn put_child(java: &mut Lowering, call: Node, object: ExprId, key: ExprId) -> Option<ExprId> {
    let child = match java.text_of(call, "name") {
        "putObject" => ExprKind::Map(Vec::new(), MapOrder::Kept),
        "putArray" => ExprKind::List(Vec::new()),
        _ => return None,
    };
    let at = call.span();
    let (member, child) =
        (java.out.index(object, key, at.clone()), java.out.push(child, at.clone()));
    java.out.assign(member, Op::Assign, child, at);
    Some(member)
}

/// A chain of calls that fills in one new map or schema: `createObjectNode().put(..).put(..)` or
/// `Schema.builder().type(..).properties(..).build()`.
pub fn chain(java: &mut Lowering, last: Node) -> Option<ExprId> {
    let name = |link: &Node| java.text_of(link, "name");
    if !PUTS.contains(&name(&last)) && name(&last) != "build" {
        return None;
    }
    let mut links: Vec<_> =
        std::iter::successors(Some(last), |link| link.child("object")).collect();
    let start = links.iter().position(|link| {
        link.kind != "method_invocation"
            || matches!(name(link), "builder" | "newBuilder" | "createObjectNode" | "objectNode")
    })?;
    let made = match links[start].kind {
        "object_creation_expression" if links[start].parts_of("arguments").is_empty() => {
            java.text_of(links[start], "type")
        }
        "method_invocation" if name(&links[start]).ends_with("uilder") => {
            java.text_of(links[start], "object")
        }
        "method_invocation" => name(&links[start]),
        _ => return None,
    };
    links.truncate(start);
    links.retain(|link| name(link) != "build");
    // LangChain4j's `addStringProperty` and its kin are read as they stand.
    let is_schema = ["Schema", "Parameters", "Properties"].iter().any(|end| made.ends_with(end))
        && !links.iter().any(|link| {
            name(link).starts_with("add") && name(link).ends_with("Property")
                || name(link) == "rootElement"
        })
        && !matches!(made, "JsonArraySchema" | "JsonEnumSchema" | "JsonStringSchema");
    let order = map_order(made).or(is_schema.then_some(MapOrder::Kept))?;
    let (mut entries, mut properties, mut required) = (Vec::new(), Vec::new(), Vec::new());
    for &link in links.iter().rev() {
        let method = link.child("name")?;
        let at = link.child("object").map_or(0, |before| before.end)..link.end;
        let at = at.end - java.source.get(at.clone())?.trim_start().len()..at.end;
        let args = java.all(link.parts_of("arguments"));
        match (java.text(method), &args[..]) {
            ("putProperties", &[key, value]) => properties.push(java.out.keyed(key, value, at)),
            ("addRequired", _) => required.extend(args),
            (name, &[key, value]) if PUTS.contains(&name) => {
                entries.push(java.out.keyed(key, value, at))
            }
            (name, _) => {
                let value = match args[..] {
                    [only] => only,
                    _ => java.out.push(ExprKind::List(args), at.clone()),
                };
                let name = ["set", "putAll", "addAll", "add"]
                    .iter()
                    .find_map(|verb| name.strip_prefix(verb))
                    .unwrap_or(name);
                entries.push(Entry {
                    key: Key::Named(name.into(), method.span()),
                    value,
                    span: at,
                });
            }
        }
    }
    let gathered = [
        (!properties.is_empty())
            .then_some(("properties", ExprKind::Map(properties, MapOrder::Kept))),
        (!required.is_empty()).then_some(("required", ExprKind::List(required))),
    ];
    for (name, kind) in gathered.into_iter().flatten() {
        let value = java.out.push(kind, last.span());
        entries.push(Entry { key: Key::Named(name.into(), last.span()), value, span: 0..0 });
    }
    Some(java.out.push(ExprKind::Map(entries, order), last.span()))
}
