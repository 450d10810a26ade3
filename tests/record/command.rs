//! The command keeps its input, output, signals and exit code.

use std::io::{Seek, Write};
use std::process::Command;

use insta::assert_snapshot;

use crate::session::*;
use crate::support::{Project, Ran};
use crate::wire::Upstream;

#[test]
fn the_exit_is_the_audits_unless_the_command_failed() {
    for (keys, own, expected) in [(GOOD, 0, 0), (COLD, 0, 1), (GOOD, 7, 7), (COLD, 7, 7)] {
        let (project, upstream) = (Project::new(&[]), Upstream::new());
        let session = Session::forwarding(&project, &upstream);
        judge_once(&session, &upstream, keys);
        let ran = session.exit(own);
        assert_eq!(ran.code, expected, "{ran}");
        assert_eq!(ran.stdout.contains("error[verdict-first]"), keys == COLD, "{ran}");
    }
}

#[test]
fn offline_the_commands_own_exit_is_ignored() {
    for (keys, expected) in [(GOOD, 0), (COLD, 1)] {
        let project = Project::new(&[]);
        let session = Session::offline(&project);
        session.chat(&judge_request(keys));
        let ran = session.exit(7);
        assert_eq!(ran.code, expected, "{ran}");
        assert!(ran.stderr.contains("the command exited with 7"), "{ran}");
    }
}

#[test]
fn input_output_and_arguments_are_the_commands_own() {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(b"in \x1b[1m\r\n").unwrap();
    input.rewind().unwrap();
    let script = r#"cat; printf '%s|' "$@" >&2; exit 3"#;
    let args = ["record", "--", "sh", "-c", script, "sh", "--offline", "a b", "--"];
    let ran = Ran::of(isolated(&Project::new(&[]), &args).stdin(input));
    assert_eq!((ran.code, &*ran.stdout), (3, "in \x1b[1m\r\n"));
    assert!(ran.stderr.starts_with("--offline|a b|--|"), "{ran}");
}

#[test]
fn a_signal_reaches_the_command_which_may_handle_it() {
    let project = Project::new(&[]);
    let script = "trap 'echo caught; exit 5' TERM; echo ready; while :; do sleep 0.05; done";
    let mut session =
        Session::spawn(&mut isolated(&project, &["record", "--", "sh", "-c", script]));
    assert_eq!(session.line(), "ready");
    session.signal("TERM");
    let ran = session.wait();
    assert_eq!((ran.code, &*ran.stdout), (5, "caught\n"));
}

#[test]
fn an_interrupted_run_is_audited_and_does_not_pass() {
    let project = Project::new(&[]);
    let session = Session::offline(&project);
    session.chat(&judge_request(GOOD));
    session.signal("TERM");
    let ran = session.wait();
    assert_eq!(ran.code, 128 + 15, "{ran}");
    assert!(ran.stdout.contains("Grade"), "{ran}");
}

#[test]
fn a_signal_that_was_ignored_stays_ignored() {
    let project = Project::new(&[]);
    let script = r#"trap '' HUP; exec "$0" record -- sh -c 'kill -HUP $$; exit 4'"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_judge-lint")]).current_dir(project.path());
    assert_eq!(Ran::of(shell.env_clear().env("PATH", "/usr/bin:/bin")).code, 4);
}

#[test]
fn a_listener_in_a_scripts_background_can_be_interrupted() {
    let project = Project::new(&[]);
    let script = r#"trap '' INT; exec "$0" record --offline --listen 0 --allow-empty"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_judge-lint")]).current_dir(project.path());
    let mut listener = Session::spawn(&mut shell);
    assert!(listener.line().starts_with("http://127.0.0.1:"));
    listener.signal("INT");
    assert_eq!(listener.wait().code, 0);
}

#[test]
fn without_calls_it_says_what_escapes_the_recorder() {
    let project = Project::new(&[]);
    assert_snapshot!(Ran::of(&mut isolated(&project, &["record", "--offline", "--", "true"])), @"
    exit 2
    --- stderr
    error: no call to a model reached the recorder
    it set: OPENAI_BASE_URL, OPENAI_API_BASE, ANTHROPIC_BASE_URL, ANTHROPIC_API_BASE, GOOGLE_GEMINI_BASE_URL, GEMINI_API_BASE, OLLAMA_HOST, OLLAMA_API_BASE
    help: a base URL in code or in a config file beats these, and Bedrock's clients, @ai-sdk/google and Node's ollama read none; give such a client its address from one of them
    help: tox and containers drop variables that they are not told to pass on, and a mock or a cache makes no call
    ");
    assert_eq!(
        Ran::of(&mut isolated(&project, &["record", "--allow-empty", "--", "true"])).code,
        0
    );
}

#[test]
fn bad_usage_is_refused_before_anything_runs() {
    let project = Project::new(&[]);
    let refusal = |args: &[&str]| {
        let ran = Ran::of(&mut isolated(&project, &[&["record"], args].concat()));
        assert_eq!((ran.code, &*ran.stdout), (2, ""), "{ran}");
        ran.stderr.lines().next().unwrap().to_owned()
    };
    let refusals = [
        refusal(&[]),
        refusal(&["--listen", "0", "--", "echo", "ran"]),
        refusal(&["--offline", "--listen", "0.0.0.0:8099"]),
        refusal(&["--source", "missing", "--", "echo", "ran"]),
        refusal(&["--", "./missing"]),
    ];
    assert_snapshot!(refusals.join("\n"), @"
    error: the following required arguments were not provided:
    error: the argument '--listen <ADDRESS>' cannot be used with '[COMMAND]...'
    error: invalid value '0.0.0.0:8099' for '--listen <ADDRESS>': the recorder listens only on loopback, such as 127.0.0.1:8099
    error: cannot read missing: No such file or directory (os error 2)
    error: cannot run `./missing`: No such file or directory (os error 2)
    ");
}
