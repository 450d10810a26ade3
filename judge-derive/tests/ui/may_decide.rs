//! A field ahead of the reasoning that may be the decision needs a mark, though a verdict follows.

use judge_derive::{Judge, JudgeField};
use serde::Deserialize;

#[derive(Deserialize, Judge)]
struct Triage {
    id: u32,
    claim: String,
    intent: String,
    preferred: String,
    reasoning: String,
    next_agent: String,
    needs_human: bool,
}

#[derive(Deserialize, JudgeField)]
struct Header {
    winner_id: u32,
}

#[derive(Deserialize, Judge)]
struct Nested {
    header: Header,
    #[judge(other)]
    echoed: Header,
    selected_tool: Header,
    analysis: String,
    score: u8,
}

#[derive(Deserialize, Judge)]
struct Confident {
    best_index: usize,
    reasoning: String,
    confidence: f32,
}

fn main() {}
