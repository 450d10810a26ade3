//! Reads a message and its blocks, which every provider and SDK spells in much the same way.

use judge_order::reply::Tree;

use super::response::{Body, Choice, Ending, KeyOrder, Output, Response};
use super::{Json, Usage};

impl<'a> Response<'a> {
    /// `parsed` is how far arguments that come as an object can be trusted.
    pub(super) fn read_message(&mut self, choice: u64, message: Json<'a>, parsed: KeyOrder) {
        let mut calls = Json::Null;
        for &(key, value) in message.members() {
            match key {
                "content" | "contents" | "parts" | "blocks" => {
                    self.read_blocks(choice, value, parsed)
                }
                "tool_calls" | "toolCalls" => calls = value,
                "function_call" if value.is_object() => self.add_call(choice, 0, value, parsed),
                "reasoning_content" | "reasoning" | "thinking" if !value.is_blank() => {
                    self.note_thought(choice);
                }
                "refusal" if !value.is_blank() => self.note_ending(choice, Ending::Refused),
                _ => {}
            }
        }
        // LangChain keeps the provider's own text of the calls beside its parsed copy.
        if calls.is_some() && self.outputs.iter().all(|o| o.choice != choice || o.tool.is_none()) {
            let calls = message.get("additional_kwargs").get("tool_calls").or(calls);
            for (position, &call) in (0..).zip(calls.items()) {
                let function = Some(call.get("function")).filter(|function| function.is_object());
                let index = call.get("index").count().unwrap_or(position);
                self.add_call(choice, index, function.unwrap_or(call), parsed);
            }
        }
    }

    pub(super) fn read_blocks(&mut self, choice: u64, blocks: Json<'a>, parsed: KeyOrder) {
        self.add_text(choice, blocks);
        for (index, &block) in (0..).zip(blocks.items()) {
            self.read_block(choice, index, block, parsed);
        }
    }

    pub(super) fn read_block(
        &mut self,
        choice: u64,
        index: u64,
        block: Json<'a>,
        parsed: KeyOrder,
    ) {
        let call = block.any(&["functionCall", "function_call", "toolUse"]);
        match block.any(&["type", "block_type"]).text().unwrap_or_default() {
            "thinking" | "thinking_delta" | "redacted_thinking" | "reasoning" | "thought" => {
                self.note_thought(choice);
            }
            "refusal" => self.note_ending(choice, Ending::Refused),
            "tool_use" | "function_call" | "tool_call" | "tool-call" | "input_json_delta"
            | "arguments_delta" => {
                self.add_call(choice, index, block, parsed);
            }
            "message" | "model_output" => self.read_blocks(choice, block.get("content"), parsed),
            "text" => self.add_text(choice, block.any(&["text", "content"])),
            _ if call.is_some() => self.add_call(choice, index, call, parsed),
            _ if block.get("thought") == Json::Bool(true) || block.has("reasoningContent") => {
                self.note_thought(choice);
            }
            _ => self.add_text(choice, block.get("text").or(block)),
        }
    }

    pub(super) fn add_text(&mut self, choice: u64, text: Json<'a>) {
        if let Some(text) = text.text().filter(|text| !text.is_empty()) {
            self.add(Output::text(choice, text));
        }
    }

    pub(super) fn add_call(&mut self, choice: u64, index: u64, call: Json<'a>, parsed: KeyOrder) {
        let name = call.any(&["name", "toolName", "function"]).text().unwrap_or_default();
        let (body, order) = match call.any(&["arguments", "input", "args", "partial_json", "delta"])
        {
            Json::Object([]) => (Body::Object(Json::Object(&[])), KeyOrder::Written),
            object @ Json::Object(_) => (Body::Object(object), parsed),
            text => (Body::Text(text.text().unwrap_or_default().into()), KeyOrder::Written),
        };
        let blank = Output::text(choice, "");
        self.add(Output { tool: Some(name.into()), body, order, call: Some(index), ..blank });
    }

    pub(super) fn read_ending(&mut self, choice: u64, holder: Json<'a>) {
        let keys = ["finish_reason", "stop_reason", "finishReason", "stopReason", "done_reason"];
        let mut reasons = holder.members().iter().filter(|member| keys.contains(&member.0));
        let ending = match reasons.find_map(|member| member.1.text()) {
            Some(
                "length"
                | "max_tokens"
                | "MAX_TOKENS"
                | "model_length"
                | "model_context_window_exceeded",
            ) => Ending::CutOff,
            Some(
                "refusal"
                | "schema_enforcement_failed"
                | "content_filter"
                | "content_filtered"
                | "guardrail_intervened"
                | "SAFETY"
                | "RECITATION"
                | "BLOCKLIST"
                | "PROHIBITED_CONTENT"
                | "SPII",
            ) => Ending::Refused,
            _ => return,
        };
        self.note_ending(choice, ending);
    }

    pub(super) fn note_ending(&mut self, index: u64, ending: Ending) {
        self.note(Choice { index, ending, ..Choice::default() });
    }

    pub(super) fn note_thought(&mut self, index: u64) {
        self.note(Choice { index, thought: true, ..Choice::default() });
    }
}

impl Usage {
    pub(super) fn read(&mut self, usage: Json) {
        for &(key, value) in usage.members() {
            match key {
                "prompt_tokens" | "input_tokens" | "inputTokens" | "promptTokenCount"
                | "prompt_token_count" | "prompt_eval_count" | "total_input_tokens" => {
                    self.input_tokens = value.count()
                }
                "completion_tokens"
                | "output_tokens"
                | "outputTokens"
                | "candidatesTokenCount"
                | "candidates_token_count"
                | "total_output_tokens"
                | "eval_count" => self.output_tokens = value.count(),
                "thoughtsTokenCount"
                | "thoughts_token_count"
                | "total_thought_tokens"
                | "reasoning_tokens" => {
                    self.thinking_tokens = value.count();
                }
                "completion_tokens_details" | "output_tokens_details" => {
                    let tokens = value.any(&["reasoning_tokens", "thinking_tokens"]).count();
                    self.thinking_tokens = tokens.or(self.thinking_tokens);
                }
                _ => {}
            }
        }
    }
}
