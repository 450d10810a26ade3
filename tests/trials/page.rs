//! `report --html`.

use serde_json::json;

use crate::mock::{Mock, judge_lint, project, report};

#[test]
fn the_page_shows_disagreements_side_by_side_and_keeps_text_as_text() {
    let project = project();
    project.write("items.jsonl", project.read("items.jsonl").replace("loan-vague", "<i>vague</i>"));
    let mock = Mock::new(|request| match request.keys()[0] {
        "reasoning" if request.prompt().contains("about a month") => request.with(
            &json!({"reasoning": "<script>alert(1)</script> {{ 6 * 7 }}", "verdict": "fail"}),
        ),
        _ => request.obey(),
    });
    mock.run(&project, "--arms verdict-first,reasoning-first");
    assert_eq!(judge_lint(&project, "report run.jsonl --html page.html").code, 0);
    let page = project.read("page.html");
    assert!(["<script", "<i>", "src=", "href=", "url("].iter().all(|text| !page.contains(text)));
    assert!(page.contains("<circle") && page.contains("cannot tell the arms apart"));
    insta::assert_snapshot!(page[page.find("<h2>Items on which").unwrap()..]);
}

#[test]
fn the_page_leads_with_the_conclusion_and_tells_better_from_worse() {
    let project = project();
    let conclusion = &report(&project, "table.csv --html page.html")["conclusion"];
    let page = project.read("page.html");
    let lead = format!("</h1>\n<p class=\"conclusion\">{}</p>", conclusion.as_str().unwrap());
    assert!(page.contains(&lead), "{page}");
    let plot = page.find("<table class=\"plot\">").unwrap()..page.find("<h2>Figures").unwrap();
    insta::assert_snapshot!(page[plot]);
}

#[test]
fn the_page_shows_the_record_that_a_locked_arm_decided_from() {
    let project = project();
    let mock = Mock::new(|request| match request.keys()[..] {
        [.., "errors_b"] => request.with(&json!({"errors_b": ["It <em>errs."]})),
        _ if request.prompt().contains("<em>errs") => request.with(&json!({"verdict": "tie"})),
        _ => request.obey(),
    });
    mock.run(&project, "--items pairs.jsonl --arms standard,evidence-lock");
    judge_lint(&project, "report run.jsonl --html page.html");
    let page = project.read("page.html");
    assert!(
        page.contains("The record that it decided from") && page.contains("It &lt;em&gt;errs.")
    );
}

#[test]
fn the_page_replaces_only_an_earlier_page() {
    let project = project();
    project.write("index.html", "<!doctype html><title>Mine</title>");
    for other in ["./table.csv", "version-1.jsonl", "index.html"] {
        let before = project.read(other);
        assert_eq!(judge_lint(&project, &format!("report --html {other} table.csv")).code, 2);
        assert_eq!(project.read(other), before);
    }
    for (input, arm) in [("table.csv", "before"), ("version-1.jsonl", "evidence-lock")] {
        assert_eq!(judge_lint(&project, &format!("report --html page.html {input}")).code, 0);
        assert!(project.read("page.html").contains(arm));
    }
}
