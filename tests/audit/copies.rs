//! One call counts once, and two calls count twice even when they say the same.

use serde_json::json;

use crate::calls::*;
use crate::support::Project;

const TWO_WARM: &str = "exit 0: 2 warm";

#[test]
fn a_response_id_ties_copies_across_files() {
    let project = Project::new(&[
        ("a.jsonl", &lines([chat("1", WARM), chat("2", WARM)])),
        ("b.json", &chat("1", WARM).to_string()),
    ]);
    assert_eq!(audit(&project, &["."]), TWO_WARM);
}

#[test]
fn a_reused_or_scrubbed_id_hides_no_call() {
    assert_eq!(
        audit_file("mock.jsonl", lines([chat("1", WARM), chat("1", COLD)])),
        "exit 1: 1 warm, 1 cold; error verdict-first"
    );
    let interaction =
        json!({"response": {"headers": {}, "body": chat("chatcmpl-REDACTED", WARM).to_string()}});
    assert_eq!(
        audit_file(
            "cassette.json",
            json!({"interactions": [interaction, interaction]}).to_string()
        ),
        TWO_WARM
    );
}

#[test]
fn the_same_text_in_two_records_items_or_choices_is_two_calls() {
    let (row, choice) = (json!({"output": WARM}), &chat("a", WARM)["choices"][0]);
    assert_eq!(audit_file("rows.jsonl", lines([row.clone(), row.clone()])), TWO_WARM);
    assert_eq!(audit_record(json!({"trials": [row, row]})), TWO_WARM);
    assert_eq!(audit_record(json!({"q1": row, "q2": row})), TWO_WARM);
    assert_eq!(audit_record(json!({"id": "a", "choices": [choice, choice]})), TWO_WARM);
}

#[test]
fn the_raw_reply_outranks_a_reordered_copy_beside_it() {
    let copy = sorted(parsed(WARM)).to_string();
    assert_eq!(audit_record(json!({"result": copy, "raw": WARM})), ONE_WARM);
    assert_eq!(audit_record(json!({"output": copy, "call": chat("a", WARM)})), ONE_WARM);
    let gemini =
        json!({"candidates": [{"content": {"parts": [{"text": WARM}]}, "finishReason": "STOP"}]});
    assert_eq!(audit_record(json!({"text": WARM, "response": gemini})), ONE_WARM);
}
