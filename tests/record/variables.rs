//! What the command's environment gains, and where each variable leads.

use insta::assert_snapshot;
use serde_json::json;

use crate::session::*;
use crate::support::{Project, Ran};
use crate::wire::{Upstream, Wire};

/// The variables that the command gets, with the recorder's port masked. No call is made.
fn environment(project: &Project, flags: &[&str], exported: &[(&str, &str)]) -> Vec<String> {
    let mut command = isolated(project, &[&["record"], flags].concat());
    command.envs(exported.iter().copied());
    let session = Session::start(command);
    let recorder = session.variables["OLLAMA_HOST"].split('/').nth(2).unwrap();
    let is_shells =
        |name: &str| ["PATH", "PWD", "OLDPWD", "SHLVL"].contains(&name) || name.starts_with('_');
    let gained = session.variables.iter().filter(|(name, _)| !is_shells(name));
    gained.map(|(name, value)| format!("{name}={}", value.replace(recorder, "RECORDER"))).collect()
}

#[test]
fn offline_every_key_is_a_dummy() {
    let project = Project::new(&[(".env", "OLLAMA_BASE_URL=http://box/v1\nOLLAMA_API_KEY=real\n")]);
    let exported = [("OPENAI_API_KEY", "real"), ("ANTHROPIC_AUTH_TOKEN", "real")];
    assert_snapshot!(environment(&project, &["--offline"], &exported).join("\n"), @"
    ANTHROPIC_API_BASE=http://RECORDER/anthropic-api-base
    ANTHROPIC_API_KEY=judge-lint-offline
    ANTHROPIC_AUTH_TOKEN=judge-lint-offline
    ANTHROPIC_BASE_URL=http://RECORDER/anthropic-base-url
    GEMINI_API_BASE=http://RECORDER/gemini-api-base/v1beta
    GEMINI_API_KEY=judge-lint-offline
    GOOGLE_API_KEY=judge-lint-offline
    GOOGLE_GEMINI_BASE_URL=http://RECORDER/google-gemini-base-url
    OLLAMA_API_BASE=http://RECORDER/ollama-api-base
    OLLAMA_API_KEY=judge-lint-offline
    OLLAMA_BASE_URL=http://RECORDER/ollama-base-url
    OLLAMA_HOST=http://RECORDER/ollama-host
    OPENAI_API_BASE=http://RECORDER/openai-api-base/v1
    OPENAI_API_KEY=judge-lint-offline
    OPENAI_BASE_URL=http://RECORDER/openai-base-url/v1
    ");
}

#[test]
fn only_the_start_of_an_address_changes() {
    let exported = [
        ("OPENAI_BASE_URL", "https://me:pw@gateway.invalid/a/v1/?team=x"),
        ("OPENAI_API_KEY", "real"),
    ];
    let gained = environment(&Project::new(&[]), &[], &exported);
    assert!(
        gained
            .contains(&"OPENAI_BASE_URL=http://me:pw@RECORDER/openai-base-url/a/v1?team=x".into())
    );
    assert!(gained.contains(&"OPENAI_API_KEY=real".into()));
}

#[test]
fn each_variable_leads_to_what_it_held() {
    let project = Project::new(&[]);
    let calls = [
        ("OPENAI_BASE_URL", "/responses"),
        ("OPENAI_API_BASE", "/chat/completions"),
        ("AZURE_OPENAI_ENDPOINT", "/openai/deployments/d/chat/completions"),
        ("ANTHROPIC_BASE_URL", "/v1/messages"),
        ("ANTHROPIC_API_BASE", "/v1/messages"),
        ("GOOGLE_GEMINI_BASE_URL", "/v1beta/models/m:generateContent"),
        ("GEMINI_API_BASE", "/models/m:streamGenerateContent"),
        ("OLLAMA_HOST", "/api/chat"),
    ]
    .map(|(variable, path)| (variable, path, Upstream::new()));
    let mut command = isolated(&project, &["record"]);
    command.envs(calls.iter().map(|(variable, _, upstream)| (variable, upstream.url() + "/base")));
    let session = Session::start(command);
    for (variable, path, upstream) in &calls {
        let mut caller = Wire::post(&session.url(variable, path), &json!({}));
        assert_eq!(upstream.answer(200, "{}").first_line, format!("POST /base{path} HTTP/1.1"));
        caller.message();
    }
    assert_eq!(recorded(&project).len(), calls.len());
}

#[test]
fn a_proxy_is_told_to_leave_the_recorder_alone() {
    let proxy = Upstream::new();
    let exported = [("http_proxy", &*proxy.url()), ("no_proxy", ".corp")];
    let gained = environment(&Project::new(&[]), &[], &exported);
    assert!(gained.contains(&"no_proxy=.corp,127.0.0.1".into()));
    assert!(gained.contains(&"NO_PROXY=.corp,127.0.0.1".into()));
}

#[test]
fn an_azure_client_is_not_led_to_openai() {
    let exported = [("AZURE_OPENAI_ENDPOINT", "https://team.invalid")];
    let gained = environment(&Project::new(&[]), &[], &exported);
    assert!(gained.contains(&"AZURE_OPENAI_ENDPOINT=http://RECORDER/azure-openai-endpoint".into()));
    assert!(!gained.iter().any(|variable| variable.starts_with("OPENAI_")));
}

#[test]
fn an_address_in_a_dotenv_file_is_not_hidden() {
    let dotenv = "\u{feff}export OPENAI_BASE_URL = \"https://gateway.invalid/v1\" # ours\r\n";
    let project = Project::new(&[(".env", dotenv)]);
    assert_snapshot!(Ran::of(&mut isolated(&project, &["record", "--", "echo", "ran"])), @"
    exit 2
    --- stderr
    error: .env sets OPENAI_BASE_URL, so it is unclear where calls should go
    help: export OPENAI_BASE_URL with the address to forward to, as in `OPENAI_BASE_URL=URL judge-lint record ...`
    ");

    let exported = [("OPENAI_BASE_URL", "https://gateway.invalid/v1")];
    assert!(!environment(&project, &[], &exported).is_empty());
    project.write(
        ".env",
        "# OLLAMA_HOST=box\nOPENAI_API_BASE=\nOPENAI_BASE_URL=https://api.openai.com/v1/\n",
    );
    assert!(!environment(&project, &[], &[]).is_empty());
}

#[test]
fn a_librarys_own_gateway_is_not_hidden() {
    let project = Project::new(&[]);
    for variable in ["LANGSMITH_GATEWAY", "BRAINTRUST_API_KEY"] {
        let mut command = isolated(&project, &["record", "--", "echo", "ran"]);
        let ran = Ran::of(command.env(variable, "set"));
        assert_eq!((ran.code, &*ran.stdout), (2, ""));
        assert!(ran.stderr.contains(variable), "{ran}");
    }
}

#[test]
fn a_value_that_is_no_url_is_named_and_not_shown() {
    let project = Project::new(&[]);
    let mut command = isolated(&project, &["record", "--", "echo", "ran"]);
    assert_snapshot!(Ran::of(command.env("ANTHROPIC_BASE_URL", "sk-ant-secret")), @"
    exit 2
    --- stderr
    error: ANTHROPIC_BASE_URL must be a URL such as https://host/v1
    ");
}
