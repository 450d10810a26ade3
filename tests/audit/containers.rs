//! The files that hold calls.

use serde_json::{Value, json};

use crate::calls::*;
use crate::support::Project;

fn hex(bytes: &[u8]) -> String {
    data_encoding::HEXLOWER.encode(bytes)
}

/// One stored block, then an empty last one.
fn brotli(bytes: &[u8]) -> Vec<u8> {
    let header = ((bytes.len() as u32 - 1) << 4 | 1 << 20).to_le_bytes();
    [&header[..3], bytes, &[3]].concat()
}

#[test]
fn cassettes_pair_each_body_with_its_request() {
    let (sent, body) = (request(warm_schema()), chat("a", COLD).to_string());
    let vcr = |body: String| {
        format!(
            "interactions:\n- request:\n    body: '{sent}'\n  response:\n    headers: !!python/tuple [a]\n    body:\n      {body}\n"
        )
    };
    let binary = |bytes: Vec<u8>| vcr(format!("string: !!binary |\n        {}", base64(bytes)));
    for cassette in [
        vcr(format!("string: '{body}'")),
        binary(gzip(&body)),
        binary(brotli(body.as_bytes())),
        binary(zstd::encode_all(body.as_bytes(), 1).unwrap()),
        vcr(format!("string: !binary |-\n        {}", base64(&body)))
            .replace("interactions", "---\nhttp_interactions"),
        vcr(format!("base64_string: |\n        {}", base64(&body))),
        format!(
            "version: 2\nbody: &shared '{body}'\ninteractions:\n- request: {{body: '{sent}'}}\n  response: {{body: *shared}}\n"
        ),
        format!("when:\n  path: /\n---\nwhen:\n  body: '{sent}'\nthen:\n  body: '{body}'\n"),
    ] {
        assert_eq!(audit_file("cassette.yaml", &cassette), ONE_REORDERED, "{cassette}");
    }
}

#[test]
fn http_archives_may_encode_their_bodies() {
    let (sent, body) = (request(warm_schema()), chat("a", COLD).to_string());
    let packed = gzip(&body);
    let har = |text: String| {
        let response = json!({"headers": [], "content": {"text": text}});
        json!({"log": {"entries": [exchange(json!({"postData": {"text": sent.to_string()}}), response)]}})
    };
    let nock = |response: Value| json!([{"scope": "s", "body": sent, "response": response, "rawHeaders": []}]);
    let chunks =
        |encode: fn(&[u8]) -> String| json!(packed.chunks(50).map(encode).collect::<Vec<_>>());
    for recording in [
        har(body.clone()),
        har(base64(&body)),
        har(chunks(hex).to_string()),
        har(chunks(|bytes| base64(bytes)).to_string()),
        nock(parsed(&body)),
        nock(chunks(hex)),
    ] {
        assert_eq!(
            audit_file("recording.json", format!("{recording:#}")),
            ONE_REORDERED,
            "{recording}"
        );
    }
}

#[test]
fn another_services_body_is_no_reply() {
    let response =
        json!({"headers": {}, "body": {"string": r#"{"score": 1, "comment": "Nice."}"#}});
    assert_eq!(audit_record(json!({"response": response})), "exit 2: nothing");
}

#[test]
fn home_made_logs_keep_the_request_under_any_name() {
    let (sent, response) = (request(warm_schema()), chat("a", COLD));
    let settings = json!({"response_format": sent["response_format"]});
    for record in [
        json!({"deep": {"judgeRequest": sent.to_string(), "rawResponse": response.to_string()}}),
        json!([sent, response, {"row": 1}]),
        json!({"payload": sent, "result": {"payload": response}}),
        json!({"request_1": {"body": sent, "response": response}}),
        json!({"messages": sent["messages"], "model_parameters": settings, "response": response}),
        json!({"input": {"inputBodyJson": sent}, "output": {"outputBodyJson": response}}),
        json!({"request": sent, "output": COLD}),
    ] {
        assert_eq!(audit_record(record.clone()), ONE_REORDERED, "{record}");
    }
    assert_eq!(
        audit_file("app.log", format!("INFO started {{pid}}\nINFO got {response}\n")),
        ONE_COLD
    );
}

#[test]
fn prompts_examples_and_parsed_copies_are_never_judgments() {
    let turns = json!([{"role": "user", "content": COLD}, {"role": "assistant", "content": COLD}, {"role": "user", "content": "x"}]);
    for record in [
        json!({"judge_prompt": format!("Reply like {COLD}"), "expected_output": COLD, "parsed": COLD}),
        json!({"id": 1, "score": 0, "reason": "No.", "result": parsed(COLD)}),
        json!({"messages": turns, "examples": [{"output": COLD}]}),
        json!({"gradingResult": {"pass": true, "score": 1, "reason": COLD}}),
    ] {
        assert_eq!(audit_record(record.clone()), "exit 2: nothing", "{record}");
    }
}

#[test]
fn a_bare_reply_is_read_from_a_file_or_standard_input() {
    for reply in [
        COLD.to_owned(),
        format!("[{WARM}, {COLD}]"),
        format!("{WARM}\n{COLD}\n"),
        format!("Like this:\n{WARM}\nMine:\n```json\n{:#}\n```\n", parsed(COLD)),
        format!(r#"{{"results": [{COLD}]}}"#),
        COLD.replace('"', "'"),
    ] {
        let piped = Project::new(&[]).run_with_input(&["audit", "-", "--format", "json"], &reply);
        assert_eq!([audit_file("reply.txt", &reply), digest(&piped)], [ONE_COLD; 2], "{reply}");
    }
    assert_eq!(audit_file("reply.txt", "The first is better."), "exit 2: 1 other");
}

#[test]
fn standard_input_may_hold_any_container() {
    let (log, cell) = (lines([chat("a", COLD), chat("b", "Hello.")]), COLD.replace('"', "\"\""));
    let cassette = format!("interactions:\n- response:\n    body: '{}'\n", chat("a", COLD));
    let run = |input: &[u8]| {
        digest(&Project::new(&[]).run_with_input(&["audit", "-", "--format", "json"], input))
    };
    assert_eq!(run(&gzip(log)), "exit 1: 1 cold, 1 other; error verdict-first");
    assert_eq!(run(format!("id,output\n1,\"{cell}\"\n").as_bytes()), ONE_COLD);
    assert_eq!(run(cassette.as_bytes()), ONE_COLD);
    assert_eq!(run(&zip(&[("reply.txt", COLD.into())])), ONE_COLD);
}

#[test]
fn tables_are_read_as_spreadsheets_save_them() {
    let cell = format!("\"{}\"", COLD.replace('"', "\"\""));
    for table in [
        format!("prompt,output\n{cell},{cell}\n"),
        format!("\u{feff}Judge run, March\r\n\r\nid;prompt;output\r\n;;\r\n1;{cell};{cell}\r\n"),
        format!("id\toutput\n1\t{COLD}\n"),
        format!(",prompt,anything\n0,{cell},{cell}\n"),
        format!("{cell}\n"),
        format!("id,output\n1\0\0,{cell}\n"),
    ] {
        assert_eq!(audit_file("table.csv", &table), ONE_COLD, "{table}");
    }
    assert_eq!(audit_file("table.csv", format!("id,prompt\n1,{cell}\n")), "exit 2: nothing");
}

#[test]
fn utf16_and_zstd_are_decoded() {
    let log = lines([chat("a", COLD)]);
    let wide: Vec<u8> =
        format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(audit_file("calls.jsonl", wide), ONE_COLD);
    assert_eq!(
        audit_file("calls.jsonl.zst", zstd::encode_all(log.as_bytes(), 1).unwrap()),
        ONE_COLD
    );
}

#[test]
fn a_large_document_is_split_wherever_its_list_is() {
    let calls: Vec<_> = (0..20_000)
        .map(|id| chat(&id.to_string(), if id == 19_000 { COLD } else { WARM }))
        .collect();
    for document in [json!(calls), json!({"run": {"judged": calls, "done": "yes"}})] {
        assert_eq!(
            audit_file("calls.json", document.to_string()),
            "exit 1: 19999 warm, 1 cold; error verdict-first"
        );
    }
}

#[test]
fn batch_output_joins_only_an_unambiguous_input_in_its_folder() {
    let input = |id| json!({"custom_id": id, "params": request(warm_schema())});
    let output =
        |id| json!({"custom_id": id, "result": {"type": "succeeded", "message": chat(id, COLD)}});
    let project = Project::new(&[
        ("a/answers.jsonl", &lines(["once", "twice", "elsewhere"].map(output))),
        ("a/sent.jsonl", &lines(["once", "twice", "twice"].map(input))),
        ("b/sent.jsonl", &lines([input("elsewhere"), input("once")])),
    ]);
    assert_eq!(
        audit(&project, &["."]),
        "exit 1: 3 cold, 2 sent; error reordered-keys (emitted); error verdict-first x2"
    );
}

#[test]
fn a_folder_gives_up_only_its_recordings() {
    let project = Project::new(&[
        (".gitignore", "runs\n"),
        ("runs/calls.jsonl", &lines([chat("a", WARM)])),
        ("judge_prompt.txt", COLD),
        ("notes.md", COLD),
        ("requirements.txt", "openai\n"),
        ("settings.json", r#"{"retries": 3, "why": "The API is flaky."}"#),
        ("node_modules/x/reply.json", COLD),
    ]);
    assert_eq!(audit(&project, &[".", "runs/calls.jsonl"]), ONE_WARM);
}

#[test]
fn lines_keep_their_numbers_across_the_sections_of_a_large_file() {
    // Lines of 1 KiB end exactly where sections do, and the long one spans several.
    let padded = |line: usize, width: usize| {
        let call = chat(&line.to_string(), if line.is_multiple_of(1024) { COLD } else { WARM });
        format!("{call}{}\n", " ".repeat(width - 1 - call.to_string().len()))
    };
    let log: String =
        (1..=4096).map(|line| padded(line, if line == 2500 { 3_000_000 } else { 1024 })).collect();
    let ran = Project::new(&[("calls.jsonl", log.trim_end())]).run(&["audit", "."]);
    assert!(
        ran.stdout.contains("calls.jsonl:1024\n")
            && ran.stdout.contains("lines 2048, 3072, 4096\n"),
        "{ran}"
    );
    assert!(ran.stdout.contains("4092 reasoning-first, 4 verdict-first"), "{ran}");
}

#[test]
fn a_comment_or_a_fence_around_records_changes_nothing() {
    let call = chat("a", COLD);
    assert_eq!(audit_file("calls.jsonl", format!("# run 1\n```json\n{call}\n```\n")), ONE_COLD);
    assert_eq!(audit_file("calls.json", format!("// run 1\n```json\n[{call:#}]\n```\n")), ONE_COLD);
}

#[test]
fn odd_lines_in_a_regular_log_are_each_seen() {
    let line = |number: usize| {
        let call = |text| chat(&number.to_string(), text).to_string();
        match number {
            700 => call(COLD),
            1400 => call(WARM).replace("\"stop\"", "\"length\"").replace("pass\\\"}", "pa"),
            2100 => call(WARM).replace("\"model\":", "\"model\" "),
            2800 => json!({"id": "2800", "error": {"message": "Slow down."}}).to_string(),
            3500 => anthropic_tool(COLD).to_string(),
            4200 => call(WARM) + &chat("second", COLD).to_string(),
            _ => call(WARM),
        }
    };
    let log: String = (1..=5000).map(|number| line(number) + "\n").collect();
    let ran =
        Project::new(&[("calls.jsonl", &log)]).run(&["audit", ".", "--format", "concise", "--all"]);
    insta::assert_snapshot!(ran);
}

#[test]
fn a_harness_report_in_a_folder_is_no_reply() {
    let metrics: serde_json::Value =
        (0..20).map(|at| (format!("metric_{at}"), json!(0.5))).collect();
    let project = Project::new(&[
        ("long.json", &json!({"score": 0.5, "metrics": metrics, "analysis": "Fair."}).to_string()),
        ("short.json", r#"{"model_name": "m", "score": 0.5, "analysis": "Fair."}"#),
    ]);
    assert_eq!(audit(&project, &["."]), "exit 2: nothing");
}
