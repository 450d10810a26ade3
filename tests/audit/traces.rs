//! Traces and evaluation logs, which store each reply many times.

use serde_json::{Value, json};

use crate::calls::*;

fn span(id: &str, attributes: Value) -> Value {
    json!({"context": {"trace_id": "t", "span_id": id}, "parent_id": "root", "attributes": attributes})
}

#[test]
fn otlp_attributes_are_read() {
    let messages =
        json!([{"role": "assistant", "parts": [{"type": "text", "content": COLD}]}]).to_string();
    let attribute = |key| json!({"key": key, "value": {"stringValue": messages}});
    let span = json!({"traceId": "t", "spanId": "1", "attributes": [attribute("gen_ai.input.messages"), attribute("gen_ai.output.messages")]});
    assert_eq!(
        audit_record(json!({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]})),
        ONE_COLD
    );
}

#[test]
fn a_tracers_parsed_arguments_are_no_evidence() {
    let call = json!({"type": "tool_call", "name": "check", "arguments": parsed(COLD)});
    assert_eq!(
        audit_record(span("1", json!({"gen_ai.output.messages": [{"parts": [call]}]}))),
        ONE_UNKNOWN
    );
}

#[test]
fn flattened_attributes_give_the_call_and_its_tool() {
    let tool = json!({"function": {"name": "check", "parameters": warm_schema()}});
    let open_inference = json!({
        "openinference.span.kind": "LLM",
        "llm.input_messages.0.message.content": WARM,
        "llm.output_messages.0.message.role": "assistant",
        "llm.output_messages.0.message.tool_calls.0.tool_call.function.name": "check",
        "llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments": COLD,
        "llm.tools.0.tool.json_schema": tool.to_string(),
    });
    assert_eq!(audit_record(span("1", open_inference)), ONE_REORDERED);
    let open_llmetry =
        json!({"gen_ai.prompt.0.content": WARM, "gen_ai.completion.0.content": COLD});
    assert_eq!(audit_record(span("1", open_llmetry)), ONE_COLD);
}

#[test]
fn a_parents_copy_counts_only_where_no_call_is_recorded() {
    let chain = span(
        "0",
        json!({"openinference.span.kind": "CHAIN", "output.value": sorted(parsed(WARM)).to_string()}),
    );
    let call = |id| span(id, json!({"llm.output_messages.0.message.content": WARM}));
    assert_eq!(
        audit_file("spans.jsonl", lines([chain.clone(), call("1"), call("2"), chain.clone()])),
        "exit 0: 2 warm"
    );
    assert_eq!(audit_file("spans.jsonl", lines([chain.clone(), chain])), ONE_COLD);
}

#[test]
fn prompt_events_are_not_outputs() {
    let event = |name, text| json!({"name": name, "attributes": {"content": text}});
    let events = [event("gen_ai.assistant.message", COLD), event("gen_ai.choice", WARM)];
    assert_eq!(audit_record(json!({"span_id": "1", "events": events})), ONE_WARM);
}

#[test]
fn langfuse_may_encode_an_output_twice() {
    let output = json!(COLD).to_string();
    let generation = json!({"id": "1", "traceId": "t", "parentObservationId": null, "type": "GENERATION", "output": output});
    let trace = json!({"id": "t", "output": output, "observations": [generation], "scores": [{"value": 0, "comment": "No."}]});
    assert_eq!(audit_file("trace.json", trace.to_string()), ONE_COLD);
}

#[test]
fn a_langchain_message_keeps_the_text_of_its_arguments() {
    let raw = json!({"tool_calls": [{"function": {"name": "check", "arguments": COLD}}]});
    let message = json!({"type": "ai", "content": "", "additional_kwargs": raw, "tool_calls": [{"name": "check", "args": parsed(COLD)}]});
    let run = json!({"id": "1", "run_type": "llm", "outputs": {"generations": [[{"text": "", "message": {"kwargs": message}}]]}});
    assert_eq!(audit_record(run), ONE_COLD);
}

#[test]
fn an_inspect_log_counts_its_model_events() {
    let output = json!({"choices": [{"message": {"content": "attachment://1"}, "stop_reason": "stop"}], "completion": COLD});
    let config = json!({"response_schema": {"name": "Check", "json_schema": warm_schema()}});
    let event = json!({"event": "model", "config": config, "output": output});
    let scores = json!({"judge": {"value": "I", "explanation": COLD}});
    let sample = json!({"epoch": 1, "target": "", "output": output, "scores": scores, "events": [event], "attachments": {"1": COLD}});
    let members = [
        ("_journal/start.json", "{}".into()),
        ("samples/1_epoch_1.json", sample.to_string()),
        ("summaries.json", json!([scores]).to_string()),
    ];
    assert_eq!(audit_file("log.eval", zip(&members)), ONE_REORDERED);
    let log = json!({"eval": {"model_args": {"outputs": [chat("mock", COLD)]}}, "plan": {}, "samples": [sample], "reductions": [{"samples": [scores]}]});
    assert_eq!(audit_file("log.json", log.to_string()), ONE_REORDERED);
}

#[test]
fn a_run_keeps_its_schema_apart_from_its_messages() {
    let run = json!({
        "run_type": "llm",
        "inputs": {"messages": [{"role": "user", "content": "Judge."}]},
        "extra": {"invocation_params": {"response_format": request(warm_schema())["response_format"]}},
        "outputs": chat("a", COLD),
    });
    assert_eq!(audit_record(run), ONE_REORDERED);
}
