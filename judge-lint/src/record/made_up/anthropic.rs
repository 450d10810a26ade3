//! Anthropic's Messages.

use serde_json::{Value, json};

use super::{Answer, Choice, Content, Format, Question, Tool, items, model, new_id, with};

fn question(request: &Value) -> Question<'_> {
    let format = request["output_config"].get("format").unwrap_or(&request["output_format"]);
    let choice = &request["tool_choice"];
    let blocks = items(&request["messages"]).flat_map(|message| items(&message["content"]));
    let calls = blocks.filter(|block| block["type"] == "tool_use");
    let last = items(&request["messages"]).next_back().unwrap_or(&Value::Null);
    Question {
        format: Format::new(&format["schema"], false),
        tools: items(&request["tools"]).filter_map(Tool::new).collect(),
        choice: Choice::new(&choice["name"], &choice["type"]),
        called: calls.filter_map(|call| call["name"].as_str()).collect(),
        follows_result: items(&last["content"]).any(|block| block["type"] == "tool_result"),
    }
}

pub fn reply(request: &Value) -> Content {
    let (block, emptied, delta, stop_reason) = match question(request).answer(request) {
        Answer::Text(text) => (
            json!({"type": "text", "text": after_prefill(&text, request)}),
            json!({"text": ""}),
            json!({"type": "text_delta", "text": after_prefill(&text, request)}),
            "end_turn",
        ),
        Answer::Call { name, arguments } => (
            json!({"type": "tool_use", "id": new_id("toolu_"), "name": name, "input": arguments}),
            json!({"input": {}}),
            json!({"type": "input_json_delta", "partial_json": arguments.to_string()}),
            "tool_use",
        ),
    };
    let ending = json!({"stop_reason": stop_reason, "stop_sequence": null});
    let usage = json!({"input_tokens": 0, "output_tokens": 0});
    let started = json!({
        "id": new_id("msg_"), "type": "message", "role": "assistant", "model": model(request),
        "content": [], "stop_reason": null, "stop_sequence": null, "usage": usage,
    });
    if request["stream"] != true {
        return Content::json(&with(&with(&started, ending), json!({"content": [block]})));
    }
    Content::events([
        json!({"type": "message_start", "message": started}),
        json!({"type": "content_block_start", "index": 0, "content_block": with(&block, emptied)}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": ending, "usage": usage}),
        json!({"type": "message_stop"}),
    ])
}

/// A reply goes on from where the request's last turn stops, as after a lone `{`.
fn after_prefill<'t>(text: &'t str, request: &Value) -> &'t str {
    let last = items(&request["messages"]).next_back().filter(|last| last["role"] == "assistant");
    let content = last.map_or(&Value::Null, |last| &last["content"]);
    let prefill = content.as_str().or(content[0]["text"].as_str());
    text.strip_prefix(prefill.unwrap_or_default()).unwrap_or(text)
}
