//! Checking a reply while it arrives.

use judge_derive::Judge;
use proptest::prelude::*;
use serde::Deserialize;

use crate::agreement::seeded;
use crate::judges::{CitesSource, Claim, Faithfulness};

/// The text that had arrived, letter by letter, when the reply was refused.
fn dropped_at<J: Judge>(raw: &str) -> Option<String> {
    let mut reply = J::stream();
    let refused = raw.split_inclusive(|_| true).any(|letter| reply.push(letter).is_err());
    refused.then(|| reply.text().to_owned())
}

#[test]
fn a_cold_reply_is_dropped_at_its_first_verdict() {
    for start in [
        r#"{"grade":"#,
        r#"{"score":"#,
        "Here:\n```json\n{\"quoted_evidence\": \"a: b\", \"call\":",
        r#"<think>A draft: {"analysis": "x"}</think>{"grade":"#,
    ] {
        let raw = format!(r#"{start} "pass", "analysis": "x"}}"#);
        assert_eq!(dropped_at::<CitesSource>(&raw).as_deref(), Some(start));
    }
    let start = r#"{"claims": [{"reason": "x", "verdict": "pass"}, {"verdict":"#;
    assert_eq!(dropped_at::<Faithfulness>(&format!("{start} 1")).as_deref(), Some(start));
}

#[test]
fn a_sound_reply_is_never_dropped() {
    #[derive(Deserialize, Judge)]
    struct Summed {
        verdicts: Vec<Claim>,
        summary_reason: String,
        score: u8,
    }

    for raw in [
        r#"{"verdicts": [{"reason": "\"score\": 1", "verdict": "pass"}], "summary_reason": "x", "score": 1}"#,
        r#"<think>{"score": 1}</think>{"id": 7, "verdicts": [], "summary_reason": "x", "score": 1}"#,
    ] {
        assert_eq!(dropped_at::<Summed>(raw), None);
        let mut reply = Summed::stream();
        reply.push(raw).unwrap();
        assert_eq!(reply.finish().unwrap().score, 1);
    }
}

#[test]
fn a_cold_item_late_in_a_long_list_is_dropped_soon() {
    let sound = r#"{"reason": "x", "verdict": "pass"},"#.repeat(150);
    let start = format!(r#"{{"claims": [{sound} {{"verdict": "pass", "reason": "x"}},"#);
    let dropped = dropped_at::<Faithfulness>(&format!("{start}{sound}")).unwrap();
    assert!(dropped.len() < start.len() + start.len() / 15);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, ..seeded() })]

    #[test]
    fn a_stream_is_dropped_just_when_parse_refuses_its_order(
        members in Just(vec![
            r#""quoted_evidence": "a""#, r#""analysis": "b: c""#, r#""grade": "pass""#, r#""id": "d""#,
        ]).prop_shuffle(),
    ) {
        let raw = format!("{{{}}}", members.join(", "));
        prop_assert_eq!(dropped_at::<CitesSource>(&raw).is_some(), CitesSource::parse(&raw).is_err());
    }
}
