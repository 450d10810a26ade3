//! What `JudgeOrder` refuses.

use std::collections::BTreeMap;
use std::net::IpAddr;

use judge_derive::JudgeOrder;

enum Tone {}
struct Prose;

#[derive(JudgeOrder)]
struct Mapped<'a, T> {
    host: IpAddr,
    scores: BTreeMap<&'a str, u8>,
    verdict: T,
    analysis: &'a str,
}

#[derive(JudgeOrder)]
struct OfAnUnseenType {
    tone: Tone,
    reasoning: String,
}

#[derive(JudgeOrder)]
struct Claim {
    rationale: String,
    verdict: bool,
}

#[derive(JudgeOrder)]
struct Summed {
    overall_score: u8,
    claims: Vec<Claim>,
}

#[derive(JudgeOrder)]
struct AsSchemarsSeesIt {
    #[schemars(skip)]
    reasoning: String,
    #[schemars(rename = "score")]
    text: String,
}

#[derive(JudgeOrder)]
struct Skippable {
    reasoning: Option<Prose>,
    passed: bool,
}

#[derive(JudgeOrder)]
#[serde(tag = "verdict")]
enum TagFirst {
    Pass { reason: String },
    Fail { reason: String },
}

fn main() {}
