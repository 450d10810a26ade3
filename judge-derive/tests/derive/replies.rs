//! What `parse` checks besides order.

use judge_derive::{ErrorKind, Judge, JudgeField};
use serde::Deserialize;

use crate::judges::{CitesSource, Claim, Faithfulness, Grade, outcome};

const REPLY: &str = r#"{"quoted_evidence": "", "analysis": "No ``` source.", "grade": "fail"}"#;

fn with_second_claim(claim: &str) -> String {
    format!(r#"{{"claims": [{{"reason": "a", "verdict": "pass"}}, {claim}], "score": 3}}"#)
}

#[test]
fn one_fence_is_stripped_however_it_is_written() {
    for wrapping in [
        "@",
        "\u{feff} @\r\n",
        "```json\n@\n```",
        "```json\r\n@\r\n```\r\n",
        "```\n@\n```",
        "\n  ``` JSON \n\n@\n  ```\n\n",
        "```json @```",
        "```@```",
        "````json5\n@\n````",
        "~~~json\n@\n~~~",
        "```json\n@",
    ] {
        let parsed = CitesSource::parse(&wrapping.replace('@', REPLY));
        assert_eq!(parsed.expect(wrapping).analysis, "No ``` source.");
    }
}

#[test]
fn the_answer_is_found_among_prose_and_thinking() {
    let cold = r#"{"grade": "pass", "quoted_evidence": "", "analysis": "A draft."}"#;
    let outcome = |text: &str| outcome::<CitesSource>(&text.replace('@', REPLY).replace('%', cold));
    for text in [
        "Here it is: @ Done.",
        "In {braces} and [brackets]: @ I used {\"unit\": 1}.",
        "<think>A draft: %</think>\n```json\n@\n```",
        "A draft: %</think>@",
        "<think>Hm. @",
        "First % but rather @",
    ] {
        assert_eq!(outcome(text), "ok", "{text}");
    }
    for text in ["<think>@</think>%", "First @ but rather %", "%\n@"] {
        assert!(outcome(text).contains("came before"), "{text}");
    }
}

#[test]
fn a_draft_is_no_answer() {
    let kind = |text: &str| CitesSource::parse(&text.replace('@', REPLY)).unwrap_err();
    for cut in
        ["<think>Is there a sour", "<think>A draft: @ But wait", "@ Rather: {\"analysis\": \"It"]
    {
        assert!(matches!(kind(cut).kind(), ErrorKind::Truncated), "{cut}");
    }
    assert!(matches!(kind("<think>@</think> I cannot say.").kind(), ErrorKind::InvalidJson(_)));
}

#[test]
fn a_verdict_is_never_made_up_from_a_default() {
    #[derive(Deserialize, Judge)]
    struct Review {
        reasoning: String,
        #[serde(default)]
        claims: Vec<Claim>,
        #[serde(default)]
        passed: bool,
        #[serde(default = "lenient")]
        grade: Option<Grade>,
        #[serde(default)]
        confidence: Option<f32>,
    }

    #[derive(Deserialize, Judge)]
    struct Unsure {
        reasoning: String,
        grade: Option<Grade>,
    }

    fn lenient() -> Option<Grade> {
        Some(Grade::Pass)
    }

    let outcome_of = |rest| outcome::<Review>(&format!(r#"{{"reasoning": "x", {rest}}}"#));
    assert_eq!(outcome_of(r#""passed": false, "grade": null"#), "ok");
    assert_eq!(outcome_of(r#""grade": "fail""#), "verdict `passed` is absent");
    assert_eq!(outcome_of(r#""passed": true, "confidence": 1"#), "verdict `grade` is absent");
    assert_eq!(outcome::<Unsure>(r#"{"reasoning": "x", "grade": null}"#), "ok");
    assert_eq!(outcome::<Unsure>(r#"{"reasoning": "x"}"#), "verdict `grade` is absent");
}

#[test]
fn a_key_may_not_come_twice() {
    for (claim, key) in [
        (r#"{"reason": "a", "verdict": "pass", "verdict": "fail"}"#, "verdict"),
        (r#"{"reason": "a", "\u0072eason": "b", "verdict": "pass"}"#, "reason"),
        (r#"{"reason": "a", "verdict": "pass", "extra": 1, "extra": 2}"#, "extra"),
    ] {
        let wanted = format!("key `claims[1].{key}` is repeated");
        assert_eq!(outcome::<Faithfulness>(&with_second_claim(claim)), wanted);
    }
    let aliased = r#"{"quoted_evidence": "", "analysis": "a", "grade": "pass", "call": "no"}"#;
    assert_eq!(outcome::<CitesSource>(aliased), "key `grade` is repeated");
}

#[test]
fn reasoning_may_not_be_blank_in_any_item() {
    for blank in [r#""""#, r#"" \n\t\u00a0\u200b""#] {
        let raw = with_second_claim(&format!(r#"{{"reason": {blank}, "verdict": "pass"}}"#));
        assert_eq!(outcome::<Faithfulness>(&raw), "reasoning `claims[1].reason` is blank");
    }
}

#[test]
fn null_or_absent_reasoning_is_blank() {
    for raw in [
        r#"{"quoted_evidence": "", "analysis": null, "grade": "pass"}"#,
        r#"{"quoted_evidence": "", "grade": "pass"}"#,
    ] {
        assert_eq!(outcome::<CitesSource>(raw), "reasoning `analysis` is blank");
    }
}

#[test]
fn an_empty_list_is_blank_only_if_a_verdict_is_left_with_nothing() {
    #[derive(Deserialize, Judge)]
    struct Steps {
        reasoning_steps: Vec<String>,
        passed: bool,
    }

    #[derive(Deserialize, Judge)]
    struct Summed {
        claims: Vec<Claim>,
        summary_reason: String,
        failure_reasons: Vec<String>,
        score: u8,
        feedback: String,
    }

    for steps in ["[]", r#"["", " "]"#] {
        let raw = format!(r#"{{"reasoning_steps": {steps}, "passed": true}}"#);
        assert_eq!(outcome::<Steps>(&raw), "reasoning `reasoning_steps` is blank");
    }
    let raw = r#"{"claims": [], "score": 5}"#;
    assert_eq!(outcome::<Faithfulness>(raw), "reasoning `claims.reason` is blank");
    let raw = r#"{"claims": [], "summary_reason": "No claims.", "failure_reasons": [], "score": 5,
        "feedback": ""}"#;
    assert_eq!(outcome::<Summed>(raw), "ok");
}

#[test]
fn ranges_are_inclusive_and_hold_in_lists() {
    #[derive(Deserialize, Judge)]
    struct Review {
        analysis: String,
        #[judge(range(min = -1, max = 0.1))]
        scores: Vec<Option<f32>>,
    }

    let outcome =
        |scores| outcome::<Review>(&format!(r#"{{"analysis": "x", "scores": {scores}}}"#));
    assert_eq!(outcome("[-1, null, 0.1]"), "ok");
    assert_eq!(outcome("[0, 0.11]"), "`scores[1]` is 0.11, above its maximum of 0.1");
    assert_eq!(outcome("[-2]"), "`scores[0]` is -2, below its minimum of -1");
}

#[test]
fn an_enum_value_may_differ_in_case_unless_that_is_ambiguous() {
    #[derive(Deserialize, JudgeField)]
    enum Unit {
        #[serde(rename = "mb")]
        Millibit,
        #[serde(rename = "MB")]
        Megabyte,
    }

    #[derive(Deserialize, Judge)]
    struct Review {
        analysis: String,
        unit: Unit,
    }

    assert_eq!(CitesSource::parse(&REPLY.replace("fail", "Fail")).unwrap().grade, Grade::Fail);
    assert!(Review::parse(r#"{"analysis": "x", "unit": "Mb"}"#).is_err());
}

#[test]
fn a_list_cannot_stand_in_for_an_object() {
    #[derive(Deserialize, Judge)]
    struct Flattened {
        #[serde(flatten)]
        inner: Faithfulness,
    }

    assert!(CitesSource::parse(r#"["", "Fits.", "pass"]"#).is_err());
    let raw = with_second_claim(r#"[null, "", "pass"]"#);
    assert!(Faithfulness::parse(&raw).is_err() && Flattened::parse(&raw).is_err());
}

#[test]
fn every_quote_must_be_in_the_source() {
    #[derive(Deserialize, JudgeField)]
    struct Span {
        text: String,
        url: String,
    }

    #[derive(Debug, Deserialize, Judge)]
    struct Quoting {
        quotes: Vec<String>,
        claims: Vec<Claim>,
    }

    #[derive(Deserialize, Judge)]
    struct Citing {
        evidence: Vec<Span>,
        verdict: Grade,
    }

    let source = "Return \"goods\" within\n30 days, café.";
    let check = |listed: &str, nested: &str| {
        let claim = format!(r#"{{"quote": {nested}, "reason": "x", "verdict": "pass"}}"#);
        let raw = format!(r#"{{"quotes": ["", {listed}], "claims": [{claim}]}}"#);
        Quoting::parse(&raw).unwrap();
        Quoting::parse_with_source(&raw, source).map(drop).map_err(|e| e.kind().to_string())
    };
    assert_eq!(check(r#""\"goods\" within\n30""#, r#""caf\u00e9""#), Ok(()));
    assert_eq!(check(r#""30""#, "null"), Ok(()));
    assert_eq!(check(r#""“within 30 days”""#, r#""N/A""#), Ok(()));
    let invented = |path| Err(format!("evidence `{path}` is not in the source: \"60\""));
    assert_eq!(check(r#""60""#, "null"), invented("quotes[1]"));
    assert_eq!(check(r#""30""#, r#""60""#), invented("claims[0].quote"));

    let cite =
        |text| format!(r#"{{"evidence": [{{"text": "{text}", "url": "u"}}], "verdict": "pass"}}"#);
    assert!(Citing::parse_with_source(&cite("30 days"), source).is_ok());
    assert!(Citing::parse_with_source(&cite("60 days"), source).is_err());
}
