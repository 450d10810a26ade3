//! OpenAI's Chat Completions, and the older Completions.

use serde_json::{Value, json};

use super::{
    Answer, Choice, Content, Format, Question, Tool, either, items, model, new_id, reply_count,
    with,
};

pub fn question(request: &Value) -> Question<'_> {
    let format = &request["response_format"];
    let tools = items(&request["tools"]).map(|tool| &tool["function"]);
    let choice = either(request, &["tool_choice", "function_call"]);
    let named = choice.get("function").unwrap_or(choice);
    let calls = items(&request["messages"]).flat_map(|message| {
        let calls = items(&message["tool_calls"]).map(|call| &call["function"]);
        calls.chain([&message["function_call"]])
    });
    let last_role = items(&request["messages"]).next_back().and_then(|last| last["role"].as_str());
    // llama.cpp takes the schema one level higher too.
    let schema = &format.get("json_schema").unwrap_or(format)["schema"];
    Question {
        format: Format::new(schema, format["type"] == "json_object"),
        tools: tools.chain(items(&request["functions"])).filter_map(Tool::new).collect(),
        choice: Choice::new(&named["name"], choice),
        called: calls.filter_map(|call| call["name"].as_str()).collect(),
        follows_result: matches!(last_role, Some("tool" | "function")),
    }
}

pub fn reply(request: &Value) -> Content {
    let mut message = json!({"role": "assistant", "content": null});
    let finish_reason = match question(request).answer(request) {
        Answer::Text(text) => {
            message["content"] = text.into();
            "stop"
        }
        Answer::Call { name, arguments } => {
            let function = json!({"name": name, "arguments": arguments.to_string()});
            if request["functions"].is_array() {
                message["function_call"] = function;
                "function_call"
            } else {
                let id = new_id("call_");
                message["tool_calls"] =
                    json!([{"index": 0, "id": id, "type": "function", "function": function}]);
                "tool_calls"
            }
        }
    };
    if request["stream"] == true {
        let start = json!({"delta": message, "finish_reason": null});
        let end = json!({"delta": {}, "finish_reason": finish_reason});
        return stream(request, "chat.completion.chunk", &[start, end]);
    }
    let logprobs = (request["logprobs"] == true).then(|| logprobs(&message["content"]));
    let choice = json!({"message": message, "logprobs": logprobs, "finish_reason": finish_reason});
    Content::json(&envelope(request, &new_id("chatcmpl-"), "chat.completion", &choice))
}

pub fn completion(request: &Value) -> Content {
    let choice = json!({"text": super::text::SENTENCE, "logprobs": null, "finish_reason": "stop"});
    if request["stream"] == true {
        return stream(request, "text_completion", &[choice]);
    }
    Content::json(&envelope(request, &new_id("cmpl-"), "text_completion", &choice))
}

fn stream(request: &Value, object: &str, choices: &[Value]) -> Content {
    let id = new_id("chatcmpl-");
    let mut content =
        Content::events(choices.iter().map(|choice| envelope(request, &id, object, choice)));
    content.text += "data: [DONE]\n\n";
    content
}

fn envelope(request: &Value, id: &str, object: &str, choice: &Value) -> Value {
    let numbered = |index| with(choice, json!({"index": index}));
    json!({
        "id": id,
        "object": object,
        "created": 1,
        "model": model(request),
        "choices": (0..reply_count(&request["n"])).map(numbered).collect::<Value>(),
        "usage": {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0},
    })
}

/// Judges that weigh a score by its probability look for it as a token of its own.
fn logprobs(content: &Value) -> Value {
    let text = content.as_str().unwrap_or_default().as_bytes();
    let tokens = text.chunk_by(|a, b| a.is_ascii_punctuation() == b.is_ascii_punctuation());
    let certain = |token: &[u8]| {
        let top = json!({"token": String::from_utf8_lossy(token), "logprob": 0.0, "bytes": token});
        with(&top, json!({"top_logprobs": [top]}))
    };
    json!({"content": tokens.map(certain).collect::<Value>(), "refusal": null})
}
