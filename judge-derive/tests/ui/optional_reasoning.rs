//! Reasoning that the model could skip.

use judge_derive::{Judge, JudgeField};
use serde::Deserialize;

type Maybe = Option<String>;

#[derive(Deserialize, Judge)]
struct Aliased {
    reasoning: Maybe,
    passed: bool,
}

#[derive(Deserialize, Judge)]
struct Defaulted {
    #[serde(default = "String::new")]
    reasoning: String,
    passed: bool,
}

#[derive(Default, Deserialize, Judge)]
#[serde(default)]
struct AllDefaulted {
    reasoning: String,
    passed: bool,
}

#[derive(Deserialize, JudgeField)]
struct Step {
    explanation: String,
}

#[derive(Deserialize, Judge)]
struct InAnOptionalList {
    steps: Option<Vec<Step>>,
    passed: bool,
}

#[derive(Deserialize, Judge)]
struct InAnOptionalFlatten {
    #[serde(flatten)]
    step: Option<Step>,
    passed: bool,
}

#[derive(Deserialize, Judge)]
struct AlsoCold {
    passed: bool,
    reasoning: Option<String>,
    score: u8,
}

fn main() {}
