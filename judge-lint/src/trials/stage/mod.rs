//! One kind of call: its prompt, its schema, and how its reply is read.

mod built_in;
mod expected;
mod prompt;
mod verdict;

use anyhow::Result;
use judge_order::Vocabulary;
use serde_json::Value;

use super::run_file::{Failure, Labels, Outcome};
use super::{excerpt, sha256};
use crate::reply::{Arena, Body, Ending, Output, Reply, json};
pub use built_in::{BuiltIn, StageArgs};
use expected::Expected;
pub use prompt::{Prompt, Question};
pub use verdict::VerdictField;

pub struct Stage {
    pub name: String,
    pub prompt: Prompt,
    pub schema: Value,
    expected: Expected,
    reading: Reading,
}

/// What a reply gives.
#[derive(Clone)]
pub enum Reading {
    Verdict(VerdictField),
    /// The function keeps the declared fields and no other.
    Record(fn(&Value) -> Result<String>),
    Labels(fn(&Value) -> Result<Labels>),
}

type Fault = (Failure, String);

impl Stage {
    pub fn new(
        name: &str,
        prompt: Prompt,
        schema: Value,
        reading: Reading,
        words: &Vocabulary,
    ) -> Self {
        Stage {
            name: name.to_owned(),
            expected: Expected::new(&schema, words),
            prompt,
            schema,
            reading,
        }
    }

    /// What must not change while a run file grows.
    pub fn settings(&self) -> [(String, String); 2] {
        [("prompt", self.prompt.source()), ("schema", &self.schema.to_string())]
            .map(|(part, text)| (format!("{} {part}", self.name), sha256(text)))
    }

    pub fn outcome(&self, output: &Output, question: &Question) -> Outcome {
        self.read(output, question).unwrap_or_else(|(kind, cause)| Outcome::Failed { kind, cause })
    }

    fn read(&self, output: &Output, question: &Question) -> Result<Outcome, Fault> {
        let reply = object_in(output)?;
        let invalid = |error: anyhow::Error| (Failure::Invalid, format!("{error:#}"));
        self.expected.check_present(&reply).map_err(invalid)?;
        self.expected
            .check_order(&reply)
            .map_err(|error| (Failure::Reordered, error.to_string()))?;
        let quotes = self.expected.quotes(&reply, &question.sources);
        match &self.reading {
            Reading::Verdict(field) => field.read(&reply).map(|said| Outcome::Judged {
                rationale: field.rationale(&reply),
                said,
                quotes,
            }),
            Reading::Record(record) => record(&reply).map(|record| Outcome::Recorded {
                sha256: sha256(&record),
                record,
                quotes,
            }),
            Reading::Labels(labels) => labels(&reply).map(Outcome::Reviewed),
        }
        .map_err(invalid)
    }
}

/// The reply's object, with its keys in emitted order.
fn object_in(output: &Output) -> Result<Value, Fault> {
    let text = match &output.body {
        Body::Text(text) => text.trim_start(),
        Body::Object(_) => "{",
    };
    let cut_off = || {
        (
            Failure::CutOff,
            "the reply stops before its end; raise the token limit with --option".into(),
        )
    };
    match output.ending {
        Ending::Refused => {
            return Err((
                Failure::Refused,
                format!("the model refused {}", excerpt(text, 120)).trim_end().into(),
            ));
        }
        Ending::CutOff => return Err(cut_off()),
        Ending::Complete => {}
    }
    let arena = Arena::new();
    // Prose ahead of the object is reasoning ahead of the verdict, whatever the keys' order.
    let is_bare = |reply: &Reply| reply.thought_first || text.starts_with(['{', '`', '<']);
    match Reply::of_body(&output.body, &arena, &Vocabulary::default()).filter(is_bare) {
        Some(Reply { json, fault: None, .. }) if json.is_object() => Ok(json.to_value()),
        Some(Reply { fault: Some(json::Error::Cut), .. }) => Err(cut_off()),
        _ => Err((
            Failure::Invalid,
            format!("the reply is not a JSON object: {}", excerpt(text, 80)),
        )),
    }
}

/// Every string in a value, at any depth.
fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(members) => members.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
