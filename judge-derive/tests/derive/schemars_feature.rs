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

#[test]
fn order_is_intact_alone_and_nested() {
    let alone = schemars::schema_for!(Review).to_value();
    assert_eq!(keys(&alone), ["reasoning", "passed"]);
    assert_eq!(alone["title"], "Review");
    assert_eq!(keys(&schemars::schema_for!(Vec<Review>).to_value()["items"]), keys(&alone));
}
