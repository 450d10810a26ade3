//! Turns what a recording holds of a request into a body that an API takes.

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};

use crate::audit::Call;
use crate::endpoint::{Api, Route, chat_format};

/// These choose how a reply is delivered, and leave its text as it is.
const DELIVERY: &[&str] = &["stream", "stream_options", "background"];
/// Where tracers and SDKs keep the settings that belong at the top of a body.
const SETTINGS: &[&str] = &[
    "/extra/invocation_params",
    "/invocation_params",
    "/model_parameters",
    "/modelParameters",
    "/optional_params",
    "/optional_params/extra_body",
    "/extra_body",
    "/config",
];
/// Keys that show an object to be a log's row, which holds more than the request.
const OF_A_LOG: &[&str] =
    &["id", "response", "output", "outputs", "choices", "usage", "timestamp", "api_key", "headers"];
/// What is sent of such a row.
const PARAMETERS: &str = "model messages input prompt contents system instructions tools \
    tool_choice functions function_call parallel_tool_calls response_format text output_config \
    output_format format options temperature top_p top_k seed stop stop_sequences max_tokens \
    max_completion_tokens max_output_tokens presence_penalty frequency_penalty logit_bias \
    reasoning reasoning_effort thinking verbosity guided_json structured_outputs generationConfig \
    generation_config systemInstruction system_instruction toolConfig tool_config safetySettings \
    safety_settings";
/// What Gemini's SDK keeps in `config` that is no part of `generationConfig`.
const BESIDE_GENERATION: &[&str] =
    &["system_instruction", "tools", "tool_config", "safety_settings", "http_options"];

/// A request that was recorded on its way to `url` is kept as it is, but for streaming.
pub fn request(call: &Call, api: Option<Api>) -> Result<(Route, Value)> {
    let (recorded, url) = (&call.request, call.url.as_deref());
    let mut body = recorded.as_object().context("it is not a JSON object")?.clone();
    let path = url.and_then(|url| url.split('?').next());
    let known = path.and_then(Route::of_path);
    let is_traced = SETTINGS.iter().any(|place| recorded.pointer(place).is_some())
        || OF_A_LOG.iter().any(|key| body.contains_key(*key));
    if known.is_none() && is_traced {
        body = from_trace(recorded);
        // LangChain logs the name of a class here, and its schema elsewhere.
        if let (Some(format @ Value::String(_)), Some(schema)) =
            (body.get_mut("response_format"), &call.schema)
        {
            *format = chat_format(schema)["response_format"].take();
        }
    }
    let route = match known {
        Some(route) => route,
        None => route_of(&body, path, api)?,
    };
    if known.is_none() && body.contains_key("messages") {
        body["messages"] = turns(&body["messages"]).into();
    }
    // Bedrock and Vertex take the version in the body, and Anthropic in a header.
    body.retain(|key, _| !DELIVERY.contains(&key.as_str()) && key != "anthropic_version");
    if route.is_ollama() {
        body.insert("stream".into(), false.into());
    }
    let body = Value::from(body);
    ensure!(
        !body.to_string().contains("attachment://"),
        "the log keeps a part of its text elsewhere"
    );
    Ok((route, body))
}

fn route_of(body: &Map<String, Value>, path: Option<&str>, api: Option<Api>) -> Result<Route> {
    let has = |keys: &[&str]| keys.iter().any(|key| body.contains_key(*key));
    let whole = Value::from(body.clone());
    let model = whole["model"].as_str().unwrap_or_default();
    let is_ollama = has(&["format", "options", "keep_alive"]);
    let is_openai = has(&["response_format"])
        || whole["tools"][0]["function"].is_object()
        || whole["messages"][0]["role"] == "system";
    let is_anthropic = has(&["anthropic_version", "system", "output_config", "output_format"])
        || whole["tools"][0]["input_schema"].is_object()
        || model.starts_with("claude") && !is_openai;
    if path.is_some_and(|path| path.contains("/converse")) || has(&["inferenceConfig", "modelId"]) {
        bail!("it is a call of Bedrock's Converse API, which judge-lint cannot sign");
    }
    Ok(match api {
        _ if has(&["contents"]) => Route::GenerateContent,
        Some(Api::Anthropic) if has(&["messages"]) => Route::Messages,
        _ if has(&["messages"]) && is_ollama => Route::OllamaChat,
        None if has(&["messages"]) && is_anthropic => Route::Messages,
        _ if has(&["messages"]) => Route::Chat,
        _ if has(&["input"]) && model.contains("gemini") => Route::Interactions,
        _ if has(&["input"]) => Route::Responses,
        _ if has(&["prompt"]) && is_ollama => Route::OllamaGenerate,
        _ if has(&["prompt"]) => Route::Completions,
        _ => bail!("it is in no API that judge-lint speaks"),
    })
}

/// The parameters of a row, wherever it keeps them. Its keys, its reply and the rest are left behind.
fn from_trace(row: &Value) -> Map<String, Value> {
    let holders = [row, &row["inputs"], &row["input"]]
        .into_iter()
        .chain(SETTINGS.iter().filter_map(|it| row.pointer(it)));
    let mut body = Map::new();
    for (key, value) in holders.filter_map(Value::as_object).flatten() {
        if PARAMETERS.split_whitespace().any(|known| known == key) && !value.is_null() {
            body.entry(key).or_insert_with(|| value.clone());
        }
    }
    if let (Some(contents), Some(config)) = (row.get("contents"), row["config"].as_object()) {
        let (beside, inside): (Map<_, _>, Map<_, _>) = config
            .clone()
            .into_iter()
            .partition(|(key, _)| BESIDE_GENERATION.contains(&key.as_str()));
        let content = |value: &Value| {
            value.as_str().map_or(value.clone(), |text| json!({"parts": [{"text": text}]}))
        };
        body.retain(|key, _| beside.contains_key(key));
        body.entry("system_instruction").and_modify(|system| *system = content(system));
        let turns = contents.as_array().map_or(std::slice::from_ref(contents), Vec::as_slice);
        body.insert("contents".into(), turns.iter().map(content).collect());
        body.insert("generationConfig".into(), inside.into());
    }
    if let Some(prompt) = row["inputs"]["prompts"][0].as_str() {
        body.entry("messages").or_insert_with(|| labelled_turns(prompt).into());
    }
    // Tracers call the messages a call's input, as only the Responses API does on the wire.
    let is_responses =
        ["text", "instructions", "max_output_tokens"].iter().any(|key| body.contains_key(*key));
    if !is_responses && let Some(input) = body.shift_remove("input") {
        let turns =
            input.as_str().map_or(input.clone(), |text| json!([{"role": "user", "content": text}]));
        body.entry("messages").or_insert(turns);
    }
    body
}

/// LangChain also logs a conversation as one text: `System: ...`, `Human: ...`, `AI: ...`.
fn labelled_turns(prompt: &str) -> Vec<Value> {
    let mut turns: Vec<(&str, String)> = Vec::new();
    for line in prompt.split('\n') {
        let labelled =
            line.split_once(": ").filter(|(who, _)| ["System", "Human", "AI"].contains(who));
        match (labelled, turns.last_mut()) {
            (None, Some((_, text))) => text.extend(["\n", line]),
            _ => turns
                .push(labelled.map_or(("Human", line.into()), |(who, text)| (who, text.into()))),
        }
    }
    turns.into_iter().map(|(who, text)| json!({"type": who, "content": text})).collect()
}

/// Chat messages, from LangChain's lists of lists and classes, OpenTelemetry's parts and
/// LlamaIndex's blocks.
fn turns(recorded: &Value) -> Vec<Value> {
    let turn = |turn: &Value| {
        if turn.is_array() {
            return turns(turn);
        } else if turn["role"].is_string() && turn.get("parts").or(turn.get("blocks")).is_none() {
            return vec![turn.clone()];
        }
        let own = ["kwargs", "data"].into_iter().find_map(|key| turn.get(key)).unwrap_or(turn);
        let class = turn["id"].as_array().and_then(|path| path.last()).unwrap_or(&Value::Null);
        let said =
            [&own["role"], class, &own["type"], &turn["type"]].into_iter().find_map(Value::as_str);
        let role = match said.unwrap_or_default().to_lowercase().trim_end_matches("message") {
            "system" => "system",
            "ai" | "assistant" | "model" => "assistant",
            _ => "user",
        };
        let parts = own["parts"].as_array().or(own["blocks"].as_array()).into_iter().flatten();
        let text = parts.filter_map(|part| part["content"].as_str().or(part["text"].as_str()));
        let content = own
            .get("content")
            .cloned()
            .unwrap_or_else(|| text.collect::<Vec<_>>().join("\n").into());
        vec![json!({"role": role, "content": content})]
    };
    recorded.as_array().into_iter().flatten().flat_map(turn).collect()
}
