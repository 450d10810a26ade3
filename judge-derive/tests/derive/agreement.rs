//! The schema and serde take the same replies, as judged by the jsonschema crate.

use std::sync::LazyLock;

use jsonschema::Validator;
use judge_derive::{Judge, JudgeField};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::judges::{Claim, Grade};
use crate::providers::PROVIDERS;

pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

#[derive(Debug, PartialEq, Deserialize, Serialize, JudgeField)]
struct Marks {
    #[judge(range(min = 1, max = 5))]
    clarity: u8,
    #[serde(rename = "lean-by")]
    lean: Option<i8>,
}

#[derive(Debug, PartialEq, Deserialize, Serialize, Judge)]
#[serde(rename_all = "camelCase")]
struct Review {
    r#type: String,
    #[serde(skip)]
    cached: u8,
    full_analysis: Box<str>,
    claims: Vec<Claim>,
    #[serde(flatten)]
    marks: Marks,
    second_marks: Option<Box<Marks>>,
    pair: [u16; 2],
    #[judge(range(min = 0, max = 1))]
    confidence: f64,
    grade: Option<Grade>,
    is_safe: bool,
}

static VALIDATOR: LazyLock<Validator> =
    LazyLock::new(|| jsonschema::validator_for(&Review::schema()).unwrap());

fn grade() -> impl Strategy<Value = Grade> {
    select(&[Grade::Pass, Grade::Fail][..])
}

prop_compose! {
    fn marks()(clarity in 1..=5u8, lean: Option<i8>) -> Marks {
        Marks { clarity, lean }
    }
}

prop_compose! {
    fn claim()(quote: Option<String>, reason in "x\\PC{0,5}", verdict in grade()) -> Claim {
        Claim { quote, reason, verdict }
    }
}

prop_compose! {
    fn review()(
        r#type: String,
        analysis in "x\\PC{0,5}",
        claims in prop::collection::vec(claim(), 0..3),
        marks in marks(),
        second_marks in prop::option::of(marks().prop_map(Box::new)),
        pair: [u16; 2],
        eighths in 0..=8,
        grade in prop::option::of(grade()),
        is_safe: bool,
    ) -> Review {
        let (full_analysis, confidence) = (analysis.into(), f64::from(eighths) / 8.0);
        Review {
            r#type, cached: 0, full_analysis, claims, marks, second_marks, pair, confidence, grade,
            is_safe,
        }
    }
}

/// A value of each type, and numbers on both sides of each limit.
fn any_value() -> impl Strategy<Value = Value> {
    let values = json!([
        null, true, "x", "pass", 0, 1, 5, 6, -1, 127, 128, -128, -129, 256, 65535, 65536, 0.5, 1.5, 4.0,
        [], [1], [1, 2], [1, 2, 3], {}, {"clarity": 1, "lean-by": null}
    ]);
    select(values.as_array().unwrap().clone())
}

fn pointers(value: &Value, at: &str) -> Vec<String> {
    let inner: Vec<(String, &Value)> = match value {
        Value::Object(entries) => entries.iter().map(|(k, v)| (format!("{at}/{k}"), v)).collect(),
        Value::Array(items) => (0..).zip(items).map(|(i, v)| (format!("{at}/{i}"), v)).collect(),
        _ => Vec::new(),
    };
    inner.iter().flat_map(|(at, value)| pointers(value, at)).chain([at.to_owned()]).collect()
}

#[test]
fn every_dialect_is_valid_json_schema() {
    for provider in PROVIDERS {
        assert!(jsonschema::meta::is_valid(&provider.adapt(&Review::schema())), "{provider:?}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_serde_writes_is_valid_and_parses_back(review in review()) {
        let written = serde_json::to_value(&review).unwrap();
        prop_assert!(VALIDATOR.is_valid(&written));
        prop_assert_eq!(Review::parse(&written.to_string()).unwrap(), review);
    }

    #[test]
    fn a_changed_value_is_valid_just_when_it_parses(
        review in review(),
        place: Index,
        replacement in any_value(),
    ) {
        let mut reply = serde_json::to_value(&review).unwrap();
        let pointers = pointers(&reply, "");
        *reply.pointer_mut(place.get::<String>(&pointers)).unwrap() = replacement;
        let parsed = Review::parse(&reply.to_string());
        prop_assert_eq!(VALIDATOR.is_valid(&reply), parsed.is_ok(), "{} gave {:?}", reply, parsed);
    }
}
