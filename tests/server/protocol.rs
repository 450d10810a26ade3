//! The server's start and end, and messages that are wrong.

use serde_json::json;

use crate::SCRIPT;
use crate::editor::Editor;
use crate::support::Project;

#[test]
fn requests_count_only_between_initialize_and_shutdown() {
    let project = Project::new(&[]);
    let mut editor = Editor::uninitialized(&project, project.path());
    let code =
        |editor: &mut Editor, method| editor.request(method, json!({}))["error"]["code"].take();
    assert_eq!(code(&mut editor, "textDocument/hover"), -32002);
    editor.initialize(json!({}));
    assert_eq!(code(&mut editor, "textDocument/hover"), -32602);
    assert_eq!(code(&mut editor, "textDocument/rename"), -32601);
    assert_eq!(code(&mut editor, "initialize"), -32600);
    assert_eq!(code(&mut editor, "shutdown"), json!(null));
    assert_eq!(code(&mut editor, "textDocument/hover"), -32600);
    editor.notify("exit", json!(null));
    assert_eq!(editor.exit_code(), Some(0));
}

#[test]
fn the_server_ends_when_its_editor_is_gone() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    editor.write("Content-Length: 50\r\n\r\n{");
    assert_eq!(editor.exit_code(), Some(1));
}

#[test]
fn an_editor_that_can_watch_files_is_asked_to() {
    let project = Project::new(&[]);
    let mut editor = Editor::uninitialized(&project, project.path());
    let capabilities =
        json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
    editor.initialize(json!({"rootUri": editor.uri(""), "capabilities": capabilities}));
    editor.open("a.ts", SCRIPT);
    assert_eq!(editor.count("a.ts"), 1);
    let asked = &editor.heard[0]["params"]["registrations"][0];
    assert_eq!(asked["method"], "workspace/didChangeWatchedFiles");

    project.write("judge-lint.toml", "rules.verdict-first = 'off'");
    let changes = json!({"changes": [{"uri": editor.uri("judge-lint.toml"), "type": 1}]});
    editor.notify("workspace/didChangeWatchedFiles", changes);
    editor.await_count("a.ts", 0);
}

#[test]
fn bad_messages_are_passed_over() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    for body in [&b""[..], b"{", b"[]", b"\xff\xfe", br#"{"id": 1}"#, &[b'['; 5000]] {
        editor.send(body);
    }
    editor.write("no header\r\n\r\nContent-Length: many\r\n\r\n{}");
    editor.write("Content-Length: 99999999999999\r\n\r\n{}");
    editor.notify("textDocument/didOpen", json!({"textDocument": 3}));
    editor.change("never opened.ts", SCRIPT);
    for uri in ["untitled:Untitled-1", "file:", "file:///", "file:///%ff.py", "file:a.py"] {
        editor
            .notify("textDocument/didOpen", json!({"textDocument": {"uri": uri, "text": SCRIPT}}));
    }
    editor.open("a.ts", SCRIPT);
    assert_eq!(editor.count("a.ts"), 1);
    assert!(
        editor.heard.iter().all(|it| it["method"] == "window/logMessage"),
        "{:?}",
        editor.heard
    );
}

#[test]
fn half_an_emoji_keeps_its_width() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    let document = json!({"uri": editor.uri("a.ts"), "text": format!("/*HALF*/{SCRIPT}")});
    let message = json!({"method": "textDocument/didOpen", "params": {"textDocument": document}});
    editor.send(message.to_string().replace("HALF", r"\ud83d\ud83d\ude00\\ud83d"));
    let column = "/*?..\\ud83d*/".len() + SCRIPT.find("score").unwrap();
    assert_eq!(editor.diagnostics("a.ts")[0]["range"]["start"]["character"], column);
}

#[test]
fn a_change_may_give_a_range_even_one_past_the_end() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    editor.open("a.ts", "/*😀*/?\r\n");
    let change = |from, to, text| {
        let [start, end] = [from, to].map(|(line, at)| json!({"line": line, "character": at}));
        json!({"range": {"start": start, "end": end}, "text": text})
    };
    let changes = [change((0, 6), (0, 99), SCRIPT), change((9, 9), (0, 0), "// end")];
    let params = json!({"textDocument": {"uri": editor.uri("a.ts")}, "contentChanges": changes});
    editor.notify("textDocument/didChange", params);
    let [only] = &editor.diagnostics("a.ts")[..] else { panic!("not one finding") };
    assert_eq!(only["range"]["start"]["character"], 6 + SCRIPT.find("score").unwrap());
}
