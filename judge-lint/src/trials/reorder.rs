//! Puts a schema's fields in another order, and changes nothing else.

use std::collections::HashMap;

use judge_order::{Field, Hint, Role, Shape};
use serde_json::{Map, Value};

/// A field that carries its own schema, which tells it from any other of the same name.
pub type SchemaField<'a> = Field<&'a Value>;
pub type SchemaShape<'a> = Shape<'a, &'a Value>;

/// The indices of an object's fields.
pub fn children(shape: &SchemaShape, object: usize) -> Vec<usize> {
    let nodes = shape.nodes();
    (object + 1..nodes[object].end).filter(|&at| nodes[at].parent == object).collect()
}

/// Whether a field has a role, or holds one that does.
pub fn holds(shape: &SchemaShape, field: usize, role: Role) -> bool {
    shape.nodes()[field..shape.nodes()[field].end].iter().any(|node| node.is(role))
}

/// The least change that leaves no verdict cold, as `check --fix` would make.
pub fn reasoning_first<'a>(shape: &SchemaShape<'a>) -> Vec<SchemaField<'a>> {
    let moves = shape.repair();
    rebuilt(shape, 0, &|object| {
        let moved = moves.iter().find(|change| change.object == object);
        moved.map_or_else(|| children(shape, object), |change| change.order.clone())
    })
}

/// In each object the verdicts move ahead of all reasoning and evidence. Echoed input stays ahead.
pub fn verdict_first<'a>(shape: &SchemaShape<'a>) -> Vec<SchemaField<'a>> {
    let thinks =
        |field| holds(shape, field, Role::Reasoning) || holds(shape, field, Role::Evidence);
    rebuilt(shape, 0, &|object| {
        let mut order = children(shape, object);
        let first = order.iter().position(|&field| thinks(field)).unwrap_or(order.len());
        order[first..].sort_by_key(|&field| {
            let decides = holds(shape, field, Role::Verdict) && !thinks(field);
            (!decides, decides && shape.nodes()[field].name.hint == Hint::Confidence)
        });
        order
    })
}

fn rebuilt<'a>(
    shape: &SchemaShape<'a>,
    object: usize,
    order: &dyn Fn(usize) -> Vec<usize>,
) -> Vec<SchemaField<'a>> {
    let field = |at| Field { children: rebuilt(shape, at, order), ..shape.field(at).clone() };
    order(object).into_iter().map(field).collect()
}

/// `schema` in the order of `fields`, which were read from it.
pub fn schema(schema: &Value, fields: &[SchemaField]) -> Value {
    let (mut ranks, mut objects) = (HashMap::new(), vec![fields]);
    while let Some(object) = objects.pop() {
        for (rank, field) in object.iter().enumerate() {
            ranks.insert(std::ptr::from_ref(field.data), rank);
            objects.push(&field.children);
        }
    }
    ranked(schema, &ranks)
}

fn ranked(schema: &Value, ranks: &HashMap<*const Value, usize>) -> Value {
    let members = match schema {
        Value::Array(items) => return items.iter().map(|item| ranked(item, ranks)).collect(),
        Value::Object(members) => members,
        _ => return schema.clone(),
    };
    let rank = |value: &Value| ranks.get(&std::ptr::from_ref(value));
    let mut members: Vec<_> = members.iter().collect();
    members.sort_by_key(|(_, value)| rank(value));
    let mut copy: Map<_, _> =
        members.into_iter().map(|(key, value)| (key.clone(), ranked(value, ranks))).collect();
    // Some decoders follow these lists and not `properties`.
    for list in ["required", "propertyOrdering", "property_ordering"] {
        if let Some(Value::Array(names)) = copy.get_mut(list) {
            names
                .sort_by_key(|name| rank(&schema["properties"][name.as_str().unwrap_or_default()]));
        }
    }
    copy.into()
}
