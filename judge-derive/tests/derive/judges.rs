//! Judges and helpers that several topics share.

use judge_derive::{Judge, JudgeField};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JudgeField)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Pass,
    #[serde(alias = "no")]
    Fail,
}

#[derive(Debug, PartialEq, Deserialize, Judge)]
pub struct CitesSource {
    /// Verbatim span from the answer, or "" if none.
    pub quoted_evidence: String,
    /// How the span does or does not satisfy the criterion.
    #[serde(alias = "because")]
    pub analysis: String,
    #[serde(alias = "call")]
    pub grade: Grade,
}

#[derive(Debug, PartialEq, Deserialize, Serialize, JudgeField)]
pub struct Claim {
    pub quote: Option<String>,
    pub reason: String,
    pub verdict: Grade,
}

/// Checks each claim.
#[derive(Debug, PartialEq, Deserialize, Judge)]
pub struct Faithfulness {
    pub claims: Vec<Claim>,
    /// How much holds.
    #[judge(range(min = 1, max = 5))]
    pub score: u8,
}

/// The keys of a schema's `properties`, in order. Comparing `Value`s would ignore it.
pub fn keys(schema: &Value) -> Vec<&str> {
    schema["properties"].as_object().unwrap().keys().map(String::as_str).collect()
}

/// What `parse` finds wrong with a reply, or "ok".
pub fn outcome<J: Judge>(raw: &str) -> String {
    J::parse(raw).map_or_else(|error| error.kind().to_string(), |_| "ok".into())
}
