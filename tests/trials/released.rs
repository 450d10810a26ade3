//! Run files as the first release wrote them, which every later one must open whole.

use serde_json::json;

use crate::mock::{Mock, Request, judge_lint, lines, report};
use crate::support::Project;

const AS_IT_WAS_RUN: &str =
    "--arms verdict-first,reasoning-first --repeats 2 --temperature 0.7 --model mock";

fn counts(project: &Project) -> Vec<[u64; 2]> {
    let report = report(project, "run.jsonl");
    let arms = report["arms"].as_object().unwrap().values();
    arms.map(|arm| ["judgments", "failed"].map(|key| arm[key].as_u64().unwrap())).collect()
}

#[test]
fn an_unfinished_run_resumes_with_the_requests_that_it_began_with() {
    let (project, mock) = (Project::fixture("released-runs/single"), Mock::obedient());
    assert_eq!(counts(&project), [[30, 3]; 2]);
    let before = project.read("run.jsonl");
    let ran = mock.run(&project, &format!("{AS_IT_WAS_RUN} --option max_completion_tokens=200"));
    assert!(ran.stdout.contains("16 new calls"), "{ran}");
    assert_eq!(counts(&project), [[38, 2]; 2]);
    let is_unchanged = |request: &Request| before.contains(&json!(request.text).to_string());
    let retried =
        mock.requests().into_iter().filter(|request| request.prompt().contains(" 3 plus"));
    assert_eq!(retried.map(|request| is_unchanged(&request)).collect::<Vec<_>>(), [true]);
}

#[test]
fn its_token_limit_can_be_raised() {
    let (project, mock) = (Project::fixture("released-runs/single"), Mock::obedient());
    let ran = mock.run(&project, &format!("{AS_IT_WAS_RUN} --option max_completion_tokens=400"));
    assert!(ran.stdout.contains("18 new calls"), "{ran}");
    assert_eq!(counts(&project), [[38, 2], [40, 0]]);
}

#[test]
fn a_reviewed_run_of_pairs_keeps_its_figures_and_can_be_audited() {
    let project = Project::fixture("released-runs/pairs");
    let arm = &report(&project, "run.jsonl")["arms"]["structured"];
    assert_eq!(
        json!([
            arm["judgments"],
            arm["agreement"],
            arm["verbatim_quote_rate"],
            arm["model_labelled"]["reviewed"]
        ]),
        json!([6, 1.0 / 3.0, 0.5, 6])
    );
    let audit = judge_lint(&project, "audit run.jsonl --format json").json();
    assert!(audit["summary"]["reasoning_first"].as_u64() >= Some(12), "{audit}");
}

#[test]
fn the_built_in_stages_still_join_their_old_calls() {
    let (project, mock) = (Project::fixture("released-runs/pairs"), Mock::obedient());
    let items =
        lines(&project.read("run.jsonl")).into_iter().filter(|line| line["input"].is_object());
    project
        .write("pairs.jsonl", items.map(|line| format!("{}\n", line["input"])).collect::<String>());
    let ran =
        mock.run(&project, "--items pairs.jsonl --arms structured,evidence-lock --model mock");
    assert!(ran.stdout.contains("0 new calls"), "{ran}");
    let ran = judge_lint(&project, &format!("review run.jsonl --base-url {}", mock.url));
    assert!(ran.stdout.contains("0 new calls"), "{ran}");
}
