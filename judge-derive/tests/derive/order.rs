//! The orders that compile, and the emitted orders that `parse` takes for them.

use judge_derive::{Judge, JudgeField};
use serde::Deserialize;

use crate::judges::{CitesSource, Claim, Faithfulness, Grade, outcome};

#[track_caller]
fn assert_cold<J: Judge>(raw: &str, verdict: &str, reasoning: &str) {
    let wanted = format!("verdict `{verdict}` came before its reasoning `{reasoning}`");
    assert_eq!(outcome::<J>(raw), wanted);
}

#[test]
fn only_a_verdict_ahead_of_its_reasoning_is_cold() {
    let (quote, analysis, grade) =
        (r#""quoted_evidence": "analysis""#, r#""analysis": "grade""#, r#""grade": "pass""#);
    let reply = |entries: [&str; 3]| format!("{{{}}}", entries.join(","));
    for fine in [[quote, analysis, grade], [analysis, quote, grade], [analysis, grade, quote]] {
        assert_eq!(outcome::<CitesSource>(&reply(fine)), "ok");
    }
    for cold in [[quote, grade, analysis], [grade, quote, analysis], [grade, analysis, quote]] {
        assert_cold::<CitesSource>(&reply(cold), "grade", "analysis");
    }
}

#[test]
fn aliases_escapes_and_unknown_keys_hide_nothing() {
    for raw in [
        r#"{"quoted_evidence": "", "call": "no", "because": "x"}"#,
        r#"{"quoted_evidence": "", "\u0067rade": "pass", "analysis": "x"}"#,
        r#"{"quoted_evidence": "", "extra": {"text": "analysis"}, "grade": "pass", "analysis": "x"}"#,
    ] {
        assert_cold::<CitesSource>(raw, "grade", "analysis");
    }
    let aliased = r#"{"quoted_evidence": "", "because": "x", "call": "no"}"#;
    assert_eq!(CitesSource::parse(aliased).unwrap().grade, Grade::Fail);
}

#[test]
fn a_key_that_the_type_lacks_still_has_its_role() {
    let reply =
        |first| format!(r#"{{{first}, "quoted_evidence": "", "analysis": "x", "grade": "pass"}}"#);
    assert_cold::<CitesSource>(&reply(r#""verdict": "pass""#), "verdict", "analysis");
    assert_cold::<CitesSource>(&reply(r#""scores": {"depth": 2}"#), "scores.depth", "analysis");
    assert_eq!(outcome::<CitesSource>(&reply(r#""id": 7"#)), "ok");
    let raw = r#"{"quoted_evidence": "", "thoughts": "x", "grade": "pass", "analysis": "x"}"#;
    assert_eq!(outcome::<CitesSource>(raw), "ok");
}

#[test]
fn each_list_item_has_its_own_order() {
    let raw = r#"{"claims": [{"reason": "a", "verdict": "pass"}, {"verdict": "pass", "reason": "b"}],
        "score": 3}"#;
    assert_cold::<Faithfulness>(raw, "claims[1].verdict", "claims[1].reason");
    let raw = r#"{"score": 3, "claims": [{"reason": "a", "verdict": "pass"}]}"#;
    assert_cold::<Faithfulness>(raw, "score", "claims[0].reason");
}

#[test]
fn a_nested_verdict_rests_on_reasoning_further_out() {
    #[derive(Deserialize, JudgeField)]
    struct Scores {
        a: u8,
        b: u8,
    }

    #[derive(Deserialize, Judge)]
    struct Review {
        reasoning: String,
        scores: Scores,
    }

    assert_eq!(outcome::<Review>(r#"{"reasoning": "x", "scores": {"b": 1, "a": 2}}"#), "ok");
    let raw = r#"{"scores": {"a": 1, "b": 2}, "reasoning": "x"}"#;
    assert_cold::<Review>(raw, "scores.a", "reasoning");
}

#[test]
fn a_verdict_is_held_to_the_reasoning_named_after_it() {
    #[derive(Deserialize, Judge)]
    struct Review {
        tone_reason: String,
        tone: bool,
        truth_reason: String,
        truth: bool,
    }

    let raw = r#"{"truth_reason": "x", "truth": true, "tone_reason": "x", "tone": true}"#;
    assert_eq!(outcome::<Review>(raw), "ok");
    let raw = r#"{"tone_reason": "x", "tone": true, "truth": true, "truth_reason": "x"}"#;
    assert_cold::<Review>(raw, "truth", "truth_reason");
}

#[test]
fn any_general_reasoning_may_come_first_unless_it_is_blank() {
    #[derive(Deserialize, Judge)]
    struct Review {
        analysis: String,
        verdict: Grade,
        feedback: Option<String>,
    }

    assert_eq!(outcome::<Review>(r#"{"analysis": "x", "verdict": "pass"}"#), "ok");
    assert_eq!(outcome::<Review>(r#"{"feedback": "x", "verdict": "pass", "analysis": "x"}"#), "ok");
    let raw = r#"{"feedback": "", "verdict": "pass", "analysis": "x"}"#;
    assert_eq!(outcome::<Review>(raw), "reasoning `feedback` is blank");
}

#[test]
fn evidence_stands_in_where_there_is_no_reasoning() {
    #[derive(Deserialize, Judge)]
    struct Review {
        quote: String,
        verdict: Grade,
    }

    assert_eq!(outcome::<Review>(r#"{"quote": "", "verdict": "fail"}"#), "ok");
    assert_cold::<Review>(r#"{"verdict": "fail", "quote": ""}"#, "verdict", "quote");
}

#[test]
fn flattened_fields_are_checked_in_place() {
    #[derive(Deserialize, JudgeField)]
    struct Settings {
        score: u8,
    }

    #[derive(Deserialize, Judge)]
    struct Review {
        #[judge(other)]
        #[serde(flatten)]
        settings: Settings,
        #[serde(flatten)]
        review: CitesSource,
    }

    let raw = r#"{"score": 1, "quoted_evidence": "", "because": "x", "call": "pass"}"#;
    assert_eq!(outcome::<Review>(raw), "ok");
    let raw = r#"{"call": "pass", "score": 1, "quoted_evidence": "", "because": "x"}"#;
    assert_cold::<Review>(raw, "grade", "analysis");
}

#[test]
fn a_type_from_another_crate_brings_its_roles_and_aliases() {
    #[derive(Deserialize, Judge)]
    struct Review {
        claim: other_crate::Sound,
    }

    assert_eq!(outcome::<Review>(r#"{"claim": {"reason": "x", "ok": true}}"#), "ok");
    let raw = r#"{"claim": {"ok": true, "reason": "x"}}"#;
    assert_cold::<Review>(raw, "claim.supported", "claim.reason");
}

#[test]
fn marks_win_over_names_and_types() {
    #[derive(Deserialize, JudgeField)]
    struct Musings {
        pros: String,
        cons: String,
        certain: bool,
    }

    #[derive(Deserialize, Judge)]
    struct Review {
        #[judge(other)]
        score: u8,
        #[judge(reasoning)]
        musings: Musings,
        #[judge(verdict)]
        explanation: String,
    }

    let musings = r#""musings": {"certain": true, "pros": "x", "cons": ""}"#;
    assert_eq!(
        outcome::<Review>(&format!(r#"{{"score": 1, {musings}, "explanation": ""}}"#)),
        "ok"
    );
    let raw = format!(r#"{{"score": 1, "explanation": "keep", {musings}}}"#);
    assert_cold::<Review>(&raw, "explanation", "musings");
}

#[test]
fn allow_covers_its_own_struct_and_what_that_holds() {
    #[derive(Deserialize, JudgeField)]
    struct Quick {
        verdict: Grade,
        reason: Option<String>,
    }

    #[derive(Deserialize, JudgeField)]
    #[judge(allow(verdict_first))]
    struct Screen {
        checks: Vec<Quick>,
    }

    #[derive(Deserialize, Judge)]
    struct Review {
        analysis: String,
        screen: Screen,
        claim: Claim,
        passed: bool,
    }

    let screen = r#""screen": {"checks": [{"verdict": "pass", "reason": null}]}"#;
    let reply =
        |claim| format!(r#"{{"analysis": "x", {screen}, "claim": {claim}, "passed": true}}"#);
    assert_eq!(outcome::<Review>(&reply(r#"{"reason": "x", "verdict": "pass"}"#)), "ok");
    let cold = reply(r#"{"verdict": "pass", "reason": "x"}"#);
    assert_cold::<Review>(&cold, "claim.verdict", "claim.reason");
}

#[test]
fn allow_keeps_the_other_checks() {
    #[derive(Deserialize, Judge)]
    #[judge(allow(verdict_first))]
    struct Review {
        grade: Grade,
        analysis: String,
    }

    assert_eq!(outcome::<Review>(r#"{"grade": "pass", "analysis": "x"}"#), "ok");
    assert_eq!(outcome::<Review>(r#"{"analysis": "x", "grade": "pass"}"#), "ok");
    let blank = outcome::<Review>(r#"{"grade": "pass", "analysis": ""}"#);
    assert_eq!(blank, "reasoning `analysis` is blank");
}
