//! The made-up replies of each API. The real clients parse them in `tests/clients`.

use insta::{assert_snapshot, with_settings};
use serde_json::{Value, json};

use crate::session::*;
use crate::support::{Project, Ran};
use crate::wire::Wire;

const CHAT: (&str, &str) = ("OPENAI_BASE_URL", "/chat/completions");
const RESPONSES: (&str, &str) = ("OPENAI_BASE_URL", "/responses");
const MESSAGES: (&str, &str) = ("ANTHROPIC_BASE_URL", "/v1/messages");
const GEMINI: (&str, &str) = ("GOOGLE_GEMINI_BASE_URL", "/v1beta/models/small:generateContent");
const INTERACTIONS: (&str, &str) = ("GOOGLE_GEMINI_BASE_URL", "/v1beta/interactions");
const OLLAMA: (&str, &str) = ("OLLAMA_HOST", "/api/chat");

/// For each API, a request with the schema as its format, and one with it as a tool.
fn requests(schema: &Value) -> Vec<((&'static str, &'static str), Value)> {
    let messages = json!([{"role": "user", "content": "Is 2 + 2 = 4?"}]);
    let contents = json!([{"role": "user", "parts": [{"text": "Is 2 + 2 = 4?"}]}]);
    let function = json!({"name": "Grade", "parameters": schema});
    let tools = json!([{"type": "function", "function": function}]);
    let format = json!({"type": "json_schema", "name": "Grade", "schema": schema});
    vec![
        (CHAT, asking_for(schema)),
        (CHAT, json!({"model": "small", "messages": messages, "tools": tools})),
        (RESPONSES, json!({"model": "small", "input": messages, "text": {"format": format}})),
        (
            RESPONSES,
            json!({"model": "small", "input": messages, "tools": [{"type": "function", "name": "Grade", "parameters": schema}]}),
        ),
        (
            MESSAGES,
            json!({"model": "small", "messages": messages, "output_config": {"format": format}}),
        ),
        (
            MESSAGES,
            json!({"model": "small", "messages": messages, "tools": [{"name": "Grade", "input_schema": schema}]}),
        ),
        (
            GEMINI,
            json!({"contents": contents, "generation_config": {"response_json_schema": schema}}),
        ),
        (GEMINI, json!({"contents": contents, "tools": [{"functionDeclarations": [function]}]})),
        (
            INTERACTIONS,
            json!({"model": "small", "input": "Is 2 + 2 = 4?", "response_format": {"type": "text", "schema": schema}}),
        ),
        (
            INTERACTIONS,
            json!({"model": "small", "input": "Is 2 + 2 = 4?", "tools": [{"type": "function", "name": "Grade", "parameters": schema}]}),
        ),
        (OLLAMA, json!({"model": "small", "messages": messages, "format": schema})),
        (OLLAMA, json!({"model": "small", "messages": messages, "tools": tools})),
    ]
}

fn replies(session: &Session, keys: [&str; 2], is_streamed: bool) -> String {
    let reply = |((variable, path), mut request): ((&str, &str), Value)| {
        let mut path = path.to_owned();
        match path == GEMINI.1 {
            true if is_streamed => {
                path = path.replace(":generateContent", ":streamGenerateContent?alt=sse")
            }
            true => {}
            false => request["stream"] = is_streamed.into(),
        }
        let got = Wire::post(&session.url(variable, &path), &request).message();
        format!("### {path} {} {}\n{}\n", got.status(), got.headers[1], got.text().trim_end())
    };
    requests(&judge_schema(keys)).into_iter().map(reply).collect()
}

#[test]
fn each_api_answers_formats_and_tools_whole_or_streamed() {
    let project = Project::new(&[]);
    let session = Session::offline(&project);
    with_settings!({filters => vec![("judge-lint-[0-9a-f]{8}", "judge-lint-ID")]}, {
        assert_snapshot!("whole", replies(&session, GOOD, false));
        assert_snapshot!("streamed", replies(&session, GOOD, true));
    });
}

#[test]
fn requests_are_judged_as_sent_and_made_up_replies_not_at_all() {
    for (keys, code) in [(GOOD, 0), (COLD, 1)] {
        let project = Project::new(&[]);
        let session =
            Session::start(isolated(&project, &["record", "--offline", "--format", "json"]));
        replies(&session, keys, false);
        replies(&session, keys, true);
        let ran = session.exit(0);
        let summary = &ran.json()["summary"];
        assert_eq!(
            (ran.code, &summary["requests"], &summary["judgments"]),
            (code, &json!(24), &json!(0)),
            "{ran}"
        );
        assert!(recorded(&project).iter().all(|line| line["made_up"] == true));
    }
}

/// The tools that an agent is told to run until it gets text, or calls `last`.
fn agent_loop(tools: &[&str], choice: Value, last: &str) -> Vec<String> {
    let project = Project::new(&[]);
    let session = Session::offline(&project);
    let declare = |&name: &&str| {
        let parameters = match name {
            "grade" => judge_schema(GOOD),
            _ => json!({"type": "object", "properties": {"path": {"type": "string"}}}),
        };
        json!({"type": "function", "function": {"name": name, "parameters": parameters}})
    };
    let tools: Value = tools.iter().map(declare).collect();
    let (mut messages, mut called) = (vec![json!({"role": "user", "content": "Go."})], Vec::new());
    while called.last().is_none_or(|name| name != last) {
        assert!(called.len() < 10, "the loop does not end: {called:?}");
        let request = json!({"messages": messages, "tools": tools, "tool_choice": choice});
        let message = session.chat(&request).json()["choices"][0]["message"].take();
        let Some(name) = message["tool_calls"][0]["function"]["name"].as_str() else { break };
        called.push(name.to_owned());
        messages.extend([message, json!({"role": "tool", "content": "ok"})]);
    }
    called
}

#[test]
fn an_agents_loop_ends_and_runs_no_tool_without_need() {
    assert_eq!(agent_loop(&["delete_file"], json!("auto"), ""), [""; 0]);
    assert_eq!(agent_loop(&["grade", "delete_file"], json!("auto"), ""), ["grade"]);
    assert_eq!(agent_loop(&["grade"], json!("none"), ""), [""; 0]);
    assert_eq!(
        agent_loop(&["final_result", "delete_file"], json!("required"), "final_result"),
        ["final_result"]
    );
    assert_eq!(
        agent_loop(&["Report", "search"], json!("required"), "Report"),
        ["search", "Report"]
    );
    let named = json!({"type": "function", "function": {"name": "search"}});
    assert_eq!(agent_loop(&["grade", "search"], named, "search"), ["search"]);
}

#[test]
fn a_reply_continues_a_prefill() {
    let project = Project::new(&[]);
    let session = Session::offline(&project);
    let prompt =
        json!({"role": "user", "content": format!("Use this schema: {}", judge_schema(GOOD))});
    let request = json!({"messages": [prompt, {"role": "assistant", "content": "{"}]});
    let response = Wire::post(&session.url(MESSAGES.0, MESSAGES.1), &request).message().json();
    assert_eq!(
        response["content"][0]["text"],
        r#""reasoning":"Made up by judge-lint.","grade":"pass"}"#
    );
}

#[test]
fn embeddings_are_made_up_and_what_is_not_is_reported() {
    let project = Project::new(&[]);
    let session = Session::offline(&project);
    let post =
        |path, body: &str| Wire::request("POST", &session.url(CHAT.0, path), "", body).message();
    let embedded = post("/embeddings", r#"{"input": ["a", "b"], "dimensions": 3}"#).json();
    assert_eq!(embedded["data"][1]["embedding"], json!([1.0, 0.0, 0.0]));
    assert_eq!(
        [post("/images/generations", "{}").status(), post(CHAT.1, "{").status()],
        [404, 400]
    );
    let ran = session.exit(0);
    assert!(ran.stderr.contains("no reply for /v1/images/generations (1 request)"), "{ran}");
}

#[test]
fn a_request_of_any_shape_gets_a_reply() {
    let project = Project::new(&[]);
    let session = Session::offline(&project);
    let odd = [
        json!(null),
        json!([]),
        json!({"messages": 1, "tools": [1, {"function": []}], "n": -1, "text": ""}),
    ];
    for (variable, path) in [CHAT, RESPONSES, MESSAGES, GEMINI, INTERACTIONS, OLLAMA] {
        for request in &odd {
            assert_eq!(Wire::post(&session.url(variable, path), request).message().status(), 200);
        }
    }
}

#[test]
fn calls_that_were_meant_for_a_private_server_are_not_replayed_to_the_provider() {
    let project = Project::new(&[(".env", "OPENAI_BASE_URL=https://me:secret@llm.example/v1")]);
    let session = Session::offline(&project);
    session.chat(&judge_request(COLD));
    session.exit(0);
    assert_eq!(recorded(&project)[0]["url"], "https://llm.example/v1/chat/completions");
    let replay = ["run", "--from", "calls.jsonl", "--out", "run.jsonl", "--dry-run"];
    let ran = Ran::of(&mut isolated(&project, &replay));
    assert!(ran.stderr.contains("these calls went to https://llm.example, not to"), "{ran}");
}
