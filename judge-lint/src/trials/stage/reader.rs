//! Turns a reply into a call's outcome.

use anyhow::Result;
use judge_order::Vocabulary;
use serde_json::Value;

use super::VerdictField;
use super::expected::Expected;
use crate::reply::{Arena, Body, Ending, Output, Reply, json};
use crate::trials::run_file::{Failure, Labels, Outcome};
use crate::trials::{excerpt, sha256};

/// One request, and how to read its reply.
pub struct Question<'a> {
    pub request: Value,
    /// The texts from which evidence may be quoted.
    pub sources: Vec<String>,
    pub reader: &'a Reader,
}

pub struct Reader {
    pub stage: String,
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

impl Question<'_> {
    pub fn outcome(&self, outputs: &[Output]) -> Outcome {
        let output = outputs.last().ok_or((Failure::Invalid, "the reply is empty".into()));
        let outcome = output.and_then(|output| self.reader.read(output, &self.sources));
        outcome.unwrap_or_else(|(kind, cause)| Outcome::Failed { kind, cause })
    }
}

impl Reader {
    pub fn new(stage: &str, schema: &Value, reading: Reading, words: &Vocabulary) -> Self {
        Reader { stage: stage.to_owned(), expected: Expected::new(schema, words), reading }
    }

    fn read(&self, output: &Output, sources: &[String]) -> Result<Outcome, Fault> {
        let reply = object_in(output)?;
        let invalid = |error: anyhow::Error| (Failure::Invalid, format!("{error:#}"));
        self.expected.check_present(&reply).map_err(invalid)?;
        self.expected
            .check_order(&reply)
            .map_err(|error| (Failure::Reordered, error.to_string()))?;
        let quotes = self.expected.quotes(&reply, sources);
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
