//! Ollama's own API, whose tools and messages are those of Chat Completions.

use serde_json::{Value, json};

use super::{Answer, Content, Format, Question, Route, chat, model, new_id, with};

pub fn reply(request: &Value, route: Route) -> Content {
    let format = Format::new(&request["format"], request["format"] == "json");
    let answer = Question { format, ..chat::question(request) }.answer(request);
    // Ollama gives no id, but only an id can mark the reply as made up.
    let start = json!({"id": new_id(""), "model": model(request), "created_at": "2025-01-01T00:00:00Z", "done": false});
    let holding = |answer| with(&start, content(answer, route));
    let ending =
        json!({"done": true, "done_reason": "stop", "prompt_eval_count": 0, "eval_count": 0});
    // Ollama streams unless told not to.
    if request["stream"] == false {
        return Content::json(&with(&holding(answer), ending));
    }
    let last = with(&holding(Answer::Text(String::new())), ending);
    Content { media_type: "application/x-ndjson", text: format!("{}\n{last}\n", holding(answer)) }
}

fn content(answer: Answer, route: Route) -> Value {
    match answer {
        Answer::Text(text) if route == Route::OllamaGenerate => json!({"response": text}),
        Answer::Text(text) => json!({"message": {"role": "assistant", "content": text}}),
        Answer::Call { name, arguments } => {
            let call = json!({"function": {"name": name, "arguments": arguments}});
            json!({"message": {"role": "assistant", "content": "", "tool_calls": [call]}})
        }
    }
}
