//! The three public layouts, on rows that were written for these tests.

use std::io::Write;

use insta::assert_snapshot;

use crate::mock::{Mock, judge_lint, lines, project};

const SOURCES: [&str; 3] =
    ["helpsteer3 helpsteer3.jsonl", "feedbackqa feedbackqa.json", "coval coval.jsonl"];

#[test]
fn each_source_gives_pairs_and_says_what_it_dropped() {
    let project = project();
    let shown = SOURCES.map(|source| judge_lint(&project, &format!("import {source}")).to_string());
    assert_snapshot!(shown.concat());
}

#[test]
fn the_label_follows_the_preferred_answer_under_any_seed() {
    let project = project();
    for (source, seed) in SOURCES.iter().flat_map(|source| (0..6).map(move |seed| (source, seed))) {
        let items = lines(&judge_lint(&project, &format!("import {source} --seed {seed}")).stdout);
        assert_eq!(items.iter().filter(|item| item["label"] == "B").count(), items.len() / 2);
        for item in items {
            let preferred = &item[if item["label"] == "A" { "answer_a" } else { "answer_b" }];
            assert!(preferred.as_str().unwrap().ends_with("right."), "{item}");
        }
    }
}

#[test]
fn a_sample_depends_on_the_seed_and_not_on_row_order_or_zipping() {
    let project = project();
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    project
        .read("helpsteer3.jsonl")
        .lines()
        .rev()
        .for_each(|line| writeln!(zipped, "{line}").unwrap());
    project.write("reversed.jsonl.gz", zipped.finish().unwrap());
    let sample = |file, seed| {
        judge_lint(&project, &format!("import helpsteer3 {file} --sample 2 --seed {seed}")).stdout
    };
    assert_eq!(sample("helpsteer3.jsonl", 1).lines().count(), 2);
    assert_eq!(sample("helpsteer3.jsonl", 1), sample("reversed.jsonl.gz", 1));
    assert_ne!(sample("helpsteer3.jsonl", 1), sample("helpsteer3.jsonl", 2));
}

#[test]
fn imported_pairs_run() {
    let project = project();
    project.write(
        "pairs.jsonl",
        SOURCES.map(|source| judge_lint(&project, &format!("import {source}")).stdout).concat(),
    );
    assert!(
        Mock::obedient()
            .run(&project, "--items pairs.jsonl --arms standard")
            .stdout
            .starts_with("12 judgments")
    );
}

#[test]
fn another_layout_is_told_which_field_it_lacks() {
    let project = project();
    project.write(
        "renamed.jsonl",
        project.read("coval.jsonl").replacen("ranking_blocks", "blocks", 1),
    );
    let shown = ["helpsteer3 coval.jsonl", "coval renamed.jsonl", "feedbackqa table.csv"];
    assert_snapshot!(shown.map(|words| judge_lint(&project, &format!("import {words}")).to_string()).concat(), @"
    exit 2
    --- stderr
    error: 2 lines cannot be used
      coval.jsonl:1: not a HelpSteer3 row: no `context`, `response1`, `response2`, `overall_preference`
      coval.jsonl:2: not a HelpSteer3 row: no `context`, `response1`, `response2`, `overall_preference`
    exit 2
    --- stderr
    error: renamed.jsonl:1: not a CoVal row: missing field `ranking_blocks`
    exit 2
    --- stderr
    error: table.csv: no column is named `question` or `passage` or `rating` or `feedback`; the file starts with: id,arm,repeat,verdict,label,topic
    ");
}
