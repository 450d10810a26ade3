//! What differs between the three APIs, besides the schema formats that judge-derive knows.

use clap::ValueEnum;
use judge_derive::Provider;
use serde_json::{Value, json};

use crate::schema;

/// Anthropic insists on a limit.
const ANTHROPIC_MAX_TOKENS: u32 = 8192;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Api {
    /// OpenAI Chat Completions, which vLLM, Ollama and llama.cpp also speak
    Openai,
    /// Anthropic Messages
    Anthropic,
    /// Gemini generateContent
    Gemini,
}

impl Api {
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    pub fn default_url(self) -> &'static str {
        match self {
            Api::Openai => "https://api.openai.com",
            Api::Anthropic => "https://api.anthropic.com",
            Api::Gemini => "https://generativelanguage.googleapis.com",
        }
    }

    pub fn key_variable(self) -> &'static str {
        match self {
            Api::Openai => "OPENAI_API_KEY",
            Api::Anthropic => "ANTHROPIC_API_KEY",
            Api::Gemini => "GEMINI_API_KEY",
        }
    }

    /// The whole path, whether or not the base has the version, as SDKs disagree on that.
    pub fn path(self, base: &str, model: &str) -> String {
        let has_version = base.rsplit('/').next().is_some_and(|last| last.starts_with("v1"));
        let (version, method) = match self {
            Api::Openai => (base.is_empty().then_some("/v1"), "/chat/completions".into()),
            Api::Anthropic => ((!has_version).then_some("/v1"), "/messages".into()),
            Api::Gemini => {
                let model = model.trim_start_matches("models/");
                ((!has_version).then_some("/v1beta"), format!("/models/{model}:generateContent"))
            }
        };
        if base.ends_with(&method) {
            base.into()
        } else {
            format!("{base}{}{method}", version.unwrap_or(""))
        }
    }

    pub fn headers(self, key: Option<&str>) -> Vec<(&'static str, String)> {
        let mut headers = vec![("content-type", "application/json".to_owned())];
        headers.extend(key.map(|key| match self {
            Api::Openai => ("authorization", format!("Bearer {key}")),
            Api::Anthropic => ("x-api-key", key.to_owned()),
            Api::Gemini => ("x-goog-api-key", key.to_owned()),
        }));
        headers
            .extend((self == Api::Anthropic).then(|| ("anthropic-version", "2023-06-01".into())));
        headers
    }

    pub fn body(self, model: &str, prompt: &str, temperature: Option<f64>) -> Value {
        let messages = || json!([{"role": "user", "content": prompt}]);
        let mut body = match self {
            Api::Openai => json!({"model": model, "messages": messages()}),
            Api::Anthropic => {
                json!({"model": model, "max_tokens": ANTHROPIC_MAX_TOKENS, "messages": messages()})
            }
            Api::Gemini => json!({"contents": [{"role": "user", "parts": [{"text": prompt}]}]}),
        };
        if let Some(temperature) = temperature {
            let home = if self == Api::Gemini { &mut body["generationConfig"] } else { &mut body };
            home["temperature"] = temperature.into();
        }
        body
    }

    /// The prompt in a request that [`Api::body`] made.
    pub fn prompt_in(request: &Value) -> Option<&str> {
        let places = ["/messages/0/content", "/contents/0/parts/0/text"];
        places.into_iter().find_map(|place| request.pointer(place)?.as_str())
    }

    /// The part of a request that asks for `schema`, changed no more than the API demands.
    pub fn format(self, schema: &Value) -> Value {
        let name = schema["title"].as_str().unwrap_or_default();
        match self {
            // Local servers obey bounds and optional fields, so they must get them as written.
            Api::Openai => {
                let mut format = Provider::OpenAi.request_format(name, &Value::Null);
                let wrapper = &mut format["response_format"]["json_schema"];
                (wrapper["strict"], wrapper["schema"]) =
                    (can_be_strict(schema).into(), schema.clone());
                format
            }
            Api::Anthropic => Provider::Anthropic.request_format(name, schema),
            // The user's `propertyOrdering` would otherwise be overwritten from `properties`.
            Api::Gemini => Provider::Gemini
                .request_format(name, &schema::reordered(schema, &schema::fields(&schema))),
        }
    }
}

/// OpenAI refuses `strict` unless every object is closed and requires all its properties.
fn can_be_strict(schema: &Value) -> bool {
    let is_closed = |properties: &serde_json::Map<String, Value>| {
        let required = schema["required"].as_array().map_or(0, Vec::len);
        schema["additionalProperties"] == false && required >= properties.len()
    };
    match schema {
        Value::Object(members) => {
            schema["properties"].as_object().is_none_or(is_closed)
                && members.values().all(can_be_strict)
        }
        Value::Array(items) => items.iter().all(can_be_strict),
        _ => true,
    }
}
