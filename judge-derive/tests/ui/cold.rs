//! Each cold row of the order table, and two faults in one judge.

use judge_derive::{Judge, JudgeField};
use serde::Deserialize;

#[derive(Deserialize, JudgeField)]
enum Grade {
    Pass,
    Fail,
}

#[derive(Deserialize, Judge)]
struct Plain {
    verdict: Grade,
    reason: String,
}

#[derive(Deserialize, Judge)]
struct EarlyScore {
    score: u8,
    reasoning: String,
    verdict: Grade,
}

#[derive(Deserialize, Judge)]
struct Quoted {
    quote: String,
    verdict: Grade,
    reasoning: String,
}

#[derive(Deserialize, Judge)]
struct LateEvidence {
    verdict: Grade,
    evidence: String,
}

#[derive(Deserialize, Judge)]
struct Paired {
    tone_reason: String,
    tone: bool,
    truth: bool,
    truth_reason: String,
}

#[derive(Deserialize, Judge)]
#[serde(rename_all = "camelCase")]
struct Twice {
    is_correct: bool,
    #[judge(verdict)]
    r#type: String,
    #[serde(rename = "why {so}")]
    text: String,
}

fn main() {}
