//! The part of JSON Schema that each provider takes.

use serde_json::{Map, Value, json};

use super::{Provider, subschemas};

type Schema = Map<String, Value>;

/// Keywords that give a reply its structure. These are always sent.
const STRUCTURE: &str = "type title description properties required additionalProperties items \
    prefixItems enum const anyOf allOf $ref $defs definitions";

/// Keywords that narrow a value. These are sent where they are enforced, and else described.
const CONSTRAINTS: &str = "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength \
    maxLength pattern format minItems maxItems uniqueItems";

const OPENAI_FORMATS: &str = "date-time time date duration email hostname ipv4 ipv6 uuid";

/// Zod bounds every integer by this, which tells a model nothing.
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

pub(super) fn translate(schema: &mut Value, provider: Provider) {
    let Value::Object(schema) = schema else { return };
    respell(schema, provider);
    keep_supported(schema, provider);
    close(schema, provider);
    for inner in subschemas(schema) {
        translate(inner, provider);
    }
    if matches!(provider, Provider::Anthropic | Provider::Gemini) {
        split_nullable_enum(schema);
    }
}

fn respell(schema: &mut Schema, provider: Provider) {
    if let Some(choices) = schema.shift_remove("oneOf") {
        schema.entry("anyOf").or_insert(choices);
    }
    // OpenAI wants a `type` even where the values show it.
    let values = schema.get("enum").and_then(Value::as_array).map(Vec::as_slice);
    let values = values.or(schema.get("const").map(std::slice::from_ref));
    if values.is_some_and(|values| values.iter().all(Value::is_string)) {
        schema.entry("type").or_insert("string".into());
    }
    if provider == Provider::Gemini
        && let Some(only) = schema.shift_remove("const")
    {
        schema.insert("enum".into(), json!([only]));
    }
    if let Some(Value::String(name)) = schema.get_mut("type") {
        name.make_ascii_lowercase();
    }
    if schema.get("nullable") == Some(&Value::Bool(true)) {
        crate::schema::allow_null(schema);
    }
    // Anthropic refuses a `type` beside `anyOf`.
    let is_typed = |choice: &Value| choice.get("type").is_some();
    if let Some(Value::Array(choices)) = schema.get("anyOf")
        && choices.iter().all(is_typed)
        && !schema.contains_key("properties")
    {
        schema.shift_remove("type");
    }
}

fn keep_supported(schema: &mut Schema, provider: Provider) {
    let is_integer = match schema.get("type") {
        Some(Value::Array(names)) => names.iter().any(|name| name == "integer"),
        name => name.is_some_and(|name| name == "integer"),
    };
    let mut notes = Vec::new();
    schema.retain(|keyword, value| {
        if !lists(CONSTRAINTS, keyword) {
            return lists(STRUCTURE, keyword);
        }
        let is_noise = value.as_f64().is_some_and(|bound| bound.abs() >= MAX_SAFE_INTEGER)
            || keyword == "format" && is_integer;
        if is_noise {
            return false;
        }
        let is_enforced = enforces(provider, keyword, value, is_integer);
        if !is_enforced {
            let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            notes.push(format!("{keyword}: {value}"));
        }
        is_enforced
    });
    if !notes.is_empty() {
        let notes = notes.join(", ");
        let description = match schema.get("description").and_then(Value::as_str) {
            Some(text) => format!("{text} ({notes})"),
            None => notes,
        };
        schema.insert("description".into(), description.into());
    }
}

fn enforces(provider: Provider, keyword: &str, value: &Value, is_integer: bool) -> bool {
    let format = value.as_str().unwrap_or_default();
    match (provider, keyword) {
        (_, "uniqueItems") => false,
        (Provider::OpenAi | Provider::OpenAiResponses, "format") => lists(OPENAI_FORMATS, format),
        (Provider::OpenAi | Provider::OpenAiResponses, _) => !keyword.ends_with("Length"),
        (Provider::Anthropic, "format") => lists(OPENAI_FORMATS, format) || format == "uri",
        (Provider::Anthropic, "minItems") => matches!(value.as_u64(), Some(0 | 1)),
        (Provider::Anthropic, _) => keyword == "pattern",
        (Provider::Gemini | Provider::Ollama, "format") => lists("date-time date time", format),
        (Provider::Gemini, _) => lists("minimum maximum minItems maxItems", keyword),
        (Provider::Ollama, "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum") => {
            is_integer
        }
        (Provider::Ollama, _) => keyword != "multipleOf",
    }
}

/// A map has no `properties` and stays open: closed, it could only ever be `{}`.
fn close(schema: &mut Schema, provider: Provider) {
    let Some(Value::Object(properties)) = schema.get("properties") else { return };
    let names: Value = properties.keys().cloned().collect();
    schema.entry("type").or_insert("object".into());
    schema.insert("required".into(), names.clone());
    schema.insert("additionalProperties".into(), false.into());
    if provider == Provider::Gemini {
        schema.insert("propertyOrdering".into(), names);
    }
}

/// Rewrites an enum that holds null as a choice between the plain enum and null.
fn split_nullable_enum(schema: &mut Schema) {
    let (Some(Value::Array(types)), Some(Value::Array(values))) =
        (schema.get("type"), schema.get("enum"))
    else {
        return;
    };
    let plain_types: Vec<_> = types.iter().filter(|name| *name != "null").collect();
    let ([plain_type], 2) = (&plain_types[..], types.len()) else { return };
    let values: Vec<_> = values.iter().filter(|value| !value.is_null()).collect();
    let choices = json!([{"type": plain_type, "enum": values}, {"type": "null"}]);
    schema.retain(|keyword, _| lists("title description", keyword));
    schema.insert("anyOf".into(), choices);
}

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}
