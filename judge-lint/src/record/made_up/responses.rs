//! OpenAI's Responses.

use serde_json::{Value, json};

use super::{Answer, Choice, Content, Format, Question, Tool, items, model, new_id, with};

fn question(request: &Value) -> Question<'_> {
    let (format, choice) = (&request["text"]["format"], &request["tool_choice"]);
    let calls = items(&request["input"]).filter(|item| item["type"] == "function_call");
    let last = items(&request["input"]).next_back();
    Question {
        format: Format::new(&format["schema"], format["type"] == "json_object"),
        tools: items(&request["tools"]).filter_map(Tool::new).collect(),
        choice: Choice::new(&choice["name"], choice),
        called: calls.filter_map(|call| call["name"].as_str()).collect(),
        follows_result: last.is_some_and(|last| last["type"] == "function_call_output"),
    }
}

pub fn reply(request: &Value) -> Content {
    let item = match question(request).answer(request) {
        Answer::Text(text) => json!({
            "type": "message", "id": new_id("msg_"), "status": "completed", "role": "assistant",
            "content": [{"type": "output_text", "text": text, "annotations": [], "logprobs": []}],
        }),
        Answer::Call { name, arguments } => json!({
            "type": "function_call", "id": new_id("fc_"), "status": "completed",
            "call_id": new_id("call_"), "name": name, "arguments": arguments.to_string(),
        }),
    };
    let response = json!({
        "id": new_id("resp_"), "object": "response", "created_at": 1, "status": "completed",
        "model": model(request), "output": [item], "error": null, "incomplete_details": null,
        "text": request.get("text").unwrap_or(&json!({"format": {"type": "text"}})),
        "tools": [], "tool_choice": "auto", "parallel_tool_calls": true,
        "usage": {
            "input_tokens": 0, "input_tokens_details": {"cached_tokens": 0},
            "output_tokens": 0, "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": 0,
        },
    });
    if request["stream"] == true {
        Content::events(events(&response))
    } else {
        Content::json(&response)
    }
}

fn events(response: &Value) -> Vec<Value> {
    let item = &response["output"][0];
    let started = with(response, json!({"status": "in_progress", "output": [], "usage": null}));
    let empty_item = match item["type"] == "message" {
        true => with(item, json!({"status": "in_progress", "content": []})),
        false => with(item, json!({"status": "in_progress", "arguments": ""})),
    };
    let place = json!({"output_index": 0, "item_id": item["id"]});

    let mut events = vec![
        json!({"type": "response.created", "response": started}),
        json!({"type": "response.output_item.added", "output_index": 0, "item": empty_item}),
    ];
    events.extend(item_events(item).iter().map(|event| with(event, place.clone())));
    events.push(json!({"type": "response.output_item.done", "output_index": 0, "item": item}));
    events.push(json!({"type": "response.completed", "response": response}));
    for (number, event) in events.iter_mut().enumerate() {
        event["sequence_number"] = number.into();
    }
    events
}

/// The events that fill an empty item.
fn item_events(item: &Value) -> Vec<Value> {
    let Some(part) = items(&item["content"]).next() else {
        let (name, arguments) = (&item["name"], &item["arguments"]);
        return vec![
            json!({"type": "response.function_call_arguments.delta", "delta": arguments}),
            json!({"type": "response.function_call_arguments.done", "name": name, "arguments": arguments}),
        ];
    };
    let events = [
        json!({"type": "response.content_part.added", "part": with(part, json!({"text": ""}))}),
        json!({"type": "response.output_text.delta", "delta": part["text"], "logprobs": []}),
        json!({"type": "response.output_text.done", "text": part["text"], "logprobs": []}),
        json!({"type": "response.content_part.done", "part": part}),
    ];
    events.iter().map(|event| with(event, json!({"content_index": 0}))).collect()
}
