//! Builds recordings, and boils an audit of them down to one line.

use std::io::Write;

use serde_json::{Value, json};

use crate::support::{Project, Ran};

pub const WARM: &str = r#"{"reasoning": "It names section 3.", "grade": "pass"}"#;
pub const COLD: &str = r#"{"grade": "fail", "reasoning": "It names no section."}"#;

pub const ONE_WARM: &str = "exit 0: 1 warm";
pub const ONE_COLD: &str = "exit 1: 1 cold; error verdict-first";
pub const ONE_UNKNOWN: &str = "exit 2: 1 unknown";
pub const ONE_REORDERED: &str = "exit 1: 1 cold; error reordered-keys (emitted)";
pub const COLD_AFTER_THINKING: &str = "exit 0: 1 cold; warning verdict-first";

pub fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

pub fn schema(keys: &[&str]) -> Value {
    let properties: Value = keys.iter().map(|&key| (key, json!({"type": "string"}))).collect();
    json!({"type": "object", "properties": properties, "required": keys})
}

pub fn warm_schema() -> Value {
    schema(&["reasoning", "grade"])
}

pub fn request(schema: Value) -> Value {
    let format = json!({"type": "json_schema", "json_schema": {"name": "Check", "schema": schema}});
    let prompt = "Passage: The caf\u{e9} shuts\nat \"noon\".";
    json!({"model": "m", "messages": [{"role": "user", "content": prompt}], "response_format": format})
}

/// A request with no schema.
pub fn prompted(prompt: &str) -> Value {
    json!({"model": "m", "messages": [{"role": "user", "content": prompt}]})
}

pub fn chat(id: &str, text: &str) -> Value {
    let choice =
        json!({"message": {"role": "assistant", "content": text}, "finish_reason": "stop"});
    json!({"id": id, "model": "m", "choices": [choice]})
}

pub fn anthropic_tool(input: &str) -> Value {
    let block = json!({"type": "tool_use", "name": "check", "input": parsed(input)});
    json!({"id": "msg_1", "type": "message", "role": "assistant", "content": [block], "stop_reason": "tool_use"})
}

pub fn exchange(request: Value, response: Value) -> Value {
    json!({"request": request, "response": response})
}

pub fn lines(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

pub fn sorted(mut value: Value) -> Value {
    value.sort_all_objects();
    value
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub fn base64(bytes: impl AsRef<[u8]>) -> String {
    data_encoding::BASE64.encode(bytes.as_ref())
}

pub fn zip(members: &[(&str, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let zstd =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Zstd);
    for (name, text) in members {
        archive.start_file(*name, zstd).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn audit_file(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let project = Project::new(&[]);
    project.write(name, bytes);
    audit(&project, &[name])
}

pub fn audit_record(record: Value) -> String {
    audit_file("calls.jsonl", lines([record]))
}

pub fn audit(project: &Project, args: &[&str]) -> String {
    digest(&project.run(&[&["audit", "--format", "json"], args].concat()))
}

/// Such as `exit 1: 2 warm, 1 cold; error verdict-first (declared)`.
pub fn digest(ran: &Ran) -> String {
    let output = ran.json();
    let kinds = [
        ("reasoning_first", "warm"),
        ("verdict_first", "cold"),
        ("order_unknown", "unknown"),
        ("not_checked", "other"),
        ("requests", "sent"),
    ];
    let counts = kinds.iter().map(|(key, name)| (&output["summary"][key], name));
    let counts: Vec<_> = counts
        .filter(|(count, _)| **count != 0)
        .map(|(count, name)| format!("{count} {name}"))
        .collect();
    let mut line = format!(
        "exit {}: {}",
        ran.code,
        if counts.is_empty() { "nothing".into() } else { counts.join(", ") }
    );
    for finding in output["findings"].as_array().unwrap() {
        let text = |key: &str| finding[key].as_str();
        line += &format!("; {} {}", text("severity").unwrap(), text("rule").unwrap());
        line += &text("stage").map(|stage| format!(" ({stage})")).unwrap_or_default();
        if finding["count"] != 1 {
            line += &format!(" x{}", finding["count"]);
        }
    }
    line
}
