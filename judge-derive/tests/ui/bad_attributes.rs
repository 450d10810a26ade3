//! Misused attributes and clashing keys.

#![allow(unreachable_patterns)]

use judge_derive::{Judge, JudgeField};
use serde::Deserialize;

#[derive(Deserialize, Judge)]
#[judge(allow(verdict_frist))]
struct Misspelt {
    passed: bool,
    #[judge(reasonin)]
    musings: String,
    #[judge(allow(verdict_first))]
    score: u8,
    #[judge(verdict, other)]
    call: String,
    #[judge(range = 5)]
    stars: u8,
    #[judge(with = String)]
    host: std::net::IpAddr,
}

#[derive(Deserialize, JudgeField)]
#[judge(part)]
enum Grade {
    #[judge(verdict)]
    Pass,
}

#[derive(Deserialize, JudgeField)]
struct Extra {
    reasoning: String,
}

#[derive(Deserialize, Judge)]
struct Misfits {
    #[judge(range(max = 5))]
    reasoning: String,
    #[judge(range(min = 5, max = 1))]
    score: f64,
    #[judge(range(min = 300))]
    stars: u8,
    #[serde(flatten)]
    grade: Grade,
    #[serde(flatten)]
    extra: Extra,
}

#[derive(Deserialize, Judge)]
struct Clash {
    reasoning: String,
    #[serde(alias = "reasoning")]
    passed: bool,
}

fn main() {}
