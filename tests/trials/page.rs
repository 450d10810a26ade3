//! `report --html`.

use serde_json::json;

use crate::mock::{Mock, judge_lint, project};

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
    assert!(page.contains("<circle") && page.contains("no detectable difference"));
    insta::assert_snapshot!(page[page.find("<h2>Items on which").unwrap()..]);
}

#[test]
fn the_page_never_replaces_an_input() {
    let project = project();
    let table = project.read("table.csv");
    assert_eq!(judge_lint(&project, "report table.csv --html ./table.csv").code, 2);
    assert_eq!(project.read("table.csv"), table);
}
