//! Recognises each provider's response body by the key that holds its outputs.

use super::response::{Choice, Ending, Order, Phase, Response};
use super::{Json, Usage};

pub fn read(body: Json<'_>) -> Option<Response<'_>> {
    for &(key, value) in body.members() {
        let mut read = match key {
            "choices" => chat(body, value),
            "candidates" => gemini(value),
            "output" => responses(body, value).or_else(|| converse(body, value)),
            "content" => anthropic(body, value),
            "done" => ollama(body, value),
            "message" => cohere(body, value),
            _ => continue,
        };
        if let Some(response) = &mut read {
            read_details(body, response);
            return read;
        }
    }
    None
}

fn read_details<'a>(body: Json<'a>, response: &mut Response<'a>) {
    for &(key, value) in body.members() {
        match key {
            "id" | "responseId" | "response_id" => response.id = value.text().map(Into::into),
            "model" | "modelVersion" | "model_version" => {
                response.model = value.text().map(Into::into);
            }
            "usage" | "usageMetadata" | "usage_metadata" => response.usage = Usage::read(value),
            _ => {}
        }
    }
}

/// OpenAI Chat and its clones, their chunks, and the older text completions.
fn chat<'a>(body: Json<'a>, choices: Json<'a>) -> Option<Response<'a>> {
    let mut response = Response::default();
    if choices.items().is_empty() {
        response.phase = Phase::Middle;
        return (body.has("usage") || body.has("prompt_filter_results")).then_some(response);
    }
    for (position, &choice) in (0..).zip(choices.items()) {
        let index = choice.get("index").count().unwrap_or(position);
        let mut message = choice.get("message");
        if !message.is_object() {
            message = choice.get("delta");
            if message.is_object() {
                response.phase = Phase::Middle;
                if !choice.get("finish_reason").is_blank() {
                    response.note(Choice { index, has_finished: true, ..Choice::default() });
                }
            } else if choice.has("finish_reason") {
                response.add_text(index, choice.get("text"));
                let has_ended = choice.get("finish_reason").is_some();
                response.phase = if has_ended { Phase::WholeOrLast } else { Phase::Middle };
            } else {
                return None;
            }
        }
        response.read_choice(index, choice, message, Order::Rebuilt);
    }
    for output in response.outputs.iter_mut().filter(|output| output.tool.is_some()) {
        if body.get("system_fingerprint") == Json::Text("fp_ollama") {
            output.order = Order::Rebuilt;
        }
    }
    Some(response)
}

fn gemini(candidates: Json<'_>) -> Option<Response<'_>> {
    let first = candidates.first();
    let has_ended = first.any(&["finishReason", "finish_reason"]).is_some();
    if !has_ended && !first.get("content").has("parts") {
        return None;
    }
    let phase = if has_ended { Phase::WholeOrLast } else { Phase::Middle };
    let mut response = Response { phase, ..Response::default() };
    for (position, &candidate) in (0..).zip(candidates.items()) {
        let index = candidate.get("index").count().unwrap_or(position);
        response.read_choice(index, candidate, candidate.get("content"), Order::Rebuilt);
    }
    Some(response)
}

fn responses<'a>(body: Json<'a>, output: Json<'a>) -> Option<Response<'a>> {
    let first = output.first().get("type").text();
    if body.get("object") != Json::Text("response")
        && !matches!(first, Some("message" | "function_call" | "reasoning"))
    {
        return None;
    }
    let mut response = Response::default();
    response.read_blocks(0, output, Order::Rebuilt);
    match body.get("incomplete_details").get("reason").text() {
        Some("content_filter") => response.note_ending(0, Ending::Refused),
        _ if body.get("status") == Json::Text("incomplete") => {
            response.note_ending(0, Ending::CutOff);
        }
        _ => {}
    }
    Some(response)
}

fn converse<'a>(body: Json<'a>, output: Json<'a>) -> Option<Response<'a>> {
    let message = output.get("message");
    (body.has("stopReason") && message.is_object()).then(|| one_choice(body, message, Order::Kept))
}

fn anthropic<'a>(body: Json<'a>, content: Json<'a>) -> Option<Response<'a>> {
    let is_message = matches!(content, Json::Array(_))
        && (body.has("stop_reason")
            || body.get("type") == Json::Text("message") && body.has("model"));
    is_message.then(|| one_choice(body, body, Order::Kept))
}

fn ollama<'a>(body: Json<'a>, done: Json<'a>) -> Option<Response<'a>> {
    let Json::Bool(done) = done else { return None };
    if !body.has("model") || !(body.has("message") || body.get("response").text().is_some()) {
        return None;
    }
    let mut response = one_choice(body, body.get("message").or(body), Order::Rebuilt);
    response.add_text(0, body.get("response"));
    response.usage = Usage::read(body);
    response.phase = if done { Phase::WholeOrLast } else { Phase::Middle };
    Some(response)
}

fn cohere<'a>(body: Json<'a>, message: Json<'a>) -> Option<Response<'a>> {
    (message.has("role") && body.has("finish_reason") && body.has("id"))
        .then(|| one_choice(body, message, Order::Rebuilt))
}

fn one_choice<'a>(body: Json<'a>, message: Json<'a>, parsed: Order) -> Response<'a> {
    let mut response = Response::default();
    response.read_choice(0, body, message, parsed);
    response
}
