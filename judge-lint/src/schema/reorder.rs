//! Puts a schema's fields in another order, and changes nothing else.

use std::collections::HashMap;

use judge_order::Field;
use serde_json::{Map, Value};

/// `schema` in the order of `fields`, which were read from it.
pub fn reordered(schema: &Value, fields: &[Field<&Value>]) -> Value {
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
    for list in super::NAME_LISTS {
        if let Some(Value::Array(names)) = copy.get_mut(list) {
            names
                .sort_by_key(|name| rank(&schema["properties"][name.as_str().unwrap_or_default()]));
        }
    }
    copy.into()
}
