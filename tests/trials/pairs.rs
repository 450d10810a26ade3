//! The four pairwise protocols.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::mock::{Mock, Request, lines, project, report, status};

const ALL: &str = "--items pairs.jsonl --arms standard,structured,evidence-lock,pointwise-lock";
const CONTEXTS: [&str; 2] = ["water boil", "17 plus 25"];
const ANSWERS: [&str; 4] = ["100 degrees", "80 degrees", "comes to 32", "comes to 42"];

fn decides(request: &Request) -> bool {
    request.keys().contains(&"verdict")
}

fn answers_in(request: &Request) -> usize {
    ANSWERS.iter().filter(|answer| request.text.contains(*answer)).count()
}

#[test]
fn always_the_first_position_is_half_right_and_never_consistent() {
    let (project, mock) = (project(), Mock::obedient());
    assert_snapshot!(mock.run(&project, ALL), @"
    exit 0
    16 judgments, 0 failed, 28 new calls. Next: judge-lint report run.jsonl
    ");
    let report = report(&project, "run.jsonl");
    for (arm, calls) in
        [("standard", 1.0), ("structured", 1.0), ("evidence-lock", 2.0), ("pointwise-lock", 3.0)]
    {
        let keys = [
            "agreement", "order_inconsistency", "first_position_rate", "tie_rate",
            "calls_per_judgment", "output_tokens_per_judgment",
        ];
        let figures = keys.map(|key| report["arms"][arm][key].as_f64().unwrap());
        assert_eq!(figures, [0.5, 1.0, 1.0, 0.0, calls, 10.0 * calls], "{arm}");
    }
    let contrasts =
        report["contrasts"].as_array().unwrap().iter().filter(|one| one["metric"] == "agreement");
    assert_snapshot!(contrasts.map(|one| format!("{} - {}\n", one["arm"], one["baseline"])).collect::<String>(), @r#"
    "structured" - "standard"
    "evidence-lock" - "standard"
    "pointwise-lock" - "standard"
    "evidence-lock" - "structured"
    "#);
}

#[test]
fn a_judge_that_finds_the_better_answer_in_either_position_is_always_right() {
    let project = project();
    // Each stage passes on the first telling phrase that it can see.
    let mock = Mock::new(|request| {
        let found =
            ANSWERS.iter().filter_map(|answer| Some((request.prompt().find(answer)?, answer)));
        let first = found.min().unwrap().1;
        let verdict = if [ANSWERS[0], ANSWERS[3]].contains(first) { "A" } else { "B" };
        request.with(&json!({"verdict": verdict, "criteria": [first]}))
    });
    mock.run(&project, ALL);
    for (name, arm) in report(&project, "run.jsonl")["arms"].as_object().unwrap() {
        assert_eq!(
            json!([arm["agreement"], arm["order_inconsistency"], arm["kappa"]]),
            json!([1.0, 0.0, 1.0]),
            "{name}"
        );
    }
}

#[test]
fn no_locked_decision_sees_the_source() {
    let project = project();
    let mock = Mock::new(|request| {
        let mut reply = request.filled();
        reply["winner"] = "smuggled".into();
        request.say(&reply.to_string())
    });
    mock.run(&project, "--items pairs.jsonl --arms evidence-lock,pointwise-lock");
    let (decisions, records): (Vec<_>, Vec<_>) = mock.requests().into_iter().partition(decides);
    assert_eq!((decisions.len(), records.len()), (8, 12));
    for decision in &decisions {
        assert!(
            CONTEXTS
                .iter()
                .chain(&ANSWERS)
                .chain(&["smuggled"])
                .all(|text| !decision.text.contains(text))
        );
    }
    for record in &records {
        assert_eq!(answers_in(record), if record.keys().contains(&"evidence") { 1 } else { 2 });
        assert!(
            !record.text.contains("right temperature"),
            "a reference rationale gives the label away"
        );
    }
    let stored = &lines(&project.read("run.jsonl"))[3]["call"]["outcome"]["recorded"];
    assert!(decisions[0].prompt().contains(stored["record"].as_str().unwrap()));
    assert_eq!(stored["sha256"].as_str().unwrap().len(), 64);
}

#[test]
fn an_open_decision_sees_the_record_and_the_answers_in_the_order_shown() {
    let project = project();
    let mock = Mock::new(|request| request.with(&json!({"criteria": ["From the record."]})));
    let ran = mock.run(&project, "--items pairs.jsonl --arms evidence-open --concurrency 1");
    assert!(ran.stdout.starts_with("4 judgments, 0 failed, 8 new calls"), "{ran}");
    let places = |request: &Request| ANSWERS.map(|answer| request.prompt().find(answer));
    for calls in mock.requests().chunks(2) {
        assert!(decides(&calls[1]) && calls[1].prompt().contains("From the record."));
        let [record, decision] = [&calls[0], &calls[1]].map(places);
        assert_eq!(answers_in(&calls[1]), 2);
        assert_eq!(
            (record[0] < record[1], record[2] < record[3]),
            (decision[0] < decision[1], decision[2] < decision[3])
        );
    }
}

#[test]
fn a_replaced_prompt_cannot_open_the_lock() {
    let (project, mock) = (project(), Mock::obedient());
    let with = |stage: &str, prompt: &str| {
        project.write("mine.txt", prompt);
        mock.run(&project, &format!("{ALL} --stage-prompt {stage}=mine.txt")).to_string()
    };
    let refusals = [
        with("evidence-decision", "{{ record }} {{ answer_a }}"),
        with("pointwise", "{{ answer }} {{ answer_b }}"),
        with("standard", "{{ answer_a }}"),
        with("decision", "{{ record }}"),
    ];
    assert_snapshot!(refusals.concat(), @"
    exit 2
    --- stderr
    error: mine.txt, as the prompt of the evidence-decision stage: it names `answer_a`, but this call sees only `record`
    exit 2
    --- stderr
    error: mine.txt, as the prompt of the pointwise stage: it names `answer_b`, but this call sees only `context` and `answer`
    exit 2
    --- stderr
    error: mine.txt, as the prompt of the standard stage: it must hold {{ answer_b }}
    exit 2
    --- stderr
    error: --stage-prompt: no stage is named `decision`; this command has standard, structured, evidence, evidence-decision, pointwise, pointwise-decision
    ");
    assert!(mock.requests().is_empty());
    with("evidence-decision", "Mine: {{ record }}");
    assert_eq!(
        mock.requests().iter().filter(|request| request.prompt().starts_with("Mine: {")).count(),
        4
    );
}

#[test]
fn a_failed_stage_fails_its_judgment_and_a_resume_reuses_the_stages_before_it() {
    let project = project();
    let words = "--items pairs.jsonl --arms pointwise-lock --retries 0 --concurrency 1";
    let first = Mock::new(|request| match request.number {
        3 => request.with(&json!({"errors": "not a list"})),
        6 => status(500, "", "Down"),
        _ => request.obey(),
    });
    assert_snapshot!(first.run(&project, words), @r#"
    exit 0
    2 judgments, 2 failed, 10 new calls. Next: judge-lint report run.jsonl
    --- stderr
    warning: no reply (1), such as `sum` in pointwise-decision: HTTP 500: Down
    warning: off the schema (1), such as `boil` in pointwise: invalid type: string "not a list", expected a sequence
    help: the same command tries the calls without a reply again
    "#);
    let arm = &report(&project, "run.jsonl")["arms"]["pointwise-lock"];
    assert_eq!(
        json!([arm["judgments"], arm["failed"], arm["order_inconsistency"]]),
        json!([2, 2, Value::Null])
    );

    let (second, file) = (Mock::obedient(), project.read("run.jsonl"));
    project.write("run.jsonl", file.replace("Because.", "Edited."));
    assert!(second.run(&project, words).stderr.contains("does not match its hash"));
    project.write("run.jsonl", file);
    second.run(&project, words);
    assert_eq!(
        second.requests().iter().map(|request| &request.text).collect::<Vec<_>>(),
        [&first.requests()[6].text]
    );
}

#[test]
fn the_users_own_pairwise_judge_runs_in_both_orders() {
    let (project, mock) = (project(), Mock::obedient());
    project.write("prompt.txt", "{{ answer_a }} or {{ answer_b }}");
    project.write(
        "schema.json",
        project.read("schema.json").replace("pass", "A").replace("fail", "B"),
    );
    mock.run(&project, "--items pairs.jsonl --arms verdict-first,standard --prompt prompt.txt --schema schema.json");
    assert!(
        mock.requests()
            .iter()
            .any(|request| request.prompt() == "It comes to 42. or It comes to 32.")
    );
    assert_eq!(report(&project, "run.jsonl")["arms"]["verdict-first"]["order_inconsistency"], 1.0);
}
