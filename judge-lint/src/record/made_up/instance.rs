//! Makes up a value that fits a JSON Schema or Gemini's dialect of one, in the schema's own order.

use serde_json::{Map, Value};

use super::text::text;
use super::{items, with};
use crate::schema::property_ordering;

/// `$ref` and `minItems` can make a small schema expand without bound.
const MAX_VALUES: usize = 20_000;
const MAX_DEPTH: usize = 64;

/// Null if the schema has no finite value.
pub fn instance(schema: &Value) -> Value {
    let mut maker = Maker { root: schema, open_refs: Vec::new(), values: 0 };
    maker.value(schema, 0, 0).unwrap_or_default()
}

/// Gemini writes its 64-bit counts as strings.
pub fn count(value: &Value) -> Option<usize> {
    value.as_u64().map(|count| count as usize).or_else(|| value.as_str()?.parse().ok())
}

struct Maker<'s> {
    root: &'s Value,
    open_refs: Vec<String>,
    values: usize,
}

impl Maker<'_> {
    /// None where a schema contains itself, so that whatever may be left out there is.
    /// Each `variant` gives another value, for lists whose items must differ.
    fn value(&mut self, schema: &Value, variant: usize, depth: usize) -> Option<Value> {
        self.values += 1;
        if self.values > MAX_VALUES || depth > MAX_DEPTH {
            return None;
        }
        if let Some(constant) = schema.get("const") {
            return Some(constant.clone());
        }
        let allowed: Vec<_> = items(&schema["enum"]).filter(|value| !value.is_null()).collect();
        if !allowed.is_empty() {
            return Some(allowed[variant % allowed.len()].clone());
        }
        if let Some(reference) = schema["$ref"].as_str() {
            return self.follow(schema, reference, variant, depth);
        }
        if schema["allOf"].is_array() {
            let parts = items(&schema["allOf"]).map(|part| self.target(part).unwrap_or(part));
            let whole = parts.fold(without(schema, "allOf"), |whole, part| merged(&whole, part));
            return self.value(&whole, variant, depth + 1);
        }
        if let Some(key) =
            ["anyOf", "any_of", "oneOf"].into_iter().find(|&key| schema[key].is_array())
        {
            let mut options: Vec<_> = items(&schema[key]).collect();
            options.sort_by_key(|option| type_of(option) == "null");
            let shared = without(schema, key);
            let mut options = options.into_iter().map(|option| merged(&shared, option));
            return options.find_map(|option| self.value(&option, variant, depth + 1));
        }
        let value = match type_of(schema).as_str() {
            "object" => self.object(schema, variant, depth),
            "array" => self.array(schema, depth),
            "integer" => Some(number(schema, true, variant)),
            "number" => Some(number(schema, false, variant)),
            "boolean" => Some(variant.is_multiple_of(2).into()),
            "null" => Some(Value::Null),
            _ => Some(text(schema, variant).into()),
        };
        let is_nullable =
            schema["nullable"] == true || items(&schema["type"]).any(|name| name == "null");
        value.or(is_nullable.then_some(Value::Null))
    }

    fn follow(
        &mut self,
        schema: &Value,
        reference: &str,
        variant: usize,
        depth: usize,
    ) -> Option<Value> {
        if self.open_refs.iter().any(|open| open == reference) {
            return None;
        }
        let whole = merged(&without(schema, "$ref"), self.target(schema).unwrap_or(&Value::Null));
        self.open_refs.push(reference.into());
        let value = self.value(&whole, variant, depth + 1);
        self.open_refs.pop();
        value
    }

    fn target(&self, schema: &Value) -> Option<&Value> {
        let pointer = schema["$ref"].as_str()?.strip_prefix('#')?;
        self.root.pointer(&percent_encoding::percent_decode_str(pointer).decode_utf8_lossy())
    }

    fn object(&mut self, schema: &Value, variant: usize, depth: usize) -> Option<Value> {
        let required: Vec<_> = items(&schema["required"]).filter_map(Value::as_str).collect();
        let declared = schema["properties"].as_object().into_iter().flat_map(Map::keys);
        let ordered = property_ordering(&schema).into_iter().flat_map(items);
        let names = ordered.filter_map(Value::as_str).chain(declared.map(String::as_str));
        let mut object = Map::new();
        for name in names.chain(required.iter().copied()) {
            if object.contains_key(name) {
                continue;
            }
            let property =
                schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]);
            match self.value(property, variant, depth + 1) {
                Some(value) => _ = object.insert(name.into(), value),
                None if required.contains(&name) => return None,
                None => {}
            }
        }
        Some(object.into())
    }

    /// One item where it may have one, so that the program reaches the calls that it makes for each.
    fn array(&mut self, schema: &Value, depth: usize) -> Option<Value> {
        let bound = |keys| count(super::either(schema, keys));
        let tuple: Vec<_> = items(&schema["prefixItems"]).chain(items(&schema["items"])).collect();
        let least = bound(&["minItems", "min_items"]).unwrap_or(0);
        let most = bound(&["maxItems", "max_items"]).unwrap_or(usize::MAX);
        let item = |index: usize| {
            self.value(tuple.get(index).copied().unwrap_or(&schema["items"]), index, depth + 1)
        };
        let values: Vec<_> = (0..least.max(tuple.len()).max(1).min(most)).map_while(item).collect();
        (values.len() >= least).then(|| values.into())
    }
}

/// In lower case; of several, the first that is not null.
fn type_of(schema: &Value) -> String {
    let named = items(&schema["type"]).find(|name| *name != "null").unwrap_or(&schema["type"]);
    let implied = [("properties", "object"), ("items", "array"), ("minimum", "number")];
    let implied =
        || implied.into_iter().find(|(key, _)| schema.get(key).is_some()).map(|row| row.1);
    named.as_str().or_else(implied).unwrap_or("string").to_lowercase()
}

/// The allowed number nearest to 1, which lies on most scales that are given only in words.
fn number(schema: &Value, is_integer: bool, variant: usize) -> Value {
    let bound = |key: &str| schema[key].as_f64();
    let (above, below) = (bound("exclusiveMinimum"), bound("exclusiveMaximum"));
    let low = bound("minimum").into_iter().chain(above).fold(f64::NEG_INFINITY, f64::max);
    let high = bound("maximum").into_iter().chain(below).fold(f64::INFINITY, f64::min);
    let is_allowed = |number: &f64| {
        (low..=high).contains(number) && Some(*number) != above && Some(*number) != below
    };
    let step = bound("multipleOf").filter(|&step| step > 0.0).unwrap_or(1.0);
    let start = (1f64.max(low).min(high) / step).round();
    let offsets = (0..variant as i32 + 3).flat_map(|offset| [offset, -offset - 1]);
    let steps = offsets.map(|offset| (start + f64::from(offset)) * step);
    let mut allowed =
        steps.filter(is_allowed).filter(|number| !is_integer || number.fract() == 0.0);
    let number = allowed.clone().nth(variant).or(allowed.next()).unwrap_or(low.midpoint(high));
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}

fn without(schema: &Value, key: &str) -> Value {
    let mut rest = schema.as_object().cloned().unwrap_or_default();
    rest.shift_remove(key);
    rest.into()
}

/// A schema that asks for what both do.
fn merged(first: &Value, second: &Value) -> Value {
    let mut both = with(first, second.clone());
    if first["properties"].is_object() {
        both["properties"] = with(&first["properties"], second["properties"].clone());
    }
    both["required"] =
        items(&first["required"]).chain(items(&second["required"])).cloned().collect();
    both
}
