//! Requests that have no reply are judged as sent.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::calls::*;
use crate::support::Project;

const FINE: &str = "exit 0: 1 sent";
const COLD_AS_SENT: &str = "exit 1: 1 sent; error verdict-first (sent)";

fn cold_request() -> Value {
    request(schema(&["score", "reasoning"]))
}

/// A line as `judge-lint record` writes it.
fn recorded(status: u16, request: &Value, response: &Value) -> Value {
    json!({
        "judge_lint_recording": 1, "url": "/v1/chat/completions", "status": status,
        "request": request.to_string(), "response": response.to_string(),
    })
}

#[test]
fn a_schema_decides_and_else_the_prompt() {
    assert_eq!(audit_record(request(warm_schema())), FINE);
    assert_eq!(audit_record(cold_request()), COLD_AS_SENT);
    assert_eq!(
        audit_record(request(sorted(warm_schema()))),
        "exit 1: 1 sent; error sorted-schema (sent)"
    );
    let asking = |format: &str| prompted(&format!("Rate the answer. Reply in JSON:\n{format}"));
    assert_eq!(audit_record(asking(r#"{"reason": "<why>", "score": <1-5>}"#)), FINE);
    assert_eq!(audit_record(asking(r#"{"score": <1-5>, "reason": "<why>"}"#)), COLD_AS_SENT);
    assert_eq!(audit_record(prompted("When does the ferry leave?")), "exit 2: nothing");
}

#[test]
fn of_an_agents_tools_only_one_that_names_a_verdict_is_a_judge() {
    let flag = json!({"type": "object", "properties": {"urgent": {"type": "boolean"}, "reason": {"type": "string"}}});
    let with_tools = |schemas: &[Value]| {
        let tool = |(at, schema)| json!({"name": format!("tool_{at}"), "input_schema": schema});
        let mut request = prompted("Help the user.");
        request["tools"] = schemas.iter().enumerate().map(tool).collect();
        request
    };
    let search = schema(&["query"]);
    assert_eq!(audit_record(with_tools(&[search.clone(), flag.clone()])), "exit 2: nothing");
    assert_eq!(
        audit_record(with_tools(&[search.clone(), schema(&["score", "why"])])),
        COLD_AS_SENT
    );
    let mut forced = with_tools(&[search, flag]);
    forced["tool_choice"] = json!({"type": "tool", "name": "tool_1"});
    assert_eq!(audit_record(forced), COLD_AS_SENT);
}

#[test]
fn thinking_makes_it_a_warning() {
    let mut request = cold_request();
    request["reasoning_effort"] = "high".into();
    assert_eq!(audit_record(request.clone()), "exit 0: 1 sent; warning verdict-first (sent)");
    request["reasoning_effort"] = "none".into();
    assert_eq!(audit_record(request), COLD_AS_SENT);
}

#[test]
fn an_error_or_a_made_up_reply_is_no_reply() {
    let error = json!({"error": {"message": "Slow down."}});
    assert_eq!(audit_record(recorded(429, &cold_request(), &error)), COLD_AS_SENT);
    assert_eq!(audit_record(exchange(cold_request(), error.to_string().into())), COLD_AS_SENT);
    let mut made_up = recorded(200, &cold_request(), &chat("a", WARM));
    made_up["made_up"] = true.into();
    assert_eq!(audit_record(made_up.clone()), COLD_AS_SENT);
    let in_a_cassette = exchange(cold_request(), chat("chatcmpl-made-up-by-judge-lint-1", WARM));
    assert_eq!(audit_record(in_a_cassette), COLD_AS_SENT);
    made_up["judge_lint_recording"] = 2.into();
    assert_eq!(audit_record(made_up), "exit 2: nothing; warning unreadable-input");
}

#[test]
fn a_request_whose_reply_is_elsewhere_is_not_counted() {
    let log = lines([request(warm_schema()), chat("a", WARM), request(warm_schema())]);
    assert_eq!(audit_file("calls.jsonl", log), "exit 0: 1 warm, 1 sent");

    let input = ["a", "b"].map(|id| json!({"custom_id": id, "body": request(warm_schema())}));
    let output = json!({"custom_id": "b", "response": {"body": chat("b", WARM)}});
    let project =
        Project::new(&[("input.jsonl", &lines(input)), ("output.jsonl", &lines([output]))]);
    assert_eq!(audit(&project, &["."]), "exit 0: 1 warm, 1 sent");
}

#[test]
fn a_request_that_its_recorder_sorted_shows_no_order() {
    let call = sorted(json!({"request": request(warm_schema()), "at": 1, "response": null}));
    assert_eq!(audit_record(call), "exit 2: nothing");
}

#[test]
fn the_table_and_the_last_line_say_that_there_was_no_reply() {
    let project = Project::new(&[("my calls.jsonl", &lines([cold_request(), cold_request()]))]);
    assert_snapshot!(project.run(&["audit", "my calls.jsonl"]));
}

#[test]
fn advice_asks_only_for_what_the_request_lacks() {
    let help = |request: Value| {
        let project =
            Project::new(&[("calls.jsonl", &lines([exchange(request, chat("a", COLD))]))]);
        let output = project.run(&["audit", ".", "--format", "json"]).json();
        let help = output["findings"][0]["help"].as_str().unwrap().to_owned();
        ["strict", "propertyOrdering", "probe"]
            .into_iter()
            .filter(|word| help.contains(word))
            .collect::<String>()
    };
    let mut strict = request(warm_schema());
    assert_eq!(help(strict.clone()), "strict");
    strict["response_format"]["json_schema"]["strict"] = true.into();
    assert_eq!(help(strict), "probe");
    let mut gemini = json!({"contents": [], "generationConfig": {"responseSchema": warm_schema()}});
    assert_eq!(help(gemini.clone()), "propertyOrdering");
    gemini["generationConfig"]["responseSchema"]["propertyOrdering"] =
        json!(["reasoning", "grade"]);
    assert_eq!(help(gemini), "probe");
    assert_eq!(help(json!({"model": "m", "messages": [], "format": warm_schema()})), "probe");
}
