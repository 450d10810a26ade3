//! Enums with data, in each of serde's taggings.

use judge_derive::{Judge, JudgeField};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::judges::{Claim, Grade, outcome};
use crate::providers::PROVIDERS;

#[derive(Debug, PartialEq, Deserialize, Serialize, JudgeField)]
struct Query {
    text: String,
    #[judge(range(max = 10))]
    pages: u8,
}

macro_rules! route {
    ($name:ident $(, $tagging:meta)*) => {
        /// What to do next.
        #[derive(Debug, PartialEq, Deserialize, Serialize, JudgeField)]
        #[serde(rename_all = "snake_case" $(, $tagging)*)]
        enum $name {
            /// Look it up.
            Search(Query),
            Rate { quote: String, reason: String, grade: Grade },
            /// Ask a person.
            Escalate,
        }

        impl $name {
            fn each() -> [Self; 3] {
                let (quote, reason) = ("30 days".into(), "Stated.".into());
                let search = Self::Search(Query { text: "refunds".into(), pages: 2 });
                [search, Self::Rate { quote, reason, grade: Grade::Pass }, Self::Escalate]
            }
        }
    };
}

route!(External);
route!(Internal, tag = "action");
route!(Adjacent, tag = "action", content = "with");
route!(Untagged, untagged);

#[derive(Debug, PartialEq, Deserialize, Serialize, Judge)]
struct Routed<T> {
    reasoning: String,
    route: T,
}

fn reply(route: &str) -> String {
    format!(r#"{{"reasoning": "It needs a source.", "route": {route}}}"#)
}

#[test]
fn schemas() {
    let schemas = [
        External::field_schema(),
        Internal::field_schema(),
        Adjacent::field_schema(),
        Option::<Untagged>::field_schema(),
    ];
    insta::assert_snapshot!(schemas.map(|schema| schema.to_string()).join("\n\n"));
}

fn assert_agreement<T>(routes: [T; 3])
where
    T: JudgeField + Serialize + for<'de> Deserialize<'de> + PartialEq + std::fmt::Debug,
{
    let dialects = PROVIDERS.map(|provider| provider.adapt(&Routed::<T>::schema()));
    for route in routes {
        let judge = Routed { reasoning: "It needs a source.".into(), route };
        let written = serde_json::to_value(&judge).unwrap();
        for schema in &dialects {
            assert!(jsonschema::is_valid(schema, &written), "{schema} refuses {written}");
            assert!(!jsonschema::is_valid(schema, &json!({"reasoning": "x", "route": {"a": 1}})));
            assert!(!schema.to_string().contains("oneOf") && !schema.to_string().contains("const"));
        }
        assert_eq!(Routed::parse(&written.to_string()).unwrap(), judge);
        let cold = json!({"route": written["route"], "reasoning": "x"}).to_string();
        let wanted = "verdict `route` came before its reasoning `reasoning`";
        assert_eq!(outcome::<Routed<T>>(&cold), wanted);
    }
}

#[test]
fn what_serde_writes_fits_every_dialect_and_is_a_choice() {
    assert_agreement(External::each());
    assert_agreement(Internal::each());
    assert_agreement(Adjacent::each());
    assert_agreement(Untagged::each());
}

#[test]
fn a_variant_is_checked_like_any_other_object() {
    let cold = json!({"quote": "", "grade": "pass", "reason": "x"});
    let blank = json!({"quote": "", "reason": "", "grade": "pass"});
    let too_many = json!({"text": "x", "pages": 11});
    for (name, data, fault) in [
        ("rate", cold, "verdict `@.grade` came before its reasoning `@.reason`"),
        ("rate", blank, "reasoning `@.reason` is blank"),
        ("search", too_many, "`@.pages` is 11, above its maximum of 10"),
    ] {
        let with = |route: Value| reply(&route.to_string());
        let at = |path: &str| fault.replace('@', path);
        let mut tagged = data.clone();
        tagged["action"] = name.into();
        let adjacent = json!({"action": name, "with": data});
        assert_eq!(
            outcome::<Routed<External>>(&with(json!({name: data}))),
            at(&format!("route.{name}"))
        );
        assert_eq!(outcome::<Routed<Internal>>(&with(tagged)), at("route"));
        assert_eq!(outcome::<Routed<Adjacent>>(&with(adjacent)), at("route.with"));
        assert_eq!(outcome::<Routed<Vec<Untagged>>>(&with(json!([null, data]))), at("route[1]"));
    }
}

#[test]
fn a_variant_may_not_repeat_a_key_or_invent_a_quote() {
    let repeated = reply(r#"{"action": "escalate", "action": "escalate"}"#);
    assert_eq!(outcome::<Routed<Internal>>(&repeated), "key `route.action` is repeated");

    let rated = reply(r#"{"rate": {"quote": "60 days", "reason": "x", "grade": "pass"}}"#);
    assert!(Routed::<External>::parse_with_source(&rated, "in 60 days").is_ok());
    let error = Routed::<External>::parse_with_source(&rated, "in 30 days").unwrap_err();
    assert!(error.to_string().starts_with("evidence `route.rate.quote` is not in the source"));
}

#[test]
fn a_name_may_differ_in_case_and_an_unknown_one_is_a_mismatch() {
    let rated = reply(r#"{"action": "Rate", "quote": "", "reason": "x", "grade": "PASS"}"#);
    assert_eq!(outcome::<Routed<Internal>>(&rated), "ok");
    assert_eq!(outcome::<Routed<External>>(&reply(r#""Escalate""#)), "ok");
    let unknown = outcome::<Routed<Internal>>(&reply(r#"{"action": "wait"}"#));
    assert!(unknown.starts_with("`route` does not fit the schema: unknown variant"), "{unknown}");
    let listed = outcome::<Routed<Internal>>(&reply(r#"["rate", "", "", "pass"]"#));
    assert!(listed.starts_with("`route` does not fit the schema: invalid type"), "{listed}");
}

#[test]
fn enums_nest_and_may_be_generic() {
    #[derive(Deserialize, JudgeField)]
    enum Plan<T> {
        Follow(T),
        Check(Vec<Claim>),
        #[serde(untagged)]
        Say(String),
    }

    let outcome = |route| outcome::<Routed<Plan<Internal>>>(&reply(route));
    assert_eq!(outcome(r#""anything""#), "ok");
    let search = r#"{"Follow": {"action": "search", "text": "x", "pages": 11}}"#;
    assert_eq!(outcome(search), "`route.Follow.pages` is 11, above its maximum of 10");
    assert_eq!(
        outcome(r#"{"Check": [{"verdict": "pass", "reason": "x"}]}"#),
        "verdict `route.Check[0].verdict` came before its reasoning `route.Check[0].reason`"
    );
}

#[test]
fn two_spellings_of_text_are_no_choice() {
    #[derive(Deserialize, JudgeField)]
    #[serde(untagged)]
    enum Prose {
        One(String),
        Many(Vec<String>),
    }

    #[derive(Deserialize, Judge)]
    struct Review {
        reasoning: Prose,
        passed: bool,
    }

    assert_eq!(outcome::<Review>(r#"{"reasoning": ["x"], "passed": true}"#), "ok");
    let blank = outcome::<Review>(r#"{"reasoning": "", "passed": true}"#);
    assert_eq!(blank, "reasoning `reasoning` is blank");
}
