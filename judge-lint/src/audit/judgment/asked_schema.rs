//! A request's schema, read once and then used for every reply that it asked for.

use std::cell::OnceCell;

use jsonschema::Validator;
use judge_order::reply::MAX_FIELDS;
use judge_order::{Field, Role, Shape, SortOrder, Vocabulary};
use serde_json::Value;

use super::name::telling_words;
use crate::audit::search::{Enforcement, Schema};
use crate::schema;
use crate::verbatim::asks_for_verbatim;

/// Unions of references can make validation take exponential time.
const MAX_EXPANDED: usize = 50_000;
const MAX_DEPTH: usize = 64;

pub struct AskedSchema {
    pub name: Option<String>,
    /// Not so `response`, under which a library may send every schema.
    pub has_telling_name: bool,
    pub enforcement: Enforcement,
    /// In the order asked for.
    pub fields: Vec<Field>,
    /// The order of `required`, where it differs from `properties` and those are sorted.
    pub as_required: Option<Vec<Field>>,
    /// It lists its order in `propertyOrdering`, which no sorting of keys can change.
    pub states_order: bool,
    /// The paths of the evidence fields that are described as verbatim, with that description.
    pub verbatim: Vec<(Vec<String>, String)>,
    schema: Value,
    validator: OnceCell<Option<Validator>>,
}

impl AskedSchema {
    pub fn new(found: Schema, vocabulary: &Vocabulary) -> Self {
        let schema = found.json.to_value();
        let mut read = schema::fields(&&schema);
        if Field::count(&read) > MAX_FIELDS {
            read.clear();
        }
        let shape = Shape::new(&read, vocabulary);
        let is_evidence = |index: &usize| {
            shape.lineage(*index).iter().any(|&at| shape.nodes()[at].role == Role::Evidence)
        };
        let verbatim = (1..shape.nodes().len()).filter(is_evidence).filter_map(|index| {
            let field = shape.field(index);
            let description = field.data["description"].as_str();
            let description =
                description.or(field.data["items"]["description"].as_str()).unwrap_or_default();
            let path = shape.lineage(index).into_iter().map(|at| shape.field(at).name.clone());
            let is_verbatim = asks_for_verbatim(&field.name) || asks_for_verbatim(description);
            is_verbatim.then(|| (path.collect(), description.to_owned()))
        });
        let (verbatim, fields) = (verbatim.collect(), Field::bare(&read));
        let mut unsorted = schema.clone();
        let as_required = (!read.is_empty() && follow_required(&mut unsorted))
            .then(|| Field::bare(&schema::fields(&&unsorted)));
        let states_order = schema::property_ordering(&&schema).is_some();
        AskedSchema {
            name: found.name.map(str::to_owned),
            has_telling_name: found.name.is_some_and(|name| !telling_words(name).is_empty()),
            enforcement: match found.enforcement {
                Enforcement::ByPropertyOrdering if states_order => Enforcement::Asked,
                enforcement => enforcement,
            },
            as_required: as_required.filter(|required| *required != fields),
            states_order,
            fields,
            verbatim,
            schema,
            validator: OnceCell::new(),
        }
    }

    /// None for a schema that is invalid, too large once expanded, or refers to another file.
    pub fn validator(&self) -> Option<&Validator> {
        let build = || {
            let mut schema = self.schema.clone();
            standardise(&mut schema);
            let mut allowance = MAX_EXPANDED;
            expands_within(&schema, &schema, &mut Vec::new(), 0, &mut allowance).then_some(())?;
            // The builder is generic, so to use it would compile the whole validator a second time.
            jsonschema::validator_for(&schema).ok()
        };
        self.validator.get_or_init(build).as_ref()
    }
}

fn subschemas(schema: &mut Value) -> Vec<&mut Value> {
    match schema {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => {
            let schemas =
                members.iter_mut().filter(|(key, _)| !matches!(key.as_str(), "enum" | "const"));
            schemas.map(|(_, value)| value).collect()
        }
        _ => Vec::new(),
    }
}

/// Puts sorted `properties` in the order of `required`, and says whether any were sorted.
fn follow_required(schema: &mut Value) -> bool {
    let required: Vec<String> =
        serde_json::from_value(schema["required"].clone()).unwrap_or_default();
    let mut was_sorted = false;
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        let names = || properties.keys().map(String::as_str);
        was_sorted = SortOrder::Name.holds(names()) || SortOrder::Length.holds(names());
        if was_sorted {
            let mut old = std::mem::take(properties);
            let mut listed = required.iter().filter(|name| old.contains_key(*name));
            let is_listed: rustc_hash::FxHashSet<_> = required.iter().collect();
            let in_place =
                |name| if is_listed.contains(name) { listed.next().unwrap_or(name) } else { name };
            let order: Vec<String> = old.keys().map(in_place).cloned().collect();
            properties.extend(order.iter().filter_map(|name| old.swap_remove_entry(name)));
        }
    }
    subschemas(schema).into_iter().fold(was_sorted, |any, inner| follow_required(inner) | any)
}

/// Rewrites Gemini's OpenAPI dialect as JSON Schema, and drops `format`, which few providers enforce.
fn standardise(schema: &mut Value) {
    if let Value::Object(keywords) = schema {
        keywords.retain(|keyword, value| !(keyword == "format" && value.is_string()));
    }
    if let Some(name) = schema["type"].as_str().map(str::to_ascii_lowercase) {
        schema["type"] = name.into();
    }
    subschemas(schema).into_iter().for_each(standardise);
    if schema["nullable"] == true {
        *schema = serde_json::json!({"anyOf": [schema.take(), {"type": "null"}]});
    }
}

fn expands_within<'v>(
    schema: &'v Value,
    root: &'v Value,
    open: &mut Vec<&'v str>,
    depth: usize,
    allowance: &mut usize,
) -> bool {
    if *allowance == 0 || depth > MAX_DEPTH {
        return false;
    }
    *allowance -= 1;
    if let Some(pointer) = schema["$ref"].as_str().and_then(|target| target.strip_prefix('#')) {
        if open.contains(&pointer) {
            return false;
        }
        open.push(pointer);
        let target = root.pointer(pointer);
        if !target.is_some_and(|target| expands_within(target, root, open, depth + 1, allowance)) {
            return false;
        }
        open.pop();
    }
    let members = schema.as_object().into_iter().flat_map(|members| members.values());
    let mut inner = members.chain(schema.as_array().into_iter().flatten());
    inner.all(|inner| expands_within(inner, root, open, depth + 1, allowance))
}
