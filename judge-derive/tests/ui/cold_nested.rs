//! A fault further in is shown at the judge's field that holds it, and only once.

use judge_derive::{Judge, JudgeField};
use serde::Deserialize;

mod parts {
    use super::*;

    #[derive(Deserialize, JudgeField)]
    pub struct Claim {
        verdict: bool,
        reason: String,
    }

    #[derive(Deserialize, JudgeField)]
    pub struct Scores<T> {
        a: T,
        b: T,
    }

    pub type Claims = Option<Vec<Box<Claim>>>;
}

#[derive(Deserialize, Judge)]
struct Claim {
    analysis: String,
    claims: parts::Claims,
    first: parts::Claim,
}

#[derive(Deserialize, Judge)]
struct Scored {
    scores: parts::Scores<u8>,
    #[serde(flatten)]
    more: parts::Scores<f32>,
    reasoning: String,
}

#[derive(Deserialize, Judge)]
struct HoldsAFaultyJudge {
    inner: Scored,
}

#[derive(Deserialize, JudgeField)]
#[judge(allow(verdict_first))]
struct Quick {
    verdict: bool,
    reason: String,
}

#[derive(Deserialize, Judge)]
struct AllowDoesNotSpread {
    score: u8,
    #[serde(flatten)]
    quick: Quick,
}

#[derive(Deserialize, Judge)]
struct FromAnotherCrate {
    claims: Vec<other_crate::Cold>,
}

fn main() {}
