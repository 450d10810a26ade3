//! Gemini's Interactions.

use serde_json::{Value, json};

use super::{Answer, Choice, Content, Format, Question, Tool, items, model, new_id, with};

fn question(request: &Value) -> Question<'_> {
    // One format, or one for each kind of output.
    let formats = &request["response_format"];
    let format = items(formats).find(|format| format["type"] == "text").unwrap_or(formats);
    let schema = if format["properties"].is_object() { format } else { &format["schema"] };
    let choice = &request["generation_config"]["tool_choice"];
    let allowed = &choice["allowed_tools"];
    let calls = items(&request["input"]).filter(|step| step["type"] == "function_call");
    let last = items(&request["input"]).next_back();
    Question {
        format: Format::new(schema, format["mime_type"] == "application/json"),
        tools: items(&request["tools"])
            .filter_map(|tool| Tool::among(&allowed["tools"], tool))
            .collect(),
        choice: Choice::new(&Value::Null, allowed.get("mode").unwrap_or(choice)),
        called: calls.filter_map(|call| call["name"].as_str()).collect(),
        follows_result: last.is_some_and(|last| last["type"] == "function_result"),
    }
}

pub fn reply(request: &Value) -> Content {
    let (step, emptied, delta, status) = match question(request).answer(request) {
        Answer::Text(text) => (
            json!({"type": "model_output", "content": [{"type": "text", "text": text}]}),
            json!({"content": []}),
            json!({"type": "text", "text": text}),
            "completed",
        ),
        Answer::Call { name, arguments } => (
            json!({"type": "function_call", "id": new_id("call_"), "name": name, "arguments": arguments}),
            json!({"arguments": {}}),
            json!({"type": "arguments_delta", "arguments": arguments.to_string()}),
            "requires_action",
        ),
    };
    let ended = json!({"id": new_id(""), "object": "interaction", "model": model(request), "status": status});
    if request["stream"] != true {
        return Content::json(&with(&ended, json!({"steps": [step]})));
    }
    let started = with(&ended, json!({"status": "in_progress"}));
    Content::events([
        json!({"event_type": "interaction.created", "interaction": started}),
        json!({"event_type": "step.start", "index": 0, "step": with(&step, emptied)}),
        json!({"event_type": "step.delta", "index": 0, "delta": delta}),
        json!({"event_type": "step.stop", "index": 0}),
        json!({"event_type": "interaction.completed", "interaction": ended}),
    ])
}
