//! Neither end can tell that the recorder is there.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use crate::session::*;
use crate::support::Project;
use crate::wire::{Upstream, Wire};

fn start() -> (Project, Upstream, Session) {
    let (project, upstream) = (Project::new(&[]), Upstream::new());
    let session = Session::forwarding(&project, &upstream);
    (project, upstream, session)
}

#[test]
fn bytes_statuses_and_headers_pass_unchanged() {
    let (project, upstream, session) = start();
    let (request, response) =
        ("{ \"z\" : 1.0,\n\"a\":\"\\u00e9é\" }", "{ \"error\" : \"slow down\" }\n");
    let url = format!("{}?a=%20&b", session.chat_url());
    let mut caller = Wire::request("POST", &url, "x-team: a\r\nx-team: b\r\n", request);

    let (seen, mut answer) = upstream.accept();
    assert_eq!(seen.first_line, "POST /v1/chat/completions?a=%20&b HTTP/1.1");
    let host = upstream.url().replace("http://", "host: ");
    let length = format!("content-length: {}", request.len());
    assert_eq!(seen.headers, [&length, &host, "x-team: a", "x-team: b"]);
    assert_eq!(seen.text(), request);

    answer.respond(429, "retry-after: 7\r\nset-cookie: a=1\r\nset-cookie: b=2\r\n", response);
    let got = caller.message();
    assert_eq!((got.status(), got.text()), (429, response));
    let length = format!("content-length: {}", response.len());
    assert_eq!(got.headers, [&length, "retry-after: 7", "set-cookie: a=1", "set-cookie: b=2"]);
    let line = json!({
        "judge_lint_recording": 1,
        "url": format!("{}/v1/chat/completions", upstream.url()),
        "status": 429,
        "request": request,
        "response": response,
    });
    assert_eq!(project.read("calls.jsonl"), format!("{line}\n"));
}

#[test]
fn calls_share_a_connection_to_the_upstream() {
    let (_project, upstream, session) = start();
    let mut first = Wire::post(&session.chat_url(), &json!(1));
    let mut connection = upstream.accept().1;
    connection.send("HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n{}");
    first.message();
    let _second = Wire::post(&session.chat_url(), &json!(2));
    assert_eq!(connection.message().text(), "2");
}

#[test]
fn a_zipped_reply_passes_zipped_and_is_recorded_plain() {
    let (project, upstream, session) = start();
    let mut zipper = GzEncoder::new(Vec::new(), Compression::default());
    zipper.write_all(judge_response(GOOD).as_bytes()).unwrap();
    let zipped = zipper.finish().unwrap();

    let mut caller =
        Wire::request("POST", &session.chat_url(), "accept-encoding: gzip, br\r\n", "{}");
    let (seen, mut answer) = upstream.accept();
    answer.respond(200, "content-encoding: gzip\r\n", &zipped);
    let got = caller.message();
    assert!(seen.headers.contains(&"accept-encoding: gzip, br".into()));
    assert!(got.headers.contains(&"content-encoding: gzip".into()));
    assert_eq!(got.body, zipped);
    assert_eq!(recorded(&project)[0]["response"], judge_response(GOOD));
}

#[test]
fn many_streams_pass_at_once_each_event_as_it_comes() {
    let (project, upstream, session) = start();
    let open = |number: usize| {
        let mut caller = Wire::post(&session.chat_url(), &json!({"number": number}));
        let mut answer = upstream.accept().1;
        answer.start_stream();
        assert_eq!(caller.message().status(), 200);
        (caller, answer)
    };
    let mut streams: Vec<_> = (0..64).map(open).collect();
    for event in ["data: NUMBER\n\n", "data: [DONE]\n\n", ""] {
        for (number, (caller, answer)) in streams.iter_mut().enumerate() {
            let event = event.replace("NUMBER", &number.to_string());
            answer.send_chunk(&event);
            assert_eq!(caller.chunk(), Some(event));
        }
    }
    let lines = recorded(&project);
    assert_eq!(lines.len(), 64);
    for (number, line) in lines.iter().enumerate() {
        assert_eq!(line["request"], json!({"number": number}).to_string());
        assert_eq!(line["response"], format!("data: {number}\n\ndata: [DONE]\n\n"));
    }
}

#[test]
fn a_stream_that_breaks_breaks_for_the_caller_too() {
    let (project, upstream, session) = start();
    let mut caller = Wire::post(&session.chat_url(), &judge_request(GOOD));
    let mut answer = upstream.accept().1;
    answer.start_stream();
    answer.send_chunk("data: 1\n\n");
    drop(answer);
    caller.message();
    assert_eq!([caller.chunk(), caller.chunk()], [Some("data: 1\n\n".into()), None]);
    let line = &recorded(&project)[0];
    assert_eq!(line["response"], "data: 1\n\n");
    assert!(line["error"].as_str().unwrap().starts_with("the reply broke off"));
}

#[test]
fn other_requests_pass_and_are_not_recorded() {
    let (project, upstream, session) = start();
    let upload: Vec<u8> = (0..=255).cycle().take(3 << 20).collect();
    for (method, path, body) in [
        ("GET", "/models", &[][..]),
        ("GET", "/chat/completions", &[]),
        ("POST", "/files", &upload),
    ] {
        let mut caller = Wire::request(method, &session.url("OPENAI_BASE_URL", path), "", body);
        let seen = upstream.answer(200, b"\xff\x00");
        assert_eq!(seen.first_line, format!("{method} /v1{path} HTTP/1.1"));
        assert!(seen.body == body);
        assert_eq!(caller.message().body, b"\xff\x00");
    }
    assert_eq!(project.read("calls.jsonl"), "");
    let note = format!("did not record {}/v1/files", upstream.url());
    assert!(session.exit(0).stderr.contains(&note));
}

#[test]
fn a_redirect_is_left_to_the_caller() {
    let (_project, upstream, session) = start();
    let mut caller = Wire::post(&session.chat_url(), &judge_request(GOOD));
    let location = format!("location: {}/elsewhere", upstream.url());
    upstream.accept().1.respond(307, &format!("{location}\r\n"), "");
    let got = caller.message();
    assert_eq!(got.status(), 307);
    assert!(got.headers.contains(&location));
}

#[test]
fn an_upstream_that_gives_no_answer_is_named() {
    let (project, upstream, session) = start();
    let mut caller = Wire::post(&session.chat_url(), &judge_request(GOOD));
    drop(upstream.accept());
    let got = caller.message();
    let why = format!("no answer from {}", upstream.url());
    assert_eq!(got.status(), 502);
    assert!(got.json()["error"]["message"].as_str().unwrap().contains(&why));
    assert_eq!(recorded(&project)[0].get("response"), None);
    assert!(session.exit(0).stderr.contains(&why));
}

#[test]
fn a_listener_forwards_a_bare_path_by_its_api() {
    let (project, openai, anthropic) = (Project::new(&[]), Upstream::new(), Upstream::new());
    let mut command = isolated(&project, &["record", "--listen", "127.0.0.1:0"]);
    command.env("OPENAI_BASE_URL", format!("{}/llm/v1", openai.url()));
    let mut session = Session::spawn(command.env("ANTHROPIC_BASE_URL", anthropic.url()));
    let url = session.line();
    for (path, upstream, expected) in [
        ("/v1/chat/completions", &openai, "POST /llm/v1/chat/completions HTTP/1.1"),
        ("/v1/messages", &anthropic, "POST /v1/messages HTTP/1.1"),
    ] {
        let mut caller = Wire::post(&format!("{url}{path}"), &judge_request(GOOD));
        assert_eq!(upstream.answer(200, judge_response(GOOD)).first_line, expected);
        assert_eq!(caller.message().status(), 200);
    }
    assert_eq!(Wire::request("GET", &format!("{url}/nothing"), "", "").message().status(), 404);
    session.signal("TERM");
    assert_eq!(session.wait().code, 0);
}
