//! `run --from`: which recorded calls are sent again, and where.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::mock::{Mock, command, judge_lint, lines, report};
use crate::support::{Project, Ran};

pub fn cold_schema(title: &str) -> Value {
    json!({"title": title, "type": "object", "additionalProperties": false, "required": ["verdict", "reasoning"],
        "properties": {"verdict": {"type": "string", "enum": ["pass", "fail"]}, "reasoning": {"type": "string"}}})
}

fn request(judge: &str, answer: &str) -> Value {
    json!({"model": "recorded", "temperature": 0.3, "max_completion_tokens": 90,
        "messages": [{"role": "system", "content": "Grade the answer."}, {"role": "user", "content": answer}],
        "response_format": {"type": "json_schema", "json_schema": {"name": judge, "strict": true, "schema": cold_schema(judge)}}})
}

pub fn chat_reply(id: &str, text: &str) -> Value {
    json!({"id": id, "choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}]})
}

fn call(judge: &str, id: &str, answer: &str) -> Value {
    json!({"request": request(judge, answer), "response": chat_reply(id, r#"{"verdict": "pass", "reasoning": "Fine."}"#)})
}

pub fn recording(calls: impl IntoIterator<Item = Value>) -> Project {
    Project::new(&[(
        "calls.jsonl",
        &calls.into_iter().map(|call| format!("{call}\n")).collect::<String>(),
    )])
}

fn three_calls() -> Project {
    recording([
        call("Grade", "r1", "One."),
        call("Grade", "r2", "Two."),
        call("Grade", "r3", "One."),
        call("Grade", "r4", "Four."),
    ])
}

pub fn replay(mock: &Mock, project: &Project, words: &str) -> Ran {
    let words = format!(
        "run --from calls.jsonl --out run.jsonl --concurrency 1 --base-url {} {words}",
        mock.url
    );
    mock.masked(judge_lint(project, &words))
}

fn ids(project: &Project) -> Vec<Value> {
    let items =
        lines(&project.read("run.jsonl")).into_iter().map(|mut line| line["input"]["id"].take());
    items.filter(|id| !id.is_null()).collect()
}

#[test]
fn each_distinct_request_is_sent_as_it_was_and_in_the_other_order() {
    let (project, mock) = (three_calls(), Mock::obedient());
    assert_snapshot!(replay(&mock, &project, ""), @"
    exit 0
    6 judgments, 0 failed, 6 new calls. Next: judge-lint report run.jsonl
    ");
    let requests = mock.requests();
    assert_eq!(requests[0].text, request("Grade", "One.").to_string());
    assert_eq!(requests[1].keys(), ["reasoning", "verdict"]);
    let mut restored = requests[1].body.clone();
    restored["response_format"]["json_schema"]["schema"]["required"] =
        json!(["verdict", "reasoning"]);
    assert_eq!(restored, requests[0].body);
    assert_eq!(ids(&project), ["r1", "r2", "r4"]);
    let start = &lines(&project.read("run.jsonl"))[0]["run"];
    assert_eq!(
        json!([start["judge"], start["model"], start["arms"]]),
        json!(["Grade", "recorded", ["as-written", "reasoning-first"]])
    );
    assert!(replay(&mock, &project, "").stdout.contains("0 new calls"));
}

#[test]
fn a_run_of_a_few_grows_and_takes_labels_at_no_cost() {
    let (project, mock) = (three_calls(), Mock::obedient());
    assert!(replay(&mock, &project, "--limit 1").stdout.starts_with("2 judgments"));
    assert!(replay(&mock, &project, "").stdout.contains("4 new calls"));
    project.write("labels.csv", "\u{feff}ID;Label\r\nr3;pass\r\nr2;fail\r\nr4;\r\nr9;pass\r\n");
    assert_snapshot!(replay(&mock, &project, "--labels labels.csv"), @"
    exit 0
    6 judgments, 0 failed, 0 new calls. Next: judge-lint report run.jsonl
    --- stderr
    warning: labels.csv has 1 id that no call of this judge has, such as `r9`
    ");
    assert_eq!(report(&project, "run.jsonl")["arms"]["as-written"]["agreement"], 0.5);
    assert!(replay(&mock, &project, "--repeats 2").stdout.contains("6 new calls"));
    assert_eq!(
        report(&project, "run.jsonl")["arms"]["as-written"]["agreement"],
        0.5,
        "the labels stay"
    );
}

#[test]
fn labels_that_fit_no_call_or_contradict_each_other_stop_the_run() {
    let (project, mock, mut shown) = (three_calls(), Mock::obedient(), String::new());
    for labels in ["id,label\n1,pass\n", "id,label\nr1,pass\nr3,fail\n"] {
        project.write("labels.csv", labels);
        shown += &replay(&mock, &project, "--labels labels.csv").stderr;
    }
    assert!(mock.requests().is_empty());
    assert_snapshot!(shown, @"
    error: labels.csv gives no `label` for any call of this judge
    help: an `id` is the call's custom_id, else its response's id, else its place; the first is `r1`
    error: labels.csv:3: `r3` is labelled `fail`, but the same request was labelled `pass` above
    ");
}

#[test]
fn an_id_is_the_custom_id_or_the_responses_or_else_the_place() {
    let batch = json!({"custom_id": "mine", "method": "POST", "url": "/v1/chat/completions", "body": request("Grade", "One.")});
    let project = recording([batch, call("Grade", "r2", "Two."), request("Grade", "Three.")]);
    replay(&Mock::obedient(), &project, "");
    assert_eq!(ids(&project), ["mine", "r2", "calls.jsonl:3"]);
}

#[test]
fn one_of_several_judges_is_named_and_never_joins_anothers_run() {
    let project = recording([
        call("Grade", "r1", "One."),
        call("Tone", "r2", "Two."),
        call("Tone", "r3", "Three."),
    ]);
    let mock = Mock::obedient();
    let runs = ["", "--judge Mood", "--judge Tone", "--judge Grade"];
    assert_snapshot!(runs.map(|words| replay(&mock, &project, words).to_string()).concat(), @"
    exit 2
    --- stderr
    error: calls.jsonl holds several judges; name one with --judge:
      Grade (1 call)
      Tone (2 calls)
    exit 2
    --- stderr
    error: calls.jsonl holds no judge named `Mood`, but:
      Grade (1 call)
      Tone (2 calls)
    exit 0
    4 judgments, 0 failed, 4 new calls. Next: judge-lint report run.jsonl
    exit 2
    --- stderr
    error: run.jsonl was run with a different judge
    help: give a new --out; `report` compares two run files
    ");
}

#[test]
fn a_request_that_changed_never_joins_its_old_calls() {
    let (project, mock) = (three_calls(), Mock::obedient());
    replay(&mock, &project, "");
    project.write("calls.jsonl", project.read("calls.jsonl").replace("0.3", "0.9"));
    assert!(
        replay(&mock, &project, "").stderr.contains("a different `request_sha256` in item `r1`")
    );
}

#[test]
fn a_dry_run_shows_the_difference_and_the_tokens() {
    let (project, mock) = (three_calls(), Mock::obedient());
    let shown = replay(&mock, &project, "--dry-run").stdout;
    assert!(shown.starts_with("6 calls for 6 judgments"));
    assert_snapshot!(shown[shown.find("--- as-written").unwrap()..], @r#"
    --- as-written
    +++ reasoning-first
    @@ -24,6 +24,9 @@
             "required": [
    -          "verdict",
    -          "reasoning"
    +          "reasoning",
    +          "verdict"
             ],
             "properties": {
    +          "reasoning": {
    +            "type": "string"
    +          },
               "verdict": {
    @@ -34,5 +37,2 @@
                 ]
    -          },
    -          "reasoning": {
    -            "type": "string"
               }

    Nothing was sent. The 6 calls would take about 673 input tokens, and, going by the recorded replies, 62 output tokens.
    "#);
    assert!(mock.requests().is_empty() && !project.path().join("run.jsonl").exists());
}

#[test]
fn the_address_is_never_the_recordings() {
    let (recorded_at, mine) = (Mock::obedient(), Mock::obedient());
    let mut call = call("Grade", "r1", "One.");
    call["url"] = format!("{}/v1/chat/completions", recorded_at.url).into();
    let project = recording([call]);
    // With no key set, this could not reach the provider even if it tried.
    let run = || command(&project, &["run", "--from", "calls.jsonl", "--out", "run.jsonl"]);
    assert_snapshot!(recorded_at.masked(Ran::of(&mut run())), @"
    exit 2
    --- stderr
    error: these calls went to MOCK, not to https://api.openai.com
    help: say where to send them, with --base-url
    ");
    assert_eq!(Ran::of(run().env("OPENAI_BASE_URL", &mine.url)).code, 0);
    assert_eq!((recorded_at.requests().len(), mine.requests().len()), (0, 2));
}

#[test]
fn the_model_temperature_and_token_limit_can_be_changed() {
    let (project, mock) = (three_calls(), Mock::obedient());
    replay(&mock, &project, "--model other --temperature 1 --option max_tokens=500");
    let body = &mock.requests()[0].body;
    let settings =
        ["model", "temperature", "max_completion_tokens", "max_tokens"].map(|key| &body[key]);
    assert_eq!(json!(settings), json!(["other", 1.0, 500, null]));
}

#[test]
fn a_recording_without_requests_or_given_as_out_is_refused() {
    let mock = Mock::obedient();
    let project = recording([chat_reply("r1", r#"{"verdict": "pass", "reasoning": "Fine."}"#)]);
    assert_snapshot!(replay(&mock, &project, ""), @"
    exit 2
    --- stderr
    error: calls.jsonl holds no request of a judge
    help: replies alone cannot be sent again; get both with `judge-lint record -- COMMAND`
    ");
    let project = three_calls();
    let before = project.read("calls.jsonl");
    let ran = judge_lint(
        &project,
        &format!("run --from calls.jsonl --out calls.jsonl --base-url {}", mock.url),
    );
    assert_eq!((ran.code, project.read("calls.jsonl")), (2, before));
}

#[test]
fn a_reviewer_is_shown_every_turn() {
    let (project, mock) = (three_calls(), Mock::obedient());
    replay(&mock, &project, "--limit 1");
    assert!(judge_lint(&project, "review run.jsonl").stdout.starts_with("2 reviews"));
    assert!(mock.requests()[2].prompt().contains("system: Grade the answer.\n\nuser: One."));
}

#[test]
fn calls_from_before_and_after_a_fix_are_not_mixed() {
    let (project, mock) = (three_calls(), Mock::obedient());
    replay(&mock, &project, "");
    let mut fixed = request("Grade", "One.");
    fixed["response_format"]["json_schema"]["schema"]["properties"].sort_all_objects();
    project.write("calls.jsonl", format!("{}{fixed}\n", project.read("calls.jsonl")));
    assert_snapshot!(replay(&mock, &project, ""), @"
    exit 2
    --- stderr
    warning: left out 3 requests with the verdict first, as the judge's last one has the other order
    error: run.jsonl was run with a different order
    help: give a new --out; `report` compares two run files
    ");

    project.write("run.jsonl", "");
    replay(&mock, &project, "");
    assert_eq!(ids(&project), ["calls.jsonl:5"]);
    assert_eq!(
        lines(&project.read("run.jsonl"))[0]["run"]["arms"],
        json!(["as-written", "verdict-first"])
    );
}

#[test]
fn a_prompt_from_before_its_fix_is_left_out_too() {
    let asking = |format: &str, answer: &str| {
        let content = format!("Grade the answer. Reply in JSON: {{{format}}}\nAnswer: {answer}");
        json!({"model": "m", "messages": [{"role": "user", "content": content}]})
    };
    let cold = asking(r#""score": <1-5>, "reason": "<why>""#, "One.");
    let fixed =
        ["One.", "Two."].map(|answer| asking(r#""reason": "<why>", "score": <1-5>"#, answer));
    let project = recording([cold].into_iter().chain(fixed));
    let ran = replay(&Mock::obedient(), &project, "--dry-run");
    assert!(
        ran.stdout.starts_with("4 calls") && ran.stderr.contains("left out 1 request"),
        "{ran}"
    );
}
