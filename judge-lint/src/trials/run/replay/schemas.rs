//! Edits the schema inside a recorded request.

use judge_order::{Shape, Vocabulary};
use serde_json::Value;

use crate::schema;

/// Gemini sorts the fields of a schema that does not state their order.
pub fn state_order(schema: &mut Value) {
    each_object(schema, &|object, names| {
        if schema::property_ordering(&&*object).is_none() {
            object["propertyOrdering"] = names.into();
        }
    });
}

/// The names of the reasoning fields that a reply may leave out. Local servers write those last.
pub fn optional_reasoning(schema: &Value, words: &Vocabulary) -> Vec<String> {
    let fields = schema::fields(&schema);
    let shape = Shape::new(&fields, words);
    let bases = shape.pairs().map(|pair| shape.field(pair.basis));
    bases.filter(|field| field.optional).map(|field| field.name.clone()).collect()
}

pub fn require(schema: &mut Value, wanted: &[String]) {
    each_object(schema, &|object, mut names| {
        if names.iter().any(|name| wanted.contains(name)) {
            let required = object["required"].as_array().cloned().unwrap_or_default();
            names.retain(|name| wanted.contains(name) || required.iter().any(|it| it == name));
            object["required"] = names.into();
        }
    });
}

/// Hands over each schema of an object, with the names of its properties.
fn each_object(schema: &mut Value, edit: &dyn Fn(&mut Value, Vec<String>)) {
    schema::edit_parts(schema, &|part| {
        if let Some(properties) = part["properties"].as_object() {
            let names = properties.keys().cloned().collect();
            edit(part, names);
        }
    });
}

/// Puts `new` wherever `within` has `old`, be that as an object or as text.
pub fn replace(within: &mut Value, old: &Value, new: &Value) -> bool {
    let is_old_as_text =
        |text: &str| serde_json::from_str::<Value>(text).is_ok_and(|it| it == *old);
    let inner: Vec<_> = match within {
        _ if within == old => {
            *within = new.clone();
            return true;
        }
        Value::String(text) if text.starts_with('{') && is_old_as_text(text) => {
            *text = new.to_string();
            return true;
        }
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    inner.into_iter().fold(false, |found, part| replace(part, old, new) | found)
}
