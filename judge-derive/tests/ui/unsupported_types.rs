//! Types that have no schema, each with one error.

use judge_derive::{Judge, JudgeField};
use serde::Deserialize;

#[derive(Deserialize)]
enum Underived {
    Pass,
}

#[derive(Deserialize, Judge)]
struct Reply {
    reasoning: String,
    grade: Vec<Underived>,
    scores: std::collections::HashMap<String, u8>,
}

#[derive(Deserialize, Judge)]
enum Choice {
    Pass,
}

#[derive(Deserialize, Judge)]
struct Tree {
    reasoning: String,
    passed: bool,
    children: Vec<Tree>,
}

#[derive(Deserialize, JudgeField)]
struct Pair(String, bool);

#[derive(Deserialize, Judge)]
struct Borrowed<'a> {
    reasoning: &'a str,
    passed: bool,
}

#[derive(Deserialize, Judge)]
#[serde(rename_all = "camel")]
struct RefusedBySerde {
    reasoning: String,
    passed: bool,
}

fn uses_them() {
    let _ = (Reply::schema(), Choice::schema(), Tree::schema());
}

fn main() {}
