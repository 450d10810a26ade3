//! `schema()`: wire names, order, types and descriptions.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::marker::PhantomData;

use judge_derive::{Judge, JudgeField};
use serde::Deserialize;
use serde_json::json;

use crate::judges::{CitesSource, Claim, Grade, keys, outcome};

#[test]
fn covers_every_kind_of_field() {
    /// How it sounds.
    #[derive(Deserialize, JudgeField)]
    #[serde(rename_all = "kebab-case")]
    enum Tone {
        /// Polite throughout.
        VeryWarm,
        Flat,
        /// Rude.
        #[serde(rename = "icy")]
        Cold,
        #[serde(skip)]
        Unset(u8),
    }

    /// One to five.
    #[derive(Deserialize, JudgeField)]
    struct Stars(#[judge(range(min = 1, max = 5))] u8);

    const LOWEST: f64 = -0.5;

    /// Reviews an answer.
    ///
    /// Mind:
    ///   - the tone
    #[derive(Deserialize, Judge)]
    struct Review {
        #[doc = concat!("Say ", "why.")]
        analysis: Box<str>,
        tags: BTreeSet<Cow<'static, str>>,
        claims: Option<Box<[Claim]>>,
        tone: Tone,
        /// The tone of the last line.
        closing: Option<Tone>,
        stars: [Stars; 2],
        #[judge(range(min = LOWEST, max = 1))]
        lean: Option<Option<f32>>,
        #[judge(range(max = 10))]
        marks: Vec<u64>,
        shift: i64,
        passed: bool,
    }

    insta::assert_snapshot!(format!("{:#}", Review::schema()));
}

#[test]
fn a_block_comment_loses_its_stars_and_a_list_keeps_them() {
    #[derive(Deserialize, Judge)]
    struct Review {
        /**
         * Say why.
         * Be brief.
         */
        analysis: String,
        ///
        /// * right
        /// * complete
        passed: bool,
    }

    let properties = &Review::schema()["properties"];
    assert_eq!(properties["analysis"]["description"], "Say why.\nBe brief.");
    assert_eq!(properties["passed"]["description"], "* right\n* complete");
}

#[test]
fn keeps_its_order_inside_a_request_body() {
    let body = json!({"schema": CitesSource::schema()}).to_string();
    let sent: serde_json::Value = serde_json::from_str(&body).unwrap();
    assert_eq!(keys(&sent["schema"]), ["quoted_evidence", "analysis", "grade"]);
}

#[test]
fn uses_the_names_that_serde_reads() {
    #[derive(Deserialize, Judge)]
    #[serde(rename = "review", rename_all(serialize = "UPPERCASE", deserialize = "camelCase"))]
    struct Review {
        #[serde(skip)]
        score: std::time::Duration,
        #[serde(skip_deserializing)]
        rating: u8,
        #[cfg(false)]
        grade: u8,
        r#type: String,
        description: String,
        required: String,
        #[serde(skip_serializing)]
        source_text: String,
        #[serde(rename(serialize = "out", deserialize = "why \"{so}\"\\é"))]
        text: String,
        is_correct: bool,
    }

    let names = ["type", "description", "required", "sourceText", "why \"{so}\"\\é", "isCorrect"];
    let schema = Review::schema();
    assert_eq!(keys(&schema), names);
    assert_eq!(schema["required"], json!(names));
    assert_eq!((&schema["type"], schema.get("description")), (&json!("object"), None));
    assert_eq!(Review::NAME, "review");

    let raw = r#"{"type": "", "description": "", "required": "", "sourceText": "",
        "why \"{so}\"\\\u00e9": "Fits.", "isCorrect": true}"#;
    assert_eq!(Review::parse(raw).unwrap().text, "Fits.");
}

#[test]
fn flattened_fields_take_the_place_of_their_holder() {
    #[derive(Deserialize, JudgeField)]
    struct Thought {
        analysis: String,
    }

    #[derive(Deserialize, JudgeField)]
    struct Reasoned<T> {
        #[serde(flatten)]
        thought: Box<Thought>,
        verdict: T,
    }

    #[derive(Deserialize, Judge)]
    struct Review {
        id: String,
        #[serde(flatten)]
        body: Reasoned<Grade>,
        topic: String,
    }

    assert_eq!(keys(&Review::schema()), ["id", "analysis", "verdict", "topic"]);
}

#[test]
fn a_transparent_struct_is_its_field() {
    #[derive(Deserialize, JudgeField)]
    #[serde(transparent)]
    struct Prose<T> {
        #[serde(skip)]
        language: PhantomData<T>,
        text: String,
    }

    struct English;

    #[derive(Deserialize, Judge)]
    struct Review {
        analysis: Prose<English>,
        passed: bool,
    }

    assert_eq!(Review::schema()["properties"]["analysis"], json!({"type": "string"}));
    let blank = outcome::<Review>(r#"{"analysis": "", "passed": true}"#);
    assert_eq!(blank, "reasoning `analysis` is blank");
}

#[test]
fn a_judge_can_be_a_field() {
    #[derive(Deserialize, Judge)]
    struct Batch {
        reviews: Vec<CitesSource>,
    }

    let items = &Batch::schema()["properties"]["reviews"]["items"];
    assert_eq!(items.to_string(), CitesSource::schema().to_string());
}

#[test]
fn works_in_a_macro_under_another_crate_name_among_shadowed_names() {
    use judge_derive as renamed;

    struct Option;
    struct Some;
    struct Result;
    struct Shape;

    macro_rules! judge {
        ($name:ident, $verdict:ident: $type:ty) => {
            #[derive(Deserialize, Judge)]
            #[judge(crate = "renamed")]
            struct $name {
                analysis: String,
                $verdict: $type,
            }
        };
    }
    judge!(Review, grade: Grade);

    assert_eq!(keys(&Review::schema()), ["analysis", "grade"]);
}
