//! `assert_reasoning_first!`.

use std::panic::{UnwindSafe, catch_unwind};

use judge_derive::assert_reasoning_first;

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
