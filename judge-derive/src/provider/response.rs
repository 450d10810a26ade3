//! Where each provider puts what the model wrote in a response body.

use serde_json::Value;

/// The keys that lead from a choice to its text, in any provider's body.
const TO_TEXT: &[&str] = &["output", "message", "content", "parts", "text", "response"];
/// The same, to a tool call.
const TO_CALL: &[&str] = &["tool_calls", "function", "function_call", "functionCall", "toolUse"];
const ARGUMENTS: &[&str] = &["arguments", "input", "args"];

/// For each choice in a response body, the arguments of its tool calls and then its text.
/// Anything but a response body is itself the one output.
pub(crate) fn outputs(raw: &str) -> Vec<Vec<String>> {
    let body = serde_json::from_str(raw.trim_start_matches('\u{feff}')).unwrap_or_default();
    let Some(choices) = choices(&body) else { return vec![vec![raw.to_owned()]] };
    let outputs = |choice| {
        let (mut calls, mut text) = (Vec::new(), String::new());
        gather(choice, &mut calls, &mut text);
        calls.push(text);
        calls
    };
    choices.iter().map(outputs).collect()
}

fn choices(body: &Value) -> Option<&[Value]> {
    let has = |key| body.get(key).is_some();
    let is_openai_responses = body["object"] == "response" && has("output");
    let is_anthropic = has("content") && (has("stop_reason") || body["type"] == "message");
    let is_bedrock = has("output") && has("stopReason");
    let is_ollama = has("model") && body["done"].is_boolean();
    if body["choices"][0]["message"].is_object() {
        body["choices"].as_array().map(Vec::as_slice)
    } else if body["candidates"][0]["content"]["parts"].is_array() {
        body["candidates"].as_array().map(Vec::as_slice)
    } else {
        let is_body = is_openai_responses || is_anthropic || is_bedrock || is_ollama;
        is_body.then_some(std::slice::from_ref(body))
    }
}

fn gather(value: &Value, calls: &mut Vec<String>, text: &mut String) {
    match value {
        Value::String(piece) => text.push_str(piece),
        Value::Array(items) => items.iter().for_each(|item| gather(item, calls, text)),
        _ if value["thought"] == true || value["type"] == "reasoning" => {}
        Value::Object(members) => {
            for (key, inner) in members {
                if ARGUMENTS.contains(&key.as_str()) && members.contains_key("name") {
                    calls.push(inner.as_str().map_or_else(|| inner.to_string(), str::to_owned));
                } else if TO_TEXT.contains(&key.as_str()) || TO_CALL.contains(&key.as_str()) {
                    gather(inner, calls, text);
                }
            }
        }
        _ => {}
    }
}
