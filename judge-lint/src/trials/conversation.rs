//! The turns of a request, in any API.

use serde_json::Value;

use super::input::as_text;

/// The keys of a request that hold turns, and who speaks there unless a turn says.
const TURNS: &[(&str, &str)] = &[
    ("system", "system"),
    ("systemInstruction", "system"),
    ("system_instruction", "system"),
    ("instructions", "system"),
    ("prompt", "user"),
    ("messages", "user"),
    ("contents", "user"),
    ("input", "user"),
];
/// The keys on the way from a turn to its text.
const CONTENT: &[&str] = &[
    "content", "parts", "text", "output", "tool_calls", "function", "function_call", "functionCall",
];
/// The keys under which an earlier tool call has its arguments, as text or as an object.
const ARGUMENTS: &[&str] = &["arguments", "input", "args"];

/// One text of a turn, or the arguments of a tool call in it.
pub struct Part<'a> {
    pub role: &'a str,
    /// Where it stands in the request.
    pub pointer: String,
    pub value: &'a Value,
}

pub fn parts(request: &Value) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    for (key, role) in TURNS {
        gather(Part { role, pointer: format!("/{key}"), value: &request[key] }, &mut parts);
    }
    parts
}

fn gather<'a>(at: Part<'a>, parts: &mut Vec<Part<'a>>) {
    match at.value {
        Value::String(_) => parts.push(at),
        Value::Array(items) => {
            for (index, value) in items.iter().enumerate() {
                gather(Part { pointer: format!("{}/{index}", at.pointer), value, ..at }, parts);
            }
        }
        Value::Object(members) => {
            let role = match (at.value["role"].as_str(), at.value["type"].as_str()) {
                (Some("model"), _) | (_, Some("function_call" | "model_output")) => "assistant",
                (role, _) => role.unwrap_or(at.role),
            };
            for (key, value) in members {
                let inner = Part { role, pointer: format!("{}/{key}", at.pointer), value };
                if ARGUMENTS.contains(&key.as_str()) {
                    parts.push(inner);
                } else if CONTENT.contains(&key.as_str()) {
                    gather(inner, parts);
                }
            }
        }
        _ => {}
    }
}

/// The turns as one text for a person or a reviewer to read. A lone turn is not labelled.
pub fn transcript(request: &Value) -> String {
    match parts(request).as_slice() {
        [only] => as_text(only.value).into_owned(),
        all => {
            let turns = all.iter().map(|part| format!("{}: {}", part.role, as_text(part.value)));
            turns.collect::<Vec<_>>().join("\n\n")
        }
    }
}
