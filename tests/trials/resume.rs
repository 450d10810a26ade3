//! A run file that is added to.

use std::collections::HashSet;
use std::sync::mpsc;
use std::time::Duration;

use insta::assert_snapshot;

use crate::mock::{Mock, judge_lint, lines, numbered_items, project, report};

const ARMS: &str = "--arms verdict-first,reasoning-first";

#[test]
fn after_a_kill_no_finished_call_is_repeated() {
    let project = project();
    numbered_items(&project, 10);
    let (stuck, is_stuck) = mpsc::channel();
    let first = Mock::new(move |request| {
        if request.number == 7 {
            stuck.send(()).unwrap();
            std::thread::sleep(Duration::from_secs(60));
        }
        request.obey()
    });
    let mut running = first.command(&project, &format!("{ARMS} --concurrency 1")).spawn().unwrap();
    is_stuck.recv().unwrap();
    let second = Mock::obedient();
    assert_eq!(second.run(&project, ARMS).code, 2, "the file is in use");
    running.kill().and_then(|()| running.wait()).unwrap();
    project.write("run.jsonl", project.read("run.jsonl") + r#"{"call":{"of":{"arm":"verd"#);
    assert_eq!(report(&project, "run.jsonl")["arms"]["verdict-first"]["judgments"], 4);

    assert_snapshot!(second.run(&project, ARMS), @"
    exit 0
    20 judgments, 0 failed, 13 new calls. Next: judge-lint report run.jsonl
    ");
    let finished = first.requests().into_iter().take(7).chain(second.requests());
    assert_eq!(finished.map(|request| request.text).collect::<HashSet<_>>().len(), 20);
    let file = project.read("run.jsonl");
    assert_eq!(lines(&file).iter().filter(|line| line["call"].is_object()).count(), 20);
    assert_snapshot!(second.run(&project, ARMS), @"
    exit 0
    20 judgments, 0 failed, 0 new calls. Next: judge-lint report run.jsonl
    ");
    assert_eq!(project.read("run.jsonl"), file);
}

#[test]
fn a_change_is_never_mixed_into_an_old_run() {
    let (mock, mut shown) = (Mock::obedient(), String::new());
    for (file, from, to, words) in [
        ("prompt.txt", "only if", "if", "--arms evidence-first"),
        ("schema.json", "120", "121", ARMS),
        ("items.jsonl", "a month", "a year", ARMS),
        ("prompt.txt", "", "", "--arms verdict-first --model other"),
        ("prompt.txt", "", "", "--arms verdict-first --temperature 1"),
        ("prompt.txt", "", "", "--arms verdict-first --option seed=1"),
    ] {
        let project = project();
        mock.run(&project, ARMS);
        let before = project.read("run.jsonl");
        project.write(file, project.read(file).replace(from, to));
        let ran = mock.run(&project, words);
        assert_eq!((ran.code, project.read("run.jsonl")), (2, before));
        shown += &format!("{}\n", ran.stderr.lines().next().unwrap());
    }
    assert_snapshot!(shown, @"
    error: run.jsonl was run with a different prompt
    error: run.jsonl was run with a different schema
    error: run.jsonl was run with a different `answer` in item `loan-vague`
    error: run.jsonl was run with a different model
    error: run.jsonl was run with a different temperature
    error: run.jsonl was run with a different --option
    ");
}

#[test]
fn arms_repeats_and_corrected_labels_may_be_added() {
    let (project, mock) = (project(), Mock::obedient());
    mock.run(&project, "--arms reasoning-first");
    project.write("items.jsonl", project.read("items.jsonl").replace("fail", "pass"));
    assert!(mock.run(&project, &format!("{ARMS} --repeats 2")).stdout.contains("12 new calls"));
    let report = report(&project, "run.jsonl");
    assert_eq!(report["arms"]["reasoning-first"]["agreement"], 1.0);
    assert_eq!(report["contrasts"][0]["baseline"], "reasoning-first");
}

#[test]
fn a_version_1_file_opens_and_a_newer_or_damaged_one_says_why_not() {
    let project = project();
    assert_snapshot!(judge_lint(&project, "report version-1.jsonl"));
    let file = project.read("version-1.jsonl");
    project.write("newer.jsonl", file.replace(r#""judge_lint_run":1"#, r#""judge_lint_run":2"#));
    assert_snapshot!(judge_lint(&project, "report newer.jsonl"), @"
    exit 2
    --- stderr
    error: newer.jsonl is a version 2 run file; upgrade judge-lint to read it
    ");
    project.write("damaged.jsonl", file.replacen(r#"{"input":"#, "{", 1));
    assert_snapshot!(judge_lint(&project, "report damaged.jsonl"), @"
    exit 2
    --- stderr
    error: damaged.jsonl:2: damaged line; delete it to go on: key must be a string at line 1 column 2
    ");
}
