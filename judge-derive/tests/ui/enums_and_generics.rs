//! An enum with data is a choice, and has an order inside it. A generic judge is checked twice.

use judge_derive::{Judge, JudgeField};
use serde::Deserialize;

#[derive(Deserialize, JudgeField)]
#[serde(tag = "action")]
enum Move {
    Search { query: String },
    Rate { score: u8, reason: String },
    Say(String),
}

#[derive(Deserialize, JudgeField)]
enum Pair {
    Both(u8, u8),
}

#[derive(Deserialize, Judge)]
struct Routed {
    first_move: Move,
    rationale: String,
    #[serde(flatten)]
    second_move: Move,
}

#[derive(Deserialize, Judge)]
struct AlwaysCold<T> {
    verdict: T,
    rationale: String,
}

#[derive(Deserialize, Judge)]
struct ColdForSome<T> {
    subject: T,
    rationale: String,
    passed: bool,
}

#[derive(Deserialize, Judge)]
struct Holder {
    fine: ColdForSome<String>,
    cold: ColdForSome<bool>,
}

fn main() {}
