//! The replies of `--offline`: enough for a client's parser, so that the program gets to its next call.
//!
//! Each API's file reads its request as a [`Question`], and wraps the [`Answer`] in its envelope.

mod anthropic;
mod chat;
mod gemini;
mod instance;
mod interactions;
mod ollama;
mod prompted;
mod question;
mod responses;
mod services;
mod text;

use hyper::StatusCode;
use serde_json::Value;

use self::question::{Answer, Choice, Format, Question, Tool};
use crate::audit::MADE_UP;
use crate::endpoint::Route;

/// The body of a response.
pub struct Content {
    pub media_type: &'static str,
    pub text: String,
}

impl Content {
    pub fn json(value: &Value) -> Self {
        Content { media_type: "application/json", text: value.to_string() }
    }

    /// Server-sent events, each named by its type where it has one.
    fn events(events: impl IntoIterator<Item = Value>) -> Self {
        let event = |event: Value| match either(&event, &["type", "event_type"]).as_str() {
            Some(name) => format!("event: {name}\ndata: {event}\n\n"),
            None => format!("data: {event}\n\n"),
        };
        Content { media_type: "text/event-stream", text: events.into_iter().map(event).collect() }
    }
}

/// The reply to a request, or the status and the reason for giving none.
pub fn reply(path: &str, query: &str, body: &[u8]) -> Result<Content, (StatusCode, String)> {
    let request = serde_json::from_slice::<Value>(body);
    let Some(route) = Route::of_path(path) else {
        let reply = services::reply(path, &request.unwrap_or_default());
        let unknown = || (StatusCode::NOT_FOUND, format!("--offline has no reply for {path}"));
        return reply.as_ref().map(Content::json).ok_or_else(unknown);
    };
    let request = &request.map_err(|error| {
        (StatusCode::BAD_REQUEST, format!("the request to {path} is not JSON: {error}"))
    })?;
    Ok(match route {
        Route::Chat => chat::reply(request),
        Route::Completions => chat::completion(request),
        Route::Responses => responses::reply(request),
        Route::Messages => anthropic::reply(request),
        Route::GenerateContent => gemini::reply(request, path, query),
        Route::Interactions => interactions::reply(request),
        Route::OllamaChat | Route::OllamaGenerate => ollama::reply(request, route),
    })
}

/// An id that says what it is, wherever the reply ends up. Calls with one id would count as copies.
fn new_id(prefix: &str) -> String {
    format!("{prefix}{MADE_UP}-{:08x}", rand::random::<u32>())
}

/// The items of an array; none for any other value.
fn items(value: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// The first of these members that is there, for what an API lets callers spell in several ways.
fn either<'v>(object: &'v Value, keys: &[&str]) -> &'v Value {
    keys.iter().map(|&key| &object[key]).find(|value| !value.is_null()).unwrap_or(&Value::Null)
}

/// How many replies a request asks for, up to the most that OpenAI allows.
fn reply_count(count: &Value) -> u64 {
    count.as_u64().unwrap_or(1).clamp(1, 128)
}

fn model(request: &Value) -> &str {
    request["model"].as_str().unwrap_or("made-up")
}

/// A copy of an object, with these members set.
fn with(object: &Value, members: Value) -> Value {
    let both = [object, &members].into_iter().filter_map(Value::as_object).flatten();
    Value::Object(both.map(|(key, value)| (key.clone(), value.clone())).collect())
}
