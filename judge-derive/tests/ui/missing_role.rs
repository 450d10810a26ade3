//! A judge needs both reasoning and a verdict.

use judge_derive::{Judge, JudgeField};
use serde::Deserialize;

#[derive(Deserialize, Judge)]
struct Bare {
    #[serde(skip)]
    reasoning: String,
    has_explanation: bool,
    final_score: u8,
}

#[derive(Deserialize, JudgeField)]
struct Note {
    reasoning: String,
}

#[derive(Deserialize, Judge)]
struct Undecided {
    note: Note,
    #[judge(other)]
    score: u8,
}

#[derive(Deserialize, Judge)]
struct KnownOnlyByType {
    id: u32,
    polite: bool,
}

fn main() {}
