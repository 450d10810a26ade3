//! Judges of several sizes, each with both derives.

#![allow(dead_code, reason = "the fields are only deserialised")]

use judge_derive::{Judge, JudgeField};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, Judge, JsonSchema)]
pub struct Minimal {
    reasoning: String,
    passed: bool,
}

#[derive(Deserialize, JudgeField, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Grade {
    Pass,
    Fail,
}

#[derive(Deserialize, Judge, JsonSchema)]
pub struct CitesSource {
    /// Verbatim span from the answer, or "" if none.
    quoted_evidence: String,
    /// How the span does or does not satisfy the criterion.
    analysis: String,
    grade: Grade,
}

#[derive(Deserialize, JudgeField, JsonSchema)]
struct Claim {
    claim: String,
    /// What the context says about it.
    reason: String,
    verdict: Grade,
}

#[derive(Deserialize, Judge, JsonSchema)]
pub struct Faithfulness {
    claims: Vec<Claim>,
    #[judge(range(min = 1, max = 5))]
    #[schemars(range(min = 1, max = 5))]
    score: u8,
}

macro_rules! rubric {
    ($($check:ident)+) => {
        /// Nearly all keys, which is the worst case for `parse`.
        #[derive(Deserialize, Judge, JsonSchema)]
        pub struct Rubric {
            reasoning: String,
            $($check: bool,)+
        }
    };
}

rubric!(a b c d e f g h i j k l m n o p q r s t u v w x);
