//! `--fix`, `--diff` and `--unsafe-fixes`.

mod absent;
mod command;
mod edits;
mod layouts;
mod programs;
mod safety;

use crate::support::Project;

pub const SEND: &str =
    "\nclient.chat.completions.parse(model='m', messages=[], response_format=Rating)\n";
const DATACLASS: &str = "@dataclass\nclass Rating:\n    score: int\n    reason: str\n";
const MODEL: &str = "class Rating(BaseModel):\n    score: int\n    reason: str\n";
const PROMPT: &str =
    r#"PROMPT = 'You are a judge. Reply in JSON: {"score": <1-5>, "reason": "<why>"}'"#;

type Files<'a> = &'a [(&'a str, &'a str)];

/// Each finding has this `fix` and a note that holds `why`, and the flags change files accordingly.
#[track_caller]
fn assert_fix(files: Files, fix: Option<&str>, why: &str) {
    let project = Project::new(files);
    let ran = project.run(&["check", "--format", "json"]);
    let findings = ran.json()["findings"].as_array().unwrap().clone();
    assert!(!findings.is_empty(), "{files:#?}");
    for finding in findings {
        let is_right = finding["fix"].as_str() == fix && finding["notes"].to_string().contains(why);
        assert!(is_right, "{} {}\n{files:#?}", finding["fix"], finding["notes"]);
    }
    let changes = |args: &[&str]| {
        project.run(args);
        files.iter().any(|(name, text)| project.read(name) != *text)
    };
    assert_eq!(changes(&["check", "--fix"]), fix == Some("safe"), "{files:#?}");
    assert_eq!(changes(&["check", "--fix", "--unsafe-fixes"]), fix.is_some(), "{files:#?}");
}

/// A Python function that sends `PROMPT` with these options, and then runs `rest` on the `text`.
fn asking(options: &str, rest: &str) -> String {
    format!(
        "import json, re\n{PROMPT}
def rate(client, answer):
    messages = [{{'role': 'system', 'content': PROMPT}}, {{'role': 'user', 'content': answer}}]
    response = client.chat.completions.create(model='m', messages=messages, {options})
    text = response.choices[0].message.content
    {rest}\n"
    )
}

/// A marked text of `edits`, as it is before its fix.
fn unmarked(text: &str) -> String {
    text.replace(['«', '»', '‹', '›'], "")
}
