//! Diagnostics are the findings of `check`, whatever is typed or saved.

use std::fs;

use serde_json::{Value, json};

use crate::editor::Editor;
use crate::support::Project;
use crate::{CALL, COLD, SCRIPT, WARM};

fn two_files() -> Project {
    Project::new(&[("schemas.py", COLD), ("run.py", CALL)])
}

fn sorted(values: impl Iterator<Item = Value>) -> Vec<String> {
    let mut texts: Vec<_> = values.map(|value| value.to_string()).collect();
    texts.sort();
    texts
}

#[test]
fn every_fixture_gets_the_findings_of_check() {
    for fixture in ["demo", "python", "typescript", "prompts", "languages"] {
        let project = Project::fixture(fixture);
        let checked = project.run(&["check", "--format", "json"]).json();
        let findings = checked["findings"].as_array().unwrap();
        let mut names: Vec<_> = findings.iter().map(|it| it["path"].as_str().unwrap()).collect();
        names.sort();
        names.dedup();
        assert!(!names.is_empty());

        let mut editor = Editor::start(&project);
        // One at a time, as the server looks only as far as its open files need.
        for name in names {
            editor.open(name, &project.read(name));
            let of_check = findings.iter().filter(|it| it["path"] == name);
            let of_check =
                of_check.map(|it| json!([it["rule"], it["severity"], it["line"], it["message"]]));
            let of_server = editor.diagnostics(name).into_iter().map(|it| {
                let severity = if it["severity"] == 1 { "error" } else { "warning" };
                let line = it["range"]["start"]["line"].as_u64().unwrap() + 1;
                json!([it["code"], severity, line, it["message"]])
            });
            assert_eq!(sorted(of_server), sorted(of_check), "{name}");
            editor.close(name);
        }
    }
}

#[test]
fn a_judge_may_take_all_its_fields_from_closed_files() {
    let base = "from pydantic import BaseModel\nclass Base(BaseModel):\n";
    let schemas = "import a, b\nfrom pydantic import BaseModel\n\
                   class Tone(BaseModel):\n    first: a.Base\n    second: b.Base\n";
    let [a, b] = ["score: int", "reason: str"].map(|field| format!("{base}    {field}\n"));
    let inherited = "import a, b\nclass Tone(b.Base, a.Base): ...\n";
    for text in [schemas, inherited] {
        let project =
            Project::new(&[("a.py", &a), ("b.py", &b), ("schemas.py", text), ("run.py", CALL)]);
        let mut editor = Editor::start(&project);
        editor.open("schemas.py", text);
        let checked = project.run(&["check", "--format", "json"]).json();
        assert_eq!(checked["summary"]["judges"], 1);
        assert_eq!(checked["summary"]["errors"], editor.count("schemas.py"));
    }
}

#[test]
fn a_part_of_a_judge_gets_its_finding_though_it_is_not_followed_itself() {
    let part = "from pydantic import BaseModel\nclass Part(BaseModel):\n    cached: bool\n    feedback: dict[str, Any]\n";
    let whole = "from pydantic import BaseModel\nfrom part import Part\n\
                 class Tone(BaseModel):\n    part: Part\n    reason: str\n";
    let project = Project::new(&[("part.py", part), ("schemas.py", whole), ("run.py", CALL)]);
    let checked = project.run(&["check", "part.py", "--format", "json"]).json();
    let mut editor = Editor::start(&project);
    editor.open("part.py", part);
    assert_eq!((editor.count("part.py"), &checked["summary"]["errors"]), (1, &json!(1)));
}

#[test]
fn a_judge_that_the_config_allows_by_its_file_stays_allowed() {
    let script = format!("const Tone = {SCRIPT}");
    let project = Project::new(&[("a.ts", &script), ("b.ts", &script)]);
    let listed = project.run(&["list", "--format", "json"]).json();
    project.write(
        "judge-lint.toml",
        format!("allow-verdict-first = [{}]", listed["judges"][0]["name"]),
    );
    for (name, count) in [("a.ts", 0), ("b.ts", 1)] {
        let mut editor = Editor::start(&project);
        editor.open(name, &script);
        assert_eq!(editor.count(name), count, "{listed}");
    }
}

#[test]
fn an_unsaved_edit_bears_on_the_other_files_until_it_is_closed() {
    let project = two_files();
    let mut editor = Editor::start(&project);
    editor.open("schemas.py", WARM);
    assert_eq!(editor.count("schemas.py"), 0);
    editor.change("schemas.py", COLD);
    let sent_at = &editor.diagnostics("schemas.py")[0]["relatedInformation"][1]["location"];
    assert_eq!(sent_at["uri"], editor.uri("run.py"));

    editor.open("run.py", "");
    assert_eq!(editor.count("schemas.py"), 0);
    editor.close("run.py");
    assert_eq!(editor.count("schemas.py"), 1);
    editor.close("schemas.py");
    assert_eq!(editor.count("schemas.py"), 0);
}

#[test]
fn files_that_were_never_saved_see_each_other() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    editor.open("new café/schemas.py", COLD);
    editor.open("new café/run.py", CALL);
    assert_eq!(editor.count("new café/schemas.py"), 1);
    project.write("new café/schemas.py", WARM);
    editor.change("new café/schemas.py", COLD);
    assert_eq!(editor.count("new café/schemas.py"), 1);
}

#[test]
fn columns_count_utf16_units() {
    let project = Project::new(&[]);
    let mut editor = Editor::start(&project);
    for start in ["", "\u{feff}", "/* 😀é */", "//\r\n/* 评 */", "//\r"] {
        let text = format!("{start}{SCRIPT}");
        editor.open("a.ts", &text);
        let before = text[..text.find("score").unwrap()].rsplit(['\r', '\n']).next().unwrap();
        let (line, character) = (usize::from(start.contains('\r')), before.encode_utf16().count());
        let found = &editor.diagnostics("a.ts")[0]["range"]["start"];
        assert_eq!(*found, json!({"line": line, "character": character}), "{start:?}");
    }
}

#[test]
fn changes_on_disk_are_noticed_without_a_word_from_the_editor() {
    let project = two_files();
    let mut editor = Editor::start(&project);
    editor.open("schemas.py", COLD);
    assert_eq!(editor.count("schemas.py"), 1);

    project.write("run.py", "");
    editor.await_count("schemas.py", 0);
    project.write("other.py", CALL);
    editor.await_count("schemas.py", 1);
    project.write("judge-lint.toml", "exclude = ['schemas.py']");
    editor.await_count("schemas.py", 0);
    project.write("judge-lint.toml", "");
    editor.await_count("schemas.py", 1);
    fs::remove_file(project.path().join("other.py")).unwrap();
    editor.await_count("schemas.py", 0);
}

#[test]
fn the_config_and_baseline_above_the_workspace_count() {
    let project = Project::new(&[("app/a.ts", SCRIPT), ("package.json", "{}")]);
    let mut editor = Editor::uninitialized(&project, &project.path().join("app"));
    editor.initialize(json!({"workspaceFolders": [{"uri": editor.uri(""), "name": "app"}]}));
    editor.open("a.ts", SCRIPT);
    assert_eq!(editor.diagnostics("a.ts")[0]["severity"], 1);

    project.write("package.json", r#"{"judge-lint": {"rules": {"verdict-first": "warning"}}}"#);
    editor.change("a.ts", SCRIPT);
    assert_eq!(editor.diagnostics("a.ts")[0]["severity"], 2);

    project.run(&["check", "--write-baseline", "known.json"]);
    project.write("package.json", r#"{"judge-lint": {"baseline": "known.json"}}"#);
    editor.await_count("a.ts", 0);
    project.write("known.json", r#"{"judge-lint-baseline": 1, "findings": []}"#);
    editor.await_count("a.ts", 1);
}

#[test]
fn a_mistake_in_the_config_is_shown_once_and_outlived() {
    let project = Project::new(&[("judge-lint.toml", "exlude = []")]);
    let mut editor = Editor::start(&project);
    editor.open("a.ts", "");
    assert_eq!(editor.count("a.ts"), 0);
    editor.change("a.ts", SCRIPT);
    assert_eq!(editor.count("a.ts"), 0);
    let [shown] = &editor.heard[..] else { panic!("{:?}", editor.heard) };
    assert_eq!(shown["method"], "window/showMessage");
    assert!(
        shown["params"]["message"].as_str().unwrap().contains("judge-lint.toml:1:1: unknown key")
    );

    project.write("judge-lint.toml", "exclude = []");
    editor.await_count("a.ts", 1);
}

#[test]
fn a_file_outside_the_workspace_is_checked_in_its_own_project() {
    let (project, other) = (Project::new(&[]), two_files());
    for root in [json!(null), Editor::start(&project).uri("").into()] {
        let mut editor = Editor::uninitialized(&project, other.path());
        editor.initialize(json!({"rootUri": root}));
        editor.open("schemas.py", COLD);
        assert_eq!(editor.count("schemas.py"), 1);
    }
}

#[test]
fn ignored_files_are_checked_but_libraries_and_foreign_files_are_not() {
    let project =
        Project::new(&[(".gitignore", "scratch.ts"), ("scratch.ts", ""), ("dir.ts/a", "")]);
    let mut editor = Editor::start(&project);
    for (name, count) in
        [("scratch.ts", 1), ("node_modules/a/b.ts", 0), ("a.xyz", 0), ("dir.ts", 0)]
    {
        editor.open(name, SCRIPT);
        assert_eq!(editor.count(name), count, "{name}");
    }
}

#[test]
fn a_judge_can_be_typed_letter_by_letter() {
    let project = two_files();
    let mut editor = Editor::start(&project);
    editor.open("schemas.py", "");
    for end in 0..COLD.len() {
        editor.change("schemas.py", &COLD[..end]);
        editor.diagnostics("schemas.py");
    }
    assert_eq!(editor.count("schemas.py"), 1);
    assert_eq!(editor.heard, [] as [Value; 0]);
}

#[test]
fn hover_gives_the_rule_and_only_on_a_finding() {
    let project = two_files();
    let mut editor = Editor::start(&project);
    editor.open("schemas.py", COLD);
    let hover = editor.hover("schemas.py", &json!({"line": 4, "character": 6}));
    let explained = project.run(&["explain", "verdict-first"]).stdout;
    let rule_text = explained.lines().nth(4).unwrap();
    assert!(
        rule_text.len() > 20 && hover["contents"]["value"].as_str().unwrap().contains(rule_text)
    );
    assert_eq!(editor.hover("schemas.py", &json!({"line": 0, "character": 1})), Value::Null);
}
