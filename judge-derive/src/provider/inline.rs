//! Replaces local references and `allOf` with what they stand for.

use serde_json::{Map, Value};

use super::subschemas;

/// Only a recursive schema gets this deep.
const MAX_DEPTH: usize = 64;
/// References to references can double a schema at every level.
const MAX_COPIED_BYTES: usize = 4 << 20;

/// `None` if a reference is recursive, leads nowhere or expands too far.
pub(super) fn inlined(root: &Value) -> Option<Value> {
    let mut schema = root.clone();
    Inliner { root, budget: MAX_COPIED_BYTES }.expand(&mut schema, 0)?;
    Some(schema)
}

struct Inliner<'a> {
    root: &'a Value,
    budget: usize,
}

impl Inliner<'_> {
    fn expand(&mut self, schema: &mut Value, depth: usize) -> Option<()> {
        let Value::Object(schema) = schema else { return Some(()) };
        if depth > MAX_DEPTH {
            return None;
        }
        schema.shift_remove("$defs");
        schema.shift_remove("definitions");
        for inner in subschemas(schema) {
            self.expand(inner, depth + 1)?;
        }

        let mut parts = Vec::new();
        if let Some(reference) = schema.shift_remove("$ref") {
            let mut target = self.root.pointer(reference.as_str()?.strip_prefix('#')?)?.clone();
            self.budget = self.budget.checked_sub(target.to_string().len())?;
            self.expand(&mut target, depth + 1)?;
            parts.push(target);
        }
        if let Some(Value::Array(all)) = schema.shift_remove("allOf") {
            parts.extend(all);
        }
        if !parts.is_empty() {
            // Last, so that a field's own description wins over its type's.
            parts.push(std::mem::take(schema).into());
            parts.into_iter().for_each(|part| merge(schema, part));
        }
        Some(())
    }
}

fn merge(schema: &mut Map<String, Value>, part: Value) {
    let Value::Object(part) = part else { return };
    for (keyword, value) in part {
        match (schema.get_mut(&keyword), value) {
            (Some(Value::Object(known)), Value::Object(more)) if keyword == "properties" => {
                for (name, property) in more {
                    match known.get_mut(&name) {
                        Some(Value::Object(earlier)) => merge(earlier, property),
                        _ => drop(known.insert(name, property)),
                    }
                }
            }
            (_, value) => drop(schema.insert(keyword, value)),
        }
    }
}
