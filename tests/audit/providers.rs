//! Each provider's whole response, and where its request keeps the schema.

use serde_json::{Value, json};

use crate::calls::*;

fn gemini(parts: Value) -> Value {
    json!({"candidates": [{"content": {"parts": parts, "role": "model"}, "finishReason": "STOP"}]})
}

fn converse(block: Value) -> Value {
    json!({"output": {"message": {"role": "assistant", "content": [block]}}, "stopReason": "end_turn", "metrics": {}})
}

fn responses(output: Value) -> Value {
    json!({"id": "resp_1", "object": "response", "reasoning": {"effort": null}, "output": output})
}

fn ollama(message: Value) -> Value {
    json!({"model": "m", "message": message, "done": true})
}

fn output_text(text: &str) -> Value {
    json!({"type": "message", "content": [{"type": "output_text", "text": text}]})
}

#[test]
fn a_text_reply_is_compared_with_the_schema_in_its_request() {
    let (schema, text) = (warm_schema(), json!([{"type": "text", "text": COLD}]));
    let bedrock_format = json!({"structure": {"jsonSchema": {"schema": schema.to_string()}}});
    for (request, response) in [
        (request(warm_schema()), chat("a", COLD)),
        (
            json!({"model": "m", "input": "x", "text": {"format": {"schema": schema}}}),
            responses(json!([output_text(COLD)])),
        ),
        (
            json!({"messages": [], "output_config": {"format": {"schema": schema}}}),
            json!({"content": text, "stop_reason": "end_turn"}),
        ),
        (
            json!({"contents": [], "generationConfig": {"responseSchema": schema}}),
            gemini(json!([{"text": COLD}])),
        ),
        (
            json!({"messages": [], "outputConfig": {"textFormat": bedrock_format}}),
            converse(json!({"text": COLD})),
        ),
        (json!({"messages": [], "format": schema}), ollama(json!({"content": COLD}))),
        (
            json!({"model": "m", "prompt": "x", "format": schema}),
            json!({"model": "m", "response": COLD, "done": true}),
        ),
    ] {
        assert_eq!(audit_record(exchange(request, response.clone())), ONE_REORDERED, "{response}");
    }
}

#[test]
fn a_tool_call_is_compared_with_the_schema_of_its_own_tool() {
    let tool = |key: &str, name: &str, schema: Value| json!({"name": name, key: schema});
    let tools = |key| {
        [tool(key, "other", schema(&["grade", "reasoning"])), tool(key, "check", warm_schema())]
    };
    let call = json!({"type": "function_call", "name": "check", "arguments": COLD});
    let specs = json!([{"toolSpec": {"name": "check", "inputSchema": {"json": warm_schema()}}}]);
    for (request, response) in [
        (
            json!({"tools": tools("parameters").map(|tool| json!({"function": tool}))}),
            json!({"choices": [{"message": {"tool_calls": [{"function": call}]}}]}),
        ),
        (json!({"tools": tools("parameters")}), responses(json!([call]))),
        (json!({"tools": tools("input_schema")}), anthropic_tool(COLD)),
        (
            json!({"messages": [], "toolConfig": {"tools": specs}}),
            converse(json!({"toolUse": {"name": "check", "input": parsed(COLD)}})),
        ),
    ] {
        assert_eq!(audit_record(exchange(request, response.clone())), ONE_REORDERED, "{response}");
    }
}

#[test]
fn a_responses_body_echoes_its_schema() {
    let mut response = responses(json!([output_text(COLD)]));
    response["text"] = json!({"format": {"schema": warm_schema()}});
    assert_eq!(audit_record(response), ONE_REORDERED);
}

#[test]
fn rebuilt_arguments_are_no_evidence() {
    let calls = |arguments: Value| json!({"tool_calls": [{"function": {"name": "check", "arguments": arguments}}]});
    let log = |body| json!({"modelId": "m", "output": {"outputBodyJson": body}});
    for response in [
        gemini(json!([{"functionCall": {"name": "check", "args": parsed(COLD)}}])),
        gemini(json!([{"function_call": {"name": "check", "args": parsed(WARM)}}])),
        ollama(calls(parsed(COLD))),
        json!({"model": "gemini-2.5-flash", "choices": [{"message": calls(COLD.into())}]}),
        json!({"system_fingerprint": "fp_ollama", "choices": [{"message": calls(COLD.into())}]}),
        sorted(anthropic_tool(COLD)),
        log(anthropic_tool(COLD)),
    ] {
        assert_eq!(audit_record(response.clone()), ONE_UNKNOWN, "{response}");
    }
}

#[test]
fn bedrock_sorts_its_envelope_but_not_the_arguments() {
    let body = sorted(converse(json!({"toolUse": {"name": "check", "input": parsed(COLD)}})));
    assert_eq!(audit_record(json!({"response_body": body.to_string()})), ONE_COLD);
}

#[test]
fn a_model_that_thought_first_gets_a_warning() {
    let mut counted = chat("a", COLD);
    counted["usage"] = json!({"completion_tokens_details": {"reasoning_tokens": 64}});
    for response in [
        counted,
        chat("a", &format!("<think>Maybe {WARM}</think>{COLD}")),
        json!({"choices": [{"message": {"reasoning_content": "Hm.", "content": COLD}}]}),
        responses(json!([{"type": "reasoning", "summary": []}, output_text(COLD)])),
        json!({"content": [{"type": "redacted_thinking"}, {"type": "text", "text": COLD}], "stop_reason": "end_turn"}),
        gemini(json!([{"text": WARM, "thought": true}, {"text": COLD}])),
        ollama(json!({"thinking": "Hm.", "content": COLD})),
    ] {
        assert_eq!(audit_record(response.clone()), COLD_AFTER_THINKING, "{response}");
    }
}

#[test]
fn thinking_in_the_text_before_a_tool_call_counts() {
    let mut response = anthropic_tool(COLD);
    response["content"]
        .as_array_mut()
        .unwrap()
        .insert(0, json!({"text": "<thinking>Hm.</thinking>"}));
    assert_eq!(audit_record(response), "exit 0: 1 cold, 1 other; warning verdict-first");
}

#[test]
fn a_refusal_is_no_judgment() {
    let response = json!({"content": [{"type": "text", "text": COLD}], "stop_reason": "refusal"});
    assert_eq!(audit_record(response), "exit 2: 1 other");
    assert_eq!(audit_record(chat("a", "")), "exit 2: 1 other");
    assert_eq!(audit_record(json!({"error": {"failed_generation": COLD}})), "exit 2: nothing");
}

#[test]
fn a_gemini_interaction_is_read_whole_or_streamed() {
    let step =
        |kind: &str, text: &str| json!({"type": kind, "content": [{"type": "text", "text": text}]});
    let whole =
        |steps: &[Value]| json!({"id": "v1", "model": "m", "status": "completed", "steps": steps});
    let turns =
        [step("model_output", WARM), step("user_input", "Again."), step("model_output", COLD)];
    assert_eq!(audit_record(whole(&turns)), ONE_COLD);
    assert_eq!(
        audit_record(whole(&[json!({"type": "thought"}), turns[2].clone()])),
        COLD_AFTER_THINKING
    );

    let delta = |text| json!({"event_type": "step.delta", "index": 0, "delta": {"type": "text", "text": text}});
    let opening = json!({"event_type": "interaction.created", "interaction": {"id": "v1"}});
    assert_eq!(
        audit_file("events.jsonl", lines([opening, delta(&COLD[..5]), delta(&COLD[5..])])),
        ONE_COLD
    );
}

#[test]
fn a_schema_is_found_as_tgi_and_langchain_keep_it() {
    let grammar = json!({"inputs": "Judge.", "parameters": {"grammar": {"type": "json", "value": warm_schema()}}});
    assert_eq!(audit_record(exchange(grammar, json!([{"generated_text": COLD}]))), ONE_REORDERED);
    let options = json!({"ls_structured_output_format": {"schema": warm_schema()}});
    let run = json!({"run_type": "llm", "extra": {"invocation_params": {}, "options": options}, "outputs": chat("a", COLD)});
    assert_eq!(audit_record(run), ONE_REORDERED);
}

#[test]
fn a_blocked_prompt_or_a_discarded_reply_is_no_judgment() {
    let mut discarded = anthropic_tool(COLD);
    discarded["stop_reason"] = "schema_enforcement_failed".into();
    for body in [discarded, json!({"promptFeedback": {"blockReason": "SAFETY"}})] {
        assert_eq!(audit_record(body), "exit 2: 1 other");
    }
}
