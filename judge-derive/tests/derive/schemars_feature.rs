//! A judge where `JsonSchema` is wanted.

use judge_derive::Judge;
use serde::Deserialize;

use crate::judges::keys;

#[derive(Deserialize, Judge)]
#[judge(schemars)]
struct Review {
    reasoning: String,
    passed: bool,
}

#[derive(Deserialize, Judge)]
#[judge(schemars)]
struct Reasoned<T> {
    reasoning: String,
    verdict: T,
}

#[test]
fn a_generic_judge_has_the_schema_of_its_parameter() {
    let schema = schemars::schema_for!(Reasoned<bool>).to_value();
    assert_eq!(schema["properties"]["verdict"]["type"], "boolean");
}

#[test]
fn order_is_intact_alone_and_nested() {
    let alone = schemars::schema_for!(Review).to_value();
    assert_eq!(keys(&alone), ["reasoning", "passed"]);
    assert_eq!(alone["title"], "Review");
    assert_eq!(keys(&schemars::schema_for!(Vec<Review>).to_value()["items"]), keys(&alone));
}
