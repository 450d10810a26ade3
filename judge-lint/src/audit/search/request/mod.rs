//! What a recorded request asked for: its schemas, its prompt and its settings.

mod prompts;
mod schemas;
mod turns;

pub use prompts::{AskedFormat, Prompts};
pub use schemas::{Enforcement, Schema, schema_in_file};

use crate::reply::{Arena, Json, json};

/// Keys under which SDKs and tracers keep a request's settings.
const SETTINGS: &[&str] = &[
    "kwargs", "config", "extra", "extra_body", "invocation_params", "model_parameters",
    "modelParameters", "optional_params", "generationConfig", "generation_config", "options",
];
const TURNS: &[&str] = &["messages", "contents", "input", "prompt", "inputs"];
const MAX_DEPTH: usize = 8;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub body: Json<'a>,
    /// The object that it was filed in, which may give its URL and its id in a batch.
    pub holder: Json<'a>,
    /// False where the recorder may have sorted it.
    pub is_in_sent_order: bool,
    /// The recorder changed typographic characters in its text.
    pub is_retyped: bool,
    /// It comes from a batch's input, in another file than its reply.
    pub is_from_batch: bool,
}

impl<'a> Request<'a> {
    pub fn new(body: Json<'a>) -> Self {
        Request {
            body,
            holder: Json::Null,
            is_in_sent_order: true,
            is_retyped: false,
            is_from_batch: false,
        }
    }

    #[inline]
    pub fn is_one(object: Json) -> bool {
        object.members().iter().any(|&(key, value)| match key {
            "messages" | "contents" | "response_format" | "tools" => value.is_some(),
            "input" | "prompt" => object.has("model") && Request::has_settings(object),
            "inputs" => value.text().is_some() && object.get("parameters").is_object(),
            "extra" => value.has("invocation_params"),
            _ => false,
        })
    }

    /// Tells a request from a transcript or a row of a table.
    pub fn has_settings(object: Json) -> bool {
        object.members().iter().any(|member| {
            matches!(
                member.0,
                "temperature"
                    | "max_tokens"
                    | "max_completion_tokens"
                    | "max_output_tokens"
                    | "response_format"
                    | "tool_choice"
                    | "stream"
                    | "format"
                    | "text"
                    | "generationConfig"
            )
        })
    }

    /// Whether this could be sent as it is. A list of tools or a transcript could not.
    pub fn is_whole(&self) -> bool {
        let body = self.body;
        body.any(TURNS).is_some()
            && (body.any(&["model", "modelId", "contents", "parameters"]).is_some()
                || Request::has_settings(body)
                || self.url().is_some())
    }

    /// With the row that it was filed in, if a tracer keeps its model and settings there.
    pub fn with_settings(self) -> Self {
        let is_apart = self.holder.get("extra").has("invocation_params")
            || self.holder.any(&["modelParameters", "model_parameters"]).is_object();
        if is_apart { Request { body: self.holder, ..self } } else { self }
    }

    /// The request itself, where `body` is what a tracer kept around it.
    pub fn sendable(&self, arena: &'a Arena) -> Option<Json<'a>> {
        let kept = opened(self.body.get("kwargs"), 0, arena).filter(|&kept| Request::is_one(kept));
        kept.or(Some(self.body)).filter(|body| body.any(TURNS).is_some())
    }

    pub fn url(&self) -> Option<&'a str> {
        let keys = ["url", "uri", "path"];
        self.holder.any(&["request", "when"]).any(&keys).or(self.holder.any(&keys[..2])).text()
    }

    /// Gemini's is only in the URL.
    pub fn model(&self) -> Option<&'a str> {
        let in_url = || Some(self.url()?.rsplit_once("/models/")?.1.split_once(':')?.0);
        self.body.any(&["model", "modelId"]).text().or_else(in_url)
    }

    /// Whether it tells the model to think before it answers.
    pub fn turns_on_thinking(&self) -> bool {
        let body = self.body;
        let config = body.any(&["generationConfig", "generation_config", "config"]);
        let gemini = config.any(&["thinkingConfig", "thinking_config"]).or(config);
        let switches = [
            body.any(&["reasoning_effort", "think"]),
            body.get("reasoning").get("effort"),
            body.get("thinking").get("type"),
            gemini.any(&["thinkingBudget", "thinking_budget", "thinkingLevel", "thinking_level"]),
        ];
        let is_off = |switch: &Json| {
            matches!(
                switch,
                Json::Null
                    | Json::Bool(false)
                    | Json::Number("0")
                    | Json::Text("none" | "disabled")
            )
        };
        !switches.iter().all(is_off)
    }
}

/// Bedrock and tracers keep parts of a request as text.
fn opened<'a>(value: Json<'a>, depth: usize, arena: &'a Arena) -> Option<Json<'a>> {
    match value {
        _ if depth > MAX_DEPTH => None,
        Json::Text(text) => json::parse(text, arena).ok(),
        _ => Some(value),
    }
}
