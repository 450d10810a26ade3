//! Request formats and tools, for a judge and for a schema from elsewhere.

use judge_derive::{Judge, JudgeField, Provider};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::judges::{Faithfulness, Grade, keys, outcome};

pub const PROVIDERS: [Provider; 5] = [
    Provider::OpenAi,
    Provider::OpenAiResponses,
    Provider::Anthropic,
    Provider::Gemini,
    Provider::Ollama,
];

fn for_each_provider(write: impl Fn(Provider) -> Value) -> String {
    PROVIDERS.map(|provider| format!("{provider:?}\n{}\n", write(provider))).join("\n")
}

#[derive(Deserialize, JudgeField)]
struct Marks {
    #[judge(range(min = 0, max = 1))]
    share: f64,
    errors: u8,
}

/// Grades an answer.
#[derive(Deserialize, Judge)]
struct Review {
    reasoning: String,
    marks: Marks,
    grade: Option<Grade>,
}

#[test]
fn request_formats() {
    insta::assert_snapshot!(for_each_provider(Review::request_format));
}

#[test]
fn tools() {
    insta::assert_snapshot!(for_each_provider(Review::tool));
}

#[test]
fn a_range_that_anthropic_rejects_is_described_and_still_enforced() {
    let format = Faithfulness::request_format(Provider::Anthropic);
    assert_eq!(
        format["output_config"]["format"]["schema"]["properties"]["score"],
        json!({"type": "integer", "description": "How much holds. (minimum: 1, maximum: 5)"})
    );
    let raw = r#"{"claims": [{"reason": "x", "verdict": "pass"}], "score": 6}"#;
    assert_eq!(outcome::<Faithfulness>(raw), "`score` is 6, above its maximum of 5");
}

#[test]
fn a_schema_in_the_style_of_pydantic_and_zod() {
    let schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$defs": {
            "Grade": {"enum": ["pass", "fail"], "description": "A grade.", "type": "string"},
            "Claim": {"type": "object", "required": ["grade"], "properties": {
                "why": {"anyOf": [{"type": "string", "maxLength": 80}, {"type": "null"}], "default": null},
                "grade": {"allOf": [{"$ref": "#/$defs/Grade"}]},
            }},
        },
        "title": "Review",
        "type": "object",
        "properties": {
            "title": {"type": "string", "title": "Title", "format": "uri"},
            "minimum": {"oneOf": [{"const": "a"}, {"type": "integer", "maximum": 9007199254740991u64}]},
            "claims": {"type": "array", "items": {"$ref": "#/$defs/Claim"}, "minItems": 2},
            "share": {"type": "number", "exclusiveMinimum": 0, "maximum": 1},
            "grade": {"$ref": "#/$defs/Grade", "description": "Overall."},
        },
        "required": ["claims", "grade"],
    });
    insta::assert_snapshot!(for_each_provider(|provider| provider.adapt(&schema)));

    for provider in PROVIDERS {
        let adapted = provider.adapt(&schema);
        assert_eq!(keys(&adapted), keys(&schema));
        assert_eq!(adapted["required"], json!(keys(&schema)));
        assert_eq!(keys(&adapted["properties"]["claims"]["items"]), ["why", "grade"]);
    }
}

#[test]
fn an_intersection_keeps_its_parts_in_order() {
    let part = |name: &str| json!({"type": "object", "properties": {name: {"type": "string"}}});
    let adapted = Provider::OpenAi.adapt(&json!({"allOf": [part("why"), part("grade")]}));
    assert_eq!(keys(&adapted), ["why", "grade"]);
}

#[test]
fn a_map_stays_open() {
    let map = json!({"type": "object", "additionalProperties": {"type": "string"}});
    assert_eq!(Provider::Ollama.adapt(&map), map);
}

#[test]
fn references_stay_where_inlining_would_not_end() {
    let pair = |to: String| json!({"properties": {"b": {"$ref": to}, "a": {"$ref": to}}});
    let recursive = pair("#".into());
    let mut doubling = json!({"$ref": "#/$defs/0", "$defs": {"40": {"type": "string"}}});
    for level in 0..40 {
        doubling["$defs"][level.to_string()] = pair(format!("#/$defs/{}", level + 1));
    }

    assert_eq!(Provider::OpenAi.adapt(&recursive)["properties"], recursive["properties"]);
    let adapted = Provider::Gemini.adapt(&doubling);
    assert_eq!(adapted["$defs"]["7"]["propertyOrdering"], json!(["b", "a"]));
}

#[test]
fn a_name_is_made_acceptable() {
    let name = |name: &str| Provider::Anthropic.tool(name, &json!(true))["name"].clone();
    assert_eq!(name("Review[v2] é"), "Review_v2___");
    assert_eq!(name(""), "judge");
    assert_eq!(name(&"x".repeat(100)), "x".repeat(64));
}
