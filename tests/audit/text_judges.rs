//! Replies in tags, labelled lines and prose, and where each is taken for a judge's.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::calls::*;
use crate::support::Project;

const WHY: &str = "The answer names the wrong platform for the night train.";
const NOTHING: &str = "exit 2: nothing";
const ONE_OTHER: &str = "exit 2: 1 other";

fn answered(request: Value, reply: &str) -> String {
    audit_record(exchange(request, chat("a", reply)))
}

#[test]
fn each_form_is_judged_in_either_order() {
    for (verdict, reasoning) in [
        ("<score>2</score>", format!("<reasoning>{WHY}</reasoning>")),
        ("**Score:** 2/5", format!("**Reason:** {WHY}")),
        ("Rating: [[2]]", WHY.to_owned()),
        ("GRADE: I", WHY.to_owned()),
        ("[RESULT] 2", format!("Feedback: {WHY}")),
        ("8 6", WHY.to_owned()),
    ] {
        let audited = |text: String| audit_record(chat("a", &text));
        assert_eq!(audited(format!("{verdict}\n{reasoning}")), ONE_COLD, "{verdict}");
        assert_eq!(audited(format!("{reasoning}\n{verdict}")), ONE_WARM, "{verdict}");
    }
}

#[test]
fn a_cold_text_reply_fails_a_run_beside_a_good_json_reply() {
    let calls = [chat("a", WARM), chat("b", &format!("Score: 2\nReason: {WHY}"))];
    assert_snapshot!(
        Project::new(&[("calls.jsonl", &lines(calls))]).run(&["audit", "calls.jsonl"])
    );
}

#[test]
fn thinking_first_makes_it_a_warning() {
    let reply = format!("<think>Platform 2, not 3.</think>\nScore: 2\nReason: {WHY}");
    assert_eq!(audit_record(chat("a", &reply)), COLD_AFTER_THINKING);
}

#[test]
fn a_verdict_that_anyone_might_write_needs_a_judges_prompt_or_column() {
    let reply = format!("No. {WHY}");
    assert_eq!(answered(prompted("Is the answer right?"), &reply), ONE_OTHER);
    let judges = "You are a judge. Give a verdict of yes or no, then explain your reasoning.";
    assert_eq!(answered(prompted(judges), &reply), ONE_COLD);
    assert_eq!(audit_record(json!({"response": reply})), ONE_OTHER);
    assert_eq!(audit_record(json!({"judge_response": reply})), ONE_COLD);
}

#[test]
fn a_column_of_any_name_counts_if_the_row_repeats_its_verdict() {
    let text = format!("Rating: 4\n{WHY}");
    assert_eq!(audit_record(json!({"text": text, "stars": 4.0})), ONE_COLD);
    assert_eq!(audit_record(json!({"text": text, "id": 4, "stars": 3})), NOTHING);
}

#[test]
fn text_that_a_harness_or_a_prompt_holds_is_no_reply() {
    let text = format!("Score: 2\nReason: {WHY}");
    for key in ["message", "reason", "judge_prompt", "expected_output"] {
        assert_eq!(audit_record(json!({key: text, "score": 2})), NOTHING, "{key}");
    }
    assert_eq!(audit_record(json!({"judgment": "[[A]]"})), NOTHING);
    let project = Project::new(&[("judge.txt", &format!("Rate the answer like this:\n{text}"))]);
    assert_eq!(audit(&project, &["."]), NOTHING);
}

#[test]
fn a_reply_continues_its_prefill() {
    let prefilled = |start: &str| {
        let mut request = prompted("Rate the answer.");
        request["messages"]
            .as_array_mut()
            .unwrap()
            .push(json!({"role": "assistant", "content": start}));
        request
    };
    assert_eq!(answered(prefilled(r#"{"grade":"#), r#" "fail", "reasoning": "No."}"#), ONE_COLD);
    assert_eq!(answered(prefilled("<score>"), &format!("2</score><why>{WHY}</why>")), ONE_COLD);
    assert_eq!(answered(prefilled("Reasoning:"), &format!(" {WHY}\nScore: 2")), ONE_WARM);
    // A server that knows no prefill starts afresh.
    assert_eq!(answered(prefilled("{"), WARM), ONE_WARM);
    assert_eq!(audit_record(chat("a", &COLD[1..])), ONE_COLD);
}

#[test]
fn judgments_on_lines_of_their_own_are_a_list() {
    assert_eq!(audit_record(chat("a", &format!("{COLD}\n{WARM}"))), ONE_COLD);
    assert_eq!(audit_record(chat("a", &format!("{COLD}\nOn second thoughts:\n{WARM}"))), ONE_WARM);
}

#[test]
fn an_object_counts_only_under_a_key_that_calls_it_raw() {
    assert_eq!(audit_record(json!({"raw_completion": parsed(COLD), "id": 1})), ONE_COLD);
    assert_eq!(audit_record(sorted(json!({"raw_completion": parsed(COLD), "id": 1}))), ONE_UNKNOWN);
    assert_eq!(audit_record(json!({"id": 1, "raw_completion": COLD})), ONE_COLD);
    assert_eq!(audit_record(json!({"completion": parsed(COLD)})), NOTHING);
}

#[test]
fn what_was_not_checked_can_be_listed() {
    let replies = [WARM, WHY, "[[B]]", r#"{"grade": "pass"}"#, r#"{"city": "Oslo"}"#, ""];
    let calls = replies.iter().enumerate().map(|(id, reply)| chat(&id.to_string(), reply));
    let project = Project::new(&[("calls.jsonl", &lines(calls))]);
    assert_snapshot!(project.run(&["audit", "calls.jsonl", "--show-unchecked"]));
    let listed = project.run(&["audit", ".", "--show-unchecked", "--format", "json"]).json();
    assert_eq!(listed["unchecked"][1]["line"], 3);
}
