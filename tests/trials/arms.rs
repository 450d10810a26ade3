//! The arms that are made from the user's own judge.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::mock::{Mock, keys, project, report};

const ALL: &str = "--arms as-written,verdict-first,reasoning-first,evidence-first";

#[test]
fn the_arms_differ_only_in_order() {
    let (project, mock) = (project(), Mock::obedient());
    assert_snapshot!(mock.run(&project, ALL), @"
    exit 0
    16 judgments, 0 failed, 16 new calls. Next: judge-lint report run.jsonl
    ");
    let requests = mock.requests();
    let [written, verdict, reasoning, evidence] = &requests[..4] else { panic!() };

    let own: Value = serde_json::from_str(&project.read("schema.json")).unwrap();
    assert_eq!(written.schema().to_string(), own.to_string());
    assert_eq!(verdict.text, written.text);
    assert_eq!(reasoning.keys(), ["reasoning", "verdict"]);
    assert_eq!(reasoning.schema()["properties"], own["properties"]);
    assert_eq!(reasoning.schema()["required"], json!(["reasoning", "verdict"]));
    assert_eq!(evidence.keys(), ["quoted_evidence", "reasoning", "verdict"]);
    assert_snapshot!([written, reasoning, evidence].map(|request| request.prompt()).join("-----\n"), @r#"
    Pass the answer only if it quotes the passage word for word or names its section number.

    Passage: 3.1 Books may be kept for three weeks.
    Answer: The rule is: "Books may be kept for three weeks."

    Reply in JSON: {"verdict": "pass or fail", "reasoning": "one sentence"}
    -----
    Pass the answer only if it quotes the passage word for word or names its section number.

    Passage: 3.1 Books may be kept for three weeks.
    Answer: The rule is: "Books may be kept for three weeks."

    Reply in JSON: {"reasoning": "one sentence", "verdict": "pass or fail"}
    -----
    Pass the answer only if it quotes the passage word for word or names its section number.

    Passage: 3.1 Books may be kept for three weeks.
    Answer: The rule is: "Books may be kept for three weeks."

    Reply in JSON: {"quoted_evidence": "<verbatim quote>", "reasoning": "one sentence", "verdict": "pass or fail"}

    Start the JSON object with "quoted_evidence": the passage of the judged text that bears most on the verdict, copied verbatim, or "" if none does.
    "#);
}

#[test]
fn nested_and_referenced_objects_are_reordered_too() {
    let (project, mock) = (project(), Mock::new(|request| request.with(&json!({"score": 3}))));
    let text = json!({"type": "string"});
    let claim = json!({"type": "object", "properties": {"claim": text, "reason": text, "supported": {"type": "boolean"}}});
    let schema = json!({"$defs": {"Claim": claim}, "type": "object", "properties": {
        "quote": text,
        "claims": {"type": "array", "items": {"$ref": "#/$defs/Claim"}},
        "confidence": {"type": "number"},
        "score": {"type": "integer"},
    }});
    project.write("schema.json", json!({"name": "wrapped", "schema": schema}).to_string());
    assert_eq!(mock.run(&project, "--arms verdict-first,evidence-first").code, 0);
    let requests = mock.requests();
    assert_eq!(requests[0].keys(), ["score", "confidence", "quote", "claims"]);
    assert_eq!(keys(&requests[0].schema()["$defs"]["Claim"]), ["claim", "supported", "reason"]);
    assert_eq!(requests[1].schema().to_string(), schema.to_string(), "it has its own quote field");
    assert_eq!(requests[1].body["response_format"]["json_schema"]["strict"], false);
    assert_eq!(report(&project, "run.jsonl")["arms"]["verdict-first"]["mean_score"], 3.0);
}

#[test]
fn a_schema_that_is_one_reference_gets_its_quote_field() {
    let (project, mock) = (project(), Mock::obedient());
    let schema = project.read("schema.json");
    project.write(
        "schema.json",
        format!(r##"{{"$ref": "#/$defs/It", "$defs": {{"It": {schema}}}}}"##),
    );
    assert_eq!(mock.run(&project, "--arms evidence-first").code, 0);
    assert_eq!(
        keys(&mock.requests()[0].schema()["$defs"]["It"]),
        ["quoted_evidence", "reasoning", "verdict"]
    );
}

#[test]
fn a_schema_must_say_which_verdict_counts() {
    let (project, mock) = (project(), Mock::new(|request| request.with(&json!({"truth": true}))));
    let flag = json!({"type": "boolean"});
    let schema = json!({"type": "object", "properties": {"reason": {"type": "string"}, "tone": flag, "truth": flag}});
    project.write("schema.json", schema.to_string());
    assert_snapshot!(mock.run(&project, "--arms as-written"), @"
    exit 2
    --- stderr
    error: schema.json: `tone`, `truth` are all verdicts; name the one to count with --verdict
    ");
    assert_eq!(mock.run(&project, "--arms as-written --verdict truth").code, 0);
    assert_eq!(report(&project, "run.jsonl")["arms"]["as-written"]["pass_rate"], 1.0);
}

#[test]
fn a_judge_without_reasoning_runs_only_as_written() {
    let (project, mock) = (project(), Mock::obedient());
    project.write(
        "schema.json",
        r#"{"type": "object", "properties": {"passed": {"type": "boolean"}}}"#,
    );
    assert_snapshot!(mock.run(&project, "--arms reasoning-first"), @"
    exit 2
    --- stderr
    error: cannot make the reasoning-first arm: the schema has no reasoning; if one of its fields is that, name it under [words] in the config
    ");
    assert_eq!(mock.run(&project, "--arms as-written").code, 0);
}

#[test]
fn a_quote_is_verbatim_only_if_the_item_holds_it() {
    let project = project();
    let mock = Mock::new(|request| {
        let quote = match request.prompt() {
            prompt if prompt.contains("about a month") => "",
            prompt if prompt.contains("three weeks") => "kept for three weeks",
            _ => "Pass the answer only if",
        };
        request.with(&json!({"quoted_evidence": quote}))
    });
    mock.run(&project, "--arms reasoning-first,evidence-first");
    let arms = &report(&project, "run.jsonl")["arms"];
    assert_eq!(arms["evidence-first"]["verbatim_quote_rate"], 1.0 / 3.0);
    assert_eq!(arms["reasoning-first"]["verbatim_quote_rate"], Value::Null);
}

#[test]
fn a_dry_run_shows_the_count_and_the_first_request_and_touches_nothing() {
    let (project, mock) = (project(), Mock::obedient());
    assert_snapshot!(mock.run(&project, "--arms as-written,verdict-first,reasoning-first --repeats 3 --temperature 0.7 --dry-run"), @r#"
    exit 0
    36 calls for 36 judgments. The first:
    POST MOCK/v1/chat/completions
    {
      "model": "m",
      "messages": [
        {
          "role": "user",
          "content": "Pass the answer only if it quotes the passage word for word or names its section number.\n\nPassage: 3.1 Books may be kept for three weeks.\nAnswer: The rule is: \"Books may be kept for three weeks.\"\n\nReply in JSON: {\"verdict\": \"pass or fail\", \"reasoning\": \"one sentence\"}\n"
        }
      ],
      "temperature": 0.7,
      "response_format": {
        "type": "json_schema",
        "json_schema": {
          "name": "Citation",
          "strict": true,
          "schema": {
            "title": "Citation",
            "type": "object",
            "properties": {
              "verdict": {
                "type": "string",
                "enum": [
                  "pass",
                  "fail"
                ]
              },
              "reasoning": {
                "type": "string",
                "maxLength": 120
              }
            },
            "required": [
              "verdict",
              "reasoning"
            ],
            "additionalProperties": false
          }
        }
      }
    }

    verdict-first sends the same.

    --- as-written
    +++ reasoning-first
    @@ -10,3 +10,3 @@
     \n
    -Reply in JSON: {\"verdict\": \"pass or fail\", \"reasoning\": \"one sentence\"}\n
    +Reply in JSON: {\"reasoning\": \"one sentence\", \"verdict\": \"pass or fail\"}\n
     "
    @@ -24,2 +24,6 @@
             "properties": {
    +          "reasoning": {
    +            "type": "string",
    +            "maxLength": 120
    +          },
               "verdict": {
    @@ -30,6 +34,2 @@
                 ]
    -          },
    -          "reasoning": {
    -            "type": "string",
    -            "maxLength": 120
               }
    @@ -37,4 +37,4 @@
             "required": [
    -          "verdict",
    -          "reasoning"
    +          "reasoning",
    +          "verdict"
             ],

    Nothing was sent. The 36 calls would take about 5918 input tokens, plus the replies.
    "#);
    assert!(mock.requests().is_empty() && !project.path().join("run.jsonl").exists());
}

#[test]
fn two_runs_of_one_arm_are_compared() {
    let project = project();
    let mock = Mock::new(|request| {
        request
            .with(&json!({"verdict": if request.body["model"] == "m" { "pass" } else { "fail" }}))
    });
    mock.run(&project, "--arms as-written --out before.jsonl");
    mock.run(&project, "--arms as-written --out after.jsonl --model other");
    let contrast = &report(&project, "before.jsonl after.jsonl")["contrasts"][0];
    assert_eq!(
        json!([contrast["arm"], contrast["baseline"], contrast["difference"]]),
        json!(["after:as-written", "before:as-written", -1.0])
    );
}
