//! A run file that is added to.

use std::collections::HashSet;
use std::sync::mpsc;
use std::time::Duration;

use insta::assert_snapshot;

use crate::mock::{Mock, judge_lint, lines, numbered_items, project, report, status};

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

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_calls_under_way() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    use std::sync::{Arc, Barrier};

    let project = project();
    numbered_items(&project, 10);
    let gate = Arc::new(Barrier::new(4));
    let mock = Mock::new({
        let gate = gate.clone();
        move |request| {
            if (1..=3).contains(&request.number) {
                gate.wait();
                gate.wait();
            }
            request.obey()
        }
    });
    let mut command = mock.command(&project, "--arms as-written --concurrency 3");
    let mut running = command.stderr(Stdio::piped()).spawn().unwrap();
    gate.wait();
    Command::new("sh").arg("-c").arg(format!("kill -INT {}", running.id())).status().unwrap();
    let mut said = BufReader::new(running.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(
        said.next().unwrap(),
        "Waiting for the calls under way. Ctrl-C again gives them up."
    );
    gate.wait();
    assert_eq!(said.next().unwrap(), "error: interrupted after 4 new calls, all kept in run.jsonl");
    assert_eq!(running.wait().unwrap().code(), Some(2));
    assert!(mock.run(&project, "--arms as-written").stdout.contains("6 new calls"));
}

#[test]
fn a_torn_first_line_is_started_again() {
    let (project, mock) = (project(), Mock::obedient());
    for torn in [r#"{"judge_li"#, r#"{"judge_lint_run":1,"run":{"api":"op"#] {
        project.write("run.jsonl", torn);
        assert!(mock.run(&project, ARMS).stdout.starts_with("8 judgments"));
        assert_eq!(lines(&project.read("run.jsonl")).len(), 13);
    }
}

#[test]
fn no_other_kind_of_file_is_written_to() {
    let (project, mock) = (project(), Mock::obedient());
    for name in ["items.jsonl", "prompt.txt", "schema.json", "table.csv"] {
        let before = project.read(name);
        let ran = mock.run(&project, &format!("{ARMS} --out {name}"));
        assert!(ran.stderr.contains("is not a run file, so it was left as it is"), "{ran}");
        assert_eq!(judge_lint(&project, &format!("review {name} --base-url {}", mock.url)).code, 2);
        assert_eq!((ran.code, project.read(name)), (2, before));
    }
    assert!(mock.requests().is_empty());
}

#[test]
fn items_that_always_fail_do_not_keep_the_others_from_running() {
    let project = project();
    numbered_items(&project, 30);
    let mock = Mock::new(|request| {
        match (0..18).any(|it| request.prompt().contains(&format!("answer {it}."))) {
            true => status(403, "", "The firewall does not like this text"),
            false => request.obey(),
        }
    });
    let run = || mock.run(&project, "--arms as-written --concurrency 1");
    assert_snapshot!(run(), @"
    exit 2
    --- stderr
    error: MOCK/v1/chat/completions forbids the calls of `as-written`, so the rest was not run: HTTP 403: The firewall does not like this text
    help: check the key, and name its variable with --api-key-env
    ");
    // Until a call works, each run stops after three items, and the next takes three new ones.
    for _ in 0..5 {
        run();
    }
    let last = run();
    assert!(last.stdout.starts_with("12 judgments, 18 failed"), "{last}");
}

#[test]
fn a_higher_token_limit_makes_only_the_cut_off_calls_again() {
    for (api, key) in [
        ("openai", "max_tokens"),
        ("anthropic", "max_tokens"),
        ("gemini", "generationConfig.maxOutputTokens"),
    ] {
        let project = project();
        numbered_items(&project, 5);
        let mock = Mock::new(|request| match request.prompt().contains("answer 3.") {
            true if !request.text.contains(":9000") => request.cut_off(),
            _ => request.obey(),
        });
        let run =
            |tokens| mock.run(&project, &format!("{ARMS} --api {api} --option {key}={tokens}"));
        for (tokens, summary) in [
            (50, "2 failed, 10 new"),
            (50, "2 failed, 0 new"),
            (60, "2 failed, 2 new"),
            (60, "2 failed, 0 new"),
            (9000, "0 failed, 2 new"),
        ] {
            let ran = run(tokens);
            assert!(ran.stdout.contains(summary), "{api} {tokens}: {ran}");
        }
        assert!(run(70).stderr.contains("a different --option"));
        assert_eq!(report(&project, "run.jsonl")["arms"]["verdict-first"]["judgments"], 5);
    }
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

#[test]
fn the_folder_of_a_new_run_file_is_made() {
    let (project, mock) = (project(), Mock::obedient());
    assert_eq!(mock.run(&project, "--arms as-written --out runs/first.jsonl").code, 0);
    assert_eq!(report(&project, "runs/first.jsonl")["arms"]["as-written"]["judgments"], 4);
}
