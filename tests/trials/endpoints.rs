//! The three APIs, keys, retries and the probe.

use std::sync::{Barrier, Mutex};
use std::time::{Duration, Instant};

use insta::assert_snapshot;
use serde_json::json;

use crate::mock::{Answer, Mock, judge_lint, lines, numbered_items, project, report, status};
use crate::support::Ran;

const KEY: &str = "sk-made-up-0123456789";

#[test]
fn each_api_gets_its_own_path_key_and_body() {
    let mut shown = String::new();
    for (api, option) in [
        ("openai", "reasoning_effort=low"),
        ("anthropic", "max_tokens=50"),
        ("gemini", "generationConfig.maxOutputTokens=50"),
    ] {
        let (project, mock) = (project(), Mock::obedient());
        project.write("prompt.txt", "Judge {{ id }}.");
        let words = format!(
            "--arms reasoning-first --api {api} --api-key-env MY_KEY --temperature 0 --option {option}"
        );
        assert_eq!(Ran::of(mock.command(&project, &words).env("MY_KEY", KEY)).code, 0);
        let first = &mock.requests()[0];
        let telling =
            |line: &&str| ["post", KEY, "anthropic-version"].iter().any(|word| line.contains(word));
        shown += &format!(
            "{}\n{}\n\n",
            first.head.lines().filter(telling).collect::<Vec<_>>().join("\n"),
            first.text
        );
        let arm = &report(&project, "run.jsonl")["arms"]["reasoning-first"];
        assert_eq!(
            (&arm["judgments"], &arm["output_tokens_per_judgment"]),
            (&json!(4), &json!(10.0))
        );
    }
    assert_snapshot!(shown, @r#"
    post /v1/chat/completions http/1.1
    authorization: bearer sk-made-up-0123456789
    {"model":"m","messages":[{"role":"user","content":"Judge loan-quote."}],"temperature":0.0,"response_format":{"type":"json_schema","json_schema":{"name":"Citation","strict":true,"schema":{"title":"Citation","type":"object","properties":{"reasoning":{"type":"string","maxLength":120},"verdict":{"type":"string","enum":["pass","fail"]}},"required":["reasoning","verdict"],"additionalProperties":false}}},"reasoning_effort":"low"}

    post /v1/messages http/1.1
    x-api-key: sk-made-up-0123456789
    anthropic-version: 2023-06-01
    {"model":"m","max_tokens":50,"messages":[{"role":"user","content":"Judge loan-quote."}],"temperature":0.0,"output_config":{"format":{"type":"json_schema","schema":{"title":"Citation","type":"object","properties":{"reasoning":{"type":"string","description":"maxLength: 120"},"verdict":{"type":"string","enum":["pass","fail"]}},"required":["reasoning","verdict"],"additionalProperties":false}}}}

    post /v1beta/models/m:generatecontent http/1.1
    x-goog-api-key: sk-made-up-0123456789
    {"contents":[{"role":"user","parts":[{"text":"Judge loan-quote."}]}],"generationConfig":{"temperature":0.0,"responseMimeType":"application/json","responseJsonSchema":{"title":"Citation","type":"object","properties":{"reasoning":{"type":"string","description":"maxLength: 120"},"verdict":{"type":"string","enum":["pass","fail"]}},"required":["reasoning","verdict"],"additionalProperties":false,"propertyOrdering":["reasoning","verdict"]},"maxOutputTokens":50}}
    "#);
}

#[test]
fn a_base_url_may_hold_the_version_or_not() {
    for (api, base, path) in [
        ("openai", "/v1/", "/v1/chat/completions"),
        ("openai", "/gateway?version=2", "/gateway/chat/completions?version=2"),
        ("openai", "/v1/chat/completions", "/v1/chat/completions"),
        ("anthropic", "/v1", "/v1/messages"),
        ("gemini", "/v1beta", "/v1beta/models/m:generatecontent"),
    ] {
        let mock = Mock::obedient();
        mock.run(
            &project(),
            &format!("--arms as-written --api {api} --base-url {}{base}", mock.url),
        );
        assert!(mock.requests()[0].head.starts_with(&format!("post {path} ")), "{api} {base}");
    }
}

#[test]
fn the_run_file_has_the_exact_bodies_and_no_secret() {
    let project = project();
    let mock = Mock::new(|request| match request.number {
        1 => status(400, "", &format!("too long for {KEY}")),
        _ => request.obey(),
    });
    let words = format!("--arms as-written --base-url {}/v1?key=query-secret", mock.url);
    let ran = Ran::of(mock.command(&project, &words).env("OPENAI_API_KEY", KEY));
    let (file, first) = (project.read("run.jsonl"), &mock.requests()[0]);
    assert!(first.head.contains(KEY) && ran.stderr.contains("too long for [key]"));
    assert!([KEY, "query-secret"].iter().all(|secret| !format!("{file}{ran}").contains(secret)));
    let lines = lines(&file);
    assert_eq!(lines[0]["judge_lint_run"], 1);
    assert_eq!(
        (&lines[5]["request"], &lines[5]["response"]),
        (&json!(first.text), &json!(first.obey().body))
    );
}

#[test]
fn no_secret_of_the_base_url_is_shown_or_stored_when_the_server_repeats_it() {
    let echo = r"no: sk-in-the-path, pass%2Fword, pass\/word, a\u002Bb-secret, bWU6cGFzcyUyRndvcmQ=, 2024-10-21";
    for code in [400, 401] {
        let project = project();
        let mock = Mock::new(move |request| match request.number {
            1 => Answer { status: code, headers: "", body: format!(r#"{{"error": "{echo}"}}"#) },
            _ => request.obey(),
        });
        let host = mock.url.replace("//", "//me:pass%2Fword@");
        let url = format!("{host}/sk-in-the-path/v1?api-version=2024-10-21&code=a%2Bb-secret");
        let ran = mock.run(&project, &format!("--arms as-written --base-url {url}"));
        assert!(ran.stderr.contains("no: [key], [key], [key], [key], [key], 2024-10-21"), "{ran}");
        let all = format!("{ran}{}", project.read("run.jsonl"));
        assert!(["in-the-path", "2Fword", "/word", "b-secret"].iter().all(|it| !all.contains(it)));
    }
}

#[test]
fn a_named_key_must_be_set() {
    let mock = Mock::obedient();
    assert_snapshot!(mock.run(&project(), "--arms as-written --api-key-env NO_SUCH_KEY"), @"
    exit 2
    --- stderr
    error: set NO_SUCH_KEY to the API key
    ");
    assert!(
        !mock
            .run(&project(), &format!("--arms as-written --api-key-env {KEY}"))
            .stderr
            .contains(KEY)
    );
    assert!(mock.requests().is_empty());
}

#[test]
fn a_wrong_key_or_model_stops_the_run_at_once_and_leaves_the_file_free() {
    let (project, mut shown) = (project(), String::new());
    for (code, headers, message) in [
        (401, "", "Incorrect key"),
        (404, "", "No such model"),
        (400, "", "API key not valid."),
        (429, "", "insufficient_quota"),
        (429, "retry-after: 3600\r\n", "Daily limit"),
        (307, "location: /elsewhere\r\n", "Moved"),
    ] {
        let mock = Mock::new(move |_| status(code, headers, message));
        shown += &mock.run(&project, "--arms verdict-first,reasoning-first").to_string();
        assert_eq!(mock.requests().len(), 1);
    }
    assert_snapshot!(shown, @"
    exit 2
    --- stderr
    error: MOCK/v1/chat/completions answered HTTP 401: Incorrect key
    help: check the key, and name its variable with --api-key-env
    exit 2
    --- stderr
    error: MOCK/v1/chat/completions answered HTTP 404: No such model
    help: check --model, --api and --base-url
    exit 2
    --- stderr
    error: MOCK/v1/chat/completions answered HTTP 400: API key not valid.
    help: check the key, and name its variable with --api-key-env
    exit 2
    --- stderr
    error: MOCK/v1/chat/completions answered HTTP 429: insufficient_quota
    help: check the account's credit, then resume with the same command
    exit 2
    --- stderr
    error: HTTP 429: Daily limit
    help: the server asks for a wait of 3600 s; then resume with the same command
    exit 2
    --- stderr
    error: MOCK/v1/chat/completions answered HTTP 307: Moved
    help: a redirect could carry the key elsewhere; give the final --base-url
    ");
    assert_eq!(Mock::obedient().run(&project, "--arms verdict-first --model right").code, 0);
}

#[test]
fn a_retry_waits_as_long_as_it_is_told() {
    let told = Mutex::new(None);
    let mock =
        Mock::new(move |request| match *told.lock().unwrap().get_or_insert_with(Instant::now) {
            _ if request.number == 0 => status(429, "retry-after: 1\r\n", "Slow down"),
            at if at.elapsed() < Duration::from_secs(1) => status(401, "", "Too early"),
            _ => request.obey(),
        });
    assert_snapshot!(mock.run(&project(), "--arms as-written"), @"
    exit 0
    4 judgments, 0 failed, 4 new calls. Next: judge-lint report run.jsonl
    ");
}

#[test]
fn a_silent_server_times_out() {
    let mock = Mock::new(|request| {
        std::thread::sleep(Duration::from_secs(30));
        request.obey()
    });
    assert_snapshot!(mock.run(&project(), "--arms as-written --timeout 1 --retries 1"), @"
    exit 2
    --- stderr
    error: MOCK/v1/chat/completions gives no reply for `as-written`, so the rest was not run: timeout: global
    help: check the server, and see the request with --dry-run
    ");
    assert_eq!(mock.requests().len(), 2);
}

#[test]
fn calls_run_side_by_side() {
    let all_three = Barrier::new(3);
    let mock = Mock::new(move |request| {
        if request.number > 0 {
            all_three.wait();
        }
        request.obey()
    });
    assert!(
        mock.run(&project(), "--arms as-written --timeout 20 --retries 0")
            .stdout
            .starts_with("4 judgments")
    );
}

#[test]
fn the_probe_stops_an_endpoint_that_sorts_keys_or_ignores_the_schema() {
    let sorts = Mock::new(|request| {
        let mut reply = request.filled();
        reply.sort_all_objects();
        request.say(&reply.to_string())
    });
    let chats = Mock::new(|request| request.say(&format!("Let me think. {}", request.filled())));
    let mut shown = String::new();
    for (mock, calls) in [(sorts, 4), (chats, 3), (Mock::new(|request| request.cut_off()), 6)] {
        let project = project();
        numbered_items(&project, 50);
        shown += &mock.run(&project, "--arms reasoning-first,verdict-first").to_string();
        assert_eq!(mock.requests().len(), calls);
        let mended = Mock::obedient().run(&project, "--arms reasoning-first,verdict-first");
        assert!(mended.stdout.starts_with("100 judgments, 0 failed"), "{mended}");
    }
    assert_snapshot!(shown, @r#"
    exit 2
    --- stderr
    error: MOCK/v1/chat/completions does not keep the order of `verdict-first`, so the rest was not run: the schema puts `verdict` before `reasoning`, but the reply has it after
    help: a proxy or server may sort the schema or ignore it, and a model may ignore its prompt
    exit 2
    --- stderr
    error: MOCK/v1/chat/completions ignores the schema of `reasoning-first`, so the rest was not run: the reply is not a JSON object: Let me think. {"reasoning":"Because.","verdict":"pass"}
    help: the server or model may lack structured output; llama.cpp has it only under --api openai
    exit 2
    --- stderr
    error: MOCK/v1/chat/completions cuts off the replies of `reasoning-first`, so the rest was not run: the reply stops before its end; raise the token limit with --option
    help: allow more tokens, or bound the schema's strings
    "#);
}

#[test]
fn audit_reads_a_run_file_of_any_api() {
    for api in ["openai", "anthropic", "gemini"] {
        let project = project();
        let answer = r#"{"verdict": "pass", "reasoning": "An item's text is no judgment."}"#;
        project.write("items.jsonl", json!({"id": 1, "passage": "p", "answer": answer, "score": 1, "reason": "Nor its fields."}).to_string());
        Mock::obedient().run(
            &project,
            &format!("--arms verdict-first,reasoning-first --repeats 2 --api {api}"),
        );
        let audit = &judge_lint(&project, "audit run.jsonl --format json").json()["summary"];
        assert_eq!(
            json!([audit["judgments"], audit["verdict_first"], audit["not_checked"]]),
            json!([4, 2, 0]),
            "{api}"
        );
    }
}

#[test]
fn an_exported_address_is_obeyed_unless_the_flag_gives_another() {
    let (project, exported, given) = (project(), Mock::obedient(), Mock::obedient());
    // With no key set, neither command could reach the provider.
    let run = |words: &str, url: &str| {
        let args: Vec<_> = words.split(' ').chain(["--api", "openai", "--model", "m"]).collect();
        Ran::of(crate::mock::command(&project, &args).env("OPENAI_BASE_URL", url))
    };
    let pairs = "run --items pairs.jsonl --arms standard --limit 1 --out run.jsonl";
    assert_eq!((run(pairs, &exported.url).code, exported.requests().len()), (0, 2));
    assert_eq!((run("probe", &exported.url).code, exported.requests().len()), (0, 4));
    run(&format!("probe --base-url {}", given.url), &exported.url);
    assert_eq!((given.requests().len(), exported.requests().len()), (2, 4));
    assert!(run("probe", "nowhere").stderr.contains("OPENAI_BASE_URL must look like"));
}
