//! What shows that a model writes a shape, and what only looks as if it did.

use crate::support::Project;

const REPLY: &str =
    "from pydantic import BaseModel\n\nclass Reply(BaseModel):\n    score: int\n    reason: str\n";
const SEND: &str = "client.chat.completions.parse(response_format=Reply)\n";

fn faulty_files(files: &[(&str, &str)]) -> Vec<String> {
    let json = Project::new(files).run(&["check", "--format", "json"]).json();
    let findings = json["findings"].as_array().unwrap().iter();
    findings.map(|finding| finding["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_settings_of_a_request_are_no_judge() {
    assert_eq!(faulty_files(&[("a.py", &format!("{REPLY}\n{SEND}"))]), ["a.py"]);
    assert!(faulty_files(&[("a.py", &format!("{REPLY}    top_p: float\n\n{SEND}"))]).is_empty());
}

#[test]
fn a_flag_with_evidence_is_a_judge_and_an_answer_in_free_text_is_not() {
    let found = |fields: &str| {
        faulty_files(&[("a.py", &format!("class Reply(BaseModel):\n{fields}\n\n{SEND}"))]).len()
    };
    assert_eq!(found("    met: bool\n    evidence: str"), 1);
    assert_eq!(found("    answer: Literal['a', 'b']\n    reasoning: str"), 1);
    assert_eq!(found("    answer: str\n    confidence: float\n    reasoning: str"), 0);
}

#[test]
fn a_leading_summary_may_be_sorted() {
    let found = |basis: &str| {
        let fields = format!("{{'{basis}': {{'type': 'string'}}, 'grade': {{'type': 'integer'}}}}");
        let schema =
            format!("{{'type': 'object', 'properties': {fields}, 'required': ['{basis}']}}");
        let body =
            format!("json.dumps({{'messages': [], 'guided_json': {schema}}}, sort_keys=True)");
        faulty_files(&[("a.py", &format!("import json\nrequests.post(url, data={body})\n"))]).len()
    };
    assert_eq!((found("reasoning"), found("summary")), (1, 0));
}

#[test]
fn what_a_tool_returns_is_no_judge_though_a_model_is_shown_it() {
    let tool = |key: &str| {
        format!(
            "import json, openai\n\
             SCHEMA = {{'type': 'object', 'properties': {{'ok': {{'type': 'boolean'}}, 'reason': {{'type': 'string'}}}}}}\n\
             TOOL = {{'description': 'Stops.', 'input_schema': {{}}, '{key}': SCHEMA}}\n\
             openai.chat.completions.create(messages=[], response_format=TOOL['{key}'])\n"
        )
    };
    assert_eq!(faulty_files(&[("a.py", &tool("reply"))]), ["a.py"]);
    assert!(faulty_files(&[("a.py", &tool("output_schema"))]).is_empty());
}

#[test]
fn a_test_may_be_what_sends_a_judge() {
    let test = format!("from app.reply import Reply\n\n{SEND}");
    let files = [("app/reply.py", REPLY), ("tests/test_reply.py", &test)];
    assert_eq!(faulty_files(&files), ["app/reply.py"]);
}

#[test]
fn imports_may_start_inside_a_top_folder_that_is_a_package() {
    let sender = format!("from app.reply import Reply\n\n{SEND}");
    let files = [
        ("pyproject.toml", ""),
        ("backend/__init__.py", ""),
        ("backend/app/reply.py", REPLY),
        ("backend/app/grade.py", &sender),
    ];
    assert_eq!(faulty_files(&files), ["backend/app/reply.py"]);
}

#[test]
fn the_format_of_a_workflows_output_parser_is_sent() {
    let example = r#"{"score": 5, "reasoning": "why it fits"}"#;
    let schema = r#"{"type": "object", "properties": {"score": {"type": "integer"}, "reasoning": {"type": "string"}}}"#;
    let found = |kind: &str, key: &str, format: &str| {
        let node = serde_json::json!({"parameters": {key: format}, "type": kind});
        faulty_files(&[("flow.json", &format!(r#"{{"nodes": [{node}]}}"#))]).len()
    };
    let parser = "@n8n/n8n-nodes-langchain.outputParserStructured";
    assert_eq!(found(parser, "jsonSchemaExample", example), 1);
    assert_eq!(found(parser, "inputSchema", schema), 1);
    assert_eq!(found("n8n-nodes-base.set", "inputSchema", schema), 0);
}
