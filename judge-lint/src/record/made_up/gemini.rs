//! Gemini's generateContent.

use serde_json::{Value, json};

use super::{Answer, Choice, Content, Format, Question, Tool, items, new_id, reply_count};

fn question(request: &Value) -> Question<'_> {
    let config = member(request, "generationConfig");
    let schemas = ["responseJsonSchema", "responseSchema"].map(|key| member(config, key));
    let schema = schemas.into_iter().find(|schema| schema.is_object()).unwrap_or(&Value::Null);
    let calling = member(member(request, "toolConfig"), "functionCallingConfig");
    let allowed = member(calling, "allowedFunctionNames");
    let tools =
        items(&request["tools"]).flat_map(|tool| items(member(tool, "functionDeclarations")));
    let parts = items(&request["contents"]).flat_map(|turn| items(&turn["parts"]));
    let last = items(&request["contents"]).next_back().unwrap_or(&Value::Null);
    Question {
        format: Format::new(schema, member(config, "responseMimeType") == "application/json"),
        tools: tools.filter_map(|tool| Tool::among(allowed, tool)).collect(),
        choice: Choice::new(&Value::Null, &calling["mode"]),
        called: parts.filter_map(|part| member(part, "functionCall")["name"].as_str()).collect(),
        follows_result: items(&last["parts"])
            .any(|part| member(part, "functionResponse").is_object()),
    }
}

pub fn reply(request: &Value, path: &str, query: &str) -> Content {
    let config = member(request, "generationConfig");
    let part = match question(request).answer(request) {
        Answer::Text(text) if member(config, "responseMimeType") == "text/x.enum" => {
            json!({"text": text.trim_matches('"')})
        }
        Answer::Text(text) => json!({"text": text}),
        Answer::Call { name, arguments } => {
            json!({"functionCall": {"name": name, "args": arguments}})
        }
    };
    let content = json!({"role": "model", "parts": [part]});
    let candidates = (0..reply_count(member(config, "candidateCount")))
        .map(|index| json!({"content": content, "finishReason": "STOP", "index": index}));
    let (model, method) = path.rsplit_once(':').unwrap_or_default();
    let response = json!({
        "candidates": candidates.collect::<Value>(),
        "usageMetadata": {"promptTokenCount": 0, "candidatesTokenCount": 0, "totalTokenCount": 0},
        "modelVersion": model.rsplit('/').next(),
        "responseId": new_id(""),
    });
    match method {
        "generateContent" => Content::json(&response),
        _ if query.split('&').any(|parameter| parameter == "alt=sse") => {
            Content::events([response])
        }
        _ => Content::json(&json!([response])),
    }
}

/// Gemini takes each key in camel case or in snake case.
fn member<'v>(object: &'v Value, key: &str) -> &'v Value {
    let mut members = object.as_object().into_iter().flatten();
    let found = members.find(|(name, _)| name.replace('_', "").eq_ignore_ascii_case(key));
    found.map_or(&Value::Null, |(_, value)| value)
}
