//! The rules besides those on order, and the shapes of reply that they all must handle.

use serde_json::{Value, json};

use crate::calls::*;
use crate::support::Project;

const UNQUOTED: &str = "exit 1: 1 warm; error unquoted-evidence";

fn reply_to(schema: Value, reply: &str) -> String {
    audit_record(exchange(request(schema), chat("a", reply)))
}

fn quoting(description: &str, quote: Value, edit: impl Fn(&mut Value)) -> String {
    let mut schema = schema(&["quote", "reasoning", "grade"]);
    schema["properties"]["quote"] = json!({"description": description});
    let (mut request, reply) =
        (request(schema), json!({"quote": quote, "reasoning": "x", "grade": "pass"}));
    edit(&mut request);
    audit_record(exchange(request, chat("a", &reply.to_string())))
}

#[test]
fn every_item_of_a_list_is_judged() {
    assert_eq!(
        audit_record(chat("a", &format!(r#"{{"claims": [{WARM}, {WARM}, {COLD}]}}"#))),
        ONE_COLD
    );
    // The first item must not borrow the second's reasoning, and be called cold for it.
    assert_eq!(audit_record(chat("a", &format!(r#"[{{"grade": "pass"}}, {WARM}]"#))), ONE_UNKNOWN);
}

#[test]
fn the_schema_tells_a_verdict_that_no_name_does() {
    let mut enumerated = schema(&["tone", "reasoning"]);
    enumerated["properties"]["tone"]["enum"] = json!(["rude", "kind"]);
    let reply = r#"{"tone": "rude", "reasoning": "x"}"#;
    assert_eq!(reply_to(enumerated, reply), ONE_COLD);
    assert_eq!(audit_record(chat("a", reply)), "exit 2: 1 other");
}

#[test]
fn configured_words_and_severities_apply() {
    let config =
        "[words]\nverdict = [\"f\"]\nreasoning = [\"e\"]\n[rules]\nverdict-first = \"warning\"\n";
    let project =
        Project::new(&[("reply.txt", r#"{"f": "ok", "e": "x"}"#), ("judge-lint.toml", config)]);
    assert_eq!(audit(&project, &["reply.txt"]), COLD_AFTER_THINKING);
    assert!(audit(&project, &["reply.txt", "--deny-warnings"]).starts_with("exit 1"));
}

#[test]
fn an_echoed_schema_is_no_judgment() {
    assert_eq!(
        audit_record(chat("a", &schema(&["grade", "reasoning"]).to_string())),
        "exit 2: 1 other"
    );
}

#[test]
fn reasoning_that_was_asked_for_must_be_there() {
    let mut optional = warm_schema();
    optional["required"] = json!(["grade"]);
    assert_eq!(
        reply_to(optional.clone(), r#"{"grade": "pass"}"#),
        "exit 1: 1 unknown; error empty-reasoning"
    );
    assert_eq!(
        reply_to(optional.clone(), r#"{"reasoning": " ", "grade": "pass"}"#),
        "exit 1: 1 warm; error empty-reasoning"
    );
    assert_eq!(
        reply_to(optional, r#"{"grade": "pa"#),
        "exit 2: 1 unknown; warning truncated-reply"
    );
    assert_eq!(audit_record(chat("a", r#"{"grade": "pass", "reasoning": null}"#)), ONE_COLD);
}

#[test]
fn an_empty_list_lacks_no_reasoning() {
    let mut schema = schema(&["claims", "analysis", "grade"]);
    schema["properties"]["claims"] = json!({"type": "array", "items": warm_schema()});
    assert_eq!(reply_to(schema, r#"{"claims": [], "analysis": "x", "grade": "pass"}"#), ONE_WARM);
}

#[test]
fn a_quotation_is_sought_in_the_decoded_request() {
    let verbatim = |quote| quoting("Verbatim span, or N/A.", quote, |_| {});
    for quote in ["caf\u{e9} shuts\nat \"noon\"", "shuts at", "\"The caf\u{e9}\"", "", "N/A"] {
        assert_eq!(verbatim(quote.into()), ONE_WARM, "{quote}");
    }
    for invented in
        [json!("shuts at one"), json!("the caf\u{e9}"), json!(["shuts", "opens"]), json!("span")]
    {
        assert_eq!(verbatim(invented), UNQUOTED);
    }
    let escaped =
        |request: &mut Value| request["messages"][0]["content"] = r#"{"text": "caf\u00e9"}"#.into();
    assert_eq!(quoting("Verbatim.", "caf\u{e9}".into(), escaped), ONE_WARM);
}

#[test]
fn a_quotation_is_not_sought_without_cause_or_means() {
    assert_eq!(quoting("What supports it.", "opens".into(), |_| {}), ONE_WARM);
    assert_eq!(quoting("Verbatim or paraphrased.", "opens".into(), |_| {}), ONE_WARM);
    assert_eq!(
        quoting("Verbatim.", "opens".into(), |request| request["previous_response_id"] =
            "r".into()),
        ONE_WARM
    );
    let image =
        |request: &mut Value| request["messages"][0]["content"] = json!([{"type": "image_url"}]);
    assert_eq!(quoting("Verbatim.", "opens".into(), image), ONE_WARM);
}

#[test]
fn geminis_dialect_is_validated() {
    let properties =
        json!({"reasoning": {"type": "STRING"}, "score": {"type": "INTEGER", "nullable": true}});
    let schema = json!({"type": "OBJECT", "properties": properties});
    assert_eq!(reply_to(schema.clone(), r#"{"reasoning": "x", "score": null}"#), ONE_WARM);
    assert_eq!(
        reply_to(schema, r#"{"reasoning": "x", "score": "5"}"#),
        "exit 1: 1 warm; error schema-violation"
    );
}

#[test]
fn a_reference_to_elsewhere_is_not_followed() {
    let project = Project::new(&[("number.json", r#"{"type": "number"}"#)]);
    let mut schema = warm_schema();
    schema["properties"]["grade"] =
        json!({"$ref": format!("file://{}", project.path().join("number.json").display())});
    assert_eq!(reply_to(schema, WARM), ONE_WARM);
}

#[test]
fn a_reply_cut_before_its_verdict_is_reported_and_not_judged() {
    assert_eq!(
        audit_record(chat("a", r#"{"reasoning": "It na"#)),
        "exit 2: 1 other; warning truncated-reply"
    );
    assert_eq!(audit_record(chat("a", r#"{"city": "Par"#)), "exit 2: 1 other");
}

#[test]
fn a_format_is_not_validated_even_in_a_draft_that_would() {
    let mut schema = schema(&["reasoning", "grade", "format"]);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["properties"]["format"] = json!({"type": "string", "format": "date"});
    let with = |format: Value| {
        let reply = json!({"reasoning": "x", "grade": "pass", "format": format});
        reply_to(schema.clone(), &reply.to_string())
    };
    assert_eq!(with(json!("next week")), ONE_WARM);
    assert!(with(json!(7)).contains("schema-violation"));
}
