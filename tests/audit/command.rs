//! What the command prints, and its exit codes.

use insta::assert_snapshot;
use serde_json::json;

use crate::calls::*;
use crate::support::Project;

#[test]
fn the_table_comes_first_and_then_the_findings() {
    assert_snapshot!(Project::fixture("audit").run(&["audit", "recordings"]));
}

#[test]
fn json_has_the_findings_the_summary_and_the_table() {
    assert_snapshot!(
        Project::fixture("audit").run(&["audit", "recordings/cassette.yaml", "--format", "json"])
    );
}

#[test]
fn a_finding_lists_its_first_places_unless_all_are_asked_for() {
    let project =
        Project::new(&[("calls.jsonl", &lines((1..=6).map(|id| chat(&id.to_string(), COLD))))]);
    assert!(project.run(&["audit", "."]).stdout.contains("also at lines 2, 3, 4 and more"));
    assert!(project.run(&["audit", ".", "--all"]).stdout.contains("also at lines 2, 3, 4, 5, 6\n"));
}

#[test]
fn a_share_of_errors_can_be_tolerated() {
    let calls = (0..10).map(|id| chat(&id.to_string(), if id < 3 { COLD } else { WARM }));
    let project = Project::new(&[("calls.jsonl", &lines(calls))]);
    let code = |rate| project.run(&["audit", ".", "--tolerate", rate]).code;
    assert_eq!(["0.3", "30%", "0.29", "30"].map(code), [0, 0, 1, 2]);
}

#[test]
fn an_audit_that_checked_nothing_says_what_it_found() {
    let project = Project::new(&[
        ("prose.jsonl", &lines([chat("a", "[[B]]")])),
        ("parsed.csv", "verdict,reason\npass,Fine.\n"),
        ("sorted.json", &sorted(anthropic_tool(COLD)).to_string()),
    ]);
    let runs = ["prose.jsonl", "parsed.csv", "sorted.json", "missing.jsonl"]
        .map(|name| project.run(&["audit", name]).to_string());
    assert_snapshot!(runs.join("\n"));
    assert_eq!(project.run(&["audit", ".", "--allow-empty"]).code, 0);
}

#[test]
fn output_shows_no_header_and_obeys_no_control_character() {
    let mut response = chat("a", r#"{"grade": "\u001b[2Jfail", "reasoning": "x\ny"}"#);
    response["model"] = "\u{1b}]0;title".into();
    let call = exchange(
        json!({"headers": {"authorization": "secret"}, "body": request(warm_schema())}),
        response,
    );
    let ran = Project::new(&[("calls.jsonl", &lines([call]))]).run(&["audit", "."]);
    assert!(ran.stdout.contains(r#"{"grade": "\u{1b}[2Jfail", "reasoning": "x\ny"}"#), "{ran}");
    assert!(!ran.stdout.contains('\u{1b}') && !ran.stdout.contains("secret"));
}
