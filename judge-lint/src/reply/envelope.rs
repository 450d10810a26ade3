//! Recognises each provider's response body by the key that holds its outputs.
//!
//! Each provider's reader says whether the body is its own, and adds nothing if it is not.

use super::Json;
use super::response::{Choice, Ending, Order, Phase, Response};

impl<'a> Response<'a> {
    pub(super) fn read_envelope(&mut self, body: Json<'a>) -> bool {
        let is_known = body.members().iter().any(|&(key, value)| match key {
            "choices" => self.chat(body, value),
            "candidates" => self.gemini(value),
            "output" => self.responses(body, value) || self.converse(body, value),
            "content" => self.anthropic(body, value),
            "done" => self.ollama(body, value),
            "message" => self.cohere(body, value),
            _ => false,
        });
        if is_known {
            self.read_details(body);
        }
        is_known
    }

    fn read_details(&mut self, body: Json<'a>) {
        for &(key, value) in body.members() {
            match key {
                "id" | "responseId" | "response_id" => self.id = value.text().map(Into::into),
                "model" | "modelVersion" | "model_version" => {
                    self.model = value.text().map(Into::into)
                }
                "usage" | "usageMetadata" | "usage_metadata" => self.usage.read(value),
                _ => {}
            }
        }
    }

    /// OpenAI Chat and its clones, their chunks, and the older text completions.
    fn chat(&mut self, body: Json<'a>, choices: Json<'a>) -> bool {
        self.phase = match choices.first() {
            Json::Null if body.has("usage") || body.has("prompt_filter_results") => Phase::Middle,
            first if first.get("message").is_object() => Phase::Whole,
            first if first.get("delta").is_object() => Phase::Middle,
            first if first.get("finish_reason").is_some() => Phase::WholeOrLast,
            first if first.has("finish_reason") => Phase::Middle,
            _ => return false,
        };
        for (position, &choice) in (0..).zip(choices.items()) {
            let index = choice.get("index").count().unwrap_or(position);
            match choice.any(&["message", "delta"]) {
                Json::Null => self.add_text(index, choice.get("text")),
                message => self.read_message(index, message, Order::Rebuilt),
            }
            self.read_ending(index, choice);
            if self.phase == Phase::Middle && !choice.get("finish_reason").is_blank() {
                self.note(Choice { index, has_finished: true, ..Choice::default() });
            }
        }
        // A reply with nothing in it is still an output.
        if self.phase == Phase::Whole && self.outputs.is_empty() {
            self.note(Choice::default());
        }
        for output in self.outputs.iter_mut().filter(|output| output.tool.is_some()) {
            if body.get("system_fingerprint") == Json::Text("fp_ollama") {
                output.order = Order::Rebuilt;
            }
        }
        true
    }

    fn gemini(&mut self, candidates: Json<'a>) -> bool {
        self.phase = match candidates.first() {
            first if first.any(&["finishReason", "finish_reason"]).is_some() => Phase::WholeOrLast,
            first if first.get("content").has("parts") => Phase::Middle,
            _ => return false,
        };
        for (position, &candidate) in (0..).zip(candidates.items()) {
            let index = candidate.get("index").count().unwrap_or(position);
            self.read_message(index, candidate.get("content"), Order::Rebuilt);
            self.read_ending(index, candidate);
        }
        true
    }

    fn responses(&mut self, body: Json<'a>, output: Json<'a>) -> bool {
        let first = output.first().get("type").text();
        if body.get("object") != Json::Text("response")
            && !matches!(first, Some("message" | "function_call" | "reasoning"))
        {
            return false;
        }
        self.read_blocks(0, output, Order::Rebuilt);
        if body.get("incomplete_details").get("reason") == Json::Text("content_filter") {
            self.note_ending(0, Ending::Refused);
        } else if body.get("status") == Json::Text("incomplete") {
            self.note_ending(0, Ending::CutOff);
        }
        true
    }

    fn converse(&mut self, body: Json<'a>, output: Json<'a>) -> bool {
        let message = output.get("message");
        body.has("stopReason") && self.only_choice(body, message, Order::Kept)
    }

    fn anthropic(&mut self, body: Json<'a>, content: Json<'a>) -> bool {
        let is_typed = || body.get("type") == Json::Text("message") && body.has("model");
        matches!(content, Json::Array(_))
            && (body.has("stop_reason") || is_typed())
            && self.only_choice(body, body, Order::Kept)
    }

    fn ollama(&mut self, body: Json<'a>, done: Json<'a>) -> bool {
        let Json::Bool(done) = done else { return false };
        if !body.has("model") || !(body.has("message") || body.get("response").text().is_some()) {
            return false;
        }
        self.phase = if done { Phase::WholeOrLast } else { Phase::Middle };
        self.add_text(0, body.get("response"));
        self.usage.read(body);
        self.only_choice(body, body.get("message").or(body), Order::Rebuilt)
    }

    fn cohere(&mut self, body: Json<'a>, message: Json<'a>) -> bool {
        message.has("role")
            && body.has("finish_reason")
            && body.has("id")
            && self.only_choice(body, message, Order::Rebuilt)
    }

    fn only_choice(&mut self, body: Json<'a>, message: Json<'a>, parsed: Order) -> bool {
        if message.is_object() {
            self.read_message(0, message, parsed);
            self.read_ending(0, body);
        }
        message.is_object()
    }
}
