//! `assert_reasoning_first!` and `emitted_order`.

use std::panic::{UnwindSafe, catch_unwind};

use judge_derive::{assert_reasoning_first, emitted_order};
use serde_json::{Value, json};

use crate::judges::{self, CitesSource};

fn panic_of(test: impl FnOnce() + UnwindSafe) -> String {
    *catch_unwind(test).unwrap_err().downcast().unwrap()
}

#[test]
fn passes_the_fine_orders_without_a_type() {
    for raw in [
        r#"{"quote": "verdict", "analysis": "x", "verdict": "pass"}"#,
        r#"{"id": 1, "claim": "c", "reason": "x", "verdict": "pass"}"#,
        r#"{"analysis": "x", "verdict": "pass", "feedback": ""}"#,
        r#"{"reasoning": "x", "scores": {"a": 1, "b": 2}}"#,
        r#"{"reasoning": "x", "results": [{"faithful": true}]}"#,
        r#"{"steps": [{"explanation": "x", "result": "4"}], "verdict": "pass"}"#,
        r#"{"claims": [{"reason": "x", "verdict": 1}], "overall_score": 1, "summary_reason": "x"}"#,
        r#"[{"reason": "x", "verdict": 1}, {"reason": "x", "verdict": 0}]"#,
        "```json\r\n{\"reason\": \"x\", \"faithful\": true}\r\n```",
    ] {
        assert_reasoning_first!(raw);
        assert_reasoning_first!(raw.to_owned(),);
    }
}

#[test]
fn names_the_fault_without_a_type() {
    for (raw, wanted) in [
        (r#"{"verdict": "pass", "reason": "x"}"#, "`verdict` came before its reasoning `reason`"),
        (r#"{"score": 1, "reasoning": "x", "verdict": "pass"}"#, "`score` came before"),
        (r#"{"quote": "reasoning", "verdict": "pass", "reasoning": "x"}"#, "`verdict` came"),
        (r#"{"verdict": "pass", "evidence": "x"}"#, "its reasoning `evidence`"),
        (r#"{"scores": {"a": 1}, "reasoning": "x"}"#, "`scores.a` came before"),
        (
            r#"{"tone_reason": "x", "tone": true, "truth": true, "truth_reason": "x"}"#,
            "`truth` came",
        ),
        (
            r#"{"analysis": "x", "claims": [{"reason": "x", "verdict": 1}, {"verdict": 1, "reason": "x"}]}"#,
            "`claims[1].verdict` came before its reasoning `claims[1].reason`",
        ),
        (r#"{"reasoning": null, "verdict": "pass"}"#, "`reasoning` is blank"),
        (r#"{"reasoning": "x", "verdict": "pass", "verdict": "fail"}"#, "`verdict` is repeated"),
        (r#"{"verdict": "pass"}"#, "found no verdict with reasoning"),
        (r#"{"reasoning": "x"#, "cut off"),
        ("Pass.", "not JSON"),
    ] {
        let message = panic_of(|| assert_reasoning_first!(raw));
        assert!(message.contains(wanted) && message.ends_with(raw), "{message}");
    }
}

#[test]
fn a_type_brings_its_aliases() {
    let raw = String::from(r#"{"quoted_evidence": "", "because": "x", "call": "no"}"#);
    assert_reasoning_first!(CitesSource, raw);
    assert_reasoning_first!(judges::CitesSource, &raw);

    let cold = r#"{"quoted_evidence": "", "call": "no", "because": "x"}"#;
    assert!(
        panic_of(|| assert_reasoning_first!(CitesSource, cold)).contains("`grade` came before")
    );
}

/// A response body of each provider, with the reply as text and as a tool call.
fn bodies(reply: &str) -> Vec<String> {
    let object: Value = serde_json::from_str(reply).unwrap();
    let draft = r#"{"grade": "fail", "analysis": "A draft."}"#;
    let (start, end) = reply.split_at(5);
    let call = json!({"name": "judge", "arguments": reply});
    let other = json!({"name": "search", "arguments": r#"{"query": "refunds"}"#});
    let bodies = json!([
        {"choices": [{"message": {"content": reply, "reasoning_content": draft}}]},
        {"choices": [{"message": {"content": "Let me see.", "tool_calls": [{"function": other}, {"function": call}]}}]},
        {"object": "response", "text": {"format": {"type": "text"}}, "output": [
            {"type": "reasoning", "content": [{"type": "reasoning_text", "text": draft}]},
            {"type": "message", "content": [{"type": "output_text", "text": reply}]},
        ]},
        {"object": "response", "output": [{"type": "function_call", "name": "judge", "arguments": reply}]},
        {"type": "message", "content": [{"type": "thinking", "thinking": draft}, {"type": "text", "text": reply}]},
        {"stop_reason": "tool_use", "content": [{"type": "tool_use", "name": "judge", "input": object}]},
        {"candidates": [{"content": {"parts": [{"text": draft, "thought": true}, {"text": start}, {"text": end}]}}]},
        {"candidates": [{"content": {"parts": [{"functionCall": {"name": "judge", "args": object}}]}}]},
        {"stopReason": "end_turn", "output": {"message": {"content": [{"text": reply}]}}},
        {"model": "m", "done": true, "message": {"content": reply, "thinking": draft}},
        {"model": "m", "done": true, "response": reply},
    ]);
    bodies.as_array().unwrap().iter().map(|body| format!("\u{feff}{body:#}")).collect()
}

#[test]
fn a_response_body_is_judged_by_the_reply_inside_it() {
    for body in bodies(r#"{"quoted_evidence": "", "analysis": "x", "grade": "pass"}"#) {
        assert_reasoning_first!(body);
        assert_reasoning_first!(CitesSource, body);
        assert_eq!(emitted_order(&body).unwrap(), ["quoted_evidence", "analysis", "grade"]);
    }
    for body in bodies(r#"{"grade": "pass", "quoted_evidence": "", "analysis": "x"}"#) {
        assert!(panic_of(|| assert_reasoning_first!(body)).contains("`grade` came before"));
        assert!(panic_of(|| assert_reasoning_first!(CitesSource, body)).contains("`grade` came"));
        assert_eq!(emitted_order(&body).unwrap(), ["grade", "quoted_evidence", "analysis"]);
    }
}

#[test]
fn every_choice_of_a_body_must_hold_a_judgment() {
    let sound = json!({"message": {"content": r#"{"reason": "x", "score": 1}"#}});
    for (content, wanted) in [
        (json!(r#"{"score": 1, "reason": "x"}"#), "came before"),
        (json!("I cannot judge this."), "not JSON"),
        (json!(null), "the reply is empty"),
    ] {
        let body = json!({"choices": [sound, {"message": {"content": content}}]}).to_string();
        assert!(panic_of(|| assert_reasoning_first!(body)).contains(wanted), "{body}");
    }
}

#[test]
fn the_emitted_order_shows_each_order_that_the_items_of_a_list_have() {
    let order = |raw| emitted_order(raw).unwrap().join(" ");
    let raw = r#"So: {"tags": ["a"], "claims": [{"why": "x", "ok": true}, {"why": null, "ok": 1},
        {"ok": true, "why": "x"}], "scores": {"depth": 2}, "tags": []}"#;
    assert_eq!(order(raw), "tags claims[].why claims[].ok claims[].ok claims[].why scores.depth");
    assert_eq!(order(r#"[{"score": 1}]"#), "[].score");
    assert!(emitted_order("I cannot judge this.").is_err() && emitted_order(r#"{"a": "#).is_err());
}
