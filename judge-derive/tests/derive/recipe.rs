use judge_derive::{Judge, assert_reasoning_first, emitted_order};

#[derive(serde::Deserialize, Judge)]
struct Review {
    reasoning: String,
    passed: bool,
}

#[test]
fn the_schema_keeps_its_order() {
    // As text, because insta can be set to sort the keys of a value.
    insta::assert_snapshot!(format!("{:#}", Review::schema()));
}

#[test]
fn recorded_replies_keep_their_order() {
    insta::glob!("recorded/*.json", |path| {
        let body = std::fs::read_to_string(path).unwrap();
        assert_reasoning_first!(Review, body);
        insta::assert_snapshot!(emitted_order(&body).unwrap().join("\n"));
    });
}
