//! `review`, and its labels in the report.

use insta::assert_snapshot;
use serde_json::json;

use crate::mock::{Mock, judge_lint, project, report, status};

#[test]
fn labels_are_reported_as_model_labelled() {
    let project = project();
    let mock = Mock::new(|request| {
        request.with(&json!({"recalls_decisive_criterion": true, "wrong_grounds": true}))
    });
    mock.run(&project, "--items pairs.jsonl --arms standard,evidence-lock");
    let before = report(&project, "run.jsonl");
    assert_snapshot!(judge_lint(&project, "review run.jsonl"), @"
    exit 0
    8 reviews, 0 failed, 8 new calls. Next: judge-lint report run.jsonl
    ");
    let after = report(&project, "run.jsonl");
    assert_snapshot!(format!("{:#}", after["arms"]["standard"]["model_labelled"]), @r#"
    {
      "model": "m",
      "reviewed": 4,
      "contradiction_rate": 0.0,
      "criterion_recall": 1.0,
      "unsupported_claim_rate": 0.0,
      "shortcut_rate": 0.0,
      "right_for_wrong_reason_rate": 0.5
    }
    "#);
    for key in ["judgments", "agreement", "calls_per_judgment", "output_tokens_per_judgment"] {
        assert_eq!(after["arms"]["standard"][key], before["arms"]["standard"][key]);
    }
    assert!(
        judge_lint(&project, "report run.jsonl").stdout.contains("Rationales, model-labelled by m")
    );
}

#[test]
fn the_reviewer_sees_a_pair_as_the_judge_did() {
    let (project, mock) = (project(), Mock::obedient());
    mock.run(&project, "--items pairs.jsonl --arms standard");
    judge_lint(&project, "review run.jsonl --concurrency 1");
    let swapped =
        mock.requests().into_iter().rfind(|request| request.prompt().contains("<reference>"));
    assert_snapshot!(swapped.unwrap().prompt());
}

#[test]
fn single_answers_are_reviewed_with_resume_and_reviewers_are_never_mixed() {
    let project = project();
    Mock::obedient().run(&project, "--arms verdict-first");
    let reviewer = Mock::new(|request| {
        match request.number {
        2 => status(500, "", "Down"),
        _ => request.with(&json!({"contradicts_itself": request.body["model"] == "strict" && request.prompt().contains("about a month")})),
    }
    });
    let review =
        |words: &str| judge_lint(&project, &format!("review run.jsonl --retries 0 {words}"));
    let labels =
        || report(&project, "run.jsonl")["arms"]["verdict-first"]["model_labelled"].clone();
    assert!(
        review(&format!("--model strict --base-url {}", reviewer.url))
            .stdout
            .starts_with("3 reviews, 1 failed")
    );
    assert!(review("").stdout.starts_with("4 reviews, 0 failed, 1 new call"));
    assert_eq!(
        json!([labels()["contradiction_rate"], labels()["shortcut_rate"]]),
        json!([0.25, null])
    );
    assert_snapshot!(review("--model mild"), @"
    exit 2
    --- stderr
    error: run.jsonl was reviewed with a different model
    help: resume with the same settings, or add --restart
    ");
    assert!(review("--model mild --restart").stdout.contains("4 new calls"));
    assert_eq!(json!([labels()["model"], labels()["contradiction_rate"]]), json!(["mild", 0.0]));
}
