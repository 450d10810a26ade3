//! What a project needs to adopt judge-lint: config, baselines, CI formats, manners and docs.

mod baseline;
mod changed_files;
mod config;
mod docs;
mod formats;
mod manners;
mod package_json;
mod stdin;
#[path = "../support/mod.rs"]
mod support;

use support::Ran;

/// A Python module with one judge, whose fields come in this order.
fn judge(name: &str, fields: [&str; 2]) -> String {
    let [first, second] = fields;
    format!(
        "from pydantic import BaseModel\n\n\nclass {name}(BaseModel):\n    {first}\n    {second}\n\n\n\
         client.chat.completions.parse(model=\"m\", response_format={name})\n"
    )
}

fn cold(name: &str) -> String {
    judge(name, ["score: int", "reason: str"])
}

fn warm(name: &str) -> String {
    judge(name, ["reason: str", "score: int"])
}

/// `path severity` for each finding of a run with `--format json`.
fn reported(ran: &Ran) -> Vec<String> {
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let json = ran.json();
    let findings = json["findings"].as_array().unwrap().iter();
    findings.map(|each| format!("{} {}", text(&each["path"]), text(&each["severity"]))).collect()
}
