//! Calls that give no judgment.

use insta::assert_snapshot;
use serde_json::json;

use crate::mock::{Answer, Mock, Request, numbered_items, project, report, status};

fn one_of_each(request: &Request) -> Answer {
    match (0..9).find(|item| request.prompt().contains(&format!("answer {item}."))).unwrap() {
        0 => request.refuse(),
        1 => request.say("```json\n{\"reasoning\": \"Fenced.\", \"verdict\": \"PASS\"}\n```"),
        2 => request.cut_off(),
        3 => request.with(&json!({"verdict": "maybe"})),
        4 => request.say(r#"{"verdict": "pass"}"#),
        5 => request.say(r#"{"verdict": "pass", "reasoning": "Late."}"#),
        6 => status(503, "retry-after: 0\r\n", "Busy"),
        7 => Answer { status: 200, headers: "", body: "<html>Sign in</html>".into() },
        _ => request.obey(),
    }
}

#[test]
fn each_kind_of_failure_is_counted_apart_and_is_no_judgment() {
    for api in ["openai", "anthropic", "gemini"] {
        let (project, mock) = (project(), Mock::new(one_of_each));
        numbered_items(&project, 9);
        let ran = mock.run(&project, &format!("--arms reasoning-first --api {api} --retries 2"));
        insta::allow_duplicates!(assert_snapshot!(ran, @r#"
        exit 1
        2 judgments, 7 failed, 9 new calls. Next: judge-lint report run.jsonl
        --- stderr
        warning: no reply (2), such as `6` in reasoning-first: HTTP 503: Busy
        warning: refused (1), such as `0` in reasoning-first: the model refused
        warning: cut off (1), such as `2` in reasoning-first: the reply stops before its end; raise the token limit with --option
        warning: off the schema (2), such as `3` in reasoning-first: `verdict` is "maybe", which the schema does not allow
        warning: out of order (1), such as `5` in reasoning-first: the schema puts `reasoning` before `verdict`, but the reply has it after
        help: the same command tries the calls without a reply again
        help: with a higher token limit, the same command makes only the cut-off calls again
        "#));
        assert_eq!(mock.requests().len(), 9 + 2);
        let arm = &report(&project, "run.jsonl")["arms"]["reasoning-first"];
        assert_eq!(json!([arm["judgments"], arm["failed"], arm["pass_rate"]]), json!([2, 7, 1.0]));
        assert_eq!(
            arm["failures"],
            json!({"error": 2, "refused": 1, "cut_off": 1, "invalid": 2, "reordered": 1})
        );
    }
}

#[test]
fn only_calls_without_a_reply_are_made_again() {
    let project = project();
    numbered_items(&project, 9);
    Mock::new(one_of_each).run(&project, "--arms reasoning-first --retries 0");
    let mended = Mock::obedient();
    assert!(
        mended
            .run(&project, "--arms reasoning-first")
            .stdout
            .starts_with("4 judgments, 5 failed, 2 new calls")
    );
}

#[test]
fn an_endpoint_that_goes_bad_stops_the_run() {
    let project = project();
    numbered_items(&project, 500);
    let mock = Mock::new(
        |request| if request.number < 5 { request.obey() } else { status(500, "", "Down") },
    );
    assert_snapshot!(mock.run(&project, "--arms as-written --retries 0"), @"
    exit 2
    --- stderr
    error: stopped after 12 items in a row failed in `as-written` (no reply): HTTP 500: Down
    help: mend the endpoint, then resume with the same command
    ");
    assert!(mock.requests().len() < 100);
    assert!(report(&project, "run.jsonl")["warnings"][0].as_str().unwrap().contains("unfinished"));
}
