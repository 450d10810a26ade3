//! `probe`, against endpoints that keep, lose or ignore the order.

use insta::assert_snapshot;
use serde_json::{Map, Value, json};

use crate::session::*;
use crate::support::{Project, Ran};
use crate::wire::{Upstream, Wire};

/// Probes an endpoint that gives these answers, each made from the keys that it was sent.
fn probe(flags: &[&str], answers: &[&dyn Fn(Vec<String>) -> (u16, String)]) -> Ran {
    let (project, upstream) = (Project::new(&[]), Upstream::new());
    let url = upstream.url();
    let args = ["probe", "--api", "openai", "--model", "small", "--base-url", &url];
    let session = Session::spawn(&mut isolated(&project, &[&args, flags].concat()));
    for answer in answers {
        let (request, mut wire) = upstream.accept();
        let properties = &request.json()["response_format"]["json_schema"]["schema"]["properties"];
        let (status, body) = answer(properties.as_object().unwrap().keys().cloned().collect());
        wire.respond(status, "", body);
    }
    let Ran { code, stdout, stderr } = session.wait();
    Ran { code, stdout: stdout.replace(&url, "URL"), stderr: stderr.replace(&url, "URL") }
}

fn object(keys: Vec<String>) -> String {
    Value::from(keys.into_iter().map(|key| (key, json!(true))).collect::<Map<_, _>>()).to_string()
}

fn kept(keys: Vec<String>) -> (u16, String) {
    (200, chat_response(&object(keys)))
}

fn sorted(mut keys: Vec<String>) -> (u16, String) {
    keys.sort();
    kept(keys)
}

#[test]
fn an_order_that_is_kept_twice_passes() {
    assert_snapshot!(probe(&[], &[&kept, &kept]), @"
    exit 0
    sent     polite, accurate, short, hedged, in_english
    emitted  polite, accurate, short, hedged, in_english
    sent     in_english, hedged, short, accurate, polite
    emitted  in_english, hedged, short, accurate, polite
    URL/v1/chat/completions keeps the order of a schema's keys
    ");
}

#[test]
fn a_sort_is_named_after_one_call() {
    assert_snapshot!(probe(&[], &[&sorted]), @"
    exit 1
    sent     polite, accurate, short, hedged, in_english
    emitted  accurate, hedged, in_english, polite, short
    URL/v1/chat/completions loses the order: the keys came sorted by name
    help: something on the way reads the schema into a sorted map, as Go's maps and serde_json without `preserve_order` do; it should pass the schema on as raw JSON
    help: to see what a gateway sends, make `judge-lint record --offline --listen 8099` its upstream
    help: until it is mended, use names that survive a sort, such as `analysis` and `final_verdict`
    ");
    assert_snapshot!(probe(&["--format", "json"], &[&sorted]));
    let as_jsonb = |mut keys: Vec<String>| {
        keys.sort_by_key(|key| (key.len(), key.clone()));
        kept(keys)
    };
    assert_snapshot!(probe(&["--format", "concise"], &[&as_jsonb]), @"
    exit 1
    URL/v1/chat/completions loses the order: the keys came sorted by length
    ");
}

#[test]
fn a_cache_that_ignores_order_is_caught_by_the_second_call() {
    let as_before = |keys: Vec<String>| kept(keys.into_iter().rev().collect());
    assert_snapshot!(probe(&[], &[&kept, &as_before]), @"
    exit 1
    sent     polite, accurate, short, hedged, in_english
    emitted  polite, accurate, short, hedged, in_english
    sent     in_english, hedged, short, accurate, polite
    emitted  polite, accurate, short, hedged, in_english
    URL/v1/chat/completions loses the order: the keys came in a different one
    help: a gateway may hold the schema in a hash map or a protobuf `Struct`, or the decoder may allow any order, as lm-format-enforcer does without LMFE_STRICT_JSON_FIELD_ORDER
    help: to see what a gateway sends, make `judge-lint record --offline --listen 8099` its upstream
    help: until it is mended, ask for the reasoning in a call of its own
    ");
}

#[test]
fn a_reply_that_departs_from_the_schema_fails() {
    let prose = |_| (200, chat_response("Paris is\n\x1b[1mright."));
    assert_snapshot!(probe(&[], &[&prose]), @r"
    exit 1
    sent     polite, accurate, short, hedged, in_english
    emitted  Paris is\n\u{1b}[1mright.
    URL/v1/chat/completions does not enforce the schema, so nothing holds the order
    help: the model or server may lack structured output, or have it under another --api, as llama.cpp does under `openai`; or a gateway drops the schema
    help: to see what a gateway sends, make `judge-lint record --offline --listen 8099` its upstream
    help: until it is mended, spell out the order in the prompt, and check replies with `judge-lint record`
    ");
    let departures: [&dyn Fn(Vec<String>) -> String; 4] = [
        &|keys| object(keys[1..].to_vec()),
        &|keys| object([keys, vec!["extra".into()]].concat()),
        &|keys| object(keys).replace("true", "\"yes\""),
        &|keys| format!("Here it is: {}", object(keys)),
    ];
    for content in departures {
        let ran = probe(&["--format", "json"], &[&|keys| (200, chat_response(&content(keys)))]);
        assert_eq!((ran.code, &ran.json()["result"]), (1, &json!("not-enforced")));
    }
}

#[test]
fn what_shows_nothing_either_way_is_no_answer() {
    let cut_off = chat_response("{\"polite\": tr").replace("\"stop\"", "\"length\"");
    let answers = [
        (400, r#"{"error": {"message": "response_format is not supported"}}"#.to_owned()),
        (200, "<html>Sign in</html>".into()),
        (200, cut_off),
    ];
    let ran = answers.map(|answer| probe(&[], &[&|_| answer.clone()]).to_string());
    assert_snapshot!(ran.concat(), @"
    exit 2
    --- stderr
    error: no answer from URL/v1/chat/completions: HTTP 400: response_format is not supported
    exit 2
    --- stderr
    error: no answer from URL/v1/chat/completions: the response holds no reply: <html>Sign in</html>
    help: check --api and --base-url
    exit 2
    --- stderr
    error: no answer from URL/v1/chat/completions: the reply was cut off
    help: raise the token limit with --option
    ");
}

#[test]
fn an_offline_listener_keeps_the_order_in_every_api_and_shows_a_gateway_that_does_not() {
    let project = Project::new(&[]);
    let mut listener =
        Session::spawn(&mut isolated(&project, &["record", "--offline", "--listen", "0"]));
    let url = listener.line();
    let probe =
        |api, url| isolated(&project, &["probe", "--api", api, "--model", "m", "--base-url", url]);
    for api in ["openai", "anthropic", "gemini"] {
        let ran = Ran::of(&mut probe(api, &url));
        assert_eq!(ran.code, 0, "{ran}");
    }

    let gateway = Upstream::new();
    let gateway_url = gateway.url();
    let probing = Session::spawn(&mut probe("openai", &gateway_url));
    let (request, mut wire) = gateway.accept();
    let mut body = request.json();
    body.sort_all_objects();
    wire.respond(200, "", Wire::post(&format!("{url}/v1/chat/completions"), &body).message().body);
    assert!(probing.wait().stdout.contains("sorted by name"));
    assert_eq!(recorded(&project).len(), 7);
}
