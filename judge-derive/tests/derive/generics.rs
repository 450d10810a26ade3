//! Generic judges.

use std::marker::PhantomData;

use judge_derive::Judge;
use serde::Deserialize;
use serde_json::json;

use crate::judges::{Claim, Grade, keys, outcome};

#[derive(Deserialize, Judge)]
struct Reasoned<T> {
    reasoning: String,
    verdict: T,
}

#[test]
fn each_parameter_has_its_own_schema_and_parse() {
    let verdict = |schema: serde_json::Value| schema["properties"]["verdict"].clone();
    assert_eq!(verdict(Reasoned::<bool>::schema()), json!({"type": "boolean"}));
    assert_eq!(verdict(Reasoned::<Grade>::schema())["enum"], json!(["pass", "fail"]));

    assert_eq!(outcome::<Reasoned<Grade>>(r#"{"reasoning": "x", "verdict": "pass"}"#), "ok");
    assert_eq!(
        outcome::<Reasoned<bool>>(r#"{"verdict": true, "reasoning": "x"}"#),
        "verdict `verdict` came before its reasoning `reasoning`"
    );
}

#[test]
fn the_reasoning_may_lie_in_a_parameter() {
    #[derive(Deserialize, Judge)]
    struct Summed<Item, Topic>
    where
        Item: PartialEq,
    {
        #[serde(skip)]
        topic: PhantomData<Topic>,
        items: Vec<Item>,
        score: u8,
    }

    struct Refunds;

    assert_eq!(keys(&Summed::<Claim, Refunds>::schema()), ["items", "score"]);
    let raw = r#"{"score": 1, "items": [{"reason": "x", "verdict": "pass"}]}"#;
    assert_eq!(
        outcome::<Summed<Claim, Refunds>>(raw),
        "verdict `score` came before its reasoning `items[0].reason`"
    );
}

#[test]
fn a_generic_judge_can_be_a_field() {
    #[derive(Deserialize, Judge)]
    struct Rubric {
        tone: Reasoned<Grade>,
        length: Reasoned<u8>,
    }

    assert_eq!(keys(&Rubric::schema()["properties"]["length"]), ["reasoning", "verdict"]);
}
