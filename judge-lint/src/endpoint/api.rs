//! What differs between the three APIs, besides the schema formats that judge-derive knows.

use anyhow::{Result, ensure};
use clap::ValueEnum;
use judge_derive::Provider;
use serde_json::{Value, json};

use super::strict::{can_be_strict, is_closed_throughout};
use super::{BaseUrl, Route};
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

/// One turn of a conversation.
#[derive(Clone)]
pub struct Message {
    /// `system`, `developer`, `user` or `assistant`.
    pub role: &'static str,
    pub text: String,
}

impl Message {
    fn is_instruction(&self) -> bool {
        matches!(self.role, "system" | "developer")
    }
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

    /// Where the provider's SDK looks for another address.
    pub(super) fn url_variable(self) -> &'static str {
        match self {
            Api::Openai => "OPENAI_BASE_URL",
            Api::Anthropic => "ANTHROPIC_BASE_URL",
            Api::Gemini => "GOOGLE_GEMINI_BASE_URL",
        }
    }

    /// The address that the user has exported for the provider's SDK.
    pub fn exported_url(self) -> Option<String> {
        std::env::var(self.url_variable()).ok().filter(|url| !url.trim().is_empty())
    }

    /// Where the provider's SDK looks for the key. The first that is set wins.
    pub fn key_variables(self) -> &'static [&'static str] {
        match self {
            Api::Openai => &["OPENAI_API_KEY"],
            Api::Anthropic => &["ANTHROPIC_API_KEY"],
            Api::Gemini => &["GOOGLE_API_KEY", "GEMINI_API_KEY"],
        }
    }

    pub(super) fn usual_route(self) -> Route {
        match self {
            Api::Openai => Route::Chat,
            Api::Anthropic => Route::Messages,
            Api::Gemini => Route::GenerateContent,
        }
    }

    pub(super) fn headers(self, key: Option<&str>, url: &BaseUrl) -> Vec<(&'static str, String)> {
        let mut headers = vec![("content-type", "application/json".to_owned())];
        headers.extend(key.map(|key| match self {
            // Azure takes only an Entra token, which is a JWT, as a bearer.
            Api::Openai if url.is_azure() && !key.starts_with("eyJ") => ("api-key", key.to_owned()),
            Api::Openai => ("authorization", format!("Bearer {key}")),
            Api::Anthropic => ("x-api-key", key.to_owned()),
            Api::Gemini => ("x-goog-api-key", key.to_owned()),
        }));
        headers
            .extend((self == Api::Anthropic).then(|| ("anthropic-version", "2023-06-01".into())));
        headers
    }

    pub(super) fn body(self, model: &str, messages: &[Message]) -> Value {
        let chat = |message: &Message| json!({"role": message.role, "content": message.text});
        let turns = messages.iter().filter(|message| !message.is_instruction());
        let instructions = messages.iter().filter(|message| message.is_instruction());
        let system = instructions.map(|it| it.text.as_str()).collect::<Vec<_>>().join("\n\n");
        let (mut body, system_key, system_value) = match self {
            Api::Openai => {
                return json!({"model": model, "messages": Value::from_iter(messages.iter().map(chat))});
            }
            Api::Anthropic => {
                let turns: Value = turns.map(chat).collect();
                let body =
                    json!({"model": model, "max_tokens": ANTHROPIC_MAX_TOKENS, "messages": turns});
                (body, "system", json!(system))
            }
            Api::Gemini => {
                let content = |turn: &Message| {
                    let role = if turn.role == "assistant" { "model" } else { "user" };
                    json!({"role": role, "parts": [{"text": turn.text}]})
                };
                let body = json!({"contents": Value::from_iter(turns.map(content))});
                (body, "systemInstruction", json!({"parts": [{"text": system}]}))
            }
        };
        if !system.is_empty() {
            body[system_key] = system_value;
        }
        body
    }

    /// The part of a request to `url` that asks for `schema`, changed no more than it must be.
    pub(super) fn format(self, schema: &Value, url: &BaseUrl) -> Value {
        let name = schema["title"].as_str().unwrap_or_default();
        match self {
            Api::Openai => {
                // OpenAI enforces only a strict schema, so its SDK closes each one. Local servers
                // obey bounds and optional fields, and must get them as written.
                let is_openai = url.origin == self.default_url() || url.is_azure();
                let closed = (is_openai && !can_be_strict(schema))
                    .then(|| Provider::OpenAi.adapt(schema))
                    .filter(can_be_strict);
                chat_format(closed.as_ref().unwrap_or(schema))
            }
            Api::Anthropic => Provider::Anthropic.request_format(name, schema),
            // The user's `propertyOrdering` would otherwise be overwritten from `properties`.
            Api::Gemini => Provider::Gemini
                .request_format(name, &schema::reordered(schema, &schema::fields(&schema))),
        }
    }

    /// Fails if the API would reject `schema` in any form.
    pub fn check_schema(self, schema: &Value) -> Result<()> {
        ensure!(
            self != Api::Anthropic || is_closed_throughout(&Provider::Anthropic.adapt(schema)),
            "Anthropic rejects an object whose keys are not listed, such as a dict or a record\n\
             help: give it `properties`, or make it a list of objects"
        );
        Ok(())
    }
}

/// The part of a Chat Completions request that asks for `schema` just as it is.
pub fn chat_format(schema: &Value) -> Value {
    let name = schema["title"].as_str().unwrap_or_default();
    let mut format = Provider::OpenAi.request_format(name, &Value::Null);
    let wrapper = &mut format["response_format"]["json_schema"];
    (wrapper["strict"], wrapper["schema"]) = (can_be_strict(schema).into(), schema.clone());
    format
}
