//! Made-up replies fit their schemas, by the word of an independent validator.

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use serde_json::{Map, Value, json};

use crate::session::*;
use crate::support::Project;

fn made_up(session: &Session, schema: &Value) -> Value {
    let response = session.chat(&asking_for(schema)).json();
    serde_json::from_str(response["choices"][0]["message"]["content"].as_str().unwrap()).unwrap()
}

fn assert_fits(session: &Session, schema: &Value) {
    let validator = jsonschema::options().should_validate_formats(true).build(schema).unwrap();
    let value = made_up(session, schema);
    assert!(validator.is_valid(&value), "{value} does not fit {schema}");
}

fn scalars() -> impl Strategy<Value = Value> {
    let patterns = [r"^[A-Z]{2}-\d+$", r"^(yes|no): .*", r"^\w+@[^\s]+\.com$"];
    prop_oneof![
        Just(json!({"type": "boolean"})),
        Just(json!({"const": 3})),
        Just(json!({"type": ["null", "string"], "enum": [null, "a"]})),
        (0..40, 0..40).prop_map(|(least, more)| json!({"type": "string", "minLength": least, "maxLength": least + more})),
        (prop::sample::select(patterns.to_vec()), 0..30)
            .prop_map(|(pattern, least)| json!({"type": "string", "pattern": pattern, "minLength": least})),
        prop::sample::select(vec!["date-time", "date", "time", "duration", "email", "uri", "uuid", "ipv4"])
            .prop_map(|format| json!({"type": "string", "format": format})),
        (-20..20, 1..8).prop_map(|(low, step)| {
            json!({"type": "integer", "exclusiveMinimum": low, "maximum": low + step, "multipleOf": step})
        }),
        (-3.0..3.0, 0.01..2.0).prop_map(|(low, width): (f64, f64)| {
            json!({"type": "number", "exclusiveMinimum": low, "exclusiveMaximum": low + width})
        }),
    ]
}

fn schemas() -> impl Strategy<Value = Value> {
    scalars().prop_recursive(3, 20, 4, |inner| {
        prop_oneof![
            prop::collection::vec(("[a-z]{1,4}", inner.clone()), 0..4).prop_map(|members| {
                let properties: Map<_, _> = members.into_iter().collect();
                let required: Vec<_> = properties.keys().collect();
                json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
            }),
            (inner.clone(), 0..3).prop_map(|(item, least)| json!({"type": "array", "items": item, "minItems": least, "maxItems": least})),
            (inner.clone(), inner.clone()).prop_map(|pair| json!({"type": "array", "prefixItems": [pair.0, pair.1], "minItems": 2})),
            inner.clone().prop_map(|option| json!({"anyOf": [{"type": "null"}, option]})),
            inner.prop_map(|part| json!({"allOf": [part], "description": "wrapped"})),
        ]
    })
}

#[test]
fn a_reply_fits_any_schema() {
    let project = Project::new(&[]);
    let session = Session::offline(&project);
    let fits = |schema| {
        assert_fits(&session, &schema);
        Ok(())
    };
    TestRunner::deterministic().run(&schemas(), fits).unwrap();
}

#[test]
fn references_and_unique_items_fit() {
    let project = Project::new(&[]);
    let session = Session::offline(&project);
    let node = json!({"$ref": "#/$defs/Node"});
    let properties = json!({
        "children": {"type": "array", "items": node},
        "next": {"anyOf": [node, {"type": "null"}]},
        "parent": node,
    });
    let definitions = json!({"Node": {"type": "object", "properties": properties, "required": ["children", "next"]}});
    assert_fits(&session, &json!({"$defs": definitions, "$ref": "#/$defs/Node"}));
    let extension = json!({"properties": {"score": {"type": "integer"}}, "required": ["score"]});
    assert_fits(&session, &json!({"$defs": definitions, "allOf": [node, extension]}));
    for item in [
        json!({"type": "string"}),
        json!({"type": "integer", "maximum": 2}),
        json!({"enum": [1, 2, 3]}),
    ] {
        assert_fits(
            &session,
            &json!({"type": "array", "items": item, "minItems": 3, "uniqueItems": true}),
        );
    }
}

#[test]
fn geminis_dialect_and_its_ordering_are_obeyed() {
    let project = Project::new(&[]);
    let properties = json!({"a": {"type": "ARRAY", "items": {"type": "INTEGER"}, "min_items": "2"}, "b": {"type": "BOOLEAN"}});
    let schema =
        json!({"type": "OBJECT", "properties": properties, "property_ordering": ["b", "a"]});
    assert_eq!(
        made_up(&Session::offline(&project), &schema).to_string(),
        r#"{"b":true,"a":[1,0]}"#
    );
}

#[test]
fn without_a_schema_the_prompt_gives_the_shape() {
    let project = Project::new(&[]);
    let session = Session::offline(&project);
    let pasted = format!(
        r#"For {{"properties": {{"a": {{}}}}}}, {{"a": 1}} fits. Use: {}"#,
        judge_schema(GOOD)
    );
    for (prompt, expected) in [
        (&*pasted, r#"{"reasoning":"Made up by judge-lint.","grade":"pass"}"#),
        (
            r#"Grade it. Reply in JSON: {"reason": "why", "grade": "B"}"#,
            r#"{"reason":"why","grade":"B"}"#,
        ),
        (
            r#"Grade it. Reply in JSON: {"reason": <why>, "correct": true or false}"#,
            r#"{"reason":"Made up by judge-lint.","correct":true}"#,
        ),
        (r#"Summarise {"title": "Dune"}"#, "Made up by judge-lint."),
    ] {
        let response =
            session.chat(&json!({"messages": [{"role": "user", "content": prompt}]})).json();
        assert_eq!(response["choices"][0]["message"]["content"], expected);
    }
}

#[test]
fn a_schema_without_end_gets_null() {
    let project = Project::new(&[]);
    let session = Session::offline(&project);
    let endless = [
        json!({"$ref": "#"}),
        json!({"allOf": [{"$ref": "#"}, {"$ref": "#"}]}),
        json!({"type": "array", "minItems": 1u64 << 40}),
    ];
    for schema in endless {
        assert_eq!(made_up(&session, &schema), Value::Null);
    }
}
