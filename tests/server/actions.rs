//! The quick fix, and the action that adds the allow comment.

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::support::Project;
use crate::{CALL, COLD, SCRIPT, WARM};

const PROMPT: &str = r#"Grade the answer. Reply in JSON: {"score": 3, "reason": "why"}"#;

fn first_actions(editor: &mut Editor, name: &str) -> Vec<Value> {
    let range = editor.diagnostics(name)[0]["range"].take();
    editor.actions(name, &range)
}

fn titles(actions: &[Value]) -> Vec<&str> {
    actions.iter().map(|action| action["title"].as_str().unwrap()).collect()
}

#[test]
fn the_fix_edits_the_buffer_and_leaves_other_judges_and_the_disk_alone() {
    let project = Project::new(&[("schemas.py", "")]);
    let mut editor = Editor::start(&project);
    let other = "\nclass Fact(BaseModel):\n    score: int  # 😀\n    reason: str\n\n\
                 client.chat.completions.parse(model='m', response_format=Fact)";
    editor.open("run.py", CALL);
    for line_end in ["\n", "\r\n"] {
        let [cold, warm] = [COLD, WARM].map(|it| format!("{it}{other}").replace('\n', line_end));
        editor.open("schemas.py", &cold);
        let actions = first_actions(&mut editor, "schemas.py");
        assert_eq!(
            titles(&actions),
            ["Fix verdict-first", "Add a comment to allow verdict-first here"]
        );
        assert_eq!(actions[0]["isPreferred"], true);
        assert_eq!(editor.edited("schemas.py", &actions[0]), warm);
        assert_eq!(editor.count("schemas.py"), 2);
    }
    assert_eq!(project.read("schemas.py"), "");
    let top = json!({"line": 0, "character": 0});
    assert!(editor.actions("schemas.py", &json!({"start": top, "end": top})).is_empty());
}

#[test]
fn an_unsafe_fix_says_why_and_is_not_preferred() {
    let project = Project::new(&[("run.py", &CALL.replace("model=", "logprobs=True, model="))]);
    let mut editor = Editor::start(&project);
    editor.open("schemas.py", COLD);
    let actions = first_actions(&mut editor, "schemas.py");
    assert!(titles(&actions)[0].starts_with("Fix verdict-first (unsafe: "), "{actions:?}");
    assert_eq!(actions[0]["isPreferred"], false);
    assert_eq!(editor.edited("schemas.py", &actions[0]), WARM);
}

#[test]
fn a_fix_that_spans_files_is_that_of_check_and_rests_on_the_latest_text() {
    let call = CALL.replace(
        "model=",
        &format!("messages=[{{'role': 'user', 'content': '{PROMPT}'}}], model="),
    );
    let project = Project::new(&[("schemas.py", COLD), ("run.py", &call)]);
    let mut editor = Editor::start(&project);
    editor.open("schemas.py", COLD);
    first_actions(&mut editor, "schemas.py");
    project.write("run.py", format!("# A new line.\n{call}"));

    let fix = &first_actions(&mut editor, "schemas.py")[0];
    assert_eq!(fix["title"], "Fix verdict-first in 2 files");
    let edited = ["schemas.py", "run.py"].map(|name| editor.edited(name, fix));
    assert_eq!(project.run(&["check", "--fix"]).code, 0);
    assert_eq!(edited, ["schemas.py", "run.py"].map(|name| project.read(name)));
}

#[test]
fn an_edit_names_its_version_to_an_editor_that_checks_it() {
    let project = Project::new(&[]);
    let mut editor = Editor::uninitialized(&project, project.path());
    let capabilities = json!({"workspace": {"workspaceEdit": {"documentChanges": true}}});
    editor.initialize(json!({"rootUri": editor.uri(""), "capabilities": capabilities}));
    editor.open("a.ts", "");
    editor.change("a.ts", SCRIPT);
    let fix = &first_actions(&mut editor, "a.ts")[0];
    let document = json!({"uri": editor.uri("a.ts"), "version": 2});
    assert_eq!(fix["edit"]["documentChanges"][0]["textDocument"], document);
}

#[test]
fn the_allow_comment_is_in_the_files_own_syntax_and_outside_its_strings() {
    let schema = r#""properties": {"score": {"type": "integer"}, "reason": {"type": "string"}}"#;
    let files = [
        ("schemas.py", COLD.to_owned()),
        (
            "prompt.py",
            format!(
                "def ask():\n    PROMPT = f'''{{x}}\n{}\n'''\n",
                PROMPT.replace('{', "{{").replace('}', "}}")
            ),
        ),
        ("a.ts", format!("function ask() {{\n\t{SCRIPT}}}\n")),
        ("prompt.go", format!("package a\n\nconst Prompt = `\n{PROMPT}\n`\n")),
        ("prompts.yaml", format!("judge:\n  prompt: |\n    Be fair.\n    {PROMPT}\n")),
        (
            "judge_reply.schema.json",
            format!("{{\n  \"title\": \"JudgeReply\",\n  \"type\": \"object\",\n  {schema}\n}}\n"),
        ),
        ("prompt.j2", format!("{PROMPT}\n")),
        ("prompt.md", format!("---\nname: judge\n---\n{PROMPT}")),
    ];
    let mut shown = String::new();
    for (name, text) in files {
        let project = Project::new(&[("run.py", CALL)]);
        let mut editor = Editor::start(&project);
        editor.open(name, &text);
        let allow = first_actions(&mut editor, name).pop().unwrap();
        let allowed = editor.edited(name, &allow);
        editor.change(name, &allowed);
        assert_eq!(editor.count(name), 0, "{allowed}");
        shown += &format!("=== {name}\n{allowed}");
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn plain_text_gets_no_comment_as_the_model_would_read_it() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    editor.open("prompt.txt", PROMPT);
    let actions = first_actions(&mut editor, "prompt.txt");
    assert!(matches!(titles(&actions)[..], [only] if only.starts_with("Fix")), "{actions:?}");
}
