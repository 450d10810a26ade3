//! Where a hosted API has a way of its own.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::mock::{Answer, Mock, lines, numbered_items, project, report, status};
use crate::support::{Ran, repository};

const KEY: &str = "made-up-0123456789";

fn answer(status: u16, body: Value) -> Answer {
    Answer { status, headers: "", body: body.to_string() }
}

fn gemini_quota(quota: &str) -> Answer {
    let details = json!([{"violations": [{"quotaId": quota}]}, {"retryDelay": "1.1s"}]);
    answer(429, json!({"error": {"message": "Quota exceeded", "details": details}}))
}

#[test]
fn a_wait_may_be_given_in_milliseconds_or_in_the_body() {
    let waits: [fn() -> Answer; 2] = [
        || status(429, "retry-after-ms: 1100\r\nretry-after: 3600\r\n", "Slow down"),
        || gemini_quota("GenerateRequestsPerMinutePerProjectPerModel"),
    ];
    for wait in waits {
        let told = Mutex::new(None);
        let mock = Mock::new(move |request| {
            match *told.lock().unwrap().get_or_insert_with(Instant::now) {
                _ if request.number == 0 => wait(),
                at if at.elapsed() < Duration::from_secs(1) => status(401, "", "Too early"),
                _ => request.obey(),
            }
        });
        assert_eq!(mock.run(&project(), "--arms as-written --api gemini").code, 0);
    }
}

#[test]
fn a_quota_for_the_day_stops_the_run() {
    let mock = Mock::new(|_| gemini_quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier"));
    assert_snapshot!(mock.run(&project(), "--arms as-written --api gemini"), @"
    exit 2
    --- stderr
    error: MOCK/v1beta/models/m:generateContent answered HTTP 429: Quota exceeded
    help: the day's quota is used up; resume with the same command once it resets
    ");
    assert_eq!(mock.requests().len(), 1);
}

#[test]
fn the_server_may_say_whether_to_retry() {
    for (code, headers, calls) in [
        (500, "x-should-retry: false\r\n", 4),
        (400, "x-should-retry: true\r\nretry-after: 0\r\n", 5),
    ] {
        let mock = Mock::new(
            move |it| if it.number == 1 { status(code, headers, "Hm") } else { it.obey() },
        );
        mock.run(&project(), "--arms as-written");
        assert_eq!(mock.requests().len(), calls);
    }
}

#[test]
fn a_refusal_in_any_form_fails_one_item_for_good() {
    let refusals = [
        (200, json!({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}})),
        (
            200,
            json!({"content": [], "stop_reason": "refusal", "stop_details": {"category": "reasoning_extraction", "explanation": null}}),
        ),
        (400, json!({"error": {"code": "content_filter", "message": "The prompt was filtered."}})),
        (403, json!({"error": {"message": "Your input was flagged."}})),
    ];
    let mut shown = String::new();
    for (code, body) in refusals {
        let project = project();
        numbered_items(&project, 3);
        let mock = Mock::new(move |request| match request.prompt().contains("answer 0.") {
            true => answer(code, body.clone()),
            false => request.obey(),
        });
        shown += &mock.run(&project, "--arms as-written").stderr;
        assert!(
            mock.run(&project, "--arms as-written")
                .stdout
                .starts_with("2 judgments, 1 failed, 0 new")
        );
    }
    assert_snapshot!(shown, @"
    warning: refused (1), such as `0` in as-written: the prompt was blocked: PROHIBITED_CONTENT
    warning: refused (1), such as `0` in as-written: the model refused (reasoning_extraction)
    warning: refused (1), such as `0` in as-written: HTTP 400: The prompt was filtered.
    warning: refused (1), such as `0` in as-written: HTTP 403: Your input was flagged.
    ");
}

#[test]
fn a_reply_that_anthropic_disowns_is_no_judgment() {
    let project = project();
    let mock = Mock::new(|request| {
        let mut answer = request.obey();
        if request.number == 1 {
            answer.body = answer.body.replace("end_turn", "schema_enforcement_failed");
        }
        answer
    });
    mock.run(&project, "--arms as-written --api anthropic");
    assert_eq!(report(&project, "run.jsonl")["arms"]["as-written"]["failures"]["invalid"], 1);
}

#[test]
fn geminis_thinking_is_counted_even_if_nothing_else_is() {
    let project = project();
    let mock = Mock::new(|request| {
        let answer = request.obey();
        Answer { body: answer.body.replace("candidatesTokenCount", "other"), ..answer }
    });
    mock.run(&project, "--arms as-written --api gemini");
    assert_eq!(lines(&project.read("run.jsonl"))[5]["call"]["output_tokens"], 4);
}

#[test]
fn each_key_goes_where_the_sdk_would_put_it() {
    let azure = "/openai/deployments/judge?api-version=2024-10-21";
    for (api, path, variable, key, header) in [
        ("openai", azure, "OPENAI_API_KEY", KEY, "api-key: made-up"),
        ("openai", azure, "OPENAI_API_KEY", "eyJ.made.up", "authorization: bearer eyj"),
        ("gemini", "", "GOOGLE_API_KEY", KEY, "x-goog-api-key: made-up"),
    ] {
        let (project, mock) = (project(), Mock::obedient());
        let words = format!("--arms as-written --api {api} --base-url {}{path}", mock.url);
        Ran::of(mock.command(&project, &words).env("GEMINI_API_KEY", "older").env(variable, key));
        assert!(mock.requests()[0].head.contains(&format!("\n{header}")), "{header}");
    }
}

/// The format that a judge with this extra field is sent with.
fn format_with(field: &Value, path: &str) -> Value {
    let (project, mock) = (project(), Mock::new(|_| status(401, "", "Seen")));
    let mut schema: Value = serde_json::from_str(&project.read("schema.json")).unwrap();
    schema["$defs"] = json!({"Tone": {"type": "string"}});
    schema["properties"]["extra"] = field.clone();
    schema["required"] = json!(["verdict", "reasoning", "extra"]);
    project.write("schema.json", schema.to_string());
    mock.run(&project, &format!("--arms as-written --base-url {}{path}", mock.url));
    mock.requests()[0].body["response_format"]["json_schema"].clone()
}

#[test]
fn strict_is_asked_for_only_if_openai_would_take_it() {
    let text = json!({"type": "string"});
    let takes = [
        json!({"$ref": "#/$defs/Tone"}),
        json!({"type": "object", "properties": {"oneOf": text}, "required": ["oneOf"], "additionalProperties": false}),
    ];
    assert!(takes.iter().all(|field| format_with(field, "")["strict"] == true));
    for (field, can_be_adapted) in [
        (json!({"$ref": "#/$defs/Tone", "description": "How it sounds."}), true),
        (json!({"oneOf": [text, {"type": "null"}]}), true),
        (json!({"type": "array", "items": text, "uniqueItems": true}), true),
        (json!({"type": "object", "properties": {"name": text}}), true),
        (json!({"type": "object", "additionalProperties": text}), false),
    ] {
        let local = format_with(&field, "");
        assert_eq!(
            (&local["strict"], &local["schema"]["properties"]["extra"]),
            (&json!(false), &field)
        );
        let hosted = format_with(&field, "/openai/deployments/judge");
        assert_eq!(hosted["strict"], can_be_adapted, "{field}");
        assert_eq!(hosted["schema"]["properties"]["extra"] != field, can_be_adapted);
    }
}

#[test]
fn a_map_is_not_sent_to_anthropic() {
    let (project, mock) = (project(), Mock::obedient());
    let map =
        r#""counts": {"type": "object", "additionalProperties": {"type": "string"}}, "verdict": {"#;
    project.write("schema.json", project.read("schema.json").replace(r#""verdict": {"#, map));
    assert_snapshot!(mock.run(&project, "--arms as-written --api anthropic"), @"
    exit 2
    --- stderr
    error: Anthropic rejects an object whose keys are not listed, such as a dict or a record
    help: give it `properties`, or make it a list of objects
    ");
}

#[test]
fn a_companys_own_certificate_authority_is_trusted_once_it_is_named() {
    let (project, mock) = (project(), Mock::over_tls());
    let refused = mock.run(&project, "--arms as-written --retries 0");
    assert!(refused.code == 2 && refused.stderr.contains("SSL_CERT_FILE"), "{refused}");
    let authority = repository().join("fixtures/tls/ca.pem");
    let ran = Ran::of(mock.command(&project, "--arms as-written").env("SSL_CERT_FILE", authority));
    assert!(ran.stdout.starts_with("4 judgments"), "{ran}");
}
