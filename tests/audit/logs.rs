//! Text logs, rotated files, and files that are not read.

use serde_json::json;

use crate::calls::*;
use crate::support::Project;

const STAMP: &str = "2026-10-05 09:00:03 INFO [marker] (try 1) {pid}";

#[test]
fn a_response_is_read_however_it_was_printed() {
    let message = format!("{{'role': 'assistant', 'content': '{COLD}'}}");
    for printed in [
        format!("{{'id': 'a', 'choices': [{{'message': {message}, 'logprobs': None}}]}}"),
        format!(
            "ChatCompletion(id='a', choices=[Choice(message=Message(content='{COLD}', refusal=None))])"
        ),
        format!(
            "Message(content=[ToolUseBlock(input={}, name='check', type='tool_use')], stop_reason='tool_use')",
            COLD.replace('"', "'")
        ),
        format!("content='{COLD}' additional_kwargs={{}} response_metadata={{'model_name': 'm'}}"),
        format!(
            "GenerateContentResponse(\n  candidates=[\n    Candidate(\n      content=Content(parts=[Part(text=\"\"\"{COLD}\"\"\")]),\n      \
             finish_reason=<FinishReason.STOP: 'STOP'>\n    ),\n  ],\n  sdk_http_response=HttpResponse(headers=<dict len=9>)\n)"
        ),
        "{\n  id: 'a',\n  choices: [ { message: { content: 'Score: 2\\n' +\n    'Reason: It is late.' } } ]\n}".to_owned(),
        format!("level=info judge_output={}", json!(COLD)),
        format!("raw reply: {COLD}"),
        format!("reply:\n{:#}", chat("a", COLD)),
    ] {
        let log = format!("{STAMP} start\n{STAMP} {printed}\n{STAMP} saved {WARM}\n");
        for (name, log) in [("app.log", log.clone()), ("out.txt", log.replace('\n', "\r\n"))] {
            assert_eq!(audit_file(name, &log), ONE_COLD, "{log}");
        }
    }
}

#[test]
fn indented_bodies_are_whole_and_placed_in_a_long_log() {
    let entry = |id: usize| {
        format!("{STAMP} reply {:#}\n", chat(&id.to_string(), if id == 2999 { COLD } else { WARM }))
    };
    let project = Project::new(&[("app.log", &(0..6000).map(entry).collect::<String>())]);
    let ran = project.run(&["audit", "app.log", "--format", "json"]);
    assert_eq!(digest(&ran), "exit 1: 5999 warm, 1 cold; error verdict-first");
    let line = ran.json()["findings"][0]["line"].as_u64().unwrap() as usize;
    assert_eq!((line - 1) / entry(0).lines().count(), 2999);
}

#[test]
fn a_log_that_was_truncated_under_its_writer_is_read() {
    assert_eq!(audit_file("app.log", format!("\0\0\0{STAMP} {}\n", chat("a", COLD))), ONE_COLD);
}

#[test]
fn rotated_files_are_found_in_a_folder() {
    let project = Project::new(&[]);
    let names = [
        "calls.jsonl.1", "app.log.2026-10-05", "app.log-20261005", "app.log.2026-10-05_09",
        "libz.so.1",
    ];
    for name in names {
        project.write(name, lines([chat(name, WARM)]));
    }
    project.write("app.log.2.gz", gzip(lines([chat("zipped", WARM)])));
    assert_eq!(audit(&project, &["."]), "exit 0: 5 warm");
}

#[test]
fn a_type_of_file_that_is_not_read_is_named() {
    let project = Project::new(&[
        ("calls.jsonl", &lines([chat("a", WARM)])),
        ("traces", "SQLite format 3\0"),
    ]);
    project.write("runs.pkl", b"\x80\x04");
    project.write("scores.xlsx", zip(&[("[Content_Types].xml", String::new())]));
    let said = |path| project.run(&["audit", path, "--format", "concise"]).stdout;
    assert!(said("traces").contains("SQLite is not read; export the table"));
    assert!(said("runs.pkl").contains("a pickle is not read"));
    assert!(said("scores.xlsx").contains("Excel is not read"), "{}", said("scores.xlsx"));
    assert!(
        said(".")
            .starts_with("Skipped 2 files of a type that is not read: ./runs.pkl, ./scores.xlsx\n")
    );
}

#[test]
fn an_entry_may_hold_a_request_and_several_replies() {
    let log = format!("{STAMP} sent {} got {}\n", request(warm_schema()), chat("a", WARM));
    assert_eq!(audit_file("app.log", log), ONE_WARM);
    let log = format!("{STAMP}{}\n", format!(" raw {WARM}").repeat(3));
    assert_eq!(audit_file("app.log", log), "exit 0: 3 warm");
}

#[test]
fn printed_responses_are_read_from_a_column_or_from_bare_lines() {
    let choice =
        r"Choice(message=Message(content='Score: 2\nReason: It is late.', role='assistant'))";
    let printed = format!("ChatCompletion(id='a', choices=[{choice}])");
    assert_eq!(audit_file("table.csv", format!("id,result\n1,\"{printed}\"\n")), ONE_COLD);
    let dict =
        |id| format!("{{'id': '{id}', 'choices': [{{'message': {{'content': '{WARM}'}}}}]}}\n");
    assert_eq!(audit_file("out.txt", (0..3).map(dict).collect::<String>()), "exit 0: 3 warm");
}
