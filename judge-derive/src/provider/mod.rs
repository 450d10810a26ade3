//! Where each provider wants a schema in a request, and puts the reply in its response.

mod dialect;
mod inline;
mod response;

use serde_json::{Value, json};

pub(crate) use response::outputs;

/// The longest schema or tool name that every provider takes.
const MAX_NAME_LEN: usize = 64;

/// An API that can hold a model's reply to a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Provider {
    /// OpenAI Chat Completions, and servers that copy it, such as llama.cpp, vLLM and LM Studio.
    OpenAi,
    /// OpenAI Responses.
    OpenAiResponses,
    /// Anthropic Messages.
    Anthropic,
    /// Gemini `generateContent`.
    Gemini,
    /// Ollama `/api/chat` and `/api/generate`.
    Ollama,
}

impl Provider {
    /// An object to merge into a request body, which asks for a reply in `schema`.
    ///
    /// This is [`Judge::request_format`](crate::Judge::request_format) for a schema that is known
    /// only at run time, such as one from Pydantic or Zod. See [`Provider::adapt`] for what changes.
    ///
    /// ```
    /// use judge_derive::Provider;
    /// use serde_json::json;
    ///
    /// let schema = json!({"type": "object", "properties": {
    ///     "reasoning": {"type": "string"},
    ///     "passed": {"type": "boolean"},
    /// }});
    /// let format = Provider::Gemini.request_format("review", &schema);
    /// let sent = &format["generationConfig"]["responseJsonSchema"];
    /// assert_eq!(sent["propertyOrdering"], json!(["reasoning", "passed"]));
    /// ```
    pub fn request_format(self, name: &str, schema: &Value) -> Value {
        let (name, schema) = (safe_name(name), self.adapt(schema));
        match self {
            Provider::OpenAi => json!({"response_format": {
                "type": "json_schema",
                "json_schema": {"name": name, "strict": true, "schema": schema},
            }}),
            Provider::OpenAiResponses => json!({"text": {
                "format": {"type": "json_schema", "name": name, "strict": true, "schema": schema},
            }}),
            Provider::Anthropic => json!({"output_config": {
                "format": {"type": "json_schema", "schema": schema},
            }}),
            Provider::Gemini => json!({"generationConfig": {
                "responseMimeType": "application/json",
                "responseJsonSchema": schema,
            }}),
            Provider::Ollama => json!({"format": schema}),
        }
    }

    /// One entry for a request's `tools` list, whose arguments follow `schema`.
    ///
    /// The schema's own description becomes the tool's. Gemini and Ollama promise no order for
    /// arguments, so prefer [`Provider::request_format`] there.
    pub fn tool(self, name: &str, schema: &Value) -> Value {
        let mut schema = self.adapt(schema);
        let mut tool = json!({"name": safe_name(name)});
        if let Some(text) = schema.as_object_mut().and_then(|s| s.shift_remove("description")) {
            tool["description"] = text;
        }
        if !matches!(self, Provider::Gemini | Provider::Ollama) {
            tool["strict"] = true.into();
        }
        let schema_key = match self {
            Provider::Anthropic => "input_schema",
            Provider::Gemini => "parametersJsonSchema",
            _ => "parameters",
        };
        tool[schema_key] = schema;
        match self {
            Provider::OpenAi | Provider::Ollama => json!({"type": "function", "function": tool}),
            Provider::OpenAiResponses => {
                tool["type"] = "function".into();
                tool
            }
            Provider::Anthropic => tool,
            Provider::Gemini => json!({"functionDeclarations": [tool]}),
        }
    }

    /// `schema` in this provider's dialect, with every `properties` in its given order.
    ///
    /// - References and `allOf` are inlined, unless the schema is recursive or would grow huge.
    /// - Each object is closed and all its properties are required, because some decoders write
    ///   optional ones last.
    /// - A constraint that the provider rejects or ignores moves into the description.
    /// - For Gemini, `propertyOrdering` is written from `properties`.
    pub fn adapt(self, schema: &Value) -> Value {
        let mut schema = inline::inlined(schema).unwrap_or_else(|| schema.clone());
        dialect::translate(&mut schema, self);
        schema
    }
}

fn safe_name(name: &str) -> String {
    let name = if name.is_empty() { "judge" } else { name };
    let safe = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    name.chars().take(MAX_NAME_LEN).map(safe).collect()
}

/// The schemas directly inside `schema`. A property that is named like a keyword is not one.
fn subschemas(schema: &mut serde_json::Map<String, Value>) -> Vec<&mut Value> {
    let mut found = Vec::new();
    for (keyword, value) in schema {
        match (keyword.as_str(), value) {
            ("properties" | "$defs" | "definitions", Value::Object(named)) => {
                found.extend(named.values_mut());
            }
            ("anyOf" | "oneOf" | "allOf" | "prefixItems" | "items", Value::Array(listed)) => {
                found.extend(listed);
            }
            ("items" | "additionalProperties", single) => found.push(single),
            _ => {}
        }
    }
    found
}
