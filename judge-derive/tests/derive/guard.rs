//! What `JudgeOrder` lets through. What it refuses is in `tests/ui/guard.rs`.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::path::PathBuf;

use judge_derive::JudgeOrder;
use schemars::{JsonSchema, schema_for};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::judges::keys;

/// Declares the types with and without the guard, and compares the schemas of `Reply`.
macro_rules! assert_guarded {
    ($order:expr; $($item:item)+) => {
        let guarded = {
            $(#[derive(Deserialize, JsonSchema, JudgeOrder)] $item)+
            schema_for!(Reply).to_value()
        };
        let plain = {
            $(#[derive(Deserialize, JsonSchema)] $item)+
            schema_for!(Reply).to_value()
        };
        assert_eq!(guarded.to_string(), plain.to_string());
        assert_eq!(keys(&guarded).join(" "), $order);
    };
}

fn lenient<'de, D: Deserializer<'de>>(reader: D) -> Result<f64, D::Error> {
    Ok(Value::deserialize(reader)?.as_f64().unwrap_or_default())
}

#[test]
fn fields_may_have_any_type() {
    assert_guarded! {
        "host file reasoning scores pair details weight route replies";
        struct Reply {
            host: Option<IpAddr>,
            file: PathBuf,
            reasoning: String,
            scores: BTreeMap<String, u8>,
            pair: (String, bool),
            details: Value,
            #[serde(deserialize_with = "lenient")]
            weight: f64,
            route: Route,
            replies: Vec<Reply>,
            #[serde(flatten)]
            more: HashMap<String, Value>,
        }
        #[serde(tag = "to")]
        enum Route {
            Search { terms: Vec<String> },
            Person { reason: String },
            Nobody,
        }
    }
}

#[test]
fn schemars_has_the_last_word() {
    assert_guarded! {
        "Reason Passed";
        #[serde(rename_all = "camelCase")]
        #[schemars(rename_all = "PascalCase")]
        struct Reply {
            #[serde(default)]
            #[schemars(skip)]
            score: u8,
            #[serde(default, alias = "Reason")]
            #[schemars(rename = "Reason", !default, required, length(min = 1))]
            text: Option<String>,
            passed: bool,
        }
    }
}

#[test]
fn reasoning_is_found_in_nested_and_flattened_types() {
    assert_guarded! {
        "id steps marks passed";
        struct Reply {
            id: u32,
            #[serde(flatten)]
            work: Work,
            marks: Marks,
            passed: bool,
        }
        struct Work {
            steps: Vec<Step>,
        }
        struct Step {
            path: PathBuf,
            explanation: Prose,
        }
        struct Prose(String);
        struct Marks {
            depth: u8,
            clarity: u8,
        }
    }
}

#[test]
fn a_part_may_rest_on_reasoning_outside_it() {
    #[derive(JsonSchema, JudgeOrder)]
    #[judge(part)]
    struct Mark {
        name: String,
        score: u8,
    }

    #[derive(JsonSchema, JudgeOrder)]
    struct Reply<'a, T, const N: usize> {
        #[judge(other)]
        intent: &'a str,
        reasoning: &'a str,
        marks: Vec<Mark>,
        answer: T,
    }

    #[derive(JudgeOrder)]
    struct Unsent<'a> {
        reasoning: &'a str,
        verdict: Box<dyn for<'b> Fn(&'b str) + 'a>,
    }

    let schema = schema_for!(Reply<bool, 1>).to_value();
    assert_eq!(keys(&schema), ["intent", "reasoning", "marks", "answer"]);
}

/// The shape of the evaluator in the examples of rig: an enum, and then feedback.
#[test]
fn an_evaluator_in_a_loop() {
    #[derive(Deserialize, JsonSchema)]
    enum Standing {
        Done,
        Close,
        Wrong,
    }

    #[derive(Deserialize, JsonSchema, JudgeOrder)]
    #[judge(allow(verdict_first))]
    struct AsFound {
        draft_status: Standing,
        feedback: String,
    }

    assert_eq!(keys(&schema_for!(AsFound).to_value()), ["draft_status", "feedback"]);
    assert_guarded! {
        "feedback draft_status";
        struct Reply {
            feedback: String,
            draft_status: Standing,
        }
    }
}

/// The shape of the directory scorer in deepwiki-rs: a list of scores, lenient throughout.
#[test]
fn a_scorer_with_defaults() {
    #[derive(Default, Deserialize, JsonSchema, JudgeOrder)]
    #[serde(default)]
    #[judge(allow(verdict_first))]
    struct AsFound {
        #[serde(default)]
        path: String,
        #[serde(default, deserialize_with = "lenient")]
        score: f64,
        #[serde(default)]
        reasoning: String,
    }

    assert_eq!(keys(&schema_for!(AsFound).to_value()), ["path", "score", "reasoning"]);
    assert_guarded! {
        "scores";
        #[derive(Default)]
        #[serde(default)]
        struct Reply {
            #[serde(default)]
            scores: Vec<Folder>,
        }
        struct Folder {
            #[serde(default)]
            path: String,
            reasoning: String,
            #[serde(default, deserialize_with = "lenient")]
            score: f64,
        }
    }
}
