//! Reading a model's raw reply.

use judge_order::reply::{self, Fault, Found, Json, Tree};
use judge_order::{Field, Kind, Shape, Vocabulary};

fn find(text: &str) -> Option<Found<Json<'_>>> {
    reply::find(text, &Vocabulary::default(), reply::salvage)
}

fn keys(text: &str) -> String {
    let written = reply::written(&find(text).expect(text).value).unwrap();
    let fields = if written[0].name.is_empty() { &written[0].children } else { &written };
    fields.iter().map(|field| &*field.name).collect::<Vec<_>>().join(" ")
}

/// The first cold or unreasoned verdict of a reply, or "fine".
fn outcome(text: &str, asked: &[Field]) -> String {
    let written = reply::written(&find(text).unwrap().value).unwrap();
    let fields = reply::complete(&written, asked).unwrap();
    let shape = Shape::new(&fields, &Vocabulary::default());
    let cold = shape.cold_as_written().map(|pair| format!("cold {}", shape.place(pair.verdict)));
    let empty = shape.unreasoned().map(|pair| format!("empty {}", shape.place(pair.basis)));
    cold.chain(empty).next().unwrap_or("fine".into())
}

#[test]
fn the_answer_is_found_in_whatever_surrounds_it() {
    for text in [
        "```json\n{\"reason\": \"x\", \"score\": 1}\n```\nSee {above}.",
        "```[{\"reason\": \"x\", \"score\": 1}]```",
        r#"{"score": 0, "reason": "example"}{"reason": "x", "score": 1}"#,
        r#"{"reason": "x", "score": 1} I used {"unit": "m"}"#,
        r#"{"reason": "x", "score": 1} <think>Was that right?</think> {"unit": "m"}"#,
        r#"<think>{"score": 2, "reason": "draft"}</think>{"reason": "x", "score": 1}"#,
        r#"\boxed{4} and {ADDRESS} [[B]], in prose of some length {"reason": "x", "score": 1}"#,
        "{'reason': 'it's fine', 'score': True}",
        r#"{reason: "x", score: 1,}"#,
        "{\"reason\":\u{a0}\"x\",\u{a0}\"score\": 1}",
        "{\"reason\": \"x\" // why\n \"score\": 1}",
        r#"{"reason": "It says "yes", "no" and \(x\).", "score": 1}"#,
        r#"{"reason": "C:\\", "score": 1, "reason": "again"}"#,
        r#"{"re\u0061son": "\ud83d", "score""#,
    ] {
        assert_eq!(keys(text), "reason score", "{text}");
    }
    assert!(find("{ADDRESS} is better. [[A=B]]").is_none());
}

#[test]
fn sound_json_is_never_mistaken_for_text_with_stray_quotes() {
    let long = "k".repeat(200);
    assert_eq!(
        keys(&format!(r#"{{"a": "x", "{long}": "y", "b\"c": 1}}"#)),
        format!("a {long} b\"c")
    );
}

#[test]
fn thinking_is_told_from_the_answer() {
    let around = |text: &str| {
        let text = text.replace('@', r#"{"score": 1}"#);
        find(&text).map(|found| (found.thought_first, found.in_thinking)).unwrap()
    };
    assert_eq!([around("<think>Hm.</think>@"), around("Hm.</think>@")], [(true, false); 2]);
    assert_eq!([around("<think>\n\n</think>@"), around("Sure: @")], [(false, false); 2]);
    assert_eq!([around("<think>Hm. @"), around("<think>Hm. @</think>")], [(true, true); 2]);
}

#[test]
fn judgments_one_a_line_make_a_list() {
    let above =
        |text: &str| find(&text.replace('@', r#"{"score": 1}"#)).unwrap().listed_above.len();
    assert_eq!([above("@\n@,\r\n@"), above("@\nOr rather:\n@"), above("@@")], [2, 0, 0]);
}

#[test]
fn every_item_of_a_list_is_judged() {
    let text = r#"{"claims": [[{"reason": "x", "score": 1}, {"reason": "y", "score": 2}],
        [{"score": 1, "reason": "x"}]]}"#;
    assert_eq!(outcome(text, &[]), "cold claims[1][0].score");
    let text = r#"[{"reason": "x", "score": 1}, {"reason": "\u200b", "score": 1}]"#;
    assert_eq!(outcome(text, &[]), "empty [1].reason");
}

#[test]
fn what_was_asked_for_completes_a_reply() {
    let asked = [Field::new("reason", Kind::Text), Field::new("tone", Kind::Enum)];
    assert_eq!(outcome(r#"{"tone": "warm", "reason": "x"}"#, &asked), "cold tone");
    assert_eq!(outcome(r#"{"tone": "warm"}"#, &asked), "empty reason");
    assert_eq!(outcome(r#"{"score": 1, "reason": "x", "tone": "warm"}"#, &asked), "cold score");
    assert_eq!(outcome(r#"{"analysis": "x", "tone": "warm", "reason": "x"}"#, &asked), "fine");
}

#[test]
fn a_reply_past_a_limit_is_refused() {
    assert_eq!(reply::salvage(&"{\"a\":[".repeat(100_000)).fault, Some(Fault::TooDeep));
    let members: String = (0..=reply::MAX_FIELDS).map(|key| format!("\"{key}\": 1,")).collect();
    assert!(reply::written(&reply::salvage(&format!("{{{members}}}")).value).is_none());
}

#[test]
fn blank_is_what_no_reader_could_see() {
    assert!(reply::salvage(r#"{"a": [null, " \n\u00a0\u200b\ufeff"]}"#).value.is_blank());
    assert!(!reply::salvage(r#"{"a": [null, false]}"#).value.is_blank());
}

#[test]
fn a_quotation_may_differ_only_in_white_space_and_outer_marks() {
    let sources = ["Return goods within\n30 days.", r#"{"note": "a \"fair\" caf\u00e9"}"#];
    for quote in ["within 30 days", " “Return goods” ", r#"a "fair" café"#] {
        assert!(reply::is_verbatim(quote, &sources), "{quote}");
    }
    for quote in ["within 60 days", "return goods", "Return ... days"] {
        assert!(!reply::is_verbatim(quote, &sources), "{quote}");
    }
    assert!(reply::quotes_nothing("N/A", "") && reply::quotes_nothing("-", "A span, or '-'."));
    assert!(!reply::quotes_nothing("span", "A span, or '-'."));
}
