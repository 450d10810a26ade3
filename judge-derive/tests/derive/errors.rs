//! Errors tell faults apart and show the reply, and no input panics.

use judge_derive::{ErrorKind, Judge};
use proptest::prelude::*;
use serde::Deserialize;

use crate::agreement::seeded;
use crate::judges::{CitesSource, Faithfulness};

const REPLY: &str = r#"{"claims": [{"quote": null,
    "reason": "Sí, \"it\" \u00e9 \ud83d\ude00", "verdict": "pass"}], "score": 3,
    "extra": [-1.5e+3, true, null]}"#;

#[test]
fn each_fault_has_its_own_words() {
    let long = format!("{{\"analysis\": \"{}", "é".repeat(500));
    let replies = [
        r#"{"quoted_evidence": "", "grade": "pass", "analysis": "x"}"#,
        r#"{"quoted_evidence": "", "analysis": " ", "grade": "pass"}"#,
        r#"{"quoted_evidence": "60 days", "analysis": "x", "grade": "pass"}"#,
        r#"{"quoted_evidence": "", "analysis": "x", "grade": "maybe\u001b[2J"}"#,
        r#"{"quoted_evidence": "", "analysis": "x"}"#,
        r#"{'analysis': 'x'}"#,
        "I cannot\n\u{1b}[31mhelp.",
        "",
        &long,
    ];
    let errors = replies.map(|raw| CitesSource::parse_with_source(raw, "30 days").unwrap_err());
    insta::assert_snapshot!(errors.map(|error| error.to_string()).join("\n"));
}

#[test]
fn an_error_can_be_sent_and_boxed() {
    let error = CitesSource::parse("Sure!").unwrap_err();
    assert_eq!(error.raw_start(), "Sure!");
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert!(boxed.to_string().ends_with("Sure!"));
}

#[test]
fn a_reply_cut_anywhere_is_truncated() {
    Faithfulness::parse(REPLY).unwrap();
    for (end, _) in REPLY.char_indices().skip(1) {
        for fence in ["", "```json\n"] {
            let error = Faithfulness::parse(&format!("{fence}{}", &REPLY[..end])).unwrap_err();
            assert!(matches!(error.kind(), ErrorKind::Truncated), "{error}");
        }
    }
}

#[test]
fn deep_nesting_is_an_error_and_no_overflow() {
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    for raw in [format!(r#"{{"claims": {deep}}}"#), format!(r#"{{"x": {deep}}}"#), deep] {
        assert!(Faithfulness::parse(&raw).is_err());
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_damaged_reply_is_refused_or_read_as_serde_reads_it(
        at in 0..REPLY.chars().count(),
        removed in 0..12usize,
        inserted in r#"[\[\]{}",:\\a-z0-9 é]{0,4}"#,
    ) {
        let kept = REPLY.chars().take(at).chain(inserted.chars());
        let raw: String = kept.chain(REPLY.chars().skip(at + removed)).collect();
        match Faithfulness::parse_with_source(&raw, "é") {
            // Whatever stands around the object is prose.
            Ok(parsed) => prop_assert!(raw.match_indices('{').any(|(start, _)| {
                let mut reader = serde_json::Deserializer::from_str(&raw[start..]);
                Faithfulness::deserialize(&mut reader).is_ok_and(|read| read == parsed)
            }), "{}", raw),
            Err(error) => prop_assert!(!error.to_string().contains('\n')),
        }
    }

    #[test]
    fn noise_is_an_error(raw in r"(```|~~~)?\PC{0,20}(```)?") {
        prop_assert!(CitesSource::parse(&raw).is_err());
    }
}
