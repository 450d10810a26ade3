//! Where there is no fix, even with `--unsafe-fixes`.

use super::edits::{GO, JAVA};
use super::{DATACLASS, Files, MODEL, PROMPT, SEND, asking, assert_fix, unmarked};
use crate::support::Project;

#[track_caller]
fn assert_absent(files: Files, why: &str) {
    assert_fix(files, None, why);
}

#[test]
fn it_would_not_compile_or_import() {
    let twin = "Row(Rating{Score: 1})\ntype Row struct {\n\tScore int\n\tReason string\n}";
    for (name, code, usage) in [
        ("a.go", GO, "Rating{1, \"a\"}"),
        ("a.go", GO, twin),
        ("A.java", JAVA, "new Rating(1, \"a\")"),
    ] {
        assert_absent(&[(name, &unmarked(code).replace("USE", usage))], "no longer compile");
    }
    for (class, why) in [
        (format!("{DATACLASS}@dataclass\nclass Sub(Rating):\n    reason: str = ''"), "a default"),
        (
            MODEL.replace(
                "reason: str",
                "MAX: ClassVar = 9\n    reason: str = Field(max_length=MAX)",
            ),
            "`MAX`",
        ),
        (
            "class Base(BaseModel):\n    score: int\nclass Rating(Base):\n    reason: str".into(),
            "inherited",
        ),
    ] {
        assert_absent(&[("a.py", &format!("{class}{SEND}"))], why);
    }
}

#[test]
fn a_string_would_change_its_meaning() {
    let filled = PROMPT.replace("<1-5>", "<1-%u>").replace("<why>", "<%s>") + " % (5, 'why')";
    assert_absent(&[("a.py", &filled)], "by position");
    let mixed = r#"PROMPT = (f'You are a judge. Reply in JSON: {{"score": <1-{top}>, ' '"reason": "<why>"}')"#;
    assert_absent(&[("a.py", mixed)], "would not read the same");
}

#[test]
fn wording_would_keep_the_verdict_first() {
    let described = MODEL.replace("str", "str = Field(description='Justify the score above')");
    let documented = MODEL.replace("    score", "    'Give the score, then explain.'\n    score");
    let told = SEND.replace("[]", "[{'role': 'system', 'content': 'Begin with the score.'}]");
    for code in [
        described + SEND,
        documented + SEND,
        MODEL.to_owned() + &told,
        PROMPT.replace("}'", "}\\nThe first key must be \"score\".'"),
        PROMPT.replace("<why>", "<why you gave the score above>"),
    ] {
        assert_absent(&[("a.py", &code)], "would still put the verdict first");
    }
    let tied = "You are a judge. Reply in JSON with these keys:\n- score: 1 to 5\n- reason: why you gave the score above\n";
    assert_absent(&[("judge_prompt.txt", tied)], "would still put the verdict first");
}

#[test]
fn a_prefill_would_keep_the_verdict_first() {
    let turn = r#"{'role': 'assistant', 'content': '{"score":'}"#;
    let plain = asking("", "return text");
    for code in [
        plain.replace("answer}]", &format!("answer}}, {turn}]")),
        plain.replace("    response =", &format!("    messages.append({turn})\n    response =")),
        plain.replace("'content': answer", r#"'content': answer + '\nReply: {"score":'"#),
    ] {
        assert_absent(&[("a.py", &code)], "opens the reply with the verdict");
    }
}

#[test]
fn a_library_would_sort_the_verdict_first() {
    let code = r#"package a
var schema = map[string]any{"type": "object", "properties": map[string]any{
    "grade": map[string]any{"type": "integer"}, "reason": map[string]any{"type": "string"}}}
var format = openai.ResponseFormatJSONSchemaJSONSchemaParam{Name: "r", Schema: schema}
"#;
    assert_absent(&[("a.go", code)], "by hand");
}

#[test]
fn a_part_of_the_judge_is_allowed() {
    let code = format!("{MODEL}\n\n# judge-lint: allow(verdict-first) for speed\n{PROMPT}{SEND}");
    assert_absent(&[("a.py", &code)], "`PROMPT`, which is allowed to stay");
}

#[test]
fn generated_files_and_records_are_never_written() {
    let generated = format!("# Code generated from rating.idl. DO NOT EDIT.\n{MODEL}");
    let record = r#"{"score": 3, "prompt": "You are a judge. Reply in JSON: {\"score\": <1-5>, \"reason\": \"<why>\"}"}"#;
    let user = format!("from models import Rating{SEND}");
    let files = [("models.py", &*generated), ("a.py", &user), ("prompts/saved.json", record)];
    let project = Project::new(&files);
    let ran =
        project.run(&["check", "--fix", "--unsafe-fixes", "models.py", "prompts/saved.json", "."]);
    assert!(ran.stdout.contains("models.py is generated"), "{ran}");
    files.iter().for_each(|(name, text)| assert_eq!(project.read(name), *text));
}

#[test]
fn a_read_only_file_is_never_written() {
    let code = format!("{MODEL}{SEND}");
    let project = Project::new(&[("a.py", &code)]);
    let path = project.path().join("a.py");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    let ran = project.run(&["check", "--fix", "--unsafe-fixes"]);
    assert!(ran.stdout.contains("there is no fix: a.py is read-only"), "{ran}");
    assert_eq!(project.read("a.py"), code);
}

#[test]
fn a_cargo_feature_that_would_uncover_a_judge_in_the_baseline() {
    let request = |first: &str, second: &str| {
        format!(
            r#"fn body() -> Value {{ json!({{"model": "m", "messages": [], "format": {{"properties":
                {{"{first}": {{"type": "string"}}, "{second}": {{"type": "string"}}}}}}}}) }}"#
        )
    };
    let manifest = "[package]\nname = \"a\"\n[dependencies]\nserde_json = \"1\"\n";
    let project =
        Project::new(&[("Cargo.toml", manifest), ("src/old.rs", &request("score", "reason"))]);
    project.run(&["check", "--write-baseline", "known.json"]);
    project.write("src/new.rs", request("reason", "grade"));
    let ran = project.run(&["check", "--fix", "--unsafe-fixes", "--baseline", "known.json"]);
    assert_eq!(project.read("Cargo.toml"), manifest, "{ran}");
    assert!(ran.stdout.contains("the judge at src/old.rs:2 as declared"), "{ran}");
}

#[test]
fn a_sorter_whose_call_is_not_closed() {
    let schema = "{'type': 'object', 'required': ['reason', 'grade'], 'properties': \
                  {'reason': {'type': 'string'}, 'grade': {'type': 'integer'}}}";
    for rest in ["", ", wi\"dth=80", ", é"] {
        let code = format!(
            "import pprint\nSCHEMA = {schema}\ndef ask():\n    \
             client.responses.create(model='m', instructions=SHAPE)\n\
             SHAPE = pprint.pformat(SCHEMA{rest}"
        );
        let project = Project::new(&[("a.py", &code)]);
        let ran = project.run(&["check", "--fix", "--unsafe-fixes"]);
        assert!(ran.stdout.contains("the call is not closed"), "{ran}");
        assert_eq!(project.read("a.py"), code);
    }
}
