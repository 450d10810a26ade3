//! Which stage lost the order.

use serde_json::{Value, json};

use crate::calls::*;
use crate::support::Project;

const SORTED: &str = "exit 1: 1 cold; error sorted-schema (sent)";
const DECLARED: &str = "exit 1: 1 cold; error verdict-first (declared)";

fn cold_call() -> String {
    lines([exchange(request(schema(&["grade", "reasoning"])), chat("a", COLD))])
}

fn sorted_request() -> Value {
    sorted(request(warm_schema()))
}

#[test]
fn required_shows_that_properties_were_sorted() {
    assert_eq!(audit_record(exchange(sorted_request(), chat("a", COLD))), SORTED);
    let mut by_length = schema(&["verdict", "reasoning"]);
    by_length["required"] = json!(["reasoning", "verdict"]);
    assert_eq!(
        audit_record(exchange(request(by_length), chat("a", &COLD.replace("grade", "verdict")))),
        SORTED
    );
    assert_eq!(audit_file("calls.jsonl", cold_call()), ONE_COLD);
}

#[test]
fn a_recorder_that_sorts_is_not_blamed_on_the_sender() {
    let (sent, response) = (sorted_request(), sorted(chat("a", COLD)));
    assert_eq!(audit_record(exchange(sent.clone(), response.clone())), ONE_COLD);
    assert_eq!(
        audit_record(
            json!({"when": {"body": sent.to_string()}, "then": {"body": response.to_string()}})
        ),
        ONE_COLD
    );
    assert_eq!(
        audit_record(exchange(
            json!({"parsed_body": sent}),
            json!({"body": chat("a", WARM).to_string()})
        )),
        ONE_WARM
    );
}

#[test]
fn property_ordering_survives_a_sorting_recorder() {
    let mut sent = sorted_request();
    sent["response_format"]["json_schema"]["schema"]["propertyOrdering"] =
        json!(["reasoning", "grade"]);
    assert_eq!(audit_record(sorted(exchange(sent, chat("a", COLD)))), ONE_REORDERED);
}

#[test]
fn a_schema_file_is_the_declaration_of_the_judges_that_fit_it() {
    let with = |declared: Value| {
        let project = Project::new(&[
            ("calls.jsonl", &cold_call()),
            ("declared.json", &declared.to_string()),
        ]);
        audit(&project, &["calls.jsonl", "--schema", "declared.json"])
    };
    assert_eq!(with(warm_schema()), SORTED);
    assert_eq!(with(request(warm_schema())["response_format"].clone()), SORTED);
    assert_eq!(with(schema(&["grade", "reasoning"])), DECLARED);
    assert_eq!(with(schema(&["why", "score"])), ONE_COLD);
}

#[test]
fn a_harmless_departure_is_a_warning() {
    let call = exchange(
        request(schema(&["id", "reasoning", "grade"])),
        chat("a", r#"{"reasoning": "x", "id": "1", "grade": "pass"}"#),
    );
    assert_eq!(audit_record(call), "exit 0: 1 warm; warning reordered-keys (emitted)");
}

#[test]
fn a_deliberate_judge_is_allowed_by_its_name_in_the_table() {
    let project = Project::new(&[
        ("named.jsonl", &cold_call()),
        ("reply.txt", COLD),
        ("judge-lint.toml", r#"allow-verdict-first = ["Check", "grade+reasoning"]"#),
    ]);
    assert_eq!(audit(&project, &["."]), "exit 0: 2 cold");
}

#[test]
fn source_names_the_stage_and_the_line() {
    let project = Project::fixture("audit");
    let args = ["recordings", "--source", "src"];
    assert_eq!(
        audit(&project, &args),
        "exit 1: 1 warm, 3 cold; error sorted-schema (sent) x2; error verdict-first (declared)"
    );
    insta::assert_snapshot!(project.run(&[&["audit"], &args[..]].concat()));
    assert_eq!(project.run(&["audit", "recordings", "--source", "missing"]).code, 2);
}

#[test]
fn a_suppression_in_the_source_holds_for_its_replies() {
    let project = Project::fixture("audit");
    let allowed = "# judge-lint: allow(verdict-first) scored by log probability\nclass Tone";
    project.write("src/judges.py", project.read("src/judges.py").replace("class Tone", allowed));
    assert_eq!(audit(&project, &["recordings/cassette.yaml", "--source", "src"]), "exit 0: 1 cold");
}

#[test]
fn declarations_that_disagree_show_nothing_unless_one_has_the_requests_name() {
    let project = Project::fixture("audit");
    let twin = project.read("src/judges.py").replace("Tone", "Other");
    project.write(
        "src/twin.py",
        twin.replace("score: int\n    explanation: str", "explanation: str\n    score: int"),
    );
    project.write("reply.txt", r#"{"score": 1, "explanation": "Curt."}"#);
    assert_eq!(audit(&project, &["reply.txt", "--source", "src"]), ONE_COLD);
    assert_eq!(audit(&project, &["recordings/cassette.yaml", "--source", "src"]), DECLARED);
}
