//! Times `schema()` beside `schema_for!`, and `parse` beside `serde_json::from_str`.
//!
//! Run it with `cargo run --release`. Each time is the best of many short, alternating rounds.

mod judges;

use std::hint::black_box;
use std::time::{Duration, Instant};

use judge_derive::Judge;
use schemars::{JsonSchema, schema_for};
use serde_json::{Value, json};

use judges::{CitesSource, Faithfulness, Minimal, Rubric};

const ROUNDS: usize = 200;
const ROUND_TIME: Duration = Duration::from_millis(1);

fn main() {
    println!("{:<34}{:>12}{:>14}{:>8}", "schema", "ours (ns)", "schemars (ns)", "ratio");
    schema::<Minimal>("2 fields");
    schema::<CitesSource>("3 fields, docs, an enum");
    schema::<Faithfulness>("a list of structs");
    schema::<Rubric>("25 fields");

    println!("\n{:<34}{:>12}{:>14}{:>8}", "parse", "ours (ns)", "from_str (ns)", "ratio");
    let prose = "The answer says \"30 days\", which the policy confirms.\n";
    let cites = |analysis: &str| json!({"quoted_evidence": "section 4.2", "analysis": analysis, "grade": "pass"});
    parse::<Minimal>("2 fields", &json!({"reasoning": "Right.", "passed": true}));
    parse::<CitesSource>("3 fields", &cites("The answer names the section that it relies on."));
    parse::<CitesSource>("3 fields, long reasoning", &cites(&prose.repeat(40)));
    for count in [5, 1000] {
        let claim = json!({"claim": "30 days", "reason": "The policy says so.", "verdict": "pass"});
        let reply = json!({"claims": vec![claim; count], "score": 4});
        parse::<Faithfulness>(&format!("{count} claims"), &reply);
    }
    let mut checks = json!({"reasoning": "Right."});
    for letter in 'a'..='x' {
        checks[letter.to_string()] = true.into();
    }
    parse::<Rubric>("24 booleans", &checks);
}

fn schema<J: Judge + JsonSchema>(name: &str) {
    compare(name, J::schema, || schema_for!(J));
}

fn parse<J: Judge>(name: &str, reply: &Value) {
    let raw = reply.to_string();
    compare(
        &format!("{name} ({} B)", raw.len()),
        || J::parse(black_box(&raw)).unwrap(),
        || serde_json::from_str::<J>(black_box(&raw)).unwrap(),
    );
}

fn compare<A, B>(name: &str, ours: impl Fn() -> A, theirs: impl Fn() -> B) {
    let calls = (ROUND_TIME.as_nanos() as f64 / nanoseconds(&theirs, 100)).ceil() as u32;
    let (mut our_best, mut their_best) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..ROUNDS {
        our_best = our_best.min(nanoseconds(&ours, calls));
        their_best = their_best.min(nanoseconds(&theirs, calls));
    }
    println!("{name:<34}{our_best:>12.0}{their_best:>14.0}{:>8.2}", our_best / their_best);
}

fn nanoseconds<T>(call: impl Fn() -> T, calls: u32) -> f64 {
    let start = Instant::now();
    for _ in 0..calls {
        black_box(call());
    }
    start.elapsed().as_nanos() as f64 / f64::from(calls)
}
