//! `Judge` beside `JsonSchema` may not describe another reply.

use judge_derive::Judge;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema, Judge)]
struct Review {
    #[schemars(length(min = 20))]
    reasoning: String,
    #[schemars(rename = "ok")]
    passed: bool,
    #[schemars(skip)]
    cached: bool,
    #[judge(range(max = 5))]
    #[schemars(range(max = 10))]
    score: u8,
}

fn main() {}
