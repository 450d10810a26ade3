use judge_order::Vocabulary;
use judge_order::reply::{Fault, written};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::json::{Error, LinePattern, parse, parse_printed, salvage};
use super::*;

fn keys(text: &str) -> Option<String> {
    let arena = Arena::new();
    let reply = Reply::read(text, &arena, &Vocabulary::default())?;
    let object = reply.json.first().or(reply.json);
    Some(object.members().iter().map(|member| member.0).collect::<Vec<_>>().join(" "))
}

#[test]
fn the_answer_is_found_in_whatever_surrounds_it() {
    for text in [
        "Here:\n```json\n{'reason': 'it's fine', 'score': True}\n```\nSee {above}.",
        r#"{"answer": "{\"reason\": \"x\", \"score\": 1}"}"#,
        r#""{\"reason\": \"x\", \"score\": 1}""#,
        r#"{"re\u0061son": "\ud83d", "score""#,
    ] {
        assert_eq!(keys(text).as_deref(), Some("reason score"), "{text}");
    }
    assert_eq!(keys("{ADDRESS} is better. [[A=B]]"), None);
}

#[test]
fn only_thinking_with_words_in_it_counts() {
    let thought = |text: &str| {
        let (arena, text) = (Arena::new(), format!("{text}{{\"score\": 1}}"));
        Reply::read(&text, &arena, &Vocabulary::default()).unwrap().thought_first
    };
    assert!(thought("<think>Hm.</think>") && thought("Hm.</think>") && thought("<thinking>Hm. "));
    assert!(!thought("<think>\n\n</think>") && !thought("Sure: "));
}

#[test]
fn only_the_last_call_of_a_cut_choice_is_cut() {
    let call = json!({"function": {"name": "grade", "arguments": "{}"}});
    let body = json!({
        "model": "m",
        "choices": [{"message": {"tool_calls": [call, call]}, "finish_reason": "length"}],
        "usage": {"prompt_tokens": 7, "completion_tokens_details": {"reasoning_tokens": 3}},
    });
    let (arena, body) = (Arena::new(), body.to_string());
    let mut response = Response::read(parse(&body, &arena).unwrap()).unwrap();
    let outputs = response.take_outputs();
    let seen: Vec<_> = outputs.iter().map(|output| (output.ending, output.thought_first)).collect();
    assert_eq!(seen, [(Ending::Complete, true), (Ending::CutOff, true)]);
    assert_eq!((response.model.as_deref(), response.usage.input_tokens), (Some("m"), Some(7)));
}

#[test]
fn deep_nesting_is_refused() {
    let (arena, text) = (Arena::new(), "{\"a\":[".repeat(100_000));
    assert_eq!(parse(&text, &arena), Err(Error::TooDeep));
    assert_eq!(salvage(&text, &arena).fault, Some(Fault::TooDeep));
    assert_eq!(parse_printed(&text, &arena), Err(Error::TooDeep));
}

pub(super) fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

fn values() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        any::<String>().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 40, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::vec((any::<String>(), inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

/// As Python's `repr` would write it, with dicts or with instances.
fn python(value: &Value, as_instances: bool) -> String {
    let quoted = |text: &str| format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"));
    match value {
        Value::Null => "None".into(),
        Value::Bool(flag) => if *flag { "True" } else { "False" }.into(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => quoted(text),
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| python(item, as_instances)).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(members) => {
            let is_name = |key: &String| key.len() == 1 && key.starts_with(char::is_lowercase);
            let is_instance = as_instances && !members.is_empty() && members.keys().all(is_name);
            let member = |(key, value): (&String, _)| match is_instance {
                true => format!("{key}={}", python(value, as_instances)),
                false => format!("{}: {}", quoted(key), python(value, as_instances)),
            };
            let inside = members.iter().map(member).collect::<Vec<_>>().join(", ");
            if is_instance { format!("Choice({inside})") } else { format!("{{{inside}}}") }
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_parser_agrees_with_serde_json(value in values()) {
        let (arena, text) = (Arena::new(), format!("{:#}", json!({"a": value})));
        prop_assert_eq!(&format!("{:#}", parse(&text, &arena).unwrap()), &text);
    }

    #[test]
    fn a_line_pattern_gives_what_the_parser_gives_or_nothing(a in values(), b in values(), c in values(), leaf in any::<String>(), end in 0..200usize) {
        let record = |value: &Value, leaf: Value| json!({"a": value, "b": [leaf]});
        let (arena, leaf) = (Arena::new(), Value::from(leaf));
        for write in [|value| format!("{value}"), |value: Value| format!("{value:#}")] {
            for second in [&a, &b] {
                let samples = [record(&a, json!(1)), record(second, json!([]))];
                let pattern = LinePattern::default().ready_for(samples.map(|sample| vec![write(sample); 4]).concat().iter().map(String::as_str));
                for line in [record(&a, leaf.clone()), record(second, b.clone())].map(write) {
                    prop_assert_eq!(pattern.fill(&line, &arena), parse(&line, &arena).ok());
                }
                let other = write(record(&c, json!(null)));
                prop_assert!(pattern.fill(&other, &arena).is_none_or(|json| Ok(json) == parse(&other, &arena)));
                let cut = &other[..other.floor_char_boundary(end.min(other.len() - 1))];
                prop_assert_eq!(pattern.fill(cut, &arena), None);
            }
        }
    }

    #[test]
    fn a_printed_value_reads_as_its_json_does(value in values(), as_instances: bool) {
        let value = json!({"a": value});
        let (arena, text) = (Arena::new(), format!("{} and so on", python(&value, as_instances)));
        let (read, rest) = parse_printed(&text, &arena).unwrap();
        prop_assert_eq!((read.to_string(), rest), (value.to_string(), " and so on"));
    }

    #[test]
    fn no_text_breaks_the_reader_of_printed_values(text in r#"([{}\[\]()<>"'`:=, \\\né+]|"""|\\x|a|b|None){0,40}"#) {
        let arena = Arena::new();
        prop_assert!(parse_printed(&text, &arena).map_or(true, |(_, rest)| rest.len() < text.len()));
    }

    #[test]
    fn a_cut_reply_keeps_its_first_key(value in values(), cut in 9..200usize) {
        let (arena, text) = (Arena::new(), json!({"score": value, "reason": "x"}).to_string());
        let text = &text[..text.floor_char_boundary(cut.min(text.len() - 1))];
        let reply = Reply::read(text, &arena, &Vocabulary::default()).unwrap();
        prop_assert_eq!(reply.json.members()[0].0, "score");
        prop_assert!(reply.fault.is_some());
    }

    #[test]
    fn no_text_breaks_the_reader(text in r#"([{}\[\]"':, \\\né]|u[d8]8|score|</?think>|//){0,60}"#) {
        let arena = Arena::new();
        let reply = Reply::read(&text, &arena, &Vocabulary::default());
        prop_assert!(reply.is_none_or(|reply| !written(&reply.json).unwrap().is_empty()));
    }
}
