//! Recognises each provider's response body by the key that holds its outputs.
//!
//! Each provider's reader says whether the body is its own, and adds nothing if it is not.

use judge_order::reply::Tree;

use super::Json;
use super::response::{Choice, Ending, KeyOrder, Phase, Response};

impl<'a> Response<'a> {
    pub(super) fn read_envelope(&mut self, body: Json<'a>) -> bool {
        let is_known = body.members().iter().any(|&(key, value)| match key {
            "choices" => self.chat(body, value),
            "candidates" => self.gemini(value),
            "promptFeedback" | "prompt_feedback" => self.blocked_prompt(value),
            "steps" | "outputs" => self.interaction(body, value),
            "generated_text" => self.text_generation(body, value),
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

    pub(super) fn read_details(&mut self, body: Json<'a>) {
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
                message => self.read_message(index, message, KeyOrder::Rebuilt),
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
                output.order = KeyOrder::Rebuilt;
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
            self.read_message(index, candidate.get("content"), KeyOrder::Rebuilt);
            self.read_ending(index, candidate);
        }
        true
    }

    fn blocked_prompt(&mut self, feedback: Json<'a>) -> bool {
        let is_blocked = feedback.any(&["blockReason", "block_reason"]).is_some();
        if is_blocked {
            self.note_ending(0, Ending::Refused);
        }
        is_blocked
    }

    /// Gemini's Interactions API. A stored interaction starts with the turns that were sent.
    fn interaction(&mut self, body: Json<'a>, steps: Json<'a>) -> bool {
        let is_a = |step: &Json, kinds: &[&str]| {
            step.get("type").text().is_some_and(|kind| kinds.contains(&kind))
        };
        let mut turns = steps.items().rsplit(|step| is_a(step, &["user_input", "function_result"]));
        let own = turns.next().unwrap_or_default();
        let is_output = |step| is_a(step, &["model_output", "thought", "function_call", "text"]);
        if !(body.has("status")
            && body.any(&["model", "agent"]).is_some()
            && own.iter().any(is_output))
        {
            return false;
        }
        self.read_blocks(0, Json::Array(own), KeyOrder::Rebuilt);
        self.read_status(body);
        true
    }

    pub(super) fn read_status(&mut self, body: Json<'a>) {
        if body.get("status") == Json::Text("incomplete") {
            self.note_ending(0, Ending::CutOff);
        }
    }

    /// TGI and LoRAX. The last event of their streams repeats the whole text.
    fn text_generation(&mut self, body: Json<'a>, text: Json<'a>) -> bool {
        let own_keys = ["generated_text", "details", "index", "token", "top_tokens"];
        let is_own = text.text().is_some()
            && body.members().iter().all(|member| own_keys.contains(&member.0));
        if is_own {
            self.add_text(0, text);
            self.read_ending(0, body.get("details"));
        }
        is_own
    }

    fn responses(&mut self, body: Json<'a>, output: Json<'a>) -> bool {
        let first = output.first().get("type").text();
        if body.get("object") != Json::Text("response")
            && !matches!(first, Some("message" | "function_call" | "reasoning"))
        {
            return false;
        }
        self.read_blocks(0, output, KeyOrder::Rebuilt);
        if body.get("incomplete_details").get("reason") == Json::Text("content_filter") {
            self.note_ending(0, Ending::Refused);
        }
        self.read_status(body);
        true
    }

    fn converse(&mut self, body: Json<'a>, output: Json<'a>) -> bool {
        let message = output.get("message");
        body.has("stopReason") && self.only_choice(body, message, KeyOrder::Kept)
    }

    fn anthropic(&mut self, body: Json<'a>, content: Json<'a>) -> bool {
        let is_typed = || body.get("type") == Json::Text("message") && body.has("model");
        matches!(content, Json::Array(_))
            && (body.has("stop_reason") || is_typed())
            && self.only_choice(body, body, KeyOrder::Kept)
    }

    fn ollama(&mut self, body: Json<'a>, done: Json<'a>) -> bool {
        let Json::Bool(done) = done else { return false };
        if !body.has("model") || !(body.has("message") || body.get("response").text().is_some()) {
            return false;
        }
        self.phase = if done { Phase::WholeOrLast } else { Phase::Middle };
        self.add_text(0, body.get("response"));
        self.usage.read(body);
        self.only_choice(body, body.get("message").or(body), KeyOrder::Rebuilt)
    }

    fn cohere(&mut self, body: Json<'a>, message: Json<'a>) -> bool {
        message.has("role")
            && body.has("finish_reason")
            && body.has("id")
            && self.only_choice(body, message, KeyOrder::Rebuilt)
    }

    fn only_choice(&mut self, body: Json<'a>, message: Json<'a>, parsed: KeyOrder) -> bool {
        if message.is_object() {
            self.read_message(0, message, parsed);
            self.read_ending(0, body);
        }
        message.is_object()
    }
}
