//! The recording: what it keeps, and what it never holds.

use insta::assert_snapshot;
use serde_json::json;

use crate::session::*;
use crate::support::{Project, Ran, repository};
use crate::wire::{Upstream, Wire};

#[test]
fn no_key_is_written_even_where_a_body_repeats_it() {
    let (project, upstream) = (Project::new(&[]), Upstream::new());
    let session = Session::forwarding(&project, &upstream);
    let keys = ["sk-bearer/1", "sk-header-2", "AIza-query-3", "mcp-token-4"];
    let headers = format!(
        "authorization: Bearer {}\r\nx-api-key: {}\r\napi-key: anything\r\n",
        keys[0], keys[1]
    );
    let request =
        json!({"input": "Say anything.", "tools": [{"type": "mcp", "authorization": keys[3]}]});
    let url = format!("{}?key={}", session.chat_url(), keys[2]);
    let mut caller = Wire::request("POST", &url, &headers, request.to_string());
    let complaint = format!("wrong keys: {}", keys.join(" ").replace('/', "\\/"));
    upstream.answer(401, &complaint);

    assert_eq!(caller.message().text(), complaint);
    let line = &recorded(&project)[0];
    assert_eq!(line["request"], request.to_string().replace(keys[3], "[key]"));
    assert_eq!(line["response"], "wrong keys: [key] [key] [key] [key]");
    assert_eq!(line["url"], format!("{}/v1/chat/completions", upstream.url()));
}

#[test]
fn no_secret_of_the_upstreams_address_is_written() {
    let (project, upstream) = (Project::new(&[]), Upstream::new());
    let address = format!("{}/sk-in-the-path/v1", upstream.url());
    let mut command = isolated(&project, &["record"]);
    command.env("OPENAI_BASE_URL", format!("{address}?code=in-the-query"));
    let session = Session::start(command);
    let url = session.variables["OPENAI_BASE_URL"].replace('?', "/chat/completions?");
    let mut caller = Wire::post(&url, &json!({}));
    let (request, mut answer) = upstream.accept();
    answer.respond(404, "", request.first_line);
    assert_eq!(
        caller.message().text(),
        "POST /sk-in-the-path/v1/chat/completions?code=in-the-query HTTP/1.1"
    );
    assert!(!project.read("calls.jsonl").contains("in-the"));
    assert_eq!(recorded(&project).len(), 1);
}

#[test]
fn a_long_reply_is_kept_whole() {
    let (project, upstream) = (Project::new(&[]), Upstream::new());
    let session = Session::forwarding(&project, &upstream);
    let reply = chat_response(&"é".repeat(50_000));
    let mut caller = Wire::post(&session.chat_url(), &judge_request(GOOD));
    upstream.answer(200, &reply);
    assert!(caller.message().text() == reply);
    assert!(recorded(&project)[0]["response"] == reply);
}

#[test]
fn a_kill_loses_no_finished_call() {
    let (project, upstream) = (Project::new(&[]), Upstream::new());
    let session = Session::forwarding(&project, &upstream);
    (0..20).for_each(|_| judge_once(&session, &upstream, GOOD));
    drop(session);
    assert_eq!(recorded(&project).len(), 20);
}

#[test]
fn a_call_under_way_when_the_command_ends_is_kept_as_far_as_it_came() {
    let (project, upstream) = (Project::new(&[]), Upstream::new());
    let session = Session::forwarding(&project, &upstream);
    let mut caller = Wire::post(&session.chat_url(), &judge_request(GOOD));
    let mut answer = upstream.accept().1;
    answer.start_stream();
    answer.send_chunk("data: [DONE]\n\n");
    caller.message();
    caller.chunk();
    session.exit(0);
    let line = &recorded(&project)[0];
    assert_eq!(line["response"], "data: [DONE]\n\n");
    assert_eq!(line["error"], "the recording ended before the reply did");
}

#[test]
fn earlier_calls_stay_in_the_file_and_out_of_the_audit() {
    let (project, upstream) = (Project::new(&[]), Upstream::new());
    let run = |keys| {
        let session = Session::forwarding(&project, &upstream);
        judge_once(&session, &upstream, keys);
        session.exit(0)
    };
    assert_eq!([run(COLD).code, run(GOOD).code], [1, 0]);
    let third = run(COLD);
    assert!(third.stdout.contains("calls.jsonl:3"), "{third}");
    assert_eq!(recorded(&project).len(), 3);
}

#[test]
fn a_line_that_a_kill_cut_short_spoils_no_later_one() {
    let torn = r#"{"judge_lint_recording":1,"url":"/v1/chat/comp"#;
    let project = Project::new(&[("calls.jsonl", torn)]);
    let session = Session::offline(&project);
    session.chat(&judge_request(GOOD));
    assert_eq!(session.exit(0).code, 0);
    assert!(project.read("calls.jsonl").starts_with(&format!("{torn}\n{{")));
}

#[test]
fn a_file_of_another_kind_is_left_alone_and_the_command_is_not_run() {
    let others = [
        ("items.jsonl", "{\"id\": 1}\n"),
        ("log.jsonl", "{\"request\": \"{}\", \"response\": \"{}\"}\n"),
        ("newer.jsonl", "{\"judge_lint_recording\":2,\"url\":\"/\"}\n"),
    ];
    let project = Project::new(&others);
    let run =
        |out| Ran::of(&mut isolated(&project, &["record", "--out", out, "--", "echo", "ran"]));
    for (name, text) in others {
        let ran = run(name);
        assert_eq!((ran.code, &*ran.stdout, &*project.read(name)), (2, "", text));
    }
    assert_snapshot!(run("items.jsonl"), @"
    exit 2
    --- stderr
    error: items.jsonl is not a recording that this version of `judge-lint record` wrote, so it was left as it is
    help: name a new file to write
    ");
    assert_snapshot!(run("."), @"
    exit 2
    --- stderr
    error: cannot write .: it is not a regular file
    ");
}

#[test]
fn version_1_stays_readable() {
    let sample = repository().join("fixtures/record/version-1.jsonl");
    let ran = Project::new(&[]).run(&["audit", sample.to_str().unwrap(), "--format", "json"]);
    let summary = &ran.json()["summary"];
    let counts = ["reasoning_first", "verdict_first", "requests"].map(|key| summary[key].as_u64());
    assert_eq!(counts, [Some(1), Some(1), Some(2)], "{ran}");
}

#[test]
fn a_recording_that_is_given_to_report_gets_the_missing_step() {
    let ran = Project::fixture("record").run(&["report", "version-1.jsonl"]);
    assert!(ran.stderr.contains("judge-lint run --from version-1.jsonl --out run.jsonl"), "{ran}");
}
