//! What the edits of a schema have in common.

use serde_json::Value;

/// The keywords that list an object's fields by name. Some decoders follow these, and not `properties`.
pub const NAME_LISTS: [&str; 3] = ["required", "propertyOrdering", "property_ordering"];

/// Edits `schema` and each schema inside it. A field that is named like a keyword is not one.
pub fn edit_parts(schema: &mut Value, edit: &dyn Fn(&mut Value)) {
    edit(schema);
    for (keyword, inner) in schema.as_object_mut().into_iter().flatten() {
        let parts: Vec<_> = match (keyword.as_str(), inner) {
            ("properties" | "$defs" | "definitions", Value::Object(named)) => {
                named.values_mut().collect()
            }
            ("anyOf" | "oneOf" | "allOf", Value::Array(options)) => options.iter_mut().collect(),
            ("items", items) => vec![items],
            _ => Vec::new(),
        };
        parts.into_iter().for_each(|part| edit_parts(part, edit));
    }
}
